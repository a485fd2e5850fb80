//! From a complete request to the JSON that answers it.

mod body;
mod caller;
mod headers;
mod memories;
mod objects;
mod operation;
mod page;
mod query;
mod rounding;
mod stores;
mod token;
mod versions;

use hyper::Request;
use hyper::body::Bytes;
use serde::Serialize;

use self::body::Body;
pub(crate) use self::caller::Caller;
pub(crate) use self::objects::{MemoryObject, StoreObject, VersionObject};
pub(crate) use self::operation::{Endpoint, Route};
use self::page::Cursors;
use self::query::Query;
pub(crate) use self::query::View;
pub use self::rounding::Rounding;
pub(crate) use self::token::exchange_token;
use crate::model::{Author, Organization, Refusal, Result};

/// What an operation's handler needs from a request.
struct Call<'a> {
    /// Empty where the path has none, like `item_id`.
    store_id: String,
    /// The id of a memory or a version.
    item_id: String,
    query: Query,
    body: Body,
    cursors: Cursors,
    author: &'a Author,
    rounding: Rounding,
}

/// The body of a 200.
pub(crate) type Reply = Result<Vec<u8>>;

/// Serves one of the 14 operations in the caller's workspace.
pub(crate) fn serve(
    organization: &mut Organization,
    caller: &Caller,
    route: Route,
    request: &Request<Bytes>,
    rounding: Rounding,
) -> Reply {
    headers::check_version(request.headers())?;
    let beta = headers::required_beta(request.headers())?;
    let operation = route.operation;
    let list = [operation.name, &caller.workspace_id, &route.store_id, beta];
    let call = Call {
        query: Query::parse(request.uri().query().unwrap_or_default(), operation.query)?,
        body: Body::parse(request, operation.body)?,
        cursors: Cursors::scoped_to(list),
        store_id: route.store_id,
        item_id: route.item_id,
        author: &caller.author,
        rounding,
    };
    let (workspace, clock) = organization.workspace_mut(&caller.workspace_id)?;
    (operation.handler)(workspace, clock, &call)
}

fn reply(object: impl Serialize) -> Reply {
    serde_json::to_vec(&object).map_err(|error| Refusal::new(500, error.to_string()))
}

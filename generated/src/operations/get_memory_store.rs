// @generated src/operations/get_memory_store.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{Body, Call, Operation, Parameter, call_methods, decode};
use crate::types::{MemoryStore, MemoryStoreId};

impl Client {
    /// Fetches one store, archived or not.
    ///
    /// `GET /v1/memory_stores/{memory_store_id}`
    ///
    /// - `memory_store_id`: The store.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.get_memory_store("memstore_01Abc").await?;
    /// # Ok(()) }
    /// ```
    pub fn get_memory_store(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
    ) -> GetMemoryStore {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        GetMemoryStore { inner: call }
    }
}

/// A call of [`get_memory_store`](crate::Client::get_memory_store). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct GetMemoryStore {
    pub(crate) inner: Call,
}

call_methods!(GetMemoryStore, MemoryStore, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "get_memory_store",
    method: "GET",
    path: "/v1/memory_stores/{memory_store_id}",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

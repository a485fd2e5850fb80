// @generated src/operations/archive_memory_store.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{Body, Call, Operation, Parameter, call_methods, decode};
use crate::types::{MemoryStore, MemoryStoreId};

impl Client {
    /// Archives a store. This cannot be undone.
    ///
    /// Afterwards the store and its memories take no updates, and no memory can be added.
    /// Reading, deleting and redacting go on working. Archiving again changes nothing.
    ///
    /// `POST /v1/memory_stores/{memory_store_id}/archive`
    ///
    /// - `memory_store_id`: The store.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.archive_memory_store("memstore_01Abc").await?;
    /// # Ok(()) }
    /// ```
    pub fn archive_memory_store(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
    ) -> ArchiveMemoryStore {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        ArchiveMemoryStore { inner: call }
    }
}

/// A call of [`archive_memory_store`](crate::Client::archive_memory_store). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct ArchiveMemoryStore {
    pub(crate) inner: Call,
}

call_methods!(ArchiveMemoryStore, MemoryStore, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "archive_memory_store",
    method: "POST",
    path: "/v1/memory_stores/{memory_store_id}/archive",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

// @generated src/operations/delete_memory_store.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{Body, Call, Operation, Parameter, call_methods, decode};
use crate::types::{DeletedMemoryStore, MemoryStoreId};

impl Client {
    /// Deletes a store for good, with all its memories and versions.
    ///
    /// `DELETE /v1/memory_stores/{memory_store_id}`
    ///
    /// - `memory_store_id`: The store.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.delete_memory_store("memstore_01Abc").await?;
    /// # Ok(()) }
    /// ```
    pub fn delete_memory_store(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
    ) -> DeleteMemoryStore {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        DeleteMemoryStore { inner: call }
    }
}

/// A call of [`delete_memory_store`](crate::Client::delete_memory_store). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct DeleteMemoryStore {
    pub(crate) inner: Call,
}

call_methods!(DeleteMemoryStore, DeletedMemoryStore, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "delete_memory_store",
    method: "DELETE",
    path: "/v1/memory_stores/{memory_store_id}",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

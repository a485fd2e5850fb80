// @generated src/operations/get_memory.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{Body, Call, Operation, Parameter, call_methods, decode};
use crate::types::{Memory, MemoryId, MemoryStoreId, MemoryView};

impl Client {
    /// Fetches one memory with its content.
    ///
    /// `GET /v1/memory_stores/{memory_store_id}/memories/{memory_id}`
    ///
    /// - `memory_store_id`: The store.
    /// - `memory_id`: The memory.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.get_memory("memstore_01Abc", "mem_01Def").await?;
    /// # Ok(()) }
    /// ```
    pub fn get_memory(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
        memory_id: impl Into<MemoryId>,
    ) -> GetMemory {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        call.params.set(Parameter::path("memory_id"), memory_id.into());
        GetMemory { inner: call }
    }
}

/// A call of [`get_memory`](crate::Client::get_memory). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct GetMemory {
    pub(crate) inner: Call,
}

impl GetMemory {
    /// Whether the reply carries content. Unless this is `basic`, it does.
    pub fn view(mut self, view: impl Into<MemoryView>) -> Self {
        self.inner.params.set(Parameter::query("view"), view.into());
        self
    }

    /// Like [`Self::view`], but `None` leaves it unset.
    pub fn set_view(mut self, value: Option<impl Into<MemoryView>>) -> Self {
        self.inner.params.clear(Parameter::query("view"));
        match value {
            Some(value) => self.view(value),
            None => self,
        }
    }
}

call_methods!(GetMemory, Memory, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "get_memory",
    method: "GET",
    path: "/v1/memory_stores/{memory_store_id}/memories/{memory_id}",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

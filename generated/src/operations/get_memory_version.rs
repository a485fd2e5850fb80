// @generated src/operations/get_memory_version.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{Body, Call, Operation, Parameter, call_methods, decode};
use crate::types::{MemoryStoreId, MemoryVersion, MemoryVersionId, MemoryView};

impl Client {
    /// Fetches one version with its content.
    ///
    /// `GET /v1/memory_stores/{memory_store_id}/memory_versions/{memory_version_id}`
    ///
    /// - `memory_store_id`: The store.
    /// - `memory_version_id`: The version.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.get_memory_version("memstore_01Abc", "memver_01Ghi").await?;
    /// # Ok(()) }
    /// ```
    pub fn get_memory_version(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
        memory_version_id: impl Into<MemoryVersionId>,
    ) -> GetMemoryVersion {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        call.params.set(Parameter::path("memory_version_id"), memory_version_id.into());
        GetMemoryVersion { inner: call }
    }
}

/// A call of [`get_memory_version`](crate::Client::get_memory_version). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct GetMemoryVersion {
    pub(crate) inner: Call,
}

impl GetMemoryVersion {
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

call_methods!(GetMemoryVersion, MemoryVersion, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "get_memory_version",
    method: "GET",
    path: "/v1/memory_stores/{memory_store_id}/memory_versions/{memory_version_id}",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

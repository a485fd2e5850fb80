// @generated src/operations/redact_memory_version.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{Body, Call, Operation, Parameter, call_methods, decode};
use crate::types::{MemoryStoreId, MemoryVersion, MemoryVersionId};

impl Client {
    /// Erases a version's content, path, hash and size, and keeps who made it and when.
    ///
    /// A memory's current version cannot be redacted. Update or delete the memory first.
    ///
    /// `POST /v1/memory_stores/{memory_store_id}/memory_versions/{memory_version_id}/redact`
    ///
    /// - `memory_store_id`: The store.
    /// - `memory_version_id`: The version.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.redact_memory_version("memstore_01Abc", "memver_01Ghi").await?;
    /// # Ok(()) }
    /// ```
    pub fn redact_memory_version(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
        memory_version_id: impl Into<MemoryVersionId>,
    ) -> RedactMemoryVersion {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        call.params.set(Parameter::path("memory_version_id"), memory_version_id.into());
        RedactMemoryVersion { inner: call }
    }
}

/// A call of [`redact_memory_version`](crate::Client::redact_memory_version). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct RedactMemoryVersion {
    pub(crate) inner: Call,
}

call_methods!(RedactMemoryVersion, MemoryVersion, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "redact_memory_version",
    method: "POST",
    path: "/v1/memory_stores/{memory_store_id}/memory_versions/{memory_version_id}/redact",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

// @generated src/operations/delete_memory.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{
    Body, Call, Constraint, Location, Operation, Parameter, Style, call_methods, decode,
};
use crate::types::{DeletedMemory, MemoryId, MemoryStoreId};

impl Client {
    /// Deletes a memory. Its versions remain.
    ///
    /// `DELETE /v1/memory_stores/{memory_store_id}/memories/{memory_id}`
    ///
    /// - `memory_store_id`: The store.
    /// - `memory_id`: The memory.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.delete_memory("memstore_01Abc", "mem_01Def").await?;
    /// # Ok(()) }
    /// ```
    pub fn delete_memory(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
        memory_id: impl Into<MemoryId>,
    ) -> DeleteMemory {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        call.params.set(Parameter::path("memory_id"), memory_id.into());
        DeleteMemory { inner: call }
    }
}

/// A call of [`delete_memory`](crate::Client::delete_memory). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct DeleteMemory {
    pub(crate) inner: Call,
}

impl DeleteMemory {
    /// Deletes only if the content still has this hash. Otherwise the call fails with
    /// `memory_precondition_failed_error`.
    ///
    /// Exactly 64 characters. The server expects it to match `^[a-f0-9]{64}$`.
    pub fn expected_content_sha256(
        mut self,
        expected_content_sha256: impl Into<String>,
    ) -> Self {
        self.inner
            .params
            .set_string(QUERY_EXPECTED_CONTENT_SHA256, expected_content_sha256.into());
        self
    }

    /// Like [`Self::expected_content_sha256`], but `None` leaves it unset.
    pub fn set_expected_content_sha256(
        mut self,
        value: Option<impl Into<String>>,
    ) -> Self {
        self.inner.params.clear(QUERY_EXPECTED_CONTENT_SHA256);
        match value {
            Some(value) => self.expected_content_sha256(value),
            None => self,
        }
    }
}

call_methods!(DeleteMemory, DeletedMemory, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "delete_memory",
    method: "DELETE",
    path: "/v1/memory_stores/{memory_store_id}/memories/{memory_id}",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

static QUERY_EXPECTED_CONTENT_SHA256: Parameter = Parameter {
    name: "expected_content_sha256",
    location: Location::Query(Style::Exploded),
    constraints: &[Constraint::Characters(64, Some(64))],
};

// @generated src/operations/update_memory.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::checks::PRECONDITION_BOUNDS;
use crate::client::DEFAULTS;
use crate::runtime::{
    Body, Call, Constraint, Location, Operation, Parameter, call_methods, decode,
};
use crate::types::{Memory, MemoryId, MemoryStoreId, MemoryView, Precondition};

impl Client {
    /// Replaces a memory's content, moves it, or both.
    ///
    /// Set `content`, `path` or both. The id stays the same. An update that changes nothing
    /// succeeds and adds no version.
    ///
    /// `POST /v1/memory_stores/{memory_store_id}/memories/{memory_id}`
    ///
    /// It is retried only if it cannot have taken effect, as after a 429 or a failure to connect.
    ///
    /// - `memory_store_id`: The store.
    /// - `memory_id`: The memory.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.update_memory("memstore_01Abc", "mem_01Def").content("Prefers short answers.").await?;
    /// # Ok(()) }
    /// ```
    pub fn update_memory(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
        memory_id: impl Into<MemoryId>,
    ) -> UpdateMemory {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        call.params.set(Parameter::path("memory_id"), memory_id.into());
        UpdateMemory { inner: call }
    }
}

/// A call of [`update_memory`](crate::Client::update_memory). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct UpdateMemory {
    pub(crate) inner: Call,
}

impl UpdateMemory {
    /// Whether the reply carries content. Unless this is `full`, it does not.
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

    /// The memory's whole text, which may be empty.
    ///
    /// At most 102400 bytes.
    pub fn content(mut self, content: impl Into<String>) -> Self {
        self.inner.params.set_string(BODY_CONTENT, content.into());
        self
    }

    /// Where the memory lives: a slash before each of 1 to 20 segments, in Unicode NFC.
    /// Case matters. No segment is `.` or `..`, or holds a control or format character.
    ///
    /// From 2 to 1024 characters. At most 1024 bytes. The server expects it to match `^(/[^/]+)+$`.
    pub fn path(mut self, path: impl Into<String>) -> Self {
        self.inner.params.set_string(BODY_PATH, path.into());
        self
    }

    /// What must hold for an update to go ahead. If it does not, the call fails with
    /// `memory_precondition_failed_error`, unless the memory already is as the update asks.
    pub fn precondition(mut self, precondition: Precondition) -> Self {
        self.inner.params.set(BODY_PRECONDITION, precondition);
        self
    }
}

call_methods!(UpdateMemory, Memory, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "update_memory",
    method: "POST",
    path: "/v1/memory_stores/{memory_store_id}/memories/{memory_id}",
    body: Body::Required("application/json"),
    idempotent: false,
    ..DEFAULTS
};

static BODY_CONTENT: Parameter = Parameter {
    name: "content",
    location: Location::Field,
    constraints: &[Constraint::MaxBytes(102400)],
};

static BODY_PATH: Parameter = Parameter {
    name: "path",
    location: Location::Field,
    constraints: &[Constraint::Characters(2, Some(1024)), Constraint::MaxBytes(1024)],
};

static BODY_PRECONDITION: Parameter = Parameter {
    name: "precondition",
    location: Location::Field,
    constraints: &PRECONDITION_BOUNDS,
};

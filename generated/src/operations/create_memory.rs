// @generated src/operations/create_memory.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{
    Body, Call, Constraint, Location, Operation, Parameter, call_methods, decode,
};
use crate::types::{Memory, MemoryStoreId, MemoryView};

impl Client {
    /// Adds a memory to a store.
    ///
    /// It never overwrites. If another memory has this path, or a path above or below it,
    /// the call fails with `memory_path_conflict_error`. A store holds up to 10,000 memories.
    ///
    /// `POST /v1/memory_stores/{memory_store_id}/memories`
    ///
    /// It is retried only if it cannot have taken effect, as after a 429 or a failure to connect.
    ///
    /// - `memory_store_id`: The store.
    /// - `path`: Where the memory lives: a slash before each of 1 to 20 segments, in Unicode NFC.
    ///   Case matters. No segment is `.` or `..`, or holds a control or format character.
    ///   From 2 to 1024 characters. At most 1024 bytes. The server expects it to match `^(/[^/]+)+$`.
    /// - `content`: The memory's whole text, which may be empty.
    ///   At most 102400 bytes.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.create_memory("memstore_01Abc", "/notes.md", "Prefers short answers.").await?;
    /// # Ok(()) }
    /// ```
    pub fn create_memory(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
        path: impl Into<String>,
        content: impl Into<String>,
    ) -> CreateMemory {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        call.params.set_string(BODY_PATH, path.into());
        call.params.set_string(BODY_CONTENT, content.into());
        CreateMemory { inner: call }
    }
}

/// A call of [`create_memory`](crate::Client::create_memory). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct CreateMemory {
    pub(crate) inner: Call,
}

impl CreateMemory {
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
}

call_methods!(CreateMemory, Memory, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "create_memory",
    method: "POST",
    path: "/v1/memory_stores/{memory_store_id}/memories",
    body: Body::Required("application/json"),
    idempotent: false,
    ..DEFAULTS
};

static BODY_PATH: Parameter = Parameter {
    name: "path",
    location: Location::Field,
    constraints: &[Constraint::Characters(2, Some(1024)), Constraint::MaxBytes(1024)],
};

static BODY_CONTENT: Parameter = Parameter {
    name: "content",
    location: Location::Field,
    constraints: &[Constraint::MaxBytes(102400)],
};

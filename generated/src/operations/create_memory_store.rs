// @generated src/operations/create_memory_store.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{
    Body, Call, Constraint, Location, Operation, Parameter, call_methods, decode,
};
use crate::types::MemoryStore;

impl Client {
    /// Creates an empty store.
    ///
    /// Names need not be unique, so calling this twice makes two stores.
    ///
    /// `POST /v1/memory_stores`
    ///
    /// It is retried only if it cannot have taken effect, as after a 429 or a failure to connect.
    ///
    /// - `name`: A label for people, with no control characters.
    ///   From 1 to 255 characters.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.create_memory_store("Preferences").await?;
    /// # Ok(()) }
    /// ```
    pub fn create_memory_store(&self, name: impl Into<String>) -> CreateMemoryStore {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set_string(BODY_NAME, name.into());
        CreateMemoryStore { inner: call }
    }
}

/// A call of [`create_memory_store`](crate::Client::create_memory_store). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct CreateMemoryStore {
    pub(crate) inner: Call,
}

impl CreateMemoryStore {
    /// What the store is for. The agent reads this.
    ///
    /// At most 1024 characters.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.inner.params.set_string(BODY_DESCRIPTION, description.into());
        self
    }

    /// Your own tags, which the agent never sees. A key has 1 to 64 characters.
    ///
    /// At most 16 entries.
    ///
    /// Each use adds entries.
    pub fn metadata(
        mut self,
        metadata: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        self.inner
            .params
            .merge_strings(
                BODY_METADATA,
                metadata
                    .into_iter()
                    .map(|(key, value)| (key.into(), Some(value.into())))
                    .collect(),
            );
        self
    }
}

call_methods!(CreateMemoryStore, MemoryStore, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "create_memory_store",
    method: "POST",
    path: "/v1/memory_stores",
    body: Body::Required("application/json"),
    idempotent: false,
    ..DEFAULTS
};

static BODY_NAME: Parameter = Parameter {
    name: "name",
    location: Location::Field,
    constraints: &[Constraint::Characters(1, Some(255))],
};

static BODY_DESCRIPTION: Parameter = Parameter {
    name: "description",
    location: Location::Field,
    constraints: &[Constraint::Characters(0, Some(1024))],
};

static BODY_METADATA: Parameter = Parameter {
    name: "metadata",
    location: Location::Field,
    constraints: &[
        Constraint::Entries(0, Some(16)),
        Constraint::Properties(&[], Some(&[Constraint::Characters(0, Some(512))])),
    ],
};

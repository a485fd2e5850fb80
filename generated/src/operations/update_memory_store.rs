// @generated src/operations/update_memory_store.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{
    Body, Call, Constraint, Location, Operation, Parameter, call_methods, decode,
};
use crate::types::{MemoryStore, MemoryStoreId};

impl Client {
    /// Changes a store's name, description or metadata.
    ///
    /// Set at least one of them; the others stay as they are. An archived store refuses.
    ///
    /// `POST /v1/memory_stores/{memory_store_id}`
    ///
    /// It is retried only if it cannot have taken effect, as after a 429 or a failure to connect.
    ///
    /// - `memory_store_id`: The store.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// let reply = client.update_memory_store("memstore_01Abc").name("Preferences").await?;
    /// # Ok(()) }
    /// ```
    pub fn update_memory_store(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
    ) -> UpdateMemoryStore {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        UpdateMemoryStore { inner: call }
    }
}

/// A call of [`update_memory_store`](crate::Client::update_memory_store). Await it to send it.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct UpdateMemoryStore {
    pub(crate) inner: Call,
}

impl UpdateMemoryStore {
    /// A label for people, with no control characters.
    ///
    /// From 1 to 255 characters.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.inner.params.set_string(BODY_NAME, name.into());
        self
    }

    /// The new description. An empty string or null clears it.
    ///
    /// At most 1024 characters.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.inner.params.set_string(BODY_DESCRIPTION, description.into());
        self
    }

    /// Sends `description` as null.
    pub fn description_null(mut self) -> Self {
        self.inner.params.set_null(BODY_DESCRIPTION);
        self
    }

    /// A patch: a string sets its key, null deletes it, and other keys stay.
    /// At most 16 keys may remain afterwards.
    ///
    /// Each use adds entries. If all values are null, write one as `None::<&str>`.
    pub fn metadata(
        mut self,
        metadata: impl IntoIterator<
            Item = (impl Into<String>, Option<impl Into<String>>),
        >,
    ) -> Self {
        self.inner
            .params
            .merge_strings(
                BODY_METADATA,
                metadata
                    .into_iter()
                    .map(|(key, value)| (key.into(), value.map(Into::into)))
                    .collect(),
            );
        self
    }
}

call_methods!(UpdateMemoryStore, MemoryStore, decode::json, send_raw);

static OPERATION: Operation = Operation {
    name: "update_memory_store",
    method: "POST",
    path: "/v1/memory_stores/{memory_store_id}",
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
        Constraint::Properties(&[], Some(&[Constraint::Characters(0, Some(512))])),
    ],
};

//! Stores, memories and versions as JSON. The order of the fields is their order on the wire.

use chrono::{DateTime, Utc};
use serde::{Serialize, Serializer};

use super::{Rounding, View};
use crate::model::{Author, Change, Content, Id, Memory, Store, Version};

#[derive(Serialize)]
pub(crate) struct StoreObject<'a> {
    id: Id,
    archived_at: Option<DateTime<Utc>>,
    created_at: DateTime<Utc>,
    description: &'a str,
    #[serde(serialize_with = "pairs_as_object")]
    metadata: &'a [(String, String)],
    name: &'a str,
    r#type: &'static str,
    updated_at: DateTime<Utc>,
}

impl<'a> StoreObject<'a> {
    pub fn new(store: &'a Store, rounding: Rounding) -> Self {
        Self {
            id: store.id,
            archived_at: store.archived_at.map(|time| rounding.apply(time)),
            created_at: rounding.apply(store.created_at),
            description: &store.description,
            metadata: &store.metadata,
            name: &store.name,
            r#type: "memory_store",
            updated_at: rounding.apply(store.updated_at),
        }
    }
}

fn pairs_as_object<S: Serializer>(
    pairs: &[(String, String)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

#[derive(Serialize)]
pub(crate) struct MemoryObject<'a> {
    id: Id,
    content: Option<&'a str>,
    content_sha256: &'a str,
    content_size_bytes: usize,
    created_at: DateTime<Utc>,
    memory_store_id: Id,
    memory_version_id: Id,
    path: &'a str,
    r#type: &'static str,
    updated_at: DateTime<Utc>,
}

impl<'a> MemoryObject<'a> {
    pub fn new(memory: &'a Memory, store_id: Id, view: View, rounding: Rounding) -> Self {
        Self {
            id: memory.id,
            content: text_in_view(&memory.content, view),
            content_sha256: &memory.content.sha256,
            content_size_bytes: memory.content.text.len(),
            created_at: rounding.apply(memory.created_at),
            memory_store_id: store_id,
            memory_version_id: memory.version_id,
            path: &memory.path,
            r#type: "memory",
            updated_at: rounding.apply(memory.updated_at),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct VersionObject<'a> {
    id: Id,
    content: Option<&'a str>,
    content_sha256: Option<&'a str>,
    content_size_bytes: Option<usize>,
    created_at: DateTime<Utc>,
    created_by: Option<Actor<'a>>,
    memory_id: Id,
    memory_store_id: Id,
    operation: Change,
    path: Option<&'a str>,
    redacted_at: Option<DateTime<Utc>>,
    redacted_by: Option<Actor<'a>>,
    r#type: &'static str,
}

impl<'a> VersionObject<'a> {
    pub fn new(version: &'a Version, store_id: Id, view: View, rounding: Rounding) -> Self {
        let content = version.content.as_deref();
        let redaction = version.redaction.as_ref();
        Self {
            id: version.id,
            content: content.and_then(|content| text_in_view(content, view)),
            content_sha256: content.map(|content| content.sha256.as_str()),
            content_size_bytes: content.map(|content| content.text.len()),
            created_at: rounding.apply(version.created_at),
            created_by: Actor::new(&version.author),
            memory_id: version.memory_id,
            memory_store_id: store_id,
            operation: version.change,
            path: version.path.as_deref(),
            redacted_at: redaction.map(|redaction| rounding.apply(redaction.time)),
            redacted_by: redaction.and_then(|redaction| Actor::new(&redaction.author)),
            r#type: "memory_version",
        }
    }
}

fn text_in_view(content: &Content, view: View) -> Option<&str> {
    match view {
        View::Basic => None,
        View::Full => Some(&content.text),
    }
}

#[derive(Serialize)]
struct Actor<'a> {
    #[serde(flatten)]
    id: ActorId<'a>,
    r#type: &'static str,
}

#[derive(Serialize)]
enum ActorId<'a> {
    #[serde(rename = "api_key_id")]
    ApiKey(&'a str),
    #[serde(rename = "session_id")]
    Session(&'a str),
    #[serde(rename = "user_id")]
    User(&'a str),
    #[serde(rename = "service_account_id")]
    ServiceAccount(&'a str),
}

impl<'a> Actor<'a> {
    fn new(author: &'a Author) -> Option<Self> {
        let (r#type, id) = match author {
            Author::ApiKey(id) => ("api_actor", ActorId::ApiKey(id)),
            Author::Session(id) => ("session_actor", ActorId::Session(id)),
            Author::User(id) => ("user_actor", ActorId::User(id)),
            Author::ServiceAccount(id) => ("service_account_actor", ActorId::ServiceAccount(id)),
            Author::Unknown => return None,
        };
        Some(Self { id, r#type })
    }
}

/// The reply to a deletion.
#[derive(Serialize)]
pub(super) struct Deleted {
    pub id: Id,
    pub r#type: &'static str,
}

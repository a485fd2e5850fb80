//! The operations on memories.

use serde::Serialize;

use super::objects::Deleted;
use super::page::{self, Page};
use super::{Body, Call, MemoryObject, Reply, View, reply};
use crate::model::{Clock, Entry, MemoryUpdate, Refusal, Result, Workspace};

/// `order` and `order_by` once had a meaning, and are now ignored.
pub(super) const LIST_QUERY: &[&str] = &[
    "path_prefix",
    "depth",
    "limit",
    "page",
    "view",
    "order",
    "order_by",
];

const HASH_FORM: &str = "64 lowercase hex digits";

pub(super) fn list(workspace: &mut Workspace, _: &mut Clock, call: &Call) -> Reply {
    let view = call.query.view_or(View::Basic)?;
    let prefix = call.query.text("path_prefix");
    if let Some(prefix) = prefix
        && !(prefix.starts_with('/') && prefix.ends_with('/'))
    {
        return Err(Refusal::invalid(format!(
            "path_prefix: must be a path that starts and ends with `/`, got `{prefix}`"
        )));
    }
    let depth = call.query.parsed("depth", "0 or 1", |text| {
        text.parse::<u8>().ok().filter(|depth| *depth <= 1)
    })?;
    if depth == Some(0) && prefix.is_some() {
        return Err(Refusal::invalid(
            "depth: leave it out to list everything under path_prefix",
        ));
    }
    let after = page::cursor(call, Some)?;

    let store = workspace.store(&call.store_id)?;
    let entries = store
        .memories
        .list(prefix.unwrap_or("/"), depth == Some(1), after.as_deref());
    let page = Page::take(call, view, entries, |entry| entry.path().to_owned())?;
    let page = page.map(|entry| match entry {
        Entry::Memory(memory) => {
            Item::Memory(MemoryObject::new(memory, store.id, view, call.rounding))
        }
        Entry::Prefix(path) => Item::Prefix {
            path,
            r#type: "memory_prefix",
        },
    });
    reply(MemoryPage { page, prefixes: [] })
}

pub(super) fn create(workspace: &mut Workspace, clock: &mut Clock, call: &Call) -> Reply {
    let view = call.query.view_or(View::Basic)?;
    let path = call.body.required_text("path")?;
    let content = call.body.required_text("content")?;
    let store = workspace.store_mut(&call.store_id)?;
    store.check_active()?;
    store.check_room()?;
    let memory = store.memories.create(path, content, call.author, clock)?;
    reply(MemoryObject::new(&memory, store.id, view, call.rounding))
}

pub(super) fn get(workspace: &mut Workspace, _: &mut Clock, call: &Call) -> Reply {
    let view = call.query.view_or(View::Full)?;
    let store = workspace.store(&call.store_id)?;
    let memory = store.memories.get(&call.item_id)?;
    reply(MemoryObject::new(memory, store.id, view, call.rounding))
}

pub(super) fn update(workspace: &mut Workspace, clock: &mut Clock, call: &Call) -> Reply {
    let view = call.query.view_or(View::Basic)?;
    let precondition = call
        .body
        .object("precondition", &["type", "content_sha256"])?;
    let update = MemoryUpdate {
        path: call.body.nullable_text("path")?.flatten(),
        content: call.body.nullable_text("content")?.flatten(),
        expected_hash: precondition.as_ref().map(expected_hash).transpose()?,
    };
    if update.path.is_none() && update.content.is_none() {
        return Err(Refusal::invalid("give content, path or both"));
    }
    let store = workspace.store_mut(&call.store_id)?;
    store.check_active()?;
    let memory = store
        .memories
        .update(&call.item_id, update, call.author, clock)?;
    reply(MemoryObject::new(&memory, store.id, view, call.rounding))
}

pub(super) fn delete(workspace: &mut Workspace, clock: &mut Clock, call: &Call) -> Reply {
    let hash = call
        .query
        .parsed("expected_content_sha256", HASH_FORM, as_hash)?;
    let store = workspace.store_mut(&call.store_id)?;
    let id = store
        .memories
        .delete(&call.item_id, hash, call.author, clock)?;
    reply(Deleted {
        id,
        r#type: "memory_deleted",
    })
}

fn expected_hash(precondition: &Body) -> Result<&str> {
    if precondition.text("type")? != Some("content_sha256") {
        return Err(Refusal::invalid(
            "precondition.type: must be `content_sha256`",
        ));
    }
    as_hash(precondition.required_text("content_sha256")?).ok_or_else(|| {
        Refusal::invalid(format!("precondition.content_sha256: must be {HASH_FORM}"))
    })
}

fn as_hash(text: &str) -> Option<&str> {
    let is_hex = text
        .bytes()
        .all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
    if !is_hex || text.len() != 64 {
        return None;
    }
    Some(text)
}

#[derive(Serialize)]
struct MemoryPage<'a> {
    #[serde(flatten)]
    page: Page<Item<'a>>,
    /// Undocumented and always empty, but the service is reported to send it.
    prefixes: [(); 0],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Item<'a> {
    Memory(MemoryObject<'a>),
    Prefix { path: &'a str, r#type: &'static str },
}

//! The operations on memory versions.

use super::page::{self, Page};
use super::{Call, Query, Reply, VersionObject, View, reply};
use crate::model::{Author, Change, Clock, Id, IdKind, Result, VersionFilter, Workspace};

pub(super) const LIST_QUERY: &[&str] = &[
    "memory_id",
    "operation",
    "api_key_id",
    "session_id",
    "service_account_id",
    "created_at[gte]",
    "created_at[lte]",
    "limit",
    "page",
    "view",
];

pub(super) fn list(workspace: &mut Workspace, _: &mut Clock, call: &Call) -> Reply {
    let view = call.query.view_or(View::Basic)?;
    let filter = filter(&call.query)?;
    let authors = required_authors(&call.query);
    let window = page::time_window(call)?;
    let store = workspace.store(&call.store_id)?;
    let versions = filter
        .into_iter()
        .flat_map(|filter| store.memories.history.list(filter, window))
        .filter(|version| authors.iter().all(|author| *author == version.author));
    let page = Page::take(call, view, versions, |version| {
        page::position_key(version.position())
    })?;
    reply(page.map(|version| VersionObject::new(version, store.id, view, call.rounding)))
}

pub(super) fn get(workspace: &mut Workspace, _: &mut Clock, call: &Call) -> Reply {
    let view = call.query.view_or(View::Full)?;
    let store = workspace.store(&call.store_id)?;
    let version = store.memories.history.get(&call.item_id)?;
    reply(VersionObject::new(version, store.id, view, call.rounding))
}

pub(super) fn redact(workspace: &mut Workspace, clock: &mut Clock, call: &Call) -> Reply {
    let store = workspace.store_mut(&call.store_id)?;
    let version = store.memories.redact(&call.item_id, call.author, clock)?;
    let object = VersionObject::new(version, store.id, View::Basic, call.rounding);
    reply(object)
}

/// `None` if no version can match.
fn filter(query: &Query) -> Result<Option<VersionFilter>> {
    let change = query.parsed("operation", "created, modified or deleted", parse_change)?;
    let mut filter = VersionFilter {
        memory_id: None,
        change,
    };
    if let Some(text) = query.text("memory_id") {
        let Some(id) = Id::parse(IdKind::Memory, text) else {
            return Ok(None);
        };
        filter.memory_id = Some(id);
    }
    Ok(Some(filter))
}

fn parse_change(text: &str) -> Option<Change> {
    match text {
        "created" => Some(Change::Created),
        "modified" => Some(Change::Modified),
        "deleted" => Some(Change::Deleted),
        _ => None,
    }
}

/// Filters all have to hold, so two of these together match nothing.
fn required_authors(query: &Query) -> Vec<Author> {
    let id = |name| query.text(name).map(str::to_owned);
    let authors = [
        id("api_key_id").map(Author::ApiKey),
        id("session_id").map(Author::Session),
        id("service_account_id").map(Author::ServiceAccount),
    ];
    authors.into_iter().flatten().collect()
}

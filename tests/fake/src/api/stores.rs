//! The operations on stores.

use super::objects::Deleted;
use super::page::{self, Page};
use super::{Call, Reply, StoreObject, View, reply};
use crate::model::{Clock, NewStore, Refusal, StoreUpdate, Workspace};

pub(super) const LIST_QUERY: &[&str] = &[
    "created_at[gte]",
    "created_at[lte]",
    "include_archived",
    "limit",
    "page",
];

pub(super) fn list(workspace: &mut Workspace, _: &mut Clock, call: &Call) -> Reply {
    let with_archived = call.query.flag("include_archived")?;
    let stores = workspace.stores(with_archived, page::time_window(call)?);
    let page = Page::take(call, View::Basic, stores, |store| {
        page::position_key(store.position())
    })?;
    reply(page.map(|store| StoreObject::new(store, call.rounding)))
}

pub(super) fn create(workspace: &mut Workspace, clock: &mut Clock, call: &Call) -> Reply {
    let mut metadata = Vec::new();
    for (key, value) in call.body.pairs("metadata")? {
        let Some(value) = value else {
            return Err(Refusal::invalid("metadata: values must be strings"));
        };
        metadata.push((key, value));
    }
    let new = NewStore::new(call.body.required_text("name")?)
        .description(call.body.text("description")?.unwrap_or_default())
        .metadata(metadata);
    new.check_limits()?;
    let store = workspace.add_store(new, clock);
    reply(StoreObject::new(store, call.rounding))
}

pub(super) fn get(workspace: &mut Workspace, _: &mut Clock, call: &Call) -> Reply {
    let store = workspace.store(&call.store_id)?;
    reply(StoreObject::new(store, call.rounding))
}

pub(super) fn update(workspace: &mut Workspace, clock: &mut Clock, call: &Call) -> Reply {
    if call.body.is_empty() {
        return Err(Refusal::invalid(
            "give at least one of name, description and metadata",
        ));
    }
    let description = call.body.nullable_text("description")?;
    let update = StoreUpdate {
        name: call.body.text("name")?,
        description: description.map(Option::unwrap_or_default),
        metadata: call.body.pairs("metadata")?,
    };
    let store = workspace.store_mut(&call.store_id)?;
    store.update(update, clock)?;
    reply(StoreObject::new(store, call.rounding))
}

pub(super) fn delete(workspace: &mut Workspace, _: &mut Clock, call: &Call) -> Reply {
    reply(Deleted {
        id: workspace.delete_store(&call.store_id)?,
        r#type: "memory_store_deleted",
    })
}

pub(super) fn archive(workspace: &mut Workspace, clock: &mut Clock, call: &Call) -> Reply {
    let store = workspace.archive_store(&call.store_id, clock)?;
    reply(StoreObject::new(store, call.rounding))
}

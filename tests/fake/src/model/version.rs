//! The history of a store's memories.

use std::collections::BTreeMap;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::content::Content;
use super::timeline::Timelines;
use super::{Author, Id, IdKind, Position, Refusal, Result, TimeWindow};

/// What the API calls a version's `operation`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Created,
    Modified,
    Deleted,
}

pub(crate) struct Version {
    pub id: Id,
    pub memory_id: Id,
    pub change: Change,
    pub created_at: DateTime<Utc>,
    pub path: Option<String>,
    pub content: Option<Arc<Content>>,
    pub author: Author,
    pub redaction: Option<Redaction>,
}

pub(crate) struct Redaction {
    pub time: DateTime<Utc>,
    pub author: Author,
}

impl Version {
    pub fn position(&self) -> Position {
        Position {
            created_at: self.created_at,
            serial: self.id.serial,
        }
    }

    pub(super) fn redact(&mut self, author: &Author, time: DateTime<Utc>) {
        self.path = None;
        self.content = None;
        if self.redaction.is_none() {
            let author = author.clone();
            self.redaction = Some(Redaction { time, author });
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct VersionFilter {
    pub memory_id: Option<Id>,
    pub change: Option<Change>,
}

#[derive(Default)]
pub(crate) struct History {
    by_serial: BTreeMap<u64, Version>,
    timelines: Timelines<VersionFilter>,
}

impl History {
    pub fn get(&self, id: &str) -> Result<&Version> {
        let version = Id::parse(IdKind::Version, id).and_then(|id| self.by_serial.get(&id.serial));
        version.ok_or_else(|| not_found(id))
    }

    pub(super) fn get_mut(&mut self, id: &str) -> Result<&mut Version> {
        Id::parse(IdKind::Version, id)
            .and_then(|id| self.by_serial.get_mut(&id.serial))
            .ok_or_else(|| not_found(id))
    }

    pub fn list(
        &self,
        filter: VersionFilter,
        window: TimeWindow,
    ) -> impl Iterator<Item = &Version> {
        self.timelines
            .newest_first(filter, window)
            .map(|serial| &self.by_serial[&serial])
    }

    pub(super) fn push(&mut self, version: Version) {
        for memory_id in [None, Some(version.memory_id)] {
            for change in [None, Some(version.change)] {
                self.timelines
                    .insert(VersionFilter { memory_id, change }, version.position());
            }
        }
        self.by_serial.insert(version.id.serial, version);
    }
}

fn not_found(id: &str) -> Refusal {
    Refusal::not_found("memory version", id)
}

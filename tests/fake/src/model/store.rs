//! A store and the limits on its fields.

use std::ops::RangeInclusive;

use chrono::{DateTime, Utc};
use indexmap::IndexMap;

use super::clock::to_microseconds;
use super::memory::Memories;
use super::{Clock, Id, IdKind, Position, Refusal, Result};

const MAX_METADATA_PAIRS: usize = 16;
const MAX_MEMORIES: usize = 10_000;

/// A store to seed with [`Fake::add_store`](crate::Fake::add_store).
#[derive(Clone, Debug)]
#[must_use]
pub struct NewStore {
    name: String,
    description: String,
    metadata: IndexMap<String, String>,
    created_at: Option<DateTime<Utc>>,
    archived: bool,
}

impl NewStore {
    /// An active store with no description or metadata, created at the fake's present time.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            description: String::new(),
            metadata: IndexMap::new(),
            created_at: None,
            archived: false,
        }
    }

    /// Sets the description.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = description.into();
        self
    }

    /// Adds metadata pairs.
    pub fn metadata(
        mut self,
        pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        self.metadata.extend(
            pairs
                .into_iter()
                .map(|(key, value)| (key.into(), value.into())),
        );
        self
    }

    /// Sets the time of creation, cut to microseconds.
    pub fn created_at(mut self, time: DateTime<Utc>) -> Self {
        self.created_at = Some(to_microseconds(time));
        self
    }

    /// Archives the store at the time of its creation.
    pub fn archived(mut self) -> Self {
        self.archived = true;
        self
    }

    pub(crate) fn check_limits(&self) -> Result<()> {
        check_length("name", &self.name, 1..=255)?;
        if self.name.chars().any(char::is_control) {
            return Err(Refusal::invalid(
                "name: must not contain control characters",
            ));
        }
        check_length("description", &self.description, 0..=1024)?;
        if self.metadata.len() > MAX_METADATA_PAIRS {
            let message = format!("metadata: must have at most {MAX_METADATA_PAIRS} pairs");
            return Err(Refusal::invalid(message));
        }
        for (key, value) in &self.metadata {
            check_length("metadata key", key, 1..=64)?;
            check_length("metadata value", value, 0..=512)?;
        }
        Ok(())
    }
}

pub(crate) struct StoreUpdate<'a> {
    pub name: Option<&'a str>,
    pub description: Option<&'a str>,
    /// A key without a value is removed.
    pub metadata: Vec<(&'a str, Option<&'a str>)>,
}

pub(crate) struct Store {
    pub id: Id,
    pub name: String,
    pub description: String,
    /// Unsorted, since the API promises no order. A map for each of a million stores would double
    /// the memory.
    pub metadata: Vec<(String, String)>,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
    pub archived_at: Option<DateTime<Utc>>,
    pub memories: Memories,
}

impl Store {
    pub(super) fn new(new: NewStore, clock: &mut Clock) -> Self {
        let id = clock.next_id(IdKind::Store);
        let created_at = new.created_at.unwrap_or_else(|| clock.now());
        Self {
            id,
            name: new.name,
            description: new.description,
            metadata: new.metadata.into_iter().collect(),
            created_at,
            updated_at: created_at,
            archived_at: if new.archived { Some(created_at) } else { None },
            memories: Memories::default(),
        }
    }

    pub fn position(&self) -> Position {
        Position {
            created_at: self.created_at,
            serial: self.id.serial,
        }
    }

    pub fn is_archived(&self) -> bool {
        self.archived_at.is_some()
    }

    pub fn check_active(&self) -> Result<()> {
        if self.is_archived() {
            return Err(Refusal::invalid(format!(
                "memory store `{}` is archived",
                self.id
            )));
        }
        Ok(())
    }

    pub fn check_room(&self) -> Result<()> {
        if self.memories.count() >= MAX_MEMORIES {
            return Err(Refusal::invalid(format!(
                "a store holds at most {MAX_MEMORIES} memories"
            )));
        }
        Ok(())
    }

    pub fn update(&mut self, update: StoreUpdate<'_>, clock: &Clock) -> Result<()> {
        self.check_active()?;
        let mut patched = NewStore::new(update.name.unwrap_or(&self.name))
            .description(update.description.unwrap_or(&self.description))
            .metadata(self.metadata.iter().cloned());
        for (key, value) in update.metadata {
            match value {
                Some(value) => patched.metadata.insert(key.to_owned(), value.to_owned()),
                None => patched.metadata.shift_remove(key),
            };
        }
        patched.check_limits()?;
        self.name = patched.name;
        self.description = patched.description;
        self.metadata = patched.metadata.into_iter().collect();
        self.updated_at = clock.now();
        Ok(())
    }

    pub(super) fn archive(&mut self, clock: &Clock) {
        if !self.is_archived() {
            self.updated_at = clock.now();
            self.archived_at = Some(self.updated_at);
        }
    }
}

fn check_length(field: &str, text: &str, allowed: RangeInclusive<usize>) -> Result<()> {
    let length = text.chars().count();
    if allowed.contains(&length) {
        return Ok(());
    }
    let (min, max) = allowed.into_inner();
    Err(Refusal::invalid(format!(
        "{field}: must be {min} to {max} characters, got {length}"
    )))
}

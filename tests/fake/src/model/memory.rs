//! The memories of one store.

use std::collections::BTreeMap;
use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::sync::Arc;

use chrono::{DateTime, Utc};

use super::content::Content;
use super::version::History;
use super::{Author, Change, Clock, Id, IdKind, Refusal, Result, Version, path};

#[derive(Clone)]
pub(crate) struct Memory {
    pub id: Id,
    pub version_id: Id,
    pub path: String,
    pub content: Arc<Content>,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
}

impl Memory {
    fn check_hash(&self, expected: Option<&str>) -> Result<()> {
        match expected {
            Some(hash) if hash != self.content.sha256 => Err(Refusal::precondition_failed()),
            _ => Ok(()),
        }
    }

    fn version(&self, change: Change, author: &Author) -> Version {
        let content = match change {
            Change::Created | Change::Modified => Some(self.content.clone()),
            Change::Deleted => None,
        };
        Version {
            id: self.version_id,
            memory_id: self.id,
            change,
            created_at: self.updated_at,
            path: Some(self.path.clone()),
            content,
            author: author.clone(),
            redaction: None,
        }
    }
}

pub(crate) struct MemoryUpdate<'a> {
    pub path: Option<&'a str>,
    pub content: Option<&'a str>,
    pub expected_hash: Option<&'a str>,
}

/// An item of a listing.
pub(crate) enum Entry<'a> {
    Memory(&'a Memory),
    /// Stands for every memory under a path that ends in `/`.
    Prefix(&'a str),
}

impl<'a> Entry<'a> {
    pub fn path(&self) -> &'a str {
        match self {
            Self::Memory(memory) => &memory.path,
            Self::Prefix(path) => path,
        }
    }
}

#[derive(Default)]
pub(crate) struct Memories {
    by_id: BTreeMap<Id, Memory>,
    by_path: BTreeMap<String, Id>,
    pub history: History,
}

impl Memories {
    pub fn count(&self) -> usize {
        self.by_id.len()
    }

    pub fn get(&self, id: &str) -> Result<&Memory> {
        let memory = Id::parse(IdKind::Memory, id).and_then(|id| self.by_id.get(&id));
        memory.ok_or_else(|| Refusal::not_found("memory", id))
    }

    /// In path order.
    pub fn iter(&self) -> impl Iterator<Item = &Memory> {
        self.by_path.values().map(|id| &self.by_id[id])
    }

    /// The entries under `prefix` in path order, from the one that follows the path `after`.
    pub fn list(
        &self,
        prefix: &str,
        children_only: bool,
        after: Option<&str>,
    ) -> impl Iterator<Item = Entry<'_>> {
        let mut start = match after {
            Some(after) if after >= prefix => bound_after(after),
            _ => Included(prefix.to_owned()),
        };
        std::iter::from_fn(move || {
            let (path, id) = self
                .by_path
                .range::<String, _>((start.as_ref(), Unbounded))
                .next()?;
            let entry = match path.strip_prefix(prefix)?.find('/') {
                Some(slash) if children_only => Entry::Prefix(&path[..=prefix.len() + slash]),
                _ => Entry::Memory(&self.by_id[id]),
            };
            start = bound_after(entry.path());
            Some(entry)
        })
    }

    pub fn create(
        &mut self,
        path: &str,
        content: &str,
        author: &Author,
        clock: &mut Clock,
    ) -> Result<Memory> {
        path::check(path)?;
        let content = Content::new(content)?;
        self.check_free(path, None)?;
        let now = clock.now();
        let memory = Memory {
            id: clock.next_id(IdKind::Memory),
            version_id: clock.next_id(IdKind::Version),
            path: path.to_owned(),
            content,
            created_at: now,
            updated_at: now,
        };
        self.save(&memory, Change::Created, author);
        Ok(memory)
    }

    pub fn update(
        &mut self,
        id: &str,
        update: MemoryUpdate,
        author: &Author,
        clock: &mut Clock,
    ) -> Result<Memory> {
        let old = self.get(id)?.clone();
        let path = update.path.unwrap_or(&old.path);
        path::check(path)?;
        let content = match update.content {
            Some(text) => Content::new(text)?,
            None => old.content.clone(),
        };
        // Before the precondition, so that repeating an update that succeeded is no error.
        if path == old.path && content.sha256 == old.content.sha256 {
            return Ok(old);
        }
        old.check_hash(update.expected_hash)?;
        self.check_free(path, Some(old.id))?;
        self.by_path.remove(&old.path);
        let memory = Memory {
            version_id: clock.next_id(IdKind::Version),
            path: path.to_owned(),
            content,
            updated_at: clock.now(),
            ..old
        };
        self.save(&memory, Change::Modified, author);
        Ok(memory)
    }

    pub fn delete(
        &mut self,
        id: &str,
        hash: Option<&str>,
        author: &Author,
        clock: &mut Clock,
    ) -> Result<Id> {
        let mut memory = self.get(id)?.clone();
        memory.check_hash(hash)?;
        self.by_id.remove(&memory.id);
        self.by_path.remove(&memory.path);
        memory.version_id = clock.next_id(IdKind::Version);
        memory.updated_at = clock.now();
        self.history.push(memory.version(Change::Deleted, author));
        Ok(memory.id)
    }

    pub fn redact(&mut self, version_id: &str, author: &Author, clock: &Clock) -> Result<&Version> {
        let version = self.history.get_mut(version_id)?;
        let memory = self.by_id.get(&version.memory_id);
        if memory.is_some_and(|memory| memory.version_id == version.id) {
            return Err(Refusal::invalid(
                "a memory's current version cannot be redacted; update or delete the memory first",
            ));
        }
        version.redact(author, clock.now());
        Ok(version)
    }

    fn save(&mut self, memory: &Memory, change: Change, author: &Author) {
        self.history.push(memory.version(change, author));
        self.by_path.insert(memory.path.clone(), memory.id);
        self.by_id.insert(memory.id, memory.clone());
    }

    /// Refuses a path that is, contains or lies inside the path of any memory but `moved`.
    fn check_free(&self, path: &str, moved: Option<Id>) -> Result<()> {
        let at_or_above = path::ancestors(path).chain([path]);
        let at_or_above = at_or_above.filter_map(|path| self.by_path.get_key_value(path));
        let folder = format!("{path}/");
        let below = self.by_path.range(folder.clone()..);
        let below = below.take_while(|(path, _)| path.starts_with(&folder));
        match at_or_above.chain(below).find(|(_, id)| Some(**id) != moved) {
            Some((other_path, id)) => Err(Refusal::path_conflict(path, *id, other_path)),
            None => Ok(()),
        }
    }
}

/// Where a listing goes on after an entry. `0` follows `/` in ASCII, so it skips a whole prefix.
fn bound_after(path: &str) -> Bound<String> {
    match path.strip_suffix('/') {
        Some(folder) => Included(format!("{folder}0")),
        None => Excluded(path.to_owned()),
    }
}

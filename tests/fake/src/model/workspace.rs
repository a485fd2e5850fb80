//! The stores of one workspace.

use std::collections::HashMap;

use super::timeline::Timelines;
use super::{Clock, Id, IdKind, NewStore, Refusal, Result, Store, TimeWindow};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Listing {
    All,
    Active,
}

#[derive(Default)]
pub(crate) struct Workspace {
    /// Boxed to keep the table's empty slots small.
    by_serial: HashMap<u64, Box<Store>>,
    timelines: Timelines<Listing>,
}

impl Workspace {
    pub fn add_store(&mut self, new: NewStore, clock: &mut Clock) -> &mut Store {
        let store = Store::new(new, clock);
        self.timelines.insert(Listing::All, store.position());
        if !store.is_archived() {
            self.timelines.insert(Listing::Active, store.position());
        }
        self.by_serial
            .entry(store.id.serial)
            .or_insert(Box::new(store))
    }

    pub fn store(&self, id: &str) -> Result<&Store> {
        match self.by_serial.get(&serial(id)?) {
            Some(store) => Ok(store),
            None => Err(not_found(id)),
        }
    }

    pub fn store_mut(&mut self, id: &str) -> Result<&mut Store> {
        match self.by_serial.get_mut(&serial(id)?) {
            Some(store) => Ok(store),
            None => Err(not_found(id)),
        }
    }

    pub fn stores(&self, with_archived: bool, window: TimeWindow) -> impl Iterator<Item = &Store> {
        let listing = if with_archived {
            Listing::All
        } else {
            Listing::Active
        };
        self.timelines
            .newest_first(listing, window)
            .map(|serial| &*self.by_serial[&serial])
    }

    pub fn archive_store(&mut self, id: &str, clock: &Clock) -> Result<&Store> {
        let store = self.store_mut(id)?;
        store.archive(clock);
        let position = store.position();
        self.timelines.remove(Listing::Active, position);
        self.store(id)
    }

    pub fn delete_store(&mut self, id: &str) -> Result<Id> {
        let Some(store) = self.by_serial.remove(&serial(id)?) else {
            return Err(not_found(id));
        };
        self.timelines.remove(Listing::All, store.position());
        self.timelines.remove(Listing::Active, store.position());
        Ok(store.id)
    }
}

fn serial(id: &str) -> Result<u64> {
    match Id::parse(IdKind::Store, id) {
        Some(id) => Ok(id.serial),
        None => Err(not_found(id)),
    }
}

fn not_found(id: &str) -> Refusal {
    Refusal::not_found("memory store", id)
}

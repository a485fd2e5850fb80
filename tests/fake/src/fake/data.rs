//! Seeding and reading the data, with no HTTP.

use serde_json::{Value, json};

use crate::api::{MemoryObject, Rounding, StoreObject, VersionObject, View};
use crate::model::{MemoryUpdate, TimeWindow, VersionFilter};
use crate::{Author, Error, Fake, NewStore, samples};

const HAS_DEFAULT_WORKSPACE: &str = "the default workspace is never removed";

/// Seeding. A store is found by its id alone, in whichever workspace it is.
impl Fake {
    /// Adds a store to the default workspace and returns its id. The API's limits are not checked,
    /// so a test can see how its client copes with a reply that exceeds them.
    pub fn add_store(&self, store: NewStore) -> String {
        self.add_store_in(Self::WORKSPACE_ID, store)
            .expect(HAS_DEFAULT_WORKSPACE)
    }

    /// Like [`add_store`](Self::add_store), in any workspace.
    ///
    /// # Errors
    ///
    /// The workspace is unknown.
    pub fn add_store_in(&self, workspace_id: &str, store: NewStore) -> Result<String, Error> {
        let mut state = self.state.lock();
        let (workspace, clock) = state.organization.workspace_mut(workspace_id)?;
        Ok(workspace.add_store(store, clock).id.to_string())
    }

    /// Adds a memory with its first version, by [`API_KEY_ID`](Self::API_KEY_ID), and returns its
    /// id. Unlike the API, this also writes to a store that is archived or full.
    ///
    /// # Errors
    ///
    /// The store is unknown, the path is invalid or taken, or the content is too long.
    pub fn add_memory(&self, store_id: &str, path: &str, content: &str) -> Result<String, Error> {
        let author = Author::ApiKey(Self::API_KEY_ID.to_owned());
        self.add_memory_by(&author, store_id, path, content)
    }

    /// Like [`add_memory`](Self::add_memory), by any author.
    ///
    /// # Errors
    ///
    /// As for `add_memory`.
    pub fn add_memory_by(
        &self,
        author: &Author,
        store_id: &str,
        path: &str,
        content: &str,
    ) -> Result<String, Error> {
        let mut state = self.state.lock();
        let (store, clock) = state.organization.store_mut(store_id)?;
        let memory = store.memories.create(path, content, author, clock)?;
        Ok(memory.id.to_string())
    }

    /// Replaces a memory's content, which adds a version by `author` unless nothing changes.
    ///
    /// # Errors
    ///
    /// The store or the memory is unknown, or the content is too long.
    pub fn update_memory_by(
        &self,
        author: &Author,
        store_id: &str,
        memory_id: &str,
        content: &str,
    ) -> Result<(), Error> {
        let update = MemoryUpdate {
            path: None,
            content: Some(content),
            expected_hash: None,
        };
        let mut state = self.state.lock();
        let (store, clock) = state.organization.store_mut(store_id)?;
        store.memories.update(memory_id, update, author, clock)?;
        Ok(())
    }

    /// Deletes a memory, which adds a last version by `author`.
    ///
    /// # Errors
    ///
    /// The store or the memory is unknown.
    pub fn delete_memory_by(
        &self,
        author: &Author,
        store_id: &str,
        memory_id: &str,
    ) -> Result<(), Error> {
        let mut state = self.state.lock();
        let (store, clock) = state.organization.store_mut(store_id)?;
        store.memories.delete(memory_id, None, author, clock)?;
        Ok(())
    }

    /// Adds 45 varied stores to the default workspace, created over the 100 days before the
    /// clock's time. Three are archived, and five hold memories by authors of each kind.
    pub fn add_sample_stores(&self) {
        let now = self.state.lock().organization.clock.now();
        samples::add_to(self, now);
    }
}

/// Reading. Each object is the JSON that the API would send in the full view, with exact times.
impl Fake {
    /// The stores of the default workspace, newest first and archived ones included.
    pub fn stores(&self) -> Vec<Value> {
        self.stores_in(Self::WORKSPACE_ID)
            .expect(HAS_DEFAULT_WORKSPACE)
    }

    /// Like [`stores`](Self::stores), of any workspace.
    ///
    /// # Errors
    ///
    /// The workspace is unknown.
    pub fn stores_in(&self, workspace_id: &str) -> Result<Vec<Value>, Error> {
        let state = self.state.lock();
        let workspace = state.organization.workspace(workspace_id)?;
        let stores = workspace
            .stores(true, TimeWindow::default())
            .map(|store| json!(StoreObject::new(store, Rounding::Exact)));
        Ok(stores.collect())
    }

    /// The memories of a store, in the order of their paths.
    ///
    /// # Errors
    ///
    /// The store is unknown.
    pub fn memories(&self, store_id: &str) -> Result<Vec<Value>, Error> {
        let mut state = self.state.lock();
        let (store, _) = state.organization.store_mut(store_id)?;
        let objects = store
            .memories
            .iter()
            .map(|memory| MemoryObject::new(memory, store.id, View::Full, Rounding::Exact));
        Ok(objects.map(|object| json!(object)).collect())
    }

    /// The versions of all a store's memories, newest first.
    ///
    /// # Errors
    ///
    /// The store is unknown.
    pub fn versions(&self, store_id: &str) -> Result<Vec<Value>, Error> {
        let mut state = self.state.lock();
        let (store, _) = state.organization.store_mut(store_id)?;
        let history = &store.memories.history;
        let objects = history
            .list(VersionFilter::default(), TimeWindow::default())
            .map(|version| VersionObject::new(version, store.id, View::Full, Rounding::Exact));
        Ok(objects.map(|object| json!(object)).collect())
    }
}

//! The one store that a run creates, and how it is removed whatever goes wrong.

use anthropic_memory_stores::types::{
    DeletedMemoryStore, MemoryStore, MemoryStoreId, MemoryStorePage,
};

use super::session::{Session, escape};

const CHECK: &str = "The store that this run made";

pub struct ScratchStore {
    /// No other store has it.
    name: String,
    /// `None` if the store was not created.
    pub id: Option<MemoryStoreId>,
}

impl ScratchStore {
    pub async fn create(session: &mut Session) -> Self {
        let name = format!(
            "Made by cargo xtask live, safe to delete ({:016x})",
            fastrand::u64(..)
        );
        let call = session.client.create_memory_store(&name);
        let call = call
            .description("Checks the client against the service.")
            .metadata([("purpose", "live check")]);
        let id = match session.call("create_memory_store", call).await {
            Some(store) => Some(store.id),
            // The store may exist although its reply was lost, or did not decode.
            None => find(session, &name).await,
        };
        Self { name, id }
    }

    pub async fn delete(self, session: &mut Session) {
        let Some(id) = &self.id else {
            return;
        };
        let call = session.client.delete_memory_store(id);
        let path = format!("/{}", escape(id));
        if session.call("delete_memory_store", call).await.is_none() {
            let request = session.delete(&path);
            session.send::<DeletedMemoryStore>(request).await;
        }

        let afterwards = session.send::<MemoryStore>(session.get(&path)).await;
        if afterwards.status == Some(404) {
            session.report.compare(CHECK, "deleted", "deleted");
        } else {
            left_behind(session, &self.name);
        }
    }
}

async fn find(session: &mut Session, name: &str) -> Option<MemoryStoreId> {
    let request = session.get("?limit=100");
    let newest = session.send::<MemoryStorePage>(request).await;
    if newest.status != Some(200) {
        left_behind(session, name);
    }
    let store = newest.items().iter().find(|store| store["name"] == name)?;
    Some(store["id"].as_str()?.into())
}

fn left_behind(session: &mut Session, name: &str) {
    let finding = format!("may still exist; delete the store called \"{name}\"");
    session.report.difference(CHECK, &finding);
}

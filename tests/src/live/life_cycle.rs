//! Takes a store through the operations, by the generated client.

use anthropic_memory_stores::types::{
    Memory, MemoryListItem, MemoryStoreId, MemoryView, Precondition,
};
use anthropic_memory_stores::{Error, ErrorKind};

use super::session::Session;
use super::{read_doubts, write_doubts};

/// In the order of their bytes, which neither a language nor a walk through the folders gives.
const PATHS: [&str; 5] = [
    "/Zebra.md",
    "/a b/note.md",
    "/apple.md",
    "/apple/core.md",
    "/äpfel.md",
];

/// With those above, more than fit on a page in the full view.
const FILLERS: usize = 17;

/// The first call of a run, which gives the newest store. An error means that nothing can be checked.
pub async fn list_stores(session: &mut Session) -> Result<Option<MemoryStoreId>, Error> {
    let call = session.client.list_memory_stores().include_archived(true);
    let result = match call.clone().await {
        Err(error) if keeps_us_out(&error) => return Err(error),
        result => result,
    };
    let Some(page) = session.record("list_memory_stores", result) else {
        return Ok(None);
    };

    let check = "The order of stores";
    let mut stores = page.data;
    if let Some(cursor) = page.next_page
        && let Some(next) = session.call("list_memory_stores", call.page(cursor)).await
    {
        stores.extend(next.data);
    }
    if stores.is_sorted_by(|newer, older| newer.created_at >= older.created_at) {
        if stores.len() > 1 {
            session
                .report
                .compare(check, "newest first", "newest first");
        }
    } else {
        session
            .report
            .compare(check, "newest first", "another order");
    }
    Ok(stores.into_iter().next().map(|store| store.id))
}

fn keeps_us_out(error: &Error) -> bool {
    match error.status() {
        Some(status) => matches!(status.as_u16(), 401 | 403),
        None => error.kind() != ErrorKind::Decode,
    }
}

/// Calls the operations that read one store.
pub async fn read(session: &mut Session, store: &MemoryStoreId) {
    let client = session.client.clone();
    let call = client.get_memory_store(store);
    session.call("get_memory_store", call).await;

    let call = client.list_memories(store).path_prefix("/").depth(1);
    session.call("list_memories", call).await;
    let call = client.list_memories(store);
    if let Some(page) = session.call("list_memories", call).await
        && let Some(MemoryListItem::Memory(memory)) = page.data.first()
    {
        let call = client.get_memory(store, &memory.id);
        session.call("get_memory", call).await;
    }

    let call = client.list_memory_versions(store);
    if let Some(page) = session.call("list_memory_versions", call).await
        && let Some(version) = page.data.first()
    {
        let call = client.get_memory_version(store, &version.id);
        session.call("get_memory_version", call).await;
    }
}

/// Fills the run's own store, calls every operation on it but the delete, and checks the doubts on the way.
pub async fn write(session: &mut Session, store: &MemoryStoreId) {
    let client = session.client.clone();
    let call = client.update_memory_store(store).description("Updated.");
    session.call("update_memory_store", call).await;
    write_doubts::of_store(session, store).await;

    let memories = fill(session, store).await;
    if let [edited, probed, ..] = &memories[..] {
        read_doubts::of_store(session, store).await;
        write_doubts::of_memories(session, store, probed).await;
        edit(session, store, edited).await;
    }
    read(session, store).await;

    write_doubts::of_archiving(session, store).await;
    let call = client.archive_memory_store(store);
    if session.call("archive_memory_store", call).await.is_some()
        && let Some(memory) = memories.last()
    {
        write_doubts::of_archived(session, store, memory).await;
    }
}

async fn fill(session: &mut Session, store: &MemoryStoreId) -> Vec<Memory> {
    // They are created backwards, so that the order of creation cannot pass for that of paths.
    let mut paths: Vec<_> = PATHS.iter().rev().map(|path| path.to_string()).collect();
    paths.extend((0..FILLERS).map(|number| format!("/filler/{number:02}.md")));
    let mut memories = Vec::new();
    for path in paths {
        let call = session.client.create_memory(store, path, "First text.");
        let call = call.view(MemoryView::Full);
        match session.call("create_memory", call).await {
            Some(memory) => memories.push(memory),
            None => break,
        }
    }
    memories
}

/// Updates a memory, redacts its first version, and deletes it.
async fn edit(session: &mut Session, store: &MemoryStoreId, memory: &Memory) {
    let client = session.client.clone();
    let call = client
        .update_memory(store, &memory.id)
        .content("Second text.")
        .precondition(Precondition::content_sha256(&memory.content_sha256));
    session.call("update_memory", call).await;

    let call = client.delete_memory(store, &memory.id);
    session.call("delete_memory", call).await;

    let call = client.redact_memory_version(store, &memory.memory_version_id);
    if let Some(version) = session.call("redact_memory_version", call).await {
        write_doubts::of_redacted(session, store, &version).await;
    }
}

//! The calls of `interop/life_cycle.py`, in the same order. Change the two together.
//!
//! Lists are read with `.pages()`, since `.items()` asks for larger pages than the SDK does.

use anthropic_memory_stores::types::{
    Actor, ErrorDetail, Memory, MemoryListItem, MemoryOperation, MemoryStore, MemoryStoreId,
    MemoryView, Precondition,
};
use anthropic_memory_stores::{Client, Error, Listing, StringMap};

use crate::support::{collect, ids, time};

const PAST: &str = "2020-01-01T00:00:00Z";
const FUTURE: &str = "2100-01-01T00:00:00Z";
const FIRST_TEXT: &str = "Grüße aus Köln ☕";
const SECOND_TEXT: &str = "こんにちは\n";

pub async fn play(client: &Client) -> Result<(), Error> {
    let stores = create_stores(client).await?;
    let store = &stores[2].id;
    update_store(client, store).await?;
    let memory = create_memories(client, store).await?;
    change_and_delete(client, store, &memory).await?;
    read_and_redact_versions(client, store, &memory).await?;
    archive_and_delete(client, &stores).await
}

async fn all<P, T>(pages: Listing<P>, data: fn(P) -> Vec<T>) -> Vec<T> {
    collect(pages).await.into_iter().flat_map(data).collect()
}

/// Returns them newest first.
async fn create_stores(client: &Client) -> Result<[MemoryStore; 3], Error> {
    let first = client.create_memory_store("Zoë").description("Habits");
    let first = first.metadata([("user", "u_42"), ("trial", "yes")]).await?;
    let second = client.create_memory_store("Second").await?;
    let third = client.create_memory_store("Third").await?;
    assert_eq!(client.get_memory_store(&first.id).await?, first);

    let stores = [third, second, first];
    let list = client
        .list_memory_stores()
        .created_at_gte(time(PAST))
        .created_at_lte(time(FUTURE));
    assert_eq!(all(list.limit(2).pages(), |page| page.data).await, stores);
    assert_eq!(
        client
            .list_memory_stores()
            .created_at_lte(time(PAST))
            .await?
            .data,
        []
    );
    Ok(stores)
}

async fn update_store(client: &Client, store: &MemoryStoreId) -> Result<(), Error> {
    let patch = [("tier", Some("pro")), ("trial", None)];
    let patched = client.update_memory_store(store).metadata(patch).await?;
    assert_eq!(
        patched.metadata,
        StringMap::from([("user", "u_42"), ("tier", "pro")])
    );
    let renamed = client
        .update_memory_store(store)
        .name("Zoë B.")
        .description_null()
        .await?;
    assert_eq!([renamed.name, renamed.description], ["Zoë B.", ""]);
    Ok(())
}

async fn create_memories(client: &Client, store: &MemoryStoreId) -> Result<Memory, Error> {
    let memory = client
        .create_memory(store, "/my notes/café.md", FIRST_TEXT)
        .view("full")
        .await?;
    assert_eq!(memory.content.as_deref(), Some(FIRST_TEXT));
    let nested = client
        .create_memory(store, "/my notes/2026/旅行.md", "")
        .await?;
    assert_eq!((nested.content, nested.content_size_bytes), (None, 0));
    client
        .create_memory(store, "/profile.md", "Early riser")
        .await?;

    let error = client
        .create_memory(store, "/my notes/café.md/inner.md", "x")
        .await
        .unwrap_err();
    assert!(matches!(
        error.detail(),
        Some(ErrorDetail::MemoryPathConflictError(_))
    ));

    let everything = client.list_memories(store).limit(2).view(MemoryView::Full);
    let everything = all(everything.pages(), |page| page.data).await;
    assert_eq!(everything.len(), 3);
    assert!(everything.contains(&MemoryListItem::Memory(memory.clone())));
    let children = client
        .list_memories(store)
        .path_prefix("/my notes/")
        .depth(1)
        .await?
        .data;
    let [
        MemoryListItem::MemoryPrefix(folder),
        MemoryListItem::Memory(file),
    ] = &children[..]
    else {
        panic!("not a folder and a file: {children:?}");
    };
    assert_eq!(
        [&folder.path, &file.path],
        ["/my notes/2026/", &memory.path]
    );
    Ok(memory)
}

async fn change_and_delete(
    client: &Client,
    store: &MemoryStoreId,
    memory: &Memory,
) -> Result<(), Error> {
    let update = || client.update_memory(store, &memory.id);
    let if_unchanged =
        || update().precondition(Precondition::content_sha256(&memory.content_sha256));
    let edited = if_unchanged().content(SECOND_TEXT).await?;
    let error = if_unchanged().content("Too late").await.unwrap_err();
    assert!(matches!(
        error.detail(),
        Some(ErrorDetail::MemoryPreconditionFailedError(_))
    ));

    let renamed = update().path("/greeting.md").view(MemoryView::Full).await?;
    assert_eq!(
        (&*renamed.path, renamed.content.as_deref()),
        ("/greeting.md", Some(SECOND_TEXT))
    );
    assert_eq!(client.get_memory(store, &memory.id).await?, renamed);

    let delete = client.delete_memory(store, &memory.id);
    let deleted = delete
        .expected_content_sha256(edited.content_sha256)
        .await?;
    assert_eq!(
        (deleted.type_.as_str(), &deleted.id),
        ("memory_deleted", &memory.id)
    );
    Ok(())
}

async fn read_and_redact_versions(
    client: &Client,
    store: &MemoryStoreId,
    memory: &Memory,
) -> Result<(), Error> {
    let versions = || client.list_memory_versions(store);
    let history = all(versions().memory_id(&memory.id).limit(3).pages(), |page| {
        page.data
    })
    .await;
    let operations = Vec::from_iter(history.iter().map(|version| version.operation.as_str()));
    assert_eq!(operations, ["deleted", "modified", "modified", "created"]);

    let creations = versions()
        .operation(MemoryOperation::Created)
        .created_at_gte(time(PAST));
    let creations = creations.view(MemoryView::Full).await?.data;
    let contents = Vec::from_iter(creations.into_iter().filter_map(|version| version.content));
    assert_eq!(contents, ["Early riser", "", FIRST_TEXT]);

    let first = client
        .get_memory_version(store, &memory.memory_version_id)
        .await?;
    assert_eq!(
        (first.content.as_deref(), first.redacted_at),
        (Some(FIRST_TEXT), None)
    );
    let redacted = client.redact_memory_version(store, first.id).await?;
    assert_eq!((redacted.content, redacted.path), (None, None));
    assert!(matches!(redacted.redacted_by, Some(Actor::ApiActor(_))));
    Ok(())
}

async fn archive_and_delete(client: &Client, stores: &[MemoryStore; 3]) -> Result<(), Error> {
    let store = &stores[2].id;
    assert!(
        client
            .archive_memory_store(store)
            .await?
            .archived_at
            .is_some()
    );
    assert_eq!(client.list_memory_stores().await?.data, stores[..2]);
    assert_eq!(
        ids(&client
            .list_memory_stores()
            .include_archived(true)
            .await?
            .data),
        ids(stores)
    );

    assert_eq!(
        client.delete_memory_store(store).await?.type_,
        "memory_store_deleted"
    );
    let error = client.get_memory_store(store).await.unwrap_err();
    assert!(matches!(
        error.detail(),
        Some(ErrorDetail::NotFoundError(_))
    ));
    Ok(())
}

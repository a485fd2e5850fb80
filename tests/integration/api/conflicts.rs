//! The two conflicts of memories can be matched on, and are sent only once.

use anthropic_memory_stores::types::{ErrorDetail, Precondition};

use crate::support::{add_memory, start};

#[tokio::test]
async fn a_path_conflict_names_the_memory_in_the_way() {
    let (fake, client) = start();
    let (store, blocker) = add_memory(&fake, "text");
    let other = fake.add_memory(&store, "/other.md", "text").unwrap();

    let create = client
        .create_memory(&store, "/notes.md/inner.md", "text")
        .await;
    let rename = client.update_memory(&store, other).path("/notes.md").await;
    for error in [create.unwrap_err(), rename.unwrap_err()] {
        let Some(ErrorDetail::MemoryPathConflictError(conflict)) = error.detail() else {
            panic!("not a path conflict: {error}");
        };
        assert_eq!(
            conflict.conflicting_memory_id,
            Some(blocker.as_str().into())
        );
        assert_eq!(conflict.conflicting_path.as_deref(), Some("/notes.md"));
    }
    assert_eq!(fake.request_count(), 2);
}

#[tokio::test]
async fn a_stale_hash_fails_the_precondition_and_changes_nothing() {
    let (fake, client) = start();
    let (store, memory) = add_memory(&fake, "text");
    let stale = "0".repeat(64);

    let update = client.update_memory(&store, &memory).content("new");
    let update = update
        .precondition(Precondition::content_sha256(&stale))
        .await;
    let delete = client
        .delete_memory(&store, &memory)
        .expected_content_sha256(&stale)
        .await;
    for error in [update.unwrap_err(), delete.unwrap_err()] {
        assert!(matches!(
            error.detail(),
            Some(ErrorDetail::MemoryPreconditionFailedError(_))
        ));
        assert_eq!(error.status().unwrap(), 409);
    }
    assert_eq!(fake.request_count(), 2);
    assert_eq!(
        client
            .get_memory(store, memory)
            .await
            .unwrap()
            .content
            .unwrap(),
        "text"
    );
}

//! The spec's bounds hold for requests, and never for responses.

use std::fmt::Debug;

use anthropic_memory_stores::types::Precondition;
use anthropic_memory_stores::{Error, ErrorKind};
use anthropic_memory_stores_fake::NewStore;

use crate::support::{assert_mentions, ids_until_error, start};

#[track_caller]
fn assert_refused(outcome: Result<impl Debug, Error>, message: &str) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidRequest, "{error}");
    assert_mentions(error, &[message]);
}

fn pairs(count: usize, value_length: usize) -> impl Iterator<Item = (String, String)> {
    (0..count).map(move |key| (format!("k{key}"), "v".repeat(value_length)))
}

#[tokio::test]
async fn a_parameter_out_of_bounds_is_refused_before_sending() {
    let (fake, client) = start();
    let stores = || client.list_memory_stores();
    assert_refused(
        stores().limit(101).await,
        "limit must be between 1 and 100, got 101",
    );
    assert_refused(
        stores().limit(0).await,
        "limit must be between 1 and 100, got 0",
    );
    assert_refused(
        client.list_memories("s").depth(2).await,
        "depth must be between 0 and 1",
    );
    for listing in [
        stores().limit(-1).items(),
        stores().limit(-1).items_unordered(4),
    ] {
        assert_refused(Err::<(), _>(ids_until_error(listing).await.1), "got -1");
    }
    assert_eq!(fake.request_count(), 0);
}

#[tokio::test]
async fn a_body_field_out_of_bounds_is_refused_before_sending() {
    let (fake, client) = start();
    let create = || client.create_memory_store("Notes");
    assert_refused(
        client.create_memory_store("").await,
        "name must have between 1 and 255",
    );
    assert_refused(
        create().description("d".repeat(1025)).await,
        "at most 1024 characters",
    );
    assert_refused(
        create().metadata(pairs(17, 1)).await,
        "at most 16 entries, got 17",
    );
    assert_refused(
        create().metadata(pairs(1, 513)).await,
        r#"metadata["k0"] must have at most"#,
    );
    assert_refused(
        client.create_memory("s", "/a.md", "é".repeat(51_201)).await,
        "content must have at most 102400 bytes, got 102402",
    );
    assert_refused(
        client
            .update_memory("s", "m")
            .precondition(Precondition::content_sha256("abc"))
            .await,
        "precondition.content_sha256 must have exactly 64 characters, got 3",
    );
    assert_eq!(fake.request_count(), 0);
}

#[tokio::test]
async fn values_on_the_bounds_are_sent() {
    let (_fake, client) = start();
    let store = client
        .create_memory_store("é".repeat(255))
        .metadata(pairs(16, 512))
        .await
        .unwrap();
    let memory = client
        .create_memory(&store.id, "/a", "é".repeat(51_200))
        .await
        .unwrap();
    assert_eq!(memory.content_size_bytes, 102_400);
    for limit in [1, 100] {
        assert_eq!(
            client
                .list_memory_stores()
                .limit(limit)
                .await
                .unwrap()
                .data
                .len(),
            1
        );
    }
}

#[tokio::test]
async fn a_response_past_the_bounds_is_accepted() {
    let (fake, client) = start();
    let oversized = NewStore::new("n".repeat(300)).description("d".repeat(2000));
    let id = fake.add_store(oversized.metadata(pairs(20, 600)));

    let store = client.get_memory_store(id).await.unwrap();
    assert_eq!((store.name.len(), store.description.len()), (300, 2000));
    assert_eq!(
        (store.metadata.len(), store.metadata["k0"].len()),
        (20, 600)
    );
}

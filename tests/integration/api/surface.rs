//! The shape of the public API, which dependents rely on.

use std::time::Duration;

use anthropic_memory_stores::reqwest::StatusCode;
use anthropic_memory_stores::types::{
    AnthropicBeta, ErrorDetail, MemoryStore, MemoryStorePage, MemoryView, Precondition,
};
use anthropic_memory_stores::{Client, Error};
use anthropic_memory_stores_fake::Fake;
use chrono::{FixedOffset, Local, Utc};
use futures_util::{Stream, TryStreamExt};

use crate::support::{add_stores, new_year, start};

fn shareable<T: Send + Sync + 'static>(value: T) -> T {
    value
}

/// Reads the stream on another task, which takes every bound that the API promises.
async fn spawn_and_collect<T: Send + 'static>(
    stream: impl Stream<Item = Result<T, Error>> + Send + Unpin + 'static,
) -> Result<Vec<T>, Error> {
    tokio::spawn(stream.try_collect()).await.unwrap()
}

#[tokio::test]
async fn listing() -> Result<(), Error> {
    let fake = Fake::start().unwrap();
    add_stores(&fake, 60);
    let client = Client::builder()
        .api_key(Fake::API_KEY)
        .base_url(fake.url())
        .timeout(Duration::from_secs(10))
        .max_retries(2)
        .build()?;
    let client = shareable(client.clone());

    let since = new_year().with_timezone(&FixedOffset::east_opt(9 * 3600).unwrap());
    let until = (new_year() + Duration::from_secs(3600)).with_timezone(&Local);
    let first = client
        .list_memory_stores()
        .created_at_lte(until.with_timezone(&Utc))
        .await?;
    let page = client
        .list_memory_stores()
        .created_at_gte(since)
        .created_at_lte(until)
        .include_archived(true)
        .limit(50)
        .page(first.next_page.unwrap())
        .beta("dreaming-2026-04-21")
        .beta(AnthropicBeta::AgentMemory2026_07_22)
        .workspace_id(Fake::WORKSPACE_ID)
        .await?;
    let (stores, cursor) = (page.data, page.next_page);
    assert_eq!((stores.len(), cursor), (40, None));

    let all: Vec<MemoryStore> = client.list_memory_stores().items().try_collect().await?;
    let pages = client.list_memory_stores().pages();
    let quickly = client.list_memory_stores().items_unordered(4);
    drop(client);
    assert_eq!(spawn_and_collect::<MemoryStorePage>(pages).await?.len(), 3);
    assert_eq!(spawn_and_collect(quickly).await?, all);
    Ok(())
}

#[tokio::test]
async fn writing() -> Result<(), Error> {
    let (_fake, client) = start();
    let store = client
        .create_memory_store("Preferences")
        .metadata([("user", "u_42")])
        .await?;
    client
        .update_memory_store(&store.id)
        .metadata([("tier", Some("pro")), ("trial", None)])
        .await?;
    let memory = client
        .create_memory(&store.id, "/notes.md", "text")
        .view(MemoryView::Full)
        .await?;
    client
        .update_memory(&store.id, &memory.id)
        .content("another writer's text")
        .await?;
    let result = client
        .update_memory(&store.id, &memory.id)
        .content("new text")
        .precondition(Precondition::content_sha256(&memory.content_sha256))
        .await;

    let error = shareable(result.unwrap_err());
    assert_eq!(error.status(), Some(StatusCode::CONFLICT));
    assert!(
        error
            .request_id()
            .is_some_and(|id: &str| id.starts_with("req_"))
    );
    assert_eq!(error.retry_after(), None::<Duration>);
    assert!(matches!(
        error.detail(),
        Some(ErrorDetail::MemoryPreconditionFailedError(_))
    ));
    Ok(())
}

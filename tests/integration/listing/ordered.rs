//! `.pages()` and `.items()` on all three lists.

use anthropic_memory_stores::types::MemoryView;
use anthropic_memory_stores_fake::{Fake, Fault, NewStore};
use futures_util::TryStreamExt;

use crate::support::{add_stores, assert_mentions, collect, ids, new_year, start};

/// The `limit` of each request since the last look, or 0 for none.
fn take_limits(fake: &Fake) -> Vec<u32> {
    let limit = |target: &str| {
        let mut pairs = target.split(['?', '&']);
        pairs
            .find_map(|pair| pair.strip_prefix("limit="))
            .map_or(0, |n| n.parse().unwrap())
    };
    let limits = fake
        .requests()
        .iter()
        .map(|request| limit(&request.target))
        .collect();
    fake.clear_requests();
    limits
}

fn add_store_of_45_memories(fake: &Fake) -> String {
    let store = fake.add_store(NewStore::new("Notes"));
    for number in 0..45 {
        fake.add_memory(&store, &format!("/{number}.md"), "text")
            .unwrap();
    }
    store
}

#[tokio::test]
async fn items_gives_250_stores_once_each_and_in_order_from_the_largest_pages() {
    let (fake, client) = start();
    let expected = add_stores(&fake, 250);
    assert_eq!(
        ids(&collect(client.list_memory_stores().items()).await),
        expected
    );
    assert_eq!(take_limits(&fake), [100; 3]);

    assert_eq!(
        ids(&collect(client.list_memory_stores().limit(60).items()).await),
        expected
    );
    assert_eq!(take_limits(&fake), [60; 5]);
}

#[tokio::test]
async fn awaiting_gives_one_page_and_pages_gives_all_at_the_size_of_the_server() {
    let (fake, client) = start();
    let expected = add_stores(&fake, 45);
    assert_eq!(
        ids(&client.list_memory_stores().await.unwrap().data),
        expected[..20]
    );

    let pages = collect(client.list_memory_stores().pages()).await;
    let pages = Vec::from_iter(pages.iter().map(|page| ids(&page.data)));
    assert_eq!(pages, Vec::from_iter(expected.chunks(20)));
    assert_eq!(take_limits(&fake), [0; 4]);
}

#[tokio::test]
async fn every_page_is_requested_with_the_same_filters_and_headers() {
    let (fake, client) = start();
    add_stores(&fake, 5);
    let call = client
        .list_memory_stores()
        .created_at_gte(new_year())
        .include_archived(true);
    let call = call
        .limit(2)
        .beta("extra")
        .workspace_id(Fake::WORKSPACE_ID)
        .header("x-job", "7");
    collect(call.clone().items()).await;
    collect(call.pages()).await;

    let requests = fake.requests();
    assert_eq!(requests.len(), 6);
    assert_mentions(
        &requests[0].target,
        &["created_at%5Bgte%5D=", "include_archived=true"],
    );
    for request in &requests {
        assert_eq!(
            request.target.split("&page=").next().unwrap(),
            requests[0].target
        );
        assert_eq!(request.headers, requests[0].headers);
        assert_eq!(request.header("x-job"), Some("7"));
    }
}

#[tokio::test]
async fn memories_and_versions_stream_too() {
    let (fake, client) = start();
    let store = add_store_of_45_memories(&fake);
    assert_eq!(
        collect(client.list_memories(&store).items()).await.len(),
        45
    );
    assert_eq!(
        collect(client.list_memory_versions(&store).items())
            .await
            .len(),
        45
    );
    assert_eq!(take_limits(&fake), [100; 2]);

    assert_eq!(collect(client.list_memories(&store).pages()).await.len(), 3);
    assert_eq!(
        collect(client.list_memory_versions(&store).pages())
            .await
            .len(),
        3
    );
}

#[tokio::test]
async fn the_full_view_asks_for_20_unless_the_caller_asked_for_more() {
    let (fake, client) = start();
    let store = add_store_of_45_memories(&fake);
    let memories = client.list_memories(&store).view(MemoryView::Full);
    let versions = client.list_memory_versions(&store).view("full");

    assert_eq!(collect(memories.clone().items()).await.len(), 45);
    assert_eq!(collect(versions.clone().items()).await.len(), 45);
    assert_eq!(take_limits(&fake), [20; 6]);

    assert_eq!(collect(versions.items_unordered(4)).await.len(), 45);
    assert!(take_limits(&fake).iter().all(|limit| *limit == 20));

    assert_eq!(collect(memories.limit(50).items()).await.len(), 45);
    assert_eq!(take_limits(&fake), [50; 3]);
}

#[tokio::test]
async fn a_page_that_needs_a_retry_is_given_once() {
    let (fake, client) = start();
    let expected = add_stores(&fake, 6);
    let mut pages = client.list_memory_stores().limit(2).pages();
    let mut seen = Vec::new();
    while let Some(page) = pages.try_next().await.unwrap() {
        seen.extend(ids(&page.data));
        fake.fail_next(Fault::CutBody);
        fake.fail_next(Fault::overloaded());
    }
    assert_eq!((seen, fake.request_count()), (expected, 7));
}

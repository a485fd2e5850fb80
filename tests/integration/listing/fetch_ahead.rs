//! `.items()` stays one page ahead of its reader, and no more.

use anthropic_memory_stores_fake::Fake;
use futures_util::TryStreamExt;
use tokio::time::sleep;

use crate::support::{A_WHILE, add_stores, eventually, start};

async fn assert_requests_settle_at(fake: &Fake, count: usize) {
    eventually("the requests arrive", || fake.request_count() >= count).await;
    sleep(A_WHILE).await;
    assert_eq!(fake.request_count(), count);
}

#[tokio::test]
async fn items_requests_one_page_ahead_while_the_caller_works() {
    let (fake, client) = start();
    add_stores(&fake, 10);
    let mut items = client.list_memory_stores().limit(2).items();
    assert_requests_settle_at(&fake, 0).await;

    for requests in [2, 2, 3] {
        items.try_next().await.unwrap();
        assert_requests_settle_at(&fake, requests).await;
    }
}

#[tokio::test]
async fn pages_requests_only_what_is_asked_for() {
    let (fake, client) = start();
    add_stores(&fake, 10);
    let mut pages = client.list_memory_stores().limit(2).pages();
    pages.try_next().await.unwrap();
    assert_requests_settle_at(&fake, 1).await;
}

//! Dropping a call or a listing leaves no request and no task behind.

use futures_util::TryStreamExt;
use tokio::runtime::Handle;
use tokio::time::sleep;

use crate::support::{A_WHILE, Delivery, Reply, Scripted, drive_until, eventually};

async fn assert_nothing_lives_on(server: &Scripted, requests: usize) {
    eventually("the client hangs up", || server.open_connections() == 0).await;
    eventually("its tasks end", || {
        Handle::current().metrics().num_alive_tasks() == 0
    })
    .await;
    sleep(A_WHILE).await;
    assert_eq!(server.request_count(), requests);
}

#[tokio::test]
async fn a_dropped_call_hangs_up() {
    for delivery in [Delivery::Silent, Delivery::Dripping] {
        let server = Scripted::start([Reply::last_page().delivered(delivery)]);
        let client = server.client();
        let call = client.list_memory_stores().into_future();
        drive_until(call, "the request arrives", || server.request_count() == 1).await;
        assert_nothing_lives_on(&server, 1).await;
    }
}

#[tokio::test]
async fn a_dropped_listing_cancels_the_page_that_it_was_fetching() {
    for is_ordered in [true, false] {
        let stalled = Reply::last_page().delivered(Delivery::Stalled);
        let server = Scripted::start([Reply::page(&["first"], Some("A")), stalled]);
        let call = server.client().list_memory_stores();
        let mut listing = if is_ordered {
            call.clone().items()
        } else {
            call.items_unordered(4)
        };

        listing.try_next().await.unwrap();
        drive_until(listing.try_next(), "page 2 is requested", || {
            server.request_count() == 2
        })
        .await;
        drop(listing);
        assert_nothing_lives_on(&server, 2).await;
    }
}

#[tokio::test]
async fn a_listing_dropped_while_it_waits_to_retry_does_not_retry() {
    let wait = Reply::failure(429).header("retry-after", "50");
    let server = Scripted::start([Reply::page(&["first"], Some("A")), wait]);
    let mut listing = server.client().list_memory_stores().items();

    listing.try_next().await.unwrap();
    eventually("page 2 is refused", || server.request_count() == 2).await;
    sleep(A_WHILE).await;
    drop(listing);
    assert_nothing_lives_on(&server, 2).await;
}

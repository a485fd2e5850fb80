//! How many requests `.items_unordered(n)` makes, and when.

use std::time::Duration;

use anthropic_memory_stores::types::MemoryStore;
use anthropic_memory_stores::{ErrorKind, Listing};
use anthropic_memory_stores_fake::{Fake, Fault};
use futures_util::{StreamExt, TryStreamExt};
use tokio::time::{sleep, timeout};

use crate::support::{A_WHILE, FOREVER, add_stores, collect, drive_until, ids_until_error, start};

const IN_FLIGHT: usize = 4;
const PAGE: usize = 2;
const STORES: usize = 600;

/// Reads far enough into a long listing for all its windows to be open.
async fn listing_in_full_swing() -> (Fake, Listing<MemoryStore>, usize) {
    let (fake, client) = start();
    add_stores(&fake, STORES as i64);
    let mut listing = client
        .list_memory_stores()
        .limit(PAGE as i32)
        .items_unordered(IN_FLIGHT);
    let read: Vec<_> = listing.by_ref().take(40).try_collect().await.unwrap();
    (fake, listing, read.len())
}

#[tokio::test]
async fn several_requests_but_at_most_n_wait_on_a_server_that_stops_answering() {
    let (fake, listing, _) = listing_in_full_swing().await;
    fake.set_latency(FOREVER);
    let waiting = || {
        fake.requests()
            .iter()
            .filter(|request| request.status.is_none())
            .count()
    };

    let mut rest = Box::pin(collect(listing));
    drive_until(&mut rest, "requests overlap", || waiting() > 1).await;
    timeout(A_WHILE, &mut rest).await.unwrap_err();
    assert!(waiting() <= IN_FLIGHT, "{} are waiting", waiting());
}

#[tokio::test]
async fn no_more_than_n_requests_overlap_at_any_point() {
    let (fake, client) = start();
    let latency = Duration::from_millis(10);
    add_stores(&fake, 200);
    fake.set_latency(latency);
    collect(
        client
            .list_memory_stores()
            .limit(2)
            .items_unordered(IN_FLIGHT),
    )
    .await;

    let mut arrivals = Vec::from_iter(fake.requests().iter().map(|request| request.arrived_at));
    arrivals.sort();
    for group in arrivals.windows(IN_FLIGHT + 1) {
        assert!(
            group[IN_FLIGHT] - group[0] >= latency,
            "one more began before any had ended"
        );
    }
}

#[tokio::test]
async fn a_reader_that_pauses_leaves_at_most_n_pages_fetched() {
    let (fake, _listing, _) = listing_in_full_swing().await;
    let before = fake.request_count();
    sleep(A_WHILE * 2).await;
    assert!(
        fake.request_count() - before < IN_FLIGHT,
        "the page being read is one of the n"
    );
}

#[tokio::test]
async fn one_or_two_pages_cost_no_extra_request() {
    for (stores, pages) in [(0, 1), (1, 1), (100, 1), (101, 2), (200, 2)] {
        let (fake, client) = start();
        add_stores(&fake, stores);
        let listed = collect(client.list_memory_stores().items_unordered(8)).await;
        assert_eq!((listed.len() as i64, fake.request_count()), (stores, pages));
    }
}

#[tokio::test]
async fn twenty_thousand_stores_cost_at_most_15_percent_more_requests() {
    let (fake, client) = start();
    add_stores(&fake, 20_000);
    assert_eq!(
        collect(client.list_memory_stores().items_unordered(8))
            .await
            .len(),
        20_000
    );
    assert!(
        fake.request_count() <= 230,
        "{} requests for 200 pages",
        fake.request_count()
    );
}

#[tokio::test]
async fn a_429_pauses_every_window() {
    let (fake, listing, read) = listing_in_full_swing().await;
    let pause = Duration::from_millis(500);
    fake.fail_next(Fault::rate_limited(pause));
    assert_eq!(read + collect(listing).await.len(), STORES);

    let requests = fake.requests();
    let refused = requests
        .iter()
        .position(|request| request.status == Some(429))
        .unwrap();
    let end = requests[refused].arrived_at + pause;
    let during = requests[refused + 1..]
        .iter()
        .filter(|request| request.arrived_at < end)
        .count();
    // Until the client has read the 429, each other window may finish a request and start one more.
    assert!(
        during <= 2 * (IN_FLIGHT - 1),
        "{during} requests arrived during the pause"
    );
}

#[tokio::test]
async fn it_completes_under_a_rate_limit() {
    let (fake, client) = start();
    add_stores(&fake, 80);
    fake.set_rate_limit(20);
    let listed = collect(client.list_memory_stores().limit(2).items_unordered(8)).await;
    assert_eq!(listed.len(), 80);
}

#[tokio::test]
async fn a_server_that_only_ever_says_429_ends_it_with_that_error() {
    let (fake, listing, _) = listing_in_full_swing().await;
    for _ in 0..1000 {
        fake.fail_next(Fault::rate_limited(Duration::from_millis(1)));
    }
    assert_eq!(ids_until_error(listing).await.1.status().unwrap(), 429);
    assert!(
        fake.fault_count() <= 4 * IN_FLIGHT,
        "{} were refused",
        fake.fault_count()
    );
}

#[tokio::test]
async fn zero_in_flight_is_refused() {
    let (fake, client) = start();
    let (_, error) = ids_until_error(client.list_memory_stores().items_unordered(0)).await;
    assert_eq!(
        (error.kind(), fake.request_count()),
        (ErrorKind::InvalidRequest, 0)
    );
}

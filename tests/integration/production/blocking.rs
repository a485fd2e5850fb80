//! Calls and listings for programs with no async runtime.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener};
use std::thread;
use std::time::Duration;

use anthropic_memory_stores::types::MemoryStore;
use anthropic_memory_stores::{Error, ErrorKind, Listing};
use anthropic_memory_stores_fake::{Fake, Fault};
use futures_util::TryStreamExt;

use crate::support::{
    A_WHILE, Delivery, FOREVER, Reply, Scripted, add_stores, builder_for, client_for, eventually,
    ids, json, start,
};

fn blocking_ids(listing: Listing<MemoryStore>) -> Vec<String> {
    ids(&listing.blocking().collect::<Result<Vec<_>, _>>().unwrap())
}

#[test]
fn calls_need_no_runtime() -> Result<(), Error> {
    let (_fake, client) = start();
    let store = client.create_memory_store("Notes").blocking()?;
    let response = client.get_memory_store(&store.id).send().blocking()?;
    assert_eq!((response.status().as_u16(), response.body), (200, store));
    assert_eq!(
        client
            .get_memory_store("gone")
            .blocking()
            .unwrap_err()
            .status()
            .unwrap(),
        404
    );
    Ok(())
}

#[test]
fn every_kind_of_listing_becomes_an_iterator() {
    let (fake, client) = start();
    let mut expected = add_stores(&fake, 100);
    let call = client.list_memory_stores().limit(3);
    assert_eq!(blocking_ids(call.clone().items()), expected);
    assert_eq!(
        call.clone().pages().blocking().map(Result::unwrap).count(),
        34
    );

    let mut unordered = blocking_ids(call.items_unordered(4));
    unordered.sort();
    expected.sort();
    assert_eq!(unordered, expected);
}

#[test]
fn an_iterator_gives_the_items_so_far_then_the_error_then_nothing() {
    let server = Scripted::start([Reply::page(&["first"], Some("A")), Reply::failure(403)]);
    let mut stores = server.client().list_memory_stores().items().blocking();
    assert_eq!(stores.next().unwrap().unwrap().id, "first");
    assert_eq!(
        stores.next().unwrap().unwrap_err().resume_cursor(),
        Some("A")
    );
    assert!(stores.next().is_none() && stores.next().is_none());
}

#[test]
fn retries_and_time_outs_apply() {
    let (fake, client) = start();
    fake.fail_next(Fault::CutBody);
    client.list_memory_stores().blocking().unwrap();
    assert_eq!(fake.request_count(), 2);

    fake.set_latency(FOREVER);
    let call = client.list_memory_stores().timeout(A_WHILE).max_retries(0);
    assert_eq!(call.blocking().unwrap_err().kind(), ErrorKind::Timeout);
}

#[test]
fn threads_share_one_client() {
    let (fake, client) = start();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| client.create_memory_store("Notes").blocking().unwrap());
        }
    });
    assert_eq!(fake.stores().len(), 8);
}

/// A create is never retried, so it would fail on a connection whose closing had gone unnoticed.
#[test]
fn a_connection_that_closes_between_calls_is_not_used_again() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = client_for(&format!("http://{}", listener.local_addr().unwrap()));
    let body = json::store("made").to_string();
    for _ in 0..2 {
        let connection = thread::scope(|scope| {
            let server = scope.spawn(|| {
                let mut connection = listener.accept().unwrap().0;
                BufReader::new(&connection).skip_until(b'}').unwrap();
                write!(
                    connection,
                    "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}",
                    body.len()
                )
                .unwrap();
                connection
            });
            assert_eq!(
                client.create_memory_store("Notes").blocking().unwrap().id,
                "made"
            );
            server.join().unwrap()
        });
        connection.shutdown(Shutdown::Write).unwrap();
        connection
            .set_read_timeout(Some(Duration::from_secs(10)))
            .unwrap();
        assert_eq!(
            (&connection)
                .read(&mut [0])
                .expect("the client hangs up too"),
            0
        );
    }
}

#[tokio::test]
async fn a_dropped_iterator_cancels_the_page_that_it_was_fetching() {
    let stalled = Reply::last_page().delivered(Delivery::Stalled);
    let server = Scripted::start([Reply::page(&["first"], Some("A")), stalled]);
    let mut stores = server.client().list_memory_stores().items().blocking();
    assert_eq!(stores.next().unwrap().unwrap().id, "first");
    eventually("page 2 is requested", || server.request_count() == 2).await;
    drop(stores);
    eventually("the client hangs up", || server.open_connections() == 0).await;
}

/// A blocking call holds up this test's only thread, so it cannot use that thread's connections.
#[tokio::test]
async fn blocking_and_async_calls_mix_on_one_client_in_either_order() {
    for first in [0, 1] {
        let fake = Fake::start().unwrap();
        let client = builder_for(fake.url())
            .max_retries(0)
            .timeout(Duration::from_secs(10));
        let call = client.build().unwrap().list_memory_stores();
        for turn in first..first + 4 {
            if turn % 2 == 0 {
                call.clone().await
            } else {
                call.clone().blocking()
            }
            .unwrap();
            // Lets the connection return to its pool.
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        assert_eq!(fake.request_count(), 4);
    }
}

/// The page ahead is a task on the runtime that began the listing, which has stopped running.
#[test]
fn a_listing_begun_on_a_runtime_that_is_now_idle_goes_on_as_an_iterator() {
    let (fake, client) = start();
    add_stores(&fake, 3);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let mut listing = client.list_memory_stores().limit(1).items();
    runtime.block_on(listing.try_next()).unwrap();

    let (sender, receiver) = std::sync::mpsc::channel();
    thread::spawn(move || sender.send(listing.blocking().collect::<Result<Vec<_>, _>>()));
    let rest = receiver.recv_timeout(Duration::from_secs(10));
    assert_eq!(rest.expect("the iterator hangs").unwrap().len(), 2);
}

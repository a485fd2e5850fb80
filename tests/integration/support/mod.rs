//! Servers, sample data and checks that several subjects share.

mod by_name;
pub mod json;
mod reply;
mod scripted;
mod subprocess;
mod wire;
mod wire_case;

use std::fmt::Display;
use std::time::{Duration, Instant};

use anthropic_memory_stores::types::MemoryStore;
use anthropic_memory_stores::{Client, Error, Listing};
use anthropic_memory_stores_fake::{Fake, NewStore};
use chrono::{DateTime, TimeDelta, Utc};
use futures_util::{StreamExt, TryStreamExt};
pub use reply::{Delivery, Reply};
pub use scripted::Scripted;
pub use subprocess::{Subprocess, isolated, list_from_env};
pub use tests::loopback::{builder_for, client_for};
use tokio::net::TcpSocket;
pub use wire::Wire;
pub use wire_case::WireCase;

/// How long a test watches for something that must not happen.
pub const A_WHILE: Duration = Duration::from_millis(100);

/// Longer than any test runs.
pub const FOREVER: Duration = Duration::from_secs(3600);

pub fn start() -> (Fake, Client) {
    let fake = Fake::start().unwrap();
    let client = client_for(fake.url());
    (fake, client)
}

pub fn time(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

pub fn new_year() -> DateTime<Utc> {
    time("2026-01-01T00:00:00Z")
}

/// Adds one store a minute from [`new_year`] on, and returns their ids newest first.
pub fn add_stores(fake: &Fake, count: i64) -> Vec<String> {
    let times = (0..count)
        .rev()
        .map(|minutes| new_year() + TimeDelta::minutes(minutes));
    times
        .map(|time| fake.add_store(NewStore::new("Notes").created_at(time)))
        .collect()
}

/// Adds a store with one memory, and returns the ids of both.
pub fn add_memory(fake: &Fake, content: &str) -> (String, String) {
    let store = fake.add_store(NewStore::new("Notes"));
    let memory = fake.add_memory(&store, "/notes.md", content).unwrap();
    (store, memory)
}

pub async fn collect<T>(listing: Listing<T>) -> Vec<T> {
    listing.try_collect().await.unwrap()
}

pub fn ids(stores: &[MemoryStore]) -> Vec<String> {
    stores.iter().map(|store| store.id.to_string()).collect()
}

/// The ids that a listing gives before its error, which must be the last thing it gives.
pub async fn ids_until_error(listing: Listing<MemoryStore>) -> (Vec<String>, Error) {
    let mut results: Vec<_> = listing.collect().await;
    let error = results
        .pop()
        .expect("an error")
        .expect_err("the listing ended as if complete");
    (
        results
            .into_iter()
            .map(|store| store.unwrap().id.into())
            .collect(),
        error,
    )
}

/// Waits for something that must happen, for longer than a busy machine needs.
pub async fn eventually(what: &str, has_happened: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
}

/// Runs `call` until the condition holds. It must still be pending then.
pub async fn drive_until(call: impl Future, what: &str, has_happened: impl Fn() -> bool) {
    tokio::select! {
        _ = call => panic!("the call ended before {what}"),
        () = eventually(what, has_happened) => {}
    }
}

#[track_caller]
pub fn assert_mentions(text: impl Display, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from: {text}");
    }
}

/// A URL that refuses connections. The socket keeps any other server from taking its port.
pub fn refusing_port() -> (TcpSocket, String) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    (socket, url)
}

/// How many files and sockets this process has open. Only Linux reports it here.
pub fn open_files() -> Option<usize> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    Some(std::fs::read_dir("/proc/self/fd").unwrap().count())
}

//! `.items_unordered(n)` gives each item exactly once, however the times fall.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use anthropic_memory_stores::{Client, ErrorKind, Listing};
use anthropic_memory_stores_fake::{Fake, NewStore, Rounding};
use chrono::{DateTime, TimeDelta, Utc};
use fastrand::Rng;
use futures_util::TryStreamExt;

use crate::support::{collect, ids, new_year, start, time};

type Time = DateTime<Utc>;

const SEEDS: u64 = 8;
const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;

/// Draws a time, in microseconds after the new year.
type Spread = fn(&mut Rng) -> i64;

#[derive(Clone, Copy, Debug)]
enum Subject {
    Stores,
    Versions,
}

/// One random listing.
struct Trial {
    fake: Fake,
    client: Client,
    subject: Subject,
    /// The store whose versions are listed.
    store: String,
    spread: Spread,
    random: Rng,
    added: usize,
}

impl Trial {
    fn new(subject: Subject, spread: Spread, seed: u64) -> Self {
        let (fake, client) = start();
        let store = fake.add_store(NewStore::new("Versions").archived());
        Self {
            fake,
            client,
            subject,
            store,
            spread,
            random: Rng::with_seed(seed),
            added: 0,
        }
    }

    /// Adds a store or a version at a random time, and returns that time and a key for it.
    fn add(&mut self) -> (Time, String) {
        let time = new_year() + TimeDelta::microseconds((self.spread)(&mut self.random));
        self.fake.set_time(time);
        self.added += 1;
        let name = format!("/{}", self.added);
        let key = match self.subject {
            Subject::Stores => self.fake.add_store(NewStore::new(name)),
            Subject::Versions => self.fake.add_memory(&self.store, &name, "").unwrap(),
        };
        (time, key)
    }

    /// Lists what lies within the bounds, adding more all the while if `is_busy`.
    async fn list(&mut self, bounds: [Option<Time>; 2], is_busy: bool) -> Vec<(Time, String)> {
        let (limit, in_flight) = (self.random.i32(1..=8), self.random.usize(2..=8));
        macro_rules! listing {
            ($call:expr) => {{
                let call = bounds[0]
                    .into_iter()
                    .fold($call, |call, at| call.created_at_gte(at));
                let call = bounds[1]
                    .into_iter()
                    .fold(call, |call, at| call.created_at_lte(at));
                call.limit(limit).items_unordered(in_flight)
            }};
        }
        match self.subject {
            Subject::Stores => {
                let stores = listing!(self.client.list_memory_stores());
                self.drain(stores, is_busy, |store| (store.created_at, store.id.into()))
                    .await
            }
            Subject::Versions => {
                let versions = listing!(self.client.list_memory_versions(&self.store));
                self.drain(versions, is_busy, |it| (it.created_at, it.memory_id.into()))
                    .await
            }
        }
    }

    async fn drain<T>(
        &mut self,
        mut listing: Listing<T>,
        is_busy: bool,
        describe: fn(T) -> (Time, String),
    ) -> Vec<(Time, String)> {
        let mut listed = Vec::new();
        while let Some(item) = listing.try_next().await.unwrap() {
            listed.push(describe(item));
            if is_busy && self.random.u8(..4) == 0 {
                self.add();
            }
        }
        listed
    }

    /// Whether the client asked for an upper bound of its own making.
    fn was_split(&self) -> bool {
        let upper_bound = |target: &str| {
            target
                .split('&')
                .find(|pair| pair.contains("%5Blte%5D"))
                .map(str::to_owned)
        };
        let requests = self.fake.requests();
        BTreeSet::from_iter(requests.iter().map(|request| upper_bound(&request.target))).len() > 1
    }
}

/// Runs every seed for both lists, and returns how many of the listings were split into windows.
async fn check(spread: Spread) -> usize {
    let mut split = 0;
    for seed in 0..SEEDS {
        for subject in [Subject::Stores, Subject::Versions] {
            let mut trial = Trial::new(subject, spread, seed * 2 + subject as u64);
            let mut existing =
                Vec::from_iter((0..trial.random.usize(60..200)).map(|_| trial.add()));
            existing.sort();

            // The seed's three bits give every mix of bounds and writes. A bound is an item's time.
            let quarter = existing.len() / 4;
            let from = (seed & 1 != 0).then(|| existing[trial.random.usize(..quarter)].0);
            let to =
                (seed & 2 != 0).then(|| existing[trial.random.usize(3 * quarter..4 * quarter)].0);
            let listed = trial.list([from, to], seed & 4 != 0).await;

            let range = from.unwrap_or(Time::MIN_UTC)..=to.unwrap_or(Time::MAX_UTC);
            assert_once_each(
                &listed,
                &existing,
                range,
                &format!("{subject:?}, seed {seed}"),
            );
            split += usize::from(trial.was_split());
        }
    }
    split
}

fn assert_once_each(
    listed: &[(Time, String)],
    existing: &[(Time, String)],
    range: RangeInclusive<Time>,
    trial: &str,
) {
    let distinct = BTreeSet::from_iter(listed);
    assert_eq!(distinct.len(), listed.len(), "{trial}: an item came twice");
    for (time, key) in listed {
        assert!(
            range.contains(time),
            "{trial}: {key} at {time} is outside {range:?}"
        );
    }
    for item in existing.iter().filter(|(time, _)| range.contains(time)) {
        assert!(distinct.contains(item), "{trial}: {item:?} is missing");
    }
}

#[tokio::test]
async fn uniform_times() {
    assert!(
        check(|random| random.i64(0..30 * DAY)).await >= 8,
        "too few splits to show anything"
    );
}

#[tokio::test]
async fn bursts_far_apart() {
    let bursts = |random: &mut Rng| random.i64(0..5).pow(3) * DAY + random.i64(0..20 * SECOND);
    assert!(check(bursts).await >= 8, "too few splits to show anything");
}

#[tokio::test]
async fn a_few_instants_that_many_items_share() {
    assert!(
        check(|random| random.i64(0..6) * DAY).await >= 8,
        "too few splits to show anything"
    );
}

#[tokio::test]
async fn one_instant_for_all() {
    check(|_| SECOND / 2).await;
}

/// Windows meet at whole seconds, so here each boundary has items on it and right beside it.
#[tokio::test]
async fn times_on_the_boundaries() {
    let edges = |random: &mut Rng| random.i64(0..25) * SECOND + random.i64(-1..=1);
    assert!(check(edges).await >= 8, "too few splits to show anything");
}

/// Asserts that windows give the same stores as one cursor does, and says whether any was split off.
async fn assert_same_as_in_order(fake: &Fake, client: &Client, from: Option<Time>) -> bool {
    let mut call = client.list_memory_stores().limit(3);
    if let Some(from) = from {
        call = call.created_at_gte(from);
    }
    let mut expected = ids(&collect(call.clone().items()).await);
    fake.clear_requests();
    let mut listed = ids(&collect(call.items_unordered(8)).await);
    expected.sort();
    listed.sort();
    assert_eq!(listed, expected);
    fake.requests().iter().any(|it| it.target.contains("lte"))
}

#[tokio::test]
async fn times_that_are_filtered_exactly_but_printed_rounded() {
    let mut random = Rng::with_seed(1);
    for unit in [Duration::from_secs(1), Duration::from_secs(60)] {
        let (fake, client) = start();
        let span = unit.as_micros() as i64 * 100;
        for _ in 0..200 {
            let time = new_year() + TimeDelta::microseconds(random.i64(0..span));
            fake.add_store(NewStore::new("Notes").created_at(time));
        }
        for rounding in [Rounding::Up, Rounding::Nearest, Rounding::Down] {
            fake.set_time_rounding(rounding(unit));
            for from in [None, Some(new_year() + unit * 21 / 10)] {
                assert!(assert_same_as_in_order(&fake, &client, from).await);
            }
        }
    }
}

#[tokio::test]
async fn times_at_the_ends_of_the_calendar() {
    let (fake, client) = start();
    for start in [
        "0001-01-01T00:00:00Z",
        "2026-01-01T00:00:00Z",
        "9999-12-31T23:00:00Z",
    ] {
        for seconds in 0..40 {
            let time = time(start) + TimeDelta::seconds(seconds);
            fake.add_store(NewStore::new("Notes").created_at(time));
        }
    }
    assert!(assert_same_as_in_order(&fake, &client, None).await);
}

#[tokio::test]
async fn a_bound_that_rfc_3339_cannot_express_is_refused() {
    let (fake, client) = start();
    for call in [
        client.list_memory_stores().created_at_gte(Time::MIN_UTC),
        client.list_memory_stores().created_at_lte(Time::MAX_UTC),
    ] {
        let error = call.items_unordered(4).try_next().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidRequest);
    }
    assert_eq!(fake.request_count(), 0);
}

//! Simulates a listing against a server at which every request takes one round trip.

use std::collections::VecDeque;

use chrono::{DateTime, TimeDelta, Utc};

use crate::runtime::pagination::windows::Windows;

const PAGE_SIZE: usize = 100;

/// Maps a uniform number from 0 to 1 to a time in seconds.
type Distribution = fn(f64) -> f64;

struct Statistics {
    request_count: usize,
    round_count: usize,
}

fn to_time(seconds: f64) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::days(20_000) + TimeDelta::microseconds((seconds * 1e6) as i64)
}

fn simulate_listing(
    mut times: Vec<DateTime<Utc>>,
    lower_bound: Option<DateTime<Utc>>,
    max_in_flight: usize,
) -> Statistics {
    times.sort_by(|a, b| b.cmp(a));
    let (mut windows, first_id) = Windows::new(lower_bound);
    let mut in_flight = VecDeque::from([(first_id, 0..times.len(), 1)]);
    let (mut statistics, mut delivered) = (
        Statistics {
            request_count: 0,
            round_count: 0,
        },
        Vec::new(),
    );
    while let Some((id, range, round)) = in_flight.pop_front() {
        statistics = Statistics {
            request_count: statistics.request_count + 1,
            round_count: round,
        };
        let end = range.end.min(range.start + PAGE_SIZE);
        let kept = windows
            .record_page(id, &times[range.start..end], end < range.end)
            .unwrap();
        delivered.extend(kept.map(|index| range.start + index));
        if windows.is_open(id) {
            in_flight.push_back((id, end..range.end, round + 1));
        }
        while in_flight.len() < max_in_flight {
            let Some(split) = windows.split_largest() else {
                break;
            };
            let start = times.partition_point(|time| *time > split.to);
            let end = times.partition_point(|time| Some(*time) >= split.from);
            in_flight.push_back((split.id, start..end, round + 1));
        }
    }
    delivered.sort_unstable();
    assert!(
        delivered.into_iter().eq(0..times.len()),
        "each item arrives once"
    );
    statistics
}

fn generate_times(count: usize, seed: u64, distribution: Distribution) -> Vec<DateTime<Utc>> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count)
        .map(|_| to_time(distribution(random.f64())))
        .collect()
}

#[test]
fn distributed_times_are_listed_concurrently_with_few_extra_requests() {
    let distributions: [(&str, Distribution); 6] = [
        ("uniform", |x| x * 3e7),
        ("one hour", |x| x * 3600.0),
        ("growing", |x| x.sqrt() * 3e7),
        ("shrinking", |x| x * x * 3e7),
        ("exponential", |x| (x + 1e-4).ln() * 3e6 + 3e7),
        ("five bursts", |x| {
            (x * 5.0).floor() * 5e6 + (x * 5.0).fract() * 3600.0
        }),
    ];
    for (name, distribution) in distributions {
        for (seed, lower_bound) in [(1, None), (2, None), (3, Some(DateTime::UNIX_EPOCH))] {
            let statistics =
                simulate_listing(generate_times(20_000, seed, distribution), lower_bound, 8);
            assert!(
                statistics.request_count <= 230,
                "{name}: {} requests for 200 pages",
                statistics.request_count
            );
            assert!(
                statistics.round_count <= 36,
                "{name}: {} rounds",
                statistics.round_count
            );
        }
    }
}

#[test]
fn one_or_two_pages_cost_no_extra_request() {
    for (count, pages) in [(0, 1), (100, 1), (101, 2), (200, 2)] {
        assert_eq!(
            simulate_listing(generate_times(count, 1, |x| x * 3e7), None, 8).request_count,
            pages
        );
    }
}

#[test]
fn identical_times_cost_one_extra_request() {
    assert_eq!(
        simulate_listing(vec![to_time(0.0); 5_000], None, 8).request_count,
        51
    );
}

#[test]
fn rejects_page_that_is_out_of_order() {
    let (mut windows, first_id) = Windows::new(None);
    assert_eq!(
        windows.record_page(first_id, &[to_time(9.0), to_time(5.0)], true),
        Some(0..2)
    );
    assert_eq!(windows.record_page(first_id, &[to_time(6.0)], true), None);
}

//! Estimates the server's rate limits from its responses.
//!
//! A limited partition sends in rounds, with a pause between them. A round starts with one request.
//! If the server accepts it, as many follow as it accepted in the previous round, and then one, two
//! and four more.
//!
//! Without `retry-after`, the pause halves for as long as the server accepts as many requests per
//! round. A server that allows only short bursts would otherwise be idle for most of each pause.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

/// Identifies a partition: the calls that may share a rate limit.
pub(crate) type PartitionKey = u64;

/// The number of consecutive requests that must get a 429 without `retry-after` to cause a pause.
const REJECTIONS_TO_PAUSE: u64 = 3;
/// The number of recent 429s among which consecutive ones are searched.
const REJECTION_HISTORY: usize = 16;
/// A partition with no accepted request for this long, and for this many rounds, is stalled.
const STALL_TIME: Duration = Duration::from_secs(4);
const STALL_ROUNDS: u32 = 3;
/// The most often that a pause without `retry-after` is halved.
const MAX_PAUSE_HALVINGS: u32 = 4;
/// How long a limit is kept after its pause.
const TIME_TO_LIVE: Duration = Duration::from_secs(10);
/// The longest that a limit is kept after its last 429.
const MAX_TIME_TO_LIVE: Duration = Duration::from_secs(600);

/// The limits of all partitions that recently got a 429.
#[derive(Default)]
pub(crate) struct Throttle {
    limits: HashMap<PartitionKey, Limit>,
    /// The number of limits at which expired ones are next removed.
    sweep_threshold: usize,
    recoveries: u64,
    last_recovered: PartitionKey,
}

/// Counters that grow while the server accepts requests.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// The accepted requests of one partition.
    pub accepted: u64,
    /// How often another partition had a request accepted after only rejections.
    pub recoveries: u64,
}

/// Whether a partition may send.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ThrottleState {
    Open,
    /// The round's window of requests in flight is full.
    Full,
    PausedUntil(Instant),
}

/// A request that has a permit. It may never be sent, as when a layer or a provider waits.
#[derive(Clone, Copy)]
pub(crate) struct GrantedRequest {
    /// Whether its partition had a limit, so that the request needs an index when it is sent.
    pub has_limit: bool,
}

/// A request whose response the throttle expects.
#[derive(Clone, Copy)]
pub(crate) struct SentRequest {
    pub partition: PartitionKey,
    /// Its index in send order, if its partition had a limit when its permit was granted.
    pub index: Option<u64>,
}

#[derive(Default)]
struct Limit {
    expires_at: Option<Instant>,
    /// The end of the latest pause, which is the start of this round.
    resumes_at: Option<Instant>,
    in_flight: u64,
    next_index: u64,
    /// The indexes of recently rejected requests.
    rejected: VecDeque<u64>,
    /// The rejections since the last acceptance, of requests that were sent before this limit existed.
    unindexed_rejections: u64,
    accepted: u64,
    accepted_in_round: u64,
    accepted_in_previous_round: u64,
    /// How often the pause without `retry-after` is halved.
    pause_halvings: u32,
    /// Whether a pause has proved too short, so that it is not halved again.
    is_pause_settled: bool,
    /// When the rounds with no accepted request began.
    failing_since: Option<Instant>,
    failed_rounds: u32,
    /// Whether pausing is useless. Calls then use up their own retries, and fail.
    is_stalled: bool,
}

impl Throttle {
    pub fn get_state(&mut self, partition: PartitionKey, now: Instant) -> ThrottleState {
        let limit = self.find_limit(partition, now);
        let Some(limit) = limit.filter(|limit| !limit.is_stalled) else {
            return ThrottleState::Open;
        };
        match limit.resumes_at {
            Some(end) if now < end => ThrottleState::PausedUntil(end),
            Some(start) if limit.in_flight >= limit.compute_window(now - start) => {
                ThrottleState::Full
            }
            _ => ThrottleState::Open,
        }
    }

    pub fn get_progress(&self, partition: PartitionKey) -> Progress {
        Progress {
            accepted: self.limits.get(&partition).map_or(0, |it| it.accepted),
            recoveries: self.recoveries,
        }
    }

    pub fn start_request(&mut self, partition: PartitionKey) -> GrantedRequest {
        let limit = self.limits.get_mut(&partition);
        let has_limit = limit.map(|limit| limit.in_flight += 1).is_some();
        GrantedRequest { has_limit }
    }

    /// Assigns the next index. An unused permit has none, since a gap would end a run of rejections.
    pub fn record_send(&mut self, partition: PartitionKey) -> SentRequest {
        let index = self.limits.get_mut(&partition).map(|limit| {
            limit.next_index += 1;
            limit.next_index
        });
        SentRequest { partition, index }
    }

    pub fn finish_request(&mut self, partition: PartitionKey) {
        if let Some(limit) = self.limits.get_mut(&partition) {
            limit.in_flight = limit.in_flight.saturating_sub(1);
        }
    }

    /// Records a response other than 429.
    pub fn record_acceptance(&mut self, request: SentRequest, now: Instant) {
        let Some(limit) = self.find_limit(request.partition, now) else {
            return;
        };
        limit.unindexed_rejections = 0;
        let has_recovered = limit.failing_since.take().is_some() || limit.accepted == 0;
        limit.accepted += 1;
        limit.failed_rounds = 0;
        limit.is_stalled = false;
        if limit.resumes_at > Some(now) {
            limit.accepted_in_previous_round += 1;
        } else {
            limit.accepted_in_round += 1;
        }
        if has_recovered && self.last_recovered != request.partition {
            self.last_recovered = request.partition;
            self.recoveries += 1;
        }
    }

    /// Records a 429. A pause ends at `retry_at` if the server sent one, and otherwise by `fallback`.
    pub fn record_rejection(
        &mut self,
        request: SentRequest,
        now: Instant,
        retry_at: Option<Instant>,
        fallback: Instant,
    ) {
        let is_new = self.find_limit(request.partition, now).is_none();
        if is_new && self.limits.len() >= self.sweep_threshold {
            self.limits.retain(|_, limit| limit.expires_at > Some(now));
            self.sweep_threshold = 2 * self.limits.len();
        }
        let limit = self.limits.entry(request.partition).or_default();
        if limit.insert_rejection(request.index) >= REJECTIONS_TO_PAUSE || retry_at.is_some() {
            let until = retry_at.unwrap_or_else(|| limit.adapt_pause(now, fallback));
            limit.pause(now, until);
        }
        let idle_from = limit.resumes_at.map_or(now, |end| end.max(now));
        limit.expires_at = Some((idle_from + TIME_TO_LIVE).min(now + MAX_TIME_TO_LIVE));
    }

    fn find_limit(&mut self, partition: PartitionKey, now: Instant) -> Option<&mut Limit> {
        if self.limits.get(&partition)?.expires_at <= Some(now) {
            self.limits.remove(&partition);
        }
        self.limits.get_mut(&partition)
    }
}

impl Limit {
    /// Returns the length of the run of consecutive rejected requests that contains `index`.
    ///
    /// It uses send order, since 429s often return faster than successes and so arrive together.
    fn insert_rejection(&mut self, index: Option<u64>) -> u64 {
        let Some(index) = index else {
            self.unindexed_rejections += 1;
            return self.unindexed_rejections;
        };
        if self.rejected.len() == REJECTION_HISTORY {
            self.rejected.pop_front();
        }
        self.rejected.push_back(index);
        let is_rejected = |index: &u64| self.rejected.contains(index);
        let before = (0..index).rev().take_while(is_rejected).count();
        (before + (index..).take_while(is_rejected).count()) as u64
    }

    /// Returns the end of a pause for which the server gave no time.
    fn adapt_pause(&mut self, now: Instant, fallback: Instant) -> Instant {
        let ends_round = self.resumes_at.is_some_and(|start| start <= now);
        if ends_round {
            self.update_pause_halvings();
        }
        now + fallback.saturating_duration_since(now) / (1 << self.pause_halvings)
    }

    /// Compares the round that has just ended with the previous one.
    fn update_pause_halvings(&mut self) {
        let has_accepted = self.accepted_in_round > 0;
        if has_accepted && self.is_pause_settled {
            return;
        }
        if has_accepted && 4 * self.accepted_in_round >= 3 * self.accepted_in_previous_round {
            self.pause_halvings = MAX_PAUSE_HALVINGS.min(self.pause_halvings + 1);
            return;
        }
        if self.pause_halvings > 0 {
            self.pause_halvings -= 1;
            self.is_pause_settled = true;
        }
    }

    fn pause(&mut self, now: Instant, until: Instant) {
        let ends_round = self.resumes_at <= Some(now);
        self.resumes_at = self.resumes_at.max(Some(until));
        self.in_flight = 0;
        if self.accepted_in_round > 0 {
            self.accepted_in_previous_round = std::mem::take(&mut self.accepted_in_round);
        } else if ends_round {
            let since = *self.failing_since.get_or_insert(now);
            self.failed_rounds = self.failed_rounds.saturating_add(1);
            self.is_stalled = now >= since + STALL_TIME && self.failed_rounds >= STALL_ROUNDS;
        }
    }

    /// Returns the limit on requests in flight. It also doubles each second, as responses may be slow.
    fn compute_window(&self, round_age: Duration) -> u64 {
        let from_responses = match self.accepted_in_round {
            0 => 0,
            accepted => accepted.abs_diff(self.accepted_in_previous_round),
        };
        from_responses.max(1 << round_age.as_secs().min(32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// Sends 30 requests after one 429, rejects those at `rejected`, and returns the state.
    fn reject_among_30(rejected: &[usize]) -> ThrottleState {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        let first = throttle.record_send(1);
        throttle.record_rejection(first, now, None, now + SECOND);
        let requests = Vec::from_iter((0..30).map(|_| throttle.record_send(1)));
        for index in rejected {
            throttle.record_rejection(requests[*index], now, None, now + SECOND);
        }
        throttle.get_state(1, now)
    }

    #[test]
    fn pauses_only_for_rejections_that_are_consecutive_in_send_order() {
        assert_eq!(reject_among_30(&[3, 4, 9, 15, 16, 22]), ThrottleState::Open);
        for rejected in [[3, 4, 5], [5, 3, 4], [5, 4, 3]] {
            let state = reject_among_30(&rejected);
            assert!(matches!(state, ThrottleState::PausedUntil(_)));
        }
    }

    #[test]
    fn uses_arrival_order_for_requests_that_precede_the_limit() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        let request = throttle.record_send(1);
        for _ in 0..10 {
            throttle.record_acceptance(request, now);
            throttle.record_rejection(request, now, None, now + SECOND);
            throttle.record_rejection(request, now, None, now + SECOND);
            assert_eq!(throttle.get_state(1, now), ThrottleState::Open);
        }
        throttle.record_rejection(request, now, None, now + SECOND);
        let expected = ThrottleState::PausedUntil(now + SECOND);
        assert_eq!(throttle.get_state(1, now), expected);
    }

    #[test]
    fn a_pause_of_a_year_expires_after_ten_minutes() {
        let (mut throttle, now) = (Throttle::default(), Instant::now());
        let request = throttle.record_send(1);
        throttle.record_rejection(request, now, Some(now + 365 * 24 * 3600 * SECOND), now);
        assert_ne!(
            throttle.get_state(1, now + 599 * SECOND),
            ThrottleState::Open
        );
        assert_eq!(
            throttle.get_state(1, now + 600 * SECOND),
            ThrottleState::Open
        );
    }
}

//! The scheduler on its own, on a paused clock.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep};

use crate::runtime::retry::throttle::{SentRequest, Throttle};
use crate::runtime::transport::scheduler::{Permit, PermitRequest, Scheduler};

const SECOND: Duration = Duration::from_secs(1);
const A: u64 = 1;
const B: u64 = 2;

struct Fixture {
    scheduler: Arc<Scheduler>,
    throttle: Arc<Mutex<Throttle>>,
    request_count: u64,
}

impl Fixture {
    fn new(slots: usize) -> Self {
        Self::with_throttle(slots, Arc::default())
    }

    fn with_throttle(slots: usize, throttle: Arc<Mutex<Throttle>>) -> Self {
        Self {
            scheduler: Scheduler::new(Handle::current(), slots, throttle.clone()),
            throttle,
            request_count: 0,
        }
    }

    fn create_request(&mut self, partition: u64) -> PermitRequest {
        self.request_count += 1;
        PermitRequest {
            partition,
            sequence_number: self.request_count,
            deadline: None,
            max_pause: 60 * SECOND,
        }
    }

    fn enqueue(&mut self, partition: u64) -> Permit {
        let request = self.create_request(partition);
        self.scheduler.enqueue(request)
    }

    fn enqueue_many(&mut self, partition: u64, count: usize) -> Vec<Permit> {
        (0..count).map(|_| self.enqueue(partition)).collect()
    }

    fn reject(&self, partition: u64, retry_after: Option<Duration>) {
        let now = Instant::now();
        let retry_after = retry_after.map(|wait| now + wait);
        let mut throttle = self.throttle.lock().unwrap();
        throttle.record_rejection(
            SentRequest {
                partition,
                index: None,
            },
            now,
            retry_after,
            now + SECOND / 2,
        );
    }

    fn accept(&self, partition: u64) {
        self.throttle.lock().unwrap().record_acceptance(
            SentRequest {
                partition,
                index: None,
            },
            Instant::now(),
        );
    }
}

fn is_granted(permit: &mut Permit) -> bool {
    permit
        .wait_until_granted()
        .now_or_never()
        .is_some_and(|grant| grant.is_ok())
}

fn count_granted(permits: &mut [Permit]) -> usize {
    permits.iter_mut().map(is_granted).filter(|it| *it).count()
}

/// Advances the clock, and lets the timers that expire run.
async fn advance_clock(time: Duration) {
    sleep(time + Duration::from_millis(2)).await;
}

#[tokio::test(start_paused = true)]
async fn a_new_partition_gets_the_next_slot_and_then_partitions_alternate() {
    let mut fixture = Fixture::new(2);
    let (mut a, mut b) = (fixture.enqueue_many(A, 6), fixture.enqueue_many(B, 3));
    assert_eq!((count_granted(&mut a), count_granted(&mut b)), (2, 0));
    a.remove(0);
    assert_eq!((count_granted(&mut a), count_granted(&mut b)), (1, 1));
    b.remove(0);
    assert_eq!((count_granted(&mut a), count_granted(&mut b)), (2, 0));
    a.remove(0);
    assert_eq!((count_granted(&mut a), count_granted(&mut b)), (1, 1));
}

#[tokio::test(start_paused = true)]
async fn a_pause_applies_to_earlier_waiters_and_to_no_other_partition() {
    let mut fixture = Fixture::new(2);
    let mut a = fixture.enqueue_many(A, 10);
    fixture.reject(A, Some(5 * SECOND));
    a.drain(..2);
    assert_eq!(count_granted(&mut fixture.enqueue_many(B, 3)), 2);
    advance_clock(4 * SECOND).await;
    assert_eq!(count_granted(&mut a), 0);
    advance_clock(SECOND).await;
    assert_eq!(count_granted(&mut a), 1);
}

#[tokio::test(start_paused = true)]
async fn a_round_starts_with_one_request_and_continues_with_the_previous_count() {
    let mut fixture = Fixture::new(100);
    fixture.reject(A, Some(SECOND));
    (0..20).for_each(|_| fixture.accept(A));
    let mut a = fixture.enqueue_many(A, 50);
    advance_clock(SECOND).await;
    assert_eq!(count_granted(&mut a), 1);
    fixture.accept(A);
    a.remove(0);
    assert_eq!(count_granted(&mut a), 19);
}

#[tokio::test(start_paused = true)]
async fn the_window_doubles_while_responses_are_slow() {
    let mut fixture = Fixture::new(100);
    fixture.reject(A, Some(SECOND));
    let mut a = fixture.enqueue_many(A, 50);
    for expected in [1, 2, 4, 8] {
        advance_clock(SECOND).await;
        assert_eq!(count_granted(&mut a), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn rejects_waiter_when_pause_exceeds_deadline() {
    let mut fixture = Fixture::new(1);
    let first = fixture.enqueue(A);
    let mut with_deadline = fixture.create_request(A);
    with_deadline.deadline = Some(Instant::now() + SECOND);
    let mut queued = fixture.scheduler.enqueue(with_deadline);
    let mut without_deadline = fixture.enqueue(A);
    fixture.reject(A, Some(5 * SECOND));
    drop(first);
    assert_eq!(
        queued.wait_until_granted().now_or_never().unwrap().err(),
        Some(5 * SECOND)
    );

    let mut late = fixture.create_request(A);
    late.max_pause = SECOND;
    let mut late = fixture.scheduler.enqueue(late);
    assert_eq!(
        late.wait_until_granted().now_or_never().unwrap().err(),
        Some(5 * SECOND)
    );
    assert!(without_deadline.wait_until_granted().await.is_ok());
}

#[tokio::test(start_paused = true)]
async fn a_released_slot_serves_only_other_partitions() {
    let mut fixture = Fixture::new(1);
    let (mut a, mut b) = (fixture.enqueue_many(A, 2), fixture.enqueue(B));
    a[0].release_slot();
    assert!(is_granted(&mut b));
    drop(b);
    assert!(!is_granted(&mut a[1]));
    a.remove(0);
    assert!(is_granted(&mut a[0]));
}

#[tokio::test(start_paused = true)]
async fn another_runtime_shares_a_pause_but_cannot_block_the_partition() {
    let mut stuck = Fixture::new(1);
    let mut other = Fixture::with_throttle(1, stuck.throttle.clone());
    stuck.reject(A, Some(SECOND));
    assert!(!is_granted(&mut other.enqueue(A)));
    let mut held = stuck.enqueue(A);
    held.wait_until_granted().await.unwrap();
    assert!(is_granted(&mut other.enqueue(A)));
}

#[tokio::test(start_paused = true)]
async fn no_order_of_events_exceeds_the_limit_loses_a_slot_or_leaves_a_task() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut fixture, mut permits) = (Fixture::new(3), Vec::new());
        for _ in 0..100 {
            let partition = random.u64(..4);
            match random.u8(..10) {
                0..4 => permits.push(fixture.enqueue(partition)),
                4..7 if !permits.is_empty() => drop(permits.remove(random.usize(..permits.len()))),
                7 => fixture.reject(partition, random.bool().then_some(SECOND)),
                8 => fixture.accept(partition),
                _ => advance_clock(SECOND / 3).await,
            }
            // Not always, so that some permits are dropped before they learn of their grant.
            if random.u8(..4) == 0 {
                assert!(count_granted(&mut permits) <= 3, "seed {seed}");
            }
        }
        while !permits.is_empty() {
            advance_clock(2 * SECOND).await;
            let before = permits.len();
            permits.retain_mut(|permit| !is_granted(permit));
            assert!(permits.len() < before, "seed {seed}");
        }
        assert_eq!(
            count_granted(&mut fixture.enqueue_many(9, 4)),
            3,
            "seed {seed}"
        );
        advance_clock(Duration::ZERO).await;
        assert_eq!(Handle::current().metrics().num_alive_tasks(), 0);
    }
}

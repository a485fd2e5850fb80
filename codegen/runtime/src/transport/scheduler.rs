//! Grants the permits to send requests on one tokio runtime.
//!
//! A permit needs a free slot, and an open throttle for its partition. Partitions are served
//! round-robin. A slot is held only by a task of the same runtime that waits for the network, so
//! a queued call never depends on a user's code.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{Instant, sleep_until};

use crate::runtime::executor::task::Task;
use crate::runtime::retry::throttle::{GrantedRequest, PartitionKey, Throttle, ThrottleState};
use crate::runtime::util::lock;

/// How often a partition with a full window checks the throttle, if no response arrives first.
const RECHECK_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Scheduler {
    runtime: Handle,
    slot_count: usize,
    /// Held by the attempts that wait in layers and whose timeout is running. It delays no request.
    pub layer_timeouts: Semaphore,
    /// Shared with the schedulers of other runtimes. It is locked after `state`.
    throttle: Arc<Mutex<Throttle>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    used_slots: usize,
    partitions: BTreeMap<PartitionKey, Partition>,
    /// The partitions that wait for a slot, in the order in which they are served.
    rotation: VecDeque<PartitionKey>,
    /// It rejoins the rotation only when the next slot is free, so that new partitions precede it.
    last_served: Option<PartitionKey>,
}

#[derive(Default)]
struct Partition {
    /// By sequence number and id. A layer can queue several requests for one call.
    waiters: BTreeMap<(u64, u64), Waiter>,
    next_waiter_id: u64,
    /// The granted permits, including those that have released their slot.
    granted_count: usize,
    is_in_rotation: bool,
    /// Returns a throttled partition to the rotation. It has the state for which it was started.
    timer: Option<(ThrottleState, Task<()>)>,
}

struct Waiter {
    request: PermitRequest,
    sender: oneshot::Sender<Grant>,
}

/// A call's request for a permit.
#[derive(Clone, Copy)]
pub(crate) struct PermitRequest {
    pub partition: PartitionKey,
    /// The lowest is served first in its partition. All attempts of a call have the same.
    pub sequence_number: u64,
    pub deadline: Option<Instant>,
    pub max_pause: Duration,
}

/// The error is the remainder of a pause that exceeds the request's limits.
type Grant = Result<GrantedRequest, Duration>;

/// A queued or granted permit for one request. Dropping it removes the waiter or releases the slot.
pub(crate) struct Permit {
    scheduler: Arc<Scheduler>,
    partition: PartitionKey,
    state: PermitState,
    has_released_slot: bool,
}

enum PermitState {
    Queued {
        key: (u64, u64),
        receiver: oneshot::Receiver<Grant>,
    },
    Resolved(Grant),
}

impl Scheduler {
    pub fn new(runtime: Handle, slot_count: usize, throttle: Arc<Mutex<Throttle>>) -> Arc<Self> {
        Arc::new(Self {
            runtime,
            slot_count,
            layer_timeouts: Semaphore::new(slot_count.min(Semaphore::MAX_PERMITS)),
            throttle,
            state: Mutex::default(),
        })
    }

    pub fn enqueue(self: &Arc<Self>, request: PermitRequest) -> Permit {
        let (state, now) = (&mut *lock(&self.state), Instant::now());
        let partition = state.partitions.entry(request.partition).or_default();
        let throttle_state = lock(&self.throttle).get_state(request.partition, now);
        let has_capacity =
            state.used_slots < self.slot_count && partition.granted_count < self.slot_count;
        let is_open = throttle_state == ThrottleState::Open;
        let permit_state = if has_capacity && is_open && partition.waiters.is_empty() {
            partition.granted_count += 1;
            state.used_slots += 1;
            PermitState::Resolved(Ok(lock(&self.throttle).start_request(request.partition)))
        } else if let Some(pause) = request.find_excessive_pause(throttle_state, now) {
            PermitState::Resolved(Err(pause))
        } else {
            let (sender, receiver) = oneshot::channel();
            let key = (request.sequence_number, partition.next_waiter_id);
            partition.next_waiter_id += 1;
            partition.waiters.insert(key, Waiter { request, sender });
            self.assign_slots(state, request.partition);
            PermitState::Queued { key, receiver }
        };
        Permit {
            scheduler: self.clone(),
            partition: request.partition,
            state: permit_state,
            has_released_slot: false,
        }
    }

    /// Assigns the free slots, after a change in the partition `changed`.
    fn assign_slots(self: &Arc<Self>, state: &mut State, changed: PartitionKey) {
        state.update_partition(changed);
        while state.used_slots < self.slot_count {
            state.rotation.extend(state.last_served.take());
            let Some(key) = state.rotation.pop_front() else {
                return;
            };
            let partition = state.partitions.entry(key).or_default();
            if self.grant_first_waiter(key, partition) {
                state.used_slots += 1;
                state.last_served = Some(key);
                continue;
            }
            partition.is_in_rotation = false;
            if partition.waiters.is_empty() {
                state.update_partition(key);
            }
        }
    }

    /// Returns whether a permit was granted.
    fn grant_first_waiter(self: &Arc<Self>, key: PartitionKey, partition: &mut Partition) -> bool {
        let now = Instant::now();
        let throttle_state = lock(&self.throttle).get_state(key, now);
        // With no permit granted here, the window is filled by another runtime, which may be idle.
        let is_open = throttle_state == ThrottleState::Open
            || (throttle_state == ThrottleState::Full && partition.granted_count == 0);
        if is_open && partition.granted_count < self.slot_count {
            let Some((_, waiter)) = partition.waiters.pop_first() else {
                return false;
            };
            let _ = waiter
                .sender
                .send(Ok(lock(&self.throttle).start_request(key)));
            partition.granted_count += 1;
            return true;
        }
        if !is_open
            && partition
                .timer
                .as_ref()
                .is_none_or(|it| it.0 != throttle_state)
        {
            partition.reject_waiters_past_deadline(throttle_state, now);
            let wake_at = match throttle_state {
                ThrottleState::PausedUntil(end) => end,
                _ => now + RECHECK_INTERVAL,
            };
            partition.timer = Some((throttle_state, self.start_timer(key, wake_at)));
        }
        false
    }

    fn start_timer(self: &Arc<Self>, key: PartitionKey, wake_at: Instant) -> Task<()> {
        let scheduler = self.clone();
        Task::spawn(&self.runtime, async move {
            sleep_until(wake_at).await;
            let state = &mut *lock(&scheduler.state);
            state.partitions.entry(key).or_default().timer = None;
            scheduler.assign_slots(state, key);
        })
    }
}

impl State {
    /// Adds a partition to the rotation if it has waiters, and removes it if it is unused.
    fn update_partition(&mut self, key: PartitionKey) {
        let Some(partition) = self.partitions.get_mut(&key) else {
            return;
        };
        if partition.waiters.is_empty() {
            partition.timer = None;
            if partition.granted_count == 0 && !partition.is_in_rotation {
                self.partitions.remove(&key);
            }
        } else if !partition.is_in_rotation {
            partition.is_in_rotation = true;
            if partition.granted_count > 0 && self.last_served.is_none() {
                self.last_served = Some(key);
            } else {
                self.rotation.push_back(key);
            }
        }
    }
}

impl Partition {
    fn reject_waiters_past_deadline(&mut self, state: ThrottleState, now: Instant) {
        let ThrottleState::PausedUntil(end) = state else {
            return;
        };
        let cannot_wait =
            |_: &_, waiter: &mut Waiter| waiter.request.find_excessive_pause(state, now).is_some();
        for (_, waiter) in self.waiters.extract_if(.., cannot_wait) {
            let _ = waiter.sender.send(Err(end - now));
        }
    }
}

impl PermitRequest {
    /// Returns the remainder of the pause if it exceeds `max_pause` or the deadline.
    fn find_excessive_pause(&self, state: ThrottleState, now: Instant) -> Option<Duration> {
        let ThrottleState::PausedUntil(end) = state else {
            return None;
        };
        let is_past_deadline = self.deadline.is_some_and(|deadline| end >= deadline);
        Some(end - now).filter(|pause| is_past_deadline || *pause > self.max_pause)
    }
}

impl Permit {
    pub fn is_queued(&self) -> bool {
        matches!(self.state, PermitState::Queued { .. })
    }

    pub async fn wait_until_granted(&mut self) -> Grant {
        let grant = match &mut self.state {
            PermitState::Resolved(grant) => *grant,
            PermitState::Queued { receiver, .. } => {
                let grant = receiver.await;
                grant.expect("the scheduler resolves every waiter")
            }
        };
        self.state = PermitState::Resolved(grant);
        grant
    }

    /// Gives the slot of a granted permit to other partitions. The permit still counts in its own.
    pub fn release_slot(&mut self) {
        let state = &mut *lock(&self.scheduler.state);
        self.has_released_slot = true;
        state.used_slots -= 1;
        self.scheduler.assign_slots(state, self.partition);
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let state = &mut *lock(&self.scheduler.state);
        let partition = state.partitions.entry(self.partition).or_default();
        let was_granted = match &mut self.state {
            PermitState::Resolved(grant) => grant.is_ok(),
            PermitState::Queued { key, receiver } => match receiver.try_recv() {
                Ok(grant) => grant.is_ok(),
                Err(_) => {
                    partition.waiters.remove(key);
                    false
                }
            },
        };
        if was_granted {
            partition.granted_count -= 1;
            state.used_slots -= usize::from(!self.has_released_slot);
            lock(&self.scheduler.throttle).finish_request(self.partition);
        }
        self.scheduler.assign_slots(state, self.partition);
    }
}

#[cfg(test)]
mod tests;

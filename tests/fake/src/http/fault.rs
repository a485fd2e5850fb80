//! Failures on demand.

use std::collections::VecDeque;
use std::time::Duration;

/// What goes wrong with one request. See [`Fake::fail_next`](crate::Fake::fail_next).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The connection drops, and the request has no effect.
    ResetBeforeWrite,
    /// The request takes effect, and the connection drops with no response.
    ResetAfterWrite,
    /// The request takes effect, and the connection drops after the headers and half the body.
    CutBody,
    /// The request has no effect, and gets a 409 `memory_path_conflict_error` whose
    /// `conflicting_memory_id` is empty, which tells a client to try again.
    TransientPathConflict,
    /// The request has no effect, and gets the API's error envelope for this status.
    Status {
        /// The HTTP status. One outside 200 to 999 cannot be sent, and becomes 500.
        status: u16,
        /// Sent as `retry-after` if it is whole seconds, and otherwise as `retry-after-ms`.
        retry_after: Option<Duration>,
    },
}

impl Fault {
    /// An error with this status that names no time to wait.
    pub const fn status(status: u16) -> Self {
        Self::Status {
            status,
            retry_after: None,
        }
    }

    /// A 429 that asks the client to wait this long.
    pub const fn rate_limited(retry_after: Duration) -> Self {
        Self::Status {
            status: 429,
            retry_after: Some(retry_after),
        }
    }

    /// A 529.
    pub const fn overloaded() -> Self {
        Self::status(529)
    }
}

const RANDOM_FAULTS: [Fault; 5] = [
    Fault::ResetBeforeWrite,
    Fault::ResetAfterWrite,
    Fault::CutBody,
    Fault::rate_limited(Duration::from_millis(1)),
    Fault::overloaded(),
];

struct ScriptedFault {
    /// The only operation that may take it, if there is one.
    operation: Option<&'static str>,
    fault: Fault,
}

struct RandomFaults {
    rng: fastrand::Rng,
    rate: f64,
}

#[derive(Default)]
pub(crate) struct FaultPlan {
    scripted: VecDeque<ScriptedFault>,
    random: Option<RandomFaults>,
}

impl FaultPlan {
    pub fn push(&mut self, operation: Option<&'static str>, fault: Fault) {
        self.scripted.push_back(ScriptedFault { operation, fault });
    }

    pub fn randomize(&mut self, seed: u64, rate: f64) {
        let rng = fastrand::Rng::with_seed(seed);
        self.random = Some(RandomFaults { rng, rate });
    }

    pub(super) fn take_scripted(&mut self, operation: Option<&str>) -> Option<Fault> {
        let index = self
            .scripted
            .iter()
            .position(|scripted| scripted.operation.is_none() || scripted.operation == operation)?;
        Some(self.scripted.remove(index)?.fault)
    }

    pub(super) fn draw(&mut self) -> Option<Fault> {
        let random = self.random.as_mut()?;
        if random.rng.f64() < random.rate {
            random.rng.choice(RANDOM_FAULTS)
        } else {
            None
        }
    }
}

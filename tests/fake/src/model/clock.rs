//! The source of timestamps and ids.

use std::time::Duration;

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};

use super::{Id, IdKind};

/// Tells the time, and numbers new objects so that those of one instant still have an order.
#[derive(Default)]
pub(crate) struct Clock {
    frozen_at: Option<DateTime<Utc>>,
    ahead_by: Duration,
    ids_issued: u64,
}

impl Clock {
    pub fn now(&self) -> DateTime<Utc> {
        let base = self.frozen_at.unwrap_or_else(Utc::now);
        to_microseconds(saturating_add(base, self.ahead_by))
    }

    pub fn freeze(&mut self, time: DateTime<Utc>) {
        self.frozen_at = Some(time);
        self.ahead_by = Duration::ZERO;
    }

    pub fn advance(&mut self, duration: Duration) {
        self.ahead_by = self.ahead_by.saturating_add(duration);
    }

    pub fn next_id(&mut self, kind: IdKind) -> Id {
        self.ids_issued += 1;
        Id {
            serial: self.ids_issued,
            kind,
        }
    }
}

pub(super) fn saturating_add(time: DateTime<Utc>, duration: Duration) -> DateTime<Utc> {
    let delta = TimeDelta::from_std(duration).unwrap_or(TimeDelta::MAX);
    time.checked_add_signed(delta)
        .unwrap_or(DateTime::<Utc>::MAX_UTC)
}

pub(super) fn to_microseconds(time: DateTime<Utc>) -> DateTime<Utc> {
    time.trunc_subsecs(6)
}

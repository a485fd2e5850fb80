//! Printing a time less exactly than it is kept.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

/// How times are printed. See [`Fake::set_time_rounding`](crate::Fake::set_time_rounding).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rounding {
    /// To the microsecond, as they are kept.
    #[default]
    Exact,
    /// Down to a multiple of this unit.
    Down(Duration),
    /// To the nearest multiple of this unit, and up from halfway.
    Nearest(Duration),
    /// Up to a multiple of this unit.
    Up(Duration),
}

impl Rounding {
    /// A time stays exact if the unit is under a microsecond or the result is out of range.
    pub(super) fn apply(self, time: DateTime<Utc>) -> DateTime<Utc> {
        let rounded = match self {
            Self::Exact => None,
            Self::Down(unit) => round_down(time, unit, Duration::ZERO),
            Self::Nearest(unit) => round_down(time, unit, unit / 2),
            Self::Up(unit) => round_down(time, unit, unit.saturating_sub(Duration::from_micros(1))),
        };
        rounded.unwrap_or(time)
    }
}

// chrono's own rounding counts nanoseconds, and so fails outside the years 1677 to 2262.
fn round_down(time: DateTime<Utc>, unit: Duration, bias: Duration) -> Option<DateTime<Utc>> {
    let unit = i64::try_from(unit.as_micros()).ok()?;
    let biased = time.checked_add_signed(TimeDelta::from_std(bias).ok()?)?;
    let units = biased.timestamp_micros().checked_div_euclid(unit)?;
    DateTime::from_timestamp_micros(units.checked_mul(unit)?)
}

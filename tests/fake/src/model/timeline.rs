//! The newest-first order that stores and versions are listed in.

use std::collections::BTreeSet;
use std::ops::Bound;

use chrono::{DateTime, Utc};

/// An object's place in a timeline.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub created_at: DateTime<Utc>,
    pub serial: u64,
}

/// The part of a timeline that a listing has left to return.
#[derive(Clone, Copy, Default)]
pub(crate) struct TimeWindow {
    pub earliest: Option<DateTime<Utc>>,
    pub latest: Option<DateTime<Utc>>,
    /// The last object of the previous page.
    pub older_than: Option<Position>,
}

/// One timeline for each value of a filter, so that a page never scans what it leaves out.
pub(super) struct Timelines<Filter>(BTreeSet<(Filter, Position)>);

impl<Filter> Default for Timelines<Filter> {
    fn default() -> Self {
        Self(BTreeSet::new())
    }
}

impl<Filter: Copy + Ord> Timelines<Filter> {
    pub fn insert(&mut self, filter: Filter, position: Position) {
        self.0.insert((filter, position));
    }

    pub fn remove(&mut self, filter: Filter, position: Position) {
        self.0.remove(&(filter, position));
    }

    /// The serial numbers inside `window`.
    pub fn newest_first(&self, filter: Filter, window: TimeWindow) -> impl Iterator<Item = u64> {
        let earliest = window.earliest.unwrap_or(DateTime::<Utc>::MIN_UTC);
        let latest = window.latest.unwrap_or(DateTime::<Utc>::MAX_UTC);
        let start = Position {
            created_at: earliest,
            serial: 0,
        };
        let mut end = Position {
            created_at: latest,
            serial: u64::MAX,
        };
        if let Some(cursor) = window.older_than {
            end = end.min(cursor);
        }
        // `range` panics on crossed bounds, so those become an empty range.
        end = end.max(start);
        let bounds = (
            Bound::Included((filter, start)),
            Bound::Excluded((filter, end)),
        );
        self.0
            .range(bounds)
            .rev()
            .map(|(_, position)| position.serial)
    }
}

//! Partitions a listing's time range into windows, one per cursor. It does no I/O.
//!
//! The windows always cover the remaining range without overlap. Each keeps the items with
//! `from <= time < to`, so an item on a boundary belongs to exactly one. A split does not change
//! the filters of the existing cursor, which stops once it passes its new lower bound.
//!
//! A server may filter on exact timestamps but return them rounded. Boundaries are therefore
//! multiples of a granularity that divides every returned timestamp, so that rounding can move an
//! item onto a boundary but not across it. To include the items that are rounded up to its lower
//! bound, a window requests one more unit of granularity.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use chrono::{DateTime, Datelike, TimeDelta, Utc};

type Time = DateTime<Utc>;

/// A split costs about one request, so a window needs this many remaining pages to be split.
const MIN_PAGES_TO_SPLIT: f64 = 5.0;

/// The minimum number of pages that a window with no lower bound keeps when it is split.
const MIN_KEPT_PAGES: f64 = 8.0;

/// The coarsest granularity. The finest is one second, since a server may ignore fractions.
const MAX_GRANULARITY_SECONDS: i64 = 24 * 3600;

/// The years allowed for a boundary. RFC 3339 ends at 9999. Many servers reject years before 1, and
/// a request's lower bound is up to a day before the boundary.
const BOUNDARY_YEARS: RangeInclusive<i32> = 2..=9999;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WindowId(usize);

/// A new window, with the bounds for its request.
pub(crate) struct Split {
    pub id: WindowId,
    /// `None` keeps the caller's lower bound.
    pub from: Option<Time>,
    pub to: Time,
}

struct Window {
    from: Option<Time>,
    to: Option<Time>,
    /// The oldest timestamp that the window's cursor has returned.
    oldest_time: Option<Time>,
    /// The time span of the window's latest page.
    seconds_per_page: Option<f64>,
}

pub(crate) struct Windows {
    open: BTreeMap<WindowId, Window>,
    next_id: usize,
    /// The caller's lower bound. The server applies it, so it only guides the splitting.
    lower_bound: Option<Time>,
    /// The greatest common divisor of the returned timestamps.
    granularity_seconds: i64,
    /// The number of pages that had items in their window and were not its last page.
    full_page_count: usize,
}

impl Windows {
    /// Creates one window for the whole range, and returns its id.
    pub fn new(lower_bound: Option<Time>) -> (Self, WindowId) {
        let window = Window {
            from: None,
            to: None,
            oldest_time: None,
            seconds_per_page: None,
        };
        let windows = Self {
            open: BTreeMap::from([(WindowId(0), window)]),
            next_id: 1,
            lower_bound,
            granularity_seconds: MAX_GRANULARITY_SECONDS,
            full_page_count: 0,
        };
        (windows, WindowId(0))
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn is_open(&self, id: WindowId) -> bool {
        self.open.contains_key(&id)
    }

    /// Records a page whose items have `times`, and returns the indexes of those in the window `id`.
    ///
    /// Returns `None` if the items are not sorted from newest to oldest.
    pub fn record_page(
        &mut self,
        id: WindowId,
        times: &[Time],
        has_more: bool,
    ) -> Option<Range<usize>> {
        for time in times {
            self.granularity_seconds = match time.timestamp_subsec_nanos() {
                0 => greatest_common_divisor(self.granularity_seconds, time.timestamp().abs()),
                _ => 1,
            };
        }
        let window = self.open.get_mut(&id)?;
        if !window
            .oldest_time
            .iter()
            .chain(times)
            .is_sorted_by(|newer, older| newer >= older)
        {
            return None;
        }
        let start = times.partition_point(|time| window.to.is_some_and(|to| *time >= to));
        let end = times.partition_point(|time| window.from.is_none_or(|from| *time >= from));
        if !has_more || end < times.len() {
            self.open.remove(&id);
        } else if let (Some(newest), Some(oldest)) = (times.first(), times.last()) {
            // With a single item, only the previous page gives a span.
            let newest = window.oldest_time.unwrap_or(*newest);
            window.seconds_per_page = Some((newest - *oldest).as_seconds_f64());
            window.oldest_time = Some(*oldest);
            self.full_page_count += usize::from(start < end);
        }
        Some(start..end)
    }

    /// Moves the older part of the window with the most remaining pages to a new window.
    ///
    /// Returns `None` if no split is worth its request.
    pub fn split_largest(&mut self) -> Option<Split> {
        // Allows one window per full page, so that a short listing makes few extra requests.
        if self.open.len() >= self.full_page_count {
            return None;
        }
        let max_kept_pages = MIN_KEPT_PAGES.max(self.full_page_count as f64 / 4.0);
        let mut best: Option<(SplitPoint, &mut Window)> = None;
        for window in self.open.values_mut() {
            if let Some(point) =
                window.find_split_point(self.lower_bound, max_kept_pages, self.granularity_seconds)
                && best
                    .as_ref()
                    .is_none_or(|(other, _)| point.remaining_pages >= other.remaining_pages)
            {
                best = Some((point, window));
            }
        }
        let (SplitPoint { boundary, .. }, window) = best?;
        let from = window.from.replace(boundary);
        let id = WindowId(self.next_id);
        self.next_id += 1;
        let older = Window {
            from,
            to: Some(boundary),
            oldest_time: None,
            seconds_per_page: None,
        };
        self.open.insert(id, older);

        let requested_from = from.map(|from| from - TimeDelta::seconds(self.granularity_seconds));
        Some(Split {
            id,
            from: requested_from.filter(|from| Some(*from) > self.lower_bound),
            to: boundary,
        })
    }
}

/// A boundary at which a window could be split.
struct SplitPoint {
    boundary: Time,
    /// The estimated number of pages that remain in the window.
    remaining_pages: f64,
}

impl Window {
    /// Returns a boundary that leaves this window half of its range, or `max_kept_pages` if that is less.
    fn find_split_point(
        &self,
        lower_bound: Option<Time>,
        max_kept_pages: f64,
        granularity: i64,
    ) -> Option<SplitPoint> {
        let (oldest_time, seconds_per_page) = (self.oldest_time?, self.seconds_per_page?);
        let from = self.from.or(lower_bound);
        let remaining_seconds =
            from.map_or(f64::INFINITY, |from| (oldest_time - from).as_seconds_f64());
        let remaining_pages = remaining_seconds / seconds_per_page;
        // The range may extend far beyond the oldest item, so always halving it would create empty windows.
        let kept_seconds = (remaining_seconds / 2.0)
            .min(max_kept_pages * seconds_per_page)
            .max(1.0);
        let seconds = oldest_time.timestamp() - kept_seconds.round() as i64;
        let boundary = Time::from_timestamp(seconds - seconds.rem_euclid(granularity), 0)?;
        let is_inside =
            from.is_none_or(|from| from < boundary) && self.to.is_none_or(|to| boundary < to);
        if is_inside
            && BOUNDARY_YEARS.contains(&boundary.year())
            && remaining_pages >= MIN_PAGES_TO_SPLIT
        {
            Some(SplitPoint {
                boundary,
                remaining_pages,
            })
        } else {
            None
        }
    }
}

fn greatest_common_divisor(mut a: i64, mut b: i64) -> i64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[cfg(test)]
mod tests;

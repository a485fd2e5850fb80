//! What a soak run counts.

use std::fmt;

/// What the tasks saw.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Calls started.
    pub calls: usize,
    /// Listings that gave every store once.
    pub complete_listings: usize,
    /// Listings that ended in an error.
    pub failed_listings: usize,
    /// Listings that ended with no error, yet missed or repeated a store.
    pub wrong_listings: usize,
    /// Creates of a store or a memory.
    pub creates: usize,
    /// Creates that returned an error.
    pub failed_creates: usize,
    /// Creates that took effect and were then sent again.
    pub duplicated_creates: usize,
    /// Appends of a line to a memory that other tasks append to as well.
    pub appends: usize,
    /// Appends that returned an error which said that they may have taken effect.
    pub unknown_appends: usize,
    /// Appends whose line is there more or less often than their result said.
    pub wrong_appends: usize,
    /// Loops of one tenant that await an update while their reads are in flight.
    pub nested_loops: usize,
    /// Replies in those that were not about the tenant's own stores.
    pub foreign_replies: usize,
    /// Samples of memory, where the system reports it.
    pub memory: Vec<MemorySample>,
}

/// The resident memory of the whole process, fake included.
#[derive(Clone, Copy, Debug)]
pub struct MemorySample {
    /// The calls that had started by then.
    pub calls: usize,
    /// The memory, in MiB.
    pub mib: f64,
}

/// The outcome of a run.
#[derive(Debug)]
pub struct Report {
    /// The client's side.
    pub tally: Tally,
    /// Requests that reached the fake.
    pub requests: usize,
    /// Requests that the fake failed on purpose.
    pub faults: usize,
}

impl Report {
    /// Whether no listing, append or reply was wrong, and no create was duplicated.
    pub fn is_sound(&self) -> bool {
        let tally = &self.tally;
        tally.wrong_listings
            + tally.duplicated_creates
            + tally.wrong_appends
            + tally.foreign_replies
            == 0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tally = &self.tally;
        for (label, count) in [
            ("calls", tally.calls),
            ("requests", self.requests),
            ("faults", self.faults),
            ("complete listings", tally.complete_listings),
            ("failed listings", tally.failed_listings),
            ("wrong listings", tally.wrong_listings),
            ("creates", tally.creates),
            ("failed creates", tally.failed_creates),
            ("duplicated creates", tally.duplicated_creates),
            ("appends", tally.appends),
            ("unknown appends", tally.unknown_appends),
            ("wrong appends", tally.wrong_appends),
            ("nested loops", tally.nested_loops),
            ("foreign replies", tally.foreign_replies),
        ] {
            writeln!(f, "{label:<20}{count:>8}")?;
        }
        for MemorySample { calls, mib } in &tally.memory {
            writeln!(f, "resident after {calls:>7} calls: {mib:.1} MiB")?;
        }
        Ok(())
    }
}

//! Whom a change on the wire breaks.

/// What a change means for a program that worked with the old crate and the old server.
///
/// Clients and servers are not upgraded at the same moment, so either may be ahead of the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Compatible,
    /// Only a Rust name differs, and `x-rust-name` can restore it. The wire is unchanged.
    RenamedInRust,
    /// The API has a new part, which the program does not use.
    Additive,
    /// The crate does not act on it, so only a person can tell.
    Unjudged,
    /// The new server refuses what the old crate sends, or sends what it cannot read.
    BreaksOld,
    /// The new crate changes or refuses the program's request, or cannot read what the old server sends.
    BreaksNew,
    BreaksBoth,
}

impl Verdict {
    /// This verdict if the condition holds, and otherwise no harm.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::Compatible }
    }

    /// The verdict on a change for which both hold.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::BreaksOld, Self::BreaksNew) | (Self::BreaksNew, Self::BreaksOld) => {
                Self::BreaksBoth
            }
            _ => self.max(other),
        }
    }
}

//! Faults in a spec, as values that every stage can add to.

mod locate;
mod owner;
mod report;
mod sources;

use std::collections::HashSet;

pub use locate::locate;
pub use owner::{Owner, OwnerId, Owners};
pub use report::{Diagnostic, Rejected, Warnings};
pub use sources::{Source, SourceFile, Sources};

/// Past this many faults, long lists are no longer searched for a likely spelling, to keep time linear.
const FAULTS_WITH_FULL_SEARCH: usize = 100;
const LONG_LIST: usize = 80;

/// A range of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    /// The part of the spec that it is in. Through YAML aliases, one text can be in several.
    pub owner: OwnerId,
    /// Whether its file is an overlay, which is the user's own even if the spec is not.
    pub in_overlay: bool,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start,
            end,
            owner: OwnerId::DOCUMENT,
            in_overlay: false,
        }
    }
}

/// How much a fault matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Valid, but probably not meant. It never stops a run. The text names its kind.
    Hint(&'static str),
    /// A mistake that cannot change the wire. A lenient run goes on. The text names its kind.
    Slip(&'static str),
    /// Wrong or not supported. A lenient run leaves out the operations that depend on it.
    Error,
    /// Past a stated limit. It stops every run at once.
    Limit,
}

/// The faults that a caller acts on, other than by showing them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    General,
    /// This pattern of `--only` selects no operation.
    UnmatchedPattern(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: Kind,
    pub severity: Severity,
    pub span: Span,
    pub problem: String,
    pub help: String,
    pub related: Option<Note>,
}

/// A second place, such as the other side of a collision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub span: Span,
    pub text: &'static str,
}

impl Fault {
    pub fn new(span: Span, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            kind: Kind::General,
            severity: Severity::Error,
            span,
            problem: problem.into(),
            help: help.into(),
            related: None,
        }
    }

    pub fn limit(span: Span, problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            severity: Severity::Limit,
            ..Self::new(span, problem, help)
        }
    }

    pub fn note(&mut self, span: Span, text: &'static str) -> &mut Self {
        self.related = Some(Note { span, text });
        self
    }

    /// Whether an overlay wrote either of its places.
    pub fn involves_overlay(&self) -> bool {
        self.span.in_overlay || self.related.is_some_and(|note| note.span.in_overlay)
    }

    /// Makes it a [`Severity::Hint`], which is a warning in every mode.
    pub fn warn(&mut self, kind: &'static str) -> &mut Self {
        self.severity = Severity::Hint(kind);
        self
    }

    /// Makes it a [`Severity::Slip`].
    pub fn slip(&mut self, kind: &'static str) -> &mut Self {
        self.severity = Severity::Slip(kind);
        self
    }
}

impl From<Box<Fault>> for Faults {
    fn from(fault: Box<Fault>) -> Self {
        let mut faults = Self::default();
        faults.push(*fault);
        faults
    }
}

#[derive(Clone, Default)]
pub struct Faults {
    list: Vec<Fault>,
    past_limit: bool,
}

impl Faults {
    pub fn push(&mut self, fault: Fault) -> &mut Fault {
        self.past_limit |= fault.severity == Severity::Limit;
        self.list.push_mut(fault)
    }

    pub fn add(
        &mut self,
        span: Span,
        problem: impl Into<String>,
        help: impl Into<String>,
    ) -> &mut Fault {
        self.push(Fault::new(span, problem, help))
    }

    /// Reports a word that is not among `known`, with the one that was probably meant.
    pub fn misspelt<'a>(
        &mut self,
        span: Span,
        problem: String,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> &mut Fault {
        let max = if self.list.len() < FAULTS_WITH_FULL_SEARCH {
            usize::MAX
        } else {
            LONG_LIST
        };
        let known: Vec<_> = known.into_iter().take(max).collect();
        let help = match (closest(word, known.iter().copied()), known.len()) {
            (Some(guess), count) if count < max => format!("did you mean `{guess}`?"),
            (_, 1) => format!("only `{}` is known here", known[0]),
            (_, 2..=14) => format!("expected one of `{}`", known.join("`, `")),
            _ => "correct it or remove it".to_owned(),
        };
        self.add(span, problem, help)
    }

    pub fn append(&mut self, other: Self) {
        for fault in other.list {
            self.push(fault);
        }
    }

    /// Holds `owner` responsible for all of them, wherever they point.
    pub fn assigned_to(mut self, owner: OwnerId) -> Self {
        for fault in &mut self.list {
            fault.span.owner = owner;
        }
        self
    }

    pub fn retain(&mut self, keep: impl Fn(&Fault) -> bool) {
        self.list.retain(keep);
        self.past_limit = self.iter().any(|fault| fault.severity == Severity::Limit);
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Fault> {
        self.list.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn is_past_limit(&self) -> bool {
        self.past_limit
    }

    /// In the order of the text, and once each, however many aliases or references lead to one.
    ///
    /// What is past a limit is usually so in many places, so only the first of those is kept.
    pub fn into_sorted(self) -> Vec<Fault> {
        let mut seen = HashSet::new();
        let mut has_limit = false;
        let mut sorted = Vec::new();
        for fault in self.list {
            if fault.severity == Severity::Limit && std::mem::replace(&mut has_limit, true) {
                continue;
            }
            if seen.insert((fault.span.start, fault.problem.clone())) {
                sorted.push(fault);
            }
        }
        sorted.sort_by_key(|fault| (fault.span.start, fault.span.end));
        sorted
    }
}

/// The candidate that `word` could be a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MAX_WORD_BYTES: usize = 200;
    if word.len() > MAX_WORD_BYTES {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = (word.len() / 3).clamp(1, 3);
    let mut best = None;
    let mut best_distance = allowed + 1;
    for candidate in candidates {
        if candidate.len().abs_diff(word.len()) > allowed {
            continue;
        }
        let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
        if distance < best_distance {
            best = Some(candidate);
            best_distance = distance;
        }
    }
    best
}

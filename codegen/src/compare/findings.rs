//! What comparing one part of two APIs gives.

use super::remarks::Targets;
use super::types::Contents;
use super::{Addition, Verdict};
use crate::diagnostic::Span;
use crate::ir::ModelId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    #[default]
    Request,
    Response,
}

/// Where the walk is.
#[derive(Clone, Default)]
pub struct Location {
    pub direction: Direction,
    /// Such as ``query `limit` `` or `Note.text`. It is empty for an operation itself, and for the API.
    pub place: String,
    /// The old API's named schema from which `place` starts.
    pub schema: Option<ModelId>,
    /// The offset at which the spec defines what is here.
    pub definition: Option<usize>,
}

impl Location {
    pub fn new(place: &str) -> Self {
        Self::default().join(place)
    }

    pub fn join(&self, suffix: &str) -> Self {
        Self {
            place: format!("{}{suffix}", self.place),
            ..self.clone()
        }
    }

    pub fn defined_at(&self, span: Span) -> Self {
        Self {
            definition: Some(span.start),
            ..self.clone()
        }
    }

    pub fn is_request(&self) -> bool {
        self.direction == Direction::Request
    }

    /// The verdict on a change after which the spec no longer allows some value here.
    pub fn narrowing(&self) -> Verdict {
        match self.direction {
            Direction::Request => Verdict::BreaksOld,
            Direction::Response => Verdict::BreaksNew,
        }
    }

    /// The verdict on a change after which the spec allows a value here that the old crate has no type for.
    pub fn widening(&self) -> Verdict {
        match self.direction {
            Direction::Request => Verdict::Compatible,
            Direction::Response => Verdict::BreaksOld,
        }
    }
}

/// How one aspect of a place differs. `None` means that a side lacks it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    /// The spec's keyword, where it has one.
    pub aspect: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

pub struct Finding {
    pub at: Location,
    pub edit: Edit,
    pub verdict: Verdict,
    /// Set if it is an optional part of the vendor's API that ours lacks.
    pub addition: Option<Addition>,
}

#[derive(Default)]
#[must_use]
pub struct Findings<'a> {
    pub found: Vec<Finding>,
    /// Types can be recursive and nest to any depth, so their contents are left to the walk.
    pub deferred: Vec<Contents<'a>>,
    pub targets: Vec<Targets<'a>>,
}

impl Findings<'_> {
    pub fn append(&mut self, other: Self) {
        self.found.extend(other.found);
        self.deferred.extend(other.deferred);
        self.targets.extend(other.targets);
    }

    /// Records an aspect that a side may lack, unless it is the same on both.
    pub fn optional(
        &mut self,
        at: &Location,
        aspect: &str,
        old: Option<impl ToString>,
        new: Option<impl ToString>,
        verdict: Verdict,
    ) {
        let old = old.map(|value| value.to_string());
        let new = new.map(|value| value.to_string());
        if old == new {
            return;
        }
        let aspect = aspect.to_owned();
        self.found.push(Finding {
            at: at.clone(),
            edit: Edit { aspect, old, new },
            verdict,
            addition: None,
        });
    }

    /// Records an aspect that both sides have, unless it is the same on both.
    pub fn value<T: ToString>(
        &mut self,
        at: &Location,
        aspect: &str,
        old: T,
        new: T,
        verdict: Verdict,
    ) {
        self.optional(at, aspect, Some(old), Some(new), verdict);
    }

    /// Records a new part of the API, which is additive unless the verdict is worse.
    pub fn added(&mut self, at: &Location, aspect: &str, new: impl ToString, verdict: Verdict) {
        let verdict = verdict.and(Verdict::Additive);
        self.optional(at, aspect, None::<&str>, Some(new), verdict);
    }

    pub fn removed(&mut self, at: &Location, aspect: &str, old: impl ToString, verdict: Verdict) {
        self.optional(at, aspect, Some(old), None::<&str>, verdict);
    }
}

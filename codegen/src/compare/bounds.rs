//! Compares the bounds of two types. Only a request is checked against them, so only a tighter one there breaks.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Bound;

use indexmap::IndexSet;

use super::findings::{Findings, Location};
use super::resolved::Resolved;
use super::{Apis, Verdict};
use crate::ir::{Limit, Number};

/// One keyword's bound.
#[derive(Clone, Copy)]
pub struct Edge {
    pub keyword: &'static str,
    pub value: Number,
    pub is_exclusive: bool,
}

impl Edge {
    fn is_tighter_than(self, other: Self) -> bool {
        match self.value.partial_cmp(&other.value) {
            Some(Ordering::Greater) => self.keyword.starts_with("min"),
            Some(Ordering::Less) => !self.keyword.starts_with("min"),
            _ => self.is_exclusive && !other.is_exclusive,
        }
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let note = if self.is_exclusive {
            " (exclusive)"
        } else {
            ""
        };
        write!(f, "{}{note}", self.value)
    }
}

pub fn compare<'a>(apis: Apis<'a>, at: &Location, old: &Resolved, new: &Resolved) -> Findings<'a> {
    let mut findings = Findings::default();
    let (old, new) = (edges(old), edges(new));
    for Edge { keyword, .. } in old.iter().chain(&new) {
        if keyword.starts_with("x-rust-") && !apis.is_revision() {
            continue;
        }
        // Text has no more characters than bytes.
        let implied = tightest(&old, "x-rust-max-bytes").filter(|_| *keyword == "maxLength");
        let (old, new) = (tightest(&old, keyword), tightest(&new, keyword));
        let is_tighter = new.is_some_and(|new| {
            old.iter()
                .chain(&implied)
                .all(|old| new.is_tighter_than(*old))
        });
        let verdict = Verdict::BreaksBoth.when(at.is_request() && is_tighter);
        findings.optional(at, keyword, old, new, verdict);
    }
    findings
}

/// Returns the tightest bound for each standard keyword that `resolved` has.
pub fn list_bounds(resolved: &Resolved) -> Vec<Edge> {
    let edges = edges(resolved);
    let keywords: IndexSet<_> = edges.iter().map(|edge| edge.keyword).collect();
    let standard = keywords.iter().filter(|keyword| !keyword.starts_with("x-"));
    standard
        .filter_map(|keyword| tightest(&edges, keyword))
        .collect()
}

fn tightest(edges: &[Edge], keyword: &str) -> Option<Edge> {
    let edges = edges.iter().copied().filter(|edge| edge.keyword == keyword);
    edges.reduce(|best, edge| {
        if edge.is_tighter_than(best) {
            edge
        } else {
            best
        }
    })
}

fn edges(resolved: &Resolved) -> Vec<Edge> {
    let count = |count: u32| Bound::Included(Number::Integer(count.into()));
    let at_least = |min: u32| {
        if min == 0 {
            Bound::Unbounded
        } else {
            count(min)
        }
    };
    let at_most = |max: Option<u32>| max.map_or(Bound::Unbounded, count);

    let mut edges = Vec::new();
    let mut add = |keyword, bound| {
        if let Bound::Included(value) | Bound::Excluded(value) = bound {
            edges.push(Edge {
                keyword,
                value,
                is_exclusive: matches!(bound, Bound::Excluded(_)),
            });
        }
    };
    for limit in resolved.limits() {
        match *limit {
            Limit::Number { min, max } => {
                add("minimum", min);
                add("maximum", max);
            }
            Limit::Characters { min, max } => {
                add("minLength", at_least(min));
                add("maxLength", at_most(max));
            }
            Limit::Bytes { max } => add("x-rust-max-bytes", count(max)),
            Limit::Entries { min, max } if resolved.type_name() == "array" => {
                add("minItems", at_least(min));
                add("maxItems", at_most(max));
            }
            Limit::Entries { min, max } => {
                add("minProperties", at_least(min));
                add("maxProperties", at_most(max));
            }
        }
    }
    edges
}

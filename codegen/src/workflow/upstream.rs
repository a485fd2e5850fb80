//! Compares a hand-written spec with the vendor's own document.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use super::record::{IN, IN_EVERY_OPERATION, Record, Routes};
use super::{AppliedEdit, Error, Spec, count, one_line};
use crate::Options;
use crate::compare::{
    Difference, OperationSet, Relation, Verbs, compare, match_vendor_operations, route_of,
};
use crate::ir::Api;

/// Precedes the reason why an addition was not applied.
pub(super) const NOT_APPLIED: &str = "not applied: ";

/// How the differences from the vendor's document have moved since they were recorded.
///
/// Each difference is one line, with the edit that would make the spec agree with the vendor. It displays as the
/// `upstream` command's report.
#[derive(Debug)]
#[non_exhaustive]
pub struct Upstream {
    /// The differences that the record lacks.
    pub appeared: Vec<String>,
    /// The recorded differences that no longer exist.
    pub gone: Vec<String>,
    /// The differences that [`apply_upstream`](super::apply_upstream) removed.
    pub applied: Vec<AppliedEdit>,
    /// Why it could not apply each addition among `appeared`, by line.
    pub reasons: BTreeMap<String, String>,
    pub(super) record: Record,
}

/// Compares everything under the paths of `spec` with `vendor`, and the result with the file `record`.
///
/// `options` apply to `spec`. The vendor's document is always read leniently. A missing record is an empty one.
pub fn upstream(
    spec: &Spec,
    options: &Options,
    vendor: &Spec,
    record: &Path,
) -> Result<Upstream, Error> {
    let ours = spec.resolve(options)?.api;
    let vendor = resolve_vendor(vendor)?;
    Ok(Comparison::new(&ours, &vendor, record)?.upstream)
}

pub(super) fn resolve_vendor(vendor: &Spec) -> Result<Api, Error> {
    let lenient = Options {
        lenient: true,
        ..Options::default()
    };
    Ok(vendor.resolve(&lenient)?.api)
}

/// The differences between two APIs, and the report on them.
pub(super) struct Comparison {
    pub differences: Vec<Difference>,
    pub upstream: Upstream,
}

impl Comparison {
    pub fn new(ours: &Api, vendor: &Api, record: &Path) -> Result<Self, Error> {
        let matched = match_vendor_operations(ours, vendor);
        if let Some(tie) = matched.ties.first() {
            return Err(Error::AmbiguousOperation {
                operation: format!("{} {}", tie.operation.method, tie.operation.path),
                candidates: tie.candidates.iter().map(|route| one_line(route)).collect(),
            });
        }

        let differences = compare(ours, vendor, Relation::Vendor);
        let mut lines: BTreeSet<_> = differences
            .iter()
            .map(|difference| describe_line(difference, &difference.operations))
            .collect();
        for operation in matched.skipped {
            lines.insert(one_line(&format!(
                "{operation}: compare this yourself, since the generator cannot express the vendor's version"
            )));
        }

        let mut routes = Routes::new();
        for operation in &ours.operations {
            routes.insert(operation.name.clone(), one_line(&route_of(operation)));
        }
        let record = Record::read(record, routes, &lines)?;
        let known = record.differences();
        let upstream = Upstream {
            appeared: lines.difference(&known).cloned().collect(),
            gone: known.difference(&lines).cloned().collect(),
            applied: Vec::new(),
            reasons: BTreeMap::new(),
            record,
        };
        Ok(Self {
            differences,
            upstream,
        })
    }
}

/// Returns the line of `difference` without any operations.
pub(super) fn describe_edit(difference: &Difference) -> String {
    one_line(&difference.describe(&Verbs::IMPERATIVE))
        .trim()
        .to_owned()
}

/// Returns the line that says that `difference` holds in `operations`.
pub(super) fn describe_line(difference: &Difference, operations: &OperationSet) -> String {
    let edit = describe_edit(difference);
    // Naming no more operations than it must keeps a line as it is when the spec gains one.
    if operations.count() == 0 || difference.in_every_use && *operations == difference.operations {
        return edit;
    }
    if operations.is_all() {
        return edit + IN_EVERY_OPERATION;
    }
    let names: Vec<_> = operations.names().collect();
    format!("{edit}{IN}{}", names.join(", "))
}

impl Upstream {
    /// Whether the differences are exactly the recorded ones.
    pub fn passed(&self) -> bool {
        self.appeared.is_empty() && self.gone.is_empty()
    }

    /// Rewrites the record with the differences that there are now. Its comments stay while their lines do.
    pub fn accept(&self) -> Result<(), Error> {
        self.record.rewrite(&self.appeared, &self.gone)
    }

    pub(super) fn conclusion(&self) -> String {
        self.summarize_applied() + &self.summarize_remaining()
    }

    /// Returns a line that counts the applied edits, or nothing if there are none.
    pub(super) fn summarize_applied(&self) -> String {
        if self.applied.is_empty() {
            return String::new();
        }
        format!(
            "Applied {} to the spec, without descriptions. Write those, then run `generate`.\n",
            count(self.applied.len(), "addition")
        )
    }

    fn summarize_remaining(&self) -> String {
        let record = self.record.path.display();
        if self.passed() {
            let known = count(self.record.differences().len(), "known difference");
            return format!("Nothing new upstream: {record} has {known}.");
        }
        format!(
            "{} appeared and {} went since {record} was written. Make the edits that are right for the spec, \
             then run this with --accept to record the rest.",
            count(self.appeared.len(), "difference"),
            self.gone.len()
        )
    }
}

impl fmt::Display for Upstream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for edit in &self.applied {
            writeln!(f, "{edit}")?;
        }
        for line in &self.appeared {
            writeln!(f, "new: {line}")?;
            if let Some(reason) = self.reasons.get(line) {
                writeln!(f, "    {NOT_APPLIED}{reason}")?;
            }
        }
        for line in &self.gone {
            writeln!(f, "gone: {line}")?;
        }
        if !self.passed() || !self.applied.is_empty() {
            writeln!(f)?;
        }
        f.write_str(&self.conclusion())
    }
}

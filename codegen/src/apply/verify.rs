//! Checks that an edited spec has the intended additions and no other change.
//!
//! It compares resolved APIs, so it needs no rule for any way of sharing a definition, such as a `$ref`, an alias,
//! an `allOf` or an overlay's target.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use crate::compare::surface::{Impact, Surface};
use crate::compare::{Difference, Edit, OperationSet, Relation, Verbs, Verdict, compare};
use crate::ir::Api;

/// A reason names at most this many operations.
const MAX_LISTED_OPERATIONS: usize = 5;

/// Why an edited spec is not acceptable.
pub struct Violation {
    pub reason: String,
    /// The addition that caused it, with every place and operation that it reached, where that is known.
    cause: Option<Cause>,
}

struct Cause {
    edit: Edit,
    places: BTreeSet<String>,
    operations: HashSet<String>,
}

impl Violation {
    fn new(reason: String, edit: Edit, extent: &Difference) -> Self {
        let cause = Cause {
            edit,
            places: extent.places.clone(),
            operations: extent.operations.names().map(str::to_owned).collect(),
        };
        Self {
            reason,
            cause: Some(cause),
        }
    }

    /// Whether the edit for `goal` may be its cause.
    pub fn implicates(&self, goal: &Goal) -> bool {
        let Some(cause) = &self.cause else {
            return false;
        };
        cause.edit == goal.difference.edit
            && goal.difference.places.is_subset(&cause.places)
            && goal
                .operations
                .names()
                .all(|name| cause.operations.contains(name))
    }
}

impl From<String> for Violation {
    fn from(reason: String) -> Self {
        Self {
            reason,
            cause: None,
        }
    }
}

/// Which checks to run.
#[derive(Clone, Copy, PartialEq)]
pub enum Checks {
    Wire,
    /// This builds the crate's syntax trees, which takes several times as long.
    WireAndRust,
}

/// A difference that an edit is meant to remove from some operations.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub difference: &'a Difference,
    /// Empty for an enum that is matched by its schema name, wherever it is used.
    pub operations: &'a OperationSet,
}

type Identity<'a> = (&'a BTreeSet<String>, &'a Edit);

pub struct Verifier<'a> {
    ours: &'a Api,
    vendor: &'a Api,
    /// The differences from `vendor` before any edit.
    previous: HashMap<Identity<'a>, &'a Difference>,
    /// The operations in which the vendor has each addition.
    allowed: HashMap<&'a Edit, HashSet<&'a str>>,
    /// The values that the vendor has in an enum of the same name as ours.
    allowed_everywhere: HashSet<Identity<'a>>,
    surface: OnceCell<Result<Surface, String>>,
}

impl<'a> Verifier<'a> {
    pub fn new(
        ours: &'a Api,
        vendor: &'a Api,
        differences: &'a [Difference],
        goals: impl Iterator<Item = Goal<'a>>,
    ) -> Self {
        let mut allowed: HashMap<_, HashSet<_>> = HashMap::new();
        let mut allowed_everywhere = HashSet::new();
        for goal in goals {
            let operations = allowed.entry(&goal.difference.edit).or_default();
            operations.extend(goal.operations.names());
            if goal.operations.count() == 0 {
                allowed_everywhere.insert(identify(goal.difference));
            }
        }
        Self {
            ours,
            vendor,
            previous: index_differences(differences),
            allowed,
            allowed_everywhere,
            surface: OnceCell::new(),
        }
    }

    /// Returns nothing if `edited` reaches `goals` and passes `checks`.
    pub fn find_violations(&self, edited: &Api, goals: &[Goal], checks: Checks) -> Vec<Violation> {
        let mut skipped = edited.left_out.iter();
        if edited.operations.len() < self.ours.operations.len()
            && let Some(skipped) = skipped.find(|skipped| !self.ours.left_out.contains(skipped))
        {
            return vec![format!("the generator would skip {skipped}").into()];
        }
        let mut violations = self.check_wire_changes(edited);
        violations.extend(self.check_vendor_differences(edited, goals));
        if violations.is_empty() && checks == Checks::WireAndRust {
            violations.extend(self.check_rust_api(edited).err().map(Violation::from));
        }
        violations
    }

    /// Finds breaking changes, and additions to operations in which the vendor does not have them.
    fn check_wire_changes(&self, edited: &Api) -> Vec<Violation> {
        let mut violations = Vec::new();
        for change in compare(self.ours, edited, Relation::Revision) {
            if change.verdict >= Verdict::BreaksOld {
                let change = change.describe(&Verbs::IMPERATIVE);
                violations.push(format!("it would be a breaking change: {change}").into());
                continue;
            }
            if self.allowed_everywhere.contains(&identify(&change)) {
                continue;
            }
            let is_allowed = |name: &&str| match self.allowed.get(&change.edit) {
                Some(operations) => operations.contains(name),
                // A side effect, such as that of defining a property which `required` already names.
                None => self.allowed.values().any(|names| names.contains(name)),
            };
            let names = change.operations.names();
            let widened: Vec<_> = names.filter(|name| !is_allowed(name)).collect();
            if widened.is_empty() {
                continue;
            }
            let (listed, others) = widened.split_at(widened.len().min(MAX_LISTED_OPERATIONS));
            let mut names = listed.join(", ");
            if !others.is_empty() {
                names += &format!(" and {} more", others.len());
            }
            let reason =
                format!("the definition is shared with {names}, where the vendor does not have it");
            violations.push(Violation::new(reason, change.edit.clone(), &change));
        }
        violations
    }

    /// Finds new differences from the vendor, and `goals` that were not reached.
    fn check_vendor_differences(&self, edited: &Api, goals: &[Goal]) -> Vec<Violation> {
        let differences = compare(edited, self.vendor, Relation::Vendor);
        let mut violations = Vec::new();
        for difference in &differences {
            let previous = self.previous.get(&identify(difference));
            if previous.is_some_and(|previous| {
                previous.in_every_use && difference.in_every_use
                    || difference.operations.is_subset(&previous.operations)
            }) {
                continue;
            }
            // An addition in the wrong place shows up as its own removal.
            let Edit { aspect, old, new } = difference.edit.clone();
            let addition = Edit {
                aspect,
                old: new,
                new: old,
            };
            let edit = difference.describe(&Verbs::IMPERATIVE);
            let reason = format!("it would add the difference: {edit}");
            violations.push(Violation::new(reason, addition, difference));
        }

        let remaining = index_differences(&differences);
        for goal in goals {
            let Some(difference) = remaining.get(&identify(goal.difference)) else {
                continue;
            };
            if goal.operations.count() == 0 || goal.operations.intersects(&difference.operations) {
                let reason = "an overlay or another keyword would hide it".to_owned();
                violations.push(Violation::new(reason, difference.edit.clone(), difference));
            }
        }
        violations
    }

    /// Fails if the crate's Rust API would break, as when a new name displaces an existing one.
    fn check_rust_api(&self, edited: &Api) -> Result<(), String> {
        let read_surface =
            |api| Surface::of(api).map_err(|bug| format!("the generator failed: {}", bug.0));
        let previous = self.surface.get_or_init(|| read_surface(self.ours));
        let changes = read_surface(edited)?.changes_since(previous.as_ref()?);
        let mut changes = changes.into_iter();
        match changes.find(|change| change.impact == Impact::Breaking) {
            Some(change) => Err(format!("it would break the Rust API: {}", change.summary)),
            None => Ok(()),
        }
    }
}

fn identify(difference: &Difference) -> Identity<'_> {
    (&difference.places, &difference.edit)
}

fn index_differences(differences: &[Difference]) -> HashMap<Identity<'_>, &Difference> {
    let differences = differences.iter();
    differences.map(|each| (identify(each), each)).collect()
}

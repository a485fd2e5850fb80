//! Merges the findings that one edit to the spec caused, and says which operations each affects.

use std::collections::{BTreeSet, HashMap};

use super::findings::{Edit, Finding};
use super::reach::{OperationSet, Reach};
use super::walk::{ScopeId, Walk};
use super::{Addition, Relation, Verdict};
use crate::ir::ModelId;

/// One thing that differs between two APIs.
pub struct Difference {
    /// Such as ``query `limit` `` or `Note.text`. Several places can share one definition. There is none for an
    /// operation's own aspects, or the API's.
    pub places: BTreeSet<String>,
    pub edit: Edit,
    pub verdict: Verdict,
    pub operations: OperationSet,
    /// Whether the place is in a named schema, and the difference holds wherever that is used.
    pub in_every_use: bool,
    /// The additions that together would remove it.
    pub additions: Vec<ScopedAddition>,
}

/// An addition, with the operations in which the vendor has it.
pub struct ScopedAddition {
    pub addition: Addition,
    pub operations: OperationSet,
}

impl Difference {
    /// The edit, after its places.
    pub fn describe(&self, verbs: &Verbs) -> String {
        let places = self.places.iter().map(|place| format!("{place}: "));
        places.collect::<String>() + &self.edit.describe(verbs)
    }
}

/// The words for the three kinds of edit.
pub struct Verbs {
    pub add: &'static str,
    pub remove: &'static str,
    pub change: &'static str,
}

impl Verbs {
    /// For an edit that is yet to be made.
    pub const IMPERATIVE: Self = Self {
        add: "add",
        remove: "remove",
        change: "change",
    };
}

impl Edit {
    /// What turns the old into the new, such as `change maximum from 100 to 50`.
    pub fn describe(&self, verbs: &Verbs) -> String {
        let aspect = &self.aspect;
        match (self.old.as_deref(), self.new.as_deref()) {
            (Some(old), Some(new)) => format!("{} {aspect} from {old} to {new}", verbs.change),
            (Some(old), None) => format!("{} {aspect} {old}", verbs.remove),
            (None, new) => format!("{} {aspect} {}", verbs.add, new.unwrap_or_default()),
        }
    }
}

struct Scoped<'a> {
    scope: ScopeId,
    finding: &'a Finding,
}

pub fn merge(walk: &Walk<'_>, relation: Relation) -> Vec<Difference> {
    let reach = Reach::new(&walk.scopes);
    let mut users: HashMap<ModelId, OperationSet> = HashMap::new();
    for (id, scope) in walk.scopes.iter().enumerate() {
        if let Some(schema) = scope.schema {
            let users = users.entry(schema).or_insert_with(|| reach.none.clone());
            users.add_all(reach.of(id));
        }
    }

    let mut differences = Vec::new();
    for group in groups(walk, relation) {
        let mut places = BTreeSet::new();
        let mut verdict = Verdict::Compatible;
        let mut operations = reach.none.clone();
        let mut schema = None;
        let mut additions = Vec::new();
        for Scoped { scope, finding } in &group {
            if !finding.at.place.is_empty() {
                places.insert(finding.at.place.clone());
            }
            verdict = verdict.and(finding.verdict);
            operations.add_all(reach.of(*scope));
            schema = schema.or(finding.at.schema);
            if let Some(addition) = &finding.addition {
                additions.push(ScopedAddition {
                    addition: addition.clone(),
                    operations: reach.of(*scope).clone(),
                });
            }
        }
        let users = schema.and_then(|schema| users.get(&schema));
        differences.push(Difference {
            places,
            edit: group[0].finding.edit.clone(),
            verdict,
            in_every_use: users.is_some_and(|users| *users == operations),
            operations,
            additions,
        });
    }
    differences
}

/// The same edit belongs to one group where it has the same place, or the same definition in the spec.
fn groups<'a>(walk: &'a Walk<'_>, relation: Relation) -> Vec<Vec<Scoped<'a>>> {
    let mut groups: Vec<Vec<Scoped>> = Vec::new();
    let mut by_place = HashMap::new();
    let mut by_definition = HashMap::new();
    for (id, scope) in walk.scopes.iter().enumerate() {
        for finding in &scope.found {
            let place = (&finding.edit, &finding.at.place);
            // A record of differences from the vendor must not change when our spec comes to share a definition.
            let definition = match (relation, finding.at.definition) {
                (Relation::Revision, Some(offset)) => Some((&finding.edit, offset)),
                _ => None,
            };
            let known = definition
                .and_then(|key| by_definition.get(&key))
                .or(by_place.get(&place));
            let index = known.copied().unwrap_or(groups.len());
            if index == groups.len() {
                groups.push(Vec::new());
            }
            groups[index].push(Scoped { scope: id, finding });
            by_place.insert(place, index);
            if let Some(key) = definition {
                by_definition.insert(key, index);
            }
        }
    }
    groups
}

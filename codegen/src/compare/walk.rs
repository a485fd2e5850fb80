//! Leads from each pair of operations through the types that they reach, and compares each pair of types once.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::discriminant;

use serde_json::Value;

use super::findings::{Finding, Findings};
use super::pair::{Pair, Pairing};
use super::remarks::{self, Targets};
use super::types::{Contents, Visit};
use super::{Apis, Relation, operations, routes, settings, types};
use crate::ir::{Api, ModelId};

/// An index into [`Walk::scopes`].
pub type ScopeId = usize;

/// An operation, the contents of a pair of types, or the API as a whole.
#[derive(Default)]
pub struct Scope {
    /// The old name of the operation that it is.
    pub operation: Option<String>,
    /// The old API's named schema whose contents it is.
    pub schema: Option<ModelId>,
    pub found: Vec<Finding>,
    /// The scopes that it leads to.
    pub children: Vec<ScopeId>,
}

#[derive(Default)]
pub struct Walk<'a> {
    pub scopes: Vec<Scope>,
    visited: HashMap<Visit, ScopeId>,
    queue: VecDeque<(ScopeId, Contents<'a>)>,
    visited_targets: HashMap<[*const Value; 2], ScopeId>,
    targets: VecDeque<(ScopeId, Targets<'a>)>,
}

pub fn walk(apis: Apis<'_>) -> Walk<'_> {
    let mut walk = Walk::default();
    let pairing = routes::pair_operations(apis);
    let whole = walk.add(Scope::default());
    walk.record(whole, operations::unpaired(apis, &pairing));
    match apis.relation {
        Relation::Revision => walk.record(whole, settings::compare(apis)),
        Relation::Vendor => walk.record(whole, types::enums_by_name(apis)),
    }
    for Pair { old, new } in pairing.pairs {
        let scope = walk.add(Scope {
            operation: Some(old.name.clone()),
            ..Scope::default()
        });
        walk.record(scope, operations::compare(apis, old, new));
    }
    while let Some((scope, contents)) = walk.queue.pop_front() {
        walk.record(scope, types::contents(apis, contents));
    }

    // A schema that was compared as a type, say for JSON, need not be listed again for XML.
    let schemas = walk.scopes.iter().filter_map(|scope| scope.schema);
    let compared: HashSet<_> = schemas
        .filter_map(|id| apis.old.models[id].schema_name.as_deref())
        .collect();
    while let Some((scope, targets)) = walk.targets.pop_front() {
        if !targets
            .schema_name
            .is_some_and(|name| compared.contains(name))
        {
            walk.record(scope, remarks::targets(apis, targets));
        }
    }
    walk
}

/// Maps each vendor model to the named schema of ours that it is compared with, or else has the name of.
pub fn find_counterparts(ours: &Api, vendor: &Api) -> HashMap<ModelId, ModelId> {
    let walk = walk(Apis {
        old: ours,
        new: vendor,
        relation: Relation::Vendor,
    });
    let mut compared: Vec<_> = walk.visited.keys().filter_map(Visit::models).collect();
    compared.sort_by_key(|pair| pair.old);
    let mut named = Pairing::new(ours.models.iter().zip(0..), vendor.models.iter().zip(0..));
    named.by_optional(|(model, _)| model.schema_name.as_ref());
    let named = named.pairs.into_iter().map(|pair| Pair {
        old: pair.old.1,
        new: pair.new.1,
    });

    let mut counterparts = HashMap::new();
    for Pair { old, new } in compared.into_iter().chain(named) {
        let (our_model, vendor_model) = (&ours.models[old], &vendor.models[new]);
        if our_model.schema_name.is_some()
            && discriminant(&our_model.kind) == discriminant(&vendor_model.kind)
        {
            counterparts.entry(new).or_insert(old);
        }
    }
    counterparts
}

impl<'a> Walk<'a> {
    fn add(&mut self, scope: Scope) -> ScopeId {
        self.scopes.push(scope);
        self.scopes.len() - 1
    }

    fn record(&mut self, scope: ScopeId, findings: Findings<'a>) {
        self.scopes[scope].found.extend(findings.found);
        for contents in findings.deferred {
            let child = self.scope_for(contents);
            self.scopes[scope].children.push(child);
        }
        for targets in findings.targets {
            let child = self.scope_for_targets(targets);
            self.scopes[scope].children.push(child);
        }
    }

    /// Queues the contents, unless they have been reached before.
    fn scope_for(&mut self, contents: Contents<'a>) -> ScopeId {
        let visit = contents.visit();
        if let Some(&scope) = self.visited.get(&visit) {
            return scope;
        }
        let scope = self.add(Scope {
            schema: contents.schema,
            ..Scope::default()
        });
        self.visited.insert(visit, scope);
        self.queue.push_back((scope, contents));
        scope
    }

    fn scope_for_targets(&mut self, targets: Targets<'a>) -> ScopeId {
        if let Some(&scope) = self.visited_targets.get(&targets.addresses()) {
            return scope;
        }
        let scope = self.add(Scope::default());
        self.visited_targets.insert(targets.addresses(), scope);
        self.targets.push_back((scope, targets));
        scope
    }
}

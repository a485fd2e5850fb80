//! Decides which operations and components go into the crate.

use std::collections::{HashMap, HashSet};

use super::ownership::operations;
use super::references::{Link, References};
use crate::diagnostic::{Faults, Kind, Owner, OwnerId, Owners, Severity, closest};
use crate::ir::LeftOut;
use crate::spec::load::tree::Node;
use crate::text::names;

struct Candidate<'a> {
    owner: OwnerId,
    method: String,
    path: &'a str,
    node: &'a Node,
}

pub struct Selection<'a> {
    /// The operations that are asked for.
    operations: Vec<Candidate<'a>>,
    /// Components that are wanted even if no operation leads to them.
    roots: Vec<OwnerId>,
    leads_to: HashMap<OwnerId, Vec<OwnerId>>,
    needed_by: HashMap<OwnerId, Vec<OwnerId>>,
    /// The parts that depend on a fault, each with that fault's text.
    pruned: HashMap<OwnerId, String>,
    kept: HashSet<OwnerId>,
    /// Whether `--only` patterns restrict the operations.
    pub is_filtered: bool,
}

impl<'a> Selection<'a> {
    /// With no `patterns`, everything is selected.
    pub fn new(
        root: &'a Node,
        references: &References<'a>,
        owners: &mut Owners,
        patterns: &[String],
        faults: &mut Faults,
    ) -> Self {
        let mut selection = Self {
            operations: Vec::new(),
            roots: vec![OwnerId::DOCUMENT],
            leads_to: HashMap::new(),
            needed_by: HashMap::new(),
            pruned: HashMap::new(),
            kept: HashSet::new(),
            is_filtered: !patterns.is_empty(),
        };
        for (path, written) in root.entries("paths") {
            if patterns.is_empty() || patterns.iter().any(|pattern| matches_path(pattern, path)) {
                selection.roots.push(written.span.owner);
            }
            let Some(item) = references.resolve(written) else {
                // Its operations are unknown, but the list of what is left out must still name it.
                selection.add_operation(path, written, "*", written, owners);
                continue;
            };
            for (verb, node) in operations(item) {
                selection.add_operation(path, written, verb, node, owners);
            }
        }
        for link in &references.needs {
            selection.add_need(link);
        }
        for link in &references.subtype_links {
            selection
                .leads_to
                .entry(link.from)
                .or_default()
                .push(link.to);
        }
        for (section, components) in root.at("components").map() {
            if patterns.is_empty() || section == "securitySchemes" {
                let all = components.map().values().map(|node| node.span.owner);
                selection.roots.extend(all);
            }
        }
        if !patterns.is_empty() {
            selection.narrow(patterns, root, faults);
        }
        selection.find_kept();
        selection
    }

    pub fn keeps(&self, owner: OwnerId) -> bool {
        self.kept.contains(&owner)
    }

    /// The owner of each operation that is kept, by its path and verb.
    pub fn kept_operations(&self) -> HashMap<(&'a str, String), OwnerId> {
        let kept = self
            .operations
            .iter()
            .filter(|operation| self.keeps(operation.owner));
        kept.map(|operation| {
            (
                (operation.path, operation.method.to_lowercase()),
                operation.owner,
            )
        })
        .collect()
    }

    /// Leaves out every part that has an error, and all that needs one. False if there was none.
    pub fn prune(&mut self, faults: &Faults) -> bool {
        let before = self.pruned.len();
        for fault in faults.iter() {
            if fault.severity != Severity::Error || fault.involves_overlay() {
                continue;
            }
            let mut pending = vec![fault.span.owner];
            while let Some(owner) = pending.pop() {
                if owner == OwnerId::DOCUMENT || self.pruned.contains_key(&owner) {
                    continue;
                }
                self.pruned.insert(owner, fault.problem.clone());
                pending.extend(self.needed_by.get(&owner).into_iter().flatten());
            }
        }
        self.find_kept();
        self.pruned.len() > before
    }

    pub fn left_out(&self) -> Vec<LeftOut> {
        let mut left_out = Vec::new();
        for operation in &self.operations {
            if let Some(reason) = self.pruned.get(&operation.owner) {
                left_out.push(LeftOut {
                    method: operation.method.clone(),
                    path: operation.path.to_owned(),
                    reason: reason.clone(),
                });
            }
        }
        left_out
    }

    fn add_operation(
        &mut self,
        path: &'a str,
        item: &Node,
        verb: &str,
        node: &'a Node,
        owners: &mut Owners,
    ) {
        let method = verb.to_uppercase();
        let owner = owners.id(Owner::Operation {
            method: method.clone(),
            path: path.to_owned(),
        });
        // If the path is a reference, the operation's text belongs to another part.
        for to in [item.span.owner, node.span.owner] {
            self.add_need(&Link { from: owner, to });
        }
        self.operations.push(Candidate {
            owner,
            method,
            path,
            node,
        });
    }

    fn add_need(&mut self, link: &Link) {
        self.leads_to.entry(link.from).or_default().push(link.to);
        self.needed_by.entry(link.to).or_default().push(link.from);
    }

    fn narrow(&mut self, patterns: &[String], root: &Node, faults: &mut Faults) {
        for pattern in patterns {
            if self
                .operations
                .iter()
                .any(|operation| operation.matches(pattern))
            {
                continue;
            }
            let paths = self.operations.iter().map(|operation| operation.path);
            let ids = self
                .operations
                .iter()
                .filter_map(|operation| operation.node.text("operationId"));
            let help = match closest(pattern, paths.chain(ids)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "give an operation's id, the start of one followed by `*`, or the first segments of a path".into(),
            };
            let span = root.get("paths").unwrap_or(root).key_span;
            let problem = format!("`--only {pattern}` matches no operation");
            faults.add(span, problem, help).kind = Kind::UnmatchedPattern(pattern.clone());
        }
        self.operations
            .retain(|operation| patterns.iter().any(|pattern| operation.matches(pattern)));
    }

    fn find_kept(&mut self) {
        self.kept.clear();
        let mut pending = self.roots.clone();
        pending.extend(self.operations.iter().map(|operation| operation.owner));
        while let Some(owner) = pending.pop() {
            if !self.pruned.contains_key(&owner) && self.kept.insert(owner) {
                pending.extend(self.leads_to.get(&owner).into_iter().flatten());
            }
        }
    }
}

impl Candidate<'_> {
    fn matches(&self, pattern: &str) -> bool {
        if pattern.starts_with('/') {
            return matches_path(pattern, self.path);
        }
        let Some(id) = self.node.text("operationId") else {
            return false;
        };
        // The method's name will do too, since that is what users see.
        [id, &names::snake(id, &[])]
            .iter()
            .any(|id| match pattern.strip_suffix('*') {
                Some(start) => id.starts_with(start),
                None => *id == pattern,
            })
    }
}

/// Whole segments must match, so that `/pet` does not bring in `/petitions`.
fn matches_path(pattern: &str, path: &str) -> bool {
    if let Some(start) = pattern.strip_suffix('*') {
        return path.starts_with(start);
    }
    let Some(rest) = path.strip_prefix(pattern.trim_end_matches('/')) else {
        return false;
    };
    rest.is_empty() || rest.starts_with(['/', '?', ':', '.'])
}

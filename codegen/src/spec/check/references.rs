//! Follows every `$ref` once, and finds the schemas that inherit from a discriminator.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::grammar::SCHEMA;
use crate::diagnostic::{Fault, Faults, OwnerId};
use crate::spec::inline::MAX_HOPS;
use crate::spec::load::tree::{Node, NodeId, pointer_steps};

/// One part of the spec that refers to another.
pub struct Link {
    pub from: OwnerId,
    pub to: OwnerId,
}

#[derive(Default)]
pub struct References<'a> {
    /// What the `$ref` in each node leads to, if that is of the right kind.
    targets: IndexMap<NodeId, &'a Node>,
    /// The schemas that each parent with a discriminator stands for.
    subtypes: HashMap<NodeId, Vec<&'a Node>>,
    /// `from` cannot do without `to`.
    pub needs: Vec<Link>,
    /// `from` is a parent, and `to` one of its subtypes.
    pub subtype_links: Vec<Link>,
}

impl<'a> References<'a> {
    pub fn new(root: &'a Node, faults: &mut Faults) -> Self {
        let mut references = Self::default();
        let mut referring = Vec::new();
        let mut parents = Vec::new();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            if node.role.is_some() && node.text("$ref").is_some() {
                references.follow(root, node, faults);
                referring.push(node);
            }
            if is_parent(node) {
                parents.push(node);
            }
            pending.extend(node.map().values().chain(node.list()).rev());
        }
        for node in referring {
            references.check_chain(node, faults);
        }
        references.find_subtypes(root, &parents);
        references
    }

    /// What the `$ref` in `node` leads to.
    pub fn target(&self, node: &Node) -> Option<&'a Node> {
        self.targets.get(&node.id()).copied()
    }

    /// The end of any chain of references from `node`. `None` if a fault is in the way.
    pub fn resolve(&self, mut node: &'a Node) -> Option<&'a Node> {
        for _ in 0..MAX_HOPS {
            if node.is_faulty() {
                return None;
            }
            if !node.has("$ref") {
                return Some(node);
            }
            node = self.target(node)?;
        }
        None
    }

    pub fn subtypes(&self, parent: &Node) -> &[&'a Node] {
        self.subtypes.get(&parent.id()).map_or(&[], Vec::as_slice)
    }

    fn follow(&mut self, root: &'a Node, node: &Node, faults: &mut Faults) {
        let reference = node.at("$ref");
        let Some(steps) = pointer_steps(&reference.text) else {
            let problem = "a reference must start with `#/`, or with the path of a file";
            let help = "write it like `#/components/schemas/Name` or `./name.yaml`";
            faults.add(reference.span, problem, help);
            return;
        };

        let mut target = root;
        for (index, step) in steps.iter().enumerate() {
            if target.is_faulty() {
                break;
            }
            let Some(child) = target.child(step) else {
                let place: String = steps[..index]
                    .iter()
                    .map(|step| format!("/{step}"))
                    .collect();
                let problem = format!("there is no `{step}` in `#{place}`");
                let known = target.map().keys().map(String::as_str);
                faults.misspelt(reference.span, problem, step, known);
                return;
            };
            target = child;
        }
        self.needs.push(Link {
            from: node.span.owner,
            to: target.span.owner,
        });
        if target.is_faulty() {
            return;
        }
        if target.role != node.role {
            let problem = format!(
                "this needs {}, but refers to {}",
                node.role.unwrap_or_default(),
                target.role.unwrap_or("something else")
            );
            faults.add(
                reference.span,
                problem,
                "refer to the matching section of `components`",
            );
            return;
        }
        self.targets.insert(node.id(), target);
    }

    fn check_chain(&self, start: &'a Node, faults: &mut Faults) {
        let span = start.at("$ref").span;
        let mut passed = Vec::new();
        let mut node = start;
        while passed.len() < MAX_HOPS {
            passed.push(node.id());
            let Some(next) = self.target(node) else {
                return;
            };
            if next.id() == start.id() {
                let help = "write the definition out in one place";
                faults.add(span, "this reference leads back to itself", help);
                return;
            }
            // The references that form the cycle report it.
            if passed.contains(&next.id()) {
                return;
            }
            node = next;
        }
        let problem = format!("this starts a chain of {MAX_HOPS} references or more");
        faults.push(Fault::limit(
            span,
            problem,
            "refer to the definition directly",
        ));
    }

    fn find_subtypes(&mut self, root: &'a Node, parents: &[&'a Node]) {
        let mut children = HashMap::<NodeId, Vec<&Node>>::new();
        for (_, schema) in root.at("components").entries("schemas") {
            let mut bases: Vec<_> = schema.items("allOf").iter().collect();
            if schema.has("properties") {
                bases.push(schema);
            }
            for base in bases.into_iter().filter_map(|base| self.target(base)) {
                children.entry(base.id()).or_default().push(schema);
            }
        }
        for parent in parents {
            let mut subtypes = IndexMap::new();
            for (_, target) in parent.at("discriminator").entries("mapping") {
                if let Some(mapped) = mapped_schema(root, &target.text) {
                    subtypes.insert(mapped.id(), mapped);
                }
            }
            let mut generation = vec![*parent];
            let mut seen = std::collections::HashSet::from([parent.id()]);
            while let Some(ancestor) = generation.pop() {
                for child in children.get(&ancestor.id()).into_iter().flatten() {
                    if seen.insert(child.id()) {
                        subtypes.insert(child.id(), *child);
                        generation.push(child);
                    }
                }
            }
            // Subtypes often repeat their parent's discriminator, which makes none of them a parent.
            if seen.len() == 1
                && (parent.has("allOf") || subtypes.keys().all(|id| *id == parent.id()))
            {
                continue;
            }
            for subtype in subtypes.values() {
                self.subtype_links.push(Link {
                    from: parent.span.owner,
                    to: subtype.span.owner,
                });
            }
            self.subtypes
                .insert(parent.id(), subtypes.into_values().collect());
        }
    }
}

fn is_parent(node: &Node) -> bool {
    node.role == Some(SCHEMA.name)
        && node.at("discriminator").text("propertyName").is_some()
        && !node.has("oneOf")
        && !node.has("anyOf")
}

/// What a value in a discriminator's `mapping` names: a reference, or a schema by its key.
pub fn mapped_schema<'a>(root: &'a Node, target: &str) -> Option<&'a Node> {
    let by_name = root.at("components").at("schemas").get(target);
    root.lookup(target)
        .or(by_name)
        .filter(|node| node.role == Some(SCHEMA.name))
}

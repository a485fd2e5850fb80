//! Marks every position in the tree with the part of the spec that it belongs to.

use super::grammar::VERBS;
use crate::diagnostic::{Owner, OwnerId, Owners};
use crate::spec::load::tree::{Map, Node, Value};

pub fn assign(root: &mut Node, owners: &mut Owners) {
    if let Some(paths) = entries_under(root, "paths") {
        for (path, item) in paths {
            assign_path(path, item, owners);
        }
    }
    let Some(sections) = entries_under(root, "components") else {
        return;
    };
    for (section, node) in sections {
        let Value::Map(components) = &mut node.value else {
            continue;
        };
        for (name, component) in components.iter_mut() {
            let owner = Owner::Component {
                section: section.clone(),
                name: name.clone(),
            };
            mark(component, owners.id(owner));
        }
    }
}

fn entries_under<'a>(root: &'a mut Node, key: &str) -> Option<&'a mut Map> {
    let Value::Map(root) = &mut root.value else {
        return None;
    };
    match &mut root.get_mut(key)?.value {
        Value::Map(entries) => Some(entries),
        _ => None,
    }
}

fn assign_path(path: &str, item: &mut Node, owners: &mut Owners) {
    mark(item, owners.id(Owner::Path(path.to_owned())));
    let Value::Map(entries) = &mut item.value else {
        return;
    };
    let mut assign_operation = |verb: &str, operation: &mut Node| {
        let owner = Owner::Operation {
            method: verb.to_uppercase(),
            path: path.to_owned(),
        };
        mark(operation, owners.id(owner));
    };
    for (key, node) in entries.iter_mut() {
        if VERBS.contains(&key.as_str()) {
            assign_operation(key, node);
        } else if key == "additionalOperations" {
            for (verb, operation) in node.map_mut().into_iter().flatten() {
                assign_operation(verb, operation);
            }
        }
    }
}

/// The operations of a path in the order of the text, each with its verb as that is written.
pub fn operations(path: &Node) -> Vec<(&str, &Node)> {
    let mut operations = Vec::new();
    for (key, node) in path.map() {
        if VERBS.contains(&key.as_str()) {
            operations.push((key.as_str(), node));
        } else if key == "additionalOperations" {
            operations.extend(path.entries(key));
        }
    }
    operations
}

fn mark(node: &mut Node, owner: OwnerId) {
    node.change_spans(&|span| span.owner = owner);
}

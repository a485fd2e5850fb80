//! Mends the mistakes that have one reading, and leaves a fault on each.
//!
//! A strict run reports that fault and none that would follow from it. A lenient run goes on.
//! Repairs that need a value's type are made in `lower`.

mod references;

use super::check::grammar::{self, Shape};
use super::load::budget::Budget;
use super::load::tree::{Node, Value};
use super::walk::{Outcome, Position, walk};
use crate::diagnostic::{Fault, closest};

pub fn repair(root: &mut Node, copies: &mut Budget) -> Outcome {
    let mut references = Vec::new();
    walk(root, Position::ROOT, &mut |node, position| {
        references.extend(references::Misplaced::at(node, position));
        match position.shape {
            Shape::OrRef(object) if object.is(&grammar::PATH) => {
                unknown_verbs(node);
                nameless_parameters(node);
            }
            Shape::Object(object) if object.is(&grammar::OPERATION) => {
                nameless_parameters(node);
                empty_body(node);
            }
            _ => {}
        }
        Ok(())
    })?;
    references::repair(root, references, copies)
}

/// Such an operation cannot be kept. As an operation with an error, it is at least listed.
fn unknown_verbs(path: &mut Node) {
    let is_operation = |node: &Node| {
        let mut keys = node.map().keys();
        node.is_map()
            && (node.map().is_empty() || keys.any(|key| grammar::OPERATION.key(key).is_some()))
    };
    let Some(entries) = path.map_mut() else {
        return;
    };
    let is_unknown = |key: &String, node: &mut Node| {
        grammar::PATH.key(key).is_none() && !key.starts_with("x-") && is_operation(node)
    };
    let unknown: Vec<_> = entries.extract_if(.., is_unknown).collect();
    for (verb, mut operation) in unknown {
        let method = verb.to_uppercase();
        let help = match closest(&verb, grammar::PATH.key_names()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                format!("if it is a method, write it as `additionalOperations: {{{method}: ...}}`")
            }
        };
        let problem = format!("unknown keyword `{verb}` in a path");
        operation
            .faults
            .push(Fault::new(operation.key_span, problem, help));
        operation.value = Value::Faulty;
        if let Some(others) = path.section("additionalOperations") {
            others.insert(&method, operation);
        }
    }
}

/// Converters make these of the empty rows of a table. No call needs one.
fn nameless_parameters(holder: &mut Node) {
    let Some(list) = holder.get_mut("parameters") else {
        return;
    };
    let Value::List(parameters) = &mut list.value else {
        return;
    };
    let is_nameless =
        |parameter: &mut Node| parameter.text("name") == Some("") && !parameter.is_set("required");
    for parameter in parameters.extract_if(.., is_nameless) {
        let mut fault = Fault::new(
            parameter.span,
            "this parameter has an empty name",
            "remove it",
        );
        fault.slip("parameters with no name");
        list.faults.push(fault);
    }
}

/// An optional body that can be nothing is never sent.
fn empty_body(operation: &mut Node) {
    let body = operation.at("requestBody");
    let content = body.at("content");
    if content.is_map() && content.map().is_empty() && !body.is_set("required") {
        let help = "add `application/json`, or remove the body";
        let mut fault = Fault::new(content.span, "this request body has no media type", help);
        fault.slip("bodies with no media type");
        operation.faults.push(fault);
        operation.remove("requestBody");
    }
}

//! Rewrites a Swagger 2.0 document as OpenAPI 3.1, with every node keeping its position.
//!
//! What it does not know stays where it is, for the check stage to report.

mod operations;
mod parameters;
mod settings;

use std::collections::HashMap;

use super::check::grammar::{self, Shape};
use super::files::Section;
use super::inline;
use super::load::budget::Budget;
use super::load::tree::{Node, pointer_of, pointer_steps};
use super::walk::{Outcome, Position, walk};
use crate::diagnostic::{Fault, closest};
use operations::{Converter, MediaTypes};

/// The sections that move under `components`, with their names there.
const SECTIONS: [(&str, &str); 4] = [
    ("definitions", "schemas"),
    ("parameters", "parameters"),
    ("responses", "responses"),
    ("securityDefinitions", "securitySchemes"),
];

/// Does nothing to a document of another version.
pub fn rewrite(root: &mut Node, copies: &mut Budget) -> Outcome {
    if root.has("openapi") {
        return Ok(());
    }
    let Some(version) = root.remove("swagger") else {
        return Ok(());
    };
    if !matches!(version.text.trim(), "2" | "2.0") {
        let problem = format!("Swagger `{}` is not supported; 2.0 is", version.text);
        return Err(Fault::new(version.span, problem, "write `swagger: '2.0'`").into());
    }
    root.insert("openapi", version.derive_text("3.1.0"));

    refuse_misspelt(
        root,
        &[
            "host",
            "basePath",
            "schemes",
            "consumes",
            "produces",
            "definitions",
            "securityDefinitions",
        ],
    );
    refuse_dangling(root)?;
    let targets = referred_parts(root, copies)?;
    let host = settings::take_host(root);
    let mut converter = Converter {
        defaults: MediaTypes::take(root, &MediaTypes::default()),
        host,
        targets,
        moves: HashMap::new(),
        copies,
    };
    let bodies = converter.shared_parts(root)?;
    converter.paths(root)?;
    for scheme in root
        .get_mut("securityDefinitions")
        .into_iter()
        .flat_map(Node::children_mut)
    {
        settings::security_scheme(scheme);
    }

    let mut moves = converter.moves;
    for (old, new) in SECTIONS {
        if let Some(section) = root.remove(old) {
            moves.insert(format!("#/{old}"), format!("#/components/{new}"));
            add_components(root, new, section);
        }
    }
    add_components(root, "requestBodies", bodies);
    walk(root, Position::ROOT, &mut |node, position| {
        if let Some(reference) = node.get_mut("$ref") {
            follow_move(reference, &moves);
        }
        if matches!(position.shape, Shape::Schema | Shape::SchemaOrFlag) {
            schema(node);
        }
        Ok(())
    })
}

/// The check stage knows none of Swagger's own `keys`, and would take a misspelt one for harmless.
fn refuse_misspelt(holder: &mut Node, keys: &[&str]) {
    let mut faults = Vec::new();
    if let Some(map) = holder.map_mut() {
        map.retain(|key, node| {
            let is_known =
                keys.contains(&key.as_str()) || key == "$schema" || key.starts_with("x-");
            let Some(meant) = closest(key, keys.iter().copied()).filter(|_| !is_known) else {
                return true;
            };
            let problem = format!("unknown keyword `{key}`");
            faults.push(Fault::new(
                node.key_span,
                problem,
                format!("did you mean `{meant}`?"),
            ));
            false
        });
    }
    holder.faults.append(&mut faults);
}

/// The check stage would name the place that a section has moved to, which the author never wrote.
fn refuse_dangling(root: &mut Node) -> Outcome {
    let mut references = Vec::new();
    walk(root, Position::ROOT, &mut |node, position| {
        if Section::of(position.shape).is_some() {
            references.extend(node.get("$ref").cloned());
        }
        Ok(())
    })?;
    let mut dangling = HashMap::new();
    for reference in references {
        // What is under `components` may be there once the sections have moved.
        if let Some(steps) = pointer_steps(&reference.text).filter(|steps| steps[0] != "components")
            && let Err(fault) = inline::require(root, "", &steps, reference.span)
        {
            dangling.insert(reference.span, *fault);
        }
    }
    walk(root, Position::ROOT, &mut |node, _| {
        if let Some(fault) = node.get("$ref").and_then(|text| dangling.get(&text.span)) {
            inline::refuse(node, fault.clone());
        }
        Ok(())
    })
}

/// The parameters and responses that references lead to, as they were written.
fn referred_parts(
    root: &mut Node,
    copies: &mut Budget,
) -> Result<HashMap<String, Node>, Box<Fault>> {
    let mut references = HashMap::new();
    walk(root, Position::ROOT, &mut |node, position| {
        if let (Shape::OrRef(object), Some(reference)) = (position.shape, node.get("$ref"))
            && (object.is(&grammar::PARAMETER) || object.is(&grammar::RESPONSE))
            && !reference.text.starts_with("#/definitions/")
        {
            references.insert(reference.text.clone(), reference.clone());
        }
        Ok(())
    })?;
    let mut targets = HashMap::new();
    for (text, reference) in references {
        if let Some(target) = inline::resolve(root, &reference, copies)?
            && !target.has("$ref")
        {
            targets.insert(text, target);
        }
    }
    Ok(targets)
}

/// Some documents have `components` already.
fn add_components(root: &mut Node, name: &str, mut section: Node) {
    let Some(components) = root.section("components") else {
        return;
    };
    if let (Some(mut own), Some(entries)) = (components.remove(name), section.map_mut()) {
        entries.extend(own.map_mut().into_iter().flat_map(|own| own.drain(..)));
    }
    components.insert(name, section);
}

fn follow_move(reference: &mut Node, moves: &HashMap<String, String>) {
    /// A schema in a response of an operation.
    const DEEPEST_MOVE: usize = 6;
    let steps = pointer_steps(&reference.text).unwrap_or_default();
    for length in (1..=steps.len().min(DEEPEST_MOVE)).rev() {
        if let Some(new) = moves.get(&pointer_of("#", &steps[..length])) {
            reference.text = pointer_of(new, &steps[length..]);
            return;
        }
    }
}

fn schema(schema: &mut Node) {
    if let Some(nullable) = schema.remove("x-nullable") {
        schema.insert("nullable", nullable);
    }
    if let Some(property) = schema
        .get_mut("discriminator")
        .filter(|node| node.as_text().is_some())
    {
        *property = property.derive_map([("propertyName", property.clone())]);
    }
    if schema.text("type") == Some("file") {
        schema.insert("format", schema.at("type").derive_text("binary"));
        schema.insert("type", schema.at("type").derive_text("string"));
    }
}

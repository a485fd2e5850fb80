//! References to the wrong section of `components`, such as a response where a schema is meant.

use std::collections::HashMap;

use crate::diagnostic::Fault;
use crate::spec::files::Section;
use crate::spec::inline;
use crate::spec::load::budget::Budget;
use crate::spec::load::tree::{Node, pointer_steps, pointer_to};
use crate::spec::walk::{Outcome, Position, walk};

const SCHEMA_MARKS: [&str; 6] = ["type", "properties", "items", "allOf", "oneOf", "anyOf"];

#[derive(PartialEq, Eq, Hash)]
pub struct Misplaced {
    reference: String,
    expected: Section,
    /// The section that it names instead.
    section: String,
    name: String,
}

impl Misplaced {
    pub fn at(node: &Node, position: Position) -> Option<Self> {
        let reference = node.text("$ref")?;
        let expected = Section::of(position.shape)?;
        if reference
            .strip_prefix("#/components/")?
            .starts_with(expected.name())
        {
            return None;
        }
        let [_, section, name] = pointer_steps(reference)?.try_into().ok()?;
        Some(Self {
            reference: reference.to_owned(),
            expected,
            section,
            name,
        })
    }

    /// Where it would be in the right section.
    fn proper_pointer(&self) -> String {
        pointer_to(&self.expected.pointer(false), &self.name)
    }
}

/// What the author meant.
enum Reading {
    /// Another place.
    Pointer(String),
    /// The part itself, which is filed in the wrong section.
    Misfiled(Node),
    /// JSON with the schema that is referred to.
    JsonContent,
}

pub fn repair(root: &mut Node, found: Vec<Misplaced>, copies: &mut Budget) -> Outcome {
    if found.is_empty() {
        return Ok(());
    }
    let mut readings = HashMap::new();
    for misplaced in found {
        if readings.contains_key(&misplaced) {
            continue;
        }
        let reading = read(root, &misplaced);
        if let Some(Reading::Misfiled(part)) = &reading {
            let copy = copies.copy(part, 0, part.span)?;
            if let Some(section) = misplaced.expected.create(root, false) {
                section.insert(&misplaced.name, copy);
            }
        }
        readings.insert(misplaced, reading);
    }
    walk(root, Position::ROOT, &mut |node, position| {
        if let Some(misplaced) = Misplaced::at(node, position)
            && let Some(Some(reading)) = readings.get(&misplaced)
        {
            mend(node, &misplaced, reading);
        }
        Ok(())
    })
}

fn read(root: &Node, misplaced: &Misplaced) -> Option<Reading> {
    let proper = misplaced.proper_pointer();
    let is_name_taken = root.lookup(&proper).is_some();
    let Some((pointer, target)) = inline::chain_end(root, &misplaced.reference) else {
        return is_name_taken.then_some(Reading::Pointer(proper));
    };
    let is_schema = SCHEMA_MARKS.iter().any(|key| target.has(key));
    let has_content = target.at("content").is_map() && !is_schema;
    let is_parameter = target.text("name").is_some() && target.text("in").is_some();
    let misfiled = |part: Node| (!is_name_taken).then_some(Reading::Misfiled(part));
    match misplaced.expected {
        Section::Schemas if has_content => only_schema(target, &pointer).map(Reading::Pointer),
        Section::Schemas if is_parameter && target.has("schema") => {
            Some(Reading::Pointer(format!("{pointer}/schema")))
        }
        Section::Schemas if pointer.starts_with("#/components/schemas/") => {
            Some(Reading::Pointer(pointer))
        }
        Section::Schemas if is_schema && !is_parameter => misfiled(target.clone()),
        Section::Schemas if misplaced.section == "headers" => {
            misfiled(target.get("schema")?.clone())
        }
        Section::Parameters if is_parameter => misfiled(target.clone()),
        Section::RequestBodies | Section::Responses if has_content && !is_parameter => {
            let mut part = target.derive_map([("content", target.at("content").clone())]);
            if let Some(description) = target.get("description") {
                part.insert("description", description.clone());
            }
            misfiled(part)
        }
        Section::RequestBodies | Section::Responses if misplaced.section == "schemas" => {
            // With a namesake in the right section, either could be meant.
            (!is_name_taken).then_some(Reading::JsonContent)
        }
        _ => None,
    }
}

/// The pointer to the schema of a body or response, unless its media types disagree on that.
fn only_schema(holder: &Node, pointer: &str) -> Option<String> {
    let mut typed = holder
        .entries("content")
        .filter(|(_, media)| media.has("schema"));
    let (media_type, first) = typed.next()?;
    let schema = first.at("schema").to_json();
    if typed.any(|(_, other)| other.at("schema").to_json() != schema) {
        return None;
    }
    Some(pointer_to(&format!("{pointer}/content"), media_type) + "/schema")
}

fn mend(node: &mut Node, misplaced: &Misplaced, reading: &Reading) {
    let reference = node.at("$ref").clone();
    let expected = misplaced.expected;
    let help = match reading {
        Reading::Pointer(pointer) => {
            node.insert("$ref", reference.derive_text(pointer));
            format!("refer to `{pointer}`")
        }
        Reading::Misfiled(_) => {
            let proper = misplaced.proper_pointer();
            node.insert("$ref", reference.derive_text(&proper));
            format!("write it under `{proper}`, and refer to that")
        }
        Reading::JsonContent => {
            let schema = reference.derive_map([("$ref", reference.clone())]);
            let json = reference.derive_map([("schema", schema)]);
            let content = reference.derive_map([("application/json", json)]);
            inline::replace(node, reference.derive_map([("content", content)]));
            "put the reference under `content: {application/json: {schema: ...}}`".to_owned()
        }
    };
    let problem = format!(
        "this needs one of the `{}`, but refers to the `{}`",
        expected.name(),
        misplaced.section
    );
    let mut fault = Fault::new(reference.span, problem, help);
    fault.slip("references to the wrong section");
    node.faults.push(fault);
}

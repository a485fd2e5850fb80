//! Rewrites what OpenAPI 3.2 adds, where 3.1 can say the same, and refuses the rest by name.
//!
//! Its operations stay as they are, and so does `itemSchema`.

use std::collections::HashSet;

use super::check::grammar::{self, Shape, VERBS};
use super::files::name_in_reference;
use super::inline;
use super::load::tree::{Node, Value, pointer_to};
use super::walk::{Outcome, Position, walk};
use crate::diagnostic::Fault;

pub fn rewrite(root: &mut Node) -> Outcome {
    let non_objects = query_strings_of_other_types(root)?;
    walk(root, Position::ROOT, &mut |node, position| {
        let outcome = match position.shape {
            Shape::OrRef(object) if object.is(&grammar::PATH) => {
                additional_operations(node);
                Ok(())
            }
            Shape::OrRef(object) if object.is(&grammar::PARAMETER) => {
                query_string(node, &non_objects)
            }
            Shape::Schema | Shape::SchemaOrFlag => default_mapping(node),
            _ => Ok(()),
        };
        if let Err(fault) = outcome {
            node.faults.push(*fault);
            node.value = Value::Faulty;
        }
        Ok(())
    })
}

fn additional_operations(path: &mut Node) {
    let operations = path.get_mut("additionalOperations").and_then(Node::map_mut);
    for (method, operation) in operations.into_iter().flatten() {
        let is_allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || "-_".contains(c);
        let key = method.to_lowercase();
        let help = if VERBS.contains(&key.as_str()) {
            format!("write it under the path's own `{key}`")
        } else if method == "CONNECT" {
            "remove it; a tunnel is no call".to_owned()
        } else if method.is_empty() || !method.chars().all(is_allowed) {
            "write it in capitals, digits, `-` and `_`".to_owned()
        } else {
            continue;
        };
        let problem = format!("the method `{method}` is not supported in `additionalOperations`");
        operation
            .faults
            .push(Fault::new(operation.key_span, problem, help));
        operation.value = Value::Faulty;
    }
}

/// The references with which a `querystring` names a schema that has no fields.
fn query_strings_of_other_types(root: &mut Node) -> Result<HashSet<String>, Box<Fault>> {
    let mut references = HashSet::new();
    walk(root, Position::ROOT, &mut |node, _| {
        if node.text("in") == Some("querystring") {
            for (_, media) in node.entries("content") {
                references.extend(media.at("schema").text("$ref").map(str::to_owned));
            }
        }
        Ok(())
    })?;
    references.retain(|reference| {
        inline::chain_end(root, reference).is_some_and(|(_, schema)| !has_fields(schema))
    });
    Ok(references)
}

fn has_fields(schema: &Node) -> bool {
    const MARKS: [&str; 5] = [
        "properties",
        "additionalProperties",
        "allOf",
        "oneOf",
        "anyOf",
    ];
    match schema.get("type") {
        Some(types) => types
            .list()
            .iter()
            .chain([types])
            .any(|name| name.text == "object"),
        None => MARKS.iter().any(|key| schema.has(key)),
    }
}

/// A form as the whole query is what an exploded object in the query gives.
fn query_string(parameter: &mut Node, non_objects: &HashSet<String>) -> Outcome {
    if parameter.text("in") != Some("querystring") {
        return Ok(());
    }
    let place = parameter.at("in").clone();
    let content = parameter.remove("content").unwrap_or_default();
    let form = content.map().iter().find(|(media_type, media)| {
        let schema = media.at("schema");
        media_type.starts_with("application/x-www-form-urlencoded")
            && media.at("encoding").map().is_empty()
            && (!schema.has("type") || has_fields(schema))
            && !non_objects.contains(&schema.at("$ref").text)
    });
    let Some((_, form)) = form else {
        let problem =
            "`in: querystring` is supported only for an object as a form, with no `encoding`";
        let help = "describe the query with parameters that have `in: query`";
        return Err(Fault::new(place.span, problem, help).into());
    };
    let mut schema = form
        .get("schema")
        .cloned()
        .unwrap_or_else(|| form.derive_map([]));
    if !schema.has("$ref") {
        schema.insert("type", place.derive_text("object"));
    }
    parameter.insert("schema", schema);
    parameter.insert("in", place.derive_text("query"));
    Ok(())
}

/// A tag that may be anything or absent makes no enum. So each member is made valid for its own
/// tags alone, and the default for all others, and the union is then read as one with no tag.
fn default_mapping(schema: &mut Node) -> Outcome {
    let Some(default) = schema.at("discriminator").get("defaultMapping").cloned() else {
        return Ok(());
    };
    let mut discriminator = schema.remove("discriminator").unwrap_or_default();
    let list = if schema.has("oneOf") {
        "oneOf"
    } else {
        "anyOf"
    };
    let members = schema.items(list);
    if members.is_empty()
        || !members.iter().all(|member| member.has("$ref"))
        || !discriminator.has("propertyName")
    {
        let problem =
            "`defaultMapping` is supported only beside a `oneOf` or `anyOf` of references";
        let help = "list the schemas under `oneOf`, each as a `$ref`, and give `propertyName`";
        return Err(Fault::new(default.key_span, problem, help).into());
    }
    let mut members = members.to_vec();
    let default_target = as_reference(&default.text);
    if !members
        .iter()
        .any(|member| member.at("$ref").text == default_target)
    {
        let mut reference = default.derive_text(&default_target);
        reference.faults = default.faults;
        members.push(reference.derive_map([("$ref", reference.clone())]));
    }

    let property = discriminator.remove("propertyName").unwrap_or_default();
    let mut other_tags = Vec::new();
    for member in &mut members {
        if member.at("$ref").text != default_target {
            let tags = tags_of(member.at("$ref"), discriminator.at("mapping"));
            other_tags.extend(tags.iter().cloned());
            // Under two `not`s it is a condition that adds nothing to the member's type.
            member.insert(
                "not",
                property.derive_map([("not", has_tag(&property, tags))]),
            );
        }
    }
    for member in &mut members {
        if member.at("$ref").text == default_target {
            member.insert("not", has_tag(&property, std::mem::take(&mut other_tags)));
        }
    }
    schema.insert(list, schema.at(list).derive(Value::List(members)));
    Ok(())
}

fn as_reference(target: &str) -> String {
    if target.contains(['#', '/']) {
        return target.to_owned();
    }
    pointer_to("#/components/schemas", target)
}

/// Those that are mapped to it, and its name unless that is mapped to another.
fn tags_of(reference: &Node, mapping: &Node) -> Vec<Node> {
    let mut tags = Vec::new();
    for (tag, target) in mapping.map() {
        if as_reference(&target.text) == reference.text {
            tags.push(target.derive_text(tag));
        }
    }
    if let Some(name) = name_in_reference(&reference.text).filter(|name| !mapping.has(name)) {
        tags.push(reference.derive_text(name));
    }
    tags
}

fn has_tag(property: &Node, tags: Vec<Node>) -> Node {
    let values = property.derive_map([("enum", property.derive(Value::List(tags)))]);
    property.derive_map([
        ("required", property.clone().into_list()),
        (
            "properties",
            property.derive_map([(property.text.as_str(), values)]),
        ),
    ])
}

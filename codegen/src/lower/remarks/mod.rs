//! Collects all that a spec says and the other stages pass over, as [`Remark`]s.
//!
//! The lists here name the keys that *are* acted on. So a key that the grammar gains is listed by `diff` at once.

mod operations;
mod values;

pub use operations::{of_document, of_operation};
pub use values::referred;
use values::{is_prose, normalize};

use super::schema::View;
use crate::ir::{Remark, Shape};
use crate::spec::load::tree::{self, Node};

/// The keywords of a schema that its type holds, or that say nothing of a value.
const IN_TYPE: &[&str] = &[
    "$ref",
    "allOf",
    "discriminator",
    "type",
    "format",
    "nullable",
    "enum",
    "default",
    "pattern",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "properties",
    "readOnly",
    "writeOnly",
    "deprecated",
    "$defs",
    "definitions",
    "$schema",
    "$id",
    "$anchor",
];

/// What holds the items of a list, or the unnamed fields of an object.
#[derive(Clone, Copy, PartialEq)]
enum Entries {
    Typed,
    Untyped,
}

/// The keywords of a value that have no effect on the `shape` that it got.
pub fn of_value(view: &View<'_>, shape: &Shape) -> Vec<Remark> {
    let entries = if view.has_prefix_items() || view.has_pattern_properties() {
        Entries::Untyped
    } else {
        Entries::Typed
    };
    // A union of plain strings is a string, and its members have no types.
    let has_members = matches!(shape, Shape::Model(_));
    let is_typed = |list: &Node| {
        let is_open = view.choices.iter().any(|choice| choice.id == list.id());
        has_members && is_open
    };
    keywords(view, entries, is_typed)
}

fn keywords(view: &View<'_>, entries: Entries, is_typed: impl Fn(&Node) -> bool) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for schema in view.schemas() {
        for (keyword, value) in schema.node.map() {
            let is_acted_on = match keyword.as_str() {
                "items" | "additionalProperties" => {
                    entries == Entries::Typed && flag(value) != Some(false)
                }
                "oneOf" | "anyOf" => {
                    let mut lists = schema.alternatives.iter();
                    lists.any(|list| list.id == value.id() && list.is_merged)
                        || view.chosen.contains(&value.id())
                        || is_typed(value)
                }
                // Each member of a union is merged with these, and has remarks of its own.
                "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
                    view.is_union() || view.json_type().is_some()
                }
                "required" => {
                    remarks.extend(required_without_field(view, value));
                    true
                }
                keyword => IN_TYPE.contains(&keyword) || is_prose(keyword),
            };
            if !is_acted_on && !is_default(keyword, value) {
                remarks.push(remark("", keyword, value));
            }
        }
    }
    remarks
}

/// The names that nothing makes a caller give, such as the keys that a map must have.
fn required_without_field(view: &View<'_>, names: &Node) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for name in names.list() {
        let mut schemas = view.schemas();
        if !view.is_union() && schemas.all(|schema| schema.property(&name.text).is_none()) {
            remarks.push(remark("", "required", name));
        }
    }
    remarks
}

/// Whether leaving the key out would mean the same. As a schema, `true` allows all and `false` nothing.
fn is_default(key: &str, value: &Node) -> bool {
    match key {
        "uniqueItems" | "allowEmptyValue" | "allowReserved" | "deprecated" => {
            flag(value) == Some(false)
        }
        "additionalProperties"
        | "additionalItems"
        | "unevaluatedProperties"
        | "unevaluatedItems"
        | "propertyNames" => flag(value) == Some(true),
        _ => false,
    }
}

fn flag(node: &Node) -> Option<bool> {
    match node.value {
        tree::Value::Flag(flag) => Some(flag),
        _ => None,
    }
}

fn other_keys(place: &str, object: &Node, acted_on: &[&str]) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for (key, value) in object.map() {
        if !acted_on.contains(&key.as_str()) && !is_prose(key) && !is_default(key, value) {
            remarks.push(remark(place, key, value));
        }
    }
    remarks
}

/// One remark for each entry of a map, such as ``header `etag` ``.
fn entries(place: &str, noun: &str, map: &Node) -> Vec<Remark> {
    let entries = map.map().iter();
    entries
        .map(|(name, value)| remark(place, &format!("{noun} `{name}`"), value))
        .collect()
}

fn remark(place: &str, keyword: &str, node: &Node) -> Remark {
    Remark {
        place: place.to_owned(),
        keyword: keyword.to_owned(),
        value: normalize(keyword, node),
        span: node.span,
    }
}

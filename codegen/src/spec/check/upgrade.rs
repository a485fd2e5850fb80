//! Rewrites one schema's 3.1 forms as 3.0. It reports nothing: what is left is checked afterwards.
//!
//! Two forms stay, since 3.0 has nothing like them: keywords beside `$ref`, and `type: null`.

use std::cmp::Ordering;

use super::grammar::TYPES;
use crate::spec::load::tree::{Map, Node, Value};

pub fn upgrade_schema(node: &mut Node) {
    if let Value::Flag(admits_all) = node.value {
        let mut schema = Map::new();
        if !admits_all {
            schema.insert("not".into(), node.derive(Value::Flag(true)));
        }
        node.value = Value::Map(Box::new(schema));
    }
    let place = node.derive(Value::Null);
    let is_only_null = is_null_schema(node);
    let Value::Map(schema) = &mut node.value else {
        return;
    };

    if let Some(constant) = schema.shift_remove("const") {
        let values = constant.derive(Value::List(vec![constant.clone()]));
        schema.insert("enum".into(), values);
    }
    let examples = schema.get("examples").map(Node::list);
    if let Some([first, ..]) = examples {
        let first = first.clone();
        schema.entry("example".into()).or_insert(first);
    }
    numeric_exclusive_bound(schema, "exclusiveMinimum", "minimum", Ordering::Greater);
    numeric_exclusive_bound(schema, "exclusiveMaximum", "maximum", Ordering::Less);
    tuple(schema);

    if is_only_null {
        schema.shift_remove("enum");
        let mut null = place.derive(Value::Text);
        null.text = "null".into();
        schema.insert("type".into(), null);
    }
    // Among real alternatives a null member stays, since another of them may match null too.
    let members = schema.get("oneOf").map_or(&[][..], Node::list);
    let is_choice = members
        .iter()
        .filter(|member| !is_null_schema(member))
        .count()
        > 1;
    let had_null = [
        remove_nulls(schema, "type", |name| name.text == "null"),
        remove_nulls(schema, "enum", Node::is_null),
        !is_choice && remove_nulls(schema, "oneOf", is_null_schema),
        remove_nulls(schema, "anyOf", is_null_schema),
    ];
    if is_only_null || had_null.contains(&true) {
        schema.insert("nullable".into(), place.derive(Value::Flag(true)));
    }
    type_list(schema);
}

fn is_null_schema(schema: &Node) -> bool {
    schema.at("type").text == "null"
        || matches!(schema.items("type"), [only] if only.text == "null")
        || schema.get("const").is_some_and(Node::is_null)
        || matches!(schema.items("enum"), [only] if only.is_null())
}

/// Whether the list under `key` had a null. If it had nothing else, the key goes too.
fn remove_nulls(schema: &mut Map, key: &str, is_null: fn(&Node) -> bool) -> bool {
    let Some(Value::List(items)) = schema.get_mut(key).map(|node| &mut node.value) else {
        return false;
    };
    if !items.iter().any(is_null) {
        return false;
    }
    items.retain(|item| !is_null(item));
    if items.is_empty() {
        schema.shift_remove(key);
    }
    true
}

/// `tighter` is how a bound compares with one that admits more.
fn numeric_exclusive_bound(schema: &mut Map, exclusive: &str, inclusive: &str, tighter: Ordering) {
    let number = |key: &str| match schema.get(key)?.value {
        Value::Number(number) => Some(number),
        _ => None,
    };
    let Some(limit) = number(exclusive) else {
        return;
    };
    let wins = number(inclusive).is_none_or(|other| other.partial_cmp(&limit) != Some(tighter));
    let bound = schema[exclusive].clone();
    schema.insert(exclusive.into(), bound.derive(Value::Flag(wins)));
    if wins {
        schema.insert(inclusive.into(), bound);
    }
}

/// Older drafts write a tuple as a list under `items`.
fn tuple(schema: &mut Map) {
    if schema
        .get("items")
        .is_none_or(|items| items.list().is_empty())
    {
        return;
    }
    if let Some(prefix) = schema.shift_remove("items") {
        schema.insert("prefixItems".into(), prefix);
    }
    if let Some(rest) = schema.shift_remove("additionalItems") {
        schema.insert("items".into(), rest);
    }
}

/// One type stays a `type`. Several become a union, each member with the keywords that are about it.
fn type_list(schema: &mut Map) {
    let Some(list) = schema.get("type").cloned() else {
        return;
    };
    let names = list.list();
    if names.is_empty() {
        return;
    }
    let unknown = names
        .iter()
        .find(|name| !TYPES.contains(&name.text.as_str()));
    if names.len() == 1 || unknown.is_some() {
        schema.insert("type".into(), unknown.unwrap_or(&names[0]).clone());
        return;
    }
    schema.shift_remove("type");
    // The values or the members already say more than the types do.
    if ["enum", "oneOf", "anyOf"]
        .iter()
        .any(|key| schema.contains_key(*key))
    {
        return;
    }
    let mut members = Vec::new();
    for name in names {
        let own_keys: &[&str] = match name.text.as_str() {
            "array" => &["items", "prefixItems"],
            "object" => &[
                "properties",
                "required",
                "additionalProperties",
                "patternProperties",
            ],
            _ => &[],
        };
        let mut member: Map = own_keys
            .iter()
            .filter_map(|key| schema.shift_remove_entry(*key))
            .collect();
        member.insert("type".into(), name.clone());
        members.push(name.derive(Value::Map(Box::new(member))));
    }
    schema.insert("anyOf".into(), list.derive(Value::List(members)));
}

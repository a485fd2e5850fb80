//! The values of remarks, and what their references lead to.

use serde_json::{Map, Value, json};

use crate::ir::{Api, Referred, Remark};
use crate::spec::load::tree::Node;

const PROSE: &[&str] = &[
    "title",
    "summary",
    "description",
    "example",
    "examples",
    "externalDocs",
    "$comment",
    "tags",
    "operationId",
];

/// Keys under which the author names things, so that `title` there is a name and not prose.
const NAMED: &[&str] = &[
    "properties",
    "patternProperties",
    "dependentSchemas",
    "dependentRequired",
    "$defs",
    "definitions",
    "headers",
    "encoding",
    "variables",
    "mapping",
    "callbacks",
    "webhooks",
];

/// Keys that hold data.
const DATA: &[&str] = &["enum", "const", "default"];

pub fn is_prose(key: &str) -> bool {
    PROSE.contains(&key) || key.starts_with("x-")
}

/// The value under `key`, in a form that differs only where its meaning does.
pub fn normalize(key: &str, node: &Node) -> Value {
    if key == "scopes" {
        return sorted(
            node.map()
                .keys()
                .map(|scope| scope.as_str().into())
                .collect(),
        );
    }
    if !node.list().is_empty() {
        let is_data = DATA.contains(&key);
        let item = |item: &Node| {
            if is_data {
                item.to_json()
            } else {
                normalize("", item)
            }
        };
        let items: Vec<_> = node.list().iter().map(item).collect();
        let is_set = key == "enum" || !is_data && items.iter().all(Value::is_string);
        return if is_set { sorted(items) } else { items.into() };
    }
    // Under `responses`, `default` is a status.
    let is_data = DATA.contains(&key) && node.get("content").is_none();
    if is_data || node.map().is_empty() {
        return node.to_json();
    }
    let mut object = Map::new();
    for (name, value) in node.map() {
        if NAMED.contains(&key) {
            object.insert(name.clone(), normalize("", value));
        } else if !is_prose(name) {
            object.insert(name.clone(), normalize(name, value));
        }
    }
    // A reference then always stands alone.
    if object.len() > 1
        && let Some(reference) = object.remove("$ref")
    {
        object.insert("extends".to_owned(), json!({"$ref": reference}));
    }
    object.into()
}

fn sorted(mut items: Vec<Value>) -> Value {
    items.sort_by_cached_key(Value::to_string);
    items.into()
}

/// Follows the references in all of the API's remarks, and in what those lead to.
pub fn referred(api: &Api, root: &Node) -> Referred {
    let mut remarks: Vec<&Remark> = api.remarks.iter().collect();
    for operation in &api.operations {
        remarks.extend(&operation.remarks);
    }
    for ty in api.types() {
        remarks.extend(&ty.unchecked.remarks);
    }

    let mut referred = Referred::new();
    let mut pending = Vec::new();
    for remark in remarks {
        find_references(&remark.value, &mut pending);
    }
    while let Some(reference) = pending.pop() {
        if !referred.contains_key(&reference)
            && let Some(target) = root.lookup(&reference)
        {
            let value = normalize("", target);
            find_references(&value, &mut pending);
            referred.insert(reference, value);
        }
    }
    referred
}

fn find_references(value: &Value, found: &mut Vec<String>) {
    found.extend(value["$ref"].as_str().map(str::to_owned));
    let items = value.as_array().into_iter().flatten();
    for child in items.chain(value.as_object().into_iter().flat_map(Map::values)) {
        find_references(child, found);
    }
}

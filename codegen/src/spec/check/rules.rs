//! What OpenAPI demands of an object beyond the shapes of its values.

use std::collections::HashMap;

use super::grammar::{self, Object};
use crate::diagnostic::{Faults, Severity};
use crate::spec::load::tree::{Node, Value};

pub fn check(node: &mut Node, object: &Object, is_3_0: bool, faults: &mut Faults) {
    if object.is(&grammar::DOCUMENT) {
        paths(node, faults);
    } else if object.is(&grammar::OPERATION) {
        responses(node, is_3_0, faults);
    } else if object.is(&grammar::SCHEMA) {
        enum_on_a_list(node, faults);
        check_repeated_enum_values(node, faults);
    } else if object.is(&grammar::SERVER) {
        check_empty_server_variables(node, faults);
    } else if object.is(&grammar::PARAMETER) && !parameter_is_sound(node, faults) {
        node.value = Value::Faulty;
    }
}

fn paths(document: &Node, faults: &mut Faults) {
    for (path, item) in document.entries("paths") {
        if !path.starts_with('/') {
            faults.add(item.key_span, "a path must start with `/`", "add the slash");
        }
    }
}

/// Converters often put the items' `enum` on their list, where no value could meet it.
fn enum_on_a_list(schema: &mut Node, faults: &mut Faults) {
    let values = schema.items("enum");
    let are_scalars = !values.is_empty() && values.iter().all(|value| value.as_text().is_some());
    if schema.text("type") != Some("array") || !are_scalars {
        return;
    }
    let problem = "this `enum` lists no lists, so it is ignored";
    let fault = faults.add(schema.at("enum").key_span, problem, "move it into `items`");
    fault.severity = Severity::Hint("enums on a list");
    if let Value::Map(map) = &mut schema.value {
        map.shift_remove("enum");
    }
}

fn check_repeated_enum_values(schema: &Node, faults: &mut Faults) {
    let is_string = schema.text("type") == Some("string");
    let mut first_spans = HashMap::new();
    for value in schema
        .items("enum")
        .iter()
        .filter(|value| !value.is_faulty())
    {
        // In a string enum, the unquoted `1.1` and `1.10` are different values.
        let json = match value.as_text() {
            Some(text) if is_string => text.into(),
            _ => value.to_json(),
        };
        let Some(first_span) = first_spans.get(&json) else {
            first_spans.insert(json, value.span);
            continue;
        };
        let message = format!("the enum value {json} is listed twice");
        faults
            .add(value.span, message, "remove it, or correct its spelling")
            .note(*first_span, "it is first listed here")
            .warn("repeated enum values");
    }
}

fn check_empty_server_variables(server: &Node, faults: &mut Faults) {
    let url = server.text("url").unwrap_or_default();
    let is_empty = |value: &Node| value.as_text().is_some_and(|text| text.trim().is_empty());
    for (name, variable) in server.entries("variables") {
        let default = variable.at("default");
        let is_intended = variable.items("enum").iter().any(is_empty);
        if !is_empty(default) || is_intended || !url.contains(&format!("{{{name}}}")) {
            continue;
        }
        let message = format!("the server variable `{name}` has an empty default");
        let help = "give it the value that the default base URL needs, or list '' in its `enum` if that is intended";
        faults
            .add(default.span, message, help)
            .warn("server variables with an empty default");
    }
}

fn responses(operation: &Node, is_3_0: bool, faults: &mut Faults) {
    if is_3_0 && !operation.has("responses") {
        faults
            .add(
                operation.span,
                "an operation needs `responses`",
                "add `responses`",
            )
            .slip("operations with no responses");
    }
    for (key, response) in operation.entries("responses") {
        if !is_status(key) {
            let help = "write three digits such as `404`, a range such as `4XX`, or `default`";
            faults.add(
                response.key_span,
                format!("`{key}` is not a status code"),
                help,
            );
        }
    }
}

pub fn is_status(key: &str) -> bool {
    matches!(
        key.as_bytes(),
        b"default"
            | [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9']
            | [b'1'..=b'5', b'X' | b'x', b'X' | b'x']
    )
}

fn parameter_is_sound(parameter: &Node, faults: &mut Faults) -> bool {
    let (Some(name), Some(location)) = (parameter.text("name"), parameter.text("in")) else {
        return false;
    };
    if !parameter.has("schema") && parameter.at("content").map().is_empty() {
        let problem = format!("the parameter `{name}` needs a `schema`");
        let help = "add `schema: {type: string}` or the like";
        faults.add(parameter.at("name").span, problem, help);
        return false;
    }
    let styles = match location {
        "query" => grammar::QUERY_STYLES,
        "cookie" => &["form"],
        "path" => &["simple", "matrix", "label"],
        _ => &["simple"],
    };
    if let Some(style) = parameter.text("style")
        && !styles.contains(&style)
    {
        let problem = format!("the style `{style}` is not supported in the {location}");
        faults.add(parameter.at("style").span, problem, "remove `style`");
        return false;
    }
    true
}

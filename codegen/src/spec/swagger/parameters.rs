//! Swagger's parameters outside the body, and its form fields, which carry their types themselves.

use crate::diagnostic::Fault;
use crate::spec::load::tree::{Node, Value};

const SCHEMA_KEYS: [&str; 21] = [
    "type",
    "format",
    "items",
    "default",
    "enum",
    "pattern",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "uniqueItems",
    "x-rust-variants",
    "x-rust-deprecated-values",
    "x-rust-max-bytes",
    "x-rust-derives",
    "x-rust-type",
];

/// Gives a parameter a `schema`, and a list its `style` and `explode`.
pub fn rewrite(parameter: &mut Node) {
    if parameter.has("$ref") {
        return;
    }
    super::refuse_misspelt(parameter, &["collectionFormat"]);
    let format = parameter.remove("collectionFormat");
    let mut schema = parameter
        .remove("schema")
        .unwrap_or_else(|| parameter.derive_map([]));
    for key in SCHEMA_KEYS {
        if let Some(value) = parameter.remove(key) {
            schema.insert(key, value);
        }
    }
    let mut inner = &mut schema;
    while let Some(items) = inner.get_mut("items") {
        items.remove("collectionFormat");
        inner = items;
    }
    if schema.text("type") == Some("array") && !is_file(&schema) {
        let format = format.unwrap_or_else(|| schema.at("type").derive_text("csv"));
        list_style(parameter, &mut schema, &format);
    }
    if schema.map().is_empty() && !parameter.has("content") {
        let problem = format!(
            "the parameter `{}` needs a `type`",
            parameter.at("name").text
        );
        let fault = Fault::new(parameter.span, problem, "add `type: string` or the like");
        parameter.faults.push(fault);
    }
    parameter.insert("schema", schema);
}

fn list_style(parameter: &mut Node, schema: &mut Node, format: &Node) {
    let has_pairs = matches!(parameter.text("in"), Some("query" | "formData"));
    let (style, explode) = match (format.text.as_str(), has_pairs) {
        _ if parameter.has("style") || parameter.has("explode") => return,
        ("csv", false) => return,
        ("csv", true) => ("form", false),
        ("multi", true) => ("form", true),
        ("ssv", true) => ("spaceDelimited", false),
        ("pipes", true) => ("pipeDelimited", false),
        (name, _) => {
            let place = &parameter.at("in").text;
            let problem = format!("`collectionFormat: {name}` is not supported in the {place}");
            let help = "give the parameter `type: string`, so that the caller joins the items";
            let mut fault = Fault::new(format.span, problem, help);
            if matches!(name, "ssv" | "tsv" | "pipes") {
                fault.slip("parameters that the caller writes as text");
            }
            parameter.faults.push(fault);
            *schema = schema.derive_map([("type", format.derive_text("string"))]);
            return;
        }
    };
    parameter.insert("style", format.derive_text(style));
    parameter.insert("explode", format.derive(Value::Flag(explode)));
}

/// Whether it is a file, or a list of them.
pub fn is_file(schema: &Node) -> bool {
    [schema, schema.at("items")].iter().any(|schema| {
        schema.text("type") == Some("file") || schema.text("format") == Some("binary")
    })
}

/// The request body that `fields`, of which there is at least one, make together.
pub fn form_body(fields: Vec<Node>, consumes: &[Node]) -> Node {
    const FORM: &str = "application/x-www-form-urlencoded";
    const MULTIPART: &str = "multipart/form-data";

    let mut body = fields[0].derive_map([]);
    let mut properties = body.clone();
    let mut encodings = body.clone();
    let mut required = Vec::new();
    let mut has_file = false;
    for mut field in fields {
        rewrite(&mut field);
        let Some(name) = field.remove("name").filter(|name| name.as_text().is_some()) else {
            body.faults.push(Fault::new(
                field.span,
                "a parameter needs `name`",
                "add `name`",
            ));
            continue;
        };
        if let Some(flag) = field.remove("required") {
            match flag.text.to_lowercase().parse() {
                Ok(true) => required.push(name.clone()),
                Ok(false) => {}
                Err(_) => {
                    let problem = "`required` needs `true` or `false` here";
                    let fault = Fault::new(flag.span, problem, "write one of them");
                    body.faults.push(fault);
                }
            }
        }
        let mut encoding = field.derive_map([]);
        for key in ["style", "explode"] {
            if let Some(value) = field.remove(key) {
                encoding.insert(key, value);
            }
        }
        if !encoding.map().is_empty() {
            encodings.insert(&name.text, encoding);
        }
        let mut schema = into_property(field);
        has_file |= is_file(&schema);
        schema.key_span = name.span;
        properties.insert(&name.text, schema);
    }

    // The entry in `consumes` may have parameters, such as `charset`.
    let find_declared = |essence| {
        let mut declared = consumes.iter().map(|entry| entry.text.as_str());
        declared.find(|text| {
            let declared_essence = text.split(';').next().unwrap_or_default();
            declared_essence.trim().eq_ignore_ascii_case(essence)
        })
    };
    let media_type = match (find_declared(FORM), find_declared(MULTIPART)) {
        (_, multipart) if has_file => multipart.unwrap_or(MULTIPART),
        (form, multipart) => form.or(multipart).unwrap_or(FORM),
    };
    body.insert("required", body.derive(Value::Flag(!required.is_empty())));
    let schema = body.derive_map([
        ("type", body.derive_text("object")),
        ("required", body.derive(Value::List(required))),
        ("properties", properties),
    ]);
    let media = body.derive_map([("schema", schema), ("encoding", encodings)]);
    body.insert("content", body.derive_map([(media_type, media)]));
    body
}

/// The field's schema, with whatever else the field says.
fn into_property(mut field: Node) -> Node {
    let mut schema = field.remove("schema").unwrap_or_default();
    schema.faults.append(&mut field.faults);
    for (key, value) in field.map_mut().into_iter().flat_map(|map| map.drain(..)) {
        if !matches!(key.as_str(), "in" | "allowEmptyValue" | "x-nullable") {
            schema.insert(&key, value);
        }
    }
    schema
}

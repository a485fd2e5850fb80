//! Reports keys that the grammar does not have, and judges whether a lenient run may pass over them.

use super::grammar::{self, Key, Object};
use crate::diagnostic::{Faults, OwnerId, Span, closest};
use crate::spec::load::tree::Node;

/// Outside a schema, passing over a misspelling of one of these would change a request, or lose a reply.
const SHAPE_CALLS: [&str; 16] = [
    "required",
    "parameters",
    "requestBody",
    "security",
    "servers",
    "variables",
    "content",
    "schema",
    "itemSchema",
    "encoding",
    "contentType",
    "style",
    "explode",
    "allowReserved",
    "mapping",
    "propertyName",
];

/// The names that Swagger and other formats have for what goes on the wire.
const FOREIGN: [&str; 6] = [
    "body",
    "params",
    "queryParameters",
    "headers",
    "formData",
    "collectionFormat",
];

/// Whatever holds one of these describes a value on the wire.
const DESCRIBE_VALUES: [&str; 5] = ["$ref", "schema", "content", "in", "properties"];

/// Whose keys an object has.
#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    /// OpenAPI's, among which other tools may put their own.
    Standard,
    /// Those under an `x-rust-` key, where every unknown one is an error.
    Ours,
}

/// Reports a key, unless it is another tool's, and gives the key that was probably meant.
pub fn report(
    name: &str,
    node: &Node,
    object: &Object,
    keys: Keys,
    faults: &mut Faults,
) -> Option<&'static Key> {
    let span = node.key_span;
    if name.starts_with("x-") && keys == Keys::Standard {
        return report_extension(name, span, object, faults);
    }
    let problem = format!("unknown keyword `{name}` in {}", object.name);
    let fault = if node.is_null() && name.contains(' ') {
        let help = "inside `{...}` a comma ends a value, so quote text that has one";
        faults.add(span, problem, help)
    } else {
        faults.misspelt(span, problem, name, object.key_names())
    };
    let meant = closest(name, object.key_names());
    if keys == Keys::Standard && !may_change_the_wire(name, meant, node, object) {
        fault.slip("unknown keywords");
    }
    object.key(meant?)
}

fn may_change_the_wire(name: &str, meant: Option<&str>, node: &Node, object: &Object) -> bool {
    // Without its servers or its security, a client asks the caller for them.
    if node.span.owner == OwnerId::DOCUMENT {
        return false;
    }
    // Without a keyword a schema only admits more, unless that made it a file.
    if object.is(&grammar::SCHEMA) {
        return meant == Some("format") && node.text == "binary";
    }
    let describes_a_call = [
        &grammar::PATH,
        &grammar::OPERATION,
        &grammar::PARAMETER,
        &grammar::REQUEST_BODY,
        &grammar::RESPONSE,
    ];
    if meant.is_some_and(|meant| SHAPE_CALLS.contains(&meant)) {
        return true;
    }
    // With no responses the caller gets the bytes, and examples are never sent.
    let is_harmless = matches!(
        meant,
        Some("responses" | "headers" | "example" | "examples")
    );
    describes_a_call.iter().any(|kind| kind.is(object))
        && !is_harmless
        && (FOREIGN.contains(&name) || DESCRIBE_VALUES.contains(&name) || describes_a_value(node))
}

fn describes_a_value(node: &Node) -> bool {
    DESCRIBE_VALUES.iter().any(|key| node.has(key))
        || node
            .map()
            .values()
            .chain(node.list())
            .any(describes_a_value)
}

fn report_extension(
    name: &str,
    span: Span,
    object: &Object,
    faults: &mut Faults,
) -> Option<&'static Key> {
    if name == grammar::TYPIFYS_KEY {
        return None;
    }
    let is_ours = |key: &&str| key.starts_with("x-") && *key != grammar::TYPIFYS_KEY;
    let extensions = |object: &Object| object.key_names().filter(is_ours);
    let problem = format!("unknown keyword `{name}` in {}", object.name);
    let meant = closest(name, grammar::EXTENDED.into_iter().flat_map(extensions))
        .filter(|meant| strsim::osa_distance(meant, &name.to_lowercase()) <= 2);
    let Some(meant) = meant else {
        if name.starts_with("x-rust-") {
            faults.misspelt(span, problem, name, extensions(object));
        }
        return None;
    };
    if let Some(key) = object.key(meant) {
        faults.add(span, problem, format!("did you mean `{meant}`?"));
        return Some(key);
    }
    let homes: Vec<_> = grammar::EXTENDED
        .into_iter()
        .filter(|home| home.key(meant).is_some())
        .map(|home| home.name)
        .collect();
    let problem = format!("`{name}` has no effect in {}", object.name);
    faults.add(
        span,
        problem,
        format!("`{meant}` belongs in {}", homes.join(" or ")),
    );
    None
}

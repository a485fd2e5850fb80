//! Visits a tree that is not yet checked, and tells what the grammar expects at each node.

use super::check::grammar::{self, Object, Shape};
use super::load::tree::{Node, Value};
use crate::diagnostic::Fault;

static ANY_HEADER: Object = Object {
    name: "a header",
    required: &[],
    keys: &[],
};

pub type Outcome = Result<(), Box<Fault>>;

/// What is expected at a node, and how many levels down that is.
#[derive(Clone, Copy)]
pub struct Position {
    pub shape: Shape,
    pub depth: usize,
}

impl Position {
    pub const ROOT: Self = Self {
        shape: Shape::Object(&grammar::DOCUMENT),
        depth: 0,
    };

    pub fn under(self, key: &str) -> Self {
        self.inner(shape_under(self.shape, key))
    }

    fn inner(self, shape: Shape) -> Self {
        Self {
            shape,
            depth: self.depth + 1,
        }
    }
}

/// Visits a node before its children, so what `visit` puts there is walked too.
///
/// Examples, extensions and whatever else has no bearing on the client are passed over.
pub fn walk(
    node: &mut Node,
    position: Position,
    visit: &mut dyn FnMut(&mut Node, Position) -> Outcome,
) -> Outcome {
    if matches!(position.shape, Shape::Any) {
        return Ok(());
    }
    visit(node, position)?;
    match &mut node.value {
        Value::List(items) => {
            let shape = match position.shape {
                Shape::List(item) => *item,
                // A tuple, as older drafts write it.
                Shape::Schema => Shape::Schema,
                _ => Shape::Any,
            };
            for item in items {
                walk(item, position.inner(shape), visit)?;
            }
        }
        Value::Map(map) => {
            for (key, child) in map.iter_mut() {
                walk(child, position.under(key), visit)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn shape_under(shape: Shape, key: &str) -> Shape {
    match shape {
        Shape::Extensible(_) if key.starts_with("x-") => Shape::Any,
        Shape::Map(entry) | Shape::Extensible(entry) => *entry,
        Shape::Object(object) | Shape::OrRef(object) => shape_of_key(object, key),
        Shape::Schema | Shape::SchemaOrFlag => shape_of_key(&grammar::SCHEMA, key),
        _ => Shape::Any,
    }
}

/// The tree may be of any version yet, so this also knows the keys that a rewrite will move.
fn shape_of_key(object: &Object, key: &str) -> Shape {
    static PARAMETER: Shape = Shape::OrRef(&grammar::PARAMETER);
    static RESPONSE: Shape = Shape::OrRef(&grammar::RESPONSE);
    static SCHEME: Shape = Shape::OrRef(&grammar::SECURITY_SCHEME);
    static HEADER: Shape = Shape::OrRef(&ANY_HEADER);
    static MEDIA_TYPE: Shape = Shape::Object(&grammar::MEDIA_TYPE);

    if let Some(key) = object.key(key)
        && !matches!(key.shape, Shape::Any)
    {
        return key.shape;
    }
    let is_document = object.is(&grammar::DOCUMENT);
    match key {
        "definitions" if is_document => Shape::Map(&Shape::Schema),
        "parameters" if is_document => Shape::Map(&PARAMETER),
        "responses" if is_document => Shape::Map(&RESPONSE),
        "securityDefinitions" if is_document => Shape::Map(&SCHEME),
        "mediaTypes" => Shape::Map(&MEDIA_TYPE),
        "headers" => Shape::Map(&HEADER),
        "schema" | "items" | "additionalItems" => Shape::Schema,
        _ => Shape::Any,
    }
}

//! Follows the JSON pointers in `x-rust-` keys through the types of an API.

use super::schema::Schemas;
use crate::ir::{Kind, Shape, Type};

/// The keys along `text`, if it is a pointer.
pub fn keys(text: &str) -> Option<Vec<String>> {
    let keys = text.strip_prefix('/')?.split('/');
    Some(
        keys.map(|key| key.replace("~1", "/").replace("~0", "~"))
            .collect(),
    )
}

/// Whether some value of `ty` can have something at `keys`.
pub fn reaches(ty: &Type, keys: &[String], schemas: &Schemas<'_>) -> bool {
    reaches_past_unions(ty, keys, 0, schemas)
}

fn reaches_past_unions(
    ty: &Type,
    keys: &[String],
    unions_passed: usize,
    schemas: &Schemas<'_>,
) -> bool {
    let Some((key, rest)) = keys.split_first() else {
        return true;
    };
    let id = match &ty.shape {
        Shape::Model(id) => *id,
        Shape::List(entry) | Shape::Map(entry) => {
            return reaches_past_unions(entry, rest, unions_passed, schemas);
        }
        shape => return *shape == Shape::Any,
    };
    match &schemas.models[id].kind {
        _ if schemas.incomplete.contains(&id) => true,
        Kind::Struct { fields, .. } => {
            let field = fields.iter().find(|field| field.wire == *key);
            field.is_some_and(|field| reaches_past_unions(&field.ty, rest, unions_passed, schemas))
        }
        // Searching every way through nested unions could take very long, so they get the benefit of the doubt.
        Kind::Union { .. } if unions_passed > 1 => true,
        Kind::Union { variants, .. } => variants
            .iter()
            .any(|variant| reaches_past_unions(&variant.ty, keys, unions_passed + 1, schemas)),
        _ => false,
    }
}

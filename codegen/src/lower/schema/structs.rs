//! The fields of an object.

use std::collections::{HashMap, HashSet};

use super::{Schemas, View, consistency, names_a_type};
use crate::ir::{Field, Presence, Shape, Type};
use crate::text::names;
use crate::text::scope::{Case, Claim, Scope};

/// The properties of a multipart body that hold files, with their types.
pub type Files<'a> = HashMap<&'a str, Type>;

pub fn fields<'a>(
    schemas: &mut Schemas<'a>,
    view: &View<'a>,
    owner: &str,
    files: &Files<'_>,
) -> Vec<Field> {
    consistency::check_required(view, &mut schemas.faults);
    let required: HashSet<_> = view.required().map(|name| name.value).collect();
    let properties = view.properties();
    let mut views = Vec::new();
    let mut claims = Vec::new();
    for (wire, parts) in &properties {
        let property = schemas
            .graph
            .merge_inside(view, parts.iter().map(|part| part.schema));
        let text = property.rust_name().filter(|name| !names_a_type(name));
        claims.push(Claim::new(text.unwrap_or(wire), wire, property.span()));
        views.push(property);
    }
    let names =
        Scope::new(Case::Snake, &["extra"]).assign(&claims, "`x-rust-name`", &mut schemas.faults);

    let mut fields = Vec::new();
    for (((wire, parts), property), name) in properties.into_iter().zip(views).zip(names) {
        let required = required.contains(wire);
        let presence = match property.fixed_text() {
            _ if !required => Presence::Optional,
            Some(value) => Presence::Fixed(value),
            None => Presence::Required,
        };
        let ty = if matches!(presence, Presence::Fixed(_)) {
            Type::plain(Shape::Text)
        } else if let Some(file) = files.get(wire) {
            file.clone()
        } else {
            let owner = match parts[..] {
                [only] => schemas.owner_name(&only, owner),
                _ => owner.to_owned(),
            };
            schemas.type_of(
                &property,
                &format!("{owner}{}", names::pascal(&name, &[])),
                0,
            )
        };
        fields.push(Field {
            docs: schemas.prose.value(None, &property, &ty),
            deprecated: property.written().deprecated,
            wire: wire.to_owned(),
            read_only: property.is_read_only(),
            write_only: property.is_write_only(),
            example: property.example(),
            span: property.span(),
            name,
            ty,
            required,
            presence,
        });
    }
    fields
}

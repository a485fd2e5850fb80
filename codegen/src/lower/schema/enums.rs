//! The values of a string enum, which may be spread over the members of a union.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{Schemas, View, consistency};
use crate::diagnostic::Faults;
use crate::ir::EnumValue;
use crate::text::scope::{Case, Claim, Scope};

/// The variant that holds what the spec does not list.
pub const RESERVED_VARIANTS: &[&str] = &["Unknown"];

pub fn values<'a>(schemas: &mut Schemas<'a>, view: &View<'a>) -> Vec<EnumValue> {
    let members = if view.is_union() {
        let members = schemas.graph.members(view);
        for member in &members {
            consistency::check_enum_member(member, &mut schemas.faults);
        }
        members
    } else {
        vec![view.clone()]
    };
    let deprecated: HashSet<_> = members
        .iter()
        .flat_map(View::schemas)
        .flat_map(|schema| &schema.deprecated_values)
        .map(|listed| listed.value)
        .collect();
    let mut wires = IndexSet::new();
    let mut claims = Vec::new();
    let mut values = Vec::new();
    for member in &members {
        let constants = member.values().unwrap_or_default();
        // A union member with one value annotates that value.
        let is_annotated = view.is_union() && constants.len() == 1;
        for constant in constants {
            let wire = constant.node.text.as_str();
            if !wires.insert(wire) {
                continue;
            }
            claims.push(Claim::new(
                renamed(member, wire).unwrap_or(wire),
                wire,
                constant.node.span,
            ));
            values.push(EnumValue {
                name: String::new(),
                keyword_span: member.enum_span(),
                wire: wire.to_owned(),
                docs: if is_annotated {
                    schemas.prose.describe(member)
                } else {
                    String::new()
                },
                deprecated: deprecated.contains(wire)
                    || is_annotated && member.written().deprecated,
            });
        }
    }
    for member in &members {
        check_renames(member, &wires, &mut schemas.faults);
    }
    let remedy = "`x-rust-variants: {value: NewName}`";
    let names =
        Scope::new(Case::Pascal, RESERVED_VARIANTS).assign(&claims, remedy, &mut schemas.faults);
    for (value, name) in values.iter_mut().zip(names) {
        value.name = name;
    }
    values
}

pub fn renamed<'a>(view: &View<'a>, value: &str) -> Option<&'a str> {
    view.schemas()
        .find_map(|schema| Some(schema.rust_variants.get(value)?.value))
}

pub fn check_renames(view: &View<'_>, values: &IndexSet<&str>, faults: &mut Faults) {
    for (value, name) in view.schemas().flat_map(|schema| &schema.rust_variants) {
        if !values.contains(value) {
            let problem =
                format!("`x-rust-variants` names `{value}`, which is not one of the values");
            faults.misspelt(name.key_span, problem, value, values.iter().copied());
        }
    }
}

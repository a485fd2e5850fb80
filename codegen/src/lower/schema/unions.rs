//! The variants of a union.

use std::collections::HashMap;

use super::enums::{RESERVED_VARIANTS, check_renames, renamed};
use super::tags::{self, Tagging, referred_name};
use super::{Schemas, View};
use crate::ir::{IntegerType, JsonType, Kind, Model, ModelId, Shape, Type, Variant};
use crate::text::names;
use crate::text::scope::{Case, Claim, Scope};

pub fn union<'a>(schemas: &mut Schemas<'a>, view: &View<'a>, name: &str) -> Kind {
    let members = schemas.graph.members(view);
    let Some(tagging) = tags::find(&schemas.graph, view, &members, &mut schemas.faults) else {
        check_renames(view, &Default::default(), &mut schemas.faults);
        return Kind::Union {
            tag: None,
            variants: untagged(schemas, &members, name),
        };
    };
    Kind::Union {
        tag: Some(tagging.property.to_owned()),
        variants: tagged(schemas, view, &members, &tagging, name),
    }
}

fn tagged<'a>(
    schemas: &mut Schemas<'a>,
    union: &View<'a>,
    members: &[View<'a>],
    tagging: &Tagging<'a>,
    name: &str,
) -> Vec<Variant> {
    let texts: Vec<Vec<_>> = tagging
        .tags
        .iter()
        .map(|tags| tags.iter().map(tags::Tag::text).collect())
        .collect();
    let mut variants = Vec::new();
    let mut claims = Vec::new();
    for (index, member) in members.iter().enumerate() {
        let hint = format!("{name}{}", names::pascal(&texts[index][0], &[]));
        let ty = schemas.type_of(member, &hint, 0).not_null();
        // Where the tag may be absent or null, validity has to decide.
        let property = schemas.graph.property(member, tagging.property);
        let may_be_null = property
            .schemas()
            .any(|schema| schemas.graph.nulls(schema).mentioned);
        let mut schema_ids = Vec::new();
        if !member.is_union() && (may_be_null || !member.requires(tagging.property)) {
            schema_ids.push(
                schemas
                    .union_schemas
                    .register_member(&schemas.graph, member),
            );
        }
        let mut alias = tagging.aliases[index].clone();
        for (tag, text) in tagging.tags[index].iter().zip(&texts[index]) {
            claims.push(match (renamed(union, text), label(member)) {
                (Some(renamed), _) => Claim::new(renamed, text, tag.span),
                // A number or a boolean says less than the member's name.
                (None, Some(label)) if !tag.value.is_string() => Claim::invented(&label),
                (None, _) => Claim::new(text, text, tag.span),
            });
            variants.push(Variant {
                name: String::new(),
                tag: Some(tag.value.clone()),
                alias: alias.take(),
                ty: ty.clone(),
                schema_ids: std::mem::take(&mut schema_ids),
                members: Vec::new(),
            });
        }
    }
    check_renames(
        union,
        &texts.iter().flatten().map(String::as_str).collect(),
        &mut schemas.faults,
    );
    let remedy = "another tag, or `x-rust-variants: {tag: NewName}`";
    name_variants(schemas, &mut variants, &claims, remedy);
    variants
}

fn untagged<'a>(schemas: &mut Schemas<'a>, members: &[View<'a>], name: &str) -> Vec<Variant> {
    let mut variants: Vec<Variant> = Vec::new();
    let mut claims = Vec::new();
    let kinds: Vec<_> = members.iter().map(json_kind).collect();
    let mut kind_counts = HashMap::<_, usize>::new();
    for kind in &kinds {
        *kind_counts.entry(*kind).or_default() += 1;
    }
    for (index, member) in members.iter().enumerate() {
        let label = label(member).unwrap_or_else(|| format!("Variant{}", index + 1));
        let hint = format!("{name}{}", names::pascal(&label, &[]));
        let ty = schemas.type_of(member, &hint, 0).not_null();
        // A member that is the only one of its JSON type needs nothing more to be told by.
        let mut schema_ids = Vec::new();
        if kind_counts[&kinds[index]] > 1 || kind_counts.contains_key(&None) {
            schema_ids.push(
                schemas
                    .union_schemas
                    .register_member(&schemas.graph, member),
            );
        }
        // Members that differ only in their bounds are one Rust type.
        if let Some(same) = variants.iter_mut().find(|other| other.ty == ty) {
            same.schema_ids.append(&mut schema_ids);
            widen(&mut same.ty, &ty);
            same.members.push(ty);
            continue;
        }
        let is_named = matches!(ty.shape, Shape::Model(_)) || referred_name(member).is_some();
        claims.push(match member.rust_name() {
            Some(rust_name) => Claim::new(rust_name, rust_name, member.span()),
            None if is_named => Claim::invented(&label),
            None => Claim::invented(&shape_label(&ty, &|id| &schemas.model_names[id])),
        });
        variants.push(Variant {
            name: String::new(),
            tag: None,
            alias: None,
            members: vec![ty.clone()],
            ty,
            schema_ids,
        });
    }
    name_variants(schemas, &mut variants, &claims, "`x-rust-name`");
    variants
}

/// The type of JSON that a member is, if that is certain.
fn json_kind(member: &View<'_>) -> Option<JsonType> {
    match member.json_type() {
        _ if member.is_union() => None,
        Some(JsonType::Integer) => Some(JsonType::Number),
        other => other,
    }
}

/// Makes `ty` say only what also holds for `other`.
fn widen(ty: &mut Type, other: &Type) {
    ty.bounds.retain(|limit| other.bounds.contains(limit));
    ty.unchecked
        .patterns
        .retain(|pattern| other.unchecked.patterns.contains(pattern));
    // These are only listed, so they need not hold for both.
    ty.unchecked
        .remarks
        .extend_from_slice(&other.unchecked.remarks);
    match (&mut ty.unchecked.values, &other.unchecked.values) {
        (Some(values), Some(more)) => values.extend_from_slice(more),
        (values, _) => *values = None,
    }
}

fn label(member: &View<'_>) -> Option<String> {
    let title = member.title().map(|title| title.value);
    referred_name(member).or(title.map(str::to_owned))
}

fn name_variants(
    schemas: &mut Schemas<'_>,
    variants: &mut [Variant],
    claims: &[Claim<'_>],
    remedy: &str,
) {
    let names =
        Scope::new(Case::Pascal, RESERVED_VARIANTS).assign(claims, remedy, &mut schemas.faults);
    for (variant, name) in variants.iter_mut().zip(names) {
        variant.name = name;
    }
}

/// A name for a variant that holds `ty`.
pub fn type_label(models: &[Model], ty: &Type) -> String {
    shape_label(ty, &|id| &models[id].name)
}

fn shape_label<'n>(ty: &Type, name_of: &impl Fn(ModelId) -> &'n String) -> String {
    match &ty.shape {
        Shape::Any => "Json".into(),
        Shape::Boolean => "Boolean".into(),
        Shape::Integer(IntegerType::I64) => "Integer".into(),
        Shape::Integer(integer) => names::pascal(integer.format(), &[]),
        Shape::Number | Shape::Decimal => "Number".into(),
        Shape::Text => "String".into(),
        Shape::Time => "Time".into(),
        Shape::Date => "Date".into(),
        Shape::Bytes => "Bytes".into(),
        Shape::File => "File".into(),
        Shape::List(entry) => shape_label(entry, name_of) + "List",
        Shape::Map(entry) => shape_label(entry, name_of) + "Map",
        Shape::Chosen(chosen) => {
            let path = chosen.path.split('<').next().unwrap_or_default();
            names::pascal(path.rsplit("::").next().unwrap_or_default(), &[])
        }
        Shape::Model(id) => name_of(*id).clone(),
    }
}

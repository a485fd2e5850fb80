//! Small passes over a struct that progenitor wrote.
//!
//! One that does not find what it expects fails, so that an upgrade cannot change the output's meaning in silence.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Attribute, Fields, GenericArgument, ItemStruct, Path, PathArguments, Token, parse_quote,
};

use super::boxing::Boxes;
use super::mapping::MappedApi;
use super::progenitor::{field_key, is_plain_text};
use super::structs::derives_default;
use crate::emit::source::{Bug, deprecation, docs, docs_or, ident};
use crate::ir::{Field, Kind, Model, ModelId, Presence};
use crate::text::markdown::{self, code};

pub fn amend(
    mut item: ItemStruct,
    id: ModelId,
    api: &MappedApi<'_>,
    boxes: &Boxes,
) -> Result<ItemStruct, Bug> {
    let model = &api.models[id];
    restore_order_and_names(&mut item, model)?;
    for (index, (written, field)) in item.fields.iter_mut().zip(model.fields()).enumerate() {
        if boxes.holds(id, index) {
            written.ty = with_box(&written.ty);
        }
        tell_null_from_absent(written, field)?;
    }
    use_string_map_for_extra(&mut item, model);
    document_fields(&mut item, model)?;
    replace_derives(&mut item, api, id)?;
    Ok(item)
}

/// The fields of `item`, in the order of the model's, and then `extra`.
pub fn fields_in_order<'a>(
    item: &'a ItemStruct,
    model: &Model,
) -> Result<Vec<&'a syn::Field>, Bug> {
    let mut by_key = HashMap::new();
    for field in &item.fields {
        let name = field
            .ident
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default();
        by_key.insert(name.trim_end_matches('_').to_owned(), field);
    }
    let mut keys: Vec<_> = model.fields().iter().map(field_key).collect();
    keys.push("extra".into());
    let mut fields = Vec::new();
    for key in keys {
        let missing = || {
            Bug(format!(
                "progenitor wrote no field `{key}` in `{}`",
                model.name
            ))
        };
        fields.push(*by_key.get(&key).ok_or_else(missing)?);
    }
    Ok(fields)
}

/// The first argument of `ty`, if that is the generic type `name`.
pub fn argument_of<'a>(ty: &'a syn::Type, name: &str) -> Option<&'a syn::Type> {
    let syn::Type::Path(ty) = ty else {
        return None;
    };
    let last = ty.path.segments.last().filter(|last| last.ident == name)?;
    match &last.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first()? {
            GenericArgument::Type(argument) => Some(argument),
            _ => None,
        },
        _ => None,
    }
}

/// Writes paths as our templates do: well-known types by their short name, and models in full.
pub struct PathStyle;

/// The types that progenitor names of its own accord.
const WELL_KNOWN: [&str; 10] = [
    "std::boxed::Box",
    "std::collections::BTreeMap",
    "std::option::Option",
    "std::string::String",
    "std::vec::Vec",
    "chrono::DateTime",
    "chrono::naive::NaiveDate",
    "chrono::offset::Utc",
    "serde_json::Map",
    "serde_json::Value",
];

impl VisitMut for PathStyle {
    fn visit_type_path_mut(&mut self, ty: &mut syn::TypePath) {
        visit_mut::visit_type_path_mut(self, ty);
        let segments = &ty.path.segments;
        let names: Vec<_> = segments
            .iter()
            .map(|segment| segment.ident.to_string())
            .collect();
        let is_well_known = WELL_KNOWN.contains(&names.join("::").as_str());
        let is_model = matches!(&names[..], [name] if name.starts_with(char::is_uppercase));
        if is_well_known && let Some(last) = ty.path.segments.last().cloned() {
            ty.path = last.into();
        } else if is_model {
            let name = &ty.path;
            ty.path = parse_quote!(crate::types::#name);
        }
    }
}

/// progenitor sorts fields by name. The spec's order reads better.
fn restore_order_and_names(item: &mut ItemStruct, model: &Model) -> Result<(), Bug> {
    let mut ordered: Punctuated<syn::Field, _> =
        fields_in_order(item, model)?.into_iter().cloned().collect();
    for (written, field) in ordered.iter_mut().zip(model.fields()) {
        written.ident = Some(ident(&field.name));
    }
    if let Fields::Named(fields) = &mut item.fields {
        fields.named = ordered;
    }
    Ok(())
}

/// `ty` with one box, which is inside any `Option` so that `None` needs no allocation.
fn with_box(ty: &syn::Type) -> syn::Type {
    let unboxed = argument_of(ty, "Box").unwrap_or(ty);
    match argument_of(unboxed, "Option") {
        Some(inner) => {
            let boxed = with_box(inner);
            parse_quote!(Option<#boxed>)
        }
        None => parse_quote!(Box<#unboxed>),
    }
}

fn tell_null_from_absent(written: &mut syn::Field, field: &Field) -> Result<(), Bug> {
    let ty = &written.ty;
    if matches!(field.presence, Presence::Optional | Presence::Patch)
        && argument_of(ty, "Option").is_none()
    {
        return Err(Bug(format!(
            "progenitor made no `Option` of the optional field `{}`",
            field.name
        )));
    }
    if field.presence == Presence::Patch {
        written.ty = parse_quote!(Option<#ty>);
    }
    Ok(())
}

fn use_string_map_for_extra(item: &mut ItemStruct, model: &Model) {
    if let Kind::Struct { extra, .. } = &model.kind
        && is_plain_text(extra)
        && let Some(written) = item.fields.iter_mut().next_back()
    {
        written.ty = parse_quote!(crate::StringMap);
    }
}

/// The docs take the place of serde's attributes, which go with its derives.
fn document_fields(item: &mut ItemStruct, model: &Model) -> Result<(), Bug> {
    let mut all = Vec::new();
    for field in model.fields() {
        let note = match &field.presence {
            Presence::Fixed(value) => format!("Always {}.", code(value)),
            Presence::Patch => "`None` leaves it out, and `Some(None)` is null.".into(),
            _ => String::new(),
        };
        let text = markdown::paragraphs([&field.docs, &note]);
        let mut attributes = docs_or(&text, || format!("The {} field.", code(&field.wire)));
        attributes.extend(deprecation(field.deprecated));
        all.push(attributes);
    }
    all.push(docs(
        "Any fields that this version of the crate does not know.",
    ));
    for (written, attributes) in item.fields.iter_mut().zip(all) {
        written.attrs = parse_attributes(attributes)?;
    }
    Ok(())
}

/// serde's derives give way to the runtime's `Object`, which compiles much faster.
fn replace_derives(item: &mut ItemStruct, api: &MappedApi<'_>, id: ModelId) -> Result<(), Bug> {
    let model = &api.models[id];
    let mut derived = Vec::new();
    for attribute in item
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("derive"))
    {
        let paths = attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
        derived.extend(paths);
    }
    derived.retain(|path| !path.is_ident("Default") && path.segments[0].ident != "serde");
    if !derived.iter().any(|path| path.is_ident("PartialEq")) {
        return Err(Bug(format!(
            "progenitor did not derive `PartialEq` for `{}`",
            model.name
        )));
    }
    if derives_default(api, id) {
        derived.push(parse_quote!(Default));
    }
    derived.sort_by_cached_key(|path| path.to_token_stream().to_string());
    item.attrs = parse_attributes(quote!(#[derive(#(#derived),*)] #[non_exhaustive]))?;
    Ok(())
}

fn parse_attributes(tokens: TokenStream) -> Result<Vec<Attribute>, Bug> {
    Ok(Attribute::parse_outer.parse2(tokens)?)
}

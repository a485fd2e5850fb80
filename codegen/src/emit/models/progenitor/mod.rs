//! The only module that calls progenitor, which writes a struct for every object and gives
//! every other value its Rust type.
//!
//! It gets merged schemas with no bounds, defaults or unions. Those make it panic, or write types
//! that refuse what a newer server sends. Our own models stand in through `with_replacement`, and the
//! user's choices go through `with_conversion`, `with_crate` and `with_derive`.

mod input;

use std::collections::HashMap;

use indexmap::IndexSet;
use openapiv3::{Components, OpenAPI};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use progenitor::Generator;
use quote::{ToTokens, quote};
use syn::ItemStruct;
use syn::visit_mut::VisitMut;

use super::amend::PathStyle;
use super::mapping::MappedApi;
use super::traits::Traits;
use crate::emit::source::Bug;
use crate::ir::{Api, Field, Kind, ModelId, Shape, Type};
use crate::text::names;
use input::Input;

pub struct Answer<'a> {
    pub api: MappedApi<'a>,
    /// Each struct as progenitor wrote it.
    pub structs: HashMap<ModelId, Written>,
}

/// A struct as text, which is small and can be shared between threads.
pub struct Written(String);

impl Written {
    pub fn parse(&self) -> Result<ItemStruct, Bug> {
        let mut item: ItemStruct = syn::parse_str(&self.0)?;
        PathStyle.visit_fields_mut(&mut item.fields);
        Ok(item)
    }

    pub fn may_have_box(&self) -> bool {
        self.0.contains("Box")
    }
}

pub fn ask(api: &Api) -> Result<Answer<'_>, Bug> {
    let traits = Traits::new(api);
    let mut input = Input::new(api, &traits);
    let mut ids = HashMap::new();
    for (id, model) in api.models.iter().enumerate() {
        if let Kind::Struct { fields, extra } = &model.kind {
            let schema = input.object(fields, extra);
            input.schemas.insert(input.keys[&id].clone(), schema);
            ids.insert(model.name.as_str(), id);
        }
    }
    let mut asked = IndexSet::new();
    for ty in api.types() {
        if !asked.contains(ty) {
            asked.extend([ty.clone(), ty.not_null()]);
        }
    }
    let probe = input.probe(&asked);
    let document = OpenAPI {
        openapi: "3.0.3".into(),
        components: Some(Components {
            schemas: input.schemas,
            ..Components::default()
        }),
        ..OpenAPI::default()
    };
    let tokens = Generator::new(&input.settings)
        .generate_tokens(&document)
        .map_err(|error| Bug(format!("progenitor refused: {error}")))?;
    drop(document);

    let mut structs = HashMap::new();
    let mut types = HashMap::new();
    for (name, written) in find_structs(tokens) {
        if let Some(id) = ids.get(name.as_str()) {
            structs.insert(*id, written);
        } else if name == probe {
            types = read_probe(&written.parse()?, &asked);
        }
    }
    if types.len() != asked.len() {
        return Err(Bug("progenitor did not give every value a type".into()));
    }
    let api = MappedApi::new(api, types, traits);
    Ok(Answer { api, structs })
}

/// The structs in the module `types` of `file`, by name. Most of the file is other items, which need not be parsed.
fn find_structs(file: TokenStream) -> Vec<(String, Written)> {
    let mut found = Vec::new();
    let mut item = Vec::new();
    for token in file {
        let body = match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => group,
            TokenTree::Punct(ref mark) if mark.as_char() == ';' => {
                item.clear();
                continue;
            }
            _ => {
                item.push(token);
                continue;
            }
        };
        if let [.., TokenTree::Ident(keyword), TokenTree::Ident(name)] = &item[..] {
            if keyword == "struct" {
                found.push((
                    name.to_string(),
                    Written(quote!(#(#item)* #body).to_string()),
                ));
            } else if keyword == "mod" && name == "types" {
                let content = body.stream();
                // With the group gone, each item is freed as soon as it has been passed.
                drop(body);
                // A struct outside it, such as progenitor's `Client`, can have the name of a model.
                return find_structs(content);
            }
        }
        item.clear();
    }
    found
}

fn probe_key(index: usize) -> String {
    format!("t{index}")
}

fn read_probe(probe: &ItemStruct, asked: &IndexSet<Type>) -> HashMap<Type, String> {
    let mut written = HashMap::new();
    for field in &probe.fields {
        let text = field.ty.to_token_stream().to_string();
        written.insert(field.ident.to_token_stream().to_string(), text);
    }
    let answer =
        |(index, ty): (usize, &Type)| Some((ty.clone(), written.remove(&probe_key(index))?));
    asked.iter().enumerate().filter_map(answer).collect()
}

/// Whether a map of these is a `StringMap`.
pub fn is_plain_text(ty: &Type) -> bool {
    ty.shape == Shape::Text && !ty.nullable
}

/// The key under which progenitor gets a field. It has `extra` for itself, and drops a trailing underscore.
pub fn field_key(field: &Field) -> String {
    let words = names::words(&field.name);
    let words = words.trim_end_matches('_');
    if words.starts_with("extra") {
        format!("{words}_field")
    } else {
        words.to_owned()
    }
}

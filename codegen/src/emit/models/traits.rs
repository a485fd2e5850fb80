//! The traits that a model has only on request, or only if the user's own types allow.
//!
//! The generator cannot know which traits a chosen type has, so it leaves that to the compiler. A bound such
//! as `where for<'a> Ipv4Addr: Default` may be false, and the implementation then does not apply. Without the
//! `for<'a>`, it would be an error.

use indexmap::IndexSet;
use proc_macro2::TokenStream;
use quote::quote;

use super::mapping::{MappedApi, model_path};
use crate::emit::source::{Bug, ident};
use crate::ir::{Api, Derive, Field, Kind, Model, ModelId, Presence, Shape, Type, models_holding};

pub struct Traits {
    /// For each model, the chosen types that it holds at any depth.
    chosen: Vec<Vec<Type>>,
    /// For each model, whether it has a default only if some chosen type has.
    may_lack_default: Vec<bool>,
}

impl Traits {
    pub fn new(api: &Api) -> Self {
        let mut traits = Self {
            chosen: vec![Vec::new(); api.models.len()],
            may_lack_default: vec![false; api.models.len()],
        };
        let chosen_types = api.chosen_types();
        for ty in &chosen_types {
            let holds_it = models_holding(&api.models, |shape| *shape == ty.shape);
            for (chosen, holds_it) in traits.chosen.iter_mut().zip(holds_it) {
                if holds_it {
                    chosen.push(ty.not_null());
                }
            }
        }
        // Each round reaches the structs that require one of the last.
        let mut has_changed = !chosen_types.is_empty();
        while std::mem::take(&mut has_changed) {
            for (id, model) in api.models.iter().enumerate().rev() {
                let lacks = model
                    .fields()
                    .iter()
                    .any(|field| traits.field_may_lack_default(field));
                has_changed |= std::mem::replace(&mut traits.may_lack_default[id], lacks) != lacks;
            }
        }
        traits
    }

    pub fn may_lack_default(&self, id: ModelId) -> bool {
        self.may_lack_default[id]
    }

    pub fn field_may_lack_default(&self, field: &Field) -> bool {
        let type_may_lack = match field.ty.shape {
            Shape::Chosen(_) => true,
            Shape::Model(id) => self.may_lack_default[id],
            _ => false,
        };
        type_may_lack && field.presence == Presence::Required && !field.ty.nullable
    }

    /// The paths of the requested traits that can simply be derived.
    pub fn derived<'m>(&self, id: ModelId, model: &'m Model) -> Vec<&'m str> {
        let is_text = matches!(model.kind, Kind::Enum(_) | Kind::Id);
        let mut paths = Vec::new();
        for derive in &model.derives {
            paths.push(match derive {
                Derive::Other(path) => path.as_str(),
                // These have them already, or get them from `conditional`.
                _ if matches!(model.kind, Kind::Id) => continue,
                Derive::Eq | Derive::Hash if is_text || !self.chosen[id].is_empty() => continue,
                Derive::Eq => "Eq",
                Derive::Hash => "Hash",
                Derive::Ord => "Ord",
                Derive::PartialOrd => "PartialOrd",
            });
        }
        paths
    }
}

/// The attribute for the requested traits of a model that progenitor does not write.
pub fn derive_attribute(api: &MappedApi<'_>, id: ModelId) -> Result<TokenStream, Bug> {
    let paths = api.traits.derived(id, &api.models[id]).join(", ");
    if paths.is_empty() {
        return Ok(TokenStream::new());
    }
    let paths: TokenStream = paths.parse().map_err(syn::Error::from)?;
    Ok(quote!(#[derive(#paths)]))
}

/// A `where` clause by which all of `types` have the trait. It is empty if there are none.
pub fn provided<'t>(
    api: &MappedApi<'_>,
    types: impl IntoIterator<Item = &'t Type>,
    name: &TokenStream,
) -> TokenStream {
    let distinct: IndexSet<_> = types.into_iter().collect();
    if distinct.is_empty() {
        return TokenStream::new();
    }
    let types = distinct.into_iter().map(|ty| api.rust_type(ty));
    quote!(where #(for<'a> #types: #name),*)
}

/// `Eq` and `Hash`, for a model that has them only if the chosen types inside it do.
pub fn conditional(api: &MappedApi<'_>, id: ModelId) -> TokenStream {
    let model = &api.models[id];
    let chosen = &api.traits.chosen[id];
    let mut tokens = TokenStream::new();
    if chosen.is_empty() || matches!(model.kind, Kind::Alias(_)) {
        return tokens;
    }
    let path = model_path(model);
    if model.derives.contains(&Derive::Eq) {
        let eq = quote!(::std::cmp::Eq);
        let provided = provided(api, chosen, &eq);
        tokens.extend(quote!(impl #eq for #path #provided {}));
    }
    if model.derives.contains(&Derive::Hash) {
        let hash = quote!(::std::hash::Hash);
        let provided = provided(api, chosen, &hash);
        let body = hash_body(model, &hash);
        tokens.extend(quote! {
            impl #hash for #path #provided {
                fn hash<H: ::std::hash::Hasher>(&self, state: &mut H) { #body }
            }
        });
    }
    tokens
}

fn hash_body(model: &Model, hash: &TokenStream) -> TokenStream {
    match &model.kind {
        Kind::Struct { fields, .. } => {
            let names = fields.iter().map(|field| ident(&field.name));
            quote!(#(#hash::hash(&self.#names, state);)* #hash::hash(&self.extra, state);)
        }
        Kind::Union { variants, .. } => {
            let names = variants.iter().map(|variant| ident(&variant.name));
            quote! {
                #hash::hash(&::std::mem::discriminant(self), state);
                match self {
                    #(Self::#names(value) => #hash::hash(value, state),)*
                    Self::Unknown(json) => #hash::hash(json, state),
                }
            }
        }
        _ => quote!(#hash::hash(&self.0, state);),
    }
}

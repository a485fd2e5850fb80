//! progenitor's answer to which Rust type each value has, for all that is not a struct's field.

use std::collections::HashMap;
use std::ops::Deref;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::constraints::ConstraintEmitter;
use super::traits::Traits;
use crate::emit::source::ident;
use crate::ir::{Api, Model, Type};

/// The API, with the Rust type of each of its values.
pub struct MappedApi<'a> {
    api: &'a Api,
    /// As text, since tokens cannot be shared between threads.
    types: HashMap<Type, String>,
    pub constraints: ConstraintEmitter<'a>,
    pub(super) traits: Traits,
}

impl<'a> MappedApi<'a> {
    pub(super) fn new(api: &'a Api, types: HashMap<Type, String>, traits: Traits) -> Self {
        Self {
            api,
            types,
            constraints: ConstraintEmitter::new(api),
            traits,
        }
    }

    /// `ty` must be one of [`Api::types`], with or without its null.
    pub fn rust_type(&self, ty: &Type) -> TokenStream {
        let tokens = self.types.get(ty).and_then(|text| text.parse().ok());
        tokens.unwrap_or_else(|| panic!("`Api::types` does not list {:?}", ty.shape))
    }

    /// The type as a program outside the crate writes it.
    pub fn public_type(&self, ty: &Type) -> TokenStream {
        let library = ident(&self.package.library());
        let rename = |token| match token {
            TokenTree::Ident(name) if name == "crate" => library.clone().into(),
            other => other,
        };
        self.rust_type(ty).into_iter().map(rename).collect()
    }

    /// The type in a `Box`, which goes inside any `Option` so that null needs no allocation.
    pub fn boxed_type(&self, ty: &Type) -> TokenStream {
        let inner = self.rust_type(&ty.not_null());
        if ty.nullable {
            quote!(Option<Box<#inner>>)
        } else {
            quote!(Box<#inner>)
        }
    }
}

impl Deref for MappedApi<'_> {
    type Target = Api;

    fn deref(&self) -> &Api {
        self.api
    }
}

pub fn model_path(model: &Model) -> TokenStream {
    let name = ident(&model.name);
    quote!(crate::types::#name)
}

/// The names in a type. Two paths may lead to one type, as `std::net::Ipv4Addr` and `core::net::Ipv4Addr` do.
pub fn without_modules(ty: TokenStream) -> Vec<String> {
    let text = ty.to_string().replace(' ', "");
    let mut names = Vec::new();
    for path in text.split_inclusive(['<', ',', '>']) {
        // A model is like no other type.
        let is_model = path.starts_with("crate::types::");
        let name = path.rsplit("::").next().filter(|_| !is_model);
        names.push(name.unwrap_or(path).to_owned());
    }
    names
}

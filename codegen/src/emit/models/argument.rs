//! How a function takes a value: as anything that converts to it, where that helps the caller.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

use super::mapping::MappedApi;
use crate::ir::{Shape, Type};

pub struct Argument {
    /// The type in the signature.
    pub accepts: TokenStream,
    /// The expression that turns it into the real type.
    pub value: TokenStream,
}

impl Argument {
    /// For a model that is kept in a `Box`.
    pub fn boxed(api: &MappedApi<'_>, name: &Ident, ty: &Type) -> Self {
        let rust = api.boxed_type(ty);
        if ty.nullable {
            return Self {
                accepts: rust,
                value: quote!(#name),
            };
        }
        Self {
            accepts: quote!(impl Into<#rust>),
            value: quote!(#name.into()),
        }
    }

    pub fn new(api: &MappedApi<'_>, name: &Ident, ty: &Type) -> Self {
        let mut rust = api.rust_type(ty);
        if ty.shape == Shape::Bytes {
            rust = quote!(crate::Upload);
        }
        let converts = |ty: &Type| {
            ty.converts_from_text(api)
                || !ty.nullable && matches!(ty.shape, Shape::Time | Shape::Bytes)
        };
        if converts(ty) {
            return Self {
                accepts: quote!(impl Into<#rust>),
                value: quote!(#name.into()),
            };
        }
        match &ty.shape {
            Shape::List(item) if !ty.nullable && converts(item) => {
                let item = api.rust_type(item);
                Self {
                    accepts: quote!(impl IntoIterator<Item = impl Into<#item>>),
                    value: quote!(#name.into_iter().map(Into::into).collect::<#rust>()),
                }
            }
            Shape::List(item) if !ty.nullable => {
                let item = api.rust_type(item);
                Self {
                    accepts: quote!(impl IntoIterator<Item = #item>),
                    value: quote!(Vec::from_iter(#name)),
                }
            }
            Shape::Map(entry) if !ty.nullable && entry.shape == Shape::Text => {
                let mut accepted = quote!(impl Into<String>);
                let mut converted = quote!(value.into());
                if entry.nullable {
                    accepted = quote!(Option<#accepted>);
                    converted = quote!(value.map(Into::into));
                }
                Self {
                    accepts: quote!(impl IntoIterator<Item = (impl Into<String>, #accepted)>),
                    value: quote!(#name.into_iter().map(|(key, value)| (key.into(), #converted)).collect::<#rust>()),
                }
            }
            _ => Self {
                accepts: rust,
                value: quote!(#name),
            },
        }
    }
}

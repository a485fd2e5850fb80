//! String enums, left open so that a value added to the API does not fail a response.

use proc_macro2::TokenStream;
use quote::quote;

use super::mapping::model_path;
use crate::emit::source::{deprecation, docs, ident};
use crate::ir::{EnumValue, Model};
use crate::text::markdown::{self, code};

pub fn generate(model: &Model, values: &[EnumValue]) -> TokenStream {
    let mut derives = quote!(Clone, Debug);
    let mut variants = Vec::new();
    for value in values {
        let mut variant = docs(markdown::paragraphs([&value.docs, &code(&value.wire)]));
        variant.extend(deprecation(value.deprecated));
        if model.needs_default && variants.is_empty() {
            derives.extend(quote!(, Default));
            variant.extend(quote!(#[default]));
        }
        let name = ident(&value.name);
        variants.push(quote!(#variant #name));
    }
    let name = ident(&model.name);
    let path = model_path(model);
    let names: Vec<_> = values.iter().map(|value| ident(&value.name)).collect();
    let wires: Vec<_> = values.iter().map(|value| &value.wire).collect();
    quote! {
        #[derive(#derives)]
        #[non_exhaustive]
        pub enum #name {
            #(#variants,)*
            /// A value that this version of the crate does not know. Make one with `From`.
            Unknown(String),
        }

        impl #path {
            /// The value as it is sent.
            pub fn as_str(&self) -> &str {
                match self {
                    #(Self::#names => #wires,)*
                    Self::Unknown(value) => value,
                }
            }
        }

        impl From<&str> for #path {
            fn from(value: &str) -> Self {
                match value {
                    #(#wires => Self::#names,)*
                    _ => Self::Unknown(value.to_owned()),
                }
            }
        }

        string_impls!(#path);
    }
}

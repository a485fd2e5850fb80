//! Emits a struct's impls of `Default`, `Deserialize` and `Serialize`.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use serde_json::Value;
use syn::ItemStruct;

use super::boxing::Boxes;
use super::mapping::{MappedApi, model_path};
use super::progenitor::is_plain_text;
use super::{setters, traits};
use crate::emit::source::ident;
use crate::ir::{Field, Model, ModelId, Presence, Shape};

pub fn impls(api: &MappedApi<'_>, id: ModelId, item: &ItemStruct, boxes: &Boxes) -> TokenStream {
    let model = &api.models[id];
    let mut tokens = TokenStream::new();
    if model.is_input() {
        tokens.extend(setters::methods(api, id, boxes));
    }
    let path = model_path(model);
    if !derives_default(api, id) {
        let uncertain = model
            .fields()
            .iter()
            .filter(|field| api.traits.field_may_lack_default(field));
        let provided = traits::provided(api, uncertain.map(|field| &field.ty), &quote!(Default));
        tokens.extend(default_impl(model, &path, &provided));
    }
    if api.traits.may_lack_default(id) {
        tokens.extend(draft(api, model, item));
    } else {
        tokens.extend(object_impl(api, model, &path));
        tokens.extend(quote!(object_impls!(#path);));
    }
    tokens.extend(serialize_impl(model));
    tokens
}

pub fn derives_default(api: &MappedApi<'_>, id: ModelId) -> bool {
    let mut fields = api.models[id].fields().iter();
    !api.traits.may_lack_default(id) && fields.all(|field| only_value(field).is_none())
}

pub fn default_value(field: &Field) -> TokenStream {
    only_value(field).unwrap_or(quote!(Default::default()))
}

/// The value of a required field that can have only one, unless that is its type's default anyway.
fn only_value(field: &Field) -> Option<TokenStream> {
    if let Presence::Fixed(value) = &field.presence {
        return Some(quote!(crate::Tag::fixed(#value)));
    }
    if field.presence != Presence::Required || field.ty.nullable {
        return None;
    }
    match (&field.ty.shape, field.ty.unchecked.values.as_deref()?) {
        (Shape::Boolean, [Value::Bool(true)]) => Some(quote!(true)),
        (Shape::Integer(_), [Value::Number(number)]) => {
            let number = Literal::i128_unsuffixed(number.as_i128().filter(|number| *number != 0)?);
            Some(quote!(#number))
        }
        _ => None,
    }
}

fn default_impl(model: &Model, path: &TokenStream, provided: &TokenStream) -> TokenStream {
    let names = model.fields().iter().map(|field| ident(&field.name));
    let values = model.fields().iter().map(default_value);
    quote! {
        impl Default for #path #provided {
            #[inline]
            fn default() -> Self {
                Self { #(#names: #values,)* extra: Default::default() }
            }
        }
    }
}

/// Emits a draft struct to deserialize into, for a struct that may not implement `Default`.
fn draft(api: &MappedApi<'_>, model: &Model, item: &ItemStruct) -> TokenStream {
    let mut declarations = Vec::new();
    let mut values = Vec::new();
    for (index, written) in item.fields.iter().enumerate() {
        let syn::Field {
            ident: name, ty, ..
        } = written;
        match model.fields().get(index) {
            Some(field) if api.traits.field_may_lack_default(field) => {
                let wire = &field.wire;
                declarations.push(quote!(#name: Option<#ty>));
                values.push(quote!(#name: json::object::require_field(draft.#name, #wire)?));
            }
            _ => {
                declarations.push(quote!(#name: #ty));
                values.push(quote!(#name: draft.#name));
            }
        }
    }
    let path = model_path(model);
    let draft = format_ident!("{}Draft", model.name).into_token_stream();
    let default = default_impl(model, &draft, &TokenStream::new());
    let object = object_impl(api, model, &draft);
    quote! {
        #[allow(clippy::derivable_impls)]
        const _: () = {
            struct #draft { #(#declarations),* }
            #default
            #object

            impl<'de> Deserialize<'de> for #path {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let draft: #draft = json::object::read(deserializer)?;
                    Ok(Self { #(#values),* })
                }
            }
        };
    }
}

fn object_impl(api: &MappedApi<'_>, model: &Model, path: &TokenStream) -> TokenStream {
    let mut required = Vec::new();
    let mut reads = Vec::new();
    for field in model.fields() {
        let name = ident(&field.name);
        let wire = &field.wire;
        let mut value = quote!(value);
        // Servers often leave out what would be null, so a nullable field may be absent too.
        if matches!(field.presence, Presence::Required | Presence::Fixed(_)) && !field.ty.nullable {
            let index = Literal::usize_unsuffixed(required.len());
            value = quote!(value.required(#index));
            required.push(wire);
        }
        let read = match field.presence {
            Presence::Fixed(_) => quote!(read_tag),
            Presence::OrEmpty => quote!(read_or_empty),
            _ if api.traits.field_may_lack_default(field) => quote!(read_some),
            _ if *field.ty.innermost() == Shape::Time => quote!(read_times),
            _ => quote!(read),
        };
        let is_optional = matches!(field.presence, Presence::Optional | Presence::Patch);
        // Where null is a value of its own, it must not be read as absence.
        if field.presence == Presence::Patch || is_optional && field.ty.shape == Shape::Any {
            reads.push(quote!(#wire => #value.#read(self.#name.get_or_insert_default())));
        } else {
            reads.push(quote!(#wire => #value.#read(&mut self.#name)));
        }
    }
    let mut read_extra = quote!(read_extra);
    let mut finish = TokenStream::new();
    let extra = model.parts().pop();
    if extra.is_some_and(|extra| *extra.innermost() == Shape::Time) {
        read_extra = quote!(read_extra_times);
    } else if extra.is_some_and(is_plain_text) {
        read_extra = quote!(read_extra_string);
        finish = quote!(
            fn finish(&mut self) {
                json::object::sort_extra(&mut self.extra);
            }
        );
    }
    quote! {
        impl Object for #path {
            const REQUIRED: &'static [&'static str] = &[#(#required),*];

            #[inline]
            fn read<'de, A: MapAccess<'de>>(
                &mut self,
                key: &str,
                value: &mut FieldReader<A>,
            ) -> Result<(), A::Error> {
                match key {
                    #(#reads,)*
                    _ => value.#read_extra(key, &mut self.extra),
                }
            }

            #finish
        }
    }
}

fn serialize_impl(model: &Model) -> TokenStream {
    let mut writes = Vec::new();
    for field in model.fields() {
        let name = ident(&field.name);
        let wire = &field.wire;
        let mut write = match field.presence {
            Presence::Optional | Presence::Patch => quote!(fields.write_some(#wire, &self.#name);),
            _ => quote!(fields.write(#wire, &self.#name);),
        };
        if field.read_only && model.is_input() {
            write = quote!(if fields.includes_read_only() { #write });
        }
        writes.push(write);
    }
    let path = model_path(model);
    quote! {
        impl Serialize for #path {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut fields = FieldWriter::new(serializer);
                #(#writes)*
                fields.end(&self.extra)
            }
        }
    }
}

//! Emits unions, which select a variant by their tag or else by their members' schemas.

use std::collections::HashMap;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use serde_json::Value;

use super::boxing::Boxes;
use super::constraints::emit_literal;
use super::mapping::{MappedApi, model_path, without_modules};
use super::setters::{Given, required_fields};
use crate::emit::source::{docs, ident, spec_driven_lints};
use crate::ir::{Api, Kind, Model, ModelId, Presence, Shape, Subschema, Type, Variant};
use crate::text::markdown::code;
use crate::text::names;

/// Constructors with these names would hide the methods of traits.
const RESERVED_CONSTRUCTORS: &[&str] = &[
    "default",
    "clone",
    "from",
    "into",
    "serialize",
    "deserialize",
];

pub fn generate(
    api: &MappedApi<'_>,
    id: ModelId,
    tag: Option<&str>,
    variants: &[Variant],
    boxes: &Boxes,
    needs_raw_numbers: bool,
) -> TokenStream {
    let union = Union {
        api,
        id,
        variants,
        boxes,
        needs_raw_numbers,
    };
    let model = &api.models[id];
    let name = ident(&model.name);
    let path = model_path(model);
    let declarations = union.declarations(tag);
    let mut tokens = quote! {
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant)]
        pub enum #name {
            #(#declarations,)*
            /// A variant that this version of the crate does not know, with all its JSON.
            Unknown(Value),
        }
    };
    if let Some(tag) = tag.filter(|_| model.sent) {
        let constructors = (0..variants.len()).filter_map(|index| union.constructor(tag, index));
        tokens.extend(quote!(impl #path { #(#constructors)* }));
    }
    tokens.extend(union.conversions());
    if model.needs_default {
        tokens.extend(quote! {
            impl Default for #path {
                fn default() -> Self {
                    Self::Unknown(Value::Null)
                }
            }
        });
    }

    let tag_may_be_absent = variants
        .iter()
        .any(|variant| !variant.schema_ids.is_empty());
    let forwards_object = tag_may_be_absent
        || variants
            .iter()
            .any(|variant| union.inner_union(variant).is_some());
    let read = match tag {
        Some(_) if union.needs_raw_numbers && forwards_object => {
            quote!(union::tagged::read_buffered(deserializer))
        }
        Some(_) => quote!(union::tagged::read(deserializer)),
        None => union.emit_untagged_read(&quote!(deserializer)),
    };
    let writes = variants
        .iter()
        .flat_map(|variant| union.write_arms(tag, variant));
    tokens.extend(quote! {
        impl<'de> Deserialize<'de> for #path {
            #[inline]
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #read
            }
        }

        impl Serialize for #path {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self {
                    #(#writes,)*
                    Self::Unknown(json) => union::write_untyped(json, serializer),
                }
            }
        }
    });
    if let Some(tag) = tag {
        tokens.extend(union.tagged_impl(tag, tag_may_be_absent));
    }
    if tag.is_none() || tag_may_be_absent {
        tokens.extend(union.candidates(tag.is_some()));
    }
    tokens
}

struct Union<'a> {
    api: &'a MappedApi<'a>,
    id: ModelId,
    variants: &'a [Variant],
    boxes: &'a Boxes,
    needs_raw_numbers: bool,
}

impl Union<'_> {
    fn emit_number_mode(&self) -> TokenStream {
        if self.needs_raw_numbers {
            quote!(NumberMode::Raw)
        } else {
            quote!(NumberMode::Parsed)
        }
    }

    fn emit_untagged_read(&self, deserializer: &TokenStream) -> TokenStream {
        let number_mode = self.emit_number_mode();
        quote!(union::untagged::read(#deserializer, #number_mode, &CANDIDATES, Self::Unknown))
    }

    fn inner_union(&self, variant: &Variant) -> Option<&Model> {
        let Shape::Model(id) = variant.ty.shape else {
            return None;
        };
        Some(&self.api.models[id]).filter(|model| matches!(model.kind, Kind::Union { .. }))
    }

    fn declarations(&self, tag: Option<&str>) -> Vec<TokenStream> {
        let mut declarations = Vec::new();
        for (index, variant) in self.variants.iter().enumerate() {
            let docs = docs(match (tag, &variant.tag) {
                (Some(tag), Some(Value::String(text))) => {
                    format!("Its {} is {}.", code(tag), code(text))
                }
                (Some(tag), Some(value)) => format!("Its {} is `{value}`.", code(tag)),
                _ => format!("The `{}` form.", variant.name),
            });
            let name = ident(&variant.name);
            let ty = if self.boxes.holds(self.id, index) {
                self.api.boxed_type(&variant.ty)
            } else {
                self.api.rust_type(&variant.ty)
            };
            declarations.push(quote!(#docs #name(#ty)));
        }
        declarations
    }

    /// `From` for each member that is the only one of its type.
    fn conversions(&self) -> TokenStream {
        let rust_type = |variant: &Variant| self.api.rust_type(&variant.ty);
        let mut uses = HashMap::<_, usize>::new();
        for variant in self.variants {
            *uses.entry(without_modules(rust_type(variant))).or_default() += 1;
        }
        let path = model_path(&self.api.models[self.id]);
        let from = |ty: TokenStream, variant: &Variant, value: TokenStream| {
            let name = ident(&variant.name);
            quote!(impl From<#ty> for #path { fn from(value: #ty) -> Self { Self::#name(#value) } })
        };
        let mut tokens = TokenStream::new();
        for (index, variant) in self.variants.iter().enumerate() {
            let ty = rust_type(variant);
            if uses[&without_modules(ty.clone())] > 1 {
                continue;
            }
            if self.boxes.holds(self.id, index) {
                tokens.extend(from(ty, variant, quote!(Box::new(value))));
            } else {
                tokens.extend(from(ty, variant, quote!(value)));
            }
            if variant.ty.shape == Shape::Text {
                tokens.extend(from(quote!(&str), variant, quote!(value.to_owned())));
            }
        }
        tokens
    }

    fn tagged_impl(&self, tag: &str, may_be_absent: bool) -> TokenStream {
        let mut arms = Vec::new();
        for variant in self.variants {
            let name = ident(&variant.name);
            let value = variant.tag.as_ref().map(emit_literal);
            let alias = variant.alias.iter();
            arms.push(quote!(#value #(| Literal::String(#alias))* => lenient::read(object).map(Self::#name)));
        }
        if may_be_absent {
            let untagged_read = self.emit_untagged_read(&quote!(object));
            arms.push(quote!(Literal::Absent | Literal::Json("null") => #untagged_read));
        }
        let all_tags_are_strings = self
            .variants
            .iter()
            .all(|variant| matches!(variant.tag, Some(Value::String(_))));
        let unknown = quote!(lenient::read(object).map(Self::Unknown));
        let reject = quote!(union::tagged::reject_tag(tag));
        if all_tags_are_strings {
            arms.extend([quote!(Literal::String(_) => #unknown), quote!(_ => #reject)]);
        } else if may_be_absent {
            arms.push(quote!(_ => #unknown));
        } else {
            arms.extend([quote!(Literal::Absent => #reject), quote!(_ => #unknown)]);
        }
        let path = model_path(&self.api.models[self.id]);
        let number_mode = self.emit_number_mode();
        quote! {
            impl Tagged for #path {
                const TAG: &'static str = #tag;
                const NUMBER_MODE: NumberMode = #number_mode;

                #[inline]
                fn read_variant<'de, D: Deserializer<'de>>(tag: Literal<'_>, object: D) -> Result<Self, D::Error> {
                    match tag { #(#arms,)* }
                }
            }
        }
    }

    fn candidates(&self, has_tag: bool) -> TokenStream {
        let path = model_path(&self.api.models[self.id]);
        let mut candidates = Vec::new();
        // The first of equals wins, and a `String` would take every value from a chosen type.
        let mut variants: Vec<_> = self.variants.iter().enumerate().collect();
        variants.sort_by_key(|(_, variant)| !matches!(variant.ty.innermost(), Shape::Chosen(_)));
        for (index, variant) in variants {
            if has_tag && variant.schema_ids.is_empty() {
                continue;
            }
            let mut read = match variant.ty.innermost() {
                Shape::Time => quote!(lenient::read_times(value).ok()),
                _ => quote!(lenient::read(value).ok()),
            };
            // A union takes anything as `Unknown`, which must not keep the other members from their turn.
            if let Some(inner) = self.inner_union(variant) {
                let inner = model_path(inner);
                read = quote! {
                    #read.filter(|inner| match inner {
                        #inner::Unknown(_) => false,
                        _ => true,
                    })
                };
                if self.boxes.holds(self.id, index) {
                    read = quote!(#read.map(Box::new));
                }
            }
            let name = ident(&variant.name);
            let schemas = variant
                .schema_ids
                .iter()
                .map(|id| self.api.constraints.emit_subschema(&Subschema::Shared(*id)));
            let json_type = match json_type(self.api, &variant.ty) {
                Some(name) => quote!(Some(JsonType::#name)),
                None => quote!(None),
            };
            candidates.push(quote!(Candidate { json_type: #json_type, schemas: &[#(#schemas),*], read: |value| #read.map(#path::#name) }));
        }
        let count = Literal::usize_unsuffixed(candidates.len());
        quote! {
            #[allow(clippy::match_like_matches_macro)]
            static CANDIDATES: [Candidate<#path>; #count] = [#(#candidates),*];
        }
    }

    fn write_arms(&self, tag: Option<&str>, variant: &Variant) -> Vec<TokenStream> {
        let name = ident(&variant.name);
        let unchanged = quote!(Serialize::serialize(value, serializer));
        let (Some(tag), Some(tag_value)) = (tag, &variant.tag) else {
            let holds_integers =
                |other: &Variant| matches!(other.ty.innermost(), Shape::Integer(_));
            let write = match variant.ty.innermost() {
                Shape::Number if self.variants.iter().any(holds_integers) => {
                    quote!(union::write_floats(value, serializer))
                }
                _ if variant.ty.shape == Shape::Any => {
                    quote!(union::write_untyped(value, serializer))
                }
                _ => unchanged,
            };
            return vec![quote!(Self::#name(value) => #write)];
        };
        let tag_value = match tag_value {
            Value::String(text) => quote!(#text),
            Value::Bool(flag) => quote!(#flag),
            number => {
                let number = Literal::i64_suffixed(number.as_i64().unwrap_or_default());
                quote!(#number)
            }
        };
        let mut arms = Vec::new();
        // A struct that already has the tag can be written as it is.
        if let Shape::Model(id) = variant.ty.shape
            && let Some(field) = self.api.models[id]
                .fields()
                .iter()
                .find(|field| field.wire == tag)
            && matches!(field.presence, Presence::Fixed(_))
        {
            let field = ident(&field.name);
            arms.push(quote!(Self::#name(value) if value.#field == #tag_value => #unchanged));
        }
        arms.push(
            quote!(Self::#name(value) => union::retag::write(serializer, #tag, #tag_value, value)),
        );
        arms
    }

    /// A shortcut that takes the required fields of a variant's struct.
    fn constructor(&self, tag: &str, index: usize) -> Option<TokenStream> {
        let variant = &self.variants[index];
        let Shape::Model(id) = variant.ty.shape else {
            return None;
        };
        let Kind::Struct { .. } = self.api.models[id].kind else {
            return None;
        };
        let mut parameters = Vec::new();
        let mut values = Vec::new();
        for Given { field, argument } in required_fields(self.api, id, self.boxes) {
            let is_tag = field.wire == tag && !field.ty.nullable;
            match (variant.tag.as_ref()?, &field.ty.shape) {
                (Value::String(text), _) if is_tag && field.ty.converts_from_text(self.api) => {
                    values.push(quote!(#text))
                }
                (Value::Bool(flag), Shape::Boolean) if is_tag => values.push(quote!(#flag)),
                // Only the values that the schema lists are sure to fit the field's type.
                (Value::Number(number), Shape::Integer(_))
                    if is_tag && is_listed(&field.ty, variant) =>
                {
                    let number = Literal::i128_unsuffixed(number.as_i128()?);
                    values.push(quote!(#number));
                }
                _ => {
                    let name = ident(&field.name);
                    let accepts = argument.accepts;
                    parameters.push(quote!(#name: #accepts));
                    values.push(quote!(#name));
                }
            }
        }
        let inner = model_path(&self.api.models[id]);
        let mut value = quote!(#inner::new(#(#values),*));
        if self.boxes.holds(self.id, index) {
            value = quote!(Box::new(#value));
        }
        let name = ident(&variant.name);
        let function = names::snake(&variant.name, RESERVED_CONSTRUCTORS);
        let lints = spec_driven_lints(&function, parameters.len());
        let function = ident(&function);
        let docs = docs(format!(
            "Makes a [`Self::{name}`] from its required fields."
        ));
        Some(
            quote!(#docs #lints pub fn #function(#(#parameters),*) -> Self { Self::#name(#value) }),
        )
    }
}

/// The only type of JSON that `ty` is read from.
fn json_type(api: &Api, ty: &Type) -> Option<TokenStream> {
    Some(match &ty.shape {
        Shape::Boolean => quote!(Boolean),
        Shape::Integer(_) | Shape::Number | Shape::Decimal => quote!(Number),
        Shape::Text | Shape::Time | Shape::Date => quote!(String),
        Shape::Chosen(chosen) => return json_type(api, &chosen.stands_for),
        Shape::List(_) => quote!(Array),
        Shape::Map(_) => quote!(Object),
        Shape::Model(id) => match &api.models[*id].kind {
            Kind::Struct { .. } => quote!(Object),
            Kind::Enum(_) | Kind::Id => quote!(String),
            Kind::Alias(inner) | Kind::Wrapper(inner) => return json_type(api, inner),
            Kind::Union { .. } => return None,
        },
        _ => return None,
    })
}

fn is_listed(ty: &Type, variant: &Variant) -> bool {
    ty.unchecked
        .values
        .iter()
        .flatten()
        .any(|value| Some(value) == variant.tag.as_ref())
}

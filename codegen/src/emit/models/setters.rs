//! How a caller builds a struct: `new` and the `with_` setters.

use proc_macro2::TokenStream;
use quote::quote;

use super::argument::Argument;
use super::boxing::Boxes;
use super::mapping::{MappedApi, model_path};
use super::structs::default_value;
use super::traits;
use crate::emit::source::{deprecation, docs, ident, spec_driven_lints};
use crate::ir::{Field, ModelId, Presence, Type};
use crate::text::scope::{Case, Scope};

/// A field that the caller gives.
pub struct Given<'a> {
    pub field: &'a Field,
    pub argument: Argument,
}

pub fn methods(api: &MappedApi<'_>, id: ModelId, boxes: &Boxes) -> TokenStream {
    let path = model_path(&api.models[id]);
    let constructor = constructor(api, id, boxes);
    let setters = setters(api, id, boxes);
    quote!(impl #path { #constructor #setters })
}

/// The fields that `new` takes.
pub fn required_fields<'a>(api: &'a MappedApi<'_>, id: ModelId, boxes: &Boxes) -> Vec<Given<'a>> {
    let mut required = Vec::new();
    for (index, field) in api.models[id].fields().iter().enumerate() {
        if is_required(field) {
            let argument = argument(api, field, &field.ty, boxes.holds(id, index));
            required.push(Given { field, argument });
        }
    }
    required
}

fn is_required(field: &Field) -> bool {
    field.presence == Presence::Required && !field.read_only
}

fn argument(api: &MappedApi<'_>, field: &Field, ty: &Type, is_boxed: bool) -> Argument {
    let name = ident(&field.name);
    if is_boxed {
        Argument::boxed(api, &name, ty)
    } else {
        Argument::new(api, &name, ty)
    }
}

fn constructor(api: &MappedApi<'_>, id: ModelId, boxes: &Boxes) -> TokenStream {
    let mut parameters = Vec::new();
    let mut values = Vec::new();
    for Given { field, argument } in required_fields(api, id, boxes) {
        let name = ident(&field.name);
        let Argument { accepts, value } = argument;
        parameters.push(quote!(#name: #accepts));
        if value.clone().into_iter().count() == 1 {
            values.push(value);
        } else {
            values.push(quote!(#name: #value));
        }
    }
    let others = api.models[id]
        .fields()
        .iter()
        .filter(|field| !is_required(field));
    let uncertain = others
        .clone()
        .filter(|field| api.traits.field_may_lack_default(field));
    let provided = traits::provided(api, uncertain.map(|field| &field.ty), &quote!(Default));
    let body = if api.traits.may_lack_default(id) {
        let names = others.clone().map(|field| ident(&field.name));
        let defaults = others.map(default_value);
        quote!(Self { #(#values,)* #(#names: #defaults,)* extra: Default::default() })
    } else if values.is_empty() {
        quote!(Default::default())
    } else {
        quote!(Self { #(#values,)* ..Default::default() })
    };
    let lints = spec_driven_lints("new", parameters.len());
    let docs = docs("Makes one from its required fields.");
    quote!(#docs #lints pub fn new(#(#parameters),*) -> Self #provided { #body })
}

fn setters(api: &MappedApi<'_>, id: ModelId, boxes: &Boxes) -> TokenStream {
    let fields = api.models[id].fields().iter().enumerate();
    let is_settable =
        |field: &Field| !field.read_only && !matches!(field.presence, Presence::Fixed(_));
    let settable: Vec<_> = fields.filter(|(_, field)| is_settable(field)).collect();
    // The fields claim their names first, so `with_a_null` sets a field `a_null` if there is one.
    let mut scope = Scope::new(Case::Snake, &[]);
    let names: Vec<_> = settable
        .iter()
        .map(|(_, field)| ident(&scope.invent(&format!("with {}", field.name), None)))
        .collect();

    let mut setters = TokenStream::new();
    for ((index, field), setter) in settable.into_iter().zip(names) {
        let name = ident(&field.name);
        let deprecation = deprecation(field.deprecated);
        let Argument { accepts, value } =
            argument(api, field, &field.ty.not_null(), boxes.holds(id, index));
        let value = match field.presence {
            Presence::Patch => quote!(Some(Some(#value))),
            _ if field.presence == Presence::Optional || field.ty.nullable => quote!(Some(#value)),
            _ => value,
        };
        let about = docs(format!("Sets `{name}`."));
        setters.extend(quote! {
            #about
            #deprecation
            pub fn #setter(mut self, #name: #accepts) -> Self {
                self.#name = #value;
                self
            }
        });
        if field.presence == Presence::Patch {
            let setter = ident(&scope.invent(&format!("with {name} null"), None));
            let about = docs(format!("Sends `{name}` as null."));
            setters.extend(quote! {
                #about
                #deprecation
                pub fn #setter(mut self) -> Self {
                    self.#name = Some(None);
                    self
                }
            });
        }
    }
    setters
}

//! One file for each model.
//!
//! progenitor writes the structs, and a few passes amend them. Unions, enums and ids are our own.

mod amend;
pub mod argument;
mod boxing;
pub mod constraints;
mod enums;
pub mod mapping;
pub mod progenitor;
mod raw_numbers;
mod setters;
mod structs;
mod traits;
mod unions;

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::sink::Sink;
use crate::emit::source::{Bug, Source, deprecation, docs_or, ident};
use crate::ir::{Kind, ModelId};
use crate::text::names;
use boxing::Boxes;
use mapping::{MappedApi, model_path};
use progenitor::Written;
use raw_numbers::find_models_with_raw_numbers;

/// `written` are the structs as progenitor wrote them.
pub fn generate(
    api: &MappedApi<'_>,
    written: HashMap<ModelId, Written>,
    sink: &mut Sink<'_>,
) -> Result<(), Bug> {
    let boxes = Boxes::new(api, &written)?;
    let needs_raw_numbers = find_models_with_raw_numbers(api);

    let build = |id: ModelId| {
        let model = &api.models[id];
        let name = ident(&model.name);
        let path = model_path(model);
        let docs = docs_or(&model.docs, || format!("The API's `{}`.", model.name));
        let deprecation = deprecation(model.deprecated);
        let definition: TokenStream = match &model.kind {
            Kind::Struct { .. } => {
                let item = written
                    .get(&id)
                    .ok_or_else(|| Bug(format!("progenitor wrote no `{name}`")))?;
                let item = amend::amend(item.parse()?, id, api, &boxes)?;
                let impls = structs::impls(api, id, &item, &boxes);
                quote!(#item #impls)
            }
            Kind::Enum(values) => enums::generate(model, values),
            Kind::Union { tag, variants } => unions::generate(
                api,
                id,
                tag.as_deref(),
                variants,
                &boxes,
                needs_raw_numbers[id],
            ),
            Kind::Id => quote! {
                #[derive(Clone, Debug, PartialOrd, Ord)]
                pub struct #name(IdString);

                id_impls!(#path);
            },
            Kind::Wrapper(ty) => {
                let inner = api.rust_type(ty);
                quote! {
                    #[derive(Clone, Debug, Default, PartialEq)]
                    pub struct #name(pub #inner);

                    wrapper_impls!(#path);
                }
            }
            Kind::Alias(ty) => {
                let ty = api.rust_type(ty);
                quote!(pub type #name = #ty;)
            }
        };
        let derives = match model.kind {
            // progenitor has written those of a struct.
            Kind::Struct { .. } | Kind::Alias(_) => TokenStream::new(),
            _ => traits::derive_attribute(api, id)?,
        };
        let conditional = traits::conditional(api, id);
        let file = format!("types/{}.rs", names::module(&model.name));
        Source::new(
            file,
            "types",
            quote!(#docs #deprecation #derives #definition #conditional),
        )
    };
    sink.add_folder(
        "types",
        "What the API sends and receives.",
        api.models.len(),
        build,
    )
}

//! The methods that stream a call's response, as events or as chunks.

use proc_macro2::TokenStream;
use quote::quote;

use super::new_methods::NewMethods;
use super::return_type::emit_decoder;
use crate::emit::models::mapping::MappedApi;
use crate::emit::source::optional;
use crate::ir::{EventFormat, Format, Operation};

pub fn methods(
    api: &MappedApi<'_>,
    operation: &Operation,
    builder: &TokenStream,
    names: &mut NewMethods,
) -> TokenStream {
    let mut methods = TokenStream::new();
    let downloadable = operation.downloadable();
    if !downloadable.is_empty() {
        let name = names.name("download");
        let accept = downloadable.join(", ");
        methods.extend(quote! {
            download_method!(#builder, #name, DOWNLOAD_ACCEPT);
            const DOWNLOAD_ACCEPT: &str = #accept;
        });
    }
    if let Some(events) = operation.events() {
        let name = names.name("events");
        let data = api.rust_type(&events.content.ty);
        let decoder = emit_decoder(&events.content);
        let media_type = &events.content.media_type;
        let framing = match events.format {
            EventFormat::ServerSent => quote!(ServerSent),
            EventFormat::Lines => quote!(Lines),
        };
        let final_marker = optional(events.final_marker.as_ref());
        let is_json = events.content.format == Format::Json;
        methods.extend(quote! {
            events_method!(#builder, #name, #data, EVENTS, #decoder);
            static EVENTS: EventFormat = EventFormat {
                media_type: #media_type,
                framing: Framing::#framing,
                final_marker: #final_marker,
                is_json: #is_json,
            };
        });
    }
    methods
}

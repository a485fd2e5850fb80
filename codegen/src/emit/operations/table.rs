//! Emits the runtime's `Operation` for each operation. The most common field values go in `DEFAULTS`.

use indexmap::{IndexMap, IndexSet};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::checks::Checks;
use super::{inputs, return_type};
use crate::emit::source::optional;
use crate::ir::{Body, BodyFormat, Encoding, Format, Operation, Place, Role, StatusRange};

pub struct Tables {
    /// The constant `DEFAULTS`, for `client.rs`.
    pub defaults: TokenStream,
    /// The static `OPERATION` of each operation.
    pub operations: Vec<TokenStream>,
}

pub fn emit_tables(checks: &Checks<'_>) -> Tables {
    let operations = &checks.api.operations;
    let all_fields: Vec<_> = operations
        .iter()
        .map(|operation| emit_defaultable_fields(checks, operation))
        .collect();
    let Some(field_count) = all_fields.first().map(Vec::len) else {
        return Tables {
            defaults: TokenStream::new(),
            operations: Vec::new(),
        };
    };
    let defaults: Vec<_> = (0..field_count)
        .filter_map(|index| find_most_common(all_fields.iter().map(|fields| &fields[index])))
        .collect();
    let default_strings: Vec<_> = defaults.iter().map(ToString::to_string).collect();

    let mut tables = Vec::new();
    for (operation, fields) in operations.iter().zip(&all_fields) {
        let overrides: Vec<_> = fields
            .iter()
            .filter(|field| !default_strings.contains(&field.to_string()))
            .collect();
        let mut base = TokenStream::new();
        if overrides.len() < field_count {
            base = quote!(..crate::client::DEFAULTS);
        }
        let required = emit_required_fields(operation);
        tables.push(
            quote!(static OPERATION: Operation = Operation { #required #(#overrides,)* #base };),
        );
    }
    let defaults = quote! {
        /// The field values that an operation's table does not override.
        pub(crate) const DEFAULTS: Operation = Operation {
            name: "",
            method: "GET",
            path: "",
            body: Body::None,
            idempotent: false,
            #(#defaults,)*
        };
    };
    Tables {
        defaults,
        operations: tables,
    }
}

/// Emits the fields that never come from `DEFAULTS`.
fn emit_required_fields(operation: &Operation) -> TokenStream {
    let Operation {
        name,
        path,
        idempotent,
        ..
    } = operation;
    let method = &operation.method;
    let body = match &operation.body {
        None => quote!(None),
        Some(Body {
            media_type,
            required: true,
            ..
        }) => quote!(Required(#media_type)),
        Some(Body {
            media_type,
            required: false,
            ..
        }) => quote!(Optional(#media_type)),
    };
    quote! {
        name: #name,
        method: #method,
        path: #path,
        body: Body::#body,
        idempotent: #idempotent,
    }
}

/// Emits each field that can come from `DEFAULTS` as `name: value`, in the same order for every operation.
fn emit_defaultable_fields(checks: &Checks<'_>, operation: &Operation) -> Vec<TokenStream> {
    let mut client_wide = Vec::new();
    let mut constants = Vec::new();
    let mut list_headers = Vec::new();
    for input in &operation.inputs {
        match &input.role {
            Role::ClientWide => {
                let parameter = inputs::emit_parameter(checks, input);
                client_wide.push(quote!(&#parameter));
            }
            Role::Constant(value) => {
                let parameter = inputs::emit_parameter_literal(checks, input);
                constants.push(quote!(Constant { parameter: #parameter, value: #value }));
            }
            Role::Argument | Role::Setter => {}
        }
        let name = &input.wire;
        let one_of = &input.exactly_one_of;
        let with_provider = &input.with_provider;
        let is_merged = input.accumulates() || !one_of.is_empty() || !with_provider.is_empty();
        if input.place == Place::Header && is_merged {
            list_headers.push(quote! {
                ListHeader {
                    name: #name,
                    exactly_one_of: &[#(#one_of),*],
                    with_provider: &[#(#with_provider),*],
                }
            });
        }
    }
    let server = optional(operation.server.as_ref());
    let accept = format_accept_header(operation);
    let mut contents = operation.replies.iter().flat_map(|reply| &reply.contents);
    let returns_bytes = contents.any(|content| content.format == Format::Bytes);
    let body_format = emit_body_format(operation.body.as_ref());
    let mut alternatives = Vec::new();
    for alternative in &operation.security.alternatives {
        let schemes = alternative.iter().copied().map(Literal::usize_unsuffixed);
        alternatives.push(quote!(&[#(#schemes),*]));
    }
    let idempotency_key = optional(operation.idempotency_key().map(|input| &input.wire));
    let is_optional = !operation.security.required;
    let redirects = list_success_redirects(operation)
        .into_iter()
        .map(Literal::u16_unsuffixed);
    let detail = return_type::emit_detail_decoder(checks.api, operation);
    vec![
        quote!(server: #server),
        quote!(accept: #accept),
        quote!(returns_bytes: #returns_bytes),
        quote!(body_format: #body_format),
        quote!(auth: Auth { alternatives: &[#(#alternatives),*], optional: #is_optional }),
        quote!(idempotency_key: #idempotency_key),
        quote!(client_wide: &[#(#client_wide),*]),
        quote!(constants: &[#(#constants),*]),
        quote!(list_headers: &[#(#list_headers),*]),
        quote!(success_redirects: &[#(#redirects),*]),
        quote!(decode_detail: #detail),
    ]
}

fn format_accept_header(operation: &Operation) -> String {
    let contents = operation
        .replies
        .iter()
        .flat_map(|response| &response.contents);
    let media_types: IndexSet<_> = contents
        .map(|content| content.media_type.as_str())
        .collect();
    if media_types.is_empty() {
        return "application/json".into();
    }
    Vec::from_iter(media_types).join(", ")
}

fn emit_body_format(body: Option<&Body>) -> TokenStream {
    let Some(body) = body else {
        return quote!(BodyFormat::Json);
    };
    let mut encodings = Vec::new();
    for Encoding {
        wire,
        style,
        content_type,
    } in &body.encodings
    {
        let style = optional(style.map(inputs::emit_style));
        let content_type = optional(content_type.as_ref());
        encodings
            .push(quote!(Encoding { name: #wire, style: #style, content_type: #content_type }));
    }
    let encodings = quote!(encodings: &[#(#encodings),*]);
    match body.format {
        BodyFormat::Json => quote!(BodyFormat::Json),
        BodyFormat::Raw => quote!(BodyFormat::Raw),
        BodyFormat::Form => quote!(BodyFormat::Form { #encodings }),
        BodyFormat::Multipart => quote!(BodyFormat::Multipart { #encodings }),
        BodyFormat::JsonOrMultipart => {
            let media_type = &body.multipart_media_type;
            quote!(BodyFormat::JsonOrMultipart { multipart_media_type: #media_type, #encodings })
        }
    }
}

fn list_success_redirects(operation: &Operation) -> Vec<u16> {
    let mut codes = Vec::new();
    if operation.is_conditional {
        codes.push(304);
    }
    for response in &operation.replies {
        match response.statuses {
            StatusRange::Code(code @ 300..400) => codes.push(code),
            StatusRange::Class(3) => codes.extend(300..=308),
            _ => {}
        }
    }
    codes
}

/// Returns the most frequent of `values`. The first one wins a tie.
fn find_most_common<'a>(values: impl Iterator<Item = &'a TokenStream>) -> Option<&'a TokenStream> {
    let mut groups: IndexMap<String, Vec<&TokenStream>> = IndexMap::new();
    for value in values {
        groups.entry(value.to_string()).or_default().push(value);
    }
    groups.into_values().rev().max_by_key(Vec::len)?.pop()
}

//! Emits an operation's return type, and the decoders of its successful and error responses.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::emit::models::mapping::MappedApi;
use crate::emit::source::{docs, ident};
use crate::ir::{Content, Failure, Format, Operation, Reply, Shape, StatusRange, Type};
use crate::lower::type_label;
use crate::text::markdown::code;
use crate::text::scope::{Case, Scope};

/// An operation's return type, with its decoder.
pub struct ReturnType {
    pub ty: TokenStream,
    /// A function from a `RawResponse` to `ty`.
    pub decoder: TokenStream,
    /// The items that `ty` and `decoder` refer to.
    pub definitions: TokenStream,
}

/// How the body types of an operation's responses are combined into one return type.
enum Wrapping {
    /// All bodies have the same type.
    None,
    /// All bodies have the same type, but some response has no body.
    Option,
    /// The bodies have different types.
    Enum(ReplyEnum),
}

struct ReplyEnum {
    name: syn::Ident,
    names: Scope<'static>,
    variants: Vec<TokenStream>,
}

struct StatusArm {
    statuses: StatusRange,
    value: TokenStream,
}

/// Names the operation's `…Reply` enum, if it needs one. `type_names` is the scope of the module `operations`.
pub fn allocate_enum_name(operation: &Operation, type_names: &mut Scope<'_>) -> Option<String> {
    if let [] | [_] | [_, None] | [None, _] = operation.payloads()[..] {
        return None;
    }
    Some(type_names.invent(&format!("{} reply", operation.name), Some("body")))
}

/// Emits the return type. A conditional request returns an `Option`, which is `None` for a 304.
pub fn emit_return_type(
    api: &MappedApi<'_>,
    operation: &Operation,
    enum_name: Option<&str>,
) -> ReturnType {
    let return_type = emit_unconditional_type(api, operation, enum_name);
    if !operation.is_conditional {
        return return_type;
    }
    let ReturnType {
        ty,
        decoder,
        definitions,
    } = return_type;
    ReturnType {
        ty: quote!(Option<#ty>),
        decoder: quote!(decode_if_modified),
        definitions: quote! {
            #definitions
            fn decode_if_modified(response: RawResponse<'_>) -> Result<Option<#ty>, error::Error> {
                if response.status == 304 {
                    return Ok(None);
                }
                #decoder(response).map(Some)
            }
        },
    }
}

fn emit_unconditional_type(
    api: &MappedApi<'_>,
    operation: &Operation,
    enum_name: Option<&str>,
) -> ReturnType {
    let payloads = operation.payloads();
    let (ty, mut wrapping) = match (enum_name, payloads.iter().flatten().next()) {
        (Some(name), _) => {
            let name = ident(name);
            let ty = quote!(crate::operations::#name);
            let reply_enum = ReplyEnum {
                name,
                names: Scope::new(Case::Pascal, &[]),
                variants: Vec::new(),
            };
            (ty, Wrapping::Enum(reply_enum))
        }
        (None, None) => (quote!(()), Wrapping::None),
        (None, Some(ty)) if payloads.len() == 1 => (api.rust_type(ty), Wrapping::None),
        (None, Some(ty)) => {
            let ty = api.rust_type(ty);
            (quote!(Option<#ty>), Wrapping::Option)
        }
    };
    if let Some(decoder) = find_common_decoder(operation) {
        return ReturnType {
            ty,
            decoder,
            definitions: TokenStream::new(),
        };
    }

    let mut arms = Vec::new();
    for declared in &operation.replies {
        let value =
            emit_response_decoding(api, declared, operation.replies.len() == 1, &mut wrapping);
        arms.push(StatusArm {
            statuses: declared.statuses,
            value,
        });
    }
    let mut definitions = TokenStream::new();
    if let Wrapping::Enum(ReplyEnum { name, variants, .. }) = wrapping {
        let docs = docs(format!(
            "The return type of [`{0}`](crate::Client::{0}), with variants by status and media type.",
            operation.name
        ));
        definitions = quote! {
            #docs
            #[derive(Clone, Debug, PartialEq)]
            #[non_exhaustive]
            #[allow(clippy::large_enum_variant)]
            pub enum #name { #(#variants),* }
        };
    }
    let body = match &arms[..] {
        [only] => only.value.clone(),
        _ => emit_status_match(
            &quote!(response.status),
            arms,
            quote!(decode::reject_status(response)),
        ),
    };
    definitions.extend(quote! {
        fn decode_response(response: RawResponse<'_>) -> Result<#ty, error::Error> { #body }
    });
    ReturnType {
        ty,
        decoder: quote!(decode_response),
        definitions,
    }
}

/// Returns the runtime's decoder, if the same one decodes every successful response.
fn find_common_decoder(operation: &Operation) -> Option<TokenStream> {
    let contents = operation
        .replies
        .iter()
        .flat_map(|declared| &declared.contents);
    let Some(first) = contents.clone().next() else {
        return Some(quote!(decode::ignore_body));
    };
    let has_one_media_type_each = operation
        .replies
        .iter()
        .all(|declared| declared.contents.len() == 1);
    if has_one_media_type_each
        && contents
            .into_iter()
            .all(|other| other.ty == first.ty && other.format == first.format)
    {
        return Some(emit_decoder(first));
    }
    None
}

/// Emits the path of the runtime's decoder for `content`.
pub fn emit_decoder(content: &Content) -> TokenStream {
    match content.format {
        Format::Json if *content.ty.innermost() == Shape::Time => quote!(decode::times),
        Format::Json if content.ty.nullable || content.ty.shape == Shape::Any => {
            quote!(decode::json_or_null)
        }
        Format::Json => quote!(decode::json),
        Format::Text => quote!(charset::decode_text),
        Format::AnyText => quote!(charset::decode_json_or_text),
        Format::Bytes => quote!(decode::bytes),
    }
}

/// Emits an expression that decodes the variable `response`, whose status is one of `declared`.
fn emit_response_decoding(
    api: &MappedApi<'_>,
    declared: &Reply,
    is_only_response: bool,
    wrapping: &mut Wrapping,
) -> TokenStream {
    if declared.contents.is_empty() {
        let Wrapping::Enum(reply_enum) = wrapping else {
            return quote!(Ok(None));
        };
        let description = format!("A `{}` response, which has no body.", declared.statuses);
        let variant = reply_enum.add_variant(
            &format_status_label(declared.statuses),
            &description,
            &quote!(()),
        );
        return quote!(decode::ignore_body(response).map(#variant));
    }

    let mut types: Vec<&Type> = Vec::new();
    for content in &declared.contents {
        if !types.contains(&&content.ty) {
            types.push(&content.ty);
        }
    }
    let mut wrappers = Vec::new();
    for ty in &types {
        wrappers.push(match wrapping {
            Wrapping::None => TokenStream::new(),
            Wrapping::Option => quote!(.map(Some)),
            Wrapping::Enum(reply_enum) => {
                let matching = declared
                    .contents
                    .iter()
                    .filter(|content| content.ty == **ty);
                let media_types: Vec<_> =
                    matching.map(|content| code(&content.media_type)).collect();
                let description = format!(
                    "The body of a `{}` response, as {}.",
                    declared.statuses,
                    media_types.join(" or ")
                );
                let label = match (is_only_response, types.len()) {
                    (true, _) => type_label(&api.models, ty),
                    (false, 1) => format_status_label(declared.statuses),
                    (false, _) => {
                        format_status_label(declared.statuses) + &type_label(&api.models, ty)
                    }
                };
                let variant = reply_enum.add_variant(&label, &description, &api.rust_type(ty));
                quote!(.map(#variant))
            }
        });
    }

    let mut decodings = Vec::new();
    for content in &declared.contents {
        let decoder = emit_decoder(content);
        let wrapper = types
            .iter()
            .position(|ty| **ty == content.ty)
            .map(|index| &wrappers[index]);
        decodings.push(quote!(#decoder(response) #wrapper));
    }
    let last = decodings.pop();
    if decodings.is_empty() {
        return quote!(#last);
    }
    let media_types = declared.contents.iter().map(|content| &content.media_type);
    let indexes = (0..decodings.len()).map(Literal::usize_unsuffixed);
    quote! {
        match decode::select_media_type(response, &[#(#media_types),*])? {
            #(#indexes => #decodings,)*
            _ => #last,
        }
    }
}

impl ReplyEnum {
    /// Adds a variant, and returns its path.
    fn add_variant(&mut self, label: &str, description: &str, ty: &TokenStream) -> TokenStream {
        let variant = ident(&self.names.invent(label, None));
        let docs = docs(description);
        self.variants.push(quote!(#docs #variant(#ty)));
        let name = &self.name;
        quote!(crate::operations::#name::#variant)
    }
}

fn format_status_label(statuses: StatusRange) -> String {
    match statuses {
        StatusRange::Code(code) => format!("Status{code}"),
        StatusRange::Class(_) | StatusRange::Default => "Other".into(),
    }
}

/// Emits a closure that decodes the status and body of an error response for `Error::detail`.
pub fn emit_detail_decoder(api: &MappedApi<'_>, operation: &Operation) -> TokenStream {
    let mut failures: Vec<&Failure> = operation.failures.iter().collect();
    while failures.pop_if(|failure| failure.body.is_none()).is_some() {}
    let mut arms = Vec::new();
    for Failure { statuses, body } in failures {
        let value = match body.map(|index| &api.errors.bodies[index]) {
            None => quote!(None),
            Some(body) if api.errors.bodies.len() == 1 => {
                let ty = api.rust_type(&body.ty);
                quote!(decode::error_detail(body, |body: #ty| body))
            }
            Some(body) => {
                let variant = ident(&body.variant);
                quote!(decode::error_detail(body, crate::ErrorDetail::#variant))
            }
        };
        arms.push(StatusArm {
            statuses: *statuses,
            value,
        });
    }
    match &arms[..] {
        [] => quote!(|_, _| None),
        [
            StatusArm {
                statuses: StatusRange::Default,
                value,
            },
        ] => quote!(|_, body| #value),
        _ => {
            let by_status = emit_status_match(&quote!(status), arms, quote!(None));
            quote!(|status, body| #by_status)
        }
    }
}

fn emit_status_match(
    status: &TokenStream,
    arms: Vec<StatusArm>,
    mut fallback: TokenStream,
) -> TokenStream {
    let mut emitted_arms = Vec::new();
    for StatusArm { statuses, value } in arms {
        match statuses {
            StatusRange::Code(code) => {
                let code = Literal::u16_unsuffixed(code);
                emitted_arms.push(quote!(#code => #value));
            }
            StatusRange::Class(digit) => {
                let digit = Literal::u16_unsuffixed(digit);
                emitted_arms.push(quote!(_ if #status / 100 == #digit => #value));
            }
            StatusRange::Default => fallback = value,
        }
    }
    quote!(match #status { #(#emitted_arms,)* _ => #fallback })
}

//! Emits the runtime's `Parameter` for each parameter or body field, and its setters.

use proc_macro2::TokenStream;
use quote::quote;

use super::checks::Checks;
use crate::emit::models::argument::Argument;
use crate::emit::models::mapping::MappedApi;
use crate::emit::source::{deprecation, docs, docs_or, ident, spec_driven_lints};
use crate::ir::{Input, Place, Role, Shape, Style, Type};
use crate::text::markdown::{self, code};
use crate::text::names;

fn to_static_name(input: &Input) -> syn::Ident {
    let prefix = match input.place {
        Place::Path => "PATH",
        Place::Query(_) => "QUERY",
        Place::Header => "HEADER",
        Place::Cookie(_) => "COOKIE",
        Place::Field | Place::Body => "BODY",
    };
    ident(&format!("{prefix}_{}", names::constant(&input.name)))
}

/// Emits an expression of type `Parameter` for `input`.
pub fn emit_parameter(checks: &Checks<'_>, input: &Input) -> TokenStream {
    let name = to_static_name(input);
    if input.role == Role::ClientWide {
        return quote!(crate::client::#name);
    }
    emit_inline_parameter(checks, input).unwrap_or_else(|| quote!(#name))
}

/// Emits a constructor call, if `input` has no constraints and the default style for its location.
///
/// It is repeated at each use, since a static for every parameter would slow down compilation.
fn emit_inline_parameter(checks: &Checks<'_>, input: &Input) -> Option<TokenStream> {
    let constructor = match input.place {
        Place::Path => quote!(path),
        Place::Query(Style::Exploded) => quote!(query),
        Place::Header => quote!(header),
        Place::Field => quote!(field),
        Place::Query(_) | Place::Cookie(_) | Place::Body => return None,
    };
    let wire = &input.wire;
    let has_constraints = !checks.build_constraints(&input.ty).is_empty();
    (!has_constraints).then(|| quote!(Parameter::#constructor(#wire)))
}

/// Emits the static that [`emit_parameter`] refers to, or nothing if it needs none.
pub fn emit_parameter_static(checks: &Checks<'_>, input: &Input) -> TokenStream {
    let visibility = if input.role == Role::ClientWide {
        quote!(pub(crate))
    } else if emit_inline_parameter(checks, input).is_some() {
        return TokenStream::new();
    } else {
        TokenStream::new()
    };
    let name = to_static_name(input);
    let value = emit_parameter_literal(checks, input);
    quote!(#visibility static #name: Parameter = #value;)
}

pub fn emit_parameter_literal(checks: &Checks<'_>, input: &Input) -> TokenStream {
    let location = match input.place {
        Place::Path => quote!(Path),
        Place::Query(style) => {
            let style = emit_style(style);
            quote!(Query(#style))
        }
        Place::Header => quote!(Header),
        Place::Cookie(style) => {
            let style = emit_style(style);
            quote!(Cookie(#style))
        }
        Place::Field => quote!(Field),
        Place::Body => quote!(Body),
    };
    let wire = &input.wire;
    let constraints = checks
        .api
        .constraints
        .emit_slice(&checks.build_constraints(&input.ty));
    quote!(Parameter { name: #wire, location: Location::#location, constraints: #constraints })
}

pub fn emit_style(style: Style) -> TokenStream {
    match style {
        Style::Exploded => quote!(Style::Exploded),
        Style::Joined(separator) => quote!(Style::Joined(#separator)),
        Style::Deep => quote!(Style::Deep),
        Style::Json => quote!(Style::Json),
    }
}

/// How a generated function receives an argument and stores it in the runtime's `Params`.
pub struct StoredArgument {
    /// The argument's type.
    pub accepts: TokenStream,
    /// The method of `Params` that stores it.
    pub method: TokenStream,
    /// The expression that is passed to `method`.
    pub value: TokenStream,
}

impl StoredArgument {
    pub fn new(api: &MappedApi<'_>, name: &syn::Ident, ty: &Type) -> Self {
        let Argument { accepts, mut value } = Argument::new(api, name, ty);
        let method = match &ty.shape {
            _ if ty.nullable => quote!(set),
            Shape::Text => quote!(set_string),
            Shape::Bytes => quote!(set_bytes),
            Shape::File => quote!(set_file),
            Shape::List(item) if item.shape == Shape::File => quote!(set_files),
            Shape::Map(entry) if entry.shape == Shape::Text => {
                let string = if entry.nullable {
                    quote!(value.map(Into::into))
                } else {
                    quote!(Some(value.into()))
                };
                value =
                    quote!(#name.into_iter().map(|(key, value)| (key.into(), #string)).collect());
                quote!(merge_strings)
            }
            Shape::Map(_) => quote!(merge),
            _ => quote!(set),
        };
        Self {
            accepts,
            method,
            value,
        }
    }
}

/// Emits the setters of `input`, which compile in both a call's builder and `ClientBuilder`.
pub fn emit_setters(checks: &Checks<'_>, input: &Input) -> TokenStream {
    let api = checks.api;
    let name = ident(&input.name);
    let parameter = emit_parameter(checks, input);
    let deprecation = deprecation(input.deprecated);
    let StoredArgument {
        accepts,
        method,
        value,
    } = match &input.ty.shape {
        Shape::List(item) if input.accumulates() => {
            let Argument { accepts, value } = Argument::new(api, &name, item);
            StoredArgument {
                accepts,
                method: quote!(push),
                value,
            }
        }
        _ => StoredArgument::new(api, &name, &input.ty.not_null()),
    };
    let main_docs = docs_or(&format_setter_docs(input), || {
        format!("Sets {}.", code(&input.wire))
    });
    let lints = spec_driven_lints(&input.name, 2);
    let mut setters = quote! {
        #main_docs
        #deprecation
        #lints
        pub fn #name(mut self, #name: #accepts) -> Self {
            self.inner.params.#method(#parameter, #value);
            self
        }
    };
    if let Some(setter) = input.option_setter.as_deref().map(ident) {
        let mut effect = "leaves it unset";
        let mut clear = quote!(self.inner.params.clear(#parameter););
        let mut receiver = quote!(mut self);
        // Clearing the value would remove the client's scope, such as its tenant, from the call.
        if input.role == Role::ClientWide {
            effect = "changes nothing";
            clear = TokenStream::new();
            receiver = quote!(self);
        }
        let docs = docs(format!("Like [`Self::{name}`], but `None` {effect}."));
        setters.extend(quote! {
            #docs
            #deprecation
            pub fn #setter(#receiver, value: Option<#accepts>) -> Self {
                #clear
                match value {
                    Some(value) => self.#name(value),
                    None => self,
                }
            }
        });
    }
    if let Some(setter) = input.null_setter.as_deref().map(ident) {
        let docs = docs(format!("Sends {} as null.", code(&input.wire)));
        setters.extend(quote! {
            #docs
            #deprecation
            pub fn #setter(mut self) -> Self {
                self.inner.params.set_null(#parameter);
                self
            }
        });
    }
    setters
}

fn format_setter_docs(input: &Input) -> String {
    let mut notes = Vec::new();
    if input.name != input.wire {
        notes.push(format!("Sent as {}.", code(&input.wire)));
    }
    if let Shape::Map(entry) = &input.ty.shape {
        notes.push("Each use adds entries.".into());
        if entry.nullable && entry.shape == Shape::Text {
            notes.push("If all values are null, write one as `None::<&str>`.".into());
        }
    }
    if input.accumulates() {
        notes.push("Each use adds one value, and a call's values follow the client's.".into());
    } else if input.role == Role::ClientWide {
        notes.push("A call's value replaces the client's.".into());
    }
    let mut lines = vec![notes.join(" ")];
    if let Some(first) = input.exactly_one_of.first() {
        let allowed: Vec<_> = input
            .exactly_one_of
            .iter()
            .map(|value| code(value))
            .collect();
        lines.push(format!("Exactly one of {} is sent.", allowed.join(" or ")));
        lines.push(format!(
            "If you give none, {} is added. More than one is an error.",
            code(first)
        ));
    }
    for value in &input.with_provider {
        lines.push(format!(
            "With a credential from a provider, {} is added.",
            code(value)
        ));
    }
    markdown::paragraphs([input.docs.as_str(), lines.join("\n").trim()])
}

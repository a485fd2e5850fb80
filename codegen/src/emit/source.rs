//! Rust source on its way to a file, and the pieces that the writing stages share.
//!
//! Templates name well-known items by their short name and generated ones by their full path.
//! The render stage turns both into `use` lines.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Ident;
use syn::punctuated::Punctuated;

use crate::text::markdown;

/// Something that no spec should be able to cause, such as progenitor's output changing shape.
pub struct Bug(pub String);

impl From<syn::Error> for Bug {
    fn from(error: syn::Error) -> Self {
        Self(format!("it wrote code that does not parse: {error}"))
    }
}

pub struct Source {
    /// The path under `src/`.
    pub path: String,
    /// The module through which its items are public, such as `types`. Empty for the crate's root.
    pub module: &'static str,
    pub file: syn::File,
}

impl Source {
    pub fn new(path: String, module: &'static str, tokens: TokenStream) -> Result<Self, Bug> {
        Ok(Self {
            path,
            module,
            file: syn::parse2(tokens)?,
        })
    }

    /// The types that it defines.
    pub fn defined(&self) -> impl Iterator<Item = &Ident> {
        self.file.items.iter().filter_map(|item| match item {
            syn::Item::Struct(item) => Some(&item.ident),
            syn::Item::Enum(item) => Some(&item.ident),
            syn::Item::Type(item) => Some(&item.ident),
            _ => None,
        })
    }
}

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Markdown as `///` lines, none of which rustdoc runs.
pub fn docs(markdown: impl AsRef<str>) -> TokenStream {
    doc_lines(&markdown::never_run(markdown.as_ref()))
}

/// The same, followed by a doctest that the generator wrote.
pub fn docs_with_example(markdown: &str, doctest: &str) -> TokenStream {
    let markdown = markdown::never_run(markdown);
    doc_lines(&format!("{markdown}\n\n# Example\n\n{doctest}"))
}

/// Stands for a line break in a doc attribute until it is printed. An attribute for each line would
/// be a tenth of the generator's work, and with real breaks prettyplease writes a `/** */` block.
pub const DOC_BREAK: char = '\u{1f}';

fn doc_lines(markdown: &str) -> TokenStream {
    if markdown.is_empty() {
        return TokenStream::new();
    }
    let mut text = String::with_capacity(markdown.len() + 16);
    for line in markdown.lines() {
        if !line.is_empty() {
            text.push(' ');
        }
        text += line.trim_end_matches(' ');
        text.push(DOC_BREAK);
    }
    text.pop();
    quote!(#[doc = #text])
}

/// The spec's words if it has any, or else ours.
pub fn docs_or(markdown: &str, otherwise: impl FnOnce() -> String) -> TokenStream {
    if markdown.is_empty() {
        docs(otherwise())
    } else {
        docs(markdown)
    }
}

pub fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

/// Exempts a function from the lints that only the spec's author could satisfy.
pub fn spec_driven_lints(name: &str, arguments: usize) -> TokenStream {
    const LIKE_TRAIT_METHODS: &[&str] = &[
        "add",
        "sub",
        "mul",
        "div",
        "rem",
        "neg",
        "not",
        "shl",
        "shr",
        "bitand",
        "bitor",
        "bitxor",
        "as_ref",
        "borrow",
        "cmp",
        "deref",
        "eq",
        "from_iter",
        "from_str",
        "hash",
        "index",
        "into_iter",
    ];
    let mut lints = TokenStream::new();
    if arguments > 7 {
        lints.extend(quote!(#[allow(clippy::too_many_arguments)]));
    }
    if LIKE_TRAIT_METHODS.contains(&name) {
        lints.extend(quote!(#[allow(clippy::should_implement_trait)]));
    }
    if ["from_", "to_", "into_"]
        .iter()
        .any(|start| name.starts_with(start))
    {
        lints.extend(quote!(#[allow(clippy::wrong_self_convention)]));
    }
    lints
}

pub fn deprecation(is_deprecated: bool) -> TokenStream {
    if is_deprecated {
        quote!(#[deprecated = "the API marks this as deprecated"])
    } else {
        TokenStream::new()
    }
}

/// The arguments of one of the runtime's macros. Each can be read as a type.
pub fn macro_arguments(item: &syn::ItemMacro) -> Punctuated<syn::Type, syn::Token![,]> {
    item.mac
        .parse_body_with(Punctuated::parse_terminated)
        .unwrap_or_default()
}

/// Whether this is `impl (A, B) { .. }`, by which a template gives several types the same methods.
///
/// It is printed inside the runtime's `for_each_type!`.
pub fn is_shared_impl(item: &syn::Item) -> bool {
    let syn::Item::Impl(item) = item else {
        return false;
    };
    item.trait_.is_none() && matches!(*item.self_ty, syn::Type::Tuple(_))
}

//! The crate's `lib.rs`.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::runtime;
use crate::emit::sink::Outline;
use crate::emit::source::{Bug, Source, ident};
use crate::ir::Api;

/// The runtime's macros that define public types, each with the feature that provides it.
const TYPE_MACROS: [(&str, &str); 5] = [
    ("client", "client_types"),
    ("client", "error_type"),
    ("pagination", "listing_types"),
    ("download", "download_types"),
    ("events", "event_types"),
];

/// `top_level` lists the generated files directly under `src/`.
pub fn render_crate_root(
    api: &Api,
    runtime_features: &BTreeSet<&str>,
    top_level: &[Outline],
) -> Result<Source, Bug> {
    let runtime = declare_runtime(api.additions.runtime.is_some());
    let private_modules = top_level.iter().map(|file| ident(&file.module));
    let user_modules = api.additions.modules.iter().map(|name| ident(name));
    let generated_types = top_level.iter().flat_map(|file| &file.types);
    let generated_types = generated_types.map(|name| ident(name));

    // A glob would also export what the features of other crates in the build add to the runtime.
    let exports = runtime::names::list_exports(runtime_features);
    let (runtime_types, runtime_crates): (Vec<_>, Vec<_>) = exports
        .iter()
        .map(|name| ident(name))
        .partition(|name| name.to_string().starts_with(char::is_uppercase));
    let type_macros = TYPE_MACROS
        .iter()
        .filter(|(feature, _)| runtime_features.contains(feature))
        .map(|(_, name)| ident(name));

    let tokens = quote! {
        #![doc = include_str!("../README.md")]
        #![cfg_attr(docsrs, feature(doc_cfg))]
        #![recursion_limit = "1024"]
        #![allow(clippy::type_complexity, reason = "the types are as deep as the schemas")]
        #![allow(deprecated, reason = "the crate still has to read and write what is deprecated")]

        #runtime
        #(mod #private_modules;)*
        pub mod operations;
        pub mod types;
        #(#[allow(missing_docs, reason = "it is written by hand")] pub mod #user_modules;)*

        #(pub use client::#generated_types;)*
        pub use runtime::exports::{#(#runtime_crates),*};
        pub use {chrono, serde_json};
        #[doc(inline)]
        pub use runtime::exports::{#(#runtime_types),*};
        #(runtime::#type_macros!();)*
    };
    Source::new("lib.rs".into(), "", tokens)
}

/// Returns the items that define `crate::runtime`.
fn declare_runtime(is_linked: bool) -> TokenStream {
    if !is_linked {
        // It is public so that the items which this API does not use are not dead code.
        return quote! {
            #[doc(hidden)]
            pub mod runtime;
        };
    }
    let version = openapi_client_runtime::source::VERSION;
    // The version check comes first, so that its error does too. A crate with no models has no other
    // use of serde, which Cargo would report.
    quote! {
        openapi_client_runtime::require_version!(#version);
        use openapi_client_runtime::runtime;
        use serde as _;
    }
}

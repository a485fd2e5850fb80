//! The names that the runtime has, as far as generated code must know them.
//!
//! A name in a spec is changed if it collides with a method in these lists, so adding one renames a
//! setter in some user's crate. The generator names a new public method instead, avoiding collisions.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use openapi_client_runtime::source::FILES;
use syn::{Item, UseTree};

use super::vendor::evaluate_features;

/// The names that an operation cannot have. They include trait methods, which it would shadow.
pub const CLIENT_METHODS: &[&str] = &[
    "builder",
    "clone",
    "default",
    "from_env",
    "into",
    "new",
    "to_builder",
    "to_owned",
    "try_into",
];

/// The names that no parameter or body field can have, since every builder has such a method.
pub const CALL_METHODS: &[&str] = &[
    "allow_resend",
    "blocking",
    "clone",
    "deadline",
    "extra_query",
    "header",
    "into",
    "into_future",
    "max_retries",
    "new",
    "send",
    "timeout",
];

/// The additional names that are reserved in the builder of a paginated operation.
pub const LISTING_METHODS: &[&str] = &["items", "items_unordered", "pages"];

/// The names that a generated setter of `ClientBuilder` cannot have.
pub const CLIENT_BUILDER_METHODS: &[&str] = &[
    "api_key",
    "backoff",
    "base_url",
    "blocking_token_provider",
    "build",
    "connect_timeout",
    "credential_provider",
    "deadline",
    "for_api",
    "header",
    "http_client",
    "layer",
    "max_in_flight",
    "max_response_bytes",
    "max_retries",
    "max_retry_after",
    "timeout",
    "token_provider",
    "with_env",
];

/// The module from which generated code imports each type, module and macro of the runtime.
static MODULES_BY_NAME: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let internal = list_declared_names(read_source("mod.rs")).into_iter();
    let mut exported = list_declared_names(read_source("exports.rs"));
    exported.retain(|name| name.starts_with(char::is_uppercase));
    exported.extend(["Client", "ClientBuilder", "Error"].map(str::to_owned));
    internal
        .map(|name| (name, "crate::runtime"))
        .chain(exported.into_iter().map(|name| (name, "crate")))
        .collect()
});

/// Returns the module of a runtime item that a template names without a path.
pub fn find_module(name: &str) -> Option<&'static str> {
    MODULES_BY_NAME.get(name).copied()
}

/// Returns the types and crates that the runtime exports with `features`, in alphabetical order.
pub fn list_exports(features: &BTreeSet<&str>) -> Vec<String> {
    let mut names = list_declared_names(&evaluate_features(read_source("exports.rs"), features));
    names.sort();
    names
}

fn read_source(path: &str) -> &'static str {
    let file = FILES.iter().find(|file| file.path == path);
    file.expect("the runtime has this file").text
}

/// Returns the names of the `mod` and `use` items in `source`, except imports under `#[cfg(false)]`.
fn list_declared_names(source: &str) -> Vec<String> {
    let file = syn::parse_file(source).expect("the runtime is valid Rust");
    let is_disabled = |attribute: &syn::Attribute| {
        let list = attribute.meta.require_list();
        list.is_ok_and(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "false")
    };
    let mut names = Vec::new();
    for item in file.items {
        match item {
            Item::Use(item) if item.attrs.iter().any(is_disabled) => {}
            Item::Mod(module) => names.push(module.ident.to_string()),
            Item::Use(item) => collect_imported_names(&item.tree, "", &mut names),
            _ => {}
        }
    }
    names
}

fn collect_imported_names(tree: &UseTree, parent: &str, names: &mut Vec<String>) {
    match tree {
        UseTree::Path(path) => collect_imported_names(&path.tree, &path.ident.to_string(), names),
        UseTree::Group(group) => {
            for tree in &group.items {
                collect_imported_names(tree, parent, names);
            }
        }
        UseTree::Name(name) if name.ident == "self" => names.push(parent.to_owned()),
        UseTree::Name(name) => names.push(name.ident.to_string()),
        UseTree::Rename(name) => names.push(name.rename.to_string()),
        UseTree::Glob(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::{Delimiter, TokenStream, TokenTree};

    use super::*;

    #[test]
    fn finds_the_module_of_each_kind_of_name() {
        for name in ["Call", "decode", "union", "call_methods"] {
            assert_eq!(find_module(name), Some("crate::runtime"), "{name}");
        }
        for name in ["Client", "Error", "StringMap"] {
            assert_eq!(find_module(name), Some("crate"), "{name}");
        }
        assert_eq!(find_module("tower"), None);
    }

    #[test]
    fn exports_depend_on_the_features() {
        let is_exported = |name: &str, feature| {
            list_exports(&BTreeSet::from([feature])).contains(&name.to_owned())
        };
        assert!(is_exported("Token", "client") && is_exported("tower", "client"));
        assert!(is_exported("Upload", "upload") && !is_exported("Upload", "client"));
    }

    /// `list_exports` evaluates no other predicate, such as `any(..)` or a user's feature.
    #[test]
    fn each_conditional_export_depends_on_one_feature_that_the_spec_selects() {
        let source = evaluate_features(read_source("exports.rs"), &BTreeSet::new());
        let mut conditions = source.lines().filter(|line| line.contains("cfg"));
        assert_eq!(conditions.find(|line| *line != "#[cfg(false)]"), None);
    }

    /// Collects the functions in each `impl OWNER { .. }` inside macros. A name that starts with `$` is skipped.
    fn collect_methods(tokens: TokenStream, owner: &str, methods: &mut Vec<(String, String)>) {
        let tokens = Vec::from_iter(tokens);
        let text_before = |index: usize, distance| {
            let token = index.checked_sub(distance).map(|index| &tokens[index]);
            token.map(ToString::to_string).unwrap_or_default()
        };
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    let is_impl = matches!(text_before(index, 2).as_str(), "impl" | "$");
                    let inner = if is_impl {
                        text_before(index, 1)
                    } else {
                        String::new()
                    };
                    collect_methods(group.stream(), &inner, methods);
                }
                TokenTree::Ident(name) if text_before(index, 1) == "fn" => {
                    methods.push((owner.to_owned(), name.to_string()));
                }
                _ => {}
            }
        }
    }

    #[test]
    fn every_method_beside_generated_ones_is_reserved() {
        let mut methods = Vec::new();
        for file in FILES.iter().filter(|file| file.path.starts_with("facade/")) {
            collect_methods(file.text.parse().unwrap(), "", &mut methods);
        }
        for (owner, reserved) in [
            ("Client", CLIENT_METHODS.to_vec()),
            ("ClientBuilder", CLIENT_BUILDER_METHODS.to_vec()),
            ("builder", [CALL_METHODS, LISTING_METHODS].concat()),
        ] {
            let names = Vec::from_iter(methods.iter().filter(|method| method.0 == owner));
            assert!(!names.is_empty(), "{owner}");
            for (_, name) in names {
                assert!(reserved.contains(&name.as_str()), "{owner}::{name}");
            }
        }
    }
}

//! The crate's `Cargo.toml`, which needs no workspace around it.

use super::dependencies::{quote_string, render_array, render_features_and_dependencies};
use crate::emit::runtime;
use crate::ir::Api;

/// The version of this generator, which each manifest records.
pub const GENERATOR_VERSION: &str = env!("CARGO_PKG_VERSION");
const GENERATOR_KEY: &str = "generator-version";

/// The version of the generator that wrote a manifest. Those before 0.3.0 did not record it.
pub fn recorded_generator(manifest: &str) -> Option<semver::Version> {
    let mut lines = manifest.lines();
    let value = lines.find_map(|line| line.strip_prefix(GENERATOR_KEY))?;
    value.trim_matches([' ', '=', '"']).parse().ok()
}

pub fn render_manifest(api: &Api, runtime_features: &[&'static str]) -> String {
    let package = &api.package;
    let mut metadata = format!("description = {}\n", quote_string(&package.description));
    if !package.keywords.is_empty() {
        metadata += &format!("keywords = {}\n", render_array(&package.keywords));
    }
    for (key, value) in [
        ("license", &package.license),
        ("repository", &package.repository),
    ] {
        if let Some(value) = value {
            metadata += &format!("{key} = {}\n", quote_string(value));
        }
    }
    if !package.publish {
        metadata += "publish = false\n";
    }
    // Whether code uses a user's dependency depends on `--only`, and some only enable a feature.
    let additions = &api.additions;
    let cargo_lints = if additions.dependencies.is_empty() {
        ""
    } else {
        "\n[lints.cargo]\nunused_dependencies = \"allow\"\n"
    };
    format!(
        r#"[package]
name = "{name}"
version = "{version}"
edition = "2024"
rust-version = "{rust}"
{metadata}categories = ["api-bindings"]
readme = "README.md"

[package.metadata.openapi-client-gen]
{GENERATOR_KEY} = "{GENERATOR_VERSION}"

[package.metadata.docs.rs]
features = ["blocking"]

# Spelt out so that cargo can still load the workspace, and run the generator, when the file is missing.
[lib]
path = "src/lib.rs"

[lints.rust]
missing_docs = "warn"
unsafe_code = "forbid"
{cargo_lints}
{rest}"#,
        name = package.name,
        version = package.version,
        rust = runtime::MIN_RUST,
        rest = render_features_and_dependencies(additions, runtime_features),
    )
}

//! Tests of the generator as a function from text to files or faults.

mod constraints;
mod descriptions;
mod diagnostics;
mod equivalence;
mod lenient;
mod limits;
mod lints;
mod mutate;
mod mutation;
mod newer;
mod paging;
mod parts;
mod readme;
mod repairs;
mod runtime;
mod security;
mod selection;
mod swagger;

use std::path::{Path, PathBuf};

use openapi_client_gen::{Generated, Options, Rejected};

const REAL_SPEC: &str = include_str!("../../../spec/openapi.yaml");

fn cases(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests/fixtures/spec-cases")
        .join(folder)
}

fn generate(spec: &str) -> Result<Generated, Rejected> {
    openapi_client_gen::generate("spec.yaml", spec, &Options::default())
}

fn report(spec: &str) -> String {
    crate::generate(spec)
        .map(|_| ())
        .expect_err("the spec has a fault")
        .to_string()
}

#[track_caller]
fn assert_same_crate(one: &str, other: &str) {
    let [one, other] =
        [one, other].map(|spec| generate(spec).unwrap_or_else(|faults| panic!("{faults}")));
    assert_same_files(&one, &other);
}

#[track_caller]
fn assert_same_files(one: &Generated, other: &Generated) {
    for (path, text) in &one.files {
        let twin = other.files.get(path).map_or("", String::as_str);
        let diff = similar::TextDiff::from_lines(text.as_str(), twin);
        assert!(text == twin, "{path}:\n{}", diff.unified_diff());
    }
    assert_eq!(one.files.len(), other.files.len());
}

/// The real spec with the first `from` replaced.
fn edited(from: &str, to: &str) -> String {
    assert!(REAL_SPEC.contains(from), "the spec has no {from:?}");
    REAL_SPEC.replacen(from, to, 1)
}

#[test]
fn marks_only_deprecated_enum_values() {
    for schema in [
        "{enum: [old, new], x-rust-deprecated-values: [old]}",
        "{anyOf: [{type: string}, {enum: [old, new], x-rust-deprecated-values: [old]}]}",
        "{oneOf: [{const: old, deprecated: true}, {const: new}]}",
    ] {
        let spec = format!(
            "openapi: 3.1.0\ninfo: {{title: A, version: '1'}}\ncomponents: {{schemas: {{Mode: {schema}}}}}"
        );
        let source = &crate::generate(&spec).unwrap().files["src/types/mode.rs"];
        assert_eq!(source.matches("#[deprecated").count(), 1, "{source}");
        assert!(source.contains("as deprecated\"]\n    Old,"), "{source}");
    }
}

/// The real spec without `x-rust-crate.runtime`, so that its crate vendors the runtime.
fn vendored_real_spec() -> String {
    edited("\n  runtime: ", "\n  # runtime: ")
}

#[test]
fn a_crate_without_listings_gets_no_pagination() {
    let spec = "openapi: 3.1.0\ninfo: {title: Bare, version: '1'}";
    let files = crate::generate(spec).unwrap().files;
    assert!(files.contains_key("src/runtime/call/mod.rs"));
    assert!(!files.keys().any(|path| path.contains("pagination")));
    assert!(files["src/runtime/mod.rs"].contains("#[cfg(false)]\npub mod pagination;"));
    assert!(!files["src/lib.rs"].contains("listing_types"));
}

#[test]
fn the_packages_contain_the_licences_of_the_project() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let checkout = package.join("..");
    for name in ["LICENSE-MIT", "LICENSE-APACHE"] {
        let read = |folder: &Path| std::fs::read(folder.join(name)).unwrap();
        for package in [package, &package.join("runtime")] {
            assert!(read(package) == read(&checkout), "{package:?}: {name}");
        }
    }
}

#[test]
fn the_banner_of_the_first_release_is_recognised() {
    let banner =
        "// @generated src/lib.rs. Do not edit: change the spec and run `cargo xtask generate`.\n";
    assert!(openapi_client_gen::is_generated("src/lib.rs", banner));
    assert!(!openapi_client_gen::is_generated("src/mine.rs", banner));
}

#[test]
fn the_crate_is_named_after_the_title() {
    for (title, version, name, crate_version) in [
        ("Pet Shop API", "v2.1", "pet-shop-api", "2.1.0"),
        ("Café", "2026-10-21", "cafe", "0.1.0"),
        ("Serde", "1", "serde-client", "1.0.0"),
        ("Type", "1.10", "type-client", "1.10.0"),
    ] {
        let spec = format!("openapi: 3.1.0\ninfo: {{title: {title}, version: {version}}}");
        let surface = crate::generate(&spec).unwrap().surface;
        assert_eq!(
            (surface.name.as_str(), surface.version.to_string().as_str()),
            (name, crate_version)
        );
    }
}

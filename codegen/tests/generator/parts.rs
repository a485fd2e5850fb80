//! A crate gets only the features of the runtime, and the dependencies, that its spec needs.

use crate::{cases, generate, vendored_real_spec};

/// Each optional feature, with the name of a file or directory that only it needs.
const MODULES_BY_FEATURE: [(&str, &str); 11] = [
    ("download", "download"),
    ("events", "events"),
    ("form", "form"),
    ("multipart", "multipart"),
    ("pagination", "pagination"),
    ("pattern", "pattern"),
    ("sse", "sse"),
    ("stream", "stream"),
    ("unions", "union"),
    ("untagged", "untagged"),
    ("upload", "upload"),
];

fn list_vendored_features(spec: &str) -> Vec<&'static str> {
    let files = generate(spec).unwrap().files;
    let paths = files.keys();
    let paths = paths.filter_map(|path| path.strip_prefix("src/runtime/"));
    let modules = Vec::from_iter(paths.flat_map(|path| path.split(['/', '.'])));
    let vendored = MODULES_BY_FEATURE
        .iter()
        .filter(|(_, module)| modules.contains(module));
    let features = Vec::from_iter(vendored.map(|(feature, _)| *feature));
    for (dependency, feature) in [("regex-lite", "pattern"), ("sse-core", "sse")] {
        assert_eq!(
            files["Cargo.toml"].contains(dependency),
            features.contains(&feature)
        );
    }
    features
}

#[test]
fn a_crate_vendors_only_the_features_that_it_needs() {
    let list_for_case = |name: &str| {
        list_vendored_features(&std::fs::read_to_string(cases("accept").join(name)).unwrap())
    };
    assert_eq!(
        list_vendored_features(&vendored_real_spec()),
        ["pagination", "unions"]
    );
    assert_eq!(list_for_case("no-content.yaml"), [""; 0]);
    assert_eq!(
        list_for_case("bodies.yaml"),
        ["download", "form", "multipart", "stream", "upload"]
    );
    let streams = list_for_case("streams.yaml");
    for feature in ["download", "events", "sse", "stream", "upload"] {
        assert!(streams.contains(&feature), "{feature}");
    }
    assert_eq!(
        list_for_case("unions.yaml"),
        ["pattern", "unions", "untagged"]
    );
}

#[test]
fn what_the_spec_deprecates_is_deprecated() {
    let spec = "openapi: 3.0.3
info: {title: A}
paths:
  /a:
    get:
      deprecated: true
      parameters: [{name: old, in: query, deprecated: true, schema: {type: string}}]
      responses: {}
components:
  schemas:
    Old: {deprecated: true, properties: {gone: {type: string, deprecated: true}, kept: {type: string}}}";
    let files = generate(spec).unwrap().files;
    let deprecated = |path: &str| {
        let mut lines = files[path].lines().map(str::trim);
        let mut found = Vec::new();
        while lines.any(|line| line.starts_with("#[deprecated")) {
            let item = lines.find(|line| line.starts_with("pub ")).unwrap();
            found.push(item.split(['(', ':', '{']).next().unwrap().trim());
        }
        found
    };
    assert_eq!(
        deprecated("src/operations/get_a.rs"),
        ["pub fn get_a", "pub fn old", "pub fn set_old"]
    );
    assert_eq!(
        deprecated("src/types/old.rs"),
        ["pub struct Old", "pub gone"]
    );
}

#[test]
fn response_headers_are_in_the_docs() {
    let spec = std::fs::read_to_string(cases("on-the-wire").join("not-modified.yaml")).unwrap();
    let file = &generate(&spec).unwrap().files["src/operations/call.rs"];
    let list = "/// - `etag` (200, 304): The version.\n    /// - `age` (304)\n";
    assert!(file.contains(list), "{file}");
}

#[test]
fn only_a_crate_that_reads_text_depends_on_character_sets() {
    let reads_csv = cases("on-the-wire").join("accept-keeps-parameters.yaml");
    let manifest = |spec: &str| generate(spec).unwrap().files["Cargo.toml"].clone();
    assert!(manifest(&std::fs::read_to_string(reads_csv).unwrap()).contains("encoding_rs"));
    assert!(!manifest(&vendored_real_spec()).contains("encoding_rs"));
}

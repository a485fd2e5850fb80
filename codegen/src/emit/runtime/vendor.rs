//! The runtime's source as the module `runtime` of a generated crate.
//!
//! The features that the spec selects must not become features of that crate, since its users
//! could disable them. So each such `cfg` predicate is replaced by `true` or `false`.

use std::collections::{BTreeMap, BTreeSet};

use openapi_client_runtime::source::FILES;

use super::features::USER_FEATURES;
use super::manifest;

/// Unit tests come last in each file, and need dev-dependencies that the generated crate lacks.
const START_OF_TESTS: &str = "\n#[cfg(test)]\n";

/// Returns the text of each file that `features` need, by its path under `src/runtime/`.
pub fn vendor_files(features: &BTreeSet<&str>) -> BTreeMap<&'static str, String> {
    let mut files = BTreeMap::new();
    let mut pending = vec![String::new()];
    // A module is identified by the directory of its children: "", "json/" or "json/time/".
    while let Some(directory) = pending.pop() {
        let paths = [
            format!("{directory}mod.rs"),
            format!("{}.rs", directory.trim_end_matches('/')),
        ];
        let Some(file) = FILES
            .iter()
            .find(|it| paths.iter().any(|path| path == it.path))
        else {
            continue;
        };
        let code = file.text.split(START_OF_TESTS).next().unwrap_or_default();
        let text = evaluate_features(code, features);
        pending.extend(list_enabled_modules(&text).map(|name| format!("{directory}{name}/")));
        files.insert(file.path, text);
    }
    files
}

/// Replaces the predicate of each feature that a spec selects by whether it is `enabled`.
pub fn evaluate_features(code: &str, enabled: &BTreeSet<&str>) -> String {
    const PREDICATE: &str = "feature = \"";
    let mut pieces = code.split(PREDICATE);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('"').unwrap_or_default();
        let is_user_feature = USER_FEATURES.iter().any(|(feature, _)| *feature == name);
        if manifest::is_feature(name) && !is_user_feature {
            text += &format!("{}{rest}", enabled.contains(name));
        } else {
            text += &format!("{PREDICATE}{piece}");
        }
    }
    text
}

/// Returns the name in each `mod NAME;` that has no `#[cfg(false)]` among its attributes.
fn list_enabled_modules(text: &str) -> impl Iterator<Item = &str> {
    let mut is_disabled = false;
    text.lines().filter_map(move |line| {
        if line.starts_with("#[") {
            is_disabled |= line == "#[cfg(false)]";
            return None;
        }
        let is_enabled = !std::mem::take(&mut is_disabled);
        let (visibility, name) = line.strip_suffix(';')?.split_once("mod ")?;
        (is_enabled && matches!(visibility, "" | "pub " | "pub(crate) ")).then_some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_only_the_features_that_the_spec_selects() {
        let code = r#"#[cfg(all(feature = "form", feature = "blocking", not(feature = "sse")))]"#;
        assert_eq!(
            evaluate_features(code, &BTreeSet::from(["form"])),
            r#"#[cfg(all(true, feature = "blocking", not(false)))]"#
        );
    }

    #[test]
    fn skips_a_module_with_any_false_attribute() {
        let text = "mod a;\n#[cfg(false)]\n#[cfg(feature = \"blocking\")]\npub mod b;\n#[cfg(true)]\npub mod c;\n// mod d;\n";
        assert_eq!(Vec::from_iter(list_enabled_modules(text)), ["a", "c"]);
    }

    #[test]
    fn all_features_give_every_file_but_the_crate_root_and_the_tests() {
        let enabled = manifest::resolve_features(&["default"]).features;
        let vendored = vendor_files(&enabled);
        for file in FILES {
            let is_expected =
                !matches!(file.path, "lib.rs" | "source.rs") && !file.path.ends_with("tests.rs");
            assert_eq!(
                vendored.contains_key(file.path),
                is_expected,
                "{}",
                file.path
            );
        }
        for (path, text) in vendored {
            let conditions = text.lines().filter(|line| line.contains("#[cfg"));
            let mut words = conditions.flat_map(|line| line.split(['(', ')', ',', ' ']));
            assert!(!words.any(|word| word == "test"), "{path}");
        }
    }

    #[test]
    fn only_tests_follow_the_first_test_item() {
        for file in FILES.iter().filter(|file| !file.path.ends_with("tests.rs")) {
            let Some(start) = file.text.find(START_OF_TESTS) else {
                continue;
            };
            for item in syn::parse_file(&file.text[start..]).unwrap().items {
                let code = quote::quote!(#item).to_string().replace(' ', "");
                assert!(code.contains("#[cfg(test)]"), "{}: {code}", file.path);
            }
        }
    }
}

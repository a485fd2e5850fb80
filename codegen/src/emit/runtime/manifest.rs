//! The features and dependencies in the runtime's own `Cargo.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use toml::{Table, Value};

use super::features::USER_FEATURES;
use crate::ir::Dependency;

static MANIFEST: LazyLock<Table> = LazyLock::new(|| {
    let text = openapi_client_runtime::source::MANIFEST;
    text.parse().expect("Cargo has parsed this manifest")
});

/// What a set of the runtime's features enables, directly or not.
#[derive(Default)]
pub struct Enabled {
    pub features: BTreeSet<&'static str>,
    pub dependencies: BTreeMap<&'static str, Dependency>,
}

pub fn resolve_features(features: &[&'static str]) -> Enabled {
    let mut enabled = Enabled::default();
    let mut pending = features.to_vec();
    while let Some(entry) = pending.pop() {
        if let Some(name) = entry.strip_prefix("dep:") {
            enabled.dependencies.insert(name, read_dependency(name));
        } else if enabled.features.insert(entry) {
            pending.extend(list_feature_entries(entry));
        }
    }
    enabled
}

/// Returns the entries of `feature` under `[features]`.
pub fn list_feature_entries(feature: &str) -> impl Iterator<Item = &'static str> + use<> {
    list_strings(MANIFEST["features"].get(feature))
}

pub fn is_feature(name: &str) -> bool {
    MANIFEST["features"].get(name).is_some()
}

/// Whether a generated manifest can have a dependency or a feature called `name`.
pub fn is_reserved_name(name: &str) -> bool {
    let dependencies = MANIFEST["dependencies"].as_table().into_iter();
    let mut reserved = dependencies
        .flat_map(Table::keys)
        .map(String::as_str)
        .chain(USER_FEATURES.map(|(feature, _)| feature))
        .chain(["default", super::PACKAGE]);
    reserved.any(|reserved| reserved.replace('_', "-") == name.replace('_', "-"))
}

fn read_dependency(name: &str) -> Dependency {
    let table = &MANIFEST["dependencies"][name];
    let default_features = table.get("default-features").and_then(Value::as_bool);
    let features = list_strings(table.get("features"));
    Dependency {
        version: table["version"].as_str().and_then(|it| it.parse().ok()),
        features: features.map(str::to_owned).collect(),
        default_features: default_features.unwrap_or(true),
        ..Dependency::new(name)
    }
}

fn list_strings(array: Option<&'static Value>) -> impl Iterator<Item = &'static str> {
    let items = array.and_then(Value::as_array).into_iter().flatten();
    items.filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_resolve_transitively() {
        let enabled = resolve_features(&["sse"]);
        let features = Vec::from_iter(enabled.features);
        assert_eq!(features, ["client", "events", "sse", "stream"]);
        assert!(enabled.dependencies.contains_key("sse-core"));
        assert!(!enabled.dependencies.contains_key("regex-lite"));
        let serde_json = &enabled.dependencies["serde_json"];
        assert_eq!(serde_json.features, ["float_roundtrip", "raw_value"]);
        assert!(serde_json.default_features && !enabled.dependencies["chrono"].default_features);
    }

    /// `resolve_features` does not read entries of the form `dependency/feature`.
    #[test]
    fn only_user_features_enable_features_of_dependencies() {
        for feature in MANIFEST["features"].as_table().unwrap().keys() {
            let is_user_feature = USER_FEATURES.iter().any(|(name, _)| name == feature);
            let mut entries = list_feature_entries(feature);
            assert!(is_user_feature || !entries.any(|it| it.contains('/')));
        }
    }
}

//! The `[features]` and the dependencies of the crate's `Cargo.toml`.

use crate::emit::runtime::features::USER_FEATURES;
use crate::emit::runtime::{self, manifest};
use crate::ir::{Additions, Dependency};

/// The runtime's dependencies that generated models and a user's types name directly.
const MODEL_DEPENDENCIES: [&str; 3] = ["chrono", "serde", "serde_json"];

pub fn render_features_and_dependencies(
    additions: &Additions,
    runtime_features: &[&'static str],
) -> String {
    let mut dependencies = manifest::resolve_features(runtime_features).dependencies;
    if let Some(source) = &additions.runtime {
        dependencies.retain(|name, _| MODEL_DEPENDENCIES.contains(name));
        let linked = Dependency {
            features: runtime_features.iter().map(ToString::to_string).collect(),
            default_features: false,
            ..source.clone()
        };
        dependencies.insert(runtime::PACKAGE, linked);
    }

    let mut text = render_features(additions.runtime.is_some());
    text += "\n[dependencies]\n";
    for (name, dependency) in &dependencies {
        let value = match list_keys(dependency).as_slice() {
            [only] => only.trim_start_matches("version = ").to_owned(),
            keys => format!("{{ {} }}", keys.join(", ")),
        };
        text += &format!("{name} = {value}\n");
    }
    for dependency in &additions.dependencies {
        let library = dependency.name.replace('-', "_");
        let mut names = dependencies.keys();
        // A table cannot name a crate twice. Cargo merges the versions and features of both tables.
        let section = if names.any(|name| name.replace('-', "_") == library) {
            "target.'cfg(all())'.dependencies"
        } else {
            "dependencies"
        };
        text += &render_table(section, dependency);
    }
    for dependency in &additions.dev_dependencies {
        text += &render_table("dev-dependencies", dependency);
    }
    text
}

fn render_features(is_linked: bool) -> String {
    let mut text = "[features]\ndefault = [\"rustls\"]\n".to_owned();
    for (name, comment) in USER_FEATURES {
        let entries = if is_linked {
            render_array([format!("{}/{name}", runtime::PACKAGE)])
        } else {
            render_array(manifest::list_feature_entries(name).filter(|entry| entry.contains('/')))
        };
        text += &format!("# {comment}\n{name} = {entries}\n");
    }
    text
}

fn render_table(section: &str, dependency: &Dependency) -> String {
    let keys = list_keys(dependency).join("\n");
    format!("\n[{section}.{}]\n{keys}\n", dependency.name)
}

/// Returns each key of `dependency` that is set, as `key = value`.
fn list_keys(dependency: &Dependency) -> Vec<String> {
    let requirement = dependency.version.as_ref().map(ToString::to_string);
    let version = requirement.as_deref().map(|it| it.trim_start_matches('^'));
    let mut keys = Vec::new();
    for (key, value) in [
        ("package", dependency.package.as_deref()),
        ("version", version),
        ("path", dependency.path.as_deref()),
        ("git", dependency.git.as_deref()),
        ("rev", dependency.rev.as_deref()),
    ] {
        keys.extend(value.map(|value| format!("{key} = {}", quote_string(value))));
    }
    if !dependency.default_features {
        keys.push("default-features = false".to_owned());
    }
    if !dependency.features.is_empty() {
        keys.push(format!("features = {}", render_array(&dependency.features)));
    }
    keys
}

pub fn render_array(items: impl IntoIterator<Item: AsRef<str>>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| quote_string(item.as_ref())));
    format!("[{}]", items.join(", "))
}

/// A JSON string is also a TOML string.
pub fn quote_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

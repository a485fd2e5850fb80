//! The runtime, dependencies and modules under `x-rust-crate`.

use crate::diagnostic::Faults;
use crate::emit::runtime;
use crate::ir::{Additions, Dependency};
use crate::spec::check::Extension;
use crate::text::names;

/// The modules at the root of a generated crate, and the file names that Cargo reserves.
const RESERVED_MODULES: &[&str] = &[
    "bin",
    "checks",
    "client",
    "lib",
    "main",
    "operations",
    "runtime",
    "types",
];

const BUILT_IN_CRATES: [&str; 3] = ["alloc", "core", "std"];

/// `settings` is `x-rust-crate`.
pub fn lower(settings: Extension<'_>, crate_name: &str, faults: &mut Faults) -> Additions {
    Additions {
        runtime: lower_runtime(settings.at("runtime"), faults),
        dependencies: lower_dependencies(settings.at("dependencies"), crate_name, faults),
        dev_dependencies: lower_dependencies(settings.at("dev-dependencies"), crate_name, faults),
        modules: lower_modules(settings.at("modules"), faults),
    }
}

fn lower_dependencies(
    section: Extension<'_>,
    crate_name: &str,
    faults: &mut Faults,
) -> Vec<Dependency> {
    let mut used_names = Vec::from(BUILT_IN_CRATES.map(str::to_owned));
    used_names.push(crate_name.replace('-', "_"));
    let mut dependencies = Vec::new();
    for (name, entry) in section.entries() {
        let library = name.replace('-', "_");
        if library == runtime::PACKAGE.replace('-', "_") {
            faults.add(
                entry.position.key_span,
                format!("a dependency cannot be called `{name}`"),
                "to link the runtime, set `x-rust-crate.runtime`",
            );
        } else if !is_crate_name(name) || used_names.contains(&library) {
            let help = "give it a name that nothing else has, and its own under `package`";
            faults.add(
                entry.position.key_span,
                format!("a dependency cannot be called `{name}`"),
                help,
            );
        } else if entry.is_given() {
            used_names.push(library);
            check_user_dependency(name, entry, faults);
            dependencies.push(read_dependency(name, entry, faults));
        }
    }
    dependencies
}

fn lower_runtime(entry: Extension<'_>, faults: &mut Faults) -> Option<Dependency> {
    if !entry.is_given() {
        return None;
    }
    let error = match ["version", "path", "git", "rev"].map(|key| entry.has(key)) {
        [false, false, false, _] => Some((
            "`runtime` has no source",
            "add `path`, `git` with `rev`, or `version`; to vendor the runtime, remove the key",
        )),
        [_, true, true, _] => Some(("`runtime` has both `path` and `git`", "remove one of them")),
        [_, _, true, false] => Some((
            "`runtime` has `git` but no `rev`",
            "add the generator's commit as `rev`, since the runtime must match the generator",
        )),
        [_, _, false, true] => Some((
            "`runtime` has `rev` but no `git`",
            "add `git`, or remove `rev`",
        )),
        _ => None,
    };
    if let Some((message, help)) = error {
        faults.add(entry.position.key_span, message, help);
    }
    let dependency = read_dependency(runtime::PACKAGE, entry, faults);
    let version = openapi_client_runtime::source::VERSION;
    if let Some(requirement) = &dependency.version
        && version
            .parse()
            .is_ok_and(|version| !requirement.matches(&version))
    {
        faults.add(
            entry.at("version").position.span,
            format!("`{requirement}` excludes version {version} of the runtime, which this generator needs"),
            format!("write `={version}`"),
        );
    }
    Some(dependency)
}

fn read_dependency(name: &str, entry: Extension<'_>, faults: &mut Faults) -> Dependency {
    let mut read_valid =
        |value: Extension<'_>, expected: &str, is_valid: fn(&str) -> bool, help: &str| {
            let text = value.text()?;
            if !is_valid(text) {
                faults.add(
                    value.position.span,
                    format!("`{text}` is not {expected}"),
                    help,
                );
                return None;
            }
            Some(text.to_owned())
        };
    let is_version = |text: &str| semver::VersionReq::parse(text).is_ok();
    let is_printable = |text: &str| !text.is_empty() && !text.contains(char::is_control);
    let is_url = |text: &str| text.contains("://") && !text.contains(char::is_control);
    let help = "write it as in `Cargo.toml`";
    let version = read_valid(
        entry.at("version"),
        "a version requirement",
        is_version,
        help,
    );
    let mut features = Vec::new();
    for feature in entry.at("features").items() {
        features.extend(read_valid(
            feature,
            "the name of a feature",
            is_feature,
            help,
        ));
    }
    Dependency {
        name: name.to_owned(),
        version: version.and_then(|text| text.parse().ok()),
        package: read_valid(
            entry.at("package"),
            "the name of a crate",
            is_crate_name,
            help,
        ),
        path: read_valid(entry.at("path"), "a directory", is_printable, help),
        git: read_valid(entry.at("git"), "a URL", is_url, help),
        rev: read_valid(entry.at("rev"), "a git revision", is_printable, help),
        default_features: entry.at("default-features").flag().unwrap_or(true),
        features,
    }
}

fn check_user_dependency(name: &str, entry: Extension<'_>, faults: &mut Faults) {
    let span = entry.position.key_span;
    if !entry.has("version") && !entry.has("path") {
        faults.add(
            span,
            format!("the dependency `{name}` has no source"),
            "add `version` or `path`",
        );
    }
    if runtime::manifest::is_reserved_name(name) && (entry.has("package") || entry.has("path")) {
        let message = format!("the crate has its own dependency called `{name}`");
        faults.add(
            span,
            message,
            "give yours another name, and its own under `package`",
        );
    }
}

fn is_crate_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

fn is_feature(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_+.".contains(c))
}

fn lower_modules(list: Extension<'_>, faults: &mut Faults) -> Vec<String> {
    let mut modules = Vec::new();
    for item in list.items() {
        let name = item.text().unwrap_or_default().to_owned();
        // The root also exports some of the dependencies.
        if names::snake(&name, RESERVED_MODULES) != name
            || runtime::manifest::is_reserved_name(&name)
        {
            let help =
                "use a name in `snake_case` that is no keyword and that the crate does not have";
            faults.add(
                item.position.span,
                format!("a module cannot be called `{name}`"),
                help,
            );
        } else if !modules.contains(&name) {
            modules.push(name);
        }
    }
    modules
}

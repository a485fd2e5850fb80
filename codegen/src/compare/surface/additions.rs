//! What the user's own modules and dependencies add to the public API.

use std::collections::BTreeMap;

use super::{Entry, Shape};
use crate::ir::{self, Additions, Api, Dependency};

pub fn entries(api: &Api) -> BTreeMap<String, Entry> {
    let Additions {
        modules,
        dependencies,
        dev_dependencies: _,
        // A linked and a vendored runtime give the same items.
        runtime: _,
    } = &api.additions;
    let plain = |kind| Entry {
        parent: None,
        shape: Shape::Plain(kind),
    };
    let mut entries = BTreeMap::new();
    for module in modules {
        entries.insert(module.clone(), plain("a module".to_owned()));
    }
    for dependency in dependencies {
        if is_public(api, dependency) {
            let path = format!("the public dependency {}", dependency.name);
            entries.insert(path, plain(format_release_line(dependency)));
        }
    }
    entries
}

/// Whether one of its types is among those of the crate.
fn is_public(api: &Api, dependency: &Dependency) -> bool {
    let root = format!("::{}::", dependency.name.replace('-', "_"));
    api.chosen_types().iter().any(|ty| match &ty.shape {
        ir::Shape::Chosen(chosen) => chosen.path.replace(' ', "").contains(&root),
        _ => false,
    })
}

/// The package with the part of its version that Cargo treats as incompatible, such as `uuid 1` or `rand 0.9`.
fn format_release_line(dependency: &Dependency) -> String {
    let package = dependency.package.as_ref().unwrap_or(&dependency.name);
    let requirement = dependency.version.as_ref();
    match requirement.and_then(|requirement| requirement.comparators.first()) {
        Some(lowest) if lowest.major == 0 => format!("{package} 0.{}", lowest.minor.unwrap_or(0)),
        Some(lowest) => format!("{package} {}", lowest.major),
        None => package.clone(),
    }
}

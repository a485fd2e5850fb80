//! Decides which of the keys that bring other code into the crate count. The others are dropped.

use std::collections::HashMap;

use semver::{Version, VersionReq};

use super::grammar::{self, Object};
use crate::diagnostic::{Faults, Severity};
use crate::spec::load::tree::{Map, Node, Value};

/// Code runs on the user's machine, so a document that is not the user's own cannot ask for any.
pub struct OwnCode {
    lenient: bool,
    /// The dependencies by name, with their versions if they have any.
    crates: HashMap<String, Option<VersionReq>>,
}

impl OwnCode {
    /// Settles the keys at the top of the document.
    pub fn new(root: &mut Node, lenient: bool, faults: &mut Faults) -> Self {
        let mut own = Self {
            lenient,
            crates: HashMap::new(),
        };
        own.retain_trusted(root, &["x-rust-formats", "x-rust-derives"], faults);
        let Some(settings) = root.get_mut("x-rust-crate") else {
            return own;
        };
        for section in ["dependencies", "dev-dependencies"] {
            if let Some(section) = settings.get_mut(section) {
                section.children_mut().into_iter().for_each(spell_out);
            }
        }
        settings.get_mut("runtime").into_iter().for_each(spell_out);
        own.retain_trusted(
            settings,
            &["dependencies", "dev-dependencies", "modules", "runtime"],
            faults,
        );
        for (name, dependency) in settings.entries("dependencies") {
            let version = dependency
                .text("version")
                .and_then(|text| text.parse().ok());
            let package = dependency.text("package").unwrap_or(name);
            own.crates.insert(package.to_owned(), version);
        }
        own
    }

    /// Settles the keys of one object, if it is a schema.
    pub fn settle(&self, node: &mut Node, object: &Object, faults: &mut Faults) {
        if !object.is(&grammar::SCHEMA) {
            return;
        }
        self.retain_trusted(node, &["x-rust-derives"], faults);
        if let Some(rust_type) = node.get("x-rust-type")
            && !self.obeys(rust_type, faults)
            && let Value::Map(map) = &mut node.value
        {
            map.shift_remove("x-rust-type");
        }
    }

    /// As in typify, a type is taken from a crate only if the user depends on a version that has it.
    fn obeys(&self, rust_type: &Node, faults: &mut Faults) -> bool {
        let Some(ours) = rust_type
            .text("crate")
            .and_then(|name| self.crates.get(name))
        else {
            return false;
        };
        let theirs = rust_type.text("version").and_then(|text| text.parse().ok());
        let (Some(ours), Some(theirs)) = (ours, theirs) else {
            return true;
        };
        if overlap(ours, &theirs) {
            return true;
        }
        let problem =
            format!("this `x-rust-type` is not used, since the dependency's version is `{ours}`");
        let fault = faults.add(
            rust_type.at("version").span,
            problem,
            "depend on a version that it allows",
        );
        fault.severity = Severity::Hint("types from another version of a crate");
        false
    }

    fn retain_trusted(&self, holder: &mut Node, keys: &[&str], faults: &mut Faults) {
        if !self.lenient {
            return;
        }
        let Value::Map(map) = &mut holder.value else {
            return;
        };
        map.retain(|key, node| {
            if !keys.contains(&key.as_str()) {
                return true;
            }
            let mut has_dropped = false;
            let is_kept = keep_overlays_part(node, &mut has_dropped);
            if has_dropped {
                let problem =
                    format!("with `--lenient`, only what an overlay gives for `{key}` counts");
                let fault = faults.add(
                    node.key_span,
                    problem,
                    "if you trust it, repeat it in an overlay",
                );
                fault.severity = Severity::Hint("requests for code that are passed over");
            }
            is_kept
        });
    }
}

/// Whether anything is left. An overlay can add to a map or a list of the spec's, so each leaf is asked.
fn keep_overlays_part(node: &mut Node, has_dropped: &mut bool) -> bool {
    let is_left = match &mut node.value {
        Value::Map(map) => {
            map.retain(|_, entry| keep_overlays_part(entry, has_dropped));
            !map.is_empty()
        }
        Value::List(items) => {
            items.retain_mut(|item| keep_overlays_part(item, has_dropped));
            !items.is_empty()
        }
        _ => false,
    };
    let is_kept = is_left || node.is_from_overlay();
    *has_dropped |= !is_kept;
    is_kept
}

/// As in a manifest, `"1"` is short for `{version: "1"}`.
fn spell_out(dependency: &mut Node) {
    if dependency.as_text().is_some() {
        let version = Map::from([("version".to_owned(), dependency.clone())]);
        *dependency = dependency.derive(Value::Map(Box::new(version)));
    }
}

/// Whether one requirement allows the first version that the other names.
fn overlap(one: &VersionReq, other: &VersionReq) -> bool {
    let allows_start = |allowing: &VersionReq, starting: &VersionReq| {
        starting.comparators.first().is_none_or(|first| {
            let mut start = Version::new(
                first.major,
                first.minor.unwrap_or(0),
                first.patch.unwrap_or(0),
            );
            start.pre = first.pre.clone();
            allowing.matches(&start)
        })
    };
    allows_start(one, other) || allows_start(other, one)
}

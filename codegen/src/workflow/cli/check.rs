//! The report of `generate --check`.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;

use super::report::{Entry, Report, Section};
use crate::emit::render::{GENERATOR_VERSION, recorded_generator};
use crate::workflow::{Drift, DriftKind, count};

const MAX_DIFF_LINES: usize = 20;
const NOT_OURS: &str = "not written by the generator; move or delete it yourself";

/// `command` is the one that mends the drift.
pub fn report(folder: &Path, drift: &[Drift], command: &str) -> Report {
    let files = Section {
        key: "files",
        heading: "Files",
        entries: drift.iter().map(|file| entry(folder, file)).collect(),
    };
    let upgrade = changed_manifest(drift).and_then(other_generator);
    let mut conclusion = up_to_date(folder);
    let mut text = conclusion.clone();
    if !drift.is_empty() {
        let summary = format!("{} drifted from the spec.", count(drift.len(), "file"));
        conclusion = format!("{summary} To fix: {}", remedy(drift, command));
        if let Some(upgrade) = &upgrade {
            conclusion = format!("{upgrade}\n{conclusion}");
        }
        text = format!("{}\n{conclusion}", files.to_text());
    }
    Report {
        title: "The crate against its spec",
        passed: drift.is_empty(),
        text,
        sections: vec![files],
        conclusion,
        facts: vec![("generator_differs", upgrade.is_some().into())],
    }
}

pub fn up_to_date(folder: &Path) -> String {
    format!("{} is up to date.", folder.display())
}

fn entry(folder: &Path, file: &Drift) -> Entry {
    let (kind, detail, patch) = match &file.kind {
        DriftKind::Changed { found, wanted } => ("changed", None, Some(short_diff(found, wanted))),
        DriftKind::Missing { .. } => ("missing", None, None),
        DriftKind::Stale => ("stray", Some("the spec no longer gives it"), None),
        DriftKind::Stray => ("stray", Some(NOT_OURS), None),
        DriftKind::InTheWay => ("in the way", Some(NOT_OURS), None),
    };
    Entry {
        details: detail.into_iter().map(str::to_owned).collect(),
        patch,
        ..Entry::new(kind, folder.join(&file.path).display())
    }
}

/// The manifest in the folder, if it has drifted.
fn changed_manifest(drift: &[Drift]) -> Option<&str> {
    drift.iter().find_map(|file| match &file.kind {
        DriftKind::Changed { found, .. } if file.path == Path::new("Cargo.toml") => Some(&**found),
        _ => None,
    })
}

/// Says so if another version of the generator wrote the manifest.
fn other_generator(manifest: &str) -> Option<String> {
    let writer = match recorded_generator(manifest) {
        Some(version) if version.to_string() == GENERATOR_VERSION => return None,
        Some(version) => format!("version {version} of the generator"),
        None => "a generator that did not record its version".to_owned(),
    };
    Some(format!(
        "The crate was written by {writer}, and this is version {GENERATOR_VERSION}. After a change of generator, \
         check the new crate with cargo-semver-checks, since `diff` compares only specs."
    ))
}

fn remedy(drift: &[Drift], command: &str) -> String {
    let needs_moving = drift
        .iter()
        .any(|file| matches!(file.kind, DriftKind::Stray | DriftKind::InTheWay));
    let needs_generating = drift.iter().any(|file| file.kind != DriftKind::Stray);
    match (needs_moving, needs_generating) {
        (true, true) => {
            format!("move or delete what the generator did not write, and run {command}")
        }
        (true, false) => "move or delete what the generator did not write".to_owned(),
        (false, _) => command.to_owned(),
    }
}

fn short_diff(found: &str, wanted: &str) -> String {
    if found.lines().eq(wanted.lines()) {
        return "only the line endings differ\n".into();
    }
    let diff = TextDiff::configure()
        .timeout(Duration::from_millis(100))
        .diff_lines(found, wanted);
    let text = diff.unified_diff().context_radius(1).to_string();
    let mut short = String::new();
    for line in text.lines().take(MAX_DIFF_LINES) {
        short += &format!("{line:.160}\n");
    }
    let hidden = text.lines().count().saturating_sub(MAX_DIFF_LINES);
    if hidden > 0 {
        short += &format!("... and {}\n", count(hidden, "more line"));
    }
    short
}

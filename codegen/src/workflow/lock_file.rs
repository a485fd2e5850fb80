//! Keeps each `Cargo.lock` that includes the generated crate up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{Error, git};

const LOCK_FILE: &str = "Cargo.lock";
const ENTRY_HEADER: &str = "[[package]]";

/// Finds the lock files in or above `search_directories` that list a path package with one of `crate_names`.
pub fn find_candidates(search_directories: &[&Path], crate_names: &[String]) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for directory in search_directories {
        // Joining turns the empty path into the current directory.
        if let Ok(directory) = directory.join(".").canonicalize() {
            paths.extend(directory.ancestors().map(|parent| parent.join(LOCK_FILE)));
        }
    }
    paths.retain(|path| {
        let text = fs::read_to_string(path).unwrap_or_default();
        crate_names
            .iter()
            .any(|name| lists_path_package(&text, name))
    });
    paths
}

fn lists_path_package(lock_text: &str, name: &str) -> bool {
    let entries = group_entries_by_name(lock_text).remove(name);
    let mut entries = entries.into_iter().flatten();
    entries.any(|entry| !entry.contains("\nsource = "))
}

/// The text of each `[[package]]` entry. It splits by line, because a lock file with conflict markers is not TOML.
fn group_entries_by_name(lock_text: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for entry in lock_text.split(ENTRY_HEADER).skip(1) {
        if let Some(name) = find_package_names(entry).next() {
            groups.entry(name).or_default().push(entry.trim());
        }
    }
    groups
}

/// The value of each `name` key in a manifest or a lock file that a tool wrote.
pub fn find_package_names(toml_text: &str) -> impl Iterator<Item = &str> {
    let values = toml_text
        .lines()
        .filter_map(|line| line.strip_prefix("name = "));
    values.map(|value| value.trim_matches('"'))
}

/// Updates the lock file at `path` if its workspace uses the crate in `crate_directory`. Returns whether it changed.
///
/// Other packages keep their locked versions where the manifests allow. After an error, the file is as it was.
pub fn update(path: &Path, crate_directory: &Path) -> Result<bool, Error> {
    let workspace = path.parent().unwrap_or(path);
    if !uses_crate(workspace, crate_directory)? {
        return Ok(false);
    }
    let read = || fs::read_to_string(path).map_err(Error::io("read", path));
    let write = |text: &str| fs::write(path, text).map_err(Error::io("write", path));
    let original = read()?;
    let Some(mut conflict) = git::read_conflict(path)? else {
        resolve_dependencies(workspace)?;
        return Ok(read()? != original);
    };
    // A file without conflict markers stands for our side, so that a manual resolution is kept.
    if !original.contains("<<<<<<<") {
        conflict.ours = original.replace("\r\n", "\n");
    }
    if let Err(error) =
        write(&merge_entries(&conflict)).and_then(|()| resolve_dependencies(workspace))
    {
        write(&original)?;
        return Err(error);
    }
    Ok(read()? != original)
}

/// Merges by package name, and takes our side where both changed a package. Cargo then repairs the dependency edges.
fn merge_entries(conflict: &git::Conflict) -> String {
    let base = group_entries_by_name(&conflict.base);
    let ours = group_entries_by_name(&conflict.ours);
    let theirs = group_entries_by_name(&conflict.theirs);
    let preamble = conflict.ours.split(ENTRY_HEADER).next();
    let mut merged = preamble.unwrap_or_default().to_owned();
    for name in BTreeSet::from_iter(ours.keys().chain(theirs.keys())) {
        let side = if ours.get(name) == base.get(name) {
            &theirs
        } else {
            &ours
        };
        for entry in side.get(name).into_iter().flatten() {
            merged += &format!("{ENTRY_HEADER}\n{entry}\n\n");
        }
    }
    format!("{}\n", merged.trim_end())
}

/// Whether the crate is a member of `workspace` or a member's path dependency, and not just a copy with the same name.
fn uses_crate(workspace: &Path, crate_directory: &Path) -> Result<bool, Error> {
    let crate_directory = crate_directory
        .canonicalize()
        .map_err(Error::io("read", crate_directory))?;
    let output = run_cargo(workspace, "metadata --no-deps --format-version 1 --offline")?;
    let metadata: Value = serde_json::from_slice(&output).unwrap_or_default();
    let get_path = |value: &Value| Path::new(value.as_str()?).canonicalize().ok();
    let is_crate = |package: &Value| {
        let manifest = get_path(&package["manifest_path"]);
        let mut dependencies = package["dependencies"].as_array().into_iter().flatten();
        manifest.as_deref().and_then(Path::parent) == Some(&crate_directory)
            || dependencies.any(|entry| get_path(&entry["path"]).as_ref() == Some(&crate_directory))
    };
    Ok(metadata["packages"]
        .as_array()
        .into_iter()
        .flatten()
        .any(is_crate))
}

fn resolve_dependencies(workspace: &Path) -> Result<(), Error> {
    // The registry is needed only for a new dependency that is not in cargo's cache.
    run_cargo(workspace, "update --workspace --offline")
        .or_else(|_| run_cargo(workspace, "update --workspace"))?;
    Ok(())
}

/// Returns cargo's standard output.
fn run_cargo(workspace: &Path, arguments: &str) -> Result<Vec<u8>, Error> {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let output = Command::new(&cargo)
        .current_dir(workspace)
        .args(arguments.split(' '))
        .args(["--quiet", "--manifest-path", "Cargo.toml"])
        .output()
        .map_err(Error::io("run", Path::new(&cargo)))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(Error::Cargo {
        arguments: arguments.to_owned(),
        message: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Builds a lock file from words of the form `NAME@VERSION`.
    fn build_lock_file(packages: &str) -> String {
        let mut text = "version = 4\n".to_owned();
        for (name, version) in packages.split(' ').filter_map(|word| word.split_once('@')) {
            text += &format!("\n[[package]]\nname = \"{name}\"\nversion = \"{version}\"\n");
        }
        text
    }

    #[test]
    fn merge_keeps_the_changes_of_both_sides() {
        let conflict = git::Conflict {
            base: build_lock_file("a@1 b@1 c@1 d@1 e@1 z@1"),
            ours: build_lock_file("a@2 b@1 c@2 e@1 f@1 z@1"),
            theirs: build_lock_file("a@1 b@2 c@3 d@1 g@1 z@1 z@2"),
        };
        let expected = build_lock_file("a@2 b@2 c@2 f@1 g@1 z@1 z@2");
        assert_eq!(merge_entries(&conflict), expected);
    }

    #[test]
    fn registry_package_with_the_same_name_is_not_the_crate() {
        let path_package = build_lock_file("notes@1");
        assert!(lists_path_package(&path_package, "notes"));
        assert!(!lists_path_package(&path_package, "note"));
        let registry_package = path_package + "source = \"registry+URL\"\n";
        assert!(!lists_path_package(&registry_package, "notes"));
    }
}

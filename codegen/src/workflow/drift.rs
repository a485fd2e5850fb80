//! Finds every way in which a folder differs from a generated crate. Checking prints them, and writing fixes them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use walkdir::WalkDir;

use super::Error;
use crate::{Generated, is_generated};

const LICENSE_PREFIX: &str = "LICENSE-";

/// One path at which a folder differs from what the spec gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drift {
    /// The path within the crate's folder.
    pub path: PathBuf,
    /// How it differs.
    pub kind: DriftKind,
}

/// How a path differs from what the spec gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DriftKind {
    /// The generator wrote the file, and would now write something else.
    Changed {
        /// The file's text.
        found: String,
        /// The text that the spec gives.
        wanted: String,
    },
    /// The file does not exist.
    Missing {
        /// The text that the spec gives.
        wanted: String,
    },
    /// The generator wrote the file, but the spec no longer gives it.
    Stale,
    /// Someone else put it under `src/`. It is never removed.
    Stray,
    /// Someone else put it where the generator has to write. It is never replaced.
    InTheWay,
}

/// Compares `folder` with a generated crate, and writes nothing. The result is in the order of its paths.
///
/// The user's own modules, and their files outside `src/`, are not drift. A folder that is not empty and holds no generated crate is an
/// error.
pub fn check(generated: &Generated, folder: &Path) -> Result<Vec<Drift>, Error> {
    let found = Found::read(folder, generated)?;
    if found.is_in_use && !found.has_banner() {
        return Err(Error::ForeignFolder {
            folder: folder.to_owned(),
        });
    }

    let mut drift = BTreeMap::new();
    for (path, entry) in &found.entries {
        if generated.files.contains_key(path) {
            continue;
        }
        if matches!(entry, Entry::File(text) if found.is_stale(path, text)) {
            drift.insert(path.as_str(), DriftKind::Stale);
        } else if path.starts_with("src/")
            && !matches!(entry, Entry::Folder)
            && !is_in_own_module(generated, path)
        {
            drift.insert(path, DriftKind::Stray);
        }
    }
    for (path, wanted) in &generated.files {
        if let Some(parent) = found.blocked_parent(path) {
            drift.insert(parent, DriftKind::InTheWay);
        } else if let Some(kind) = compare(path, found.entries.get(path), wanted) {
            drift.insert(path, kind);
        }
    }
    let drift = drift.into_iter().map(|(path, kind)| Drift {
        path: path.into(),
        kind,
    });
    Ok(drift.collect())
}

/// Whether `path` is `src/NAME.rs` or under `src/NAME/`, for a module that the spec leaves to the user.
fn is_in_own_module(generated: &Generated, path: &str) -> bool {
    let inside = path.strip_prefix("src/").unwrap_or_default();
    let top = inside.split('/').next().unwrap_or_default();
    let name = top.strip_suffix(".rs").unwrap_or(top);
    generated.own_modules.iter().any(|module| module == name)
}

fn compare(path: &str, entry: Option<&Entry>, wanted: &str) -> Option<DriftKind> {
    match entry {
        None => Some(DriftKind::Missing {
            wanted: wanted.to_owned(),
        }),
        Some(Entry::File(found)) if found == wanted => None,
        // Replacing an empty file loses nothing.
        Some(Entry::File(found)) if found.is_empty() || is_ours(path, found) => {
            Some(DriftKind::Changed {
                found: found.clone(),
                wanted: wanted.to_owned(),
            })
        }
        Some(_) => Some(DriftKind::InTheWay),
    }
}

/// Whether the generator wrote the file, whatever an editor or a merge has done to it since.
fn is_ours(path: &str, text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}');
    if path.starts_with(LICENSE_PREFIX) {
        return is_generated(path, &text.replace("\r\n", "\n"));
    }
    text.lines().any(|line| is_generated(path, line))
}

enum Entry {
    File(String),
    Folder,
    /// A link or a device. Links are not followed, since what they lead to is not ours.
    Other,
}

/// The part of a folder that the generator may have a say in.
#[derive(Default)]
struct Found {
    /// By path within the folder, with `/` between folders.
    entries: BTreeMap<String, Entry>,
    /// Whether it holds more than what cargo, git and editors leave at the top level.
    is_in_use: bool,
}

impl Found {
    fn read(folder: &Path, generated: &Generated) -> Result<Self, Error> {
        let mut found = Self::default();
        if !folder.exists() {
            return Ok(found);
        }
        // The wanted paths are asked for by name, since a file system may ignore case.
        let mut paths: BTreeSet<String> = generated.files.keys().cloned().collect();
        for path in list(folder)? {
            let is_top_level = !path.contains('/');
            let is_from_a_tool = path.starts_with('.') || path == "target" || path == "Cargo.lock";
            if !is_from_a_tool && path != "src" && !is_in_own_module(generated, &path) {
                found.is_in_use = true;
            }
            if !is_top_level || path == "src" || path.starts_with(LICENSE_PREFIX) {
                paths.insert(path);
            }
        }
        for path in paths {
            if found.blocked_parent(&path).is_some() {
                continue;
            }
            let full = folder.join(&path);
            if let Some(entry) = read_entry(&full).map_err(Error::io("read", &full))? {
                found.entries.insert(path, entry);
            }
        }
        Ok(found)
    }

    /// A path above `path` that is there, but is not a folder.
    fn blocked_parent<'a>(&self, path: &'a str) -> Option<&'a str> {
        let mut parents = path.match_indices('/').map(|(end, _)| &path[..end]);
        parents.find(|parent| {
            matches!(
                self.entries.get(*parent),
                Some(Entry::File(_) | Entry::Other)
            )
        })
    }

    fn has_banner(&self) -> bool {
        self.entries.iter().any(|(path, entry)| match entry {
            Entry::File(text) => !path.starts_with(LICENSE_PREFIX) && is_ours(path, text),
            _ => false,
        })
    }

    fn is_stale(&self, path: &str, text: &str) -> bool {
        let Some(license) = path.strip_prefix(LICENSE_PREFIX) else {
            return is_ours(path, text);
        };
        // Anyone may have the same licence text, so it is ours only if the last run had a reason to write it.
        let Some(Entry::File(manifest)) = self.entries.get("Cargo.toml") else {
            return false;
        };
        let was_declared = manifest
            .lines()
            .any(|line| line.starts_with("license =") && line.to_uppercase().contains(license));
        was_declared && is_ours(path, text)
    }
}

/// The folder's top level and everything under `src/`.
fn list(folder: &Path) -> Result<Vec<String>, Error> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::io("list", folder))? {
        let entry = entry.map_err(Error::io("list", folder))?;
        paths.push(entry.file_name().to_string_lossy().into_owned());
    }
    let src = folder.join("src");
    if !src.is_dir() {
        return Ok(paths);
    }
    for entry in WalkDir::new(&src).min_depth(1).follow_root_links(false) {
        let entry = entry.map_err(|error| Error::io("list", &src)(error.into()))?;
        let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        paths.push(path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
    }
    Ok(paths)
}

fn read_entry(path: &Path) -> io::Result<Option<Entry>> {
    let metadata = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other?,
    };
    let entry = if metadata.is_file() {
        Entry::File(String::from_utf8_lossy(&fs::read(path)?).into_owned())
    } else if metadata.is_dir() {
        Entry::Folder
    } else {
        Entry::Other
    };
    Ok(Some(entry))
}

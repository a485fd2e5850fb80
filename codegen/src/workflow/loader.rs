//! Gives the core the other files of a spec, from the disk or from git, and none from elsewhere.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::git::{Entry, Revision, Tree};
use super::{Error, spec};
use crate::{LoadError, Loader, SourceFile};

const REPOSITORY: &str = "the spec's repository";
/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub struct DiskLoader {
    /// The spec's folder as the user wrote it, for messages.
    shown_folder: PathBuf,
    folder: PathBuf,
    allowed: Vec<PathBuf>,
    /// What messages call `allowed`.
    boundary: &'static str,
    /// By each file's real path.
    names: HashMap<PathBuf, String>,
}

impl DiskLoader {
    pub fn new(spec: &Path) -> Self {
        // A pipe has no real path, and then nothing is beside it.
        let real = spec.canonicalize().unwrap_or_default();
        let folder = real.parent().unwrap_or(&real).to_owned();
        let repository = folder
            .ancestors()
            .find(|folder| folder.join(".git").exists());
        let (mut allowed, boundary) = match repository {
            Some(repository) => (vec![repository.to_owned()], REPOSITORY),
            None => {
                let here = Path::new(".").canonicalize().unwrap_or_default();
                (
                    vec![folder.clone(), here],
                    "the current folder and the spec's own",
                )
            }
        };
        allowed.retain(|folder| folder.is_absolute());
        Self {
            shown_folder: spec.parent().unwrap_or(spec).to_owned(),
            folder,
            allowed,
            boundary,
            names: HashMap::from([(real, spec.display().to_string())]),
        }
    }

    fn check(&self, path: &Path) -> Result<(), LoadError> {
        let mut ways_in = self
            .allowed
            .iter()
            .filter_map(|folder| path.strip_prefix(folder).ok());
        // Git's own folder can hold credentials.
        if ways_in.any(|inside| !inside.iter().any(|part| part.eq_ignore_ascii_case(".git"))) {
            return Ok(());
        }
        Err(LoadError::Outside(self.boundary.to_owned()))
    }
}

impl Loader for DiskLoader {
    fn load(&mut self, path: &str) -> Result<SourceFile, LoadError> {
        let full = normalize(&self.folder.join(path));
        self.check(&full)?;
        let real = full.canonicalize().map_err(unreadable)?;
        self.check(&real)?;
        // Opening a pipe could wait for ever.
        if !real.is_file() {
            return Err(LoadError::Unreadable("it is not a file".to_owned()));
        }
        let name = self.names.entry(real.clone()).or_insert_with(|| {
            let shown = normalize(&self.shown_folder.join(path));
            // Where the spec was reached through a link, that name may be another file's.
            if shown.canonicalize().is_ok_and(|named| named == real) {
                return shown.display().to_string();
            }
            real.display().to_string()
        });
        spec::read_file(&real, name.clone()).map_err(load_error)
    }
}

pub struct GitLoader<'a> {
    revision: &'a Revision,
    /// The spec's folder, from the repository's root.
    folder: PathBuf,
    /// Most specs are one file, so this is read when the first other is asked for.
    tree: Option<Tree>,
}

impl<'a> GitLoader<'a> {
    pub fn new(revision: &'a Revision, spec: &Path) -> Self {
        Self {
            revision,
            folder: spec.parent().unwrap_or(spec).to_owned(),
            tree: None,
        }
    }
}

impl Loader for GitLoader<'_> {
    fn load(&mut self, path: &str) -> Result<SourceFile, LoadError> {
        let tree = match &mut self.tree {
            Some(tree) => tree,
            unread => unread.insert(self.revision.tree().map_err(load_error)?),
        };
        let root = self.revision.root();
        let mut path = self.folder.join(path);
        for _ in 0..MAX_LINKS {
            let full = normalize(&root.join(&path));
            let Ok(inside) = full.strip_prefix(root) else {
                return Err(LoadError::Outside(REPOSITORY.to_owned()));
            };
            let found = inside
                .ancestors()
                .find_map(|start| Some((start, tree.entry(start)?)));
            match found {
                Some((file, Entry::File(object))) if file == inside => {
                    let bytes = tree.read(&object).map_err(load_error)?;
                    return spec::decode(self.revision.name_of(file), bytes).map_err(load_error);
                }
                Some((link, Entry::Link(object))) => {
                    let target = tree.read(&object).map_err(load_error)?;
                    path = link
                        .with_file_name("")
                        .join(&*String::from_utf8_lossy(&target));
                    path.extend(inside.iter().skip(link.iter().count()));
                }
                _ => break,
            }
        }
        Err(LoadError::Unreadable(
            "it is not in that revision".to_owned(),
        ))
    }
}

/// Resolves `.` and `..` without a look at the disk, as in a URL.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => {
                normal.pop();
            }
            _ => normal.push(part),
        }
    }
    normal
}

/// The reason may go into the crate's README, so it is worded alike on every system.
fn unreadable(error: io::Error) -> LoadError {
    LoadError::Unreadable(match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        kind => kind.to_string(),
    })
}

fn load_error(error: Error) -> LoadError {
    match error {
        Error::TooLarge { .. } => LoadError::TooLarge,
        Error::Io { source, .. } => unreadable(source),
        Error::NotUtf8 { line, .. } => {
            LoadError::Unreadable(format!("its line {line} is not UTF-8"))
        }
        other => LoadError::Unreadable(other.to_string()),
    }
}

//! Reads a spec and runs the core on it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Error;
use super::git::Revision;
use super::loader::{DiskLoader, GitLoader};
use crate::apply::EditedFiles;
use crate::pipeline::{Resolved, resolve};
use crate::{
    Generated, LoadError, Loader, MAX_BYTES, Options, Rejected, SourceFile, generate_from,
};

/// An OpenAPI document, with its overlays. The files that it refers to are read when it is used.
#[derive(Clone, Debug)]
pub struct Spec {
    file: SourceFile,
    /// In a revision, it starts from the repository's root.
    pub(super) path: PathBuf,
    revision: Option<Revision>,
    overlays: Vec<SourceFile>,
    overlay_paths: Vec<PathBuf>,
    /// These replace the files that the spec refers to.
    edited: EditedFiles,
}

impl Spec {
    /// Reads a file of YAML or JSON.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Ok(Self {
            file: read_file(path, path.display().to_string())?,
            path: path.to_owned(),
            revision: None,
            overlays: Vec::new(),
            overlay_paths: Vec::new(),
            edited: EditedFiles::new(),
        })
    }

    /// Reads an OpenAPI Overlay, which is applied after those that the spec already has.
    pub fn overlay(mut self, path: &Path) -> Result<Self, Error> {
        self.overlays
            .push(read_file(path, path.display().to_string())?);
        self.overlay_paths.push(path.to_owned());
        Ok(self)
    }

    /// The spec at `path` in `revision`, with the overlays of this one as they were there.
    pub(super) fn at(&self, revision: &Revision, path: &Path) -> Result<Self, Error> {
        let mut earlier = Self {
            file: revision.read(path)?,
            path: path.to_owned(),
            revision: Some(revision.clone()),
            overlays: Vec::new(),
            overlay_paths: Vec::new(),
            edited: EditedFiles::new(),
        };
        for (overlay, path) in self.overlays.iter().zip(&self.overlay_paths) {
            match revision.locate(path) {
                Ok(path) if revision.contains(&path)? => {
                    earlier.overlays.push(revision.read(&path)?)
                }
                // It is new, so what it does is part of the change.
                Ok(_) => {}
                // Git knows nothing of a file outside the repository.
                Err(_) => earlier.overlays.push(overlay.clone()),
            }
        }
        Ok(earlier)
    }

    /// Returns the spec with the text of some files replaced in memory.
    pub(super) fn with_edits(&self, files: &EditedFiles) -> Self {
        let mut spec = self.clone();
        for file in std::iter::once(&mut spec.file).chain(&mut spec.overlays) {
            substitute_text(file, files);
        }
        spec.edited.extend(files.clone());
        spec
    }

    /// Generates the crate in memory.
    pub fn generate(&self, options: &Options) -> Result<Generated, Error> {
        generate_from(&self.file, &self.overlays, &mut *self.loader(), options)
            .map_err(|source| self.rejected(source))
    }

    pub(super) fn resolve(&self, options: &Options) -> Result<Resolved, Error> {
        self.try_resolve(options)
            .map_err(|source| self.rejected(source))
    }

    pub(super) fn try_resolve(&self, options: &Options) -> Result<Resolved, Rejected> {
        resolve(&self.file, &self.overlays, &mut *self.loader(), options)
    }

    fn loader(&self) -> Box<dyn Loader + '_> {
        match &self.revision {
            Some(revision) => Box::new(GitLoader::new(revision, &self.path)),
            None => Box::new(EditedLoader {
                disk: DiskLoader::new(&self.path),
                edited: &self.edited,
            }),
        }
    }

    fn rejected(&self, source: Rejected) -> Error {
        let is_all_in =
            |overlay: &&SourceFile| source.faults.iter().all(|fault| fault.file == overlay.name);
        let file = self.overlays.iter().find(is_all_in).unwrap_or(&self.file);
        Error::Rejected {
            name: file.name.clone(),
            source,
        }
    }
}

/// Loads files from the disk, and substitutes the text of those that are edited in memory.
struct EditedLoader<'a> {
    disk: DiskLoader,
    edited: &'a EditedFiles,
}

impl Loader for EditedLoader<'_> {
    fn load(&mut self, path: &str) -> Result<SourceFile, LoadError> {
        let mut file = self.disk.load(path)?;
        substitute_text(&mut file, self.edited);
        Ok(file)
    }
}

fn substitute_text(file: &mut SourceFile, edited: &EditedFiles) {
    if let Some(text) = edited.get(&file.name) {
        file.text.clone_from(text);
    }
}

pub fn read_file(path: &Path, name: String) -> Result<SourceFile, Error> {
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(Error::io("read", path))?;
    file.take(MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::io("read", path))?;
    decode(name, bytes)
}

pub fn decode(name: String, bytes: Vec<u8>) -> Result<SourceFile, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge { name });
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok(SourceFile { name, text }),
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.split(|byte| *byte == b'\n').count();
            Err(Error::NotUtf8 { name, line })
        }
    }
}

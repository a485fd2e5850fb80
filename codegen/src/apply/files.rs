//! Maps the spans of a resolved spec to the syntax trees of its files.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::definition::Dialect;
use crate::diagnostic::{Source, Sources, Span};
use crate::edit::{Editor, MappingEntry, SyntaxTree};
use crate::ir::Model;
use crate::spec::files::component_name;
use crate::spec::load::tree::pointer_of;

/// The characters of a file name that would change the meaning of a `$ref`.
const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%').add(b'?').add(b':');

/// The offset of a file in its [`Sources`].
pub type FileId = usize;
const ROOT_FILE: FileId = 0;

/// The files of a spec, each parsed on first use.
pub struct Files<'a> {
    sources: &'a Sources,
    editors: BTreeMap<FileId, OnceCell<Result<Editor, String>>>,
}

/// A mapping entry in one of the [`Files`].
#[derive(Clone, Copy)]
pub struct Location<'a> {
    pub file: FileId,
    pub is_overlay: bool,
    pub tree: &'a SyntaxTree,
    pub entry: MappingEntry,
}

impl Location<'_> {
    pub fn key(&self) -> &str {
        self.tree[self.entry.key].as_str().unwrap_or_default()
    }
}

impl<'a> Files<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let files = sources.files().iter();
        let editors = files.map(|file| (file.start, OnceCell::new())).collect();
        Self { sources, editors }
    }

    pub fn get_source(&self, file: FileId) -> &'a Source {
        self.sources.containing(file)
    }

    pub fn get_editor(&self, file: FileId) -> Result<&Editor, String> {
        let Source { name, text, .. } = self.get_source(file);
        let parse = || Editor::parse(text).map_err(|error| format!("cannot edit {name}: {error}"));
        let editor = self.editors[&file].get_or_init(parse);
        editor.as_ref().map_err(Clone::clone)
    }

    /// Returns the entry whose key is at `span`. There is none if a rewrite of the spec synthesized the key.
    pub fn locate_key(&self, span: Span) -> Result<Option<Location<'_>>, String> {
        let file = self.get_source(span.start).start;
        let tree = &self.get_editor(file)?.tree;
        Ok(tree.find_entry_at(span.start - file).map(|entry| Location {
            file,
            is_overlay: span.in_overlay,
            tree,
            entry,
        }))
    }

    pub fn detect_dialect(&self) -> Result<Dialect, String> {
        let tree = &self.get_editor(ROOT_FILE)?.tree;
        let Some(version) = tree.get_entry(SyntaxTree::ROOT, "openapi") else {
            return Ok(Dialect::Swagger);
        };
        let version = tree[tree.resolve_alias(version.value)].as_str();
        if version.is_some_and(|version| version.trim().starts_with("3.0")) {
            return Ok(Dialect::OpenApi3_0);
        }
        Ok(Dialect::OpenApi3_1)
    }

    /// Returns the `$ref` that leads from the file of `origin` to the named schema `model`.
    pub fn build_reference(&self, origin: &Location, model: &Model) -> Option<String> {
        let name = component_name(model.schema_name.as_deref()?);
        let target = self.locate_key(model.span).ok()??;
        let mut segments = target.tree.get_path(target.entry.value);
        if target.is_overlay {
            let section: &[_] = match self.detect_dialect().ok()? {
                Dialect::Swagger => &["definitions", name],
                _ => &["components", "schemas", name],
            };
            segments = section.iter().map(ToString::to_string).collect();
        } else if target.key() != name {
            // The schema is a whole file, and its span is that of the first key.
            segments.clear();
        }
        // An overlay's text becomes part of the root file.
        let [from, to] = [origin, &target].map(|location| match location.is_overlay {
            true => ROOT_FILE,
            false => location.file,
        });
        if from == to {
            return Some(pointer_of("#", &segments));
        }
        let path = build_relative_url(&self.get_source(from).name, &self.get_source(to).name)?;
        if segments.is_empty() {
            return Some(path);
        }
        Some(pointer_of(&format!("{path}#"), &segments))
    }
}

/// Returns the relative URL of the file `to`, as written in the file `from`.
fn build_relative_url(from: &str, to: &str) -> Option<String> {
    let [from, to] = [Path::new(from).parent()?, Path::new(to)].map(|path| {
        let segments = path.iter().filter(|segment| *segment != ".");
        segments.collect::<Vec<_>>()
    });
    let common = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let mut segments = vec!["..".to_owned(); from.len() - common];
    for segment in &to[common..] {
        segments.push(utf8_percent_encode(segment.to_str()?, RESERVED).to_string());
    }
    Some(segments.join("/"))
}

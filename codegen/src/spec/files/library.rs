//! Reads each of a spec's other files once, and finds what a reference names in them.

use std::collections::HashMap;

use super::reference::{self, FileReference};
use super::{LoadError, Loader};
use crate::diagnostic::Fault;
use crate::spec::check::grammar::Shape;
use crate::spec::inline;
use crate::spec::load::budget::Budget;
use crate::spec::load::tree::{Node, pointer_of, pointer_to};
use crate::spec::load::{self, Parser};
use crate::spec::walk::{Position, walk};

/// What a reference leads to.
pub enum Target {
    /// A JSON pointer into the spec's own file.
    Local(String),
    Other(Address),
}

/// A node that exists in one of the other files.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address {
    file: usize,
    pub steps: Vec<String>,
}

impl Address {
    pub fn child(&self, step: &str) -> Self {
        let mut child = self.clone();
        child.steps.push(step.to_owned());
        child
    }

    pub fn ancestor(&self, steps: usize) -> Self {
        Self {
            file: self.file,
            steps: self.steps[..steps].to_vec(),
        }
    }
}

struct File {
    path: String,
    root: Result<Node, Box<Fault>>,
}

#[derive(Clone, Copy)]
enum FileId {
    Spec,
    Other(usize),
}

pub struct Library<'a> {
    loader: &'a mut dyn Loader,
    parser: &'a mut Parser,
    files: Vec<File>,
    by_path: HashMap<String, Result<FileId, LoadError>>,
    /// Several paths can lead to one file.
    by_name: HashMap<String, FileId>,
}

impl<'a> Library<'a> {
    pub fn new(spec_name: &str, loader: &'a mut dyn Loader, parser: &'a mut Parser) -> Self {
        Self {
            loader,
            parser,
            files: Vec::new(),
            by_path: HashMap::new(),
            by_name: HashMap::from([(spec_name.to_owned(), FileId::Spec)]),
        }
    }

    /// `reference` is the text of a `$ref`, as seen from the spec's folder.
    pub fn find(&mut self, reference: &Node) -> Result<Target, Box<Fault>> {
        let FileReference { path, steps } = FileReference::parse(reference)?;
        let file = match self.open(&path) {
            Ok(FileId::Other(file)) => file,
            Ok(FileId::Spec) => return Ok(Target::Local(pointer_of("#", &steps))),
            Err(error) => return Err(unreadable(reference, &path, error).into()),
        };
        let root = self.files[file].root.as_ref().map_err(Clone::clone)?;
        inline::require(root, &path, &steps, reference.span)?;
        Ok(Target::Other(Address { file, steps }))
    }

    pub fn node(&self, address: &Address) -> &Node {
        let mut node = self.files[address.file].root.as_ref().ok();
        for step in &address.steps {
            node = node.and_then(|node| node.child(step));
        }
        node.unwrap_or(Node::absent())
    }

    pub fn path(&self, address: &Address) -> &str {
        &self.files[address.file].path
    }

    /// Its key, or else the name of its file.
    pub fn name<'s>(&'s self, address: &'s Address) -> &'s str {
        match address.steps.last() {
            Some(key) => key,
            None => reference::stem(self.path(address)),
        }
    }

    /// A copy for the spec's own tree, in which every reference starts from the spec's folder.
    pub fn copy(
        &self,
        address: &Address,
        position: Position,
        cause: &Node,
        copies: &mut Budget,
    ) -> Result<Node, Box<Fault>> {
        let path = self.path(address);
        let schemas = self
            .node(&address.ancestor(0))
            .at("components")
            .at("schemas");
        let mut copy = copies.copy(self.node(address), position.depth, cause.span)?;
        walk(&mut copy, position, &mut |node, position| {
            if let Some(reference) = node.get_mut("$ref") {
                reference.text = reference::rebase(&reference.text, path);
            }
            for target in mapping_targets(node, position.shape) {
                if schemas.has(&target.text) {
                    target.text = pointer_to("#/components/schemas", &target.text);
                }
                if reference::mapping_is_reference(&target.text) {
                    target.text = reference::rebase(&target.text, path);
                }
            }
            Ok(())
        })?;
        Ok(copy)
    }

    fn open(&mut self, path: &str) -> Result<FileId, LoadError> {
        if let Some(known) = self.by_path.get(path) {
            return known.clone();
        }
        let opened = self.loader.load(path).map(|file| {
            *self.by_name.entry(file.name.clone()).or_insert_with(|| {
                self.files.push(File {
                    path: path.to_owned(),
                    root: self.parser.parse(file),
                });
                FileId::Other(self.files.len() - 1)
            })
        });
        self.by_path.insert(path.to_owned(), opened.clone());
        opened
    }
}

/// The values with which a schema's discriminator names other schemas.
pub fn mapping_targets(schema: &mut Node, shape: Shape) -> Vec<&mut Node> {
    let mut targets = Vec::new();
    if matches!(shape, Shape::Schema | Shape::SchemaOrFlag)
        && let Some(discriminator) = schema.get_mut("discriminator").and_then(Node::map_mut)
    {
        for (key, value) in discriminator {
            match key.as_str() {
                "mapping" if !value.has("$ref") => targets.extend(value.children_mut()),
                "defaultMapping" => targets.push(value),
                _ => {}
            }
        }
    }
    targets
}

fn unreadable(reference: &Node, path: &str, error: LoadError) -> Fault {
    match error {
        LoadError::TooLarge => load::too_large(reference.span),
        LoadError::Outside(boundary) => Fault::new(
            reference.span,
            format!("`{path}` is not opened, since it leads outside the spec's folders"),
            format!("only files in {boundary} are read, so put a copy there"),
        ),
        LoadError::Unreadable(reason) => Fault::new(
            reference.span,
            format!("cannot read `{path}`: {reason}"),
            "a path starts from the folder of the file that it is written in",
        ),
    }
}

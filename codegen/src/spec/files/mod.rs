//! Brings what a spec takes from other files into its own tree, so later stages see one document.
//!
//! A schema, parameter, body or response becomes a component, which keeps its name and lets
//! references form cycles. Anything else is copied to where it is referred to.

mod library;
mod reference;
mod sections;

use std::collections::{HashMap, HashSet, VecDeque};

use super::check::grammar::Shape;
use super::inline::{self, MAX_HOPS};
use super::load::Parser;
use super::load::budget::Budget;
use super::load::tree::{Node, Value, pointer_of, pointer_steps, pointer_to};
use super::walk::{Outcome, Position, walk};
use crate::diagnostic::{Fault, Severity, SourceFile};
use crate::text::names;
use library::{Address, Library, Target};
pub use sections::Section;

/// Parts a component's name from the file that tells it from another of that name.
const QUALIFIER: &str = " (in ";

/// Gives the generator the other files of a spec.
pub trait Loader {
    /// `path` starts from the spec's folder, has `/` between folders, and may start with `..`.
    ///
    /// It comes from the spec, so a loader must refuse what lies outside the files that it is meant to give.
    fn load(&mut self, path: &str) -> Result<SourceFile, LoadError>;
}

/// Why a [`Loader`] gives no file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The path leads outside this place, such as `the spec's repository`.
    Outside(String),
    /// The file is missing or cannot be read, for this reason.
    Unreadable(String),
    /// The file is larger than [`MAX_BYTES`](crate::MAX_BYTES).
    TooLarge,
}

pub struct NoFiles;

impl Loader for NoFiles {
    fn load(&mut self, _: &str) -> Result<SourceFile, LoadError> {
        let reason = "`generate` takes one file, and `generate_from` several";
        Err(LoadError::Unreadable(reason.to_owned()))
    }
}

/// The name that the author gave to the component under `key`.
pub fn component_name(key: &str) -> &str {
    match key.rsplit_once(QUALIFIER) {
        // An author's own `Size (in bytes)` names no place.
        Some((name, place)) if place.contains('#') => name,
        _ => key,
    }
}

/// The name of what a reference within the document leads to.
pub fn name_in_reference(reference: &str) -> Option<String> {
    let key = pointer_steps(reference)?.pop()?;
    Some(component_name(&key).to_owned())
}

/// A component that has a key, and has yet to be copied into the tree.
struct Pending {
    address: Address,
    section: Section,
    key: String,
    cause: Node,
}

pub struct Bundler<'a> {
    library: Library<'a>,
    is_swagger: bool,
    /// Where in the spec's own tree each part of another file is.
    pointers: HashMap<Address, String>,
    /// The pointers to all components.
    taken: HashSet<String>,
    pending: VecDeque<Pending>,
}

impl<'a> Bundler<'a> {
    pub fn new(spec_name: &str, loader: &'a mut dyn Loader, parser: &'a mut Parser) -> Self {
        Self {
            library: Library::new(spec_name, loader, parser),
            is_swagger: false,
            pointers: HashMap::new(),
            taken: HashSet::new(),
            pending: VecDeque::new(),
        }
    }

    /// Fails only past a limit. It can be run again once the tree has gained references.
    pub fn bundle(&mut self, root: &mut Node, copies: &mut Budget) -> Outcome {
        self.is_swagger = root.has("swagger");
        for section in Section::ALL {
            self.fill_section(root, section, copies)?;
        }
        walk(root, Position::ROOT, &mut |node, position| {
            self.visit(node, position, copies)
        })?;
        while let Some(part) = self.pending.pop_front() {
            let position = part.section.position();
            let mut copy = self
                .library
                .copy(&part.address, position, &part.cause, copies)?;
            walk(&mut copy, position, &mut |node, position| {
                self.visit(node, position, copies)
            })?;
            if let Some(section) = part.section.create(root, self.is_swagger) {
                section.insert(&part.key, copy);
            }
        }
        Ok(())
    }

    fn visit(&mut self, node: &mut Node, position: Position, copies: &mut Budget) -> Outcome {
        for target in library::mapping_targets(node, position.shape) {
            if reference::mapping_is_reference(&target.text) && !self.is_schema_key(&target.text) {
                self.redirect(target, Section::Schemas)?;
            }
            // Without its mapping, a union is read by its members' schemas.
            for fault in &mut target.faults {
                fault.slip("mappings to nothing");
                target.value = Value::Faulty;
            }
        }
        match (Section::of(position.shape), node.get_mut("$ref")) {
            (_, None) => Ok(()),
            (Some(section), Some(reference)) => self.redirect(reference, section),
            (None, Some(_)) => self.inline(node, position, copies).map(drop),
        }
    }

    fn is_schema_key(&self, text: &str) -> bool {
        let schemas = Section::Schemas.pointer(self.is_swagger);
        self.taken.contains(&pointer_to(&schemas, text))
    }

    /// What a reference names in another file. A reference back to the spec is made local.
    fn follow(&mut self, reference: &mut Node) -> Result<Option<Address>, Box<Fault>> {
        if !reference::names_a_file(&reference.text) || !reference.faults.is_empty() {
            return Ok(None);
        }
        match self.library.find(reference) {
            Ok(Target::Other(address)) => return Ok(Some(address)),
            Ok(Target::Local(pointer)) => reference.text = pointer,
            Err(fault) if fault.severity == Severity::Limit => return Err(fault),
            Err(fault) => reference.faults.push(*fault),
        }
        Ok(None)
    }

    /// Replaces a reference with what it names, and tells where that came from.
    fn inline(
        &mut self,
        node: &mut Node,
        position: Position,
        copies: &mut Budget,
    ) -> Result<Option<Address>, Box<Fault>> {
        let mut source = None;
        for _ in 0..MAX_HOPS {
            let Some(reference) = node.get_mut("$ref") else {
                return Ok(source);
            };
            // A whole file in the place of text is prose, which is neither YAML nor JSON.
            if matches!(position.shape, Shape::Text) && !reference.text.contains('#') {
                return Ok(source);
            }
            let Some(address) = self.follow(reference)? else {
                return Ok(source);
            };
            let copy = self.library.copy(&address, position, reference, copies)?;
            inline::replace(node, copy);
            source = Some(address);
        }
        let problem = "this reference leads back to itself";
        let help = "write the definition out in one place";
        inline::refuse(node, Fault::new(node.at("$ref").span, problem, help));
        Ok(None)
    }

    /// Points a reference at the component that stands for what it names.
    fn redirect(&mut self, reference: &mut Node, expected: Section) -> Outcome {
        let Some(address) = self.follow_forwards(reference)? else {
            return Ok(());
        };
        let whole = sections::enclosing_component(&self.library, &address);
        let inner_steps = &address.steps[whole.steps.len()..];
        if !self.pointers.contains_key(&whole) {
            let section = Section::holding(&whole.steps).unwrap_or(expected);
            self.add_component(&whole, section, reference);
        }
        reference.text = pointer_of(&self.pointers[&whole], inner_steps);
        Ok(())
    }

    /// Goes on through entries that only pass a name on, as those of an index file do.
    fn follow_forwards(&mut self, reference: &mut Node) -> Result<Option<Address>, Box<Fault>> {
        let Some(mut address) = self.follow(reference)? else {
            return Ok(None);
        };
        for _ in 0..MAX_HOPS {
            let node = self.library.node(&address);
            let Some(next) = node.text("$ref").filter(|_| node.map().len() == 1) else {
                break;
            };
            let next = node.derive_text(reference::rebase(next, self.library.path(&address)));
            let found = self.library.find(&next);
            let name = self.library.name(&address);
            match found {
                Ok(Target::Other(next)) if is_same_name(name, self.library.name(&next)) => {
                    if self.pointers.contains_key(&address) {
                        break;
                    }
                    address = next;
                }
                Ok(Target::Local(pointer)) if pointer.ends_with(&pointer_to("", name)) => {
                    reference.text = pointer;
                    return Ok(None);
                }
                _ => break,
            }
        }
        Ok(Some(address))
    }

    fn add_component(&mut self, address: &Address, section: Section, cause: &Node) {
        let start = section.pointer(self.is_swagger);
        let name = self.library.name(address);
        let mut key = name.to_owned();
        if self.taken.contains(&pointer_to(&start, &key)) {
            let place = pointer_of("#", &address.steps);
            key = format!("{name}{QUALIFIER}{}{place})", self.library.path(address));
        }
        let pointer = pointer_to(&start, &key);
        self.taken.insert(pointer.clone());
        self.pointers.insert(address.clone(), pointer);
        self.pending.push_back(Pending {
            address: address.clone(),
            section,
            key,
            cause: cause.clone(),
        });
    }

    /// Fills the spec's own entries that only refer to another file, since their keys name those parts.
    fn fill_section(&mut self, root: &mut Node, section: Section, copies: &mut Budget) -> Outcome {
        let mut node = root;
        let mut position = Position::ROOT;
        let mut source: Option<Address> = None;
        for key in section.keys(self.is_swagger) {
            let Some(child) = node.get_mut(key) else {
                return Ok(());
            };
            node = child;
            position = position.under(key);
            let inherited = source.map(|source| source.child(key));
            source = self.inline(node, position, copies)?.or(inherited);
        }
        let Some(entries) = node.map_mut() else {
            return Ok(());
        };

        let start = section.pointer(self.is_swagger);
        for key in entries.keys() {
            self.taken.insert(pointer_to(&start, key));
            if let Some(source) = &source {
                self.pointers
                    .insert(source.child(key), pointer_to(&start, key));
            }
        }
        let mut claims = Vec::new();
        for (index, (key, entry)) in entries.iter_mut().enumerate() {
            if sections::only_refers(entry)
                && let Some(reference) = entry.get_mut("$ref")
                && let Some(address) = self.follow_forwards(reference)?
                && sections::enclosing_component(&self.library, &address) == address
            {
                let is_namesake = is_same_name(key, self.library.name(&address));
                claims.push((is_namesake, index, pointer_to(&start, key), address));
            }
        }
        // Of several entries for one part, its namesake defines it, and the others are aliases.
        claims.sort_by_key(|(is_namesake, ..)| !is_namesake);
        for (_, index, pointer, address) in claims {
            if !self.pointers.contains_key(&address) {
                let entry = &mut entries[index];
                let copy = self
                    .library
                    .copy(&address, section.position(), entry, copies)?;
                inline::replace(entry, copy);
                self.pointers.insert(address, pointer);
            }
        }
        Ok(())
    }
}

fn is_same_name(one: &str, other: &str) -> bool {
    names::pascal(one, &[]) == names::pascal(other, &[])
}

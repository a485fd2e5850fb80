//! A crate's public API as a list, read from the generated code, and the changes between two such lists.

mod additions;
mod read;
mod text;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

use semver::Version;

use crate::emit;
use crate::emit::sink::Sink;
use crate::emit::source::{Bug, Source};
use crate::ir::Api;

/// What dependents of a generated crate can rely on.
#[derive(Debug)]
pub struct Surface {
    /// The crate's name.
    pub name: String,
    /// The crate's version.
    pub version: Version,
    entries: LazyLock<Entries, Box<dyn FnOnce() -> Entries + Send>>,
}

/// By path, such as `types::Note`, `types::Note.text` or `Client::add_note()`.
#[derive(Debug, Default)]
struct Entries(BTreeMap<String, Entry>);

impl Entries {
    fn of(api: &Api) -> Result<Self, Bug> {
        let all = Mutex::new(Self(additions::entries(api)));
        let read = |source: Source| {
            let mut entries = Self::default();
            for item in &source.file.items {
                entries.add_item(source.module, item);
            }
            all.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .0
                .extend(entries.0);
        };
        emit::sources(api, &mut Sink::new(&read))?;
        Ok(all.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

#[derive(Debug)]
struct Entry {
    /// The path of the type that it is part of.
    parent: Option<String>,
    shape: Shape,
}

#[derive(Debug)]
enum Shape {
    /// A kind of item or a type, which must stay as it is.
    Plain(String),
    Function {
        parameters: Vec<Parameter>,
        output: String,
    },
}

#[derive(Debug)]
struct Parameter {
    name: String,
    ty: String,
}

/// One difference between two versions of a crate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Change {
    /// What it means for dependents.
    pub impact: Impact,
    /// What changed, in one line.
    pub summary: String,
    /// Further lines, such as the old and new signature.
    pub details: Vec<String>,
    /// Whom a change on the wire breaks.
    pub breaks: Vec<Victim>,
    /// The path of the Rust type that it is in.
    pub(crate) parent: Option<String>,
}

/// What a change means for a crate's dependents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Impact {
    /// Code that used the old version may no longer compile, or may do something else.
    Breaking,
    /// The crate leaves it to the server or the caller, so only a person can tell whether it breaks.
    Review,
    /// Something is new.
    Additive,
    /// Something differs, but whatever worked still works.
    Compatible,
}

/// Who fails while a client and its server are of different versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Victim {
    /// The old crate, against the new server.
    OldCrate,
    /// The new crate, against the old server.
    NewCrate,
}

impl fmt::Display for Victim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OldCrate => "the old crate against the new server",
            Self::NewCrate => "the new crate against the old server",
        })
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Breaking => "breaking",
            Self::Review => "review",
            Self::Additive => "additive",
            Self::Compatible => "compatible",
        })
    }
}

impl Change {
    pub(crate) fn new(impact: Impact, summary: String) -> Self {
        Self {
            impact,
            summary,
            details: Vec::new(),
            breaks: Vec::new(),
            parent: None,
        }
    }

    /// The lines under the summary: the details, and then whom it breaks.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = self.details.clone();
        if !self.breaks.is_empty() {
            let victims: Vec<_> = self.breaks.iter().map(Victim::to_string).collect();
            notes.push(format!("breaks {}", victims.join(", and ")));
        }
        notes
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.impact, self.summary)?;
        for note in self.notes() {
            write!(f, "\n    {note}")?;
        }
        Ok(())
    }
}

impl Surface {
    pub(crate) fn of(api: &Api) -> Result<Self, Bug> {
        let entries = Entries::of(api)?;
        Ok(Self {
            name: api.package.name.clone(),
            version: api.package.version.clone(),
            entries: LazyLock::new(Box::new(|| entries)),
        })
    }

    /// The surface of an API whose crate has been built once. Most callers never compare it, so the work waits.
    pub(crate) fn on_demand(api: Api) -> Self {
        Self {
            name: api.package.name.clone(),
            version: api.package.version.clone(),
            entries: LazyLock::new(Box::new(move || {
                Entries::of(&api).unwrap_or_else(|bug| panic!("{}", bug.0))
            })),
        }
    }

    /// The changes from `old`, breaking ones first. Every struct and enum is non-exhaustive, so adding never breaks.
    pub fn changes_since(&self, old: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        if self.name != old.name {
            let summary = format!("renamed the crate from {} to {}", old.name, self.name);
            changes.push(Change::new(Impact::Breaking, summary));
        }
        for (path, entry) in old.entries_not_in(self) {
            changes.push(entry.change(Impact::Breaking, format!("removed {path}")));
        }
        for (path, entry) in self.entries_not_in(old) {
            changes.push(entry.change(Impact::Additive, format!("added {path}")));
        }
        for (path, new) in &self.entries.0 {
            if let Some(old) = old.entries.0.get(path)
                && !new.shape.is_compatible_with(&old.shape)
            {
                let mut change = new.change(Impact::Breaking, format!("changed {path}"));
                change.details = vec![format!("from {}", old.shape), format!("  to {}", new.shape)];
                changes.push(change);
            }
        }
        changes.sort();
        changes
    }

    /// A type's members come and go with it, so they are left out.
    fn entries_not_in(&self, other: &Self) -> impl Iterator<Item = (&String, &Entry)> {
        let is_only_here = |path: &String| {
            self.entries.0.contains_key(path) && !other.entries.0.contains_key(path)
        };
        self.entries.0.iter().filter(move |(path, entry)| {
            is_only_here(path) && !entry.parent.as_ref().is_some_and(is_only_here)
        })
    }
}

impl Entry {
    fn change(&self, impact: Impact, summary: String) -> Change {
        Change {
            parent: self.parent.clone(),
            ..Change::new(impact, summary)
        }
    }
}

impl Shape {
    fn is_compatible_with(&self, old: &Self) -> bool {
        match (self, old) {
            (Self::Plain(new), Self::Plain(old)) => new == old,
            (
                Self::Function { parameters, output },
                Self::Function {
                    parameters: old_parameters,
                    output: old_output,
                },
            ) => output == old_output && take_the_same_arguments(old_parameters, parameters),
            _ => false,
        }
    }
}

/// A parameter may get a new name, but not the name of another: old calls would still compile, with values swapped.
fn take_the_same_arguments(old: &[Parameter], new: &[Parameter]) -> bool {
    let is_old_name = |name: &String| old.iter().any(|parameter| parameter.name == *name);
    old.len() == new.len()
        && old
            .iter()
            .zip(new)
            .all(|(old, new)| old.ty == new.ty && (old.name == new.name || !is_old_name(&new.name)))
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) => f.write_str(text),
            Self::Function { parameters, output } => {
                let parameters: Vec<_> = parameters
                    .iter()
                    .map(|Parameter { name, ty }| format!("{name}: {ty}"))
                    .collect();
                write!(f, "({}) -> {output}", parameters.join(", "))
            }
        }
    }
}

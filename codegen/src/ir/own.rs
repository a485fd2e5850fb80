//! What the user brings to the crate: dependencies, modules, types and derives.

use super::{Api, Shape, Type};

/// The additions to the crate's manifest and root.
#[derive(Clone)]
pub struct Additions {
    /// The runtime crate to link. With `None`, its source is vendored.
    pub runtime: Option<Dependency>,
    pub dependencies: Vec<Dependency>,
    pub dev_dependencies: Vec<Dependency>,
    /// Public modules under `src/` that the user writes.
    pub modules: Vec<String>,
}

#[derive(Clone)]
pub struct Dependency {
    pub name: String,
    pub version: Option<semver::VersionReq>,
    /// Its name in the registry, if that is another.
    pub package: Option<String>,
    /// Its folder, from that of the generated crate.
    pub path: Option<String>,
    /// The URL of its git repository.
    pub git: Option<String>,
    /// The commit in that repository.
    pub rev: Option<String>,
    pub features: Vec<String>,
    pub default_features: bool,
}

impl Dependency {
    /// Returns a dependency with no source yet, and its default features.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            version: None,
            package: None,
            path: None,
            git: None,
            rev: None,
            features: Vec::new(),
            default_features: true,
        }
    }
}

/// A Rust type that the user has put in the place of ours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chosen {
    /// Parsed and printed again. It starts with `::` or `crate::`, unless it is a primitive.
    pub path: String,
    pub by: ChosenBy,
    /// The scalar that it is on the wire, or else any JSON.
    pub stands_for: Type,
}

impl Chosen {
    pub fn parameters(&self) -> &[Type] {
        match &self.by {
            ChosenBy::Crate { parameters, .. } => parameters,
            ChosenBy::Format(_) => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ChosenBy {
    /// This key of `x-rust-formats`.
    Format(String),
    /// typify's `x-rust-type`.
    Crate { name: String, parameters: Vec<Type> },
}

/// A trait that a model has only on request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Derive {
    Eq,
    Hash,
    Ord,
    PartialOrd,
    /// The path of a dependency's derive macro.
    Other(String),
}

impl Api {
    /// The distinct types that the user has chosen and the crate uses.
    pub fn chosen_types(&self) -> Vec<&Type> {
        let mut chosen = Vec::new();
        for ty in self.types() {
            let is_new = |known: &Vec<&Type>| known.iter().all(|other| other.shape != ty.shape);
            if matches!(ty.shape, Shape::Chosen(_)) && is_new(&chosen) {
                chosen.push(ty);
            }
        }
        chosen
    }

    /// Whether the user has chosen the runtime's type of this name anywhere.
    pub fn chooses(&self, name: &str) -> bool {
        let path = format!("crate::{name}");
        let names_it =
            |ty: &&Type| matches!(&ty.shape, Shape::Chosen(chosen) if chosen.path.contains(&path));
        self.types().iter().any(names_it)
    }
}

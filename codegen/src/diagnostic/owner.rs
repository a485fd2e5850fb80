//! The parts of a spec that can be kept or left out as a whole.

use std::fmt;

use indexmap::IndexSet;

/// The part of a spec that a fault belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owner {
    /// Anything outside `paths` and `components`.
    Document,
    /// What the operations of one path share.
    Path(String),
    /// One operation.
    Operation {
        /// The verb, in upper case.
        method: String,
        /// The path, as the spec writes it.
        path: String,
    },
    /// One entry under `components`.
    Component {
        /// The section, such as `schemas`.
        section: String,
        /// Its key there.
        name: String,
    },
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Document => f.write_str("the document"),
            Self::Path(path) => f.write_str(path),
            Self::Operation { method, path } => write!(f, "{method} {path}"),
            Self::Component { section, name } => write!(f, "components/{section}/{name}"),
        }
    }
}

/// An index into [`Owners`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OwnerId(usize);

impl OwnerId {
    pub const DOCUMENT: Self = Self(0);
}

pub struct Owners(IndexSet<Owner>);

impl Default for Owners {
    fn default() -> Self {
        Self(IndexSet::from([Owner::Document]))
    }
}

impl Owners {
    pub fn id(&mut self, owner: Owner) -> OwnerId {
        OwnerId(self.0.insert_full(owner).0)
    }

    pub fn get(&self, id: OwnerId) -> &Owner {
        &self.0[id.0]
    }
}

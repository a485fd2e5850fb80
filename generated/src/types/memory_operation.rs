// @generated src/types/memory_operation.rs. Do not edit: change the spec and generate the crate again.

use crate::runtime::string_impls;

/// The kind of change that made a version. A move counts as `modified`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum MemoryOperation {
    /// `created`
    #[default]
    Created,

    /// `modified`
    Modified,

    /// `deleted`
    Deleted,

    /// A value that this version of the crate does not know. Make one with `From`.
    Unknown(String),
}

impl MemoryOperation {
    /// The value as it is sent.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Created => "created",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
            Self::Unknown(value) => value,
        }
    }
}

impl From<&str> for MemoryOperation {
    fn from(value: &str) -> Self {
        match value {
            "created" => Self::Created,
            "modified" => Self::Modified,
            "deleted" => Self::Deleted,
            _ => Self::Unknown(value.to_owned()),
        }
    }
}

string_impls!(MemoryOperation);

// @generated src/types/memory_view.rs. Do not edit: change the spec and generate the crate again.

use crate::runtime::string_impls;

/// How much of a memory or version to return. With `full`, a page holds 20 items at most.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MemoryView {
    /// `basic`
    Basic,

    /// `full`
    Full,

    /// A value that this version of the crate does not know. Make one with `From`.
    Unknown(String),
}

impl MemoryView {
    /// The value as it is sent.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Basic => "basic",
            Self::Full => "full",
            Self::Unknown(value) => value,
        }
    }
}

impl From<&str> for MemoryView {
    fn from(value: &str) -> Self {
        match value {
            "basic" => Self::Basic,
            "full" => Self::Full,
            _ => Self::Unknown(value.to_owned()),
        }
    }
}

string_impls!(MemoryView);

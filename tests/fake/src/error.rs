//! The error of the fake's own methods.

use std::fmt;

use crate::model::Refusal;

/// Why the fake refused a set-up step, such as seeding a memory at a path that is taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

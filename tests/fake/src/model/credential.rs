//! API keys and access tokens, and the workspaces that each can reach.

use chrono::{DateTime, Utc};

use super::{Author, Refusal, Result};

/// An API key that the fake accepts. See [`Fake::add_key`](crate::Fake::add_key).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Key {
    /// What a client sends.
    pub secret: String,
    /// The id under which the key appears as the author of memory versions.
    pub id: String,
}

pub(crate) enum Scope {
    /// Tied to one workspace, which a request need not name.
    One(String),
    Several(Vec<String>),
    Organization,
}

impl Scope {
    pub fn covers(&self, workspace_id: &str) -> bool {
        match self {
            Self::One(id) => id == workspace_id,
            Self::Several(ids) => ids.iter().any(|id| id == workspace_id),
            Self::Organization => true,
        }
    }
}

pub(crate) struct Credential {
    pub author: Author,
    pub scope: Scope,
    /// Access tokens have one, and keys do not.
    pub expires_at: Option<DateTime<Utc>>,
}

impl Credential {
    pub(super) fn check_expiry(&self, now: DateTime<Utc>) -> Result<()> {
        if self.expires_at.is_some_and(|expiry| expiry <= now) {
            return Err(Refusal::unauthenticated("the access token has expired"));
        }
        Ok(())
    }
}

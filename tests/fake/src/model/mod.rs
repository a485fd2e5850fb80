//! The data and its rules, with no knowledge of requests.

mod author;
mod clock;
mod content;
mod credential;
mod federation;
mod id;
mod memory;
mod organization;
mod path;
mod refusal;
mod store;
mod timeline;
mod version;
mod workspace;

pub use author::Author;
pub(crate) use clock::Clock;
pub(crate) use content::Content;
pub use credential::Key;
pub(crate) use credential::{Credential, Scope};
pub use federation::{Federation, FederationRule};
pub(crate) use federation::{Token, TokenRequest};
pub(crate) use id::{Id, IdKind};
pub(crate) use memory::{Entry, Memory, MemoryUpdate};
pub(crate) use organization::{API_KEY, API_KEY_ID, ORGANIZATION_ID, Organization, WORKSPACE_ID};
pub(crate) use refusal::{Refusal, Result};
pub use store::NewStore;
pub(crate) use store::{Store, StoreUpdate};
pub(crate) use timeline::{Position, TimeWindow};
pub(crate) use version::{Change, Version, VersionFilter};
pub(crate) use workspace::Workspace;

//! Who made a change.

/// The author of a memory version, with its id. See [`Fake::add_memory_by`](crate::Fake::add_memory_by).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Author {
    /// An `api_actor`: a program with the API key of this id.
    ApiKey(String),
    /// A `session_actor`: an agent at work in this session.
    Session(String),
    /// A `user_actor`: this person.
    User(String),
    /// A `service_account_actor`: a program that acts as this service account.
    ServiceAccount(String),
    /// The API does not know the author, and sends null.
    Unknown,
}

//! Makes text from a spec safe to use as Rust names and as documentation.

pub mod markdown;
pub mod names;
pub mod scope;

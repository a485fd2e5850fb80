//! Macros that define the public types and methods of a generated crate.
//!
//! A crate can add methods only to its own types, and each API adds some to `Client`,
//! `ClientBuilder` and `Error`. So these three, and the futures and streams that yield an `Error`,
//! are newtypes at the root of the generated crate. They document the API and contain no logic.
//!
//! Paths are written in full, since a spec can have a schema called `Result` or `String`.

#![expect(
    clippy::crate_in_macro_def,
    reason = "`crate` is the generated crate, which defines the newtypes"
)]

pub mod call;
pub mod client;
#[cfg(any(feature = "download", feature = "events", feature = "pagination"))]
pub mod delegate;
#[cfg(feature = "download")]
pub mod download;
pub mod error;
#[cfg(feature = "events")]
pub mod events;
#[cfg(feature = "pagination")]
pub mod listing;

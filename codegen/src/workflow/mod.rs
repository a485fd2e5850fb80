//! The generator's commands, with all of its access to files and git.
//!
//! [`Cli`] is the whole command line, for the binary or for a workspace's xtask. The functions do the same work and
//! print nothing. This test fails when a checked-in crate has drifted from its spec:
//!
//! ```no_run
//! use std::path::Path;
//!
//! use openapi_client_gen::Options;
//! use openapi_client_gen::workflow::{self, Spec};
//!
//! # fn main() -> Result<(), workflow::Error> {
//! let generated = Spec::read(Path::new("openapi.yaml"))?.generate(&Options::default())?;
//! let drift = workflow::check(&generated, Path::new("client"))?;
//! assert!(drift.is_empty(), "{drift:#?}");
//! # Ok(()) }
//! ```

mod apply;
mod base;
mod cli;
mod diff;
mod drift;
mod error;
mod git;
mod loader;
mod lock_file;
mod record;
mod spec;
mod transaction;
mod upstream;
mod version;
mod write;

pub use apply::{AppliedEdit, apply_upstream};
pub use base::Base;
pub use cli::{Cli, Command};
pub use diff::{Diff, diff};
pub use drift::{Drift, DriftKind, check};
pub use error::Error;
pub use spec::Spec;
pub use upstream::{Upstream, upstream};
pub use write::{Written, write};

/// A number with its noun, such as `1 file` or `2 files`.
fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// Text from a spec, with its control characters escaped so that it stays on one line.
fn one_line(text: &str) -> String {
    let mut line = String::new();
    for character in text.chars() {
        if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

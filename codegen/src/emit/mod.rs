//! From the resolved API to the files of a crate.

pub mod models;
pub mod operations;
pub mod render;
pub mod runtime;
pub mod sink;
pub mod source;

use crate::ir::Api;
use models::progenitor::{self, Answer};
use sink::Sink;
use source::Bug;

/// Builds every Rust file that depends on the spec, but for `lib.rs`.
pub fn sources(api: &Api, sink: &mut Sink<'_>) -> Result<(), Bug> {
    let Answer { api, structs } = progenitor::ask(api)?;
    models::generate(&api, structs, sink)?;
    operations::generate(&api, sink)
}

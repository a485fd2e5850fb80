#![doc = include_str!("../README.md")]

// The core's stages are `spec`, `lower` and `emit`, in that order.

mod apply;
mod compare;
mod diagnostic;
mod edit;
mod emit;
mod ir;
mod lower;
mod pipeline;
mod spec;
mod text;
pub mod workflow;

pub use compare::surface::{Change, Impact, Surface, Victim};
pub use diagnostic::{Diagnostic, Owner, Rejected, Severity, SourceFile, Warnings};
pub use emit::render::is_generated;
pub use ir::LeftOut;
pub use pipeline::{Generated, Options, generate, generate_from};
pub use spec::files::{LoadError, Loader};
pub use spec::load::MAX_BYTES;

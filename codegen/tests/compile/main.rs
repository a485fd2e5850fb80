//! Tests that compile what the generator writes, and run it.

mod batch;
mod cases;
mod guide;
mod mutants;
#[path = "../generator/mutate.rs"]
mod mutate;
mod oracle;
mod own_types;
mod runtime_modes;

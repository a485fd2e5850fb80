//! The benchmark's inputs: the same on every run, and varied as real ones are.

mod events;
mod layouts;
mod random;
mod spec;
mod stores;

pub use events::events;
pub use layouts::{overlaid_spec, split_spec};
pub use random::Random;
pub use spec::{Revision, spec, spec_with_schemas};
pub use stores::{add_history, add_large_memories, add_stores};

//! Runs futures independently of their callers: as tasks, on a background runtime, or blocking.

pub mod background;
#[cfg(feature = "blocking")]
pub mod blocking;
pub mod task;
pub mod timer;
pub mod user_code;

//! How a generated crate gets the runtime: as a dependency, or as a vendored module.

pub mod features;
pub mod manifest;
pub mod names;
pub mod vendor;

/// The runtime's package name.
pub const PACKAGE: &str = "openapi-client-runtime";

/// The oldest Rust that compiles a generated crate.
pub const MIN_RUST: &str = env!("CARGO_PKG_RUST_VERSION");

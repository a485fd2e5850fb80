//! This crate's files as strings, from which the generator writes a vendored copy.

/// A file under `src/`.
pub struct SourceFile {
    /// The path relative to `src/`, with `/` as the separator.
    pub path: &'static str,
    /// The content.
    pub text: &'static str,
}

/// Every Rust file under `src/`, sorted by path. The root of the `runtime` module is `mod.rs`.
pub const FILES: &[SourceFile] = include!(concat!(env!("OUT_DIR"), "/source_files.rs"));

/// The manifest. In a package it has Cargo's normalized layout.
pub const MANIFEST: &str = include_str!("../Cargo.toml");

/// The version that generated crates must link.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

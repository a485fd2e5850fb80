//! Generates a crate from `features/openapi.yaml`, and builds the contender that uses it.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::generator::{Spec, Xtask};
use crate::process::{self, in_checkout};

/// The folder is kept between rows, and the generator leaves unchanged files alone, so cargo builds once.
pub fn build_contender() -> Result<PathBuf> {
    let folder = in_checkout("target/bench/features");
    fs::create_dir_all(&folder)?;
    Xtask::Release.generate(&Spec::Features, &folder.join("client"))?;
    let program = in_checkout("tests/bench/features/main.rs");
    let bench = in_checkout("tests/bench");
    let manifest = format!(
        "package = {{ name = 'bench-generated', edition = '2024' }}
        bin = [{{ name = 'bench-generated', path = {program:?} }}]
        [workspace]
        [dependencies]
        anyhow = '1'
        bench = {{ path = {bench:?}, features = ['shared'] }}
        bench-features = {{ path = 'client', default-features = false }}"
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    process::pin_dependencies(&folder)?;
    process::build(&folder, &["--release"])
}

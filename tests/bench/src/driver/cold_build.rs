//! Builds from downloaded sources and an empty target folder.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use bench::sample::Sample;

use crate::process::{self, in_checkout};
use crate::side::{self, Samples, Side};

#[derive(Clone, Copy)]
pub enum ColdBuild {
    /// A small program that lists stores, with the same on the official SDK as its rival.
    Program { profile: &'static str },
    /// The xtask, with a build that optimises no package as its rival.
    Xtask,
}

const OFFICIAL_SDK: &str = "anthropic = { version = '=0.5.0', default-features = false, features = ['managed-agents', 'rustls'] }";

/// The dev profile without this workspace's settings for single packages, which a profile that
/// inherited from `dev` would keep.
const UNOPTIMISED_PROFILE: &str = "
[profile.unoptimised]
inherits = 'release'
opt-level = 0
debug = 'line-tables-only'
debug-assertions = true
overflow-checks = true
";

pub fn measure(build: ColdBuild, runs: u16) -> Result<Samples> {
    side::interleave(&[Side::Ours, Side::Rival], runs, |side| {
        let folder = process::fresh_folder("cold-build")?;
        let sample = match build {
            ColdBuild::Program { profile } => build_program(&folder, side, profile)?,
            ColdBuild::Xtask => build_xtask(&folder, side)?,
        };
        fs::remove_dir_all(folder)?;
        Ok(sample)
    })
}

fn build_program(folder: &Path, side: Side, profile: &str) -> Result<Sample> {
    fs::write(folder.join("Cargo.toml"), manifest(side))?;
    process::pin_dependencies(folder)?;
    let mut cargo = cold_cargo(folder, folder)?;
    process::sample(cargo.args(["--profile", profile]), 0)
}

fn build_xtask(folder: &Path, side: Side) -> Result<Sample> {
    let mut cargo = cold_cargo(&in_checkout(""), folder)?;
    cargo.args(["--package", "xtask"]);
    if side == Side::Rival {
        let config = folder.join("profile.toml");
        fs::write(&config, UNOPTIMISED_PROFILE)?;
        cargo
            .args(["--profile", "unoptimised", "--config"])
            .arg(config);
    }
    process::sample(&mut cargo, 0)
}

fn cold_cargo(workspace: &Path, scratch: &Path) -> Result<Command> {
    let mut cargo = process::timed_cargo(workspace)?;
    cargo.args(["build", "--quiet", "--offline", "--target-dir"]);
    cargo.arg(scratch.join("target"));
    Ok(cargo)
}

/// Each side has the fewest features that list stores over TLS.
fn manifest(side: Side) -> String {
    let generated = in_checkout("generated");
    let ours = format!(
        "anthropic-memory-stores = {{ path = {generated:?}, default-features = false, features = ['rustls'] }}"
    );
    let (program, dependency) = match side {
        Side::Ours => ("ours.rs", ours.as_str()),
        _ => ("official.rs", OFFICIAL_SDK),
    };
    let program = in_checkout("tests/bench/programs").join(program);
    format!(
        "package = {{ name = 'program', edition = '2024' }}
        bin = [{{ name = 'program', path = {program:?} }}]
        [workspace]
        [dependencies]
        tokio = {{ version = '1', features = ['macros', 'rt'] }}
        {dependency}"
    )
}

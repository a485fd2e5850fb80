//! Times the generator's commands.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use bench::sample::Sample;
use serde_json::json;

use crate::process::{self, in_checkout};
use crate::seed::{self, Revision};
use crate::side::{self, Samples, Side};

#[derive(Clone)]
pub enum Spec {
    Ours,
    Features,
    Seeded {
        operations: usize,
    },
    Large {
        operations: usize,
        schemas: usize,
    },
    Split {
        files: usize,
    },
    Overlaid {
        actions: usize,
    },
    /// Someone else's, and so read leniently.
    Given(PathBuf),
}

impl Spec {
    /// The document's file, which is written first if it is seeded.
    pub fn file(&self) -> Result<PathBuf> {
        match self {
            Self::Ours => Ok(in_checkout("spec/openapi.yaml")),
            Self::Features => Ok(in_checkout("tests/bench/features/openapi.yaml")),
            Self::Given(path) => Ok(path.clone()),
            Self::Large {
                operations,
                schemas,
            } => {
                let path = process::fresh_folder("spec-large")?.join("openapi.json");
                fs::write(&path, seed::spec_with_schemas(*operations, *schemas))?;
                Ok(path)
            }
            Self::Split { files } => {
                seed::split_spec(&process::fresh_folder("spec-split")?, *files)
            }
            Self::Overlaid { actions } => {
                seed::overlaid_spec(&process::fresh_folder("spec-overlaid")?, *actions)
            }
            Self::Seeded { operations } => {
                let path =
                    process::fresh_folder(&format!("spec-{operations}"))?.join("openapi.json");
                fs::write(&path, seed::spec(*operations, Revision::First))?;
                Ok(path)
            }
        }
    }
}

pub enum Task {
    /// `cargo xtask generate`, with the release build of the same program as its rival.
    Generate(Spec),
    /// The release build, with stock progenitor as its rival.
    GenerateBesideProgenitor(Spec),
    /// The release build, with no rival.
    GenerateAlone(Spec),
    /// `cargo xtask diff` on the two revisions of the seeded spec.
    Diff { operations: usize },
    /// `cargo xtask upstream`, with the later revision as the vendor's.
    Upstream { operations: usize },
}

#[derive(Clone, Copy)]
pub enum Xtask {
    /// As users run it, with cargo's own start-up.
    ThroughCargo,
    Release,
}

impl Xtask {
    /// Builds it first, so that the stopwatch sees no compiler.
    fn timed(self) -> Result<Command> {
        let root = in_checkout("");
        let mut command = match self {
            Self::ThroughCargo => {
                process::output(
                    Command::new(process::cargo())
                        .args(["xtask", "--help"])
                        .current_dir(&root),
                    0,
                )?;
                let mut cargo = process::stopwatch(process::cargo())?;
                cargo.arg("xtask");
                cargo
            }
            Self::Release => {
                process::stopwatch(process::build(&root, &["--release", "--package", "xtask"])?)?
            }
        };
        command.current_dir(root);
        Ok(command)
    }

    pub fn generate(self, spec: &Spec, out: &Path) -> Result<Sample> {
        let mut command = self.timed()?;
        let file = spec.file()?;
        command
            .args(["generate", "--spec"])
            .arg(&file)
            .arg("--out")
            .arg(out)
            .arg("--overlay")
            .arg(write_runtime_overlay()?);
        if let Spec::Given(_) = spec {
            command.arg("--lenient");
        }
        if let Spec::Overlaid { .. } = spec {
            command
                .arg("--overlay")
                .arg(file.with_file_name("overlay.json"));
        }
        process::sample(&mut command, 0)
    }
}

/// Writes an overlay that links the checkout's runtime, as progenitor's output links its own, and
/// returns its path. The path of the runtime is absolute, since the output directory varies.
fn write_runtime_overlay() -> Result<PathBuf> {
    let settings = json!({"runtime": {"path": in_checkout("codegen/runtime")}});
    let overlay = json!({
        "overlay": "1.0.0",
        "info": {"title": "Runtime", "version": "1"},
        "actions": [{"target": "$", "update": {"x-rust-crate": settings}}],
    });
    let path = process::fresh_folder("runtime-overlay")?.join("overlay.json");
    fs::write(&path, overlay.to_string())?;
    Ok(path)
}

pub fn generate_with_progenitor(spec: &Spec, out_file: &Path) -> Result<Sample> {
    let mut command = process::stopwatch(process::build_contender("progenitor")?)?;
    process::sample(command.arg(spec.file()?).arg(out_file), 0)
}

pub fn measure(task: &Task, runs: u16) -> Result<Samples> {
    let both = [Side::Ours, Side::Rival];
    let empty_out = || process::fresh_folder("generated");
    match task {
        Task::Generate(spec) => side::interleave(&both, runs, |side| match side {
            Side::Ours => Xtask::ThroughCargo.generate(spec, &empty_out()?),
            _ => Xtask::Release.generate(spec, &empty_out()?),
        }),
        Task::GenerateBesideProgenitor(spec) => side::interleave(&both, runs, |side| match side {
            Side::Ours => Xtask::Release.generate(spec, &empty_out()?),
            _ => generate_with_progenitor(spec, &empty_out()?.join("lib.rs")),
        }),
        Task::GenerateAlone(spec) => side::interleave(&[Side::Ours], runs, |_| {
            Xtask::Release.generate(spec, &empty_out()?)
        }),
        Task::Diff { operations } => {
            let spec = edited_in_git(*operations)?;
            side::interleave(&[Side::Ours], runs, |_| {
                let mut command = Xtask::ThroughCargo.timed()?;
                process::sample(command.args(["diff", "--spec"]).arg(&spec), 0)
            })
        }
        Task::Upstream { operations } => {
            let spec = Spec::Seeded {
                operations: *operations,
            }
            .file()?;
            let vendor = spec.with_file_name("vendor.json");
            fs::write(&vendor, seed::spec(*operations, Revision::Later))?;
            side::interleave(&[Side::Ours], runs, |_| {
                let mut command = Xtask::ThroughCargo.timed()?;
                command
                    .arg("upstream")
                    .arg(&vendor)
                    .arg("--spec")
                    .arg(&spec);
                // It finds differences that no record knows.
                process::sample(&mut command, 1)
            })
        }
    }
}

/// A repository with the seeded spec committed, and its later revision in the working tree.
fn edited_in_git(operations: usize) -> Result<PathBuf> {
    let folder = process::fresh_folder("repository")?;
    let spec = folder.join("openapi.json");
    fs::write(&spec, seed::spec(operations, Revision::First))?;
    let commands: [&[&str]; 3] = [
        &["init"],
        &["add", "."],
        &["commit", "--message", "Add the spec"],
    ];
    for arguments in commands {
        let mut git = Command::new("git");
        git.current_dir(&folder)
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .args([
                "-c",
                "user.name=Benchmark",
                "-c",
                "user.email=benchmark@example.com",
            ]);
        process::output(git.args(arguments), 0)?;
    }
    fs::write(&spec, seed::spec(operations, Revision::Later))?;
    Ok(spec)
}

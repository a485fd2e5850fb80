//! Building programs, running them and timing them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use bench::sample::Sample;
use serde_json::Value;

pub fn in_checkout(path: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package
        .ancestors()
        .nth(2)
        .expect("the package is in tests/bench")
        .join(path)
}

/// An empty folder under `target/`.
pub fn fresh_folder(name: &str) -> Result<PathBuf> {
    let folder = in_checkout("target/bench").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

pub fn cargo() -> OsString {
    env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

/// Builds one of this package's binaries with only its own feature. In one build of them all, cargo
/// would give each the others' features.
pub fn build_contender(name: &str) -> Result<PathBuf> {
    let bin = format!("bench-{name}");
    let arguments = [
        "--release",
        "--package",
        "bench",
        "--bin",
        &bin,
        "--features",
        name,
    ];
    build(&in_checkout(""), &arguments)
}

/// Builds one binary into the checkout's target folder, and returns its path.
pub fn build(workspace: &Path, arguments: &[&str]) -> Result<PathBuf> {
    let mut command = Command::new(cargo());
    command
        .current_dir(workspace)
        .args([
            "build",
            "--quiet",
            "--message-format=json-render-diagnostics",
        ])
        .arg("--target-dir")
        .arg(in_checkout("target"))
        .args(arguments)
        .stderr(Stdio::inherit());
    for line in output(&mut command, 0)?.lines().rev() {
        let message: Value = serde_json::from_str(line)?;
        if let Some(path) = message["executable"].as_str() {
            return Ok(path.into());
        }
    }
    bail!("cargo built no program")
}

/// Makes `folder` a workspace that shares its versions with the checkout's, and downloads them.
pub fn pin_dependencies(folder: &Path) -> Result<()> {
    fs::copy(in_checkout("Cargo.lock"), folder.join("Cargo.lock"))?;
    output(Command::new(cargo()).arg("fetch").current_dir(folder), 0)?;
    Ok(())
}

/// What the command prints, if it exits with the expected code.
pub fn output(command: &mut Command, expected_code: i32) -> Result<String> {
    let program = Path::new(command.get_program()).display().to_string();
    let output = command
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.code() == Some(expected_code),
        "{program} should exit with {expected_code}, but gave {}\n{:.4000}",
        output.status,
        String::from_utf8_lossy(&output.stderr),
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs a contender or a [`stopwatch`].
pub fn sample(command: &mut Command, expected_code: i32) -> Result<Sample> {
    Ok(serde_json::from_str(&output(command, expected_code)?)?)
}

/// Wraps a program in a new copy of the driver. The kernel keeps one peak of memory for all the
/// children of a process, so each measurement needs a parent of its own.
pub fn stopwatch(program: impl AsRef<OsStr>) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("--stopwatch").arg(program);
    Ok(command)
}

/// A [`stopwatch`] on cargo, which builds as it does a crate from a registry: not incrementally.
pub fn timed_cargo(workspace: &Path) -> Result<Command> {
    let mut command = stopwatch(cargo())?;
    command
        .current_dir(workspace)
        .env("CARGO_INCREMENTAL", "0")
        .env("RUSTC_WRAPPER", "");
    Ok(command)
}

/// The `main` of the copy that [`stopwatch`] starts.
pub fn run_stopwatch(program: &OsStr, arguments: &[OsString]) -> Result<()> {
    let start = Instant::now();
    let status = Command::new(program)
        .args(arguments)
        .stdout(std::io::stderr())
        .status()?;
    Sample::of_children(start.elapsed())?.print()?;
    let code = status
        .code()
        .with_context(|| format!("it ended by {status}"))?;
    process::exit(code)
}

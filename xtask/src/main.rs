//! `cargo xtask`: the generator's commands with this repository's defaults, and the project's own tools.

use std::ffi::OsString;
use std::io;
use std::process::{self, ExitCode};

use clap::Parser;
use openapi_client_gen::workflow::{Cli, Command};

/// Generates generated/ from spec/openapi.yaml, keeps the two in step, and runs the project's tools.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", after_help = Command::EXIT_CODES)]
enum Task {
    #[command(flatten)]
    Generator(Command),
    /// List sample stores from a local fake through the generated client
    Demo,
    /// Serve the fake API with sample stores
    Fake(Forwarded),
    /// Check the spec and the fake against the live service, with the key in MEMORY_STORES_LIVE_KEY
    Live(Forwarded),
    /// Measure the client beside the official SDK, and the generator on large specs
    Bench(Forwarded),
}

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
struct Forwarded {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

fn main() -> ExitCode {
    let cli = Cli::xtask(env!("CARGO_MANIFEST_DIR"))
        .spec("spec/openapi.yaml")
        .out("generated");
    let (target, arguments) = match Task::parse() {
        Task::Generator(command) => return cli.run(command),
        Task::Demo => (
            "--package tests --bin demo --no-default-features",
            Vec::new(),
        ),
        Task::Fake(rest) => ("--package anthropic-memory-stores-fake", rest.arguments),
        Task::Live(rest) => ("--package tests --bin live", rest.arguments),
        Task::Bench(rest) => (
            "--package bench --bin bench --features driver --release",
            rest.arguments,
        ),
    };

    // These tools need the generated crate, which this one must not depend on.
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    let mut command = process::Command::new(cargo);
    command
        .args(["run", "--manifest-path"])
        .arg(cli.path("Cargo.toml"))
        .args(target.split(' '))
        .arg("--")
        .args(arguments);
    let error = hand_over(command);
    eprintln!("error: cannot run cargo: {error}");
    ExitCode::from(2)
}

/// The tool takes this process's place. So it gets the signals, and the shell waits while it cleans up after one.
#[cfg(unix)]
fn hand_over(mut command: process::Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(&mut command)
}

#[cfg(not(unix))]
fn hand_over(mut command: process::Command) -> io::Error {
    match command.status() {
        Ok(status) => process::exit(status.code().unwrap_or(2)),
        Err(error) => error,
    }
}

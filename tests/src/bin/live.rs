//! Compares the spec and the fake with the live service. `cargo xtask live` runs it.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::Parser;
use signal_hook::consts::{SIGINT, SIGTERM};
use tests::live::{self, Access, Target};

const KEY_VARIABLE: &str = "MEMORY_STORES_LIVE_KEY";

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Checks the spec and the fake's guesses against the service, with the key in MEMORY_STORES_LIVE_KEY.
#[derive(Parser)]
#[command(
    bin_name = "cargo xtask live",
    after_help = "Exit codes: 0 if all holds, 1 if anything differs, 2 if the check could not be made."
)]
struct Arguments {
    /// Create one store, take it through every operation, and delete it; without this, nothing is changed
    #[arg(long)]
    write: bool,
    /// The server to check
    #[arg(long, value_name = "URL", default_value = "https://api.anthropic.com")]
    base_url: String,
    /// The workspace to act in, for a key that spans several
    #[arg(long, value_name = "ID")]
    workspace: Option<String>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match check(Arguments::parse()).await {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

async fn check(arguments: Arguments) -> Result<ExitCode, Box<dyn Error>> {
    let key = std::env::var(KEY_VARIABLE).unwrap_or_default();
    if key.trim().is_empty() {
        return Err(format!("set {KEY_VARIABLE} to an API key").into());
    }
    let target = Target {
        base_url: arguments.base_url,
        key: key.trim().to_owned(),
        workspace: arguments.workspace,
    };
    let access = if arguments.write {
        Access::Write
    } else {
        Access::Read
    };
    // The first signal lets the run delete its store. A second one ends it at once.
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 2, &INTERRUPTED)?;
        signal_hook::flag::register(signal, &INTERRUPTED)?;
    }

    let report = live::run(target, access, interruption()).await?;
    // A closed pipe does not change the exit code.
    let _ = writeln!(io::stdout(), "{report}");
    if INTERRUPTED.load(Ordering::Relaxed) {
        return Err("the check was interrupted, so the table is not complete".into());
    }
    Ok(ExitCode::from(u8::from(report.differs())))
}

async fn interruption() {
    while !INTERRUPTED.load(Ordering::Relaxed) {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

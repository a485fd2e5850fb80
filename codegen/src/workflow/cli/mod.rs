//! The command line: defaults, dispatch, printing and exit codes.

mod arguments;
mod check;
mod compare;
mod generate;
mod report;

use std::error::Error as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

pub use self::arguments::Command;
use self::arguments::{Arguments, SpecArgs};
use super::{Error, Spec};
use crate::{Options, Warnings};

/// The generator's command line, with a workspace's defaults. This is a whole xtask:
///
/// ```no_run
/// use openapi_client_gen::workflow::Cli;
///
/// fn main() -> std::process::ExitCode {
///     Cli::xtask(env!("CARGO_MANIFEST_DIR"))
///         .spec("openapi.yaml")
///         .out("client")
///         .main()
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Cli {
    /// What users type to run it.
    program: &'static str,
    root: PathBuf,
    spec: Option<PathBuf>,
    overlays: Vec<PathBuf>,
    out: Option<PathBuf>,
    options: Options,
}

impl Cli {
    /// The `openapi-client-gen` command, which has no default paths.
    pub fn standalone() -> Self {
        Self {
            program: env!("CARGO_PKG_NAME"),
            root: PathBuf::new(),
            spec: None,
            overlays: Vec::new(),
            out: None,
            options: Options::default(),
        }
    }

    /// The `cargo xtask` command of the package in `manifest_dir`. Default paths start from the folder above that.
    pub fn xtask(manifest_dir: impl AsRef<Path>) -> Self {
        let built_in = manifest_dir.as_ref();
        // Cargo sets the variable anew on every run, so a moved checkout does not write to its old place.
        let folder = match std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) {
            Some(now) if now.file_name() == built_in.file_name() => now,
            _ => built_in.to_owned(),
        };
        Self {
            program: "cargo xtask",
            root: folder.with_file_name(""),
            ..Self::standalone()
        }
    }

    /// Sets the default of `--spec`.
    pub fn spec(mut self, path: impl AsRef<Path>) -> Self {
        self.spec = Some(self.path(path));
        self
    }

    /// Adds an overlay that every command applies. Those on the command line come after it.
    pub fn overlay(mut self, path: impl AsRef<Path>) -> Self {
        self.overlays.push(self.path(path));
        self
    }

    /// Sets the default of `--out`.
    pub fn out(mut self, path: impl AsRef<Path>) -> Self {
        self.out = Some(self.path(path));
        self
    }

    /// Makes every command act as if it had `--lenient`.
    pub fn lenient(mut self) -> Self {
        self.options.lenient = true;
        self
    }

    /// Adds a default for `--only`. Patterns on the command line replace the defaults.
    pub fn only(mut self, pattern: impl Into<String>) -> Self {
        self.options.only.push(pattern.into());
        self
    }

    /// Resolves a path from the workspace's root. It stays relative where it can, so that messages stay short.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let full = self.root.join(path);
        if let Ok(here) = std::env::current_dir()
            && let Ok(relative) = full.strip_prefix(here)
            && relative != Path::new("")
        {
            return relative.to_owned();
        }
        full
    }

    /// Parses the process's arguments and runs the command. Bad usage ends the process with 2.
    pub fn main(&self) -> ExitCode {
        let matches = Arguments::command().bin_name(self.program).get_matches();
        match Arguments::from_arg_matches(&matches) {
            Ok(arguments) => self.run(arguments.command),
            Err(error) => error.exit(),
        }
    }

    /// Runs a command and prints its report.
    pub fn run(&self, command: Command) -> ExitCode {
        survive_file_size_limit();
        let (outcome, format) = match command {
            Command::Generate(arguments) => (generate::run(self, &arguments), arguments.format),
            Command::Diff(arguments) => (compare::diff(self, &arguments), arguments.format),
            Command::Upstream(arguments) => (compare::upstream(self, &arguments), arguments.format),
        };
        // A closed pipe, as with `| head`, does not change the exit code.
        match outcome {
            Ok(report) => {
                let code = ExitCode::from(if report.passed { 0 } else { 1 });
                let _ = writeln!(io::stdout(), "{}", report.render(format));
                code
            }
            Err(error) => {
                let _ = writeln!(io::stderr(), "{}", describe(&error));
                ExitCode::from(2)
            }
        }
    }

    fn read_spec(&self, arguments: &SpecArgs) -> Result<Spec, Error> {
        let path = given_or_default(&arguments.path, &self.spec, "--spec FILE")?;
        let mut spec = Spec::read(path)?;
        for overlay in self.overlays.iter().chain(&arguments.overlays) {
            spec = spec.overlay(overlay)?;
        }
        Ok(spec)
    }

    fn options(&self, arguments: &SpecArgs) -> Options {
        let mut options = self.options.clone();
        options.lenient |= arguments.lenient;
        if !arguments.only.is_empty() {
            options.only = arguments.only.clone();
        }
        options
    }
}

fn print_warnings(warnings: &Warnings) {
    if !warnings.faults.is_empty() {
        let _ = writeln!(io::stderr(), "{warnings}\n");
    }
}

fn given_or_default<'a>(
    given: &'a Option<PathBuf>,
    default: &'a Option<PathBuf>,
    flag: &str,
) -> Result<&'a Path, Error> {
    let path = given.as_deref().or(default.as_deref());
    path.ok_or_else(|| Error::Usage(format!("this command needs {flag}")))
}

fn describe(error: &Error) -> String {
    match error {
        Error::Rejected { source, .. } => format!("{source}\n\nerror: {error}"),
        _ => format!("error: {}", describe_with_cause(error)),
    }
}

fn describe_with_cause(error: &Error) -> String {
    match error.source() {
        Some(cause) => format!("{error}: {cause}"),
        None => error.to_string(),
    }
}

/// A write past `ulimit -f` kills the process, unless the signal is handled. Then it is an error that can be undone.
fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        static RAISED: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, &RAISED);
    }
}

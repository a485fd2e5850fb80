//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::report::Format;

/// Generates a Rust client crate from an OpenAPI document, and keeps the two in step.
#[derive(Parser)]
#[command(version, after_help = Command::EXIT_CODES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

/// The generator's commands. An xtask with tasks of its own adds them with clap's `#[command(flatten)]`.
#[derive(Debug, Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Write the client crate from the spec
    Generate(GenerateArgs),
    /// List how the spec changes the crate's Rust API and the wire; exit with 1 on a break with no version bump, or a lower version
    Diff(DiffArgs),
    /// Compare the spec with the vendor's document; exit with 1 unless the differences are the recorded ones
    Upstream(UpstreamArgs),
}

impl Command {
    /// What the exit codes mean, for the end of a help text.
    pub const EXIT_CODES: &str = "Exit codes: 0 for success, 1 for drift, an unannounced break or news from upstream, \
        2 for a bad spec, bad usage or a failed write.";
}

#[derive(Debug, Args)]
pub struct SpecArgs {
    /// The OpenAPI document (an xtask has a default)
    #[arg(long = "spec", value_name = "FILE")]
    pub path: Option<PathBuf>,
    /// An OpenAPI Overlay to apply to the spec, after any that an xtask has; can be repeated
    #[arg(long = "overlay", value_name = "FILE")]
    pub overlays: Vec<PathBuf>,
    /// Go on past slips in the spec, and leave out the operations that cannot be expressed
    #[arg(long)]
    pub lenient: bool,
    /// Keep only the operations with this id or under this path; can be repeated
    #[arg(long, value_name = "PATTERN")]
    pub only: Vec<String>,
}

#[derive(Debug, Args)]
pub struct GenerateArgs {
    #[command(flatten)]
    pub spec: SpecArgs,
    /// The crate's folder (an xtask has a default)
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write nothing; exit with 1 if the crate differs from what the spec gives
    #[arg(long)]
    pub check: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t, requires = "check")]
    pub format: Format,
}

#[derive(Debug, Args)]
pub struct DiffArgs {
    #[command(flatten)]
    pub spec: SpecArgs,
    /// Compare with the merge base of this git revision and HEAD
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    pub base: String,
    /// Compare with that revision itself, and not with the merge base
    #[arg(long)]
    pub exact_base: bool,
    /// The spec's path in that revision, where a renamed spec is not found by itself
    #[arg(long, value_name = "FILE")]
    pub base_spec: Option<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Debug, Args)]
pub struct UpstreamArgs {
    /// The vendor's OpenAPI document, which is read leniently
    #[arg(value_name = "FILE")]
    pub vendor: PathBuf,
    #[command(flatten)]
    pub spec: SpecArgs,
    /// The file of known differences [default: the spec's path, ending in .upstream.txt]
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Insert the vendor's new enum values, optional parameters and optional fields into the spec, unless that file has them
    #[arg(long)]
    pub apply: bool,
    /// Rewrite that file with the differences that there are now
    #[arg(long)]
    pub accept: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

//! The `openapi-client-gen` command.

use std::process::ExitCode;

use openapi_client_gen::workflow::Cli;

fn main() -> ExitCode {
    Cli::standalone().main()
}

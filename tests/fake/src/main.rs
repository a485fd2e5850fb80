//! Serves the fake until the process is stopped.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, thread};

use anthropic_memory_stores_fake::Fake;

const USAGE: &str = "\
Serves a fake Memory Stores API on 127.0.0.1.

Usage: anthropic-memory-stores-fake [OPTIONS]

Options:
      --port PORT  The port, or 0 for any free one [default: 4010]
      --empty      Start without the sample stores
      --log FILE   Append each request to FILE as a line of JSON
  -h, --help       Print this text";

struct Options {
    port: u16,
    empty: bool,
    log: Option<PathBuf>,
    help: bool,
}

fn main() -> ExitCode {
    let options = match parse(env::args_os().skip(1)) {
        Ok(options) => options,
        Err(message) => {
            eprintln!("error: {message}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    if options.help {
        let _ = writeln!(io::stdout(), "{USAGE}");
        return ExitCode::SUCCESS;
    }
    match start(&options) {
        Ok(_serving) => loop {
            thread::park();
        },
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::FAILURE
        }
    }
}

// Not clap, which every user of the library would then have to build.
fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Options, String> {
    let mut options = Options {
        port: 4010,
        empty: false,
        log: None,
        help: false,
    };
    while let Some(argument) = arguments.next() {
        let argument = argument.to_string_lossy();
        let (name, attached) = match argument.split_once('=') {
            Some((name @ ("--port" | "--log"), value)) => (name, Some(value.into())),
            _ => (&*argument, None),
        };
        let value = || {
            attached
                .or_else(|| arguments.next())
                .ok_or(format!("{name} needs a value"))
        };
        match name {
            "--port" => {
                let port = value()?.to_string_lossy().into_owned();
                let invalid = |_| format!("--port must be between 0 and 65535, got `{port}`");
                options.port = port.parse().map_err(invalid)?;
            }
            "--log" => options.log = Some(value()?.into()),
            "--empty" => options.empty = true,
            "--help" | "-h" => options.help = true,
            _ => return Err(format!("unknown argument `{argument}`")),
        }
    }
    Ok(options)
}

fn start(options: &Options) -> Result<Fake, String> {
    let port = options.port;
    let fake = Fake::start_on(port).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            format!(
                "port {port} is in use; pick another with --port, or any free one with --port 0"
            )
        }
        _ => format!("cannot listen on port {port}: {error}"),
    })?;
    fake.record_requests(false);
    if let Some(path) = &options.log {
        let file = File::options().create(true).append(true).open(path);
        let file = file.map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        fake.log_requests_to(file);
    }
    if !options.empty {
        fake.add_sample_stores();
    }
    let (url, key) = (fake.url(), Fake::API_KEY);
    writeln!(
        io::stdout(),
        "export ANTHROPIC_BASE_URL={url}\nexport ANTHROPIC_API_KEY={key}"
    )
    .map_err(|error| format!("cannot print the URL: {error}"))?;
    Ok(fake)
}

//! Runs code in a process of its own, with an environment that the test sets in full.
//!
//! The process is this test binary, told to run only the current test. So nothing else has to be
//! built first, and an example's `main` can be run as it is.

use std::ffi::OsStr;
use std::fmt::Debug;
use std::process::{Command, exit};

use anthropic_memory_stores::{Client, Error};
use anthropic_memory_stores_fake::Fake;
use tempfile::TempDir;

const IS_CHILD: &str = "TESTS_SUBPROCESS";
const OUTPUT_START: &str = "<output of the subprocess>\n";

pub struct Subprocess {
    test: String,
}

impl Subprocess {
    /// Call this first in a test: in the child it runs `main` and exits.
    pub fn of<E: Debug>(main: impl FnOnce() -> Result<(), E>) -> Self {
        if std::env::var_os(IS_CHILD).is_some() {
            print!("{OUTPUT_START}");
            exit(
                main()
                    .inspect_err(|error| eprintln!("{error:?}"))
                    .map_or(1, |()| 0),
            );
        }
        Self {
            test: std::thread::current()
                .name()
                .expect("a test's thread")
                .to_owned(),
        }
    }

    /// A run whose environment names this server and the fake's key.
    pub fn against(&self, base_url: &str) -> Run {
        self.alone()
            .env("ANTHROPIC_BASE_URL", base_url)
            .env("ANTHROPIC_API_KEY", Fake::API_KEY)
    }

    /// A run with no settings, for a program that starts its own server.
    pub fn alone(&self) -> Run {
        let (command, home) = isolated(std::env::current_exe().unwrap());
        Run {
            command,
            test: self.test.clone(),
            _home: home,
        }
        .env(IS_CHILD, "1")
    }
}

#[must_use]
pub struct Run {
    command: Command,
    test: String,
    _home: TempDir,
}

impl Run {
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.command.env_remove(name);
        self
    }

    /// The test harness takes these for names of tests, and finds none.
    pub fn args(mut self, arguments: &[&str]) -> Self {
        self.command.args(arguments);
        self
    }

    /// What it printed.
    #[track_caller]
    pub fn succeeds(self) -> String {
        self.finish(true).0
    }

    /// The error that it printed.
    #[track_caller]
    pub fn fails(self) -> String {
        self.finish(false).1
    }

    #[track_caller]
    fn finish(mut self, should_succeed: bool) -> (String, String) {
        let output = self
            .command
            .args([&self.test, "--exact", "--nocapture"])
            .output()
            .unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8);
        let (stdout, stderr) = (stdout.unwrap(), stderr.unwrap());
        assert_eq!(
            output.status.success(),
            should_succeed,
            "{}\n{stdout}{stderr}",
            output.status
        );
        let (_, printed) = stdout
            .split_once(OUTPUT_START)
            .expect("the child reaches its `main`");
        (printed.to_owned(), stderr)
    }
}

/// A command with no environment but an empty home, which lasts as long as the second value.
pub fn isolated(program: impl AsRef<OsStr>) -> (Command, TempDir) {
    let home = TempDir::new().unwrap();
    let mut command = Command::new(program);
    command.env_clear().env("HOME", home.path());
    (command, home)
}

/// A `main` that asks once for a page of stores, and prints how many it holds.
#[tokio::main(flavor = "current_thread")]
pub async fn list_from_env() -> Result<(), Error> {
    let page = Client::from_env()?
        .list_memory_stores()
        .max_retries(0)
        .await?;
    println!("{} stores", page.data.len());
    Ok(())
}

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{self, Child, Command, Stdio};

use anthropic_memory_stores_fake::Fake;
use reqwest::blocking::RequestBuilder;
use serde_json::{Value, json};

use crate::support::{HEADERS, client, send};

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_anthropic-memory-stores-fake"));
    command.args(arguments);
    command
}

struct Running {
    child: Child,
    url: String,
}

impl Running {
    fn start(arguments: &[&str]) -> Self {
        let child = command(arguments)
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut running = Self {
            child,
            url: String::new(),
        };
        let mut lines = BufReader::new(running.child.stdout.take().unwrap()).lines();
        let mut line = || lines.next().unwrap().unwrap();
        running.url = line()
            .strip_prefix("export ANTHROPIC_BASE_URL=")
            .unwrap()
            .to_owned();
        assert_eq!(
            line(),
            format!("export ANTHROPIC_API_KEY={}", Fake::API_KEY)
        );
        running
    }

    fn list(&self) -> RequestBuilder {
        let mut request = client().get(format!("{}/v1/memory_stores?limit=3", self.url));
        for (name, value) in HEADERS {
            request = request.header(name, value);
        }
        request
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn it_serves_samples_unless_told_to_be_empty() {
    assert_eq!(send(Running::start(&[]).list()).column("id").len(), 3);
    assert_eq!(
        send(Running::start(&["--empty"]).list()).column("id").len(),
        0
    );
}

#[test]
fn the_log_is_appended_to_and_masks_a_strange_key() {
    let path = format!(
        "{}/requests-{}.jsonl",
        env!("CARGO_TARGET_TMPDIR"),
        process::id()
    );
    fs::write(&path, "\"earlier\"\n").unwrap();
    let running = Running::start(&["--log", &path]);
    send(
        running
            .list()
            .header("authorization", "Bearer other-made-up-key")
            .body("[1]"),
    );
    let log = fs::read_to_string(&path).unwrap();
    fs::remove_file(&path).unwrap();

    let lines: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    let [earlier, line] = lines.try_into().unwrap();
    assert_eq!(earlier, "earlier");
    assert_eq!(
        [&line["method"], &line["target"]],
        ["GET", "/v1/memory_stores?limit=3"]
    );
    assert_eq!(line["body"], json!([1]));
    assert_eq!(line["headers"]["x-api-key"], Fake::API_KEY);
    assert_eq!(line["headers"]["authorization"], "(masked)");
}

#[test]
fn a_busy_port_and_bad_arguments_are_explained() {
    let occupant = Fake::start().unwrap();
    let (_, busy) = occupant.url().rsplit_once(':').unwrap();
    for (arguments, code, message) in [
        (&["--port", busy][..], 1, "is in use"),
        (
            &["--port", "0", "--log", env!("CARGO_TARGET_TMPDIR")],
            1,
            "cannot open",
        ),
        (&["--port", "70000"], 2, "between 0 and 65535"),
        (&["--log"], 2, "needs a value"),
        (&["--fast"], 2, "unknown argument"),
    ] {
        let output = command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}");
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(message),
            "{arguments:?}"
        );
    }
}

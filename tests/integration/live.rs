//! `cargo xtask live`, against the fake and against fakes that were made to differ.

use std::process::{Command, Output};

use anthropic_memory_stores_fake::{Fake, Fault, ReplyDraft};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{add_memory, add_stores, assert_mentions, isolated, refusing_port};

const CONTENT: &str = "private-words";

fn command(url: &str, arguments: &[&str]) -> (Command, TempDir) {
    let (mut command, home) = isolated(env!("CARGO_BIN_EXE_live"));
    command
        .env("MEMORY_STORES_LIVE_KEY", Fake::API_KEY)
        .args(["--base-url", url])
        .args(arguments);
    (command, home)
}

/// All that it printed, which never holds the key or a memory's content.
#[track_caller]
fn printed(output: Output, code: i32) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    assert!(
        !text.contains(Fake::API_KEY) && !text.contains(CONTENT),
        "{text}"
    );
    text
}

#[track_caller]
fn live(fake: &Fake, arguments: &[&str], code: i32) -> String {
    let (mut command, _home) = command(fake.url(), arguments);
    printed(command.output().unwrap(), code)
}

/// A fake with a store that is not the check's to change.
fn in_use() -> Fake {
    let fake = Fake::start().unwrap();
    add_stores(&fake, 25);
    add_memory(&fake, CONTENT);
    fake
}

#[test]
fn by_default_it_only_reads() {
    let fake = in_use();
    let report = live(&fake, &[], 0);
    assert_mentions(
        &report,
        &["6 of 14 operations", "newest first", "Nothing differs."],
    );
    assert!(
        fake.requests()
            .iter()
            .all(|request| request.method == "GET")
    );

    let empty = Fake::start().unwrap();
    assert_mentions(live(&empty, &[], 0), &["1 of 14 operations"]);
}

#[test]
fn with_write_it_checks_every_operation_and_doubt_on_one_store_of_its_own() {
    let fake = in_use();
    let before = fake.stores();
    let report = live(&fake, &["--write"], 0);
    assert_mentions(&report, &["14 of 14 operations", "Nothing differs."]);
    assert_eq!(fake.stores(), before);

    let requests = fake.requests();
    let writes = requests.iter().filter(|request| request.method != "GET");
    let (creates, others): (Vec<_>, Vec<_>) =
        writes.partition(|request| request.target == "/v1/memory_stores");
    assert_eq!(creates.len(), 1);
    for store in &before {
        let id = store["id"].as_str().unwrap();
        assert!(others.iter().all(|request| !request.target.contains(id)));
    }

    let needs_more_than_a_key = [
        "access token",
        "token exchange",
        "another workspace",
        "retention",
    ];
    let rows = include_str!("../fake/src/lib.rs").lines();
    let doubts: Vec<_> = rows
        .filter_map(|line| Some(line.strip_prefix("//! | ")?.split_once(" |")?.0))
        .filter(|case| !["Case", "---"].contains(case))
        .filter(|case| !needs_more_than_a_key.iter().any(|part| case.contains(part)))
        .collect();
    assert!(doubts.len() > 30);
    for doubt in doubts {
        assert_mentions(&report, &[&format!("| holds | {doubt} |")]);
    }
}

#[test]
fn it_reports_new_fields_unknown_values_and_replies_that_do_not_decode() {
    let fake = in_use();
    fake.edit_replies(|reply| match (reply.operation, reply.status) {
        (Some("get_memory_store"), 200) => {
            reply.json["owner"] = json!(CONTENT);
            reply.json[Fake::API_KEY] = json!(1);
        }
        (Some("get_memory"), 200) => reply.json["content_size_bytes"] = json!(CONTENT),
        (Some("get_memory_version"), 200) => {
            reply.json["operation"] = json!("merged");
            reply.json["created_by"] = json!({"type": "robot_actor", "note": CONTENT});
        }
        (_, 401) => reply.json["error"]["type"] = json!("twice_error"),
        (_, 404) => reply.status = 403,
        _ => {}
    });
    assert_mentions(
        live(&fake, &[], 1),
        &[
            "| **differs** | `MemoryStore` | has a field `owner` that the spec lacks |",
            "| **differs** | `get_memory` | the reply does not decode at `content_size_bytes` |",
            "| **differs** | `MemoryOperation` | has the unknown value `merged` |",
            "| **differs** | `Actor` | has the unknown value `robot_actor` |",
            "| **differs** | `ErrorDetail` | has the unknown value `twice_error` |",
            "names another | 403; expected: 404 |",
            "7 checks differ.",
        ],
    );
}

#[test]
fn the_store_is_deleted_after_a_failure() {
    fn unreadable_create(reply: &mut ReplyDraft) {
        if reply.operation == Some("create_memory_store") {
            reply.json = json!({});
        }
    }
    let setups: [fn(&Fake); 4] = [
        |fake| {
            fake.fail_next_of("create_memory", Fault::status(422))
                .unwrap()
        },
        |fake| {
            fake.fail_next_of("create_memory_store", Fault::ResetAfterWrite)
                .unwrap()
        },
        |fake| {
            fake.fail_next_of("delete_memory_store", Fault::status(422))
                .unwrap()
        },
        |fake| fake.edit_replies(unreadable_create),
    ];
    for setup in setups {
        let fake = in_use();
        let before = fake.stores();
        setup(&fake);
        assert_mentions(live(&fake, &["--write"], 1), &["this run made | deleted |"]);
        assert_eq!(fake.stores(), before);
    }
}

#[test]
fn a_store_that_cannot_be_deleted_is_named() {
    let fake = Fake::start().unwrap();
    for _ in 0..2 {
        fake.fail_next_of("delete_memory_store", Fault::status(403))
            .unwrap();
    }
    let report = live(&fake, &["--write"], 1);
    assert_mentions(
        report,
        &[
            "may still exist",
            fake.stores()[0]["name"].as_str().unwrap(),
        ],
    );
}

#[cfg(unix)]
#[test]
fn the_store_is_deleted_after_an_interruption() {
    use std::process::Stdio;
    use std::time::Duration;

    let fake = Fake::start().unwrap();
    fake.set_latency(Duration::from_millis(200));
    let (mut command, _home) = command(fake.url(), &["--write"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while fake.stores().is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    let kill = format!("kill -INT {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );

    let report = printed(child.wait_with_output().unwrap(), 2);
    assert_mentions(report, &["interrupted", "this run made | deleted |"]);
    assert!(fake.stores().is_empty());
}

#[test]
fn a_key_that_spans_workspaces_needs_one_named() {
    let fake = Fake::start().unwrap();
    let (workspace, key) = (fake.add_workspace(), fake.add_organization_key());
    let (mut command, _home) = command(fake.url(), &["--write", "--workspace", &workspace]);
    command.env("MEMORY_STORES_LIVE_KEY", key.secret);
    assert_mentions(printed(command.output().unwrap(), 0), &["14 of 14"]);
}

#[test]
fn without_its_own_key_or_a_server_it_checks_nothing() {
    let fake = Fake::start().unwrap();
    let (mut without_key, _home) = command(fake.url(), &["--write"]);
    without_key.env_remove("MEMORY_STORES_LIVE_KEY");
    without_key.env("ANTHROPIC_API_KEY", Fake::API_KEY);
    assert_mentions(
        printed(without_key.output().unwrap(), 2),
        &["set MEMORY_STORES_LIVE_KEY"],
    );
    assert_eq!(fake.request_count(), 0);

    without_key.env("MEMORY_STORES_LIVE_KEY", "sk-ant-made-up");
    assert_mentions(printed(without_key.output().unwrap(), 2), &["401"]);
    assert_eq!(fake.request_count(), 1);

    let (_socket, url) = refusing_port();
    let (mut unreachable, _home) = command(&url, &[]);
    assert_mentions(printed(unreachable.output().unwrap(), 2), &["error: "]);
}

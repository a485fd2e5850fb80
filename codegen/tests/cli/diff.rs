//! `diff`, on the crate's Rust API and on finding the base.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::{NOTES, Ran, Scratch};

const DIFF: &str = "diff --spec spec.yaml";
const REMOVE_A_FIELD: (&str, &str) = ("id: {type: string}, ", "");

impl Scratch {
    pub fn commit(self) -> Self {
        self.git("init -q -b main").assert(0, "");
        self.commit_all();
        self
    }

    pub fn commit_all(&self) {
        self.git("add .").assert(0, "");
        self.git("commit -qm Change").assert(0, "");
    }

    /// Runs `diff`, and returns the sorted, distinct values of `breaks` among its changes on the wire.
    #[track_caller]
    pub fn find_affected_clients(&self) -> Vec<String> {
        let ran = self.run(&format!("{DIFF} --format json"));
        let report: Value = serde_json::from_str(&ran.output).expect(&ran.output);
        let changes = report["wire"].as_array().unwrap();
        assert!(!changes.is_empty(), "{ran:?}");
        let clients = changes
            .iter()
            .filter_map(|change| change["breaks"].as_array());
        let clients = clients
            .flatten()
            .map(|client| client.as_str().unwrap().to_owned());
        Vec::from_iter(BTreeSet::from_iter(clients))
    }

    /// Runs git with no user configuration.
    pub fn git(&self, arguments: &str) -> Ran {
        let identity = "-c user.name=Test -c user.email=test@example.invalid";
        Ran::of(
            Command::new("git")
                .env_clear()
                .env("PATH", std::env::var_os("PATH").unwrap())
                .current_dir(self.path(""))
                .args(identity.split(' ').chain(arguments.split(' '))),
        )
    }
}

fn diff_after(edits: &[(&str, &str)]) -> Ran {
    let scratch = Scratch::new().commit();
    for (from, to) in edits {
        scratch.edit("spec.yaml", from, to);
    }
    scratch.run(DIFF)
}

#[test]
fn prose_is_no_change() {
    diff_after(&[(
        "id: {type: string}",
        "id: {type: string, description: Its id.}",
    )])
    .assert(0, "the same as at HEAD.");
}

#[test]
fn additions_pass() {
    let ran = diff_after(&[
        ("[dry]", "[dry, warm-2027-01-01]"),
        (
            "parameters: [",
            "parameters: [{name: draft, in: query, schema: {type: boolean}}, ",
        ),
        (
            "Note: {properties: {",
            "Note: {properties: {made: {type: string}, ",
        ),
        (
            "components:",
            "    delete: {operationId: clear, responses: {'204': {description: Gone.}}}\ncomponents:",
        ),
    ]);
    ran.assert(0, "nothing breaks");
    insta::assert_snapshot!(ran.output);
}

#[test]
fn breaks_fail() {
    let ran = diff_after(&[
        REMOVE_A_FIELD,
        ("size: {type: integer}", "size: {type: number}"),
        ("[title, text]", "[title, text, pin]"),
    ]);
    ran.assert(1, "set `version: 0.2.0`");
    insta::assert_snapshot!(ran.output);
}

#[test]
fn arguments_of_one_type_that_trade_places_break() {
    diff_after(&[(
        "title: {type: string}, text:",
        "text: {type: string}, title:",
    )])
    .assert(1, "changed Client::add()");
}

#[test]
fn only_a_bump_that_cargo_treats_as_breaking_announces_a_break() {
    for (version, code) in [
        ("0.1.1", 1),
        ("0.0.9", 1),
        ("0.2.0", 0),
        ("1.0.0", 0),
        ("0.1.1-rc.1", 1),
        ("0.1.0+build", 1),
        ("0.2.0-rc.1", 0),
    ] {
        diff_after(&[REMOVE_A_FIELD, ("0.1.0", version)]).assert(code, "breaking change");
    }
}

#[test]
fn a_version_that_goes_down_fails_with_no_other_change() {
    for version in ["0.0.9", "0.1.0-rc.1"] {
        diff_after(&[("0.1.0", version)]).assert(1, "the version went down from 0.1.0");
    }
}

#[test]
fn an_unknown_revision_is_bad_usage() {
    let ran = Scratch::new()
        .commit()
        .run(&format!("{DIFF} --base nowhere"));
    ran.assert(2, "revision nowhere");
}

#[test]
fn the_spec_of_another_crate_is_new() {
    let scratch = Scratch::new().commit();
    scratch.write("new.yaml", &NOTES.replace("name: notes", "name: memos"));
    scratch
        .run("diff --spec new.yaml")
        .assert(0, "everything is new");
}

#[test]
fn a_break_does_not_get_past_in_a_copied_or_renamed_spec() {
    let scratch = Scratch::new().commit();
    let diff = "diff --spec api/new.yml";
    scratch.write("api/new.yml", &NOTES.replace(REMOVE_A_FIELD.0, ""));
    scratch.run(diff).assert(1, "removed types::Note.id");

    fs::remove_file(scratch.path("spec.yaml")).unwrap();
    scratch
        .run(diff)
        .assert(1, "At HEAD, the spec was spec.yaml.");

    scratch.edit("api/new.yml", "name: notes", "name: memos");
    scratch.run(diff).assert(1, "renamed the crate");
}

#[test]
fn a_spec_with_several_earlier_selves_needs_to_be_told_which() {
    let scratch = Scratch::new();
    scratch.write("old/copy.yaml", &NOTES.replace("[dry]", "[dry, warm]"));
    let scratch = scratch.commit();
    scratch.write("new.yaml", NOTES);
    scratch
        .run("diff --spec new.yaml")
        .assert(2, "--base-spec FILE");

    fs::remove_dir_all(scratch.path("old")).unwrap();
    let diff = "diff --spec new.yaml --base-spec";
    scratch
        .run(&format!("{diff} spec.yaml"))
        .assert(0, "the same");
    scratch
        .run(&format!("{diff} old/copy.yaml"))
        .assert(1, "Tone::Warm");
    scratch
        .run(&format!("{diff} absent.yaml"))
        .assert(2, "cannot read");
}

/// The `help:` lines of a report that fails.
#[track_caller]
fn extract_hints(ran: &Ran) -> Vec<&str> {
    ran.assert(1, "Keep the old API, or set `version: 0.2.0`");
    let lines = ran.output.lines();
    lines.filter(|line| line.contains("x-rust-name")).collect()
}

#[test]
fn suggests_x_rust_name_where_following_the_hint_fixes_the_break() {
    for (edits, expected, fix) in [
        (
            &[("operationId: add", "operationId: create")][..],
            "`x-rust-name: add` on `POST /notes`",
            (
                "operationId: create",
                "operationId: create\n      x-rust-name: add",
            ),
        ),
        (
            &[("schemas/Note", "schemas/Memo"), ("Note: {", "Memo: {")],
            "`x-rust-name: Note` on `Memo`",
            ("Memo: {", "Memo: {x-rust-name: Note, "),
        ),
        (
            &[("name: tone,", "name: tone, x-rust-name: mood,")],
            "`x-rust-name: tone` on `query tone`",
            ("x-rust-name: mood", "x-rust-name: tone"),
        ),
        (
            &[("size: {", "size: {x-rust-name: length, ")],
            "`x-rust-name: size` on `Note.size`",
            ("x-rust-name: length", "x-rust-name: size"),
        ),
    ] {
        let scratch = Scratch::new().commit();
        for (from, to) in edits {
            scratch.edit("spec.yaml", from, to);
        }
        let expected = format!("help: {expected} keeps its Rust name");
        assert_eq!(extract_hints(&scratch.run(DIFF)), [expected]);

        scratch.edit("spec.yaml", fix.0, fix.1);
        scratch.run(DIFF).assert(0, "the same as at HEAD.");
    }
}

#[test]
fn does_not_suggest_x_rust_name_for_other_breaks() {
    for edits in [
        &[REMOVE_A_FIELD][..],
        &[("size: {type: integer}", "length: {type: integer}")],
        &[("size: {type: integer}", "size: {type: string}")],
        &[("name: tone,", "name: mood,")],
        &[("[dry]", "[wet]")],
        &[("/notes:", "/memos:")],
        // Callers never write the name of a positional argument.
        &[
            REMOVE_A_FIELD,
            ("title: {type", "title: {x-rust-name: heading, type"),
        ],
        // `Note` still exists, so its name is taken.
        &[
            ("schemas/Note", "schemas/Memo"),
            (
                "    Note:",
                "    Memo: {properties: {id: {type: string}}}\n    Note:",
            ),
        ],
    ] {
        let ran = diff_after(edits);
        assert_eq!(extract_hints(&ran), [""; 0], "{edits:?}");
    }
}

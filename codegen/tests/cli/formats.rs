//! `--format markdown` and `--format json`, and the generator's version in the drift report.

use pulldown_cmark::{Event, Parser, Tag};
use serde_json::{Value, json};

use crate::{GENERATE, Ran, SHOP, Scratch};

const DIFF: &str = "diff --spec spec.yaml";
const UPSTREAM: &str = "upstream vendor.yaml --spec spec.yaml";
const MARKUP: &str = r#""``` <img src=x> [a](http://b) @someone\n# c\r# d | *e* `""#;

fn parsed(ran: Ran, code: i32) -> Value {
    ran.assert(code, "");
    serde_json::from_str(&ran.output).unwrap()
}

/// A generated and committed shop, whose spec and vendor have since gained a field with markup for a name.
fn with_markup() -> Scratch {
    let scratch = Scratch::with_spec(SHOP).commit();
    scratch.generate().assert(0, "wrote");
    scratch.write("vendor.yaml", SHOP);
    let field =
        format!("        {MARKUP}: {{type: string, description: {MARKUP}}}\n        parts:");
    scratch.edit("spec.yaml", "        parts:", &field);
    scratch.edit("spec.yaml", "maximum: 100", "maximum: 50");
    scratch
}

#[test]
fn every_format_has_the_same_exit_code() {
    let (changed, same) = (with_markup(), Scratch::with_spec(SHOP).commit());
    same.generate().assert(0, "wrote");
    same.write("vendor.yaml", SHOP);
    for command in [DIFF, UPSTREAM, &format!("{GENERATE} --check")] {
        for (scratch, code, word) in [(&changed, 1, ": failed\n"), (&same, 0, ": passed\n")] {
            let run = |format| scratch.run(&format!("{command} --format {format}"));
            run("text").assert(code, "");
            run("markdown").assert(code, word);
            assert_eq!(parsed(run("json"), code)["passed"], code == 0);
        }
    }
    same.run(&format!("{GENERATE} --format json"))
        .assert(2, "--check");
}

#[test]
fn text_from_a_spec_stays_text_in_markdown() {
    let scratch = with_markup();
    for command in [DIFF, UPSTREAM, &format!("{GENERATE} --check")] {
        let ran = scratch.run(&format!("{command} --format markdown"));
        ran.assert(1, "@someone");
        let mut in_block = false;
        for event in Parser::new_ext(&ran.output, pulldown_cmark::Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_block = true,
                Event::End(_) => in_block = false,
                Event::Text(text) => assert!(in_block || !text.contains("someone"), "{ran:?}"),
                Event::Start(Tag::Heading { level, .. }) => assert!(level as u8 > 1, "{ran:?}"),
                Event::Start(Tag::Paragraph | Tag::List(_) | Tag::Item | Tag::Strong) => {}
                Event::Code(_) => {}
                other => panic!("{other:?} in {}", ran.output),
            }
        }
    }
}

#[test]
fn json_gives_each_entry_with_its_kind() {
    let scratch = with_markup();
    let diff = parsed(scratch.run(&format!("{DIFF} --format json")), 1);
    assert_eq!(diff["old_version"], "0.1.0");
    assert_eq!(diff["rust"][0]["kind"], "additive");
    assert_eq!(
        diff["wire"][0],
        json!({
            "kind": "breaking",
            "summary": "query `limit`: changed maximum from 100 to 50",
            "details": ["in get_item, list_items"],
            "breaks": ["old_crate", "new_crate"],
        })
    );

    let upstream = parsed(
        scratch.run(&format!("{UPSTREAM} --accept --format json")),
        0,
    );
    assert_eq!(upstream["new"].as_array().unwrap().len(), 2);
    assert_eq!(upstream["gone"], json!([]));

    let drift = parsed(scratch.run(&format!("{GENERATE} --check --format json")), 1);
    assert_eq!(drift["generator_differs"], false);
    assert_eq!(drift["files"][0]["kind"], "changed");
    assert!(
        drift["files"][0]["patch"]
            .as_str()
            .unwrap()
            .starts_with("@@")
    );
}

#[test]
fn the_drift_report_says_when_another_generator_wrote_the_crate() {
    let scratch = Scratch::generated();
    let line = concat!("generator-version = \"", env!("CARGO_PKG_VERSION"), "\"\n");
    scratch.edit("out/Cargo.toml", line, "generator-version = \"9.1.0\"\n");
    scratch
        .check()
        .assert(1, "written by version 9.1.0 of the generator");
    scratch.edit("out/Cargo.toml", "generator-version = \"9.1.0\"\n", "");
    scratch
        .check()
        .assert(1, "a generator that did not record its version");
    scratch.generate().assert(0, "wrote 1 file");
}

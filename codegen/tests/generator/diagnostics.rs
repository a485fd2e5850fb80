use std::collections::BTreeSet;

use crate::{cases, edited, report};

#[test]
fn each_rejected_case_points_at_its_faulty_lines() {
    for entry in std::fs::read_dir(cases("reject")).unwrap() {
        let path = entry.unwrap().path();
        let (name, spec) = (
            path.file_stem().unwrap().to_str().unwrap(),
            std::fs::read_to_string(&path).unwrap(),
        );
        let report = report(&spec);
        let marked: BTreeSet<_> = (1..)
            .zip(spec.lines())
            .filter(|(_, line)| line.ends_with("# fault"))
            .map(|(number, _)| number)
            .collect();
        let faults = report
            .split("error: ")
            .filter_map(|fault| fault.split_once("--> spec.yaml:"));
        let pointed_at: BTreeSet<usize> = faults
            .map(|(_, place)| place.split(':').next().unwrap().parse().unwrap())
            .collect();
        assert_eq!(pointed_at, marked, "{name}:\n{report}");
        insta::assert_snapshot!(name, report);
    }
}

#[test]
fn a_mistake_in_one_of_our_keys_is_one_fault() {
    for (from, to, message) in [
        (
            "x-rust-paging:",
            "x-rust-pagng:",
            "did you mean `x-rust-paging`?",
        ),
        ("x-rust-paging:", "x-rust-pagination:", "`x-rust-paging`"),
        (
            "x-rust-max-bytes: 1024",
            "x-rust-idempotent: true",
            "belongs in an operation",
        ),
        ("cursor: page", "cusror: page", "did you mean `cursor`?"),
        ("cursor: page", "cursor: pgae", "did you mean `page`?"),
        (
            "items: data",
            "items: next_page",
            "has no list field called `next_page`",
        ),
        (
            "to: created_at[lte]",
            "to: page",
            "this has the name, but is of another kind",
        ),
        ("value: full", "value: ful", "did you mean `full`?"),
        (
            "x-rust-idempotent: true",
            "x-rust-idempotent: yes",
            "needs `true` or `false`",
        ),
        (
            "[agent-memory-2026-07-22,",
            "[agent-memory-2026-07-23,",
            "did you mean `agent-memory-2026-07-22`?",
        ),
        (
            "[memory_path_conflict_error,",
            "[memory_path_conflict_eror,",
            "no error has the code",
        ),
        (
            "code: /error/type",
            "code: /error/typ",
            "no error body has a field at",
        ),
        ("detail: error", "detail: eror", "did you mean `error`?"),
        (
            "stores\n  version: ",
            "stores\n  version: v",
            "not a semantic version",
        ),
        (
            "name: anthropic-memory-stores",
            "name: ../up",
            "cannot be the crate's name",
        ),
        (
            "x-rust-name: beta",
            "x-rust-name: 'a b'",
            "needs a name of ASCII letters",
        ),
    ] {
        assert_one_fault(from, to, message);
    }
}

#[test]
fn a_slip_of_the_hand_is_one_fault_with_no_false_ones_after_it() {
    let limit = "$ref: '#/components/parameters/Limit'";
    for (from, to, message) in [
        (
            limit,
            "$ref: #/components/parameters/Limit",
            "quote the reference",
        ),
        (
            limit,
            "ref: '#/components/parameters/Limit'",
            "did you mean `$ref`?",
        ),
        (
            limit,
            "$ref: '#/components/schemas/Memory'",
            "refers to a schema",
        ),
        (
            "parameters: *in-store",
            "parameters: *in_store",
            "like its `&anchor`",
        ),
        (
            "- pdfs-2024-09-25",
            " - pdfs-2024-09-25",
            "computer-use-2025-01-24 - pdfs-2024-09-25",
        ),
    ] {
        assert_one_fault(from, to, message);
    }
}

#[test]
fn rejects_deprecated_value_that_enum_lacks() {
    assert_one_fault(
        "enum: [basic, full]",
        "enum: [basic, full]\n      x-rust-deprecated-values: [basik]",
        "did you mean `basic`?",
    );
    assert_one_fault(
        "maximum: 100,",
        "maximum: 100, enum: [20], x-rust-deprecated-values: [20],",
        "`20`, which is not a string in the `enum` beside it",
    );
}

#[test]
fn rejects_deprecated_value_that_union_member_lacks() {
    let values = "{type: string, enum: [old, new], x-rust-deprecated-values: [oldd]}";
    for schemas in [
        format!("Mode: {{anyOf: [{{type: string}}, {values}]}}"),
        format!("Mode: {{anyOf: [{{type: string}}, {{$ref: '@Known'}}]}}, Known: {values}"),
    ] {
        let schemas = schemas.replace('@', "#/components/schemas/");
        let spec = format!(
            "openapi: 3.1.0\ninfo: {{title: A, version: '1'}}\ncomponents: {{schemas: {{{schemas}}}}}"
        );
        let rejected = crate::generate(&spec).unwrap_err();
        assert!(
            rejected.faults.len() == 1 && rejected.to_string().contains("did you mean `old`?"),
            "{schemas}:\n{rejected}"
        );
    }
}

#[test]
fn a_dash_inside_a_list_item_is_only_text() {
    let spec = "openapi: 3.0.3\ninfo: {title: A}\ncomponents:\n schemas:\n  A:\n   enum:\n   - a - b\n   - a\n   - c";
    let generated = crate::generate(spec).unwrap();
    assert!(generated.files["src/types/a.rs"].contains("\"a - b\""));
}

fn assert_one_fault(from: &str, to: &str, message: &str) {
    let rejected = crate::generate(&edited(from, to)).unwrap_err();
    assert!(
        rejected.faults.len() == 1 && rejected.to_string().contains(message),
        "{to}:\n{rejected}"
    );
}

#[test]
fn columns_count_characters_and_long_lines_are_cut() {
    let padding = "é".repeat(500);
    let report = report(&format!(
        r#"{{"openapi":"3.0.3","info":{{"title":"{padding}","verison":"1"}}}}"#
    ));
    assert!(
        report.contains("spec.yaml:1:540") && report.len() < 500,
        "{report}"
    );
}

#[test]
fn text_that_is_no_spec_names_the_cause() {
    for (text, message) in [
        ("", "not an OpenAPI document"),
        ("just words", "not an OpenAPI document"),
        ("openapi: 3.0.3\ninfo:\n\ttitle: A", "indent with spaces"),
        ("openapi: 3.0.3\n---\nopenapi: 3.0.3", "keep one document"),
        (
            "openapi: 3.0.3\n<<<<<<< ours\na: 1\n=======\na: 2\n>>>>>>> theirs\n",
            "merge conflict",
        ),
        ("openapi: 3.0.3\ninfo: !include info.yaml", "tags such as"),
        ("{\"openapi\": \"3.0.3\",}", "trailing commas"),
        ("```yaml\nopenapi: 3.0.3\n```", "code fence"),
        (
            "// exported\n{\n  \"openapi\": \"3.0.3\"\n}",
            "remove the comment",
        ),
        ("openapi: 3.0.3\ninfo:\u{a0}\n  title: A", "no-break"),
        (
            "openapi: 3.0.3\ncomponents: {schemas: {A: {enum: [“a”]}}}",
            "curly quotes",
        ),
        (
            "openapi: 3.0.3\ncomponents: {schemas: {A: {properties: {b\u{200b}: {}}}}}",
            "zero-width",
        ),
        ("openapi: 4.0.0\ninfo: {title: A}", "3.0, 3.1 and 3.2 are"),
    ] {
        assert!(
            report(text).contains(message),
            "{text:?}:\n{}",
            report(text)
        );
    }
}

#[test]
fn a_fault_in_the_grammar_hides_none_in_our_keys() {
    let spec = edited("maxLength: 255", "maxLenght: 255")
        .replacen("detail: error", "detail: eror", 1)
        .replacen("code: /error/type", "code: /error/typ", 1)
        .replacen("items: data", "items: date", 1);
    let faults = crate::generate(&spec).unwrap_err().faults;
    let found: Vec<_> = faults
        .iter()
        .map(|fault| (fault.owner.to_string(), fault.problem.as_str()))
        .collect();
    let expected = [
        (
            "the document",
            "the error body has no required field `eror`",
        ),
        ("the document", "no error body has a field at `/error/typ`"),
        (
            "GET /v1/memory_stores",
            "`MemoryStorePage` has no list field called `date`",
        ),
        (
            "POST /v1/memory_stores",
            "unknown keyword `maxLenght` in a schema",
        ),
    ];
    assert_eq!(
        found,
        expected.map(|(owner, problem)| (owner.to_owned(), problem))
    );
}

#[test]
fn a_misspelt_time_format_gets_a_hint_and_stays_a_string() {
    let spec = "openapi: 3.0.3\ninfo: {title: A}\ncomponents: {schemas: {A: {properties: {at: {type: string, format: datetime}}}}}";
    let generated = crate::generate(spec).unwrap();
    assert!(
        generated
            .warnings
            .to_string()
            .contains("did you mean `date-time`?")
    );
    assert!(generated.files["src/types/a.rs"].contains("pub at: Option<String>"));
}

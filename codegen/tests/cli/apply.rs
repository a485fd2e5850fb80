//! `upstream --apply`.
//!
//! Most tests write a spec with the expected insertions between `«` and `»`. Without them it is our spec, and with
//! them it is both the vendor's document and the expected result.

use crate::{Ran, SHOP, Scratch};

const APPLY: &str = "upstream vendor/spec.yaml --spec spec.yaml --apply";

fn remove_insertions(marked: &str) -> String {
    marked.split(['«', '»']).step_by(2).collect()
}

fn keep_insertions(marked: &str) -> String {
    marked.replace(['«', '»'], "")
}

#[track_caller]
fn replace_all(text: &str, edits: &[(&str, &str)]) -> String {
    let mut text = text.to_owned();
    for (from, to) in edits {
        assert!(text.contains(from), "the spec has no {from:?}");
        text = text.replace(from, to);
    }
    text
}

/// Returns the shop's spec, with the insertions of each of `snippets` at the first occurrence of its other text.
#[track_caller]
fn mark_shop(snippets: &[&str]) -> String {
    let mut marked = SHOP.to_owned();
    for snippet in snippets {
        let context = remove_insertions(snippet);
        assert!(marked.contains(&context), "the spec has no {context:?}");
        marked = marked.replacen(&context, snippet, 1);
    }
    marked
}

fn prepare_files(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (path, marked) in files {
        scratch.write(path, &remove_insertions(marked));
        scratch.write(&format!("vendor/{path}"), &keep_insertions(marked));
    }
    scratch
}

/// Runs `command`, and asserts that `files` get exactly their insertions and that a second run writes nothing.
#[track_caller]
fn apply_and_compare(scratch: &Scratch, command: &str, files: &[(&str, &str)]) -> Ran {
    let ran = scratch.run(command);
    for (path, marked) in files {
        let actual = scratch.read(path);
        assert!(
            actual == keep_insertions(marked),
            "{path}:\n{actual}\n{}",
            ran.output
        );
    }
    let state = scratch.state("");
    assert_eq!(scratch.run(command).code, ran.code);
    assert!(scratch.state("") == state, "the second run wrote a file");
    ran
}

#[track_caller]
fn assert_applies(files: &[(&str, &str)]) {
    apply_and_compare(&prepare_files(files), APPLY, files).assert(0, "has 0 known differences");
}

/// Applies the vendor's document `vendor` to the spec `marked`.
#[track_caller]
fn apply_from(marked: &str, vendor: &str) -> Ran {
    let files = [("spec.yaml", marked)];
    let scratch = prepare_files(&files);
    scratch.write("vendor/spec.yaml", vendor);
    apply_and_compare(&scratch, APPLY, &files)
}

const HEADER: &str = "openapi: 3.1.0\ninfo: {title: Notes, version: '1'}\n";

/// Returns a document with an operation for each of `schemas`, which is the schema of its response.
fn build_responses(schemas: &[&str], components: &str) -> String {
    let mut document = format!("{HEADER}components:\n  schemas:\n{components}paths:\n");
    for (name, schema) in ["a", "b"].iter().zip(schemas) {
        document += &format!(
            "  /{name}: {{get: {{operationId: get_{name}, responses: \
             {{'200': {{description: Done., content: {{application/json: {{schema: {schema}}}}}}}}}}}}}\n"
        );
    }
    document.replace('@', "#/components/schemas/")
}

#[test]
fn applies_values_parameters_and_fields_and_reports_the_rest() {
    let marked = mark_shop(&[
        "[red, green«, teal, blue»]",
        "[gifts«, vouchers»]",
        "items: {type: string}}}\n«        - {name: 'sold_at[gte]', in: query, schema: {type: string, format: date-time}}\n»",
        "      operationId: add_item\n«      parameters:\n        - {name: dry-run, in: header, schema: {type: boolean, default: false}}\n»",
        "                price: {$ref: '#/components/schemas/Price'}\n«                stock: {type: integer, format: int32, minimum: 0}\n»",
        "{type: number}]}\n«        trim: {$ref: '#/components/schemas/Colour'}\n»",
    ]);
    let vendor = replace_all(
        &keep_insertions(&marked),
        &[
            ("Colour", "VendorColour"),
            (
                "in: header, schema",
                "in: header, description: Vendor text., x-rust-name: other, schema",
            ),
            (
                "format: int32,",
                "format: int32, title: Vendor text., description: Vendor text., example: 3, default: 1,",
            ),
            ("maximum: 100", "maximum: 50"),
            (
                "Failure: {properties: {",
                "Failure: {required: [id], properties: {id: {type: string}, ",
            ),
        ],
    );
    let ran = apply_from(&marked, &vendor);
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.output);
}

#[test]
fn copies_each_kind_of_type_in_the_dialect_of_the_spec() {
    let openapi_3_0: &[&str] = &[
        "{type: string, enum: [x, z, null], nullable: true}",
        "{type: number, minimum: 0.5, exclusiveMinimum: true}",
        "{allOf: [{$ref: '@Note'}], nullable: true, readOnly: true}",
    ];
    let openapi_3_1: &[&str] = &[
        "{type: [string, 'null'], enum: [x, z, null]}",
        "{type: number, exclusiveMinimum: 0.5}",
        "{anyOf: [{$ref: '@Note'}, {type: 'null'}], readOnly: true}",
        "{type: array, maxItems: 3, items: {type: string, minLength: 1, pattern: '^a+$'}}",
        "{type: object, additionalProperties: {type: integer, enum: [1, 2]}, deprecated: true}",
        "{type: object, required: [kind], properties: {kind: {type: string, enum: [k]}, any: {}}}",
        "{anyOf: [{type: boolean}, {type: string, format: date}]}",
    ];
    for (version, schemas) in [("3.0.3", openapi_3_0), ("3.1.0", openapi_3_1)] {
        let fields = schemas.iter().enumerate();
        let fields = fields.map(|(index, schema)| format!(", f{index}: {schema}"));
        let fields: String = fields.collect();
        let note = format!("    Note: {{properties: {{id: {{type: string}}«{fields}»}}}}\n");
        let marked = build_responses(&["{$ref: '@Note'}"], &note).replace("3.1.0", version);
        assert_applies(&[("spec.yaml", &marked)]);
    }
}

#[test]
fn copies_each_parameter_style() {
    let marked = mark_shop(&["items: {type: string}}}\n«\
        \x20       - {name: a, in: query, style: form, explode: false, schema: {type: array, items: {type: string}}}
        - {name: b, in: query, style: deepObject, explode: true, schema: {type: object, additionalProperties: {type: string}}}
        - {name: c, in: query, content: {application/json: {schema: {type: array, items: {type: integer}}}}}
        - {name: d, in: cookie, deprecated: true, schema: {type: string}}\n»"]);
    assert_applies(&[("spec.yaml", &marked)]);
}

#[test]
fn extends_each_form_of_enum() {
    for schema in [
        "{type: integer, enum: [1, 2«, 3»]}",
        "{anyOf: [{type: string}, {enum: [a, b«, c»]}]}",
        "{oneOf: [{const: a, description: First.}, {const: b}«, {const: c}»]}",
        "{oneOf: [{type: string, enum: [a]}, {type: string, enum: [b]}«, {type: string, enum: [c]}»]}",
        "{enum: [a, b«, c»], x-rust-deprecated-values: [a]}",
    ] {
        assert_applies(&[("spec.yaml", &build_responses(&[schema], "    {}\n"))]);
    }
}

#[test]
fn keeps_byte_order_mark_line_endings_and_missing_final_newline() {
    let marked = mark_shop(&["{type: number}]}\n«        stock: {type: integer}\n»"]);
    let marked = format!("\u{feff}{marked}    Mode:\n      enum:\n        - a«\n        - b»");
    assert_applies(&[("spec.yaml", &marked.replace('\n', "\r\n"))]);
}

#[test]
fn edits_json() {
    let marked = r#"{
  "openapi": "3.0.3",
  "info": {"title": "Notes", "version": "1"},
  "paths": {
    "/a": {
      "get": {
        "operationId": "get_a",
«        "parameters": [
          {
            "name": "at[gte]",
            "in": "query",
            "schema": {
              "type": "string"
            }
          }
        ],
»        "responses": {"204": {"description": "Done."}}
      }
    }
  }
}
"#;
    assert_applies(&[("spec.yaml", marked)]);
}

#[test]
fn edits_the_file_that_defines_each_target() {
    let root = format!(
        "{HEADER}paths:\n  /a: {{$ref: paths/a.yaml}}\ncomponents:\n  schemas:\n    Mode:\n      enum: [fast, slow«, idle»]\n"
    );
    let path = "get:
  parameters:
  - name: mode
    in: query
    schema: {$ref: '../spec.yaml#/components/schemas/Mode'}
«  - name: fallback
    in: query
    schema: {$ref: '../spec.yaml#/components/schemas/Mode'}
»  responses:
    '200':
      description: Done.
      content: {application/json: {schema: {$ref: ../models/note.json}}}
";
    let note = "{\"properties\": {\"tag\": {\"$ref\": \"tag.yaml\"}«, \"old_tag\": {\"$ref\": \"tag.yaml\"}»}}";
    let tag = "properties:\r\n  name:\r\n    type: string\r\n«  rank:\r\n    type: integer\r\n»";
    assert_applies(&[
        ("spec.yaml", &root),
        ("paths/a.yaml", path),
        ("models/note.json", note),
        ("models/tag.yaml", tag),
    ]);
}

#[test]
fn writes_swagger_into_swagger() {
    let marked = "swagger: '2.0'
info: {title: Notes, version: '1'}
paths:
  /a:
    post:
      operationId: add_note
      parameters:
        - {name: body, in: body, schema: {$ref: '#/definitions/Note'}}
        - {name: mode, in: query, type: string, enum: [a, b«, c»]}
«        - {name: ids, in: query, type: array, items: {type: integer}, collectionFormat: multi}
»      responses: {'200': {description: Done., schema: {$ref: '#/definitions/Note'}}}
    get:
      summary: Lists notes.
«      parameters:
        - {name: limit, in: query, type: integer, maximum: 9}
»      responses: {'204': {description: Done.}}
definitions:
  Note:
    properties:
      id: {type: string}
«      text: {type: string, x-nullable: true}
      parent: {$ref: '#/definitions/Note'}
»";
    assert_applies(&[("spec.yaml", marked)]);
}

#[test]
fn reports_swagger_form_field() {
    let marked = "swagger: '2.0'
info: {title: Notes, version: '1'}
paths:
  /a:
    post:
      parameters: [{name: a, in: formData, type: string}«, {name: b, in: formData, type: string}»]
      responses: {'204': {description: Done.}}
";
    apply_from(&remove_insertions(marked), &keep_insertions(marked)).assert(
        1,
        "not applied: the spec does not define the target as a `properties` map",
    );
}

#[test]
fn edits_overlay_that_defines_target_and_respects_removal() {
    let components = "    Note: {properties: {id: {type: string}, secret: {type: string}«, rank: {type: integer}»}}\n";
    let spec = build_responses(&["{$ref: '@Note'}"], components);
    let overlay = "overlay: 1.0.0
info: {title: Corrections, version: '1'}
actions:
  - {target: $.components.schemas.Note.properties.secret, remove: true}
  - {target: $.components.schemas.Note.properties.id, update: {enum: [a, b«, c»]}}
";
    let files = [("spec.yaml", spec.as_str()), ("overlay.yaml", overlay)];
    let scratch = prepare_files(&files);
    scratch.edit(
        "vendor/spec.yaml",
        "id: {type: string",
        "id: {type: string, enum: [a, b, c]",
    );
    apply_and_compare(&scratch, &format!("{APPLY} --overlay overlay.yaml"), &files).assert(
        1,
        "new: Note: add field `secret` (optional string)\n    not applied: the spec already has it",
    );
}

#[test]
fn edits_shared_definition_only_if_every_operation_gains_the_addition() {
    let (old, new) = (
        "{properties: {id: {type: string}}}",
        "{properties: {id: {type: string}, rank: {type: integer}}}",
    );
    let marked = "{properties: {id: {type: string}«, rank: {type: integer}»}}";
    let anchored = format!("&note {marked}");
    let component = format!("    Note: {marked}\n");
    for (schemas, components) in [
        (["{$ref: '@Note'}", "{$ref: '@Note'}"], component.as_str()),
        (
            [
                "{allOf: [{$ref: '@Note'}], required: []}",
                "{$ref: '@Note'}",
            ],
            &component,
        ),
        ([&anchored, "*note"], "    {}\n"),
        ([&anchored, "{<<: *note}"], "    {}\n"),
    ] {
        let spec = build_responses(&schemas, components);
        apply_from(&spec, &build_responses(&[new, new], "    {}\n")).assert(0, "applied: ");
        // The vendor's second operation lacks the field, or the vendor lacks that operation.
        for vendor in [&[new, old][..], &[new]] {
            apply_from(&remove_insertions(&spec), &build_responses(vendor, "    {}\n")).assert(
                1,
                "not applied: the definition is shared with get_b, where the vendor does not have it",
            );
        }
    }
}

#[test]
fn reports_shared_field_that_vendor_defines_differently_per_operation() {
    let components =
        "    Note: {properties: {id: {type: string}}}\n    Mode: {enum: [a, b«, c»]}\n";
    let spec = build_responses(&["{$ref: '@Note'}", "{$ref: '@Note'}"], components);
    let [first, second] = [5, 9].map(|limit| {
        format!(
            "{{properties: {{id: {{type: string}}, rank: {{type: integer, maximum: {limit}}}}}}}"
        )
    });
    let vendor = build_responses(&[&first, &second], "    Mode: {enum: [a, b, c]}\n");
    apply_from(&spec, &vendor).assert(
        1,
        "not applied: it would add the difference: Note.rank: change maximum from",
    );
}

#[test]
fn does_not_widen_shared_enum_or_parameter_list() {
    let build = |first: &str, second: &str| {
        let responses = "responses: {'204': {description: Done.}}";
        format!(
            "{HEADER}paths:\n  /a: {{get: {{operationId: get_a, parameters: {first}, {responses}}}}}\n  \
             /b: {{get: {{operationId: get_b, parameters: {second}, {responses}}}}}\n"
        )
    };
    let old = "[{name: m, in: query, schema: {enum: [a, b]}}]";
    let new = "[{name: m, in: query, schema: {enum: [a, b, c]}}, {name: q, in: query, schema: {type: string}}]";
    let ran = apply_from(&build(&format!("&list {old}"), "*list"), &build(old, new));
    assert_eq!(
        ran.output.matches("is shared with get_a").count(),
        2,
        "{}",
        ran.output
    );
}

#[test]
fn adds_field_to_the_all_of_member_that_is_not_shared() {
    let base = "{$ref: '@Base'}";
    let own = "{properties: {own: {type: string}«, rank: {type: integer}»}}";
    let components = "    Base: {properties: {id: {type: string}}}\n";
    for members in [format!("{base}, {own}"), format!("{own}, {base}")] {
        let marked = build_responses(&[&format!("{{allOf: [{members}]}}"), base], components);
        assert_applies(&[("spec.yaml", &marked)]);
    }
}

#[test]
fn adds_field_to_the_union_member_with_the_same_constants() {
    // Without its insertions, `A` has the same field names as the vendor's `B`.
    let components = "    \
        A: {required: [kind], properties: {kind: {const: a}, id: {type: string}«, rank: {type: integer}»}}\n    \
        B: {required: [kind], properties: {kind: {const: b}«, id: {type: string}»}}\n";
    let union = "{oneOf: [{$ref: '@A'}, {$ref: '@B'}, {properties: {other: {type: string}}}]}";
    assert_applies(&[("spec.yaml", &build_responses(&[union], components))]);
}

#[test]
fn skips_additions_that_would_not_generate_or_would_break_the_crate() {
    let marked = mark_shop(&["[red, green«, blue»]"]);
    let vendor = replace_all(
        SHOP,
        &[
            ("[red, green]", "[red, green, RED, blue]"),
            (
                "        - {name: page,",
                "        - {name: set_page, in: query, schema: {type: integer}}\n        - {name: page,",
            ),
            (
                "        title: {type: string, desc",
                "        tree: {$ref: '#/components/schemas/Tree'}\n        title: {type: string, desc",
            ),
            (
                "    Sku: {",
                "    Tree: {properties: {left: {$ref: '#/components/schemas/Tree'}}}\n    Sku: {",
            ),
            ("[v1]", "[v1, v2]"),
            (
                "sku: {$ref: '#/components/schemas/Sku'}",
                "sku: {type: string, maxLength: 12, enum: [a, b]}",
            ),
        ],
    );
    let ran = apply_from(&marked, &vendor);
    ran.assert(1, "\"RED\"\n    not applied: the spec would not generate: ");
    ran.assert(
        1,
        "list_items\n    not applied: it would break the Rust API: ",
    );
    ran.assert(
        1,
        "(optional object)\n    not applied: its type is recursive",
    );
}

#[test]
fn vendor_text_cannot_change_the_structure() {
    let marked = mark_shop(&[
        r#"[red, green«, 'a], x-rust-name: B, c: [d', "e\n    Other: {}", '*f #g'»]"#,
        "{type: number}]}\n«        'h: {i': {type: string, pattern: 'j''}, k: {l'}\n»",
    ]);
    assert_applies(&[("spec.yaml", &marked)]);
}

#[test]
fn never_applies_recorded_difference() {
    let parameter = "«        - {name: q, in: query, schema: {type: string}}\n»";
    let declined = [
        "[gifts«, vouchers»]",
        &format!("{parameter}        - {{name: page"),
    ];
    let scratch = prepare_files(&[("spec.yaml", &mark_shop(&declined))]);
    let accept = APPLY.replace("--apply", "--accept");
    scratch.run(&accept).assert(0, "added 2 differences");

    let spread = format!("{parameter}        - {{name: shelf");
    let vendor = mark_shop(&[declined[0], declined[1], &spread, "[red, green«, blue»]"]);
    scratch.write("vendor/spec.yaml", &keep_insertions(&vendor));
    let expected = mark_shop(&["[red, green«, blue»]"]);
    apply_and_compare(&scratch, APPLY, &[("spec.yaml", &expected)]).assert(
        1,
        "not applied: it is recorded as a known difference in other operations",
    );
}

#[test]
fn reports_applied_edits_as_json_and_accepts_the_rest() {
    let scratch = prepare_files(&[("spec.yaml", &mark_shop(&["[red, green«, blue»]"]))]);
    scratch.edit("vendor/spec.yaml", "maximum: 100", "maximum: 50");
    let ran = scratch.run(&format!("{APPLY} --accept --format json"));
    let report: serde_json::Value = serde_json::from_str(&ran.output).unwrap();
    assert_eq!(
        report["applied"],
        serde_json::json!([{"kind": "applied", "summary": "Colour: add value \"blue\"", "details": ["in spec.yaml"]}])
    );
    scratch.run(APPLY).assert(0, "has 1 known difference");
}

#[cfg(unix)]
#[test]
fn edits_target_of_symbolic_link_and_keeps_permissions() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let marked = mark_shop(&["[red, green«, blue»]"]);
    let scratch = prepare_files(&[("spec.yaml", &marked)]);
    let real = scratch.path("real.yaml");
    fs::rename(scratch.path("spec.yaml"), &real).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, scratch.path("spec.yaml")).unwrap();
    apply_and_compare(&scratch, APPLY, &[("real.yaml", &marked)]).assert(0, "Applied 1 addition");
    assert!(scratch.path("spec.yaml").is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn failed_write_leaves_every_file_unchanged() {
    let root = build_responses(&["{$ref: large.yaml}"], "    Mode: {enum: [a, b«, c»]}\n");
    let large = format!("enum: [a, b«, c»]\n# {}\n", "x".repeat(20_000));
    let scratch = prepare_files(&[("spec.yaml", &root), ("large.yaml", &large)]);
    let state = scratch.state("");
    let script = format!("ulimit -f 8; exec \"$0\" {APPLY}");
    let mut command = std::process::Command::new("sh");
    command.args(["-c", &script, crate::BINARY]);
    Ran::of(command.current_dir(scratch.path(""))).assert(2, "large.yaml");
    assert!(scratch.state("") == state);
}

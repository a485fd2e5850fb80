//! `--overlay`, on every command.

use openapi_client_gen::Options;
use openapi_client_gen::workflow::Spec;

use crate::{GENERATE, Ran, Scratch};

const SPEC: &str = "\
openapi: 3.1.0
info: {title: Pets, version: '1'}
paths:
  /pets:
    get:
      operationId: list_pets
      parameters:
        - {name: a, in: query, schema: {type: string}}
        - {name: b, in: query, schema: {type: string}}
        - {name: c, in: query, schema: {type: string}}
      responses:
        200: {description: Fine., content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
components:
  schemas:
    Pet:
      required: [id]
      properties: {id: {type: integer}, name: {type: string}}
";

fn overlay(version: &str, actions: &[&str]) -> String {
    let actions = actions.join("\n- ");
    format!("overlay: {version}\ninfo: {{title: Fixes, version: '1'}}\nactions:\n- {actions}\n")
}

fn with_overlay(actions: &[&str]) -> Scratch {
    let scratch = Scratch::with_spec(SPEC);
    scratch.write("fix.yaml", &overlay("1.1.0", actions));
    scratch
}

fn run_leniently(actions: &[&str]) -> Ran {
    with_overlay(actions).run(&format!("{GENERATE} --overlay fix.yaml --lenient"))
}

#[track_caller]
fn assert_same_as_edit(version: &str, actions: &[&str], from: &str, to: &str) {
    let scratch = Scratch::with_spec(SPEC);
    scratch.write("fix.yaml", &overlay(version, actions));
    scratch
        .run(&format!("{GENERATE} --overlay fix.yaml"))
        .assert(0, "wrote");
    scratch.check().assert(1, "drifted");
    scratch.edit("spec.yaml", from, to);
    scratch.check().assert(0, "up to date");
}

#[test]
fn an_update_merges_maps_replaces_values_and_extends_lists() {
    let action = "{target: $.components.schemas.Pet, update: {required: [name], properties: {id: {type: string}, age: {}}}}";
    assert_same_as_edit(
        "1.0.0",
        &[action],
        "[id]\n      properties: {id: {type: integer}, name: {type: string}}",
        "[id, name]\n      properties: {id: {type: string}, name: {type: string}, age: {}}",
    );
    assert_same_as_edit(
        "1.1.0",
        &["{target: $..required, update: name}"],
        "[id]",
        "[id, name]",
    );
    assert_same_as_edit(
        "1.1.0",
        &["{target: $..operationId, update: all}"],
        "list_pets",
        "all",
    );
}

#[test]
fn items_are_removed_together_and_one_that_is_selected_twice_goes_once() {
    let action = "{target: '$..parameters[0,1,0]', remove: true}";
    let items = "- {name: a, in: query, schema: {type: string}}\n        - {name: b, in: query, schema: {type: string}}\n        ";
    assert_same_as_edit("1.1.0", &[action], items, "");
}

#[test]
fn each_action_sees_what_those_before_it_did() {
    let actions = [
        "{target: $.paths, update: {/animals: {}}}",
        r#"{target: "$.paths['/animals']", copy: "$.paths['/pets']"}"#,
        r#"{target: "$.paths[?match(@.get.operationId, 'list_.*')].get.parameters[?@.name == 'a']", update: {in: query}}"#,
        r#"{target: "$.paths['/pets']", remove: true}"#,
    ];
    assert_same_as_edit("1.1.0", &actions, "/pets:", "/animals:");
}

#[test]
fn only_version_1_0_replaces_a_value_of_another_kind() {
    let action = "{target: $..properties.id, update: {type: [integer, 'null']}}";
    assert_same_as_edit(
        "1.0.0",
        &[action],
        "type: integer",
        "type: [integer, 'null']",
    );
    run_leniently(&[action]).assert(2, "gives a list where the spec has a single value");
}

#[test]
fn a_fault_that_an_overlay_wrote_points_into_it_and_is_never_passed_over() {
    for update in [
        "{maximun: 3}",
        "{minimum: x}",
        "{$ref: '#/nothing'}",
        "{minimum: 2, maximum: 1}",
    ] {
        let ran = run_leniently(&[&format!("{{target: $..properties.id, update: {update}}}")]);
        ran.assert(2, "--> fix.yaml:4:");
        ran.assert(2, "error: fix.yaml has 1 fault");
        assert!(!ran.output.contains("--lenient"), "{}", ran.output);
    }
}

#[test]
fn a_bad_action_names_its_cause() {
    for (action, message) in [
        (
            r#"{target: "$.paths['/pet'].get", remove: true}"#,
            "did you mean `/pets`?",
        ),
        (
            "{target: $..schema.properties, remove: true}",
            "matches nothing",
        ),
        (
            r#"{target: "$..['200'].content.*.schema.required", remove: true}"#,
            "is a reference",
        ),
        (
            "{target: $.paths./pets, remove: true}",
            "not valid JSONPath",
        ),
        ("{target: $, remove: true}", "cannot be removed"),
        ("{target: $.info, udpate: {}}", "did you mean `update`?"),
        ("{target: $.info}", "does nothing"),
        ("{update: {}}", "needs `target`"),
        ("{target: $.info, remove: title}", "`true` or `false`"),
        ("{target: $.info, update: text}", "where the spec has a map"),
        ("{target: $.info, update: {a: 1, a: 2}}", "given twice"),
        ("{target: $.info, copy: $..name}", "needs one node"),
        ("{target: $.info, copy: $.info, update: {}}", "both"),
        (
            "{target: $.components.schemas.Pet.*, update: {}}",
            "selects both",
        ),
        (
            "{target: '$[?(((((((((@)))))))))]', remove: true}",
            "past the limit",
        ),
    ] {
        let ran = run_leniently(&[action]);
        ran.assert(2, message);
        ran.assert(2, "--> fix.yaml:4:");
    }
    let ran = Scratch::new().run(&format!("{GENERATE} --overlay spec.yaml"));
    ran.assert(2, "this is not an overlay");
}

#[test]
fn copies_that_double_the_document_are_refused() {
    let mut actions = vec!["{target: $, update: {x-a: [a]}}"];
    actions.extend([r#"{target: "$['x-a']", copy: "$['x-a']"}"#; 40]);
    run_leniently(&actions).assert(2, "past the limit");
}

#[test]
fn overlays_apply_in_order_and_the_remedy_for_drift_names_them() {
    let scratch = with_overlay(&["{target: $..get, update: {x-rust-name: first}}"]);
    let second = r#"{target: "$..['x-rust-name']", update: second}"#;
    scratch.write("more.yaml", &overlay("1.1.0", &[second]));
    let both = format!("{GENERATE} --overlay fix.yaml --overlay more.yaml");
    scratch.run(&format!("{both} --check")).assert(1, &both);

    let spec = Spec::read(&scratch.path("spec.yaml")).unwrap();
    let spec = spec.overlay(&scratch.path("fix.yaml")).unwrap();
    let spec = spec.overlay(&scratch.path("more.yaml")).unwrap();
    let files = spec.generate(&Options::default()).unwrap().files;
    assert!(files.contains_key("src/operations/second.rs"));
}

#[test]
fn diff_reads_the_overlay_as_it_was_at_the_base() {
    let diff = "diff --spec spec.yaml --overlay fix.yaml";
    let scratch = with_overlay(&["{target: $..get, update: {x-rust-name: first}}"]).commit();
    assert!(!scratch.run(diff).output.contains("first"));
    scratch.edit("fix.yaml", "first", "second");
    scratch.run(diff).assert(1, "first");

    scratch.write("new.yaml", &scratch.read("fix.yaml"));
    scratch
        .run("diff --spec spec.yaml --overlay new.yaml")
        .assert(1, "list_pets");
}

#[test]
fn upstream_applies_it_to_our_spec_alone() {
    let scratch = with_overlay(&["{target: '$..parameters[2]', remove: true}"]);
    let ran = scratch.run("upstream spec.yaml --spec spec.yaml --overlay fix.yaml");
    ran.assert(1, "`c`");
}

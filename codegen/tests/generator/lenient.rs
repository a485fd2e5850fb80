//! What a lenient run makes of a document with slips and with parts that cannot be expressed.

use openapi_client_gen::{Generated, Options, Rejected, generate};

use crate::{cases, edited, report};

pub fn lenient(spec: &str) -> Result<Generated, Rejected> {
    generate(
        "spec.yaml",
        spec,
        &Options {
            lenient: true,
            ..Options::default()
        },
    )
}

fn vendors_spec() -> String {
    std::fs::read_to_string(cases("lenient").join("vendors-slips.yaml")).unwrap()
}

#[test]
fn warnings_are_grouped_by_kind() {
    insta::assert_snapshot!(lenient(&vendors_spec()).unwrap().warnings);
}

#[test]
fn what_cannot_be_expressed_is_listed_with_its_reason_and_leaves_no_trace() {
    let generated = lenient(&vendors_spec()).unwrap();
    let left_out: Vec<_> = generated.left_out.iter().map(ToString::to_string).collect();
    assert_eq!(
        left_out,
        [
            "GET /events: unknown keyword `schema` in a response",
            "GET /session/{sid}: the style `matrix` is not supported in the path",
            "PUT /empty: this request body has no media type",
            "GET /broken/{+id}: no parameter declares `{+id}`",
            "GET /far: cannot read `other.yaml`: `generate` takes one file, and `generate_from` several",
        ]
    );
    assert_eq!(generated.operations, 5);
    assert!(
        generated.files["README.md"]
            .contains("| `GET /session/{sid}` | the style `matrix` is not supported in the path |")
    );
    for absent in ["far", "holds_far", "get_events_topic"] {
        assert!(
            !generated
                .files
                .contains_key(&format!("src/types/{absent}.rs")),
            "{absent}"
        );
    }
}

#[test]
fn a_strict_refusal_mentions_the_flag_only_where_it_would_help() {
    assert!(report(&vendors_spec()).contains("`--lenient`"));
    let spec = edited("code: /error/type", "code: error");
    assert!(!report(&spec).contains("--lenient"));
    assert!(lenient(&spec).is_err());
}

#[test]
fn an_unknown_keyword_is_passed_over_and_not_guessed_at() {
    let spec = crate::vendored_real_spec().replacen("maximum: 1}", "maximun: 1}", 1);
    let generated = lenient(&spec).unwrap();
    assert_eq!(generated.warnings.faults.len(), 1);
    assert!(generated.files["src/operations/list_memories.rs"].contains("At least 0."));
}

#[test]
fn colliding_names_do_not_depend_on_the_order_of_the_spec() {
    let with = |schemas: [&str; 3]| {
        let spec = format!(
            "openapi: 3.0.3\ninfo: {{title: A}}\ncomponents: {{schemas: {{{}}}}}",
            schemas.join(", ")
        );
        lenient(&spec).unwrap().files
    };
    let [a, b, c] = [
        "note-id: {type: integer}",
        "NoteId: {type: boolean}",
        "note_id: {type: number}",
    ];
    let files = with([a, b, c]);
    assert!(files["src/types/note_id.rs"].contains("pub type NoteId = bool;"));
    assert!(files["src/types/note_id2.rs"].contains("pub type NoteId2 = i64;"));
    assert_eq!(files, with([c, a, b]));
}

fn with_paths(paths: &str) -> String {
    format!("openapi: 3.1.0\ninfo: {{title: A}}\npaths: {{{paths}}}")
}

#[test]
fn a_near_miss_that_shapes_the_request_and_an_unread_path_are_left_out() {
    let paths = "/a: {get: {}, post: {requestbody: {}}}, /b: {$ref: 'other.yaml#/B'}";
    let readme = &lenient(&with_paths(paths)).unwrap().files["README.md"];
    assert!(
        readme.contains("POST /a") && readme.contains("* /b"),
        "{readme}"
    );
}

#[test]
fn leaving_out_everything_is_an_error() {
    let rejected = lenient(&with_paths("/a: {post: {requestbody: {}}}")).unwrap_err();
    assert!(
        rejected
            .to_string()
            .contains("every operation would be left out")
    );
}

#[test]
fn an_enum_on_a_list_is_ignored_even_when_strict() {
    let schema = "{type: array, items: {type: string}, enum: [a, b]}";
    let paths = format!("/a: {{get: {{parameters: [{{name: q, in: query, schema: {schema}}}]}}}}");
    let generated =
        openapi_client_gen::generate("a.yaml", &with_paths(&paths), &Default::default());
    let generated = generated.unwrap();
    assert_eq!(generated.warnings.faults.len(), 1);
    assert!(generated.files["src/operations/get_a.rs"].contains("Item = impl Into<String>"));
}

#[test]
fn an_object_with_an_enum_of_strings_is_json_even_when_strict() {
    let spec = with_paths("") + "\ncomponents: {schemas: {Scope: {type: object, enum: [SELF]}}}";
    let generated = openapi_client_gen::generate("a.yaml", &spec, &Default::default()).unwrap();
    assert_eq!(generated.warnings.faults.len(), 1);
    assert!(generated.files["src/types/scope.rs"].contains("pub type Scope = Value;"));
}

#[test]
fn a_union_outlives_a_mapping_that_cannot_be_read() {
    let members = "[{properties: {a: {}}}, {properties: {b: {}}}]";
    let union = format!(
        "{{oneOf: {members}, discriminator: {{propertyName: t, mapping: {{a: {{oneOf: []}}}}}}}}"
    );
    let spec = format!(
        "{}\ncomponents: {{schemas: {{Pet: {union}}}}}",
        with_paths("")
    );
    assert!(lenient(&spec).unwrap().files["src/types/pet.rs"].contains("untagged::read"));
}

#[test]
fn a_redirect_needs_no_readable_body_even_when_strict() {
    let spec = with_paths("/a: {get: {responses: {'302': {content: {text/event-stream: {}}}}}}");
    let generated = openapi_client_gen::generate("a.yaml", &spec, &Default::default()).unwrap();
    assert!(generated.files["src/operations/get_a.rs"].contains("decode::ignore_body"));
}

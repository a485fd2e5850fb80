//! OpenAPI 3.2. What it sends and reads is tested with the case `openapi-3-2.yaml`.

use crate::{assert_same_crate, report};

fn with_path(path: &str) -> String {
    format!("openapi: 3.2.0\n$self: /a\ninfo: {{title: A}}\npaths: {{/a: {path}}}\n")
}

#[test]
fn a_media_type_may_be_a_reference() {
    let giving = |media| {
        with_path(&format!(
            "{{get: {{responses: {{200: {{content: {{application/json: {media}}}}}}}}}}}"
        ))
    };
    let shared = "components: {mediaTypes: {Count: {schema: {type: integer}}}}";
    assert_same_crate(
        &(giving("{$ref: '#/components/mediaTypes/Count'}") + shared),
        &giving("{schema: {type: integer}}"),
    );
}

#[test]
fn a_query_string_must_refer_to_an_object() {
    let form = "application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Q'}}";
    let path = with_path(&format!(
        "{{get: {{parameters: [{{name: q, in: querystring, content: {{{form}}}}}]}}}}"
    ));
    let with_schema = |schema| format!("{path}components: {{schemas: {{Q: {schema}}}}}");
    for schema in ["{type: string}", "{type: [string, 'null']}", "{}"] {
        assert!(report(&with_schema(schema)).contains("only for an object"));
    }
    crate::generate(&with_schema("{properties: {a: {type: string}}}")).unwrap();
}

#[test]
fn what_has_no_rewrite_is_refused_by_name() {
    for (path, name) in [
        ("{additionalOperations: {POST: {}}}", "the method `POST`"),
        ("{additionalOperations: {Copy: {}}}", "the method `Copy`"),
        (
            "{get: {parameters: [{name: q, in: querystring, content: {application/json: {}}}]}}",
            "`in: querystring`",
        ),
        (
            "{get: {parameters: [{name: q, in: cookie, style: cookie, schema: {}}]}}",
            "the style `cookie`",
        ),
        (
            "{get: {parameters: [{name: q, in: query, schema: {discriminator: {propertyName: t, defaultMapping: A}}}]}}",
            "`defaultMapping`",
        ),
    ] {
        let report = report(&with_path(path));
        assert!(
            report.contains(name) && report.matches("error:").count() == 1,
            "{report}"
        );
    }
}

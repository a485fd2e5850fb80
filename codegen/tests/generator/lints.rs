//! Diagnostics for valid OpenAPI that is probably a mistake.

use openapi_client_gen::Options;

use crate::lenient::lenient;
use crate::{REAL_SPEC, edited, generate};

const HEADER: &str = "openapi: 3.1.0\ninfo: {title: Test, version: '1'}\n";

#[track_caller]
fn collect_warnings(spec: &str) -> Vec<String> {
    let generated = generate(spec).unwrap_or_else(|errors| panic!("{errors}"));
    let warnings = generated.warnings.faults.into_iter();
    warnings.map(|warning| warning.problem).collect()
}

fn build_spec_with_operation(operation: &str) -> String {
    format!("{HEADER}paths: {{/a: {{post: {operation}}}}}")
}

fn build_spec_with_query(name: &str) -> String {
    build_spec_with_operation(&format!(
        "{{parameters: [{{name: '{name}', in: query, schema: {{type: string}}}}]}}"
    ))
}

fn build_spec_with_body(media_type: &str, name: &str) -> String {
    build_spec_with_operation(&format!(
        "{{requestBody: {{content: {{{media_type}: {{schema: {{properties: {{'{name}': {{type: string}}}}}}}}}}}}}}"
    ))
}

#[test]
fn project_spec_has_no_warnings() {
    assert_eq!(collect_warnings(REAL_SPEC), [""; 0]);
}

#[test]
fn unbalanced_brackets_are_an_error_unless_lenient() {
    for name in [
        "updated_at[lte",
        "updated_at]",
        "a]b[",
        "a[b[c]",
        "a[b]]",
        "a[b)",
    ] {
        let expected = format!("the parameter name `{name}` has unbalanced brackets");
        for spec in [
            build_spec_with_query(name),
            build_spec_with_body("application/x-www-form-urlencoded", name),
            build_spec_with_body("multipart/form-data", name),
        ] {
            let errors = generate(&spec).unwrap_err().faults;
            assert_eq!(
                Vec::from_iter(errors.iter().map(|error| &error.problem)),
                [&expected]
            );

            let generated = lenient(&spec).unwrap();
            assert_eq!(generated.operations, 1);
            assert_eq!(generated.warnings.faults[0].problem, expected);
        }
    }
}

#[test]
fn balanced_brackets_and_json_keys_are_accepted() {
    for name in ["ids[]", "a[b][c]", "a[b[c]]", "created<"] {
        assert_eq!(collect_warnings(&build_spec_with_query(name)), [""; 0]);
    }
    let spec = build_spec_with_body("application/json", "a[b");
    assert_eq!(collect_warnings(&spec), [""; 0]);
}

#[test]
fn repeated_enum_value_is_a_warning() {
    let line = "            - pdfs-2024-09-25\n";
    assert_eq!(
        collect_warnings(&edited(line, &line.repeat(2))),
        ["the enum value \"pdfs-2024-09-25\" is listed twice"]
    );
    for (schema, expected) in [
        ("{type: integer, enum: [1, 2, 1]}", Some("1")),
        ("{type: string, enum: [1, '1']}", Some("\"1\"")),
        (
            "{type: [string, 'null'], enum: [a, b, a, null]}",
            Some("\"a\""),
        ),
        ("{type: string, enum: [1.1, 1.10]}", None),
        ("{enum: [1, '1']}", None),
        ("{anyOf: [{enum: [a, b]}, {enum: [b, c]}]}", None),
    ] {
        let spec = format!("{HEADER}components: {{schemas: {{Kind: {schema}}}}}");
        let expected = expected.map(|value| format!("the enum value {value} is listed twice"));
        assert_eq!(collect_warnings(&spec), expected.as_slice(), "{schema}");
    }
}

#[test]
fn empty_server_variable_default_is_a_warning() {
    let expected = "the server variable `stage` has an empty default";
    for (path, variable, is_reported) in [
        ("{stage}", "{default: ''}", true),
        ("{stage}", "{default: v1}", false),
        ("{stage}", "{default: '', enum: ['', beta]}", false),
        ("v1", "{default: ''}", false),
    ] {
        let servers = format!(
            "servers: [{{url: 'https://a.example/{path}', variables: {{stage: {variable}}}}}]"
        );
        for spec in [
            format!("{HEADER}{servers}"),
            build_spec_with_operation(&format!("{{{servers}}}")),
        ] {
            let expected = is_reported.then_some(expected);
            assert_eq!(collect_warnings(&spec), expected.as_slice(), "{spec}");
        }
    }
}

/// A spec in which `count` operations have `header`, and the operation `odd` has only the keys `odd_keys`.
fn build_spec_with_header(header: &str, count: usize, odd_keys: &str) -> String {
    let mut spec = format!(
        "{HEADER}servers: [{{url: 'https://a.example'}}]
security: [{{key: []}}]
components: {{securitySchemes: {{key: {{type: http, scheme: bearer}}}}}}
paths:
  /odd: {{get: {{operationId: odd, {odd_keys}}}}}\n"
    );
    for index in 0..count {
        let parameter = format!("{{name: {header}, in: header, schema: {{type: string}}}}");
        spec += &format!("  /p{index}: {{parameters: [{parameter}], get: {{}}}}\n");
    }
    spec
}

#[test]
fn header_that_only_one_operation_lacks_is_a_warning() {
    assert_eq!(
        collect_warnings(&build_spec_with_header("Api-Version", 3, "")),
        ["`odd` lacks the header parameter `api-version`, which all 3 other operations have"]
    );
}

#[test]
fn header_that_is_probably_absent_on_purpose_is_accepted() {
    let other_case = "parameters: [{name: API-VERSION, in: header, schema: {type: string}}]";
    for spec in [
        build_spec_with_header("Api-Version", 3, other_case),
        build_spec_with_header("Api-Version", 2, ""),
        build_spec_with_header("Api-Version", 3, "") + "  /also-odd: {get: {}}",
        build_spec_with_header("Api-Version", 3, "security: []"),
        build_spec_with_header("Api-Version", 3, "servers: [{url: 'https://b.example'}]"),
        build_spec_with_header("If-Match", 3, ""),
        build_spec_with_header("Idempotency-Key", 3, ""),
    ] {
        assert_eq!(collect_warnings(&spec), [""; 0], "{spec}");
    }
}

#[test]
fn headers_are_not_compared_among_a_subset_of_the_operations() {
    let spec = build_spec_with_header("Api-Version", 3, "") + "  /also-odd: {get: {}}";
    let options = Options {
        only: vec!["/p*".into(), "odd".into()],
        ..Options::default()
    };
    let generated = openapi_client_gen::generate("spec.yaml", &spec, &options).unwrap();
    assert_eq!(generated.operations, 4);
    assert_eq!(generated.warnings.to_string(), "");
}

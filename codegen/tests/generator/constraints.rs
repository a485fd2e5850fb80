//! The constraint tables of a generated crate.

use crate::generate;

/// Returns `checks.rs` without whitespace or trailing commas, for an API that sends `Sent`.
fn generate_tables(schemas: &str) -> String {
    let spec = format!(
        "openapi: 3.1.0
info: {{title: A}}
paths:
  /a:
    post:
      requestBody:
        content: {{application/json: {{schema: {{type: array, items: {{$ref: '@Sent'}}}}}}}}
components: {{schemas: {{{schemas}}}}}"
    );
    let files = generate(&spec.replace('@', "#/components/schemas/"))
        .unwrap()
        .files;
    let code = files.get("src/checks.rs").map_or("", String::as_str);
    let code = String::from_iter(code.split_whitespace());
    code.replace(",)", ")").replace(",]", "]")
}

#[test]
fn omits_bounds_that_no_request_contains() {
    let tables = generate_tables(
        "Sent: {properties: {a: {type: string}}},
         Unsent: {properties: {a: {type: string, maxLength: 1}}}",
    );
    assert_eq!(tables, "");
}

#[test]
fn lists_unconstrained_fields_only_to_exempt_them_from_additional_properties() {
    let properties = "properties: {b: {type: integer, minimum: -1, maximum: 2}, a: {type: string}}";
    let tables = generate_tables(&format!("Sent: {{{properties}}}"));
    let expected = r#"Properties(&[("b",&[Constraint::between(-1,2)])],None)"#;
    assert!(tables.contains(expected), "{tables}");

    let additional = "additionalProperties: {type: string, maxLength: 3}";
    let tables = generate_tables(&format!("Sent: {{{properties}, {additional}}}"));
    let expected = r#"Properties(&[("a",&[]),("b",&[Constraint::between(-1,2)])],Some("#;
    assert!(tables.contains(expected), "{tables}");
}

#[test]
fn identical_subschemas_share_one_table() {
    let tables = generate_tables(
        "Sent: {oneOf: [{properties: {a: {type: string}}}, {properties: {b: {type: string}}}]}",
    );
    assert_eq!(tables.matches("JsonType::String").count(), 1, "{tables}");
    assert!(!tables.contains("SENT_BOUNDS"), "{tables}");
}

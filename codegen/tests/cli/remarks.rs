//! `diff`, on what a spec says and the crate does not act on.

use crate::{Ran, Scratch};

const SPEC: &str = "
openapi: 3.1.0
info: {title: Notes, version: 0.1.0}
servers: [{url: 'https://notes.example'}]
paths:
  /notes:
    post:
      operationId: add
      security: [{oauth: [read]}]
      parameters: [{name: tone, in: query, schema: {type: string}}]
      requestBody:
        content:
          application/json: {schema: {properties: {text: {type: string}}}}
          application/xml: {schema: {$ref: '#/components/schemas/Legacy'}}
      responses:
        '200':
          description: Fine.
          headers: {etag: {schema: {type: string}}}
          content:
            application/json: {schema: {$ref: '#/components/schemas/Note'}}
            application/xml: {schema: {$ref: '#/components/schemas/Note'}}
components:
  securitySchemes:
    oauth:
      type: oauth2
      flows: {implicit: {authorizationUrl: 'https://id.example', scopes: {read: Reads., write: Writes.}}}
  schemas:
    Legacy: {properties: {title: {type: string, maxLength: 5}, next: {$ref: '#/components/schemas/Legacy'}}}
    Note:
      properties:
        size: {type: integer}
        tags: {type: array, items: {type: string}, contains: {enum: [a, b], description: Some.}}
";

#[track_caller]
fn diff(scratch: &Scratch, from: &str, to: &str) -> Ran {
    assert!(SPEC.contains(from), "the spec has no {from:?}");
    scratch.write("spec.yaml", &SPEC.replacen(from, to, 1));
    scratch.run("diff --spec spec.yaml")
}

#[test]
fn every_keyword_that_is_left_to_the_server_is_listed_wherever_it_stands() {
    let scratch = Scratch::with_spec(SPEC).commit();
    for keywords in [
        "not: {required: [a]}",
        "if: {required: [a]}, then: {required: [b]}, else: {required: [c]}",
        "dependentRequired: {a: [b]}",
        "dependentSchemas: {a: {required: [b]}}",
        "propertyNames: {maxLength: 3}",
        "patternProperties: {'^a': {type: string}}",
        "unevaluatedProperties: false",
        "additionalProperties: false",
        "oneOf: [{required: [text]}, {required: [size]}]",
        "contentSchema: {type: object}",
    ] {
        let (keyword, _) = keywords.split_once(':').unwrap();
        let in_body = format!("{{{keywords}, properties: {{text");
        // With it, callers pass the body as one value.
        let code = i32::from(keyword == "patternProperties");
        diff(&scratch, "{properties: {text", &in_body)
            .assert(code, &format!("\nreview: body: added {keyword} "));
        let in_model = format!("    Note:\n      allOf: [{{{keywords}}}]\n");
        diff(&scratch, "    Note:\n", &in_model)
            .assert(0, &format!("\nreview: response 200 body: added {keyword} "));
    }
}

#[test]
fn a_change_within_one_is_listed_once_at_its_place() {
    let scratch = Scratch::with_spec(SPEC).commit();
    for (from, to, line) in [
        (
            "[a, b]",
            "[a]",
            r#"Note.tags: changed contains.enum from ["a","b"] to ["a"]"#,
        ),
        (
            "{type: integer}",
            "{type: integer, multipleOf: 2}",
            "Note.size: added multipleOf 2",
        ),
        (
            "[read]",
            "[read, write]",
            r#"security `oauth`: added scope "write""#,
        ),
        (
            "id.example",
            "login.example",
            "security `oauth`: changed flows.implicit.authorizationUrl",
        ),
        (
            "maxLength: 5",
            "maxLength: 4",
            "Legacy: changed properties.title.maxLength from 5 to 4",
        ),
        (
            "          application/xml: {schema: {$ref: '#/components/schemas/Legacy'}}\n",
            "",
            "body: removed media type `application/xml`",
        ),
        (
            "{etag: {",
            "{etag: {required: true, ",
            "response 200: added header `etag`.required true",
        ),
        (
            "in: query,",
            "in: query, allowEmptyValue: true,",
            "query `tone`: added allowEmptyValue true",
        ),
        (
            "example'}]",
            "example'}, {url: 'https://eu.example'}]",
            "added other server",
        ),
        (
            "{type: string}}]",
            "{type: string, pattern: ^a}}]",
            "query `tone`: added pattern",
        ),
    ] {
        let ran = diff(&scratch, from, to);
        ran.assert(0, &format!("On the wire:\nreview: {line}"));
        ran.assert(0, "\n    in add\n\n1 change since HEAD");
    }
}

#[test]
fn an_object_that_is_spread_over_parameters_has_its_own_keywords_listed() {
    let object = "style: deepObject, schema: {type: object, properties: {a: {type: string}}}";
    let spec = SPEC.replacen("schema: {type: string}", object, 1);
    let scratch = Scratch::with_spec(&spec).commit();
    scratch.edit(
        "spec.yaml",
        "type: object,",
        "type: object, maxProperties: 1,",
    );
    scratch.edit(
        "spec.yaml",
        "{a: {type: string}",
        "{a: {type: string, default: b}",
    );
    let ran = scratch.run("diff --spec spec.yaml");
    ran.assert(0, "review: query `tone`: added maxProperties 1");
    ran.assert(0, "2 changes since HEAD");
}

#[test]
fn prose_order_and_defaults_are_no_change() {
    let scratch = Scratch::with_spec(SPEC).commit();
    for (from, to) in [
        ("Some.", "Any."),
        ("[a, b]", "[b, a]"),
        ("Reads.", "Looks."),
        ("maxLength: 5", "maxLength: 5, title: Title, x-note: 1"),
        ("type: array,", "type: array, uniqueItems: false,"),
        ("{etag: {", "{etag: {description: Its version., "),
    ] {
        diff(&scratch, from, to).assert(0, "the same as at HEAD.");
    }
}

#[test]
fn references_that_form_cycles_out_of_step_come_to_an_end() {
    let scratch = Scratch::with_spec(SPEC).commit();
    let next = "{$ref: '#/components/schemas/Legacy'}}}\n    Note";
    let unrolled = "{properties: {next: {$ref: '#/components/schemas/Legacy'}}}}}\n    Note";
    diff(&scratch, next, unrolled).assert(
        1,
        "review: Legacy: removed properties.next.properties.title",
    );
}

/// `operation` has `HERE` where the old spec has `from`, and the new one `to`.
#[track_caller]
fn assert_listed(operation: &str, from: &str, to: &str, line: &str) {
    let spec = |part| {
        let operation = operation.replace("HERE", part);
        format!(
            "
openapi: 3.2.0
info: {{title: Notes, version: 0.1.0}}
paths: {{/notes: {{post: {{responses: {{'204': {{description: Done.}}}}, {operation}}}}}}}
components:
  securitySchemes:
    oauth: {{type: openIdConnect, openIdConnectUrl: 'https://id.example'}}
    digest: {{type: http, scheme: digest}}
"
        )
    };
    let scratch = Scratch::with_spec(&spec(from)).commit();
    scratch.write("spec.yaml", &spec(to));
    let ran = scratch.run("diff --spec spec.yaml --lenient");
    ran.assert(0, &format!("\nreview: {line}"));
}

#[test]
fn a_keyword_is_listed_where_the_type_has_no_room_for_it() {
    let field = "requestBody: {content: {application/json: {schema: {properties: {a: {HERE}}}}}}";
    for (schema, keyword, line) in [
        ("", "maxItems: 1", "maxItems 1"),
        ("", "required: [id]", r#"required "id""#),
        (
            "additionalProperties: true,",
            "required: [id]",
            r#"required "id""#,
        ),
        (
            "type: object,",
            "propertyNames: false",
            "propertyNames false",
        ),
        (
            "prefixItems: [{}],",
            "additionalItems: false",
            "additionalItems false",
        ),
    ] {
        let line = format!("body.a: added {line}");
        assert_listed(field, schema, &format!("{schema} {keyword}"), &line);
    }

    let files = "requestBody: {content: {multipart/form-data: {schema: {properties: \
                 {a: {type: array, items: {type: string, format: binary}, HERE}}}}}}";
    assert_listed(files, "", "maxItems: 2", "body.a: added maxItems 2");
    let spread = "requestBody: {content: {application/json: {schema: {type: object, properties: {a: {}}, HERE}}}}";
    assert_listed(spread, "", "const: {a: 1}", "body: added enum");
    let header = "parameters: [{name: a, in: header, schema: {type: object}, HERE}]";
    assert_listed(
        header,
        "",
        "explode: true",
        "added parameter header `a`.explode",
    );
}

#[test]
fn what_is_said_of_text_and_bytes_is_listed() {
    let body = "requestBody: {content: {HERE}}";
    for (from, to, line) in [
        (
            "text/plain: {schema: {type: string}}",
            "text/plain: {schema: {type: integer}}",
            "body: added schema",
        ),
        (
            "application/jsonl: {itemSchema: {type: object}}",
            "application/jsonl: {itemSchema: {type: array}}",
            "body: changed itemSchema.type",
        ),
        (
            "image/*: {}",
            "video/*: {}",
            "body: removed media type `image/*`",
        ),
    ] {
        assert_listed(body, from, to, line);
    }
}

#[test]
fn an_encoding_that_is_not_obeyed_is_listed() {
    let body = "requestBody: {content: {multipart/form-data: {encoding: {a: {contentType: 'HERE'}}, \
                schema: {properties: {a: {type: string, format: binary}}}}}}";
    let line = "body.a: changed contentType";
    assert_listed(body, "image/png, image/gif", "image/png, image/jpeg", line);
}

#[test]
fn scopes_count_by_alternative_and_so_do_schemes_that_are_not_sent() {
    let security = "security: [HERE]";
    let line = r#"security `oauth`: added scope "write""#;
    let either = "{oauth: [read]}, {oauth: [write]}";
    assert_listed(security, either, "{oauth: [read, write]}", line);
    let line = r#"security `digest`: removed scheme "digest""#;
    assert_listed(security, "{oauth: []}, {digest: []}", "{oauth: []}", line);
}

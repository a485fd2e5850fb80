//! A Swagger 2.0 document gives the crate that its twin in OpenAPI 3 gives.

use crate::{assert_same_crate, report};

const OLD: &str = "swagger: '2.0'\ninfo: {title: Pets, version: '1'}\n";
const NEW: &str = "openapi: 3.1.0\ninfo: {title: Pets, version: '1'}\n";

#[track_caller]
fn assert_twins(old: &str, new: &str) {
    assert_same_crate(&format!("{OLD}{old}"), &format!("{NEW}{new}"));
}

fn post(operation: &str) -> String {
    format!("paths: {{/a: {{post: {operation}}}}}\n")
}

#[test]
fn the_host_and_its_schemes_become_servers() {
    for (old, url) in [
        (
            "host: a.example\nbasePath: /v1\nschemes: [http, https]",
            "https://a.example/v1",
        ),
        (
            "host: 'a.example:81'\nschemes: [http]",
            "http://a.example:81",
        ),
        ("host: a.example", "https://a.example"),
        ("basePath: /v1\nschemes: [https]", "/v1"),
    ] {
        assert_twins(old, &format!("servers: [{{url: '{url}'}}]"));
    }
    assert_twins(
        &(post("{schemes: [http]}") + "host: a.example"),
        &(post("{servers: [{url: 'http://a.example'}]}") + "servers: [{url: 'https://a.example'}]"),
    );
}

#[test]
fn a_list_is_joined_as_its_collection_format_says() {
    let list = "type: array, items: {type: integer}, maxItems: 3";
    for (place, format, style) in [
        ("query", "", "explode: false"),
        ("query", "collectionFormat: multi", ""),
        ("query", "collectionFormat: ssv", "style: spaceDelimited"),
        ("query", "collectionFormat: pipes", "style: pipeDelimited"),
        ("header", "collectionFormat: csv", ""),
    ] {
        assert_twins(
            &post(&format!(
                "{{parameters: [{{name: q, in: {place}, {list}, {format}}}]}}"
            )),
            &post(&format!(
                "{{parameters: [{{name: q, in: {place}, schema: {{{list}}}, {style}}}]}}"
            )),
        );
    }
}

#[test]
fn form_fields_become_a_form_or_with_a_file_multipart() {
    let fields = "{name: a, in: formData, type: string, required: True, description: The first.},
        {name: b, in: formData, type: array, items: {type: string}}";
    let body = |media_type: &str, more: &str| {
        post(&format!(
            "{{requestBody: {{required: true, content: {{{media_type}: {{encoding: {{b: {{explode: false}}}}, schema: {{required: [a],
            properties: {{a: {{type: string, description: The first.}}, b: {{type: array, items: {{type: string}}}}, {more}}}}}}}}}}}}}"
        ))
    };
    assert_twins(
        &post(&format!("{{parameters: [{fields}]}}")),
        &body("application/x-www-form-urlencoded", ""),
    );
    for media_type in [
        "multipart/form-data",
        "'multipart/form-data; v=2'",
        "'application/x-www-form-urlencoded; charset=utf-8'",
    ] {
        assert_twins(
            &post(&format!(
                "{{consumes: [{media_type}], parameters: [{fields}]}}"
            )),
            &body(media_type, ""),
        );
    }
    assert_twins(
        &(post(&format!(
            "{{parameters: [{fields}, $ref: '#/parameters/F']}}"
        )) + "parameters: {F: {name: f, in: formData, type: file}}"),
        &body("multipart/form-data", "f: {type: string, format: binary}"),
    );
}

#[test]
fn shared_parts_take_the_media_types_of_each_operation() {
    let old = "
consumes: [application/json]
produces: [application/json]
paths:
  /a:
    parameters: [$ref: '#/parameters/Pet', $ref: '#/parameters/Limit']
    post:
      responses: {200: {$ref: '#/responses/Count'}}
    put:
      consumes: [application/merge-patch+json]
      produces: [text/plain]
      responses: {200: {$ref: '#/responses/Count'}, 404: {schema: {$ref: '#/definitions/Pet'}}}
  /b:
    get:
      produces: [application/zip]
      parameters: [$ref: '#/paths/~1a/parameters/1']
      responses: {200: {schema: {type: file}}, 400: {schema: {$ref: '#/responses/Count/schema'}}}
    post: {produces: [application/zip], responses: {200: {}}}
parameters:
  Pet: {name: pet, in: body, required: true, schema: {$ref: '#/definitions/Pet'}}
  Limit: {name: limit, in: query, type: integer, minimum: 1}
responses:
  Count: {schema: {type: integer}, examples: {application/json: 3}}
definitions:
  Pet: {discriminator: kind, required: [kind], properties: {kind: {type: string}}}
  Dog: {allOf: [$ref: '#/definitions/Pet', properties: {name: {type: string, x-nullable: true}}]}";
    let new = "
paths:
  /a:
    parameters: [&limit {name: limit, in: query, schema: {type: integer, minimum: 1}}]
    post:
      requestBody: {required: true, content: {application/json: &pet {schema: {$ref: '#/components/schemas/Pet'}}}}
      responses: {200: {content: {application/json: &count {schema: {type: integer}}}}}
    put:
      requestBody: {required: true, content: {application/merge-patch+json: *pet}}
      responses: {200: {content: {text/plain: *count}}, 404: {content: {application/json: *pet}}}
  /b:
    get:
      parameters: [*limit]
      responses: {200: &zip {content: {application/zip: {}}}, 400: {content: {application/json: *count}}}
    post: {responses: {200: *zip}}
components:
  schemas:
    Pet: {discriminator: {propertyName: kind}, required: [kind], properties: {kind: {type: string}}}
    Dog: {allOf: [$ref: '#/components/schemas/Pet', properties: {name: {type: [string, 'null']}}]}";
    assert_twins(old, new);
}

#[test]
fn security_definitions_become_schemes() {
    let uses = post("{security: [a: [], b: [], c: [read]]}");
    assert_twins(
        &format!(
            "{uses}securityDefinitions: {{a: {{type: basic}}, b: {{type: apiKey, in: header, name: k}},
            c: {{type: oauth2, flow: application, tokenUrl: 'https://a.example/t', scopes: {{read: All.}}}}}}"
        ),
        &format!(
            "{uses}components: {{securitySchemes: {{a: {{type: http, scheme: basic}}, b: {{type: apiKey, in: header, name: k}},
            c: {{type: oauth2, flows: {{clientCredentials: {{tokenUrl: 'https://a.example/t', scopes: {{read: All.}}}}}}}}}}}}"
        ),
    );
}

#[test]
fn a_reference_to_nothing_is_reported_as_it_was_written() {
    let sections = "definitions: {Pet: {}}\nresponses: {Gone: {}}\nparameters: {}";
    for (operation, message) in [
        (
            "responses: {200: {schema: {$ref: '#/definitions/Pets'}}}",
            "no `Pets` in `#/definitions`",
        ),
        (
            "responses: {404: {$ref: '#/responses/Lost'}}",
            "no `Lost` in `#/responses`",
        ),
        (
            "parameters: [{$ref: '#/parameters/page'}]",
            "no `page` in `#/parameters`",
        ),
    ] {
        let spec = format!("{OLD}paths: {{/a: {{get: {{}}, post: {{{operation}}}}}}}\n{sections}");
        let report = report(&spec);
        assert!(
            report.contains(message) && report.matches("error:").count() == 1,
            "{report}"
        );
        assert_eq!(crate::lenient::lenient(&spec).unwrap().operations, 1);
    }
}

#[test]
fn a_parameter_gives_its_rust_keys_to_its_schema() {
    let keys = "type: string, enum: [a, b], x-rust-derives: [PartialOrd]";
    assert_twins(
        &post(&format!("{{parameters: [{{name: q, in: query, {keys}}}]}}")),
        &post(&format!(
            "{{parameters: [{{name: q, in: query, schema: {{{keys}}}}}]}}"
        )),
    );
}

#[test]
fn a_fault_points_at_the_line_that_was_written() {
    let body = "{name: b, in: body, schema: {}}";
    for (parameter, message) in [
        (
            "{name: q, in: query, type: strnig}",
            "did you mean `string`?",
        ),
        ("{name: q, in: query}", "needs a `type`"),
        (
            "{name: q, in: query, type: array, collectionFormat: tsv}",
            "`collectionFormat: tsv`",
        ),
        (
            "{name: q, in: formData, type: string, maxLenght: 3}",
            "did you mean `maxLength`?",
        ),
        ("{name: b, in: body}", "needs a `schema`"),
        (
            "{name: q, in: formData, type: string, required: yes}",
            "`true` or `false`",
        ),
        (&format!("{body}, {body}"), "listed twice"),
        (
            &format!("{body}, {{name: q, in: formData, type: string}}"),
            "both a body and form fields",
        ),
    ] {
        let report = report(&format!(
            "{OLD}{}",
            post(&format!("{{parameters: [\n  {parameter}]}}"))
        ));
        assert!(
            report.contains(message) && report.contains("spec.yaml:4:"),
            "{report}"
        );
    }
    let misspelt = crate::lenient::lenient(&format!("{OLD}host: a.example\nbasepath: /v1"));
    assert!(
        misspelt
            .unwrap_err()
            .to_string()
            .contains("did you mean `basePath`?")
    );
    assert!(report("swagger: '1.2'").contains("2.0 is"));
}

//! What a lenient run mends, and what it must leave out since a guess could change the wire.

use crate::lenient::lenient;
use crate::{assert_same_files, generate, report};

const COMPONENTS: &str = "
components:
  schemas:
    Pet: {properties: {name: {type: string}}}
    Page: {name: page, in: query, schema: {type: integer}}
  responses:
    Found: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}
  parameters:
    Limit: {name: limit, in: query, schema: {type: integer}}
";

fn spec(path: &str, operation: &str) -> String {
    format!(
        "openapi: 3.1.0\ninfo: {{title: A}}\npaths:\n  /ping: {{get: {{}}}}\n  '{path}':\n    post: {{operationId: call, {operation}}}\n"
    )
}

fn parameter(name: &str, place: &str, json_type: &str) -> String {
    format!(
        "parameters: [{{name: {name}, in: {place}, required: true, schema: {{type: {json_type}}}}}]"
    )
}

fn giving(schema: &str) -> String {
    format!("responses: {{200: {{content: {{application/json: {{schema: {schema}}}}}}}}}")
}

#[track_caller]
fn assert_mended(broken: &str, meant: &str, help: &str) {
    let mended = lenient(broken).unwrap();
    assert!(
        mended.warnings.to_string().contains(help),
        "{}",
        mended.warnings
    );
    assert_same_files(&mended, &lenient(meant).unwrap());
    assert!(report(broken).contains(help), "{}", report(broken));
}

#[test]
fn a_reference_to_the_wrong_section_is_read_as_what_it_stands_for() {
    let pet = "{$ref: '#/components/schemas/Pet'}";
    let body = format!("requestBody: {{content: {{application/json: {{schema: {pet}}}}}}}");
    for (broken, meant, help) in [
        (
            giving("{$ref: '#/components/responses/Found'}"),
            giving(pet),
            "refer to `#/components/responses/Found/content/application~1json/schema`",
        ),
        (
            giving("{$ref: '#/components/responses/Pet'}"),
            giving(pet),
            "refer to `#/components/schemas/Pet`",
        ),
        (
            giving("{$ref: '#/components/parameters/Limit'}"),
            giving("{type: integer}"),
            "Limit/schema`",
        ),
        (
            format!("responses: {{200: {pet}}}"),
            giving(pet),
            "put the reference under `content",
        ),
        (
            format!("requestBody: {pet}"),
            body.clone(),
            "put the reference under `content",
        ),
        (
            "requestBody: {$ref: '#/components/responses/Found'}".into(),
            body,
            "write it under `#/components/requestBodies/Found`",
        ),
        (
            "parameters: [$ref: '#/components/schemas/Page']".into(),
            "parameters: [{name: page, in: query, schema: {type: integer}}]".into(),
            "write it under",
        ),
    ] {
        let [broken, meant] = [broken, meant].map(|operation| spec("/a", &operation) + COMPONENTS);
        assert_mended(&broken, &meant, help);
    }
}

#[test]
fn placeholders_and_parameters_are_made_to_match() {
    let id = |place, json_type| parameter("id", place, json_type);
    let optional = "parameters: [{name: id, in: query, schema: {type: string}}]";
    for (broken, meant, help) in [
        (
            spec("/a/{id}", ""),
            spec("/a/{id}", &id("path", "string")),
            "add a parameter with `name: id`",
        ),
        (
            spec("/a", &id("path", "string")),
            spec("/a", ""),
            "remove the parameter",
        ),
        (
            spec("/a?v=1&id={id}", ""),
            spec("/a?v=1", &id("query", "string")),
            "`in: query`",
        ),
        (
            spec("/a?id={id}", &id("query", "integer")),
            spec("/a", &id("query", "integer")),
            "`in: query`",
        ),
        (
            spec("/a?id={id}", &id("path", "integer")),
            spec("/a", &id("query", "integer")),
            "`in: query`",
        ),
        (spec("/a{?id}", ""), spec("/a", optional), "`in: query`"),
    ] {
        assert_mended(&broken, &meant, help);
    }
}

#[test]
fn what_can_never_be_sent_is_dropped() {
    let nameless = "parameters: [{name: '', in: query, schema: {}}]";
    assert_mended(&spec("/a", nameless), &spec("/a", ""), "remove it");
    assert_mended(
        &spec("/a", "requestBody: {content: {}}"),
        &spec("/a", ""),
        "remove the body",
    );
}

#[test]
fn a_mistake_that_could_change_the_wire_costs_its_operation() {
    let list = "name: q, in: query, schema: {type: array, items: {}}";
    for (path, operation) in [
        ("/a", "$ref: '#/nothing'".to_owned()),
        ("/a", "$ref: other.yaml".into()),
        ("/a", "body: {type: string}".into()),
        ("/a", "input: [{name: q, in: query}]".into()),
        ("/a", "security: null".into()),
        ("/a", "properties: {name: {}}".into()),
        ("/a", "requestBody: {requried: true, content: {application/json: {}}}".into()),
        ("/a", "responses: {200: {schema: {type: string}}}".into()),
        ("/a", "responses: {200: {contnet: {text/plain: {}}}}".into()),
        ("/a", "requestBody: {content: {application/json: {$ref: '#/nothing'}}}".into()),
        ("/a", "requestBody: {content: {multipart/form-data: {shcema: {}}}}".into()),
        ("/a", "requestBody: {content: {multipart/form-data: {schema: {properties: {f: {type: string, fromat: binary}}}}}}".into()),
        ("/a", giving("{oneOf: [{}], discriminator: {propertyName: t, maping: {}}}")),
        ("/a", format!("parameters: [{{{list}, collectionFormat: csv}}]")),
        ("/a", format!("parameters: [{{{list}}}, {{{list}, explode: false}}]")),
        ("/a", parameter("q\u{200b}", "query", "string")),
        ("/a", format!("parameters: [{{{list}, allowreserved: true}}]")),
        ("/a", "headers: {X-Version: '2'}".into()),
        ("/a/:id", parameter("id", "path", "string")),
        ("/a/:petId", parameter("id", "path", "string")),
        ("/a/<int:id>", parameter("id", "path", "string")),
        ("/a/$id.json", parameter("id", "path", "string")),
        ("/a/%7Bid%7D", parameter("id", "path", "string")),
        ("/a/id", parameter("id", "path", "string")),
        ("/a/*", parameter("id", "path", "string")),
        ("/a/{+rest}", String::new()),
        ("/a?q=tag:{tag}", String::new()),
        ("/a/{id}?id={id}", parameter("id", "path", "string")),
    ] {
        let generated = lenient(&spec(path, &operation)).unwrap();
        let left_out: Vec<_> = generated.left_out.iter().map(|operation| &operation.path).collect();
        assert_eq!(left_out, [path], "{operation}");
        assert_eq!(generated.operations, 1);
    }
}

#[test]
fn an_unknown_verb_is_listed_and_costs_no_other() {
    let spec = spec("/a", "") + "    purge: {responses: {}}\n    DELETE: {}\n    owner: me";
    let generated = lenient(&spec).unwrap();
    let left_out: Vec<_> = generated
        .left_out
        .iter()
        .map(|operation| &operation.method)
        .collect();
    assert_eq!(left_out, ["PURGE", "DELETE"]);
    assert_eq!(generated.operations, 2);
    assert!(report(&spec).contains("did you mean `delete`?"));
}

#[test]
fn a_name_is_not_sent_in_place_of_a_tag_that_maps_to_nothing() {
    for target in ["'#/components/schemas/Pte'", "./Pet.yaml"] {
        let union = format!(
            "{{oneOf: [$ref: '#/components/schemas/Pet', type: object], discriminator: {{propertyName: name, mapping: {{p: {target}}}}}}}"
        );
        let spec = spec(
            "/a",
            &giving(&union.replace("type: object", "{properties: {name: {const: x}}}")),
        ) + COMPONENTS;
        assert!(generate(&spec).is_err());
        let files = lenient(&spec).unwrap().files;
        assert!(!files["src/types/call_response.rs"].contains("\"Pet\""));
    }
}

//! `diff`, on paging, streams, credentials and the other parts of a crate that only some specs have.

use crate::{Ran, Scratch};

const SPEC: &str = "
openapi: 3.1.0
info: {title: Books, version: 0.1.0}
paths:
  /books:
    get:
      operationId: list
      security: [{key: [], app: []}]
      x-rust-paging: {items: books, page: page}
      parameters:
        - {name: page, in: query, schema: {type: integer}}
        - {name: shelf, in: cookie, schema: {type: string}}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema:
                required: [note]
                properties:
                  books: {type: array, items: {type: string}}
                  note: {type: [string, 'null']}
    post:
      operationId: write
      security: [{oauth: [write]}]
      parameters: [{name: once, in: header, x-rust-idempotency-key: true, schema: {type: string}}]
      requestBody:
        content:
          application/json:
            schema:
              properties:
                year: {anyOf: [{type: integer, maximum: 99}, {type: integer, minimum: 1900}, {type: string}]}
      responses:
        '200':
          description: Its words.
          content:
            text/event-stream:
              x-rust-final-marker: END
              schema: {$ref: '#/components/schemas/Word'}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-key}
    app: {type: apiKey, in: cookie, name: app}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {write: Writes.}}}}
  schemas:
    Word: {required: [text], properties: {text: {type: string}}}
";

#[track_caller]
fn diff(scratch: &Scratch, from: &str, to: &str) -> Ran {
    assert!(SPEC.contains(from), "the spec has no {from:?}");
    scratch.write("spec.yaml", &SPEC.replacen(from, to, 1));
    scratch.run("diff --spec spec.yaml")
}

#[test]
fn a_change_to_each_is_a_break_on_the_wire() {
    let scratch = Scratch::with_spec(SPEC).commit();
    for (from, to, line) in [
        (
            "page: page}",
            "offset: page}",
            "x-rust-paging: changed style from by the page number",
        ),
        (
            "shelf, in: cookie",
            "shelf, in: query",
            "cookie `shelf`: changed in from cookie to query",
        ),
        (
            "name: app}",
            "name: App}",
            "changed security from [cookie `app` with header `x-key`]",
        ),
        (
            "[{oauth: [write]}]",
            "[{oauth: [write], key: []}]",
            "changed security from [bearer] to [bearer with",
        ),
        (
            "/token",
            "/tokens",
            "credential `oauth_credential`: changed tokenUrl from /token to /tokens",
        ),
        (
            "x-rust-idempotency-key: true, ",
            "",
            "removed x-rust-idempotency-key once",
        ),
        (
            "END",
            "DONE",
            "response 200 events: changed final marker from END to DONE",
        ),
        (
            "text/event-stream",
            "application/jsonl",
            "response 200 events: changed media type",
        ),
        (
            "minimum: 1900",
            "minimum: 1950",
            "body.year(int64): changed minimum from 1900 to 1950",
        ),
    ] {
        diff(&scratch, from, to).assert(1, &format!("\nbreaking: {line}"));
    }
}

#[test]
fn events_are_compared_as_types_and_only_so() {
    let scratch = Scratch::with_spec(SPEC).commit();
    diff(&scratch, "Word: {required: [text], ", "Word: {").assert(
        1,
        "On the wire:\nbreaking: Word.text: changed required from true to false\n    in write\n    \
         breaks the old crate against the new server\n\n",
    );
}

#[test]
fn a_response_field_that_may_be_null_may_be_missing_too() {
    let scratch = Scratch::with_spec(SPEC).commit();
    diff(&scratch, "required: [note]", "required: []").assert(
        0,
        "compatible: response 200 body.note: changed required from true to false",
    );
}

#[test]
fn own_types_derives_and_modules_are_changes_in_rust_alone() {
    let own = [
        (
            "x-rust-formats: {ipv4: std::net::Ipv4Addr}\n",
            "changed types::Word.text",
        ),
        ("x-rust-derives: [Eq]\n", "Eq"),
        ("x-rust-crate: {modules: [ext]}\n", "removed ext"),
    ];
    let plain = SPEC.replace("text: {type: string}", "text: {type: string, format: ipv4}");
    for (key, line) in own {
        let scratch = Scratch::with_spec(&format!("{plain}{key}")).commit();
        scratch.write("spec.yaml", &plain);
        let ran = scratch.run("diff --spec spec.yaml");
        ran.assert(1, line);
        assert!(!ran.output.contains("On the wire"), "{ran:?}");
    }
}

#[test]
fn another_major_version_of_a_dependency_whose_type_is_public_breaks() {
    let spec = SPEC.replace("text: {type: string}", "text: {type: string, format: uuid}")
        + "x-rust-formats: {uuid: uuid::Uuid}\nx-rust-crate: {dependencies: {uuid: {version: '1'}}}\n";
    let scratch = Scratch::with_spec(&spec).commit();
    for (version, code, line) in [
        ("'1.8'", 0, "the same"),
        ("'2'", 1, "changed the public dependency uuid"),
    ] {
        scratch.write("spec.yaml", &spec.replace("'1'", version));
        scratch.run("diff --spec spec.yaml").assert(code, line);
    }
}

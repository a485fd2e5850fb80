//! `diff`, on optional response fields that are removed or renamed.

use crate::Scratch;

/// Each field whose name starts with `in_` is optional, and is in another kind of location.
const SPEC: &str = "
openapi: 3.1.0
info: {title: Jobs, version: 0.1.0}
paths:
  /jobs:
    get:
      operationId: get_job
      responses:
        '200':
          description: A job.
          content: {application/json: {schema: {$ref: '#/components/schemas/Job'}}}
        '404':
          description: No job.
          content: {application/json: {schema: {properties: {id: {type: string}, in_error: {type: string}}}}}
  /events:
    get:
      operationId: watch
      responses:
        '200':
          description: Events.
          content:
            text/event-stream: {schema: {properties: {id: {type: string}, in_event: {type: string}}}}
components:
  schemas:
    Base: {properties: {id: {type: string}, in_all_of: {type: string}}}
    Started: {required: [kind], properties: {kind: {const: started}, in_tagged_member: {type: string}}}
    Ended: {required: [kind], properties: {kind: {const: ended}}}
    Job:
      allOf: [{$ref: '#/components/schemas/Base'}]
      properties:
        in_top_level: {type: string}
        in_nullable: {type: [string, 'null']}
        owner: {properties: {team: {properties: {id: {type: string}, in_nested: {type: string}}}}}
        steps: {type: array, items: {properties: {id: {type: string}, in_array: {type: string}}}}
        labels: {additionalProperties: {properties: {id: {type: string}, in_map: {type: string}}}}
        state:
          discriminator: {propertyName: kind}
          oneOf: [{$ref: '#/components/schemas/Started'}, {$ref: '#/components/schemas/Ended'}]
        result:
          oneOf: [{type: string}, {properties: {id: {type: string}, in_untagged_member: {type: string}}}]
";

#[test]
fn removing_or_renaming_an_optional_field_breaks_the_old_crate_everywhere() {
    let scratch = Scratch::with_spec(SPEC).commit();
    let words = SPEC.split([' ', ':']);
    let fields: Vec<_> = words.filter(|word| word.starts_with("in_")).collect();
    assert_eq!(fields.len(), 10);
    for field in fields {
        let declaration = format!("{field}: {{");
        for (replacement, expected) in [
            ("renamed: {".to_owned(), &["old_crate"][..]),
            (format!("{field}: {{writeOnly: true, "), &["old_crate"]),
            (
                format!("renamed: {{x-rust-name: {field}, "),
                &["new_crate", "old_crate"],
            ),
        ] {
            scratch.write("spec.yaml", &SPEC.replace(&declaration, &replacement));
            assert_eq!(
                scratch.find_affected_clients(),
                expected,
                "{field} to {replacement}"
            );
        }
    }
}

#[test]
fn removed_optional_field_is_listed_as_breaking() {
    let scratch = Scratch::with_spec(SPEC).commit();
    scratch.edit("spec.yaml", "        in_top_level: {type: string}\n", "");
    scratch.run("diff --spec spec.yaml").assert(
        1,
        "breaking: Job: removed field `in_top_level` (optional string)
    in get_job
    breaks the old crate against the new server\n",
    );
}

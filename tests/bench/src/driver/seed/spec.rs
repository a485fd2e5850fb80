//! An OpenAPI document shaped like a cloud vendor's, in the part of 3.0 that stock progenitor takes.
//!
//! Each resource has six operations, a model, bodies to create and update it, a page, enums and
//! nested settings. Half of the resources also have a tagged union.

use std::ops::Range;

use serde_json::{Map, Value, json};

use super::Random;

const OPERATIONS_PER_RESOURCE: usize = 6;
const AREAS: [&str; 5] = ["Project", "Billing", "Network", "Storage", "Support"];
const NOUNS: [&str; 10] = [
    "Account",
    "Gateway",
    "Invoice",
    "Volume",
    "Snapshot",
    "Ticket",
    "Router",
    "Webhook",
    "Report",
    "Certificate",
];
const FIELDS: &str = "display_name summary region zone capacity quota priority owner_id parent_id \
    external_id hostname address port protocol currency amount balance expires_at started_at \
    finished_at last_seen_at enabled visibility retention interval timeout attempts threshold \
    checksum version channel locale contact_email callback_url reason notes weight tier origin";
const VALUES: &str = "pending creating running stopping stopped failed archived suspended draft \
    active expired migrating degraded standard premium internal public private";
const KINDS: &str = "manual schedule image upload clone import webhook policy";

/// The later revision gives every fifth model a new field, as a release of an API might.
#[derive(Clone, Copy, PartialEq)]
pub enum Revision {
    First,
    Later,
}

/// Indented JSON, as vendors publish it.
pub fn spec(operations: usize, revision: Revision) -> String {
    format!("{:#}\n", document(operations, 0, revision))
}

/// With models that no operation uses, up to this many schemas. It is compact, to stay within the limit on size.
pub fn spec_with_schemas(operations: usize, schemas: usize) -> String {
    document(operations, schemas, Revision::First).to_string()
}

fn document(operations: usize, fewest_schemas: usize, revision: Revision) -> Value {
    let mut builder = SpecBuilder {
        random: Random::new(),
        schemas: Map::new(),
        paths: Map::new(),
    };
    builder.add_shared_schemas();
    for index in 0..operations / OPERATIONS_PER_RESOURCE {
        let (area, noun) = (
            AREAS[index / NOUNS.len() % AREAS.len()],
            NOUNS[index % NOUNS.len()],
        );
        let noun = match index / (NOUNS.len() * AREAS.len()) {
            0 => noun.to_owned(),
            round => format!("{noun}{round}"),
        };
        let model = format!("{area}{noun}");
        builder.add_models(&model);
        builder.add_operations(&model, &area.to_lowercase(), &noun.to_lowercase());
        if revision == Revision::Later && index % 5 == 0 {
            builder.schemas[&model]["properties"]["added_later"] = json!({ "type": "string" });
        }
    }
    while builder.schemas.len() < fewest_schemas {
        builder.add_models(&format!("Spare{}", builder.schemas.len()));
    }
    json!({
        "openapi": "3.0.3",
        "info": { "title": "Seeded Cloud", "version": "1.0.0" },
        "servers": [{ "url": "https://api.example.com" }],
        "security": [{ "bearer": [] }],
        "paths": builder.paths,
        "components": {
            "schemas": builder.schemas,
            "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } },
            "responses": { "Error": response("Failure") },
        },
    })
}

struct SpecBuilder {
    random: Random,
    schemas: Map<String, Value>,
    paths: Map<String, Value>,
}

impl SpecBuilder {
    fn add_shared_schemas(&mut self) {
        let failure = json!({
            "type": "object",
            "required": ["message", "request_id"],
            "properties": {
                "code": { "type": "string" },
                "message": { "type": "string" },
                "request_id": { "type": "string" },
            },
        });
        self.add_schema("Failure", failure);
        self.add_schema(
            "SortOrder",
            json!({ "type": "string", "enum": ["ascending", "descending"] }),
        );
        for name in ["Principal", "Location", "Money", "Period"] {
            let object = self.object(3..7);
            self.add_schema(name, object);
        }
    }

    fn add_models(&mut self, name: &str) {
        let values = self.random.pick_several(VALUES, 3..9);
        let state = self.add_schema(
            &format!("{name}State"),
            json!({ "type": "string", "enum": values }),
        );
        let settings = self.object(3..9);
        let settings = self.add_schema(&format!("{name}Settings"), settings);

        let mut create = self.object(4..14);
        create["properties"]["settings"] = settings;
        if self.random.percent(50) {
            let union = self.union();
            create["properties"]["source"] = self.add_schema(&format!("{name}Source"), union);
        }
        let mut update = create.clone();
        update
            .as_object_mut()
            .expect("a schema is an object")
            .remove("required");

        let mut model = create.clone();
        let time = json!({ "type": "string", "format": "date-time" });
        require(&mut model, "id", json!({ "type": "string" }));
        require(&mut model, "state", state);
        require(&mut model, "created_at", time.clone());
        require(&mut model, "updated_at", time);
        model["properties"]["created_by"] = reference("Principal");
        let model = self.add_schema(name, model);
        let page = json!({
            "type": "object",
            "required": ["items"],
            "properties": {
                "items": { "type": "array", "items": model },
                "next_page": { "type": "string", "nullable": true },
            },
        });
        let action = self.object(2..5);
        self.add_schema(&format!("{name}Page"), page);
        self.add_schema(&format!("{name}Create"), create);
        self.add_schema(&format!("{name}Update"), update);
        self.add_schema(&format!("{name}Transfer"), action);
    }

    fn add_operations(&mut self, model: &str, area: &str, noun: &str) {
        let id = |verb: &str| format!("{verb}_{area}_{noun}");
        let in_path =
            json!({ "name": "id", "in": "path", "required": true, "schema": { "type": "string" } });
        let project = self.query("project", json!({ "type": "string" }));
        let on_collection = vec![project.clone()];
        let on_item = vec![in_path, project.clone()];
        let filters = vec![
            project,
            self.query(
                "limit",
                json!({ "type": "integer", "format": "int32", "maximum": 500 }),
            ),
            self.query("page_token", json!({ "type": "string" })),
            self.query("order", reference("SortOrder")),
            self.query("state", reference(&format!("{model}State"))),
        ];

        let list = self.operation(id("list"), filters, Some(&format!("{model}Page")));
        let create = self.operation(id("create"), on_collection, Some(model));
        let get = self.operation(id("get"), on_item.clone(), Some(model));
        let update = self.operation(id("update"), on_item.clone(), Some(model));
        let transfer = self.operation(id("transfer"), on_item.clone(), Some(model));
        let delete = self.operation(id("delete"), on_item, None);
        let with_body = |mut operation: Value, suffix: &str| {
            let content = content(&format!("{model}{suffix}"));
            operation["requestBody"] = json!({ "required": true, "content": content });
            operation
        };
        let path = format!("/v1/{area}/{noun}s");
        self.paths.extend([
            (
                path.clone(),
                json!({ "get": list, "post": with_body(create, "Create") }),
            ),
            (
                format!("{path}/{{id}}"),
                json!({ "get": get, "put": with_body(update, "Update"), "delete": delete }),
            ),
            (
                format!("{path}/{{id}}/transfer"),
                json!({ "post": with_body(transfer, "Transfer") }),
            ),
        ]);
    }

    fn operation(&mut self, id: String, parameters: Vec<Value>, returns: Option<&str>) -> Value {
        let failure = json!({ "$ref": "#/components/responses/Error" });
        let mut responses = json!({ "4XX": failure, "5XX": failure });
        match returns {
            Some(schema) => responses["200"] = response(schema),
            None => responses["204"] = json!({ "description": "It is done." }),
        }
        json!({
            "operationId": id,
            "summary": self.random.sentence(20..60),
            "description": self.random.sentence(100..600),
            "parameters": parameters,
            "responses": responses,
        })
    }

    fn query(&mut self, name: &str, schema: Value) -> Value {
        let description = self.random.sentence(30..120);
        json!({ "name": name, "in": "query", "description": description, "schema": schema })
    }

    /// Returns a reference to it.
    fn add_schema(&mut self, name: &str, mut schema: Value) -> Value {
        schema["description"] = json!(self.random.sentence(40..200));
        self.schemas.insert(name.to_owned(), schema);
        reference(name)
    }

    fn union(&mut self) -> Value {
        let mut members = Vec::new();
        for kind in self.random.pick_several(KINDS, 2..6) {
            let mut member = self.object(1..5);
            require(
                &mut member,
                "type",
                json!({ "type": "string", "enum": [kind] }),
            );
            members.push(member);
        }
        json!({ "oneOf": members })
    }

    fn object(&mut self, fields: Range<usize>) -> Value {
        let mut object = json!({ "type": "object", "properties": {}, "required": [] });
        for (index, name) in self
            .random
            .pick_several(FIELDS, fields)
            .into_iter()
            .enumerate()
        {
            let mut field = self.field();
            let is_reference = field.get("$ref").is_some();
            if !is_reference {
                field["description"] = json!(self.random.sentence(30..200));
            }
            // OpenAPI 3.0 does not allow an empty `required`.
            if index == 0 || self.random.percent(40) {
                require(&mut object, name, field);
                continue;
            }
            if !is_reference && self.random.percent(30) {
                field["nullable"] = json!(true);
            }
            object["properties"][name] = field;
        }
        object
    }

    fn field(&mut self) -> Value {
        let shared = self.random.pick("Principal Location Money Period");
        match self.random.number(0..100) {
            0..12 if self.schemas.contains_key(shared) => reference(shared),
            12..17 if self.schemas.contains_key(shared) => {
                json!({ "type": "array", "items": reference(shared) })
            }
            17..29 => json!({ "type": "integer", "format": self.random.pick("int32 int64") }),
            29..39 => json!({ "type": "boolean" }),
            39..47 => json!({ "type": "string", "format": "date-time" }),
            47..53 => json!({ "type": "array", "items": { "type": "string" } }),
            53..56 => json!({ "type": "number", "format": "double" }),
            56..59 => json!({ "type": "object", "additionalProperties": { "type": "string" } }),
            59..62 => json!({ "type": "string", "enum": self.random.pick_several(VALUES, 2..6) }),
            62..64 => json!({ "type": "string", "maxLength": 255 }),
            _ => json!({ "type": "string" }),
        }
    }
}

fn require(object: &mut Value, name: &str, schema: Value) {
    object["properties"][name] = schema;
    let required = object["required"].as_array_mut();
    required
        .expect("the object lists what it requires")
        .push(json!(name));
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

fn content(schema: &str) -> Value {
    json!({ "application/json": { "schema": reference(schema) } })
}

fn response(schema: &str) -> Value {
    json!({ "description": format!("The {schema}."), "content": content(schema) })
}

//! What schemas resolve to, without writing or compiling a crate.

use crate::SourceFile;
use crate::ir::{Api, Constraint, JsonType, Kind, Limit, Model, Presence, Shape, Type};
use crate::pipeline::{Options, resolve};
use crate::spec::files::NoFiles;

/// The API of a document with these named schemas, of which `Sent` is a request's body if it is there.
fn api(schemas: &str) -> Api {
    let mut spec = "openapi: 3.1.0\ninfo: {title: T, version: 1.0.0}\n".to_owned();
    if schemas.contains("Sent:") {
        spec += "paths: {/a: {post: {requestBody: {content: {application/json: \
                 {schema: {type: array, items: {$ref: '@Sent'}}}}}}}}\n";
    }
    spec += &format!("components: {{schemas: {{{schemas}}}}}");
    let spec = spec.replace('@', "#/components/schemas/");
    let spec = SourceFile {
        name: "spec.yaml".into(),
        text: spec,
    };
    match resolve(&spec, &[], &mut NoFiles, &Options::default()) {
        Ok(resolved) => resolved.api,
        Err(rejected) => panic!("{rejected}"),
    }
}

fn model<'a>(api: &'a Api, name: &str) -> &'a Model {
    let found = api.models.iter().find(|model| model.name == name);
    found.unwrap_or_else(|| panic!("there is no model `{name}`"))
}

fn label(api: &Api, ty: &Type) -> String {
    let null = if ty.nullable { "?" } else { "" };
    super::type_label(&api.models, ty) + null
}

/// A model in one line.
fn summary(api: &Api, name: &str) -> String {
    let mut parts = Vec::new();
    let head = match &model(api, name).kind {
        Kind::Struct { fields, .. } => {
            for field in fields {
                parts.push(format!("{}: {}", field.name, label(api, &field.ty)));
            }
            "struct".to_owned()
        }
        Kind::Enum(values) => {
            parts.extend(values.iter().map(|value| value.name.clone()));
            "enum".to_owned()
        }
        Kind::Union { tag, variants } => {
            for variant in variants {
                parts.push(format!("{}({})", variant.name, label(api, &variant.ty)));
            }
            tag.as_ref()
                .map_or("union".to_owned(), |tag| format!("union by {tag}"))
        }
        Kind::Id => "id".to_owned(),
        Kind::Alias(ty) => format!("alias of {}", label(api, ty)),
        Kind::Wrapper(ty) => format!("wrapper of {}", label(api, ty)),
    };
    format!("{head} {}", parts.join(", ")).trim_end().to_owned()
}

#[test]
fn a_property_gets_the_type_that_its_keywords_state_or_imply() {
    for (schema, expected) in [
        ("{}", "Json"),
        ("{type: [string, 'null']}", "String?"),
        ("{format: date-time}", "Time"),
        ("{enum: [1, 2]}", "Integer"),
        ("{enum: [1, 2.5]}", "Number"),
        ("{items: {type: boolean}}", "BooleanList"),
        ("{additionalProperties: {type: number}}", "NumberMap"),
        ("{prefixItems: [{type: string}]}", "JsonList"),
        ("{type: integer, format: uint8}", "Uint8"),
        ("{type: integer, format: int8, maximum: 300}", "Integer"),
        ("{type: integer, minimum: 0, maximum: 1e19}", "Uint64"),
        ("{allOf: [{type: number}, {type: integer}]}", "Integer"),
        ("{oneOf: [{type: boolean}, {type: 'null'}]}", "Boolean?"),
        (
            "{anyOf: [{type: string}, {type: string, format: date}]}",
            "String",
        ),
        (
            "{type: string, anyOf: [{minLength: 2}, {pattern: a}]}",
            "String",
        ),
    ] {
        let api = api(&format!("A: {{properties: {{a: {schema}}}}}"));
        assert_eq!(
            summary(&api, "A"),
            format!("struct a: {expected}"),
            "{schema}"
        );
    }
}

#[test]
fn a_named_schema_gets_the_kind_of_model_that_it_needs() {
    for (schema, expected) in [
        ("{type: string}", "id"),
        ("{type: string, format: date}", "alias of Date"),
        (
            "{enum: [a, b], x-rust-variants: {b: Other}}",
            "enum A, Other",
        ),
        ("{anyOf: [{type: string}, {const: a}]}", "enum A"),
        ("{items: {$ref: '@A'}}", "wrapper of AList"),
        (
            "{$ref: '@Base', description: Another name}",
            "alias of Base",
        ),
        (
            "{type: [integer, string]}",
            "union Integer(Integer), String(String)",
        ),
        (
            "{allOf: [{$ref: '@Base'}, {properties: {next: {$ref: '@A'}}}]}",
            "struct id: String, next: A",
        ),
    ] {
        let api = api(&format!(
            "A: {schema}, Base: {{properties: {{id: {{type: string}}}}}}"
        ));
        assert_eq!(summary(&api, "A"), expected, "{schema}");
    }
}

#[test]
fn a_tag_is_stated_inherited_or_implied() {
    let api = api("
        Pet: {properties: {kind: {type: string}}, discriminator: {propertyName: kind}},
        Cat: {allOf: [{$ref: '@Pet'}, {properties: {lives: {type: integer}}}]},
        Dog: {allOf: [{$ref: '@Pet'}, {properties: {bark: {type: string}}}]},
        Inherited: {oneOf: [{$ref: '@Dog'}, {$ref: '@Cat'}]},
        Mapped: {oneOf: [{$ref: '@Cat'}], discriminator: {propertyName: kind, mapping: {c: Cat}}},
        Implied: {oneOf: [
            {required: [is], properties: {is: {const: up}}},
            {required: [is], properties: {is: {const: down}}}]}");
    assert_eq!(summary(&api, "Pet"), "union by kind Cat(Cat), Dog(Dog)");
    assert_eq!(
        summary(&api, "Inherited"),
        "union by kind Dog(Dog), Cat(Cat)"
    );
    assert_eq!(summary(&api, "Mapped"), "union by kind C(Cat)");
    assert_eq!(
        summary(&api, "Implied"),
        "union by is Up(ImpliedUp), Down(ImpliedDown)"
    );
}

#[test]
fn presence_depends_on_the_direction() {
    let object = "{required: [id, kind], properties: {
        id: {type: string, readOnly: true},
        kind: {const: a},
        note: {type: [string, 'null']},
        tags: {items: {}, default: []}}}";
    let api = api(&format!("Sent: {object}, Received: {object}"));
    let presences = |name| -> Vec<_> {
        let fields = model(&api, name).fields().iter();
        fields.map(|field| field.presence.clone()).collect()
    };
    use Presence::{Fixed, Optional, OrEmpty, Patch, Required};
    assert_eq!(
        presences("Sent"),
        [Optional, Fixed("a".into()), Patch, Optional]
    );
    assert_eq!(
        presences("Received"),
        [Required, Fixed("a".into()), Optional, OrEmpty]
    );
}

#[test]
fn the_bounds_of_every_part_apply() {
    let api = api("
        Name: {type: string, maxLength: 9},
        A: {properties: {a: {$ref: '@Name', minLength: 2, minimum: 1}}}");
    let ty = &model(&api, "A").fields()[0].ty;
    assert!(matches!(ty.shape, Shape::Model(id) if api.models[id].name == "Name"));
    let characters = |min, max| Limit::Characters { min, max };
    assert_eq!(ty.bounds, [characters(2, None), characters(0, Some(9))]);
}

#[test]
fn only_members_of_one_json_type_need_constraints() {
    let api = api("A: {oneOf: [{type: boolean}, {type: integer}, {type: number}]}");
    let Kind::Union { variants, .. } = &model(&api, "A").kind else {
        panic!("`A` is no union");
    };
    let counts: Vec<_> = variants
        .iter()
        .map(|variant| variant.schema_ids.len())
        .collect();
    assert_eq!(counts, [0, 1, 1]);
    assert!(matches!(
        api.union_schemas[variants[1].schema_ids[0]][..],
        [
            Constraint::Nullable(false),
            Constraint::Type(JsonType::Integer)
        ]
    ));
}

//! Different spellings of one API give the same bytes.

use crate::{REAL_SPEC, cases, edited};

fn assert_same(one: &str, other: &str) {
    let [one, other] = [one, other].map(|spec| {
        crate::generate(spec)
            .unwrap_or_else(|report| panic!("{report}"))
            .files
    });
    assert!(one.keys().eq(other.keys()));
    one.values()
        .zip(other.values())
        .for_each(|(one, other)| assert_eq!(one, other));
}

fn case(name: &str) -> String {
    std::fs::read_to_string(cases("accept").join(name)).unwrap()
}

#[test]
fn as_editors_save_it() {
    let marked = case("byte-order-mark-crlf.yaml");
    assert_same(&marked, &marked.replace(['\u{feff}', '\r'], ""));
    assert_same(
        REAL_SPEC,
        &format!("\u{feff}---\r\n{}", REAL_SPEC.replace('\n', "\r\n")),
    );
    assert_same(REAL_SPEC, &REAL_SPEC.replace('\n', "  \n"));
    assert_same(REAL_SPEC, REAL_SPEC.trim_end());
    assert_same(
        REAL_SPEC,
        &edited("maximum: 100", "maximum: '100'").replace("required: true", "required: 'true'"),
    );
    assert_same(
        REAL_SPEC,
        &edited("Anthropic Memory", "Anthropic\u{a0}Memory"),
    );
}

#[test]
fn as_json() {
    let yaml = edited("A person.", "A person 🧑.");
    let mut tree: serde_yaml::Value = serde_yaml::from_str(&yaml).unwrap();
    tree.apply_merge().unwrap();
    let json = serde_json::to_string_pretty(&tree).unwrap();
    assert_same(
        &yaml,
        &json.replace("\n  ", "\n\t").replace('🧑', r"\ud83e\uddd1"),
    );
}

#[test]
fn with_other_tools_keys() {
    assert_same(
        REAL_SPEC,
        &edited(
            "      operationId: get_memory\n",
            "      operationId: get_memory\n      x-rust-type: {$ref: 5}\n",
        ),
    );
}

#[test]
fn as_openapi_3_0() {
    let modern = case("openapi-3-1.yaml");
    let classic = modern
        .replace("3.1.0", "3.0.3")
        .replace("[string, 'null']", "string, nullable: true")
        .replace(
            "anyOf: [{type: integer}, {type: 'null'}]",
            "type: integer, nullable: true",
        )
        .replace("const: note", "enum: [note]")
        .replace(
            "$ref: '#/components/schemas/Owner'",
            "allOf: [{$ref: '#/components/schemas/Owner'}]",
        );
    assert_same(&modern, &classic);
}

#[test]
fn a_deep_object_as_bracketed_names() {
    let deep = case("deep-object.yaml");
    let (start, end) = (
        deep.find("- name: made").unwrap(),
        deep.find("      responses").unwrap(),
    );
    let flat = |bound| {
        format!(
            "- {{name: 'made[{bound}]', in: query, schema: {{type: string, format: date-time}}}}\n"
        )
    };
    assert_same(
        &deep,
        &format!(
            "{}{}        {}{}",
            &deep[..start],
            flat("gte"),
            flat("lte"),
            &deep[end..]
        ),
    );
}

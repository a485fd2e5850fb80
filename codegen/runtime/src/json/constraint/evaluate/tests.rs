use std::ops::Bound::{Excluded, Included};

use crate::runtime::json::constraint::Constraint::*;
use crate::runtime::json::constraint::{
    JsonType, Number, Schema, check_request, is_date, is_date_time,
};
use crate::runtime::json::literal::Literal;

const STRING: Schema = &[Type(JsonType::String)];
const INTEGER: Schema = &[Type(JsonType::Integer)];
const NUMBER: Schema = &[Type(JsonType::Number)];

/// Each case is a schema, the JSON values that satisfy it, and those that violate it.
const CASES: &[(Schema, &[&str], &[&str])] = &[
    (&[Nullable, Any], &["1", "[]", "null"], &[]),
    (INTEGER, &["3", "-3"], &["3.5", r#""3""#]),
    (NUMBER, &["3", "3.5"], &["true", "{}"]),
    (
        &[Enum(&[
            Literal::String("a"),
            Literal::Integer(1),
            Literal::Bool(true),
            Literal::Json("0.5"),
            Literal::Json(r#"{"a":[1]}"#),
        ])],
        &[r#""a""#, "1", "1.0", "true", "0.50", r#"{"a": [1]}"#],
        &[r#""1""#, "2", "false", "0.25", r#"{"a": [2]}"#, "[]"],
    ),
    (
        &[Range(
            Excluded(Number::Float(0.5)),
            Included(Number::Integer(2)),
        )],
        &["0.6", "2", r#""9""#],
        &["0.5", "3"],
    ),
    (&[MultipleOf(Number::Integer(3))], &["9", "[]"], &["10"]),
    (
        &[Characters(2, Some(3))],
        &[r#""éé""#, r#""ééé""#, "1"],
        &[r#""é""#, r#""abcd""#],
    ),
    (&[MaxBytes(2)], &[r#""é""#, "100"], &[r#""éa""#]),
    (
        &[Format(is_date)],
        &[r#""2026-02-28""#],
        &[r#""2026-02-30""#],
    ),
    (
        &[Format(is_date_time)],
        &[r#""2026-02-28T01:02Z""#],
        &[r#""2026-02-28""#],
    ),
    (&[Format(|_| None)], &[r#""a""#], &[]),
    (
        &[FourDigitYear],
        &[r#""0001-01-01""#],
        &[r#""-0001-01-01""#],
    ),
    (
        &[Entries(1, Some(1))],
        &["[[1, 2]]", r#"{"a": 1}"#, r#""ab""#],
        &["[]", "{}", "[1, 2]"],
    ),
    (&[UniqueItems], &["[[1], [2]]", "{}"], &["[[1], 2, [1]]"]),
    (
        &[Items(&[STRING], Some(INTEGER))],
        &[r#"["a", 1, 2]"#, r#"{"a": true}"#],
        &["[1]", r#"["a", 1, "b"]"#],
    ),
    (
        &[Required(&["a"])],
        &[r#"{"a": null}"#, "[]"],
        &[r#"{"b": 1}"#],
    ),
    (
        &[Properties(&[("a", STRING), ("b", &[])], Some(INTEGER))],
        &[r#"{"a": "", "b": true, "c": 1}"#, "[true]"],
        &[r#"{"a": 1}"#, r#"{"c": ""}"#],
    ),
    (
        &[AllowedKeys(&["a", "b"])],
        &[r#"{"b": 1}"#],
        &[r#"{"c": 1}"#],
    ),
    (&[Ref(STRING)], &[r#""""#], &["1"]),
    (&[AnyOf(&[INTEGER, NUMBER])], &["1", "1.5"], &["true"]),
    (&[OneOf(&[INTEGER, NUMBER])], &["1.5"], &["1", "true"]),
    (&[Not(STRING)], &["1"], &[r#""""#]),
    (
        &[If(STRING, &[MaxBytes(1)], INTEGER)],
        &[r#""a""#, "1"],
        &[r#""ab""#, "true"],
    ),
    (
        &[Tagged("type", Literal::Integer(1), &[Required(&["a"])])],
        &[r#"{"type": 1, "a": 0}"#, r#"{"type": 2}"#, "{}"],
        &[r#"{"type": 1}"#],
    ),
];

fn assert_cases(is_valid: impl Fn(Schema, &str) -> bool) {
    for (schema, valid, invalid) in CASES {
        for json in *valid {
            assert!(is_valid(schema, json), "{schema:?} rejects {json}");
        }
        for json in *invalid {
            assert!(!is_valid(schema, json), "{schema:?} accepts {json}");
        }
    }
}

#[test]
fn evaluates_each_constraint_in_a_request() {
    assert_cases(|schema, json| check_request(schema, &json.parse().unwrap()).is_ok());
}

#[cfg(feature = "untagged")]
#[test]
fn evaluates_each_constraint_in_a_union() {
    use crate::runtime::json::union::scorer::tests::score_json;

    assert_cases(|schema, json| score_json(schema, json).is_valid());
}

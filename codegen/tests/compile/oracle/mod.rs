//! Holds generated types against the `jsonschema` crate, on random schemas and values.
//!
//! Each value that it calls valid must decode, land in a member that it is valid for, and be written back equal.

mod instances;
mod schemas;

use std::collections::BTreeSet;
use std::ops::Range;

use jsonschema::Validator;
use serde_json::{Map, Value, json};

use crate::batch::Batch;
use instances::Sampler;
use schemas::{FAMILY, Maker, name, reference};

const SCHEMAS_PER_CRATE: usize = 250;
const SAMPLES_PER_SCHEMA: usize = 60;

/// Reads `cases.jsonl`, and prints what becomes of each line.
const RUNNER: &str = r#"
use serde_json::{Value, json};

fn round_trip<T: serde::de::DeserializeOwned + serde::Serialize + std::fmt::Debug + PartialEq>(text: &str) -> Value {
    let read = serde_json::from_str::<T>(text);
    let by_value = serde_json::from_value::<T>(text.parse().unwrap());
    if read.as_ref().ok() != by_value.as_ref().ok() {
        return json!({"error": format!("from_str gives {read:?}, but from_value {by_value:?}")});
    }
    match read {
        Ok(value) => json!({"debug": format!("{value:?}"), "written": serde_json::to_value(&value).unwrap()}),
        Err(error) => json!({"error": error.to_string()}),
    }
}

fn main() {
    for line in std::fs::read_to_string("cases.jsonl").unwrap().lines() {
        let (index, text) = line.split_once(' ').unwrap();
        println!("{}", READERS[index.parse::<usize>().unwrap()](text));
    }
}
"#;

struct Case {
    schema: usize,
    value: Value,
    /// The names of the members that it is valid for, if the schema is a union of named ones.
    valid_members: Vec<String>,
}

/// Set `ORACLE_SCHEMAS` and `ORACLE_SEED` for a longer or another search.
#[test]
fn valid_values_decode_to_a_valid_member_and_round_trip() {
    let setting =
        |name: &str, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let count = usize::next_multiple_of(setting("ORACLE_SCHEMAS", 200), FAMILY);
    let seed = setting("ORACLE_SEED", 1) as u64;
    let all: Vec<_> = (0..count).map(|index| Maker::named(index, seed)).collect();

    let mut batch = Batch::new("oracle");
    let mut readers = String::new();
    let mut sources = Vec::new();
    for start in (0..count).step_by(SCHEMAS_PER_CRATE) {
        let range = start..count.min(start + SCHEMAS_PER_CRATE);
        let spec = serde_yaml::to_string(&document(&all, range.clone())).unwrap();
        // Random schemas contradict themselves here and there, which a strict run takes for a slip.
        let generated = batch.add_spec(&format!("random{start}"), &spec, true);
        assert_eq!(generated.left_out, []);
        for index in range {
            readers += &format!("round_trip::<random{start}::types::{}>,\n", name(index));
            sources.push(generated.files[&format!("src/types/s{index}.rs")].clone());
        }
    }
    let cases: Vec<_> = (0..count)
        .flat_map(|index| valid_cases(&all, index, seed))
        .collect();
    let lines: String = cases
        .iter()
        .map(|case| format!("{} {}\n", case.schema, case.value))
        .collect();
    batch.write("cases.jsonl", &lines);
    batch.write(
        "main.rs",
        &format!("{RUNNER}\nconst READERS: &[fn(&str) -> Value] = &[\n{readers}];\n"),
    );
    batch.finish("oracle", "[[bin]]\nname = 'oracle'\npath = 'main.rs'");
    let printed = batch.run_cargo("run");

    let outcomes: Vec<Value> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(outcomes.len(), cases.len());
    let mut failures = Vec::new();
    let mut failed_families = BTreeSet::new();
    let mut landings = 0;
    for (case, outcome) in cases.iter().zip(&outcomes) {
        let members = members(&all[case.schema]);
        let landed = landed_in(outcome, &members, &sources[case.schema]);
        landings += usize::from(!landed.is_empty());
        // Schemas refer only to others of their family.
        let start = case.schema - case.schema % FAMILY;
        let allows_other_text = all[start..start + FAMILY].iter().any(has_open_enum);
        if let Some(problem) = problem(case, outcome, &landed, allows_other_text) {
            failed_families.insert(start);
            failures.push(format!(
                "{} {problem}\n  value: {}\n  got: {outcome}",
                name(case.schema),
                case.value
            ));
        }
    }
    println!(
        "{count} schemas, {} valid values, {landings} of them in a named member",
        cases.len()
    );
    for index in failed_families
        .into_iter()
        .flat_map(|start| start..start + FAMILY)
    {
        println!("{}: {}", name(index), all[index]);
    }
    let shown = failures[..failures.len().min(30)].join("\n");
    assert!(
        failures.is_empty(),
        "{} of {} values fail:\n{shown}",
        failures.len(),
        cases.len()
    );
    assert!(
        cases.len() > count * 5 && landings > count,
        "too few values to show anything"
    );
}

/// All schemas are sent, since only then does a model tell null from absent.
fn document(all: &[Value], range: Range<usize>) -> Value {
    let schemas: Map<_, _> = range
        .clone()
        .map(|index| (name(index), all[index].clone()))
        .collect();
    let properties: Map<_, _> = range.map(|index| (name(index), reference(index))).collect();
    let body = json!({"content": {"application/json": {"schema": {"properties": properties}}}});
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Random"},
        "paths": {"/all": {"put": {"requestBody": body}}},
        "components": {"schemas": schemas},
    })
}

fn validator(family: &Value, schema: &Value) -> Validator {
    let root = json!({"allOf": [schema], "components": family["components"]});
    jsonschema::draft202012::options()
        .should_validate_formats(true)
        .build(&root)
        .unwrap()
}

fn valid_cases(all: &[Value], index: usize, seed: u64) -> Vec<Case> {
    let start = index - index % FAMILY;
    let family = document(all, start..start + FAMILY);
    let mut sampler = Sampler {
        document: &family,
        random: fastrand::Rng::with_seed(seed + index as u64),
    };
    let whole = validator(&family, &all[index]);
    let members: Vec<_> = members(&all[index])
        .into_iter()
        .map(|name| {
            (
                validator(
                    &family,
                    &json!({"$ref": format!("#/components/schemas/{name}")}),
                ),
                name,
            )
        })
        .collect();
    let mut seen = BTreeSet::new();
    let mut cases = Vec::new();
    for _ in 0..SAMPLES_PER_SCHEMA {
        let value = sampler.sample(&all[index], 5);
        // A named type is never an `Option` itself. Null is tried inside the others.
        if value.is_null() || !seen.insert(value.to_string()) || !whole.is_valid(&value) {
            continue;
        }
        let valid = members.iter().filter(|(member, _)| member.is_valid(&value));
        let valid_members = valid.map(|(_, name)| name.clone()).collect();
        cases.push(Case {
            schema: index,
            value,
            valid_members,
        });
    }
    cases
}

/// The names of a union's members, if all of them have one.
fn members(schema: &Value) -> Vec<String> {
    let union = schema["allOf"].get(1).unwrap_or(schema);
    let members = union["oneOf"].as_array().or(union["anyOf"].as_array());
    let named = members
        .into_iter()
        .flatten()
        .filter(|member| member["type"] != "null");
    let names = named.map(|member| Some(member["$ref"].as_str()?.rsplit('/').next()?.to_owned()));
    names.collect::<Option<_>>().unwrap_or_default()
}

/// The members that the decoded variant stands for. Those of one Rust type share a variant.
fn landed_in(outcome: &Value, members: &[String], source: &str) -> Vec<String> {
    let debug = outcome["debug"].as_str().unwrap_or_default();
    let mut words = debug.split(['(', ' ']).take(2);
    let Some(named) = words.find(|word| members.iter().any(|member| member == word)) else {
        return Vec::new();
    };
    let has_variant = |member: &str| {
        source.contains(&format!(" {member}(")) || source.contains(&format!("({member})"))
    };
    if !has_variant(named) {
        return Vec::new();
    }
    members
        .iter()
        .filter(|member| *member == named || !has_variant(member))
        .cloned()
        .collect()
}

/// A union of listed strings and free ones is an enum, whose `Unknown` is the place for the free ones.
fn has_open_enum(schema: &Value) -> bool {
    match schema {
        Value::Array(members) => {
            let is_listed = |member: &Value| member.get("enum").or(member.get("const")).is_some();
            let is_free = |member: &Value| {
                member["type"].to_string().contains("string") && !is_listed(member)
            };
            members.iter().any(is_free) && members.iter().any(is_listed)
                || members.iter().any(has_open_enum)
        }
        Value::Object(keywords) => keywords.values().any(has_open_enum),
        _ => false,
    }
}

fn problem(
    case: &Case,
    outcome: &Value,
    landed: &[String],
    allows_other_text: bool,
) -> Option<&'static str> {
    let Some(debug) = outcome["debug"].as_str() else {
        return Some("does not decode");
    };
    let mut unknowns = debug.split("Unknown(").skip(1);
    if unknowns.any(|held| !(allows_other_text && held.starts_with('"'))) {
        Some("is taken for unknown")
    } else if !landed.is_empty()
        && !landed
            .iter()
            .any(|member| case.valid_members.contains(member))
    {
        Some("lands in a member that it is not valid for")
    } else if !are_equal(&case.value, &outcome["written"]) {
        Some("is written back as another value")
    } else {
        None
    }
}

/// A `number` writes 2 as 2.0, which is the same number. A large integer must not pass for its neighbour.
fn are_equal(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(whole), Value::Number(float)) if !whole.is_f64() && float.is_f64() => {
            let float = float.as_f64().unwrap();
            float.fract() == 0.0 && whole.as_i128() == Some(float as i128)
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len()
                && one
                    .iter()
                    .zip(other)
                    .all(|(one, other)| are_equal(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.keys().eq(other.keys())
                && one
                    .values()
                    .zip(other.values())
                    .all(|(one, other)| are_equal(one, other))
        }
        _ => one == other,
    }
}

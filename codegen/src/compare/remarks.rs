//! Compares what the specs say and the crates do not act on, as plain JSON. Only a person can judge such a change.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::findings::{Findings, Location};
use super::pair::{Pair, Pairing};
use super::{Apis, Verdict};
use crate::ir::{Api, Remark};

/// A value that comes or goes as a whole is cut short after this many characters.
const MAX_SHOWN: usize = 120;

/// What references lead to, which is still to be compared. They can form cycles, so that is left to the walk.
pub struct Targets<'a> {
    at: Location,
    path: String,
    old: &'a Value,
    new: &'a Value,
    /// The key of the schema that both references name, if they do.
    pub schema_name: Option<&'a str>,
}

impl Targets<'_> {
    /// Tells one pair from another.
    pub fn addresses(&self) -> [*const Value; 2] {
        [self.old, self.new]
    }
}

/// A vendor's document and a spec for one client differ in too much of this for it to be worth a record.
pub fn compare<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: impl IntoIterator<Item = &'a Remark>,
    new: impl IntoIterator<Item = &'a Remark>,
) -> Findings<'a> {
    let mut findings = Findings::default();
    if !apis.is_revision() {
        return findings;
    }
    let mut pairing = Pairing::new(distinct(old), distinct(new));
    pairing.by(|remark| (&remark.place, &remark.keyword, &remark.value));
    pairing.by(|remark| (&remark.place, &remark.keyword));

    let place = |remark: &Remark| at.join(&remark.place).defined_at(remark.span);
    for old in pairing.removed {
        findings.append(values(
            apis,
            &place(old),
            &old.keyword,
            Some(&old.value),
            None,
        ));
    }
    for new in pairing.added {
        findings.append(values(
            apis,
            &place(new),
            &new.keyword,
            None,
            Some(&new.value),
        ));
    }
    for Pair { old, new } in pairing.pairs {
        let (old_value, new_value) = (Some(&old.value), Some(&new.value));
        findings.append(values(
            apis,
            &place(old),
            &old.keyword,
            old_value,
            new_value,
        ));
    }
    findings
}

/// Saying a thing twice, as two parts of an `allOf` may, is the same as saying it once.
fn distinct<'a>(remarks: impl IntoIterator<Item = &'a Remark>) -> Vec<&'a Remark> {
    let mut seen = HashSet::new();
    let is_first =
        |remark: &&'a Remark| seen.insert((&remark.place, &remark.keyword, &remark.value));
    remarks.into_iter().filter(is_first).collect()
}

pub fn targets<'a>(apis: Apis<'a>, targets: Targets<'a>) -> Findings<'a> {
    let Targets {
        at, path, old, new, ..
    } = targets;
    values(apis, &at, &path, Some(old), Some(new))
}

/// `path` leads from the remark's keyword to these values.
fn values<'a>(
    apis: Apis<'a>,
    at: &Location,
    path: &str,
    old: Option<&'a Value>,
    new: Option<&'a Value>,
) -> Findings<'a> {
    let mut findings = Findings::default();
    let aspect = if path.is_empty() { "definition" } else { path };
    let (Some(old), Some(new)) = (old, new) else {
        findings.optional(
            at,
            aspect,
            old.map(abridge),
            new.map(abridge),
            Verdict::Unjudged,
        );
        return findings;
    };
    let (old_target, new_target) = (target(apis.old, old), target(apis.new, new));
    if old_target.is_some() || new_target.is_some() {
        let reference = old["$ref"].as_str().filter(|_| old["$ref"] == new["$ref"]);
        let schema_name = reference.and_then(|text| text.strip_prefix("#/components/schemas/"));
        findings.targets.push(Targets {
            at: schema_name.map_or_else(|| at.clone(), Location::new),
            path: if schema_name.is_some() { "" } else { path }.to_owned(),
            old: old_target.unwrap_or(old),
            new: new_target.unwrap_or(new),
            schema_name,
        });
        return findings;
    }

    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
            for key in keys {
                let path = format!("{path}.{key}");
                let path = path.trim_start_matches('.');
                findings.append(values(apis, at, path, old.get(key), new.get(key)));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.iter().any(Value::is_object) => {
            for index in 0..old.len().max(new.len()) {
                let path = format!("{path}[{index}]");
                findings.append(values(apis, at, &path, old.get(index), new.get(index)));
            }
        }
        _ => findings.value(at, aspect, old, new, Verdict::Unjudged),
    }
    findings
}

/// What the value leads to, if it is a reference.
fn target<'a>(api: &'a Api, value: &Value) -> Option<&'a Value> {
    api.referred.get(value["$ref"].as_str()?)
}

fn abridge(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

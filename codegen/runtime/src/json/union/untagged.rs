//! Selects the variant of a union by the schemas of its members.
//!
//! A member whose schema the value satisfies wins over any that it violates. Ties go to the member
//! with the higher specificity, and then to the first.

use std::cmp::Reverse;

use serde::de::{DeserializeSeed, Deserializer, Error};
use serde_json::Value;

use crate::runtime::json::constraint::evaluate::{Instance, Mode, Score, Validity};
use crate::runtime::json::constraint::{JsonType, Member, Schema};
use crate::runtime::json::serialize::Exact;
use crate::runtime::json::union::buffer::NumberMode;
use crate::runtime::json::union::scorer::Scorer;
use crate::runtime::json::union::tape::Node;
use crate::runtime::json::{context, lenient};

/// One variant of a union.
pub struct Candidate<T> {
    /// The only JSON type that it can be deserialized from, if that is known.
    pub json_type: Option<JsonType>,
    /// The schemas of its members. It is empty if no other variant has the same JSON type.
    pub schemas: &'static [Schema],
    /// Deserializes the variant.
    pub read: fn(Node<'_>) -> Option<T>,
}

/// Deserializes the candidate with the best score, or passes the JSON to `unknown` if none can be deserialized.
pub fn read<'de, T, D: Deserializer<'de>>(
    deserializer: D,
    number_mode: NumberMode,
    candidates: &'static [Candidate<T>],
    unknown: fn(Value) -> T,
) -> Result<T, D::Error> {
    // The caller may move the result into a `Box`.
    context::charge_memory(size_of::<T>())?;
    let buffered = number_mode.deserialize(deserializer)?;
    if let Some(variant) = read_best_candidate(buffered.node(), candidates) {
        return Ok(variant);
    }
    let json = lenient::read(buffered.node());
    json.map(unknown).map_err(Error::custom)
}

/// Returns the member with the best score for a request's `value`, unless all are excluded.
pub(crate) fn find_best_member<'m>(value: &Value, members: &'m [Member]) -> Option<&'m Member> {
    // Converts each exact number to a plain one.
    let value = serde_json::to_value(Exact(value)).ok()?;
    let buffered = NumberMode::Parsed.deserialize(value).ok()?;
    let scorer = Scorer::new(buffered.node());
    let scored = members.iter().map(|it| (it, scorer.evaluate(it.schema)));
    let (member, score) = scored.min_by_key(|(_, score)| Reverse(*score))?;
    (score.validity != Validity::Excluded).then_some(member)
}

fn read_best_candidate<T>(value: Node<'_>, candidates: &[Candidate<T>]) -> Option<T> {
    let scorer = Scorer::new(value);
    let actual_type = value.json_type();
    let candidates = candidates
        .iter()
        .filter(|candidate| candidate.json_type.is_none_or(|it| actual_type == Some(it)));

    // Nearly every value is valid for some member, so the first pass stops at each one's first violation.
    let mut best = None;
    for candidate in candidates.clone() {
        let score = scorer.find_best_score(candidate.schemas, Validity::Invalid);
        if score.is_valid() && best.is_none_or(|(best, _)| score > best) {
            best = Some((score, candidate));
        }
    }
    if let Some(variant) = best.and_then(|(_, candidate)| read_candidate(candidate, value)) {
        return Some(variant);
    }

    let mut ranked = Vec::new();
    for candidate in candidates {
        let score = scorer.find_best_score(candidate.schemas, Validity::Excluded);
        if score.validity != Validity::Excluded {
            ranked.push((score, candidate));
        }
    }
    ranked.sort_by_key(|(score, _)| Reverse(*score));
    ranked
        .into_iter()
        .find_map(|(_, candidate)| read_candidate(candidate, value))
}

/// Deserializes `value` as `candidate`. It caches a failure, since an enclosing union may try the value again.
fn read_candidate<T>(candidate: &Candidate<T>, value: Node<'_>) -> Option<T> {
    let address = std::ptr::from_ref(candidate).addr();
    let container = value.as_container();
    let has_failed = container.is_some_and(|it| it.get_cached_score(address).is_some());
    if has_failed || context::is_over_memory_limit() {
        return None;
    }
    let variant = (candidate.read)(value);
    if variant.is_none() {
        context::clear_error_path();
        if let Some(container) = container {
            container.cache_score(address, Score::INVALID);
        }
    }
    variant
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::json::constraint::Constraint::*;
    use crate::runtime::json::literal::Literal;

    const STRING: Schema = &[Type(JsonType::String)];

    static CANDIDATES: [Candidate<&str>; 4] = [
        Candidate {
            json_type: Some(JsonType::Object),
            schemas: &[&[Properties(&[("a", STRING)], None)]],
            read: |_| Some("first"),
        },
        Candidate {
            json_type: Some(JsonType::Object),
            schemas: &[&[Properties(&[("a", STRING), ("b", STRING)], None)]],
            read: |value| value.get_field("fail").is_none().then_some("second"),
        },
        Candidate {
            json_type: Some(JsonType::Number),
            schemas: &[],
            read: |_| Some("number"),
        },
        Candidate {
            json_type: Some(JsonType::Object),
            schemas: &[&[Properties(
                &[("a", &[Enum(&[Literal::Bool(true)])]), ("c", STRING)],
                None,
            )]],
            read: |_| Some("constant"),
        },
    ];

    fn select_variant(json: &str) -> &'static str {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        read(
            &mut deserializer,
            NumberMode::Parsed,
            &CANDIDATES,
            |_| "unknown",
        )
        .unwrap()
    }

    #[test]
    fn ranks_by_validity_then_specificity_then_order() {
        assert_eq!(select_variant(r#"{"a": "", "b": 1}"#), "first");
        assert_eq!(select_variant(r#"{"a": "", "b": ""}"#), "second");
        assert_eq!(select_variant(r#"{"a": ""}"#), "first");
    }

    #[test]
    fn falls_back_to_an_invalid_member_but_not_an_excluded_one() {
        assert_eq!(select_variant(r#"{"a": 1, "c": ""}"#), "first");
        assert_eq!(select_variant(r#"{"a": true, "c": 1}"#), "constant");
    }

    #[test]
    fn skips_candidate_that_fails_to_deserialize() {
        assert_eq!(select_variant(r#"{"a": "", "b": "", "fail": 1}"#), "first");
    }

    #[test]
    fn filters_candidates_by_json_type() {
        assert_eq!(select_variant("1"), "number");
        assert_eq!(select_variant("[]"), "unknown");
    }
}

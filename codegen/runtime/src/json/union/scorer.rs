//! The evaluator's mode for unions, which scores a buffered value against each member's schema.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use crate::runtime::json::constraint::evaluate::{
    Instance, Mode, Score, Segment, Validity, evaluate_until,
};
use crate::runtime::json::constraint::{Constraint, JsonType, Number, Schema};
use crate::runtime::json::literal::Literal;
use crate::runtime::json::union::tape::{Container, Node};
use crate::runtime::json::{context, lenient};

/// The scores of a tape's containers, by token index and by the address of a static table.
pub(super) type ScoreCache = RefCell<BTreeMap<(u32, usize), Score>>;

impl Container<'_> {
    pub(super) fn get_cached_score(self, address: usize) -> Option<Score> {
        let scores = self.tape.scores.borrow();
        scores.get(&(self.index, address)).copied()
    }

    /// Caches `score` on the tape, where enclosing and nested unions find it too.
    pub(super) fn cache_score(self, address: usize, score: Score) {
        const ENTRY_BYTES: usize = 72;
        let mut scores = self.tape.scores.borrow_mut();
        if scores.insert((self.index, address), score).is_none() {
            // Callers check `context::is_over_memory_limit` before they continue.
            let _: serde_json::Result<()> = self.tape.charge_memory(ENTRY_BYTES);
        }
    }
}

impl<'a> Node<'a> {
    pub(super) fn as_container(self) -> Option<Container<'a>> {
        match self {
            Self::Array(container) | Self::Object(container) => Some(container),
            _ => None,
        }
    }
}

/// Scores one value against any number of schemas.
pub(super) struct Scorer<'a> {
    value: Node<'a>,
    /// The cached scores of a scalar, by table address. A container's are on its tape.
    scalar_scores: RefCell<Vec<(usize, Score)>>,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(value: Node<'a>) -> Self {
        Self {
            value,
            scalar_scores: RefCell::default(),
        }
    }

    /// Returns the best score among `schemas`, each evaluated until its validity falls to `cutoff`.
    pub(super) fn find_best_score(&self, schemas: &[Schema], cutoff: Validity) -> Score {
        let scores = schemas.iter().map(|it| self.evaluate_uncached(it, cutoff));
        scores.max().unwrap_or(Score::VALID)
    }

    fn evaluate_uncached(&self, schema: Schema, cutoff: Validity) -> Score {
        if matches!(self.value, Node::Null) {
            return Score::new(matches!(schema.first(), Some(Constraint::Nullable)), 1);
        }
        evaluate_until(self, schema, cutoff)
    }

    fn get_cached_score(&self, address: usize) -> Option<Score> {
        if let Some(container) = self.value.as_container() {
            return container.get_cached_score(address);
        }
        let scores = self.scalar_scores.borrow();
        let latest = scores.iter().rfind(|(table, _)| *table == address);
        latest.map(|(_, score)| *score)
    }

    fn cache_score(&self, address: usize, score: Score) {
        match self.value.as_container() {
            Some(container) => container.cache_score(address, score),
            None => self.scalar_scores.borrow_mut().push((address, score)),
        }
    }
}

impl<'a> Mode<'a> for Scorer<'a> {
    type Value = Node<'a>;

    const FAILS_FAST: bool = false;

    #[inline]
    fn value(&self) -> Node<'a> {
        self.value
    }

    fn evaluate(&self, schema: Schema) -> Score {
        if !needs_cache(schema) {
            return self.evaluate_uncached(schema, Validity::Excluded);
        }
        if context::is_over_memory_limit() {
            return Score::INVALID;
        }
        let address = schema.as_ptr().addr();
        if let Some(score) = self.get_cached_score(address) {
            return score;
        }
        // A schema that refers back to itself finds this entry, which ends the recursion.
        self.cache_score(address, Score::VALID);
        let score = self.evaluate_uncached(schema, Validity::Excluded);
        self.cache_score(address, score);
        score
    }

    #[inline]
    fn probe(&self, schema: Schema) -> Score {
        self.evaluate(schema)
    }

    #[inline]
    fn evaluate_child(&self, schema: Schema, child: Node<'a>, _: Segment<'_>) -> Score {
        Self::new(child).evaluate(schema)
    }
}

/// Whether `schema` can visit a value more than once, which takes exponential time without a cache.
fn needs_cache(schema: Schema) -> bool {
    let mut traversal_count = 0;
    for constraint in schema {
        match constraint {
            Constraint::Ref(_)
            | Constraint::AnyOf(_)
            | Constraint::OneOf(_)
            | Constraint::Not(_)
            | Constraint::If(..)
            | Constraint::Tagged(..)
            | Constraint::BestMatch(_) => return true,
            Constraint::Items(..) | Constraint::Properties(..) => traversal_count += 1,
            _ => {}
        }
    }
    traversal_count > 1
}

impl<'a> Instance<'a> for Node<'a> {
    #[inline]
    fn json_type(self) -> Option<JsonType> {
        Some(match self {
            Self::Null => return None,
            Self::Bool(_) => JsonType::Boolean,
            Self::Number(_) => JsonType::Number,
            Self::String(_) => JsonType::String,
            Self::Array(_) => JsonType::Array,
            Self::Object(_) => JsonType::Object,
        })
    }

    #[inline]
    fn as_number(self) -> Option<Number> {
        let Self::Number(number) = self else {
            return None;
        };
        Some(match number.as_integer() {
            Some(integer) => Number::Integer(integer),
            None => Number::Float(number.as_f64()),
        })
    }

    #[inline]
    fn has_integer_syntax(self) -> bool {
        matches!(self, Self::Number(number) if number.has_integer_syntax())
    }

    #[inline]
    fn as_str(self) -> Option<&'a str> {
        match self {
            Self::String(string) => Some(string),
            _ => None,
        }
    }

    #[inline]
    fn entry_count(self) -> Option<usize> {
        self.as_container().map(Container::len)
    }

    #[inline]
    fn items(self) -> Option<impl Iterator<Item = Self>> {
        match self {
            Self::Array(array) => Some(array.items()),
            _ => None,
        }
    }

    #[inline]
    fn fields(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        match self {
            Self::Object(object) => Some(object.fields()),
            _ => None,
        }
    }

    #[inline]
    fn get_field(self, key: &str) -> Option<Self> {
        match self {
            Self::Object(object) => object.get_field(key),
            _ => None,
        }
    }

    #[inline]
    fn has_key(self, key: &str) -> bool {
        matches!(self, Self::Object(object) if object.find_value_index(key).is_some())
    }

    #[inline]
    fn to_literal(self) -> Literal<'a> {
        self.as_literal()
    }

    /// Returns `None` over the memory limit, or for a number beyond the range of `f64`.
    fn to_value(self) -> Option<Cow<'a, Value>> {
        lenient::read(self).ok().map(Cow::Owned)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::runtime::json::constraint::Constraint::*;
    use crate::runtime::json::union::buffer::NumberMode;
    use crate::runtime::json::union::buffer::tests::buffer_json;

    pub(crate) fn score_json(schema: Schema, json: &str) -> Score {
        Scorer::new(buffer_json(json, NumberMode::Raw).node()).evaluate(schema)
    }

    #[test]
    fn null_is_valid_only_if_nullable() {
        assert!(!score_json(&[Any], "null").is_valid());
        assert!(score_json(&[Nullable, Type(JsonType::String)], "null").is_valid());
    }

    #[test]
    fn number_syntax_decides_between_integer_and_number() {
        let (integer, number): (Schema, Schema) =
            (&[Type(JsonType::Integer)], &[Type(JsonType::Number)]);
        assert!(score_json(integer, "3") > score_json(number, "3"));
        assert!(score_json(integer, "3.0") < score_json(number, "3.0"));
        assert!(score_json(integer, "3.0").is_valid());
    }

    #[test]
    fn mismatched_constant_excludes_only_its_own_object() {
        const CAT: Schema = &[Properties(
            &[("kind", &[Enum(&[Literal::String("cat")])])],
            None,
        )];
        const CATS: Schema = &[Items(&[], Some(CAT))];
        for (schema, json, expected) in [
            (CAT, r#"{"kind": "cat"}"#, Validity::Valid),
            (CAT, r#"{"kind": "dog"}"#, Validity::Excluded),
            (CAT, r#"{"kind": null}"#, Validity::Invalid),
            (CATS, r#"[{"kind": "dog"}]"#, Validity::Invalid),
        ] {
            assert_eq!(score_json(schema, json).validity, expected, "{json}");
        }
    }

    #[test]
    fn schema_that_refers_to_itself_terminates() {
        static CYCLE: [Constraint; 2] = [AnyOf(&[&CYCLE]), Characters(2, None)];
        assert!(!score_json(&CYCLE, r#""a""#).is_valid());
        assert!(score_json(&CYCLE, "[]").is_valid());
    }

    #[test]
    fn evaluates_nested_alternatives_once_for_each_level() {
        use std::sync::atomic::{AtomicUsize, Ordering};

        static CALL_COUNT: AtomicUsize = AtomicUsize::new(0);
        static ARRAY: [Constraint; 1] = [Items(&[], Some(&EITHER))];
        static EITHER: [Constraint; 2] = [
            AnyOf(&[&ARRAY, &ARRAY]),
            Format(|_| Some(CALL_COUNT.fetch_add(1, Ordering::Relaxed) < 2)),
        ];
        let json = format!(r#"{}"a"{}"#, "[".repeat(16), "]".repeat(16));
        assert!(score_json(&EITHER, &json).is_valid());
        assert_eq!(CALL_COUNT.load(Ordering::Relaxed), 2);
    }
}

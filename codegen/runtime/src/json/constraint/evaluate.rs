//! Evaluates constraints on a JSON value, in either mode.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::{Bound, RangeBounds};

use serde_json::Value;

use crate::runtime::json::constraint::{Constraint, JsonType, Number, Schema};
use crate::runtime::json::literal::Literal;
#[cfg(feature = "untagged")]
use crate::runtime::json::union::untagged::find_best_member;

/// A JSON value under evaluation: a `&Value` in a request, or a node of the tape in a union.
pub(crate) trait Instance<'a>: Copy {
    /// Returns `None` for null, and `Number` for every number.
    fn json_type(self) -> Option<JsonType>;

    fn as_number(self) -> Option<Number>;

    /// Whether it is a number with no fraction and no exponent.
    fn has_integer_syntax(self) -> bool;

    /// Whether `as_number` may have rounded it onto an exclusive bound that it satisfies.
    fn may_round_to_bound(self) -> bool {
        false
    }

    fn as_str(self) -> Option<&'a str>;

    /// Returns the length of an array or an object.
    fn entry_count(self) -> Option<usize>;

    fn items(self) -> Option<impl Iterator<Item = Self>>;

    fn fields(self) -> Option<impl Iterator<Item = (&'a str, Self)>>;

    fn get_field(self, key: &str) -> Option<Self>;

    fn has_key(self, key: &str) -> bool;

    fn to_literal(self) -> Literal<'a>;

    fn to_value(self) -> Option<Cow<'a, Value>>;
}

/// One value, and the policy for evaluating it.
pub(crate) trait Mode<'a> {
    type Value: Instance<'a>;

    /// Whether to skip the remaining entries of an array or an object after an invalid one.
    const FAILS_FAST: bool;

    fn value(&self) -> Self::Value;

    /// Evaluates a schema that the value must satisfy.
    fn evaluate(&self, schema: Schema) -> Score;

    /// Evaluates a schema that the value may violate without being invalid, as under `not` or `anyOf`.
    fn probe(&self, schema: Schema) -> Score;

    /// Evaluates a schema that the entry `child` of the value must satisfy.
    fn evaluate_child(&self, schema: Schema, child: Self::Value, segment: Segment<'_>) -> Score;

    /// Receives the constraint at which `evaluate_until` stopped.
    fn report_violation(&self, _constraint: &Constraint) {}
}

/// The location of an entry in its parent.
#[derive(Clone, Copy)]
pub(crate) enum Segment<'a> {
    Index(usize),
    /// A key that the schema lists under `properties`.
    Property(&'a str),
    /// Any other key.
    Key(&'a str),
}

/// How well a value matches a schema. A greater score is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score {
    pub validity: Validity,
    /// How much of the value the schema describes.
    pub specificity: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Validity {
    /// A property with a constant value has another value, which indicates another member of the union.
    Excluded,
    /// The value violates the schema, but a newer server might send it.
    Invalid,
    Valid,
}

/// The specificity of a listed property, which outweighs all constraints on one scalar.
const PROPERTY_SPECIFICITY: usize = 8;

impl Score {
    pub const VALID: Self = Self::new(true, 0);
    pub const INVALID: Self = Self::new(false, 0);

    /// Scores one constraint. `specificity` counts only if it is satisfied.
    pub const fn new(is_satisfied: bool, specificity: usize) -> Self {
        if is_satisfied {
            return Self {
                validity: Validity::Valid,
                specificity,
            };
        }
        Self {
            validity: Validity::Invalid,
            specificity: 0,
        }
    }

    pub fn is_valid(self) -> bool {
        self.validity == Validity::Valid
    }

    fn and(self, other: Self) -> Self {
        Self {
            validity: self.validity.min(other.validity),
            specificity: self.specificity.saturating_add(other.specificity),
        }
    }

    /// Converts a subschema's score for its parent, which `Excluded` makes only `Invalid`.
    fn without_exclusion(self) -> Self {
        Self {
            validity: self.validity.max(Validity::Invalid),
            ..self
        }
    }
}

/// Evaluates `schema` on a value other than null, until the validity falls to `cutoff`.
#[inline]
pub(crate) fn evaluate_until<'a>(mode: &impl Mode<'a>, schema: Schema, cutoff: Validity) -> Score {
    let mut score = Score::VALID;
    for constraint in schema {
        score = score.and(evaluate_constraint(mode, constraint).unwrap_or(Score::VALID));
        if score.validity <= cutoff {
            mode.report_violation(constraint);
            break;
        }
    }
    score
}

/// Returns `None` if `constraint` does not apply to the value.
#[inline]
fn evaluate_constraint<'a>(mode: &impl Mode<'a>, constraint: &Constraint) -> Option<Score> {
    let value = mode.value();
    let is_satisfied = match *constraint {
        Constraint::Nullable | Constraint::Any => true,
        Constraint::Type(expected) => return Some(evaluate_type(value, expected)),
        Constraint::Enum(literals) => {
            let is_listed = literals.iter().any(|it| equals_literal(value, *it));
            return Some(Score::new(is_listed, 2));
        }
        Constraint::Range(min, max) => {
            let number = value.as_number()?;
            (min, max).contains(&number)
                || value.may_round_to_bound() && [min, max].contains(&Bound::Excluded(number))
        }
        Constraint::MultipleOf(divisor) => value.as_number()?.is_multiple_of(divisor),
        Constraint::Characters(min, max) => is_within(value.as_str()?.chars().count(), min, max),
        Constraint::MaxBytes(max) => value.as_str()?.len() <= max,
        Constraint::Format(is_match) => return Some(Score::new(is_match(value.as_str()?)?, 1)),
        Constraint::FourDigitYear => !value.as_str()?.starts_with(['+', '-']),
        Constraint::Entries(min, max) => is_within(value.entry_count()?, min, max),
        Constraint::UniqueItems => {
            let mut items = value.items()?;
            let mut distinct = HashSet::new();
            items.all(|item| distinct.insert(item.to_value()))
        }
        Constraint::Items(prefix, rest) => return evaluate_items(mode, prefix, rest),
        Constraint::Required(keys) => {
            value.json_type() != Some(JsonType::Object) || keys.iter().all(|key| value.has_key(key))
        }
        Constraint::Properties(listed, additional) => {
            return evaluate_properties(mode, listed, additional);
        }
        Constraint::AllowedKeys(allowed) => {
            let mut fields = value.fields()?;
            fields.all(|(key, _)| allowed.binary_search(&key).is_ok())
        }
        Constraint::Ref(schema) => return Some(mode.evaluate(schema)),
        Constraint::AnyOf(members) => {
            let best = members.iter().map(|member| mode.probe(member)).max();
            return best.map(Score::without_exclusion);
        }
        Constraint::OneOf(members) => return Some(evaluate_one_of(mode, members)),
        Constraint::Not(schema) => !mode.probe(schema).is_valid(),
        Constraint::If(condition, then, otherwise) => {
            let is_met = mode.probe(condition).is_valid();
            let branch = if is_met { then } else { otherwise };
            mode.evaluate(branch).is_valid()
        }
        Constraint::Tagged(key, tag, schema) => {
            !equals_literal(value.get_field(key)?, tag) || mode.evaluate(schema).is_valid()
        }
        #[cfg(feature = "untagged")]
        Constraint::BestMatch(members) => {
            let member = find_best_member(&*value.to_value()?, members)?;
            mode.evaluate(member.bounds).is_valid()
        }
    };
    Some(Score::new(is_satisfied, 0))
}

fn is_within(count: usize, min: usize, max: Option<usize>) -> bool {
    min <= count && max.is_none_or(|max| count <= max)
}

fn evaluate_type<'a>(value: impl Instance<'a>, expected: JsonType) -> Score {
    match expected {
        // Outscores `number`, so that the value does not become a float.
        JsonType::Integer if value.has_integer_syntax() => Score::new(true, 2),
        // `3.0` is an integer too, but `number` outscores it.
        JsonType::Integer => Score::new(matches!(value.as_number(), Some(Number::Integer(_))), 0),
        _ => Score::new(value.json_type() == Some(expected), 1),
    }
}

fn equals_literal<'a>(value: impl Instance<'a>, literal: Literal<'static>) -> bool {
    match (literal, value.json_type()) {
        (Literal::Integer(integer), _) => value.as_number() == Some(Number::Integer(integer)),
        (Literal::Json(json), Some(JsonType::Number)) => {
            json.parse().ok() == value.as_number().map(Number::as_f64)
        }
        (Literal::Json(json), Some(JsonType::Array | JsonType::Object)) => {
            let equals_value = |parsed: Value| value.to_value().is_some_and(|it| *it == parsed);
            json.starts_with(['[', '{']) && json.parse().is_ok_and(equals_value)
        }
        _ => literal == value.to_literal(),
    }
}

fn evaluate_one_of<'a>(mode: &impl Mode<'a>, members: &[Schema]) -> Score {
    let mut best = None;
    let mut valid_count = 0;
    for score in members.iter().map(|member| mode.probe(member)) {
        best = best.max(Some(score));
        valid_count += usize::from(score.is_valid());
    }
    let best = best.map_or(Score::VALID, Score::without_exclusion);
    best.and(Score::new(valid_count == 1, 0))
}

fn evaluate_items<'a, M: Mode<'a>>(
    mode: &M,
    prefix: &[Schema],
    rest: Option<Schema>,
) -> Option<Score> {
    let mut score = Score::VALID;
    for (index, item) in mode.value().items()?.enumerate() {
        if let Some(schema) = prefix.get(index).copied().or(rest) {
            let item_score = mode.evaluate_child(schema, item, Segment::Index(index));
            score = score.and(item_score.without_exclusion());
        }
        if M::FAILS_FAST && !score.is_valid() {
            break;
        }
    }
    Some(score)
}

fn evaluate_properties<'a, M: Mode<'a>>(
    mode: &M,
    listed: &[(&str, Schema)],
    additional: Option<Schema>,
) -> Option<Score> {
    let mut score = Score::VALID;
    for (key, field) in mode.value().fields()? {
        if let Ok(index) = listed.binary_search_by_key(&key, |(name, _)| name) {
            let (_, schema) = listed[index];
            score = score.and(evaluate_listed_property(mode, schema, key, field));
        } else if let Some(schema) = additional {
            let field_score = mode.evaluate_child(schema, field, Segment::Key(key));
            score = score.and(field_score.without_exclusion());
        }
        if M::FAILS_FAST && !score.is_valid() {
            break;
        }
    }
    Some(score)
}

fn evaluate_listed_property<'a, M: Mode<'a>>(
    mode: &M,
    schema: Schema,
    key: &str,
    field: M::Value,
) -> Score {
    let mut score = mode
        .evaluate_child(schema, field, Segment::Property(key))
        .without_exclusion()
        .and(Score::new(true, PROPERTY_SPECIFICITY));
    let is_constant = |constraint: &Constraint| matches!(constraint, Constraint::Enum([_]));
    if !score.is_valid() && field.json_type().is_some() && schema.iter().any(is_constant) {
        score.validity = Validity::Excluded;
    }
    score
}

#[cfg(test)]
mod tests;

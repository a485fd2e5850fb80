//! The evaluator's mode for requests, which stops at the first violation and describes it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Bound;

use serde_json::{Map, Value};

use crate::runtime::json::constraint::bounds::describe_range;
use crate::runtime::json::constraint::evaluate::{
    Instance, Mode, Score, Segment, Validity, evaluate_until,
};
use crate::runtime::json::constraint::{Constraint, JsonType, Number, Schema};
use crate::runtime::json::literal::Literal;
use crate::runtime::json::number::as_exact_number;

/// Checks a parameter's `value` against `schema`.
///
/// The error is a suffix for the parameter's name, such as `[0].name must have at most 5 characters, got 6`.
/// It never contains a string value, which may be a secret.
pub(crate) fn check_request(schema: Schema, value: &Value) -> Result<(), String> {
    let validator = RequestValidator::new(value);
    validator.evaluate(schema);
    validator.violation.into_inner().map_or(Ok(()), Err)
}

struct RequestValidator<'a> {
    value: &'a Value,
    /// The path and message of the innermost violation, which is reported first.
    violation: OnceCell<String>,
}

impl<'a> RequestValidator<'a> {
    fn new(value: &'a Value) -> Self {
        Self {
            value,
            violation: OnceCell::new(),
        }
    }
}

impl<'a> Mode<'a> for RequestValidator<'a> {
    type Value = &'a Value;

    const FAILS_FAST: bool = true;

    fn value(&self) -> &'a Value {
        self.value
    }

    fn evaluate(&self, schema: Schema) -> Score {
        // The Rust type already determines whether a value can be null.
        if self.value.is_null() {
            return Score::VALID;
        }
        evaluate_until(self, schema, Validity::Invalid)
    }

    fn probe(&self, schema: Schema) -> Score {
        Self::new(self.value).evaluate(schema)
    }

    fn evaluate_child(&self, schema: Schema, child: &'a Value, segment: Segment<'_>) -> Score {
        let Err(violation) = check_request(schema, child) else {
            return Score::VALID;
        };
        self.violation.get_or_init(|| match segment {
            Segment::Index(index) => format!("[{index}]{violation}"),
            Segment::Property(name) => format!(".{name}{violation}"),
            Segment::Key(key) => format!("[{key:?}]{violation}"),
        });
        Score::INVALID
    }

    fn report_violation(&self, constraint: &Constraint) {
        self.violation.get_or_init(|| {
            describe_violation(constraint, self.value)
                .unwrap_or_else(|| " does not match its schema".into())
        });
    }
}

/// Returns `None` for the constraints that requests use only to select other constraints.
fn describe_violation(constraint: &Constraint, value: &Value) -> Option<String> {
    let (min, max, count, unit) = match *constraint {
        Constraint::Range(min, max) => {
            let range = describe_range(min, max);
            return Some(format!(
                " must be {range}, got {}",
                Instance::as_number(value)?
            ));
        }
        Constraint::FourDigitYear => {
            return Some(" must have a year between 0 and 9999, as RFC 3339 requires".into());
        }
        Constraint::Characters(min, max) => {
            (min, max, value.as_str()?.chars().count(), "characters")
        }
        Constraint::MaxBytes(max) => (0, Some(max), value.as_str()?.len(), "bytes"),
        Constraint::Entries(min, max) => (min, max, value.entry_count()?, "entries"),
        _ => return None,
    };
    let to_bound = |count: Option<usize>| count.map_or(Bound::Unbounded, Bound::Included);
    let range = describe_range(to_bound((min > 0).then_some(min)), to_bound(max));
    Some(format!(" must have {range} {unit}, got {count}"))
}

/// Like `Value::as_object`, but excludes the object that represents an exact number.
fn as_real_object(value: &Value) -> Option<&Map<String, Value>> {
    value
        .as_object()
        .filter(|_| as_exact_number(value).is_none())
}

impl<'a> Instance<'a> for &'a Value {
    fn json_type(self) -> Option<JsonType> {
        Some(match self {
            Value::Null => return None,
            Value::Bool(_) => JsonType::Boolean,
            Value::String(_) => JsonType::String,
            Value::Array(_) => JsonType::Array,
            Value::Object(_) if as_exact_number(self).is_none() => JsonType::Object,
            Value::Number(_) | Value::Object(_) => JsonType::Number,
        })
    }

    fn as_number(self) -> Option<Number> {
        let float = match self {
            Value::Number(number) => match number.as_i128() {
                Some(integer) => return Some(Number::Integer(integer)),
                None => number.as_f64(),
            },
            _ => as_exact_number(self)?.parse().ok(),
        };
        Some(Number::Float(float.unwrap_or(f64::NAN)))
    }

    fn has_integer_syntax(self) -> bool {
        matches!(Instance::as_number(self), Some(Number::Integer(_)))
    }

    fn may_round_to_bound(self) -> bool {
        let exceeds_f64 = |digits: &str| digits.len() > f64::DIGITS as usize;
        match self {
            // With `arbitrary_precision`, a `Number` can have more digits than its `f64`.
            Value::Number(number) if number.is_f64() => {
                let rounded = number.as_f64().and_then(serde_json::Number::from_f64);
                rounded.as_ref() != Some(number) && exceeds_f64(&number.to_string())
            }
            _ => as_exact_number(self).is_some_and(exceeds_f64),
        }
    }

    fn as_str(self) -> Option<&'a str> {
        Value::as_str(self)
    }

    fn entry_count(self) -> Option<usize> {
        match self {
            Value::Array(items) => Some(items.len()),
            _ => as_real_object(self).map(Map::len),
        }
    }

    fn items(self) -> Option<impl Iterator<Item = Self>> {
        Some(self.as_array()?.iter())
    }

    fn fields(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        let fields = as_real_object(self)?.iter();
        Some(fields.map(|(key, value)| (key.as_str(), value)))
    }

    fn get_field(self, key: &str) -> Option<Self> {
        as_real_object(self)?.get(key)
    }

    fn has_key(self, key: &str) -> bool {
        self.get_field(key).is_some()
    }

    fn to_literal(self) -> Literal<'a> {
        match self {
            Value::Null => Literal::Json("null"),
            Value::Bool(value) => Literal::Bool(*value),
            Value::String(string) => Literal::String(string),
            Value::Number(number) => number.as_i128().map_or(Literal::Json(""), Literal::Integer),
            Value::Array(_) | Value::Object(_) => Literal::Json(""),
        }
    }

    fn to_value(self) -> Option<Cow<'a, Value>> {
        Some(Cow::Borrowed(self))
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Bound::{Excluded, Unbounded};

    use serde_json::json;

    use super::*;
    use crate::runtime::json::constraint::Constraint::*;
    use crate::runtime::json::number::to_exact_value;

    const SHORT: Schema = &[Characters(0, Some(2))];

    fn get_message(schema: Schema, value: Value) -> String {
        check_request(schema, &value).unwrap_err()
    }

    #[test]
    fn message_names_the_bound_and_the_actual_value() {
        const CASES: &[(Schema, &str, &str)] = &[
            (
                &[Constraint::between(1, 9)],
                "0",
                "be between 1 and 9, got 0",
            ),
            (SHORT, r#""ééé""#, "have at most 2 characters, got 3"),
            (&[MaxBytes(3)], r#""éé""#, "have at most 3 bytes, got 4"),
            (&[Entries(2, None)], "[1]", "have at least 2 entries, got 1"),
            (
                &[Entries(1, Some(1))],
                "{}",
                "have exactly 1 entries, got 0",
            ),
            (
                &[FourDigitYear],
                r#""+10000-01-01""#,
                "have a year between 0 and 9999, as RFC 3339 requires",
            ),
        ];
        for (schema, json, expected) in CASES {
            let message = get_message(schema, json.parse().unwrap());
            assert_eq!(message, format!(" must {expected}"));
        }
    }

    #[test]
    fn message_starts_with_the_path_of_the_first_violation() {
        static TREE: [Constraint; 1] = [Properties(
            &[("children", &[Items(&[], Some(&TREE))]), ("id", &[])],
            Some(SHORT),
        )];
        let value = json!({"id": "long", "children": [{}, {"a": "abc"}, {"b": "abcd"}]});
        assert_eq!(
            get_message(&TREE, value),
            r#".children[1]["a"] must have at most 2 characters, got 3"#
        );
    }

    #[test]
    fn accepts_null_at_any_depth() {
        const SCHEMA: Schema = &[Type(JsonType::Array), Items(&[], Some(SHORT))];
        assert_eq!(check_request(SCHEMA, &json!(null)), Ok(()));
        assert_eq!(check_request(SCHEMA, &json!([null])), Ok(()));
    }

    #[test]
    fn failed_condition_is_not_a_violation() {
        const SCHEMA: Schema = &[If(&[Type(JsonType::Array)], &[Entries(1, None)], &[])];
        assert_eq!(check_request(SCHEMA, &json!({})), Ok(()));
        assert!(get_message(SCHEMA, json!([])).contains("at least 1 entries"));
    }

    #[test]
    fn exact_number_is_a_number_and_not_an_object() {
        const SCHEMA: Schema = &[
            Entries(2, None),
            Properties(&[], Some(SHORT)),
            Constraint::between(0, 2),
        ];
        assert_eq!(check_request(SCHEMA, &to_exact_value("1.50")), Ok(()));
        assert!(get_message(SCHEMA, to_exact_value("2.50")).ends_with("got 2.5"));
    }

    #[test]
    fn accepts_exact_number_that_rounds_to_an_exclusive_bound() {
        const SCHEMA: Schema = &[Range(Excluded(Number::Integer(1)), Unbounded)];
        let above = to_exact_value("1.00000000000000000001");
        assert_eq!(check_request(SCHEMA, &above), Ok(()));
        assert!(get_message(SCHEMA, to_exact_value("1.00")).contains("more than 1"));
    }

    #[cfg(feature = "untagged")]
    #[test]
    fn applies_only_the_bounds_of_the_best_member() {
        use crate::runtime::json::constraint::Member;

        const SCHEMA: Schema = &[BestMatch(&[
            Member {
                schema: &[Required(&["a"])],
                bounds: &[Properties(&[("name", SHORT)], None)],
            },
            Member {
                schema: &[Required(&["b"])],
                bounds: &[],
            },
        ])];
        assert!(get_message(SCHEMA, json!({"a": 1, "name": "abc"})).starts_with(".name must"));
        assert_eq!(
            check_request(SCHEMA, &json!({"b": 1, "name": "abc"})),
            Ok(())
        );
    }
}

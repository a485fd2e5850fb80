//! Reads and writes a request's cursor, offset, page number or page size.

use serde_json::{Map, Number, Value};

use crate::runtime::api::Parameter;
use crate::runtime::request::Params;

/// A parameter, or a field nested in one, that pagination sets.
pub struct Target {
    /// The parameter.
    pub parameter: Parameter,
    /// The path to the nested field. It is empty if the target is the parameter itself.
    pub keys: &'static [&'static str],
    /// The type that the request requires, which can differ from the type in the response.
    pub json_type: TargetType,
}

/// The JSON type of a [`Target`].
#[derive(Clone, Copy)]
pub enum TargetType {
    /// A string. A number is converted.
    String,
    /// An integer. A string is converted if it contains one.
    Integer,
    /// Any other type. The value is sent as it was received.
    Any,
}

impl Target {
    /// The name of the innermost field, or else of the parameter.
    pub(crate) fn name(&self) -> &'static str {
        self.keys.last().unwrap_or(&self.parameter.name)
    }

    /// Returns the target's value, unless it is unset or null.
    pub(crate) fn get<'p>(&self, params: &'p Params) -> Option<&'p Value> {
        let mut value = params.get(&self.parameter)?;
        for key in self.keys {
            value = value.get(key)?;
        }
        Some(value).filter(|value| !value.is_null())
    }

    /// Converts `value` to the target's type and sets it, creating any missing parent objects.
    pub(crate) fn set(&self, params: &mut Params, value: Value) {
        let value = match (self.json_type, value) {
            (TargetType::String, Value::Number(number)) => number.to_string().into(),
            (TargetType::Integer, Value::String(string)) => {
                let number = string.parse().ok().and_then(Number::from_i128);
                number.map_or(Value::String(string), Value::Number)
            }
            (_, value) => value,
        };
        if self.keys.is_empty() {
            return params.set(self.parameter, value);
        }
        let mut slot = params.get_or_insert_null(self.parameter);
        for key in self.keys {
            if !slot.is_object() {
                *slot = Map::new().into();
            }
            slot = &mut slot[key];
        }
        *slot = value;
    }

    /// Removes the target's value, keeping its sibling fields.
    pub(crate) fn remove(&self, params: &mut Params) {
        if self.get(params).is_none() {
            return;
        }
        let Some((last_key, parent_keys)) = self.keys.split_last() else {
            return params.clear(self.parameter);
        };
        let mut parent = params.get_or_insert_null(self.parameter);
        for key in parent_keys {
            parent = &mut parent[key];
        }
        if let Value::Object(fields) = parent {
            fields.remove(*last_key);
        }
    }
}

/// Reads a non-negative integer, which some APIs send as a string.
pub(crate) fn parse_count(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

/// Formats a cursor, offset or page number as `Error::resume_cursor` returns it: a string has no quotes.
pub(crate) fn format_position(value: &Value) -> String {
    match value {
        Value::String(string) => string.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtime::pagination::fixtures::TARGET;

    #[test]
    fn converts_a_value_to_the_target_type() {
        for (json_type, value, expected) in [
            (TargetType::String, json!(7), json!("7")),
            (TargetType::Integer, json!("-7"), json!(-7)),
            (TargetType::Integer, json!("x7"), json!("x7")),
            (TargetType::Any, json!("7"), json!("7")),
        ] {
            let target = Target {
                json_type,
                ..TARGET
            };
            let mut params = Params::default();
            target.set(&mut params, value);
            assert_eq!(target.get(&params), Some(&expected));
        }
    }

    #[test]
    fn nested_target_creates_parents_and_keeps_siblings() {
        let target = Target {
            keys: &["page", "after"],
            ..TARGET
        };
        let mut params = Params::default();
        target.remove(&mut params);
        assert_eq!(params.get(&target.parameter), None);

        params.set(target.parameter, json!({"page": null, "q": 1}));
        target.set(&mut params, json!("c"));
        let expected = json!({"page": {"after": "c"}, "q": 1});
        assert_eq!(params.get(&target.parameter), Some(&expected));

        target.remove(&mut params);
        let expected = json!({"page": {}, "q": 1});
        assert_eq!(params.get(&target.parameter), Some(&expected));
    }
}

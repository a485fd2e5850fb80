//! Serializes a JSON value as name-value pairs, for queries, forms, headers and cookies.
//!
//! These formats cannot represent null, so a null is omitted at any depth, as in RFC 6570.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::runtime::api::Style;
use crate::runtime::error::Error;
use crate::runtime::json::number::as_exact_number;
use crate::runtime::json::serialize::Exact;

/// A name and its value, which is `items` joined with `separator`. Nothing is escaped yet.
pub(crate) struct Pair<'a> {
    pub name: &'a str,
    pub items: &'a [Cow<'a, str>],
    pub separator: char,
}

impl<'a> Pair<'a> {
    fn with_one_item(name: &'a str, item: &'a Cow<'a, str>) -> Self {
        Self {
            name,
            items: std::slice::from_ref(item),
            separator: ',',
        }
    }
}

/// Serializes the parameter `name` in `style`, and calls `emit` with each pair.
pub(crate) fn serialize_pairs(
    name: &str,
    value: &Value,
    style: Style,
    emit: &mut dyn FnMut(Pair<'_>),
) -> Result<(), Error> {
    match (style, value) {
        (Style::Json, _) => emit(Pair::with_one_item(name, &Exact(value).to_string().into())),
        (Style::Joined(separator), _) => {
            let items = &flatten_to_strings(name, value)?;
            if !items.is_empty() {
                emit(Pair {
                    name,
                    items,
                    separator,
                });
            }
        }
        (Style::Exploded, Value::Object(fields)) if !is_scalar(value) => {
            for (key, field) in fields {
                for item in iter_items(field) {
                    emit(Pair::with_one_item(key, &format_scalar(name, item)?));
                }
            }
        }
        (Style::Exploded, _) => {
            for item in iter_items(value) {
                emit(Pair::with_one_item(name, &format_scalar(name, item)?));
            }
        }
        (Style::Deep, _) => serialize_deep_object(&mut name.to_owned(), value, emit)?,
    }
    Ok(())
}

/// Emits each scalar in `value`, with its keys and indexes appended to `name` in brackets.
fn serialize_deep_object(
    name: &mut String,
    value: &Value,
    emit: &mut dyn FnMut(Pair<'_>),
) -> Result<(), Error> {
    let mut serialize_child = |name: &mut String, segment: &str, child: &Value| {
        let parent_length = name.len();
        name.push('[');
        name.push_str(segment);
        name.push(']');
        serialize_deep_object(name, child, emit)?;
        name.truncate(parent_length);
        Ok::<(), Error>(())
    };
    match value {
        Value::Null => {}
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                serialize_child(name, &index.to_string(), item)?;
            }
        }
        Value::Object(fields) if !is_scalar(value) => {
            for (key, field) in iter_entries(fields) {
                if key.is_empty() || key.bytes().any(|byte| matches!(byte, b'[' | b']')) {
                    return Err(Error::invalid_request(format!(
                        "a key of {name} is empty or contains a bracket, which would change its nesting"
                    )));
                }
                serialize_child(name, key, field)?;
            }
        }
        _ => emit(Pair::with_one_item(name, &format_scalar(name, value)?)),
    }
    Ok(())
}

/// Whether `value` is neither an array nor an object. An exact decimal, stored as an object, is a scalar.
pub(crate) fn is_scalar(value: &Value) -> bool {
    !value.is_array() && (!value.is_object() || as_exact_number(value).is_some())
}

/// Formats a string, number or bool without quotes. `name` is for the error about any other value.
pub(crate) fn format_scalar<'a>(name: &str, value: &'a Value) -> Result<Cow<'a, str>, Error> {
    match value {
        Value::String(string) => Ok(Cow::Borrowed(string)),
        Value::Bool(true) => Ok(Cow::Borrowed("true")),
        Value::Bool(false) => Ok(Cow::Borrowed("false")),
        Value::Number(number) => Ok(Cow::Owned(number.to_string())),
        _ => as_exact_number(value).map(Cow::Borrowed).ok_or_else(|| {
            Error::invalid_request(format!(
                "{name} must contain only strings, numbers and booleans"
            ))
        }),
    }
}

/// Iterates over the non-null items of an array. Any other value counts as an array of one item.
pub(crate) fn iter_items(value: &Value) -> impl Iterator<Item = &Value> {
    let array = value.as_array();
    let items = array.map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter(|item| !item.is_null())
}

fn iter_entries(fields: &Map<String, Value>) -> impl Iterator<Item = (&String, &Value)> {
    fields.iter().filter(|(_, field)| !field.is_null())
}

/// Formats a scalar, or each item of an array.
pub(crate) fn format_items<'a>(name: &str, value: &'a Value) -> Result<Vec<Cow<'a, str>>, Error> {
    let items = iter_items(value);
    items.map(|item| format_scalar(name, item)).collect()
}

/// Like [`format_items`], but also flattens an object to alternating keys and values.
pub(crate) fn flatten_to_strings<'a>(
    name: &str,
    value: &'a Value,
) -> Result<Vec<Cow<'a, str>>, Error> {
    let Some(fields) = value.as_object().filter(|_| !is_scalar(value)) else {
        return format_items(name, value);
    };
    let mut strings = Vec::new();
    for (key, field) in iter_entries(fields) {
        strings.extend([Cow::Borrowed(key.as_str()), format_scalar(name, field)?]);
    }
    Ok(strings)
}

/// Rejects an item that contains `separator`. Where that cannot be escaped, a server would split the item.
pub(crate) fn reject_separator_in_items(
    name: &str,
    value: &Value,
    separator: char,
) -> Result<(), Error> {
    if is_scalar(value) {
        return Ok(());
    }
    let items = flatten_to_strings(name, value)?;
    if items.iter().any(|item| item.contains(separator)) {
        let message =
            format!("a value of {name} contains {separator:?}, which separates its values");
        return Err(Error::invalid_request(message).with_help("pass each value separately"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Returns the unescaped pairs of the parameter `p`, joined with `&`.
    fn format_pairs(value: &Value, style: Style) -> Result<String, Error> {
        let mut pairs = Vec::new();
        serialize_pairs("p", value, style, &mut |pair| {
            let value = pair.items.join(&pair.separator.to_string());
            pairs.push(format!("{}={value}", pair.name));
        })?;
        Ok(pairs.join("&"))
    }

    #[test]
    fn serializes_each_style_and_omits_nulls() {
        let array = json!(["a", null, 2, true]);
        let object = json!({"a": 1, "b": null, "c": "x"});
        let nested = json!({"a": [{"b": 1}, null, false], "c": null});
        for (style, value, expected) in [
            (Style::Exploded, &json!(""), "p="),
            (Style::Exploded, &array, "p=a&p=2&p=true"),
            (Style::Exploded, &object, "a=1&c=x"),
            (Style::Exploded, &json!({"a": [1, 2]}), "a=1&a=2"),
            (Style::Joined('|'), &array, "p=a|2|true"),
            (Style::Joined(','), &object, "p=a,1,c,x"),
            (Style::Joined(','), &json!([]), ""),
            (Style::Deep, &nested, "p[a][0][b]=1&p[a][2]=false"),
            (Style::Json, &array, r#"p=["a",null,2,true]"#),
        ] {
            assert_eq!(format_pairs(value, style).unwrap(), expected);
        }
    }

    #[test]
    fn only_json_style_sends_null() {
        for style in [Style::Exploded, Style::Joined(','), Style::Deep] {
            assert_eq!(format_pairs(&Value::Null, style).unwrap(), "");
        }
        assert_eq!(format_pairs(&Value::Null, Style::Json).unwrap(), "p=null");
    }

    #[test]
    fn flat_styles_reject_nested_containers() {
        for style in [Style::Exploded, Style::Joined(',')] {
            for value in [json!([[1]]), json!({"a": {"b": 1}})] {
                assert_eq!(
                    format_pairs(&value, style).unwrap_err().message,
                    "p must contain only strings, numbers and booleans"
                );
            }
        }
    }

    #[test]
    fn deep_style_rejects_keys_that_change_the_nesting() {
        for key in ["", "a]", "[b"] {
            let error = format_pairs(&json!({"x": {key: 1}}), Style::Deep).unwrap_err();
            assert!(error.message.starts_with("a key of p[x] is"), "{error}");
        }
    }
}

//! Distinguishes an empty last page from an error body that has a success status.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::runtime::error::Error;
use crate::runtime::response::decode::{self, RawResponse, new_decode_error};

/// A larger body is assumed not to be an error.
const MAX_ERROR_BYTES: usize = 256 << 10;

/// Rejects a body that decoded as an empty last page, but has none of `keys` or contains an error.
///
/// All of a page's `keys` are optional, so any JSON object decodes as an empty last page.
pub(crate) fn validate_empty_page(response: RawResponse<'_>, keys: &[&str]) -> Result<(), Error> {
    if keys.is_empty() || decode::strip_bom(response.body).is_empty() {
        return Ok(());
    }
    let body = parse_body_or_keys(response)?;
    let Some(object) = body.as_object().filter(|object| !object.is_empty()) else {
        return Ok(());
    };
    if !keys.iter().any(|key| object.contains_key(*key)) {
        let actual = Vec::from_iter(object.keys().map(String::as_str)).join(", ");
        let expected = keys.join("` or `");
        return Err(new_decode_error(format!(
            "the response has no key `{expected}`; its keys are: {actual}"
        )));
    }

    let mut error_fields = vec![body.get("error")];
    let items = &body[keys[0]];
    let has_items_field = items.is_array() || items.is_object() && has_content(items);
    // Some APIs put a code and a message in every response, so they count only if the items are missing.
    if !has_items_field {
        error_fields.push(body.get("errors"));
        for pointer in [response.errors.code, response.errors.message] {
            error_fields.push(pointer.and_then(|pointer| body.pointer(pointer)));
        }
    }
    if error_fields.into_iter().flatten().any(has_content) {
        let message = "the response has a success status, but contains an error instead of a page";
        return Err(new_decode_error(message.into()).with_help("`excerpt()` returns the error"));
    }
    Ok(())
}

/// Parses the body. The values of a large one become null, since the decoded page is still in memory.
fn parse_body_or_keys(response: RawResponse<'_>) -> Result<Value, Error> {
    if response.body.len() <= MAX_ERROR_BYTES {
        return decode::json(response);
    }
    let keys: BTreeMap<String, IgnoredAny> = decode::json(RawResponse {
        max_value_bytes: response.max_value_bytes / 8,
        ..response
    })?;
    Ok(keys.into_keys().map(|key| (key, Value::Null)).collect())
}

/// Whether `value` is `true`, or a non-empty string, array or object.
fn has_content(value: &Value) -> bool {
    match value {
        Value::Null | Value::Number(_) => false,
        Value::Bool(is_true) => *is_true,
        Value::String(string) => !string.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn validate_body(body: &str) -> Result<(), Error> {
        validate_empty_page(RawResponse::from_body(body), &["data", "next"])
    }

    #[test]
    fn accepts_empty_pages() {
        for body in [
            "",
            "{}",
            r#"{"next": null, "error": null, "code": 0}"#,
            r#"{"data": [], "message": "OK"}"#,
        ] {
            validate_body(body).unwrap();
            validate_body(&format!("\u{feff}{body}")).unwrap();
        }
    }

    #[test]
    fn rejects_errors_and_unrelated_objects() {
        for (body, expected) in [
            (r#"{"a": 1}"#, "no key `data` or `next`; its keys are: a"),
            (r#"{"data": [], "error": "x"}"#, "contains an error"),
            (r#"{"data": null, "message": "x"}"#, "contains an error"),
            ("\u{feff}{\"data\": {}, \"errors\": [1]}", "contains an"),
        ] {
            let error = validate_body(body).unwrap_err();
            assert!(error.message.contains(expected), "{error}");
        }
    }
}

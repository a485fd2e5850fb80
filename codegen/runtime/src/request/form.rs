//! Encodes a body as `application/x-www-form-urlencoded`.

use crate::runtime::api::{Encoding, Style};
use crate::runtime::error::Error;
use crate::runtime::request::body::EncodedBody;
use crate::runtime::request::fields::{Field, iter_fields};
use crate::runtime::request::{Params, pairs, url};

/// Encodes the non-null body fields of `params` as a form with the declared `media_type`.
pub(crate) fn encode_form(
    params: &Params,
    encodings: &[Encoding],
    media_type: &'static str,
) -> Result<EncodedBody, Error> {
    let mut form = String::with_capacity(1024);
    for field in iter_fields(params, encodings)?.filter(|field| !field.value.is_null()) {
        push_field(&mut form, &field)?;
    }
    EncodedBody::from_utf8(form, media_type)
}

/// By default an array repeats the field's name, and an object or a nested array is JSON.
fn push_field(form: &mut String, field: &Field<'_>) -> Result<(), Error> {
    if let Some(style) = field.style {
        return url::push_value(form, field.name, field.value, style);
    }
    if field.has_json_content_type() {
        return url::push_value(form, field.name, field.value, Style::Json);
    }
    for item in pairs::iter_items(field.value) {
        let style = if item.is_object() || item.is_array() {
            Style::Json
        } else {
            Style::Exploded
        };
        url::push_value(form, field.name, item, style)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtime::api::Location;

    const FORM: &str = "application/x-www-form-urlencoded";

    #[test]
    fn default_encoding_repeats_arrays_and_sends_objects_as_json() {
        let fields = json!({"a": ["x y", 2], "b": {"c": 1}, "d": null});
        let params = Params::from_json(Location::Field, fields);
        let body = encode_form(&params, &[], FORM).unwrap();
        assert_eq!(body.text(), "a=x%20y&a=2&b=%7B%22c%22%3A1%7D");
    }

    #[test]
    fn applies_declared_encodings_to_a_whole_body() {
        let encodings = [
            Encoding {
                name: "a",
                style: Some(Style::Deep),
                content_type: None,
            },
            Encoding {
                name: "b",
                style: None,
                content_type: Some("application/json; v=2"),
            },
        ];
        let params = Params::from_json(Location::Body, json!({"body": {"a": [1], "b": [1]}}));
        let body = encode_form(&params, &encodings, FORM).unwrap();
        assert_eq!(body.text(), "a%5B0%5D=1&b=%5B1%5D");
    }

    #[test]
    fn rejects_a_body_that_is_not_an_object() {
        let params = Params::from_json(Location::Body, json!({"body": [1]}));
        let error = encode_form(&params, &[], FORM).err().unwrap();
        assert_eq!(error.message, "the body must be an object");
    }
}

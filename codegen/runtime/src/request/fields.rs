//! Lists the fields of a form or multipart body with their encodings.

use serde_json::Value;

use crate::runtime::api::{Encoding, Location, Style};
use crate::runtime::error::Error;
use crate::runtime::request::Params;
use crate::runtime::response::media_type::MediaType;

/// One field of a form or multipart body.
pub(crate) struct Field<'a> {
    pub name: &'a str,
    pub value: &'a Value,
    /// The query style that the spec declares for the field.
    pub style: Option<Style>,
    /// The media type that the spec declares for the field.
    pub content_type: Option<&'static str>,
}

impl Field<'_> {
    pub fn has_json_content_type(&self) -> bool {
        self.content_type
            .is_some_and(|content_type| MediaType::new(content_type).is_json())
    }
}

/// Iterates over the fields that are set separately, and then those of the whole body.
pub(crate) fn iter_fields<'a>(
    params: &'a Params,
    encodings: &'a [Encoding],
) -> Result<impl Iterator<Item = Field<'a>>, Error> {
    let whole_body = match params.whole_body() {
        None => None,
        Some(Value::Object(fields)) => Some(fields),
        Some(_) => return Err(Error::invalid_request("the body must be an object")),
    };
    let remainder = whole_body.into_iter().flatten();
    let entries = params
        .filter_by_location(Location::Field)
        .map(|(name, value)| (name as &str, value))
        .chain(remainder.map(|(name, value)| (name.as_str(), value)));
    Ok(entries.map(|(name, value)| {
        let encoding = find_encoding(encodings, name);
        Field {
            name,
            value,
            style: encoding.and_then(|encoding| encoding.style),
            content_type: encoding.and_then(|encoding| encoding.content_type),
        }
    }))
}

pub(crate) fn find_encoding<'a>(encodings: &'a [Encoding], name: &str) -> Option<&'a Encoding> {
    encodings.iter().find(|encoding| encoding.name == name)
}

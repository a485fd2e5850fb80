//! Encodes a request's body, and chooses its `content-type`.

use std::borrow::Cow;

use bytes::Bytes;
use reqwest::header::HeaderValue;
use serde::Serializer;
use serde_json::Value;

use crate::runtime::api::{Body, BodyFormat, Location, Operation};
use crate::runtime::error::Error;
use crate::runtime::json::serialize::Exact;
use crate::runtime::request::Params;
#[cfg(feature = "form")]
use crate::runtime::request::form;
#[cfg(feature = "multipart")]
use crate::runtime::request::multipart;
use crate::runtime::request::payload::Payload;
use crate::runtime::response::media_type::correct_charset;

/// A request body with its `content-type`.
pub(crate) struct EncodedBody {
    pub payload: Payload,
    pub content_type: HeaderValue,
}

impl EncodedBody {
    pub fn new(payload: Payload, media_type: Cow<'static, str>) -> Result<Self, Error> {
        let content_type = match media_type {
            Cow::Borrowed(declared) => HeaderValue::from_static(declared),
            Cow::Owned(computed) => HeaderValue::try_from(computed).map_err(|_| {
                Error::invalid_request("the body's content type must not contain a line break")
            })?,
        };
        Ok(Self {
            payload,
            content_type,
        })
    }

    /// Creates a body of UTF-8 `content` with the declared `media_type`, whose `charset` is corrected.
    pub fn from_utf8(content: impl Into<Bytes>, media_type: &'static str) -> Result<Self, Error> {
        Self::new(Payload::Memory(content.into()), correct_charset(media_type))
    }
}

/// Returns `None` if `operation` has no body, or has an optional one that `params` does not set.
pub(crate) fn encode_body(
    operation: &Operation,
    params: &Params,
) -> Result<Option<EncodedBody>, Error> {
    let has_content =
        || params.whole_body().is_some() || has_fields(params) || !params.attachments.is_empty();
    let media_type = match operation.body {
        Body::Required(media_type) => media_type,
        Body::Optional(media_type) if has_content() => media_type,
        Body::Optional(_) | Body::None => return Ok(None),
    };
    let body = match operation.body_format {
        BodyFormat::Json => encode_json(params, media_type),
        BodyFormat::Raw => encode_raw(params, media_type),
        #[cfg(feature = "form")]
        BodyFormat::Form { encodings } => form::encode_form(params, encodings, media_type),
        #[cfg(feature = "multipart")]
        BodyFormat::Multipart { encodings } => {
            multipart::encode_multipart(params, encodings, media_type)
        }
        #[cfg(feature = "multipart")]
        BodyFormat::JsonOrMultipart { .. } if params.attachments.is_empty() => {
            encode_json(params, media_type)
        }
        #[cfg(feature = "multipart")]
        BodyFormat::JsonOrMultipart {
            multipart_media_type,
            encodings,
        } => {
            multipart::reject_null_fields(params)?;
            multipart::encode_multipart(params, encodings, multipart_media_type)
        }
    };
    body.map(Some)
}

fn has_fields(params: &Params) -> bool {
    params.filter_by_location(Location::Field).next().is_some()
}

fn encode_json(params: &Params, media_type: &'static str) -> Result<EncodedBody, Error> {
    let json = serialize_json(params).map_err(|cause| {
        Error::invalid_request("the body cannot be serialized as JSON").with_source(cause)
    })?;
    EncodedBody::from_utf8(json, media_type)
}

fn serialize_json(params: &Params) -> serde_json::Result<Vec<u8>> {
    let whole_body = params.whole_body();
    if let Some(whole_body) = whole_body
        && !has_fields(params)
    {
        return serde_json::to_vec(&Exact(whole_body));
    }
    let iter_fields = || params.filter_by_location(Location::Field);
    // Reserves capacity for the strings and some escapes, since growing a large buffer is as slow as filling it.
    let strings = iter_fields().filter_map(|(_, value)| value.as_str());
    let string_bytes: usize = strings.map(str::len).sum();
    let buffer = Vec::with_capacity(256 + string_bytes + string_bytes / 8);
    let mut serializer = serde_json::Serializer::new(buffer);
    // After `Params::set_fields`, the whole body contains the model's fields that have no setter.
    let remainder = whole_body.and_then(Value::as_object).into_iter().flatten();
    let fields = remainder
        .map(|(name, value)| (name.as_str(), value))
        .chain(iter_fields().map(|(name, value)| (name as &str, value)));
    serializer.collect_map(fields.map(|(name, value)| (name, Exact(value))))?;
    Ok(serializer.into_inner())
}

/// Sends the caller's string or bytes. The `charset` of bytes is not corrected, since the caller encoded them.
fn encode_raw(params: &Params, media_type: &'static str) -> Result<EncodedBody, Error> {
    if let Some(Value::String(string)) = params.whole_body() {
        return EncodedBody::from_utf8(string.clone(), media_type);
    }
    let Some(file) = params.attachments.first() else {
        return EncodedBody::new(Payload::Memory(Bytes::new()), media_type.into());
    };
    let content_type = file.content_type.clone();
    let media_type = content_type.map_or(Cow::Borrowed(media_type), Cow::Owned);
    EncodedBody::new(file.payload.clone(), media_type)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtime::api::{Parameter, fixtures};
    use crate::runtime::request::params::Attachment;

    impl EncodedBody {
        /// The content of a body that is in memory.
        pub(crate) fn text(&self) -> &str {
            let Payload::Memory(bytes) = &self.payload else {
                panic!("the body is streamed");
            };
            std::str::from_utf8(bytes).unwrap()
        }
    }

    fn encode_as(body: Body, body_format: BodyFormat, params: &Params) -> Option<EncodedBody> {
        let operation = Operation {
            body,
            body_format,
            ..fixtures::OPERATION
        };
        encode_body(&operation, params).unwrap()
    }

    #[test]
    fn empty_body_is_sent_only_if_required() {
        let encode_empty = |body| encode_as(body, BodyFormat::Json, &Params::default());
        assert!(encode_empty(Body::Optional("application/json")).is_none());
        let body = encode_empty(Body::Required("application/json; v=2")).unwrap();
        assert_eq!(body.text(), "{}");
        assert_eq!(body.content_type, "application/json; v=2");
    }

    #[test]
    fn setter_replaces_one_field_of_a_model() {
        let mut params = Params::default();
        params.set_fields(&[Parameter::field("a")], json!({"a": 1, "b": null}));
        params.set(Parameter::field("a"), 2);
        let declared = Body::Optional("application/json");
        let body = encode_as(declared, BodyFormat::Json, &params).unwrap();
        assert_eq!(body.text(), r#"{"b":null,"a":2}"#);
    }

    #[test]
    fn charset_is_corrected_for_strings_but_not_for_bytes() {
        let declared = Body::Required("text/json; charset=utf-16");
        let string = Params::from_json(Location::Body, json!({"body": "é"}));
        for format in [BodyFormat::Json, BodyFormat::Raw] {
            let body = encode_as(declared, format, &string).unwrap();
            assert_eq!(body.content_type, "text/json; charset=utf-8");
        }

        let mut bytes = Params::default();
        bytes.attachments.push(Attachment {
            name: "body",
            payload: Payload::Memory(Bytes::from_static(b"1\0")),
            file_name: String::new(),
            content_type: None,
        });
        let body = encode_as(declared, BodyFormat::Raw, &bytes).unwrap();
        assert_eq!(body.content_type, "text/json; charset=utf-16");
    }
}

//! Decodes a response body into its Rust type. Each decoder is called as `decode::FORMAT`.

use std::fmt::{self, Write};

use reqwest::header::HeaderMap;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::runtime::api::ErrorFormat;
use crate::runtime::error::{Detail, Error, ErrorKind};
use crate::runtime::json::context::{self, DecodeError};
use crate::runtime::json::lenient;
use crate::runtime::json::time::TimeContainer;
use crate::runtime::response::media_type::MediaType;

/// The memory limit for the decoded values of one response, unless `max_response_bytes` is raised.
const DEFAULT_MAX_VALUE_BYTES: u64 = 480 << 20;

/// serde's messages quote a mismatched string in full, so they are truncated to this length.
const MAX_CAUSE_CHARACTERS: usize = 1000;

/// Returns the memory limit for the decoded values of a response of up to `max_response_bytes`.
pub(crate) fn compute_max_value_bytes(max_response_bytes: usize) -> u64 {
    DEFAULT_MAX_VALUE_BYTES.max((max_response_bytes as u64).saturating_mul(15))
}

/// A successful response whose body is fully buffered.
#[derive(Clone, Copy)]
pub struct RawResponse<'a> {
    /// The status code.
    pub status: u16,
    /// The headers.
    pub headers: &'a HeaderMap,
    /// The body, decompressed.
    pub body: &'a [u8],
    /// The format of the API's errors, since some servers send one with a success status.
    pub errors: &'static ErrorFormat,
    /// The memory limit for the decoded values.
    pub max_value_bytes: u64,
}

/// Decodes the body of a successful response.
pub type Decoder<T> = fn(RawResponse<'_>) -> Result<T, Error>;

impl<'a> RawResponse<'a> {
    pub(crate) fn media_type(&self) -> Option<MediaType<'a>> {
        MediaType::from_headers(self.headers)
    }
}

/// Decodes a JSON body.
pub fn json<T: DeserializeOwned>(response: RawResponse<'_>) -> Result<T, Error> {
    let Some(text) = to_json_text(response.body) else {
        let message = format!("{} is not UTF-8", describe_response(response));
        return Err(new_decode_error(message));
    };
    match parse_json(text, response.max_value_bytes) {
        Ok(value) => Ok(value),
        Err(DecodeError::TooLarge) => Err(new_memory_limit_error(response.max_value_bytes)),
        Err(DecodeError::Invalid { path, cause }) => {
            Err(new_mismatch_error(response, &path, &cause))
        }
    }
}

/// Decodes a nullable JSON body, treating an empty body as `null`.
pub fn json_or_null<T: DeserializeOwned>(mut response: RawResponse<'_>) -> Result<T, Error> {
    if strip_bom(response.body).trim_ascii().is_empty() {
        response.body = b"null";
    }
    json(response)
}

/// Decodes a JSON body that contains only timestamps.
pub fn times<T: TimeContainer>(response: RawResponse<'_>) -> Result<T, Error> {
    json(response).map(T::from_wrapped)
}

/// Copies the body.
pub fn bytes(response: RawResponse<'_>) -> Result<Vec<u8>, Error> {
    Ok(response.body.to_vec())
}

/// Discards the body.
pub fn ignore_body(_response: RawResponse<'_>) -> Result<(), Error> {
    Ok(())
}

/// Rejects a success status that the spec does not declare.
pub fn reject_status<T>(response: RawResponse<'_>) -> Result<T, Error> {
    let status = response.status;
    Err(new_decode_error(format!(
        "the spec declares no successful response with status {status}"
    )))
}

/// Decodes a JSON error body as a `T`, and converts it to the type that `Error::detail` returns.
pub fn error_detail<T: DeserializeOwned, D: Send + Sync + 'static>(
    body: &[u8],
    convert: fn(T) -> D,
) -> Option<Detail> {
    let value = parse_json(to_json_text(body)?, DEFAULT_MAX_VALUE_BYTES).ok()?;
    Some(Box::new(convert(value)))
}

/// Parses an error body as untyped JSON. Returns `Value::Null` if it is not JSON.
///
/// The caller must limit the size of `body`, since a `Value` takes many times as much memory.
pub(crate) fn parse_error_body(body: &[u8]) -> Value {
    serde_json::from_slice(strip_bom(body)).unwrap_or_default()
}

/// Removes a leading UTF-8 byte order mark, which RFC 8259 allows a JSON parser to ignore.
pub(crate) fn strip_bom(body: &[u8]) -> &[u8] {
    body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)
}

/// Returns the index of the `declared` media type that best matches the response's content type.
///
/// The first one wins a tie, and is selected if the response has no content type.
pub fn select_media_type(response: RawResponse<'_>, declared: &[&str]) -> Result<usize, Error> {
    let Some(actual) = response.media_type() else {
        return Ok(0);
    };
    let matches = declared.iter().enumerate().filter_map(|(index, text)| {
        Some((index, match_media_type(&MediaType::new(text), &actual)?))
    });
    match matches.rev().max_by_key(|(_, quality)| *quality) {
        Some((index, _)) => Ok(index),
        None => Err(new_decode_error(format!(
            "the response has the content type {}, but the spec declares {}",
            actual.essence(),
            declared.join(" or ")
        ))),
    }
}

/// How closely a declared media type matches the actual one, from the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    Wildcard,
    BothJson,
    SameEssence,
    /// Parameters such as `v=2` distinguish media types that have the same essence.
    AllParameters {
        count: usize,
    },
}

fn match_media_type(declared: &MediaType<'_>, actual: &MediaType<'_>) -> Option<MatchQuality> {
    let (declared_essence, actual_essence) = (declared.essence(), actual.essence());
    if declared_essence == actual_essence {
        let mut count = 0;
        for expected in declared.parameters() {
            let value = actual.get_parameter(expected.name);
            if !value.is_some_and(|value| value.eq_ignore_ascii_case(&expected.value)) {
                return Some(MatchQuality::SameEssence);
            }
            count += 1;
        }
        return Some(MatchQuality::AllParameters { count });
    }
    if declared.is_json() && actual.is_json() {
        return Some(MatchQuality::BothJson);
    }
    let prefix = declared_essence.strip_suffix('*')?;
    (prefix == "*/" || actual_essence.starts_with(prefix)).then_some(MatchQuality::Wildcard)
}

fn to_json_text(body: &[u8]) -> Option<&str> {
    simdutf8::basic::from_utf8(strip_bom(body)).ok()
}

fn parse_json<T: DeserializeOwned>(
    text: &str,
    max_value_bytes: u64,
) -> Result<T, DecodeError<serde_json::Error>> {
    context::with_memory_limit(max_value_bytes, || {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let value = lenient::read(&mut deserializer)?;
        deserializer.end().map(|()| value)
    })
}

pub(crate) fn new_decode_error(message: String) -> Error {
    Error::new(ErrorKind::Decode, message).with_help(
        "`raw_body()` returns the body and `send_raw()` skips decoding; if the spec is wrong, correct it with an overlay",
    )
}

fn new_memory_limit_error(max_value_bytes: u64) -> Error {
    let message = format!(
        "decoded values exceed the memory limit of {} MiB",
        max_value_bytes >> 20
    );
    Error::new(ErrorKind::TooLarge, message)
        .with_help("request less data, or increase `max_response_bytes`")
}

/// Reports that the value at `path` does not match its type. An empty `path` is the whole body.
fn new_mismatch_error(response: RawResponse<'_>, path: &str, cause: &serde_json::Error) -> Error {
    let mut truncated = TruncatingWriter(String::new());
    let _ = write!(truncated, "{cause}");
    let (subject, cause) = (describe_response(response), truncated.0);
    new_decode_error(match path {
        "" => format!("{subject} does not decode: {cause}"),
        path => format!("{subject} does not decode at {path}: {cause}"),
    })
}

/// Discards what is written after [`MAX_CAUSE_CHARACTERS`].
struct TruncatingWriter(String);

impl Write for TruncatingWriter {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let remaining = MAX_CAUSE_CHARACTERS.saturating_sub(self.0.len());
        self.0.extend(text.chars().take(remaining));
        Ok(())
    }
}

/// Names the content type unless it is JSON, since it is then the likely cause of an error.
fn describe_response(response: RawResponse<'_>) -> String {
    match response.media_type() {
        Some(actual) if !actual.is_json() => format!("the {} response", actual.essence()),
        _ => "the response".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use reqwest::header::{CONTENT_TYPE, HeaderValue};
    use serde_json::json;

    use super::*;
    use crate::runtime::api::fixtures::API;

    impl<'a> RawResponse<'a> {
        /// A 200 response with `body` and no headers.
        pub(crate) fn from_body(body: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
            Self {
                status: 200,
                headers: Box::leak(Box::default()),
                body: body.as_ref(),
                errors: &API.errors,
                max_value_bytes: DEFAULT_MAX_VALUE_BYTES,
            }
        }

        pub(crate) fn with_content_type(self, content_type: &'static str) -> Self {
            let header = (CONTENT_TYPE, HeaderValue::from_static(content_type));
            let headers = Box::leak(Box::new(HeaderMap::from_iter([header])));
            Self { headers, ..self }
        }
    }

    #[test]
    fn json_decoders_skip_a_byte_order_mark() {
        let body = "\u{feff}[\"\u{feff}\"]";
        let expected = json!(["\u{feff}"]);
        let response = RawResponse::from_body(body);
        assert_eq!(json::<Value>(response).unwrap(), expected);
        assert_eq!(parse_error_body(body.as_bytes()), expected);
        let detail = error_detail(body.as_bytes(), |value: Value| value).unwrap();
        assert_eq!(detail.downcast_ref(), Some(&expected));
        assert_eq!(bytes(response).unwrap(), body.as_bytes());
    }

    #[test]
    fn blank_body_is_null_only_if_nullable() {
        for body in ["", " \r\n", "\u{feff}", "\u{feff}\n"] {
            let response = RawResponse::from_body(body);
            assert_eq!(json_or_null::<Option<u8>>(response).unwrap(), None);
            let error = json::<Option<u8>>(response).unwrap_err();
            assert_eq!(error.kind, ErrorKind::Decode);
        }
    }

    #[test]
    fn errors_name_a_content_type_other_than_json() {
        for (content_type, body, expected) in [
            ("Text/HTML; a=b", &b"<"[..], "the text/html response does"),
            ("application/json", b"1 2", "the response does not decode"),
            ("application/json", b"\xff", "the response is not UTF-8"),
        ] {
            let response = RawResponse::from_body(body).with_content_type(content_type);
            let error = json::<Value>(response).unwrap_err();
            assert!(error.message.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn error_truncates_a_long_string() {
        let body = format!("\"{}\"", "x".repeat(100_000));
        let error = json::<bool>(RawResponse::from_body(&body)).unwrap_err();
        assert!(error.message.len() < MAX_CAUSE_CHARACTERS + 100);
    }

    #[test]
    fn selects_the_closest_media_type() {
        let declared = [
            "image/*",
            "application/json",
            "text/csv; v=1",
            "text/csv; v=\"2;x\"",
            "text/csv; v=1; header=present",
            "image/png",
        ];
        for (content_type, expected) in [
            ("image/gif", Some(0)),
            ("IMAGE/PNG", Some(5)),
            ("application/problem+json", Some(1)),
            ("text/csv", Some(2)),
            ("text/csv;V=\"2;x\"", Some(3)),
            ("text/csv; header=Present; v=\"1\"", Some(4)),
            ("text/html", None),
        ] {
            let response = RawResponse::from_body("").with_content_type(content_type);
            let index = select_media_type(response, &declared).ok();
            assert_eq!(index, expected, "{content_type}");
        }
        let untyped = RawResponse::from_body("");
        assert_eq!(select_media_type(untyped, &declared).unwrap(), 0);
    }
}

//! Builds the errors of failed responses, without leaking credentials.

use std::time::SystemTime;

use http::StatusCode;
use http::header::LOCATION;
use serde_json::Value;

use crate::runtime::api::ErrorFormat;
use crate::runtime::auth::secret::Secret;
use crate::runtime::call::Call;
use crate::runtime::call::attempt::Received;
use crate::runtime::error::{Error, ErrorKind, Persistence};
use crate::runtime::response::decode;
use crate::runtime::retry::retry_after::parse_retry_after;
use crate::runtime::transport::send::redirect_error;

const EXCERPT_CHARACTERS: usize = 300;

/// Error bodies are small. Parsing a large one into a `Value` would take many times its size.
const MAX_PARSED_BYTES: usize = 1 << 20;

pub(crate) fn too_large_error(subject: &str, limit: usize) -> Error {
    let message = format!("{subject} exceeds the limit of {limit} bytes");
    Error::new(ErrorKind::TooLarge, message)
        .with_help("request less data, or increase `max_response_bytes`")
}

/// Makes the message safe to log, whatever it quotes from the server.
pub(crate) fn sanitize_message(mut error: Error, secret: Option<&Secret>) -> Error {
    let redacted = redact_secret(error.message.as_bytes(), secret);
    error.message = truncate_to_line(&decode_prefix(&redacted));
    error
}

/// Adds the redacted `body` to an error about it.
pub(crate) fn attach_body(error: Error, body: &[u8], secret: Option<&Secret>) -> Error {
    let mut error = sanitize_message(error, secret);
    let body = redact_secret(body, secret);
    error.excerpt = create_excerpt(&decode_prefix(&body));
    error.body = Some(body);
    error
}

/// Returns the error for a response whose status is not a success.
pub(crate) fn status_error(call: &Call, received: Received, secret: Option<&Secret>) -> Error {
    let mut head = received.head;
    if head.status.is_redirection()
        && let Some(location) = head.headers.get(LOCATION)
    {
        let error = redirect_error(&String::from_utf8_lossy(location.as_bytes()));
        return attach_body(error, &received.buffer, secret).with_head(head);
    }

    let format = &call.client.0.api.errors;
    let body = redact_secret(&received.buffer, secret);
    let text = decode_prefix(&body);
    let json = decode::parse_error_body(text.as_bytes());
    let find_string = |pointer: Option<&str>| json.pointer(pointer?)?.as_str();
    let code = find_string(format.code);
    let excerpt = create_excerpt(&text);
    let retry_after = parse_retry_after(&head.headers, SystemTime::now());
    if head.request_id.is_none() {
        head.request_id = find_string(format.request_id).map(truncate_to_line);
    }

    let mut message = format!("HTTP {}", head.status.as_u16());
    if let Some(label) = code.or(head.status.canonical_reason()) {
        message += &format!(" {}", truncate_to_line(label));
    }
    if let Some(reason) = find_string(format.message)
        .map(truncate_to_line)
        .or(excerpt.clone())
    {
        message += &format!(": {reason}");
    }
    if let Some(delay) = retry_after {
        message += &format!(" (`retry-after` is {delay:?})");
    }

    let mut error = Error::new(ErrorKind::Status, message);
    error.persistence = code.map_or(Persistence::Unknown, |code| {
        classify_code(format, code, &json)
    });
    error.help = match error.persistence {
        Persistence::Transient => Some("try again"),
        _ => find_help(head.status),
    };
    error.detail = (call.operation.decode_detail)(head.status.as_u16(), text.as_bytes());
    error.retry_after = retry_after;
    error.excerpt = excerpt;
    error.body = Some(body);
    error.with_head(head)
}

fn classify_code(format: &ErrorFormat, code: &str, body: &Value) -> Persistence {
    for transient in format.transient {
        let value = body.pointer(transient.when_empty).and_then(Value::as_str);
        if transient.code == code && value == Some("") {
            return Persistence::Transient;
        }
    }
    if format.permanent.contains(&code) {
        return Persistence::Permanent;
    }
    Persistence::Unknown
}

fn find_help(status: StatusCode) -> Option<&'static str> {
    Some(match status.as_u16() {
        400 | 422 => "correct the request",
        401 => "check the credential",
        403 => "check the credential's permissions",
        404 => "check the ids and the base URL",
        409 | 412 => "read the current state, then decide again",
        413 => "send a smaller request",
        429 => "send fewer requests, or try again later",
        501 => "check that this server implements the operation",
        408 | 500.. => "try again later",
        _ => return None,
    })
}

/// Decodes up to [`MAX_PARSED_BYTES`] of `body` as UTF-8.
fn decode_prefix(body: &[u8]) -> String {
    let body = decode::strip_bom(body);
    String::from_utf8_lossy(&body[..body.len().min(MAX_PARSED_BYTES)]).into_owned()
}

fn redact_secret(body: &[u8], secret: Option<&Secret>) -> Vec<u8> {
    secret.map_or_else(|| body.to_vec(), |secret| secret.redact(body))
}

fn create_excerpt(text: &str) -> Option<String> {
    Some(truncate_to_line(text)).filter(|line| !line.is_empty())
}

/// Collapses white space and control characters, and truncates to [`EXCERPT_CHARACTERS`].
pub(crate) fn truncate_to_line(text: &str) -> String {
    let words = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    let mut characters = words
        .flat_map(|word| std::iter::once(' ').chain(word.chars()))
        .skip(1);
    let mut line: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    if characters.next().is_some() {
        line.push('…');
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::api::SchemeKind;

    #[test]
    fn a_line_has_no_control_characters_and_a_bounded_length() {
        assert_eq!(truncate_to_line(" a\r\n\x1b[0m\tb "), "a [0m b");
        assert_eq!(truncate_to_line(&"é".repeat(301)), "é".repeat(300) + "…");
    }

    #[test]
    fn a_secret_is_redacted_in_the_message_the_excerpt_and_the_body() {
        let secret = Secret::new("long-secret", SchemeKind::Bearer).unwrap();
        let error = Error::new(ErrorKind::Decode, "unexpected long-secret");
        let error = attach_body(error, b"<long-secret>", Some(&secret));
        assert_eq!(error.message, "unexpected [redacted]");
        assert_eq!(error.excerpt.as_deref(), Some("<[redacted]>"));
        assert_eq!(error.body.as_deref(), Some(&b"<[redacted]>"[..]));
    }
}

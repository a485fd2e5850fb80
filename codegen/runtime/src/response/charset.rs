//! Decodes a response body as a string, using the `charset` of its content type.

use encoding_rs::{Encoding, UTF_8};

use crate::runtime::error::Error;
use crate::runtime::response::decode::{self, RawResponse, new_decode_error};

/// Decodes a plain-text body. A missing or unknown `charset` means UTF-8.
pub fn decode_text(response: RawResponse<'_>) -> Result<String, Error> {
    let declared = response.media_type().and_then(|media_type| {
        Encoding::for_label_no_replacement(media_type.get_parameter("charset")?.as_bytes())
    });
    let (text, encoding, is_malformed) = declared.unwrap_or(UTF_8).decode(response.body);
    if is_malformed {
        let message = format!("the response is not {}", encoding.name());
        return Err(new_decode_error(message));
    }
    Ok(text.into_owned())
}

/// Decodes a JSON string if the content type is JSON, and plain text otherwise.
pub fn decode_json_or_text(response: RawResponse<'_>) -> Result<String, Error> {
    if response.media_type().is_some_and(|it| it.is_json()) {
        return decode::json(response);
    }
    decode_text(response)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uses_the_declared_charset_and_defaults_to_utf8() {
        let decode_as = |content_type| {
            decode_text(RawResponse::from_body(b"\xe9").with_content_type(content_type))
        };
        assert_eq!(decode_as("text/plain; Charset=\"Latin1\"").unwrap(), "é");
        for content_type in ["text/plain; charset=x", "text/plain; a=\";charset=latin1\""] {
            let error = decode_as(content_type).unwrap_err();
            assert_eq!(error.message, "the response is not UTF-8");
        }
    }

    #[test]
    fn unquotes_only_a_json_response() {
        for (content_type, expected) in [("application/json", "a"), ("text/plain", "\"a\"")] {
            let response = RawResponse::from_body("\u{feff}\"a\"").with_content_type(content_type);
            assert_eq!(decode_json_or_text(response).unwrap(), expected);
        }
    }
}

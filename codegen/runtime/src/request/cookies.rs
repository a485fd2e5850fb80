//! Builds the `cookie` header, which contains all of a request's cookies.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reqwest::header::{COOKIE, HeaderMap, HeaderValue};

use crate::runtime::api::Location;
use crate::runtime::error::Error;
use crate::runtime::request::{Params, pairs};

/// The characters that RFC 6265 forbids. Others are not escaped, since many servers do not decode cookies.
const FORBIDDEN: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b',').add(b';').add(b'\\');

/// Includes `%`, without which `a b` and `a%20b` would have the same encoding.
const ESCAPED_IN_VALUE: &AsciiSet = &FORBIDDEN.add(b'%');

/// A name from the spec is sent as declared if it is valid, and `%` is valid in a name.
const ESCAPED_IN_DECLARED_NAME: &AsciiSet = &FORBIDDEN.add(b'=');

/// The keys of an object become names too, and are the caller's data like its values.
const ESCAPED_IN_KEY: &AsciiSet = &ESCAPED_IN_VALUE.add(b'=');

/// Serializes and percent-encodes the cookie parameters, and appends them to the `cookie` header.
pub(crate) fn append_cookie_parameters(
    headers: &mut HeaderMap,
    params: &Params,
) -> Result<(), Error> {
    let mut cookies = Vec::new();
    for entry in &params.values {
        let Location::Cookie(style) = entry.parameter.location else {
            continue;
        };
        pairs::serialize_pairs(entry.parameter.name, &entry.value, style, &mut |pair| {
            let name = if pair.name == entry.parameter.name {
                utf8_percent_encode(pair.name, ESCAPED_IN_DECLARED_NAME)
            } else {
                utf8_percent_encode(pair.name, ESCAPED_IN_KEY)
            };
            let escape_item = |item| utf8_percent_encode(item, ESCAPED_IN_VALUE).to_string();
            let items = Vec::from_iter(pair.items.iter().map(|item| escape_item(item)));
            cookies.push(format!("{name}={}", items.join(",")));
        })?;
    }
    if !cookies.is_empty() {
        append_cookies(headers, &cookies.join("; "));
    }
    Ok(())
}

/// Whether `header`, the value of a `cookie` header, contains a cookie called `name`.
pub(crate) fn contains_cookie(header: &[u8], name: &str) -> bool {
    header.split(|byte| *byte == b';').any(|cookie| {
        let suffix = cookie.trim_ascii_start().strip_prefix(name.as_bytes());
        suffix.is_some_and(|suffix| suffix.starts_with(b"="))
    })
}

/// Appends `cookies` to the `cookie` header verbatim. They must be printable ASCII.
pub(crate) fn append_cookies(headers: &mut HeaderMap, cookies: &str) {
    let joined = match headers.get(COOKIE) {
        Some(previous) => [previous.as_bytes(), b"; ", cookies.as_bytes()].concat(),
        None => cookies.into(),
    };
    if let Ok(mut value) = HeaderValue::from_bytes(&joined) {
        value.set_sensitive(true);
        headers.insert(COOKIE, value);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::runtime::api::Style;

    fn format_header(style: Style, values: Value) -> HeaderValue {
        let mut headers = HeaderMap::new();
        let params = Params::from_json(Location::Cookie(style), values);
        append_cookie_parameters(&mut headers, &params).unwrap();
        headers[COOKIE].clone()
    }

    #[test]
    fn distinct_values_have_distinct_encodings() {
        let values = json!({"x": "a b", "y": "a%20b", "z": "a+b/c=="});
        assert_eq!(
            format_header(Style::Exploded, values),
            "x=a%20b; y=a%2520b; z=a+b/c=="
        );
        assert_eq!(
            format_header(Style::Joined(','), json!({"ids": ["1,2", "1%2C2"]})),
            "ids=1%2C2,1%252C2"
        );
    }

    #[test]
    fn percent_is_escaped_in_object_keys_but_not_in_declared_names() {
        let values = json!({"a%20": 1, "map": {"b c": 2, "b%20c": 3, "d=;": 4}});
        assert_eq!(
            format_header(Style::Exploded, values),
            "a%20=1; b%20c=2; b%2520c=3; d%3D%3B=4"
        );
    }

    #[test]
    fn preformatted_cookies_are_appended_verbatim() {
        let mut headers = HeaderMap::new();
        append_cookies(&mut headers, "a=1");
        append_cookies(&mut headers, "session=s%3Ax");
        assert_eq!(headers[COOKIE], "a=1; session=s%3Ax");
        assert!(headers[COOKIE].is_sensitive());
    }

    #[test]
    fn finds_a_cookie_by_its_whole_name() {
        let header = b"xsid=1; sid2=sid=; theme=";
        assert!(contains_cookie(header, "theme"));
        assert!(!contains_cookie(header, "sid"));
    }
}

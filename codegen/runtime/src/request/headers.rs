//! Builds a request's headers. Errors name the header but omit its value, which may be secret.

use reqwest::header::{
    ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, TRANSFER_ENCODING,
    USER_AGENT,
};

use crate::runtime::api::{Api, ListHeader, Location, Operation};
use crate::runtime::error::Error;
use crate::runtime::request::pairs::{flatten_to_strings, reject_separator_in_items};
use crate::runtime::request::{Params, cookies};

/// Builds every header except the credential. `content_type` is `None` if there is no body.
pub(crate) fn build_headers(
    api: &Api,
    operation: &Operation,
    params: &Params,
    content_type: Option<HeaderValue>,
    has_provider: bool,
) -> Result<HeaderMap, Error> {
    let mut headers = HeaderMap::with_capacity(12);
    headers.insert(ACCEPT, HeaderValue::from_static(operation.accept));
    headers.insert(USER_AGENT, HeaderValue::from_static(api.user_agent));
    if let Some(content_type) = content_type {
        headers.insert(CONTENT_TYPE, content_type);
    } else if matches!(operation.method, "POST" | "PUT" | "PATCH" | "QUERY") {
        // Some gateways respond with 411 if these methods have no `content-length`.
        headers.insert(CONTENT_LENGTH, HeaderValue::from_static("0"));
    }
    insert_caller_headers(&mut headers, params, operation.list_headers)?;
    cookies::append_cookie_parameters(&mut headers, params)?;
    for list_header in operation.list_headers {
        if let Some(value) = merge_list_header(list_header, &headers, has_provider)? {
            headers.insert(HeaderName::from_static(list_header.name), value);
        }
    }
    Ok(headers)
}

/// Validates a client's headers, so that an invalid one fails `build` and not every call.
pub(crate) fn validate_headers(params: &Params) -> Result<(), Error> {
    insert_caller_headers(&mut HeaderMap::new(), params, &[])
}

/// Inserts the header parameters, and then the extra headers.
///
/// An extra header replaces a previous header with its name, unless it is in `list_headers`.
fn insert_caller_headers(
    headers: &mut HeaderMap,
    params: &Params,
    list_headers: &[ListHeader],
) -> Result<(), Error> {
    let to_error = |_| Error::invalid_request("the request has too many headers");
    for (name, value) in params.filter_by_location(Location::Header) {
        reject_separator_in_items(name, value, ',')?;
        let value = match flatten_to_strings(name, value)?.as_slice() {
            [] => continue,
            [item] => to_header_value(name, item)?,
            items => to_header_value(name, &items.join(","))?,
        };
        let name = HeaderName::from_static(name);
        headers.try_insert(name, value).map_err(to_error)?;
    }
    for extra in &params.extra_headers {
        let name = HeaderName::try_from(&extra.name).map_err(|_| {
            Error::invalid_request(
                "an extra header's name is empty or contains a character that HTTP forbids",
            )
        })?;
        if name == CONTENT_LENGTH || name == TRANSFER_ENCODING {
            return Err(Error::invalid_request(format!(
                "the {name} header is computed from the body and cannot be set"
            )));
        }
        let value = to_header_value(name.as_str(), &extra.value)?;
        if list_headers.iter().any(|header| name == header.name) {
            headers.try_append(name, value).map_err(to_error)?;
        } else {
            headers.try_insert(name, value).map_err(to_error)?;
        }
    }
    Ok(())
}

/// Marks the value as sensitive, since any header that the caller sets may contain a secret.
fn to_header_value(name: &str, value: &str) -> Result<HeaderValue, Error> {
    let mut value = HeaderValue::from_str(value).map_err(|_| {
        Error::invalid_request(format!(
            "the {name} header must be ASCII, with no line break or control character"
        ))
    })?;
    value.set_sensitive(true);
    Ok(value)
}

/// Joins the distinct, non-empty values of `list_header`, and adds those that the API requires.
fn merge_list_header(
    list_header: &ListHeader,
    headers: &HeaderMap,
    has_provider: bool,
) -> Result<Option<HeaderValue>, Error> {
    let ListHeader {
        name,
        exactly_one_of,
        with_provider,
    } = *list_header;
    let mut values: Vec<&str> = Vec::new();
    for header in headers.get_all(name) {
        let joined = std::str::from_utf8(header.as_bytes()).unwrap_or_default();
        for value in joined.split(',').map(str::trim) {
            if !value.is_empty() && !values.contains(&value) {
                values.push(value);
            }
        }
    }

    let mut selected = exactly_one_of.iter().filter(|it| values.contains(it));
    match (selected.next(), selected.next(), exactly_one_of.first()) {
        (Some(first), Some(second), _) => {
            let message = format!("{name} cannot contain both {first} and {second}");
            return Err(Error::invalid_request(message).with_help("set at most one of them"));
        }
        (None, _, Some(default)) => values.push(default),
        _ => {}
    }
    for value in with_provider {
        if has_provider && !values.contains(value) {
            values.push(value);
        }
    }

    if values.is_empty() {
        return Ok(None);
    }
    to_header_value(name, &values.join(",")).map(Some)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtime::api::Parameter;
    use crate::runtime::api::fixtures::{self, API};

    const OPERATION: Operation = Operation {
        list_headers: &[ListHeader {
            name: "features",
            exactly_one_of: &["new", "old"],
            with_provider: &["oauth"],
        }],
        ..fixtures::OPERATION
    };

    fn build_without_body(params: &Params) -> Result<HeaderMap, Error> {
        build_headers(&API, &OPERATION, params, None, false)
    }

    #[test]
    fn joins_arrays_and_omits_empty_ones() {
        let params = Params::from_json(Location::Header, json!({"a": [1, "x"], "b": []}));
        let headers = build_without_body(&params).unwrap();
        assert_eq!(headers["a"], "1,x");
        assert!(headers["a"].is_sensitive());
        assert!(!headers.contains_key("b"));
    }

    #[test]
    fn later_of_setter_and_extra_header_takes_precedence() {
        let mut params = Params::from_json(Location::Header, json!({"a": "setter"}));
        params.add_header("A".into(), "extra".into());
        assert_eq!(build_without_body(&params).unwrap()["a"], "extra");
        params.set(Parameter::header("a"), "setter");
        assert_eq!(build_without_body(&params).unwrap()["a"], "setter");
    }

    #[test]
    fn only_a_write_without_a_body_gets_a_zero_length() {
        for (method, expected) in [("POST", Some("0")), ("GET", None), ("DELETE", None)] {
            let operation = Operation {
                method,
                ..OPERATION
            };
            let headers = build_headers(&API, &operation, &Params::default(), None, false).unwrap();
            let length = headers.get(CONTENT_LENGTH).map(|it| it.to_str().unwrap());
            assert_eq!(length, expected, "{method}");
        }
    }

    #[test]
    fn list_header_merges_distinct_and_required_values() {
        let mut params = Params::from_json(Location::Header, json!({"features": ["a", "b"]}));
        params.add_header("Features".into(), " b, ,c".into());
        let headers = build_without_body(&params).unwrap();
        assert_eq!(headers["features"], "a,b,c,new");

        params.add_header("features".into(), "old".into());
        let headers = build_headers(&API, &OPERATION, &params, None, true).unwrap();
        assert_eq!(headers["features"], "a,b,c,old,oauth");

        params.add_header("features".into(), "new".into());
        let error = build_without_body(&params).unwrap_err();
        assert_eq!(error.message, "features cannot contain both new and old");
    }

    #[test]
    fn rejects_invalid_extra_headers_without_showing_their_values() {
        for (name, value, expected) in [
            ("a", "secret\r\nb: c", "the a header must be ASCII"),
            ("a: secret", "", "name is empty or contains"),
            ("Content-Length", "secret", "computed from the body"),
            ("transfer-encoding", "secret", "computed from the body"),
        ] {
            let mut params = Params::default();
            params.add_header(name.into(), value.into());
            let message = validate_headers(&params).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
            assert!(!message.contains("secret"), "{message}");
        }
    }
}

//! A request, reduced to what two equivalent clients must agree on.

use std::collections::BTreeMap;

use anthropic_memory_stores_fake::RecordedRequest;
use chrono::DateTime;
use percent_encoding::percent_decode_str;
use serde_json::Value;

/// Headers that describe the client or the connection, not the call.
const INCIDENTAL: [&str; 6] = [
    "accept-encoding",
    "connection",
    "content-length",
    "host",
    "user-agent",
    "x-stainless-",
];

#[derive(Debug, PartialEq)]
pub struct Wire {
    method: String,
    path: String,
    /// Sorted, and still percent-encoded except for times.
    query: Vec<String>,
    pub headers: BTreeMap<String, String>,
    body: Value,
}

impl Wire {
    pub fn new(
        method: &str,
        target: &str,
        mut headers: BTreeMap<String, String>,
        body: Value,
    ) -> Self {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let mut query = Vec::from_iter(query.split('&').map(with_time_in_utc));
        query.sort();
        headers.retain(|name, _| !INCIDENTAL.iter().any(|prefix| name.starts_with(prefix)));
        Self {
            method: method.to_owned(),
            path: with_delimiters_escaped(path),
            query,
            headers,
            body,
        }
    }

    pub fn of(request: &RecordedRequest) -> Self {
        let body = match request.body.as_str() {
            "" => Value::Null,
            text => serde_json::from_str(text).unwrap(),
        };
        Self::new(
            &request.method,
            &request.target,
            request.headers.clone(),
            body,
        )
    }

    /// The Python SDK names a content type even when it sends no body.
    pub fn without_idle_content_type(mut self) -> Self {
        self.headers
            .retain(|name, _| name != "content-type" || !self.body.is_null());
        self
    }
}

/// The Python SDK leaves these as they are in an id, and this client escapes them.
fn with_delimiters_escaped(path: &str) -> String {
    let mut path = path.to_owned();
    for delimiter in "!$&'()*+,;=:@".chars() {
        path = path.replace(delimiter, &format!("%{:02X}", u32::from(delimiter)));
    }
    path
}

fn with_time_in_utc(pair: &str) -> String {
    let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
    match DateTime::parse_from_rfc3339(&percent_decode_str(value).decode_utf8_lossy()) {
        Ok(time) => format!("{name}={}", time.to_utc()),
        Err(_) => pair.to_owned(),
    }
}

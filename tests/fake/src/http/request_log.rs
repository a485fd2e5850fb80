//! The record of what clients sent.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Instant;

use hyper::Request;
use hyper::body::Bytes;
use serde_json::{Value, json};

use crate::api::Endpoint;
use crate::model::API_KEY;

const MASK: &str = "(masked)";

/// What is known of a request before it is served.
pub(super) struct Arrival<'a> {
    pub time: Instant,
    pub operation: Option<&'static str>,
    pub workspace_id: Option<&'a str>,
}

/// A request as the fake received it. See [`Fake::requests`](crate::Fake::requests).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecordedRequest {
    /// The operation's name, such as `"list_memories"`, if method and path match one.
    pub operation: Option<&'static str>,
    /// The workspace that its credential and headers select, unless they are refused.
    pub workspace_id: Option<String>,
    /// The method, such as `"GET"`.
    pub method: String,
    /// The path and query, still percent-encoded.
    pub target: String,
    /// The headers by lowercase name. The values of a repeated one are joined with `", "`.
    pub headers: BTreeMap<String, String>,
    /// The body, empty if there was none. Bytes that are not UTF-8 are replaced.
    pub body: String,
    /// When the request's headers arrived.
    pub arrived_at: Instant,
    /// The status sent. `None` if the connection dropped first, or the response is still due.
    pub status: Option<u16>,
}

impl RecordedRequest {
    /// The value of a header, by its name in any case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .get(&name.to_ascii_lowercase())
            .map(String::as_str)
    }

    /// The body, if it is JSON.
    pub fn json(&self) -> Option<Value> {
        serde_json::from_str(&self.body).ok()
    }

    fn new(request: &Request<Bytes>, arrival: &Arrival) -> Self {
        let mut headers = BTreeMap::new();
        for name in request.headers().keys() {
            let values = request.headers().get_all(name).into_iter();
            let values = values.map(|value| String::from_utf8_lossy(value.as_bytes()));
            headers.insert(name.to_string(), values.collect::<Vec<_>>().join(", "));
        }
        Self {
            operation: arrival.operation,
            workspace_id: arrival.workspace_id.map(str::to_owned),
            method: request.method().to_string(),
            target: request.uri().to_string(),
            headers,
            body: String::from_utf8_lossy(request.body()).into_owned(),
            arrived_at: arrival.time,
            status: None,
        }
    }

    fn json_line(&self) -> String {
        // A real key or assertion that was sent here by mistake must not end up in a file.
        let mut headers = self.headers.clone();
        for name in ["authorization", "x-api-key"] {
            if let Some(value) = headers.get_mut(name)
                && value.trim_start_matches("Bearer ") != API_KEY
            {
                *value = MASK.to_owned();
            }
        }
        let body = if self.body.is_empty() {
            Value::Null
        } else if self.operation == Some(Endpoint::TokenExchange.name()) {
            json!(MASK)
        } else {
            self.json().unwrap_or_else(|| json!(self.body))
        };
        let Self { method, target, .. } = self;
        let line = json!({ "method": method, "target": target, "headers": headers, "body": body });
        format!("{line}\n")
    }
}

#[derive(Default)]
pub(crate) struct RequestLog {
    pub paused: bool,
    pub writer: Option<Box<dyn Write + Send>>,
    count: usize,
    /// By the count on arrival, which still finds a slow request after the log is cleared.
    recorded: BTreeMap<usize, RecordedRequest>,
}

impl RequestLog {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn requests(&self) -> Vec<RecordedRequest> {
        self.recorded.values().cloned().collect()
    }

    pub fn clear(&mut self) {
        self.recorded.clear();
    }

    pub(super) fn add(&mut self, request: &Request<Bytes>, arrival: &Arrival) -> io::Result<()> {
        self.count += 1;
        let record = || RecordedRequest::new(request, arrival);
        if !self.paused {
            self.recorded.insert(self.count, record());
        }
        let Some(writer) = &mut self.writer else {
            return Ok(());
        };
        writer.write_all(record().json_line().as_bytes())?;
        writer.flush()
    }

    pub(super) fn set_status(&mut self, number: usize, status: u16) {
        if let Some(request) = self.recorded.get_mut(&number) {
            request.status = Some(status);
        }
    }
}

//! A response: its headers, and the ways to put it on the wire.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use chrono::SecondsFormat;
use flate2::Compression;
use flate2::write::GzEncoder;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::HeaderValue;
use hyper::{HeaderMap, Response, StatusCode};
use serde_json::Value;

use super::rate_limit::Budget;
use crate::api::Reply;
use crate::model::{Id, ORGANIZATION_ID};

/// A reply that is about to be sent. See [`Fake::edit_replies`](crate::Fake::edit_replies).
#[derive(Debug)]
#[non_exhaustive]
pub struct ReplyDraft {
    /// The operation's name, such as `"list_memories"`, if method and path match one.
    pub operation: Option<&'static str>,
    /// The HTTP status.
    pub status: u16,
    /// The body.
    pub json: Value,
}

pub(crate) type ReplyEditor = Arc<dyn Fn(&mut ReplyDraft) + Send + Sync>;

pub(super) struct Answer {
    pub status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Answer {
    pub fn new(reply: Reply, request_id: Id) -> Self {
        let (status, body) = match reply {
            Ok(body) => (StatusCode::OK, body),
            Err(refusal) => {
                let body = refusal.envelope(request_id).to_string().into_bytes();
                (final_status(refusal.status), body)
            }
        };
        let mut answer = Self {
            status,
            headers: HeaderMap::new(),
            body,
        };
        answer.set_header("content-type", "application/json");
        answer.set_header("request-id", request_id);
        answer
    }

    fn set_header(&mut self, name: &'static str, value: impl ToString) {
        if let Ok(value) = HeaderValue::try_from(value.to_string()) {
            self.headers.insert(name, value);
        }
    }

    /// Says where the request ran, which is known only once its key is.
    pub fn in_workspace(mut self, workspace_id: &str) -> Self {
        self.set_header("anthropic-organization-id", ORGANIZATION_ID);
        self.set_header("anthropic-workspace-id", workspace_id);
        self
    }

    pub fn retry_after(mut self, wait: Option<Duration>) -> Self {
        match wait {
            Some(wait) if wait.subsec_nanos() == 0 => {
                self.set_header("retry-after", wait.as_secs())
            }
            Some(wait) => self.set_header("retry-after-ms", wait.as_nanos().div_ceil(1_000_000)),
            None => {}
        }
        self
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        let reset = budget.full_at.to_rfc3339_opts(SecondsFormat::Micros, true);
        self.set_header("anthropic-ratelimit-requests-limit", budget.limit);
        self.set_header("anthropic-ratelimit-requests-remaining", budget.remaining);
        self.set_header("anthropic-ratelimit-requests-reset", reset);
    }

    pub fn edit(&mut self, operation: Option<&'static str>, editor: &ReplyEditor) {
        let mut draft = ReplyDraft {
            operation,
            status: self.status.as_u16(),
            json: serde_json::from_slice(&self.body).unwrap_or_default(),
        };
        editor(&mut draft);
        self.status = final_status(draft.status);
        self.body = draft.json.to_string().into_bytes();
    }

    pub fn compress(&mut self) {
        const CANNOT_FAIL: &str = "writing to memory cannot fail";
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&self.body).expect(CANNOT_FAIL);
        self.body = encoder.finish().expect(CANNOT_FAIL);
        self.set_header("content-encoding", "gzip");
    }

    /// A head that promises the whole body, and the first half of that body.
    pub fn cut_in_half(mut self) -> Vec<u8> {
        self.set_header("content-length", self.body.len());
        let mut bytes = format!("HTTP/1.1 {}\r\n", self.status).into_bytes();
        for (name, value) in &self.headers {
            bytes.extend([name.as_ref(), b": ".as_slice(), value.as_bytes(), b"\r\n"].concat());
        }
        bytes.extend(b"\r\n");
        bytes.extend(&self.body[..self.body.len() / 2]);
        bytes
    }
}

impl From<Answer> for Response<Full<Bytes>> {
    fn from(answer: Answer) -> Self {
        let mut response = Self::new(answer.body.into());
        *response.status_mut() = answer.status;
        *response.headers_mut() = answer.headers;
        response
    }
}

/// A status that cannot end an exchange becomes 500.
fn final_status(code: u16) -> StatusCode {
    match StatusCode::from_u16(code) {
        Ok(status) if !status.is_informational() => status,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

pub(super) fn accepts_gzip(headers: &HeaderMap) -> bool {
    let weight = coding_weight(headers, "gzip").or_else(|| coding_weight(headers, "*"));
    weight.is_some_and(|weight| weight > 0.0)
}

/// The `q` that `accept-encoding` gives to a coding, if it lists it.
fn coding_weight(headers: &HeaderMap, wanted: &str) -> Option<f32> {
    for list in headers.get_all("accept-encoding") {
        for entry in list.to_str().unwrap_or_default().split(',') {
            let (coding, parameter) = entry.split_once(';').unwrap_or((entry, ""));
            if coding.trim().eq_ignore_ascii_case(wanted) {
                let weight = parameter.trim().strip_prefix("q=").unwrap_or_default();
                return Some(weight.parse().unwrap_or(1.0));
            }
        }
    }
    None
}

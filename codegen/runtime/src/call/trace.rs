//! The spans of a call and of its attempts.
//!
//! They record only the kind of an error, since its message may quote a body. They omit the query
//! of a URL, which may contain a credential.

use std::time::Duration;

use reqwest::Url;
use tracing::Span;
use tracing::field::{self, Empty};

use crate::runtime::call::Call;
use crate::runtime::error::{Error, ErrorKind, ResponseHead};

pub(crate) fn create_call_span(call: &Call) -> Span {
    tracing::info_span!(
        "call",
        operation = call.operation.name,
        attempt = Empty,
        status = Empty,
        request_id = Empty,
        failure = Empty,
        otel.status_code = Empty,
    )
}

/// Records the fields once, at the end, since common subscribers print every recorded value.
pub(crate) fn finish_call(
    span: &Span,
    attempts: u32,
    head: Option<&ResponseHead>,
    error: Option<&Error>,
) {
    let failure = error.map(|error| field::debug(error.kind));
    tracing::debug!(parent: span, failure, "finished");
    if span.is_disabled() {
        return;
    }
    span.record("attempt", attempts);
    if let Some(head) = head {
        span.record("status", head.status.as_u16());
        span.record("request_id", head.request_id.as_deref());
    }
    if failure.is_some() {
        span.record("failure", failure);
        span.record("otel.status_code", "ERROR");
    }
}

pub(crate) fn log_retry(attempt: u32, error: &Error, delay: Duration) {
    let status = error.status().map(|status| status.as_u16());
    let request_id = error.request_id();
    tracing::debug!(attempt, failure = ?error.kind, status, request_id, ?delay, "retrying");
}

/// The fields follow OpenTelemetry's conventions for HTTP clients.
pub(crate) fn create_attempt_span(call: &Call, url: &Url, number: u32) -> Span {
    let method = call.operation.method;
    let template = || call.operation.path.split('?').next().unwrap_or_default();
    // As `i64`, since OpenTelemetry has no unsigned numbers.
    let resend_count = Some(i64::from(number - 1)).filter(|count| *count > 0);
    tracing::info_span!(
        "attempt",
        otel.name = format!("{method} {}", template()),
        otel.kind = "client",
        otel.status_code = Empty,
        http.request.method = method,
        http.request.resend_count = resend_count,
        http.response.status_code = Empty,
        server.address = url.host_str(),
        server.port = url.port_or_known_default().map(i64::from),
        url.full = url.as_str().split('?').next(),
        url.template = template(),
        error.type = Empty,
    )
}

pub(crate) fn finish_attempt(span: &Span, result: Result<&ResponseHead, &Error>) {
    if span.is_disabled() {
        return;
    }
    let status = result.map_or_else(Error::status, |head| Some(head.status));
    let code = status.map(|status| i64::from(status.as_u16()));
    span.record("http.response.status_code", code);
    if let Err(error) = result {
        span.record("otel.status_code", "ERROR");
        match (error.kind, status) {
            (ErrorKind::Status, Some(status)) => span.record("error.type", status.as_str()),
            (kind, _) => span.record("error.type", field::debug(kind)),
        };
    }
}

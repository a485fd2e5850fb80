//! Reads a response as undecoded events, and retries the call until its first event.

use std::future::poll_fn;
use std::sync::LazyLock;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use http::{HeaderMap, StatusCode};

use crate::runtime::call::state::CallState;
use crate::runtime::call::{Call, CallFuture, failure};
use crate::runtime::error::{Error, ErrorKind, ResponseHead};
use crate::runtime::response::decode::RawResponse;
use crate::runtime::response::media_type::MediaType;
use crate::runtime::stream::body::StreamedResponse;
use crate::runtime::stream::format::EventFormat;
use crate::runtime::stream::parser::{EventParser, EventTooLarge, RawEvent, Remainder};

/// Decoders get no headers, since those of the response do not describe one event.
static NO_HEADERS: LazyLock<HeaderMap> = LazyLock::new(HeaderMap::new);

/// How much of a body is kept for the error, in case it contains no event.
const MAX_PREFIX_BYTES: usize = 64 << 10;

enum State {
    Opening(CallFuture<StreamedResponse>),
    Reading(Box<StreamedResponse>),
    Ended,
}

pub(crate) struct EventReader {
    pub head: Option<ResponseHead>,
    state: State,
    format: &'static EventFormat,
    parser: Box<dyn EventParser>,
    chunk: Bytes,
    /// The start of the body, up to the chunk that completes the first event.
    prefix: Vec<u8>,
    is_body_complete: bool,
    yielded_count: u64,
    /// The input of decoders, without an event's data.
    template: RawResponse<'static>,
}

impl EventReader {
    /// With `previous`, the reader continues a call that has failed attempts.
    pub fn new(call: Call, previous: Option<Box<CallState>>, format: &'static EventFormat) -> Self {
        Self {
            head: None,
            format,
            parser: format.create_parser(call.options.max_response_bytes),
            chunk: Bytes::new(),
            prefix: Vec::new(),
            is_body_complete: false,
            yielded_count: 0,
            template: call.create_raw_response(StatusCode::OK, &NO_HEADERS, &[]),
            state: State::Opening(Box::pin(open_stream(call, previous, format))),
        }
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.state, State::Ended)
    }

    pub fn poll_next(
        &mut self,
        context: &mut Context<'_>,
    ) -> Poll<Result<Option<RawEvent>, Error>> {
        loop {
            let error = match ready!(self.poll_event(context)) {
                Ok(Some(event)) if self.is_final_marker(&event.data) => None,
                Ok(Some(event)) if self.format.is_json && event.data.trim_ascii().is_empty() => {
                    continue;
                }
                Ok(Some(event)) => {
                    self.yielded_count += 1;
                    return Poll::Ready(Ok(Some(event)));
                }
                Ok(None) => None,
                Err(error) => Some(error),
            };
            match (error, std::mem::replace(&mut self.state, State::Ended)) {
                (None, _) => return Poll::Ready(Ok(None)),
                (Some(error), State::Reading(response)) if self.yielded_count == 0 => {
                    self.restart_after(*response, error);
                }
                (Some(error), State::Reading(mut response)) => {
                    return Poll::Ready(Err(response.finish_with_error(error)));
                }
                (Some(error), _) => return Poll::Ready(Err(error)),
            }
        }
    }

    fn poll_event(&mut self, context: &mut Context<'_>) -> Poll<Result<Option<RawEvent>, Error>> {
        if let State::Opening(opening) = &mut self.state {
            let response = ready!(opening.as_mut().poll(context))?;
            self.head = Some(response.head.clone());
            self.state = State::Reading(Box::new(response));
        }
        let State::Reading(response) = &mut self.state else {
            return Poll::Ready(Ok(None));
        };
        while !self.is_body_complete {
            let mut rest = &self.chunk[..];
            let parsed = self.parser.parse_next(&mut rest);
            self.chunk.advance(self.chunk.len() - rest.len());
            match parsed {
                Ok(None) => {}
                Ok(event) => return Poll::Ready(Ok(event)),
                Err(EventTooLarge) => {
                    let limit = response.call.options.max_response_bytes;
                    return Poll::Ready(Err(failure::too_large_error("an event", limit)));
                }
            }
            match ready!(response.poll_chunk(context))? {
                Some(chunk) => self.chunk = chunk,
                None => self.is_body_complete = true,
            }
            if self.yielded_count == 0 {
                let size = self.chunk.len().min(MAX_PREFIX_BYTES - self.prefix.len());
                self.prefix.extend_from_slice(&self.chunk[..size]);
            }
        }
        if self.yielded_count == 0 && self.parser.is_other_format(&self.prefix) {
            let message = format!("the response's body is not {}", self.format.media_type);
            let is_complete = self.prefix.len() < MAX_PREFIX_BYTES;
            return Poll::Ready(Err(format_error(
                response,
                message,
                &self.prefix,
                is_complete,
            )));
        }
        let has_body = response.head.status != StatusCode::NO_CONTENT;
        let message = match (self.parser.finish(), self.format.final_marker) {
            (Remainder::Complete(event), _) => return Poll::Ready(Ok(Some(event))),
            (Remainder::Incomplete(data), _) if !self.is_final_marker(&data) => {
                "the stream ended in the middle of an event".to_owned()
            }
            (Remainder::Empty, Some(marker)) if has_body => {
                format!("the stream ended before its final marker, {marker}")
            }
            _ => return Poll::Ready(Ok(None)),
        };
        Poll::Ready(Err(
            Error::new(ErrorKind::Transport, message).with_help("try again")
        ))
    }

    fn is_final_marker(&self, data: &[u8]) -> bool {
        let marker = self.format.final_marker;
        marker.is_some_and(|marker| marker.as_bytes() == data.trim_ascii())
    }

    /// Passes `error` to the retry loop, which sends the call again or returns the error.
    fn restart_after(&mut self, mut response: StreamedResponse, error: Error) {
        let mut state = response.state.take();
        if let Some(state) = &mut state {
            state.pending_error = Some(error.with_head(response.head.clone()));
        }
        *self = Self {
            head: self.head.take(),
            ..Self::new(response.call.clone(), state, self.format)
        };
    }

    /// Returns an event's `data` as the input of a decoder.
    pub fn create_raw_response<'a>(&self, data: &'a [u8]) -> RawResponse<'a> {
        RawResponse {
            body: data,
            ..self.template
        }
    }

    /// Adds the call's details to the `error` of an event that does not decode. The call continues.
    pub fn describe_decode_error(&self, mut error: Error, event: &RawEvent) -> Error {
        let State::Reading(response) = &self.state else {
            return error;
        };
        let (operation, state) = (response.call.operation, response.state.as_ref());
        error.message = format!(
            "in event {} ({}), {}",
            self.yielded_count, event.name, error.message
        );
        error.help = Some("`raw_body()` has its data, and an overlay can correct the spec");
        error.attempts = state.map_or(1, |state| state.attempts);
        error.idempotency_key = state.and_then(|state| state.idempotency_key.clone());
        error.may_have_taken_effect = !operation.is_safe();
        failure::attach_body(
            error,
            &event.data,
            state.and_then(|it| it.secret.as_deref()),
        )
        .with_operation(operation.name)
        .with_head(response.head.clone())
    }
}

/// Rejects a response with another media type, which would parse as a stream with no events.
async fn open_stream(
    call: Call,
    previous: Option<Box<CallState>>,
    format: &'static EventFormat,
) -> Result<StreamedResponse, Error> {
    let limit = call.options.max_response_bytes;
    let mut response = StreamedResponse::open(call, previous).await?;
    let message = match MediaType::from_headers(&response.head.headers) {
        Some(actual)
            if response.head.status != StatusCode::NO_CONTENT
                && !format.create_parser(limit).accepts_media_type(&actual) =>
        {
            format!(
                "the response is {}, and not {}",
                actual.essence(),
                format.media_type
            )
        }
        _ => return Ok(response),
    };
    let mut body = Vec::new();
    let is_complete = loop {
        match poll_fn(|context| response.poll_chunk(context)).await {
            Ok(Some(chunk)) if chunk.len() <= limit - body.len() => body.extend_from_slice(&chunk),
            end => break matches!(end, Ok(None)),
        }
    };
    let error = format_error(&response, message, &body, is_complete);
    Err(response.finish_with_error(error))
}

fn format_error(
    response: &StreamedResponse,
    message: String,
    body: &[u8],
    is_complete: bool,
) -> Error {
    let error = Error::new(ErrorKind::Decode, message).with_help(
        "if a parameter such as `stream` requests events, set it; `raw_body()` has the body",
    );
    let secret = response.state.as_ref().and_then(|it| it.secret.as_deref());
    let mut error = failure::attach_body(error, body, secret);
    error.body.take_if(|_| !is_complete);
    error
}

//! Sends a buffered call, and decodes its response.

use std::fmt;

use http::{HeaderMap, StatusCode};

use crate::runtime::call::run::Success;
use crate::runtime::call::task::run_in_task;
use crate::runtime::call::{Call, CallFuture, failure, trace};
use crate::runtime::error::{Error, ResponseHead};
use crate::runtime::response::decode::{self, Decoder, RawResponse};

/// A successful response: the decoded body, with its status and headers.
#[derive(Clone)]
pub struct Response<T> {
    /// The decoded body.
    pub body: T,
    head: ResponseHead,
}

impl<T> Response<T> {
    /// The response's status.
    pub fn status(&self) -> StatusCode {
        self.head.status
    }

    /// The response's headers.
    pub fn headers(&self) -> &HeaderMap {
        &self.head.headers
    }

    /// The id that the server assigned to the request.
    pub fn request_id(&self) -> Option<&str> {
        self.head.request_id.as_deref()
    }
}

impl<T: fmt::Debug> fmt::Debug for Response<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response")
            .field("status", &self.status())
            .field("request_id", &self.request_id())
            .field("body", &self.body)
            .finish_non_exhaustive()
    }
}

impl Call {
    /// Sends the call, and returns the decoded body with the response's head.
    pub fn send<T: 'static>(self, decoder: Decoder<T>) -> CallFuture<Response<T>> {
        Box::pin(async move {
            let (call, success) = *run_in_task(self, None).await?;
            success.decode(&call, decoder)
        })
    }

    /// Sends the call, and returns only the decoded body.
    pub fn send_for_body<T: 'static>(self, decoder: Decoder<T>) -> CallFuture<T> {
        Box::pin(async move {
            let (call, success) = *run_in_task(self, None).await?;
            Ok(success.decode(&call, decoder)?.body)
        })
    }

    /// Like [`Call::send`], for a caller that is already a task of its own.
    #[cfg(feature = "pagination")]
    pub(crate) async fn send_in_current_task<T>(
        &self,
        decoder: impl FnOnce(RawResponse<'_>) -> Result<T, Error>,
    ) -> Result<Response<T>, Error> {
        let state = super::state::CallState::new(self);
        super::run::run_call(self, state)
            .await?
            .decode(self, decoder)
    }

    /// Returns the input of a decoder.
    pub(crate) fn create_raw_response<'a>(
        &self,
        status: StatusCode,
        headers: &'a HeaderMap,
        body: &'a [u8],
    ) -> RawResponse<'a> {
        RawResponse {
            status: status.as_u16(),
            headers,
            body,
            errors: &self.client.0.api.errors,
            max_value_bytes: decode::compute_max_value_bytes(self.options.max_response_bytes),
        }
    }
}

impl Success {
    /// Ends the call with the result of `decoder`.
    fn decode<T>(
        self,
        call: &Call,
        decoder: impl FnOnce(RawResponse<'_>) -> Result<T, Error>,
    ) -> Result<Response<T>, Error> {
        let (head, body) = (&self.received.head, &self.received.buffer);
        match decoder(call.create_raw_response(head.status, &head.headers, body)) {
            Ok(body) => Ok(Response {
                body,
                head: self.finish(),
            }),
            Err(error) => Err(self.finish_with_error(call, error)),
        }
    }

    fn finish(self) -> ResponseHead {
        let head = self.received.head;
        trace::finish_call(&self.state.span, self.state.attempts, Some(&head), None);
        head
    }

    fn finish_with_error(mut self, call: &Call, error: Error) -> Error {
        let error =
            failure::attach_body(error, &self.received.buffer, self.state.secret.as_deref());
        let mut error = error.with_head(self.received.head);
        error.is_unsent = false;
        self.state.record_failed_attempt(&error);
        self.state.finish_with_error(call, error)
    }
}

//! Reads a response body and applies the timeout, for buffered and streamed calls alike.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http_body::Body as _;
use tokio::time::Instant;

use crate::runtime::call::Call;
use crate::runtime::call::failure::too_large_error;
use crate::runtime::error::Error;
use crate::runtime::executor::timer::Timer;
use crate::runtime::response::buffer::BodyBuffer;
use crate::runtime::transport::activity::Activity;
use crate::runtime::transport::exchange::{deadline_error, timeout_error};
use crate::runtime::transport::send::incomplete_response_error;

/// An unread response body. Dropping it closes the connection.
pub(crate) struct ResponseBody {
    pub inner: reqwest::Body,
    pub activity: Activity,
}

impl ResponseBody {
    /// Returns the next chunk, which is never empty, or `None` at the end.
    pub fn poll_chunk(
        &mut self,
        call: &Call,
        context: &mut Context<'_>,
    ) -> Poll<Result<Option<Bytes>, Error>> {
        loop {
            match ready!(Pin::new(&mut self.inner).poll_frame(context)) {
                Some(Ok(frame)) => {
                    if let Some(chunk) = frame.into_data().ok().filter(|it| !it.is_empty()) {
                        return Poll::Ready(Ok(Some(chunk)));
                    }
                }
                Some(Err(cause)) => {
                    self.activity.check_upload()?;
                    let error = incomplete_response_error(cause, Some(&call.get_server()?.url));
                    return Poll::Ready(Err(error));
                }
                None => return Poll::Ready(self.activity.check_upload().map(|()| None)),
            }
        }
    }

    /// Appends the whole body to `buffer`, within `max_response_bytes`.
    pub async fn read_to_end(&mut self, call: &Call, buffer: &mut BodyBuffer) -> Result<(), Error> {
        let limit = call.options.max_response_bytes;
        let expected_size = self.inner.size_hint().exact().unwrap_or(0);
        let expected_size = usize::try_from(expected_size).unwrap_or(usize::MAX);
        if expected_size > limit {
            return Err(too_large_error("the response", limit));
        }
        while let Some(chunk) = poll_fn(|context| self.poll_chunk(call, context)).await? {
            if chunk.len() > limit - buffer.len() {
                return Err(too_large_error("the response", limit));
            }
            buffer.push(chunk, expected_size);
        }
        Ok(())
    }
}

/// Enforces a call's `timeout` and `deadline` on one attempt.
pub(crate) struct AttemptTimer {
    pub activity: Activity,
    pub deadline: Option<Instant>,
    pub timer: Timer,
}

impl AttemptTimer {
    /// Is ready at the deadline, or once the attempt has made no progress for `timeout`. Then
    /// `state` describes the request in the error's message.
    pub fn poll_expiry(
        &mut self,
        call: &Call,
        state: &str,
        context: &mut Context<'_>,
    ) -> Poll<Error> {
        let timeout = call.options.timeout;
        let expiry = self.activity.get_expiry(timeout);
        let deadline = self.deadline.filter(|deadline| *deadline <= expiry);
        ready!(self.timer.poll_until(deadline.unwrap_or(expiry), context));
        if deadline.is_some() {
            return Poll::Ready(deadline_error(&call.options));
        }
        Poll::Ready(timeout_error(state, timeout))
    }
}

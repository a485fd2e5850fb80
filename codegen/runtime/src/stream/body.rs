//! A successful response whose body is read as it arrives. It holds a connection, and no permit.

use std::task::{Context, Poll};

use bytes::Bytes;
use tokio::time::Instant;

use crate::runtime::call::body::{AttemptTimer, ResponseBody};
use crate::runtime::call::run::Success;
use crate::runtime::call::state::CallState;
use crate::runtime::call::task::run_in_task;
use crate::runtime::call::{Call, trace};
use crate::runtime::error::{Error, ResponseHead};
use crate::runtime::executor::timer::Timer;
use crate::runtime::request::params::NameValue;
use crate::runtime::transport::exchange::{ResponseMode, deadline_error};

/// Dropping it closes the connection.
pub(crate) struct StreamedResponse {
    pub call: Call,
    pub head: ResponseHead,
    /// `None` once the call has failed.
    pub state: Option<Box<CallState>>,
    /// `None` once the body has ended.
    body: Option<ResponseBody>,
    timer: AttemptTimer,
    /// Whether the previous poll was pending.
    is_waiting: bool,
}

impl Call {
    /// Sets `mode`, and the `accept` header unless the caller has set it.
    pub(crate) fn into_streamed(mut self, mode: ResponseMode, accept: &str) -> Self {
        let header = NameValue {
            name: "accept".to_owned(),
            value: accept.to_owned(),
        };
        self.params.extra_headers.insert(0, header);
        self.mode = mode;
        self
    }
}

impl StreamedResponse {
    /// Sends `call` and waits for the head of its response. With `previous`, this is a retry.
    pub async fn open(call: Call, previous: Option<Box<CallState>>) -> Result<Self, Error> {
        let (call, Success { state, received }) = *run_in_task(call, previous).await?;
        let body = received.unread.expect("the call is streamed");
        Ok(Self {
            call,
            head: received.head,
            timer: AttemptTimer {
                activity: body.activity.clone(),
                deadline: state.permit_request.deadline,
                timer: Timer::default(),
            },
            state: Some(Box::new(state)),
            body: Some(body),
            is_waiting: false,
        })
    }

    /// Returns the next chunk, or `None` at the end. Pass an error to [`Self::finish_with_error`].
    pub fn poll_chunk(&mut self, context: &mut Context<'_>) -> Poll<Result<Option<Bytes>, Error>> {
        let Some(body) = &mut self.body else {
            return Poll::Ready(Ok(None));
        };
        if self
            .timer
            .deadline
            .is_some_and(|deadline| deadline <= Instant::now())
        {
            return Poll::Ready(Err(deadline_error(&self.call.options)));
        }
        let poll = body.poll_chunk(&self.call, context);
        let was_waiting = std::mem::replace(&mut self.is_waiting, poll.is_pending());
        match poll {
            Poll::Ready(Ok(None)) => self.body = None,
            Poll::Ready(_) => {}
            Poll::Pending => {
                // The timeout runs only while the caller waits, so a slow reader does not time out.
                if !was_waiting {
                    self.timer.activity.record_progress();
                }
                let expiry = self
                    .timer
                    .poll_expiry(&self.call, "the stream was idle", context);
                return expiry.map(Err);
            }
        }
        poll
    }

    /// Closes the connection, and ends the call with `error`.
    pub fn finish_with_error(&mut self, error: Error) -> Error {
        self.body = None;
        let error = error.with_head(self.head.clone());
        let Some(mut state) = self.state.take() else {
            return error;
        };
        state.record_failed_attempt(&error);
        state.finish_with_error(&self.call, error)
    }
}

impl Drop for StreamedResponse {
    fn drop(&mut self) {
        if let Some(state) = &self.state {
            trace::finish_call(&state.span, state.attempts, Some(&self.head), None);
        }
    }
}

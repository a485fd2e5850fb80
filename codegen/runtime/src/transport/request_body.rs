//! Sends a large request body so that its progress is visible and it can be aborted.
//!
//! When hyper closes a connection it first flushes its buffer, which never completes if the server
//! has stopped reading. Only an error from the body drops the connection at once, and hyper polls
//! the body only while its buffer has room. So the body yields a chunk only after hyper has written
//! the previous one, and an abort keeps the response alive until hyper has seen the error.

use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use bytes::Bytes;
use http::Response;
use http_body::{Body as _, Frame, SizeHint};
use reqwest::Body;
use tokio::runtime::Handle;
use tokio::sync::Notify;
use tokio::time::timeout;
use tower::BoxError;

use crate::runtime::error::Error;
use crate::runtime::executor::timer::Timer;
use crate::runtime::request::payload::CHUNK_BYTES;
use crate::runtime::transport::activity::Activity;
use crate::runtime::util::lock;

/// A body that fits in the sockets' buffers cannot stall over HTTP/1.1.
pub(crate) const SOCKET_BUFFER_BYTES: u64 = 128 << 10;

/// Over HTTP/2 it must also fit in the initial flow control window.
pub(crate) const HTTP2_WINDOW_BYTES: u64 = 65_535;

/// How long an abort keeps the response alive, if hyper does not poll the body.
const ABORT_GRACE: Duration = Duration::from_millis(100);

/// After a complete successful response, the call waits for the upload until it has stalled for
/// this long. The upload then continues in a task, since a slow link looks like a stall.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);

/// A request body that is being sent.
pub(crate) struct Upload {
    state: Mutex<State>,
    /// Signals that hyper has dropped the body.
    closed: Notify,
    activity: Activity,
    timeout: Duration,
    runtime: Handle,
}

#[derive(Default)]
struct State {
    /// `None` after an abort, which closes its file immediately.
    source: Option<Body>,
    /// Data from `source` that hyper does not have yet.
    buffered: Bytes,
    /// The size of the data that hyper does not have yet, if it is known.
    remaining: Option<u64>,
    can_stall: bool,
    has_started: bool,
    is_chunk_in_flight: bool,
    is_closed: bool,
    connection_waker: Option<Waker>,
    response_waker: Option<Waker>,
}

impl Upload {
    /// Replaces `body`, unless it is a buffer of at most `window_bytes`.
    pub fn pace(
        body: &mut Body,
        window_bytes: u64,
        activity: &Activity,
        timeout: Duration,
    ) -> Option<Arc<Self>> {
        let remaining = body.size_hint().exact();
        let can_stall = remaining.is_none_or(|size| size > window_bytes);
        // A file needs this at any size, for its errors.
        if body.as_bytes().is_some() && !can_stall {
            return None;
        }
        let upload = Arc::new(Self {
            state: Mutex::new(State {
                source: Some(std::mem::take(body)),
                remaining,
                can_stall,
                ..State::default()
            }),
            closed: Notify::new(),
            activity: activity.clone(),
            timeout,
            runtime: Handle::current(),
        });
        *body = Body::wrap(PacedBody(upload.clone()));
        Some(upload)
    }

    /// Awaits `response`, and aborts the upload when that future or the response's body is dropped.
    pub async fn supervise(
        self: Arc<Self>,
        response: impl Future<Output = Result<Response<Body>, Error>> + Send + 'static,
    ) -> Result<Response<Body>, Error> {
        let mut guard = AbortGuard {
            upload: Some(self.clone()),
            retained: None,
        };
        let response = guard.retained.insert(Box::pin(response)).await?;
        guard.upload = None;
        let should_drain = response.status().is_success();
        Ok(response.map(|body| {
            Body::wrap(SupervisedBody {
                guard: AbortGuard {
                    upload: Some(self),
                    retained: Some(body),
                },
                should_drain,
                timer: Timer::default(),
            })
        }))
    }

    /// Lets the upload continue until it ends, or has stalled for the call's `timeout`.
    fn detach(self: Arc<Self>) {
        let guard = AbortGuard::<()> {
            upload: Some(self.clone()),
            retained: None,
        };
        self.runtime.clone().spawn(async move {
            let _guard = guard;
            let closed = self.closed.notified();
            self.activity.limit_detached(self.timeout, closed).await;
        });
    }

    fn poll_chunk(
        self: &Arc<Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Bytes, BoxError>>> {
        let state = &mut *lock(&self.state);
        state.has_started = true;
        state.connection_waker = Some(context.waker().clone());
        let Some(source) = &mut state.source else {
            return Poll::Ready(Some(Err("the upload was aborted".into())));
        };
        // This comes first, so that a file is read while the previous chunk is written.
        while state.buffered.is_empty() {
            match ready!(Pin::new(&mut *source).poll_frame(context)) {
                Some(Ok(frame)) => state.buffered = frame.into_data().unwrap_or_default(),
                Some(Err(cause)) => return Poll::Ready(Some(Err(self.record_error(cause)))),
                None => return Poll::Ready(None),
            }
        }
        if state.is_chunk_in_flight {
            return Poll::Pending;
        }
        let mut size = state.buffered.len().min(CHUNK_BYTES);
        // hyper drops the body with its last byte, so that byte waits until the rest is written.
        if state.can_stall && size > 1 && state.remaining == Some(size as u64) {
            size -= 1;
        }
        state.remaining = state.remaining.map(|it| it.saturating_sub(size as u64));
        state.is_chunk_in_flight = true;
        self.activity.record_progress();
        Poll::Ready(Some(Ok(Bytes::from_owner(Chunk {
            data: state.buffered.split_to(size),
            upload: self.clone(),
        }))))
    }

    /// Keeps an error of the runtime's own, since hyper reports only that the connection failed.
    fn record_error(&self, cause: reqwest::Error) -> BoxError {
        let first: &(dyn std::error::Error + 'static) = &cause;
        let mut causes = std::iter::successors(Some(first), |cause| cause.source());
        if let Some(error) = causes.find_map(|cause| cause.downcast_ref::<Error>()) {
            self.activity.record_upload_error(error.clone_for_caller());
        }
        cause.into()
    }
}

/// Data that hyper holds until it has written it.
struct Chunk {
    data: Bytes,
    upload: Arc<Upload>,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.data
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        let mut state = lock(&self.upload.state);
        state.is_chunk_in_flight = false;
        let waker = state.connection_waker.take();
        drop(state);
        waker.into_iter().for_each(Waker::wake);
    }
}

struct PacedBody(Arc<Upload>);

impl http_body::Body for PacedBody {
    type Data = Bytes;
    type Error = BoxError;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, BoxError>>> {
        self.0.poll_chunk(context).map_ok(Frame::data)
    }

    fn size_hint(&self) -> SizeHint {
        let remaining = lock(&self.0.state).remaining;
        remaining.map_or_else(SizeHint::default, SizeHint::with_exact)
    }
}

impl Drop for PacedBody {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.is_closed = true;
        let (source, waker) = (state.source.take(), state.response_waker.take());
        drop(state);
        drop(source);
        waker.into_iter().for_each(Waker::wake);
        self.0.closed.notify_one();
    }
}

/// Aborts an unfinished upload when it is dropped, and drops `retained` only after that.
struct AbortGuard<T: Send + 'static> {
    upload: Option<Arc<Upload>>,
    retained: Option<T>,
}

impl<T: Send + 'static> Drop for AbortGuard<T> {
    fn drop(&mut self) {
        let Some(upload) = self.upload.take() else {
            return;
        };
        let mut state = lock(&upload.state);
        let is_sending = state.has_started && !state.is_closed;
        let (source, waker) = (state.source.take(), state.connection_waker.take());
        drop(state);
        drop(source);
        if !is_sending {
            return;
        }
        waker.into_iter().for_each(Waker::wake);
        let retained = self.retained.take();
        upload.runtime.clone().spawn(async move {
            let _ = timeout(ABORT_GRACE, upload.closed.notified()).await;
            drop(retained);
        });
    }
}

/// The body of a response that may have begun before its upload has ended.
struct SupervisedBody {
    guard: AbortGuard<Body>,
    /// A server that reports success early may still expect the rest of the upload.
    should_drain: bool,
    timer: Timer,
}

impl http_body::Body for SupervisedBody {
    type Data = Bytes;
    type Error = reqwest::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<reqwest::Result<Frame<Bytes>>>> {
        let this = self.get_mut();
        if let Some(body) = &mut this.guard.retained {
            if let Some(frame) = ready!(Pin::new(body).poll_frame(context)) {
                return Poll::Ready(Some(frame));
            }
            this.guard.retained = None;
        }
        let Some(upload) = this.guard.upload.as_ref().filter(|_| this.should_drain) else {
            return Poll::Ready(None);
        };
        let mut state = lock(&upload.state);
        if state.is_closed {
            return Poll::Ready(None);
        }
        state.response_waker = Some(context.waker().clone());
        drop(state);
        let expiry = upload.activity.get_expiry(DRAIN_TIMEOUT);
        ready!(this.timer.poll_until(expiry, context));
        this.guard
            .upload
            .take()
            .into_iter()
            .for_each(Upload::detach);
        Poll::Ready(None)
    }

    fn size_hint(&self) -> SizeHint {
        let body = self.guard.retained.as_ref();
        body.map_or_else(SizeHint::default, Body::size_hint)
    }
}

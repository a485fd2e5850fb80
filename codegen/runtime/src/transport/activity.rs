//! The state that an attempt shares with the code below its layers, which may run in other tasks.

use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::{Either, select};
use http::StatusCode;
use tokio::time::{Instant, sleep_until};

use crate::runtime::error::Error;
use crate::runtime::util::{MAX_WAIT, from_now, lock};

/// The timeout of detached work is this much later, so that a running attempt reports its own first.
const DETACHED_GRACE: Duration = Duration::from_secs(1);

/// Clones share the state.
#[derive(Clone)]
pub(crate) struct Activity(Arc<Mutex<State>>);

struct State {
    /// When the attempt started, left the queue, or last uploaded a chunk.
    progressed_at: Instant,
    /// The requests that are waiting for a permit.
    queued_count: u32,
    /// The requests that reached the transport. A layer can send none or several.
    started_count: u32,
    finished_count: u32,
    server_status: Option<StatusCode>,
    upload_error: Option<Error>,
}

/// Runs a function on the state when it is dropped.
pub(crate) struct ActivityGuard<'a> {
    activity: &'a Activity,
    on_drop: fn(&mut State),
}

impl Activity {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(State {
            progressed_at: Instant::now(),
            queued_count: 0,
            started_count: 0,
            finished_count: 0,
            server_status: None,
            upload_error: None,
        })))
    }

    /// Returns when `timeout` expires, unless there is further progress. Queueing does not count.
    pub fn get_expiry(&self, timeout: Duration) -> Instant {
        let state = lock(&self.0);
        let start = match state.queued_count {
            0 => state.progressed_at,
            _ => Instant::now(),
        };
        start + timeout.min(MAX_WAIT)
    }

    /// Awaits `future`, which can outlive the attempt and its timer. Returns `None` once there has
    /// been no progress for `timeout`.
    pub async fn limit_detached<F: Future>(
        &self,
        timeout: Duration,
        future: F,
    ) -> Option<F::Output> {
        let expire = async {
            let mut expiry = from_now(timeout);
            loop {
                sleep_until(expiry + DETACHED_GRACE).await;
                match self.get_expiry(timeout) {
                    extended if extended > expiry => expiry = extended,
                    _ => return,
                }
            }
        };
        match select(pin!(future), pin!(expire)).await {
            Either::Left((output, _)) => Some(output),
            Either::Right(_) => None,
        }
    }

    pub fn record_progress(&self) {
        lock(&self.0).progressed_at = Instant::now();
    }

    /// Suspends the timeout until the guard is dropped, and then restarts it.
    pub fn enter_queue(&self) -> ActivityGuard<'_> {
        lock(&self.0).queued_count += 1;
        ActivityGuard {
            activity: self,
            on_drop: |state| {
                state.queued_count -= 1;
                state.progressed_at = Instant::now();
            },
        }
    }

    /// Counts a request as in the transport until the guard is dropped.
    pub fn enter_transport(&self) -> ActivityGuard<'_> {
        lock(&self.0).started_count += 1;
        ActivityGuard {
            activity: self,
            on_drop: |state| state.finished_count += 1,
        }
    }

    pub fn has_reached_transport(&self) -> bool {
        lock(&self.0).started_count > 0
    }

    #[cfg(feature = "oauth")]
    pub fn is_in_transport(&self) -> bool {
        let state = lock(&self.0);
        state.started_count > state.finished_count
    }

    pub fn record_server_status(&self, status: StatusCode) {
        lock(&self.0).server_status = Some(status);
    }

    /// Whether exactly one request was sent, and the server responded to it with `status`.
    pub fn is_server_status(&self, status: StatusCode) -> bool {
        let state = lock(&self.0);
        state.started_count == 1 && state.server_status == Some(status)
    }

    pub fn record_upload_error(&self, error: Error) {
        lock(&self.0).upload_error = Some(error);
    }

    /// Returns the upload's error, if any. The connection reports only that its body failed.
    pub fn check_upload(&self) -> Result<(), Error> {
        lock(&self.0).upload_error.take().map_or(Ok(()), Err)
    }
}

impl Drop for ActivityGuard<'_> {
    fn drop(&mut self) {
        (self.on_drop)(&mut lock(&self.activity.0));
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test(start_paused = true)]
    async fn queueing_does_not_count_towards_the_timeout() {
        let (activity, start) = (Activity::new(), Instant::now());
        let queued = activity.enter_queue();
        advance(100 * SECOND).await;
        assert_eq!(activity.get_expiry(SECOND), start + 101 * SECOND);
        drop(queued);
        advance(5 * SECOND).await;
        assert_eq!(activity.get_expiry(SECOND), start + 101 * SECOND);
    }

    #[test]
    fn a_status_is_the_servers_only_after_exactly_one_request() {
        let activity = Activity::new();
        drop(activity.enter_transport());
        assert!(!activity.is_server_status(StatusCode::REQUEST_TIMEOUT));
        activity.record_server_status(StatusCode::NOT_FOUND);
        assert!(activity.is_server_status(StatusCode::NOT_FOUND));
        assert!(!activity.is_server_status(StatusCode::REQUEST_TIMEOUT));
        drop(activity.enter_transport());
        assert!(!activity.is_server_status(StatusCode::NOT_FOUND));
    }
}

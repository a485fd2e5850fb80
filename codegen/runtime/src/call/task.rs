//! Runs a call as a task, so that it releases its permit even if its caller stops polling it.

use std::future::poll_fn;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::Either;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tokio::time::Instant;
use tracing::instrument::WithSubscriber;
use tracing::{Instrument, Span};

use crate::runtime::call::Call;
use crate::runtime::call::run::{Success, run_call};
use crate::runtime::call::state::CallState;
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::executor::task::Task;
use crate::runtime::executor::timer::Timer;
use crate::runtime::util::from_now;

/// Runs `call`, continuing from `previous` if that has earlier attempts.
pub(crate) async fn run_in_task(
    call: Call,
    previous: Option<Box<CallState>>,
) -> Result<Box<(Call, Success)>, Error> {
    let state = previous.map_or_else(|| CallState::new(&call), |state| *state);
    let (operation, idempotency_key) = (call.operation, state.idempotency_key.clone());
    let mut watchdog = Watchdog {
        runtime: Handle::current(),
        timeout: call.options.timeout,
        deadline: state.permit_request.deadline,
        probe: None,
        timer: Timer::default(),
    };
    // Layers need the caller's span even if a filter has disabled this crate's spans.
    let caller_span = Span::current();
    let is_traced = !(state.span.is_disabled() && caller_span.is_disabled());
    // A task's future is moved several times on its way to the runtime, so it is boxed.
    let future = Box::pin(async move {
        let success = run_call(&call, state).await?;
        Ok(Box::new((call, success)))
    });
    let future = if is_traced {
        Either::Left(future.instrument(caller_span).with_current_subscriber())
    } else {
        Either::Right(future)
    };

    let mut task = Task::spawn(&watchdog.runtime, future);
    let result = poll_fn(|context| match task.poll_unpin(context) {
        Poll::Ready(result) => Poll::Ready(result.ok_or((ErrorKind::Transport, "has shut down"))),
        Poll::Pending => watchdog
            .poll_idle(context)
            .map(|()| Err((ErrorKind::Timeout, "is idle"))),
    });
    result.await.unwrap_or_else(|(kind, reason)| {
        let message = format!("the async runtime that started the call {reason}");
        let mut error = Error::new(kind, message).with_operation(operation.name);
        error.may_have_taken_effect = !operation.is_safe();
        error.is_retryable = operation.idempotent;
        error.idempotency_key = idempotency_key;
        Err(error)
    })
}

/// Detects that a task's runtime has stopped running, after its caller has moved to another.
/// The task's own timers cannot fire then.
struct Watchdog {
    runtime: Handle,
    timeout: Duration,
    deadline: Option<Instant>,
    /// An empty task on `runtime`, and the time by which it must have run.
    probe: Option<(JoinHandle<()>, Instant)>,
    timer: Timer,
}

impl Watchdog {
    fn poll_idle(&mut self, context: &mut Context<'_>) -> Poll<()> {
        if !Handle::try_current().is_ok_and(|current| current.id() != self.runtime.id()) {
            return Poll::Pending;
        }
        loop {
            let (probe, expiry) = self.probe.get_or_insert_with(|| {
                let expiry = from_now(self.timeout);
                let expiry = self.deadline.map_or(expiry, |it| it.min(expiry));
                (self.runtime.spawn(async {}), expiry)
            });
            ready!(self.timer.poll_until(*expiry, context));
            if !probe.is_finished() || Some(*expiry) == self.deadline {
                return Poll::Ready(());
            }
            self.probe = None;
        }
    }
}

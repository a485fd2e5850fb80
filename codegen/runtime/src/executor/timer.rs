//! A timer for futures and streams that can move between tokio runtimes.

use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::runtime::{Handle, Id};
use tokio::time::{Instant, Sleep, sleep_until};

/// Registers with the runtime that polls it. tokio's `Sleep` stays with the runtime that created
/// it, and never fires while that runtime is idle.
#[derive(Default)]
pub(crate) struct Timer(Option<(Id, Pin<Box<Sleep>>)>);

impl Timer {
    /// Is ready from `deadline` on. Outside a runtime, the previous runtime keeps the timer.
    pub fn poll_until(&mut self, deadline: Instant, context: &mut Context<'_>) -> Poll<()> {
        // A `Sleep` is pending when the task has used up its budget, even after its deadline.
        if Instant::now() >= deadline {
            return Poll::Ready(());
        }
        if let Ok(runtime) = Handle::try_current()
            && self.0.as_ref().is_none_or(|(id, _)| *id != runtime.id())
        {
            self.0 = Some((runtime.id(), Box::pin(sleep_until(deadline))));
        }
        let Some((_, sleep)) = &mut self.0 else {
            return Poll::Pending;
        };
        if sleep.deadline() != deadline {
            sleep.as_mut().reset(deadline);
        }
        sleep.as_mut().poll(context)
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;
    use std::time::Duration;

    use futures_util::FutureExt;
    use tokio::runtime::Builder;

    use super::*;

    #[test]
    fn fires_after_moving_off_an_idle_runtime() {
        let [idle, active] =
            [(); 2].map(|()| Builder::new_current_thread().enable_time().build().unwrap());
        let (mut timer, deadline) = (
            Timer::default(),
            Instant::now() + Duration::from_millis(200),
        );
        let mut wait = poll_fn(|context| timer.poll_until(deadline, context));
        idle.block_on(async { assert!((&mut wait).now_or_never().is_none()) });
        active.block_on(async {
            tokio::time::timeout(Duration::from_secs(20), wait)
                .await
                .unwrap()
        });
        assert!(deadline.elapsed() < Duration::from_secs(10));
    }
}

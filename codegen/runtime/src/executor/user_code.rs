//! Runs a user's future where it may both await and block.

use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use tokio::runtime::Handle;
use tokio::sync::{Notify, Semaphore};
use tokio::task::spawn_blocking;
use tracing::Instrument;

use crate::runtime::executor::task::Task;

/// Polls `future` on blocking threads of `runtime`, and returns `None` if it panics.
///
/// No thread is held between polls. Unlike in tokio's `block_on`, the future may start a runtime of
/// its own, as blocking HTTP clients do. Each poll holds a permit of `threads` until it returns,
/// even if the caller has been cancelled.
pub(crate) async fn run_on_blocking_threads<T: Send + 'static>(
    runtime: &Handle,
    threads: Arc<Semaphore>,
    future: impl Future<Output = T> + Send + 'static,
) -> Option<T> {
    let mut future = Box::pin(future.in_current_span());
    let poll_to_completion = async move {
        let signal = Arc::new(WakeSignal::default());
        loop {
            let waker = Waker::from(signal.clone());
            let permit = threads.clone().acquire_owned().await.ok()?;
            let poll = move || {
                let _permit = permit;
                match future.as_mut().poll(&mut Context::from_waker(&waker)) {
                    Poll::Ready(output) => Ok(output),
                    Poll::Pending => Err(future),
                }
            };
            match spawn_blocking(poll).await.ok()? {
                Ok(output) => return Some(output),
                Err(pending) => future = pending,
            }
            signal.0.notified().await;
        }
    };
    Task::spawn(runtime, poll_to_completion).await?
}

#[derive(Default)]
struct WakeSignal(Notify);

impl Wake for WakeSignal {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}

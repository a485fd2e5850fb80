//! Runs calls for programs that have no async runtime.
//!
//! Their connections and timers are on the background runtime, which detects a connection that
//! closes between calls, and prefetches a listing's next page while the caller works.

use std::panic;
use std::sync::mpsc;

use futures_util::{Stream, StreamExt};
use tokio::runtime::Handle;
use tracing::Instrument;

use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::executor::background::{IS_BACKGROUND_THREAD, get_background_runtime};

/// Blocks this thread until `future` completes. A panic in `future` propagates to the caller.
pub fn block_on<T: Send + 'static>(
    future: impl Future<Output = T> + Send + 'static,
) -> Result<T, Error> {
    let runtime = get_background_runtime()?;
    if Handle::try_current().is_err_and(|error| error.is_missing_context()) {
        return Ok(runtime.block_on(future));
    }
    if IS_BACKGROUND_THREAD.get() {
        let message = "a blocking call on the client's background thread would deadlock";
        return Err(Error::new(ErrorKind::Config, message).with_help("await the call instead"));
    }
    // tokio does not let a thread of one runtime enter another.
    let task = runtime.spawn(future.in_current_span());
    let (sender, receiver) = mpsc::sync_channel(1);
    runtime.spawn(async move { sender.send(task.await).is_ok() });
    match receiver.recv().expect("the background runtime never stops") {
        Ok(output) => Ok(output),
        Err(error) => panic::resume_unwind(error.into_panic()),
    }
}

/// Blocks this thread until `stream` yields an item. It sets `stream` to `None` at its end.
pub fn block_on_next<S, T>(stream: &mut Option<S>) -> Option<Result<T, Error>>
where
    S: Stream<Item = Result<T, Error>> + Unpin + Send + 'static,
    T: Send + 'static,
{
    let mut taken = stream.take()?;
    match block_on(async move { (taken.next().await, taken) }) {
        Ok((item, taken)) => {
            *stream = item.is_some().then_some(taken);
            item
        }
        Err(error) => Some(Err(error)),
    }
}

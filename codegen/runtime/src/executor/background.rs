//! The process-wide runtime for blocking calls and credential providers. It starts on first use.

#[cfg(feature = "blocking")]
use std::cell::Cell;
use std::sync::{Mutex, OnceLock};
use std::{future, io, thread};

use tokio::runtime::{Builder, Handle};

use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::util::lock;

/// DNS lookups share these threads with providers that block, and must never queue behind them.
const MAX_BLOCKING_THREADS: usize = 1 << 20;

#[cfg(feature = "blocking")]
thread_local! {
    /// Whether this thread runs the background runtime's tasks.
    pub(crate) static IS_BACKGROUND_THREAD: Cell<bool> = const { Cell::new(false) };
}

/// Starts the runtime if necessary. A failure is not cached, so the next call tries again.
pub(crate) fn get_background_runtime() -> Result<&'static Handle, Error> {
    static RUNTIME: OnceLock<Handle> = OnceLock::new();
    static STARTING: Mutex<()> = Mutex::new(());
    if let Some(runtime) = RUNTIME.get() {
        return Ok(runtime);
    }
    let _starting = lock(&STARTING);
    if let Some(runtime) = RUNTIME.get() {
        return Ok(runtime);
    }
    let runtime = start_runtime().map_err(|cause| {
        let message = format!("the client's background runtime could not start: {cause}");
        Error::new(ErrorKind::Config, message)
    })?;
    Ok(RUNTIME.get_or_init(|| runtime))
}

/// Builds the runtime on its own thread, since dropping one in async code panics.
fn start_runtime() -> io::Result<Handle> {
    let (sender, receiver) = std::sync::mpsc::sync_channel(1);
    let run = move || {
        #[cfg(feature = "blocking")]
        IS_BACKGROUND_THREAD.set(true);
        let runtime = Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(MAX_BLOCKING_THREADS)
            .thread_name("api-client-helper")
            .build();
        match runtime {
            Ok(runtime) => {
                let _ = sender.send(Ok(runtime.handle().clone()));
                runtime.block_on(future::pending::<()>());
            }
            Err(error) => drop(sender.send(Err(error))),
        }
    };
    thread::Builder::new()
        .name("api-client".into())
        .spawn(run)?;
    receiver.recv().map_err(io::Error::other)?
}

/// Returns the background runtime, or the current one if its clock is paused, as in a test.
///
/// A paused clock would advance to the call's timeout while another runtime ran the provider.
pub(crate) fn get_provider_runtime() -> Result<Handle, Error> {
    if is_clock_paused() {
        return Ok(Handle::current());
    }
    get_background_runtime().cloned()
}

/// tokio has no query for this, but a running clock reads between two readings of the system's.
fn is_clock_paused() -> bool {
    let before = std::time::Instant::now();
    let tokio_time = tokio::time::Instant::now().into_std();
    !(before..=std::time::Instant::now()).contains(&tokio_time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn detects_a_paused_clock() {
        assert!((0..1000).all(|_| !is_clock_paused()));
        tokio::time::pause();
        thread::sleep(std::time::Duration::from_millis(1));
        assert!((0..1000).all(|_| is_clock_paused()));
    }
}

//! A client's connection pools.
//!
//! A connection only works while the runtime that opened it runs. So each tokio runtime gets its
//! own pools and scheduler, and an idle runtime holds nothing that another needs.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::retry::throttle::Throttle;
use crate::runtime::transport::connect::{ConnectOptions, PoolKey, Sender};
use crate::runtime::transport::scheduler::Scheduler;
use crate::runtime::util::lock;

/// After this long without a response, the runtime may not have polled the pool's connections.
const STALE_AFTER: Duration = Duration::from_millis(1);

pub(crate) struct Pools {
    pub options: ConnectOptions,
    /// Scoped clients share it even if they have separate connections.
    pub throttle: Arc<Mutex<Throttle>>,
    state: Mutex<State>,
}

struct State {
    /// The sender that was built to validate the settings, until a runtime takes it.
    unused: Option<(PoolKey, Sender)>,
    entries: Vec<Entry>,
}

struct Entry {
    key: PoolKey,
    pool: Arc<Pool>,
    shutdown_probe: Option<JoinHandle<()>>,
}

pub(crate) struct Pool {
    pub runtime: Handle,
    pub sender: Sender,
    /// All pools of a runtime share it.
    pub scheduler: Arc<Scheduler>,
    last_used: Mutex<Instant>,
}

impl Pools {
    pub fn new(
        options: ConnectOptions,
        key: PoolKey,
        parent: Option<&Self>,
    ) -> Result<Self, Error> {
        if options.max_in_flight == 0 {
            let message = "`max_in_flight` must be at least 1";
            return Err(Error::new(ErrorKind::Config, message));
        }
        let state = State {
            unused: Some((key, options.build_sender(key)?)),
            entries: Vec::new(),
        };
        Ok(Self {
            options,
            throttle: parent.map_or_else(Arc::default, |parent| parent.throttle.clone()),
            state: Mutex::new(state),
        })
    }

    /// Returns the pool of the current runtime for `key`, and creates it if necessary.
    pub fn get_pool(&self, key: PoolKey) -> Result<Arc<Pool>, Error> {
        let runtime = Handle::current();
        let unused = {
            let mut state = lock(&self.state);
            if let Some(pool) = state.find_pool(&runtime, key) {
                return Ok(pool);
            }
            state.unused.take_if(|(built_for, _)| *built_for == key)
        };
        // This reads the system's certificates and runs the user's hooks, so it is outside the lock.
        let sender = match unused {
            Some((_, sender)) => sender,
            None => self.options.build_sender(key)?,
        };

        let mut state = lock(&self.state);
        if let Some(pool) = state.find_pool(&runtime, key) {
            return Ok(pool);
        }
        state.entries.retain_mut(|entry| !entry.has_shut_down());
        let mut pools = state.entries.iter().map(|entry| &entry.pool);
        let scheduler = match pools.find(|pool| pool.runtime.id() == runtime.id()) {
            Some(sibling) => sibling.scheduler.clone(),
            None => Scheduler::new(
                runtime.clone(),
                self.options.max_in_flight,
                self.throttle.clone(),
            ),
        };
        let pool = Arc::new(Pool {
            runtime,
            sender,
            scheduler,
            last_used: Mutex::new(Instant::now()),
        });
        state.entries.push(Entry {
            key,
            pool: pool.clone(),
            shutdown_probe: None,
        });
        Ok(pool)
    }
}

impl State {
    fn find_pool(&self, runtime: &Handle, key: PoolKey) -> Option<Arc<Pool>> {
        let mut entries = self.entries.iter();
        let entry = entries.find(|it| it.pool.runtime.id() == runtime.id() && it.key == key)?;
        Some(entry.pool.clone())
    }
}

impl Entry {
    /// A runtime that has shut down cancels a new task immediately.
    fn has_shut_down(&mut self) -> bool {
        if self
            .shutdown_probe
            .as_ref()
            .is_some_and(|it| !it.is_finished())
        {
            return false;
        }
        let probe = self
            .shutdown_probe
            .insert(self.pool.runtime.spawn(async {}));
        matches!(probe.now_or_never(), Some(Err(_)))
    }
}

impl Pool {
    /// Lets the runtime detect connections that the server has closed. A write sent on one of them
    /// would fail, and could not be retried.
    pub async fn yield_if_stale(&self) {
        let is_stale = lock(&self.last_used).elapsed() > STALE_AFTER;
        if is_stale {
            tokio::task::yield_now().await;
        }
    }

    pub fn mark_used(&self) {
        *lock(&self.last_used) = Instant::now();
    }
}

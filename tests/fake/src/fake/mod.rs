//! The handle through which a test steers the server.

mod access;
mod conditions;
mod data;

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use chrono::{DateTime, Utc};

use crate::http::{Server, SharedState};
use crate::{RecordedRequest, model};

/// A running server. Dropping it closes the port and every open connection.
///
/// It has a thread and a runtime of its own, so it serves sync and async tests alike.
pub struct Fake {
    url: String,
    state: SharedState,
    _server: Server,
}

/// Starting.
impl Fake {
    /// The key that the fake accepts from the start, as a bearer token or in `x-api-key`.
    pub const API_KEY: &'static str = model::API_KEY;

    /// The id under which that key appears as the author of memory versions.
    pub const API_KEY_ID: &'static str = model::API_KEY_ID;

    /// The default workspace, to which that key is tied.
    pub const WORKSPACE_ID: &'static str = model::WORKSPACE_ID;

    /// The organization that all the workspaces belong to.
    pub const ORGANIZATION_ID: &'static str = model::ORGANIZATION_ID;

    /// Starts an empty fake on a free loopback port.
    pub fn start() -> io::Result<Self> {
        Self::start_on(0)
    }

    /// Starts an empty fake on this loopback port, or on a free one for 0.
    pub fn start_on(port: u16) -> io::Result<Self> {
        let state = SharedState::default();
        let server = Server::start(port, state.clone())?;
        Ok(Self {
            url: format!("http://{}", server.address),
            state,
            _server: server,
        })
    }

    /// The base URL, such as `http://127.0.0.1:4010`.
    pub fn url(&self) -> &str {
        &self.url
    }
}

/// The clock, which stamps stores, memories and versions to the microsecond, and by which tokens
/// expire. It starts as the system's. Latency and rate limits always run on real time.
impl Fake {
    /// Stops the clock at `time`.
    pub fn set_time(&self, time: DateTime<Utc>) {
        self.state.lock().organization.clock.freeze(time);
    }

    /// Moves the clock forward, whether it is stopped or running.
    pub fn advance(&self, duration: Duration) {
        self.state.lock().organization.clock.advance(duration);
    }
}

/// The request log.
impl Fake {
    /// The recorded requests, oldest first.
    pub fn requests(&self) -> Vec<RecordedRequest> {
        self.state.lock().log.requests()
    }

    /// Forgets the recorded requests. [`request_count`](Self::request_count) keeps its value.
    pub fn clear_requests(&self) {
        self.state.lock().log.clear();
    }

    /// Turns recording on (the default) or off. A long run turns it off to keep memory flat.
    pub fn record_requests(&self, record: bool) {
        self.state.lock().log.paused = !record;
    }

    /// How many requests have arrived since the start, recorded or not.
    pub fn request_count(&self) -> usize {
        self.state.lock().log.count()
    }

    /// Writes each later request to `writer` before answering it, as one line of JSON with
    /// `method`, `target`, `headers` and `body`. Every credential but [`API_KEY`](Self::API_KEY) is
    /// masked, and so is the body of a token exchange. If the write fails, the request gets a 500.
    pub fn log_requests_to(&self, writer: impl Write + Send + 'static) {
        self.state.lock().log.writer = Some(Box::new(writer));
    }
}

impl fmt::Debug for Fake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Fake")
            .field("url", &self.url)
            .finish_non_exhaustive()
    }
}

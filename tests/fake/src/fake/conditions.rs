//! Failures, limits and other ways to make the server worse.

use std::sync::Arc;
use std::time::Duration;

use crate::api::Endpoint;
use crate::{Error, Fake, Fault, RateLimit, ReplyDraft, Rounding};

/// Failures and network conditions. A request meets the first that applies of a scripted fault,
/// a rate limit and a random fault, even if its key is not valid.
///
/// Operations go by the names of the client's methods, and the token exchange by `"exchange_token"`.
impl Fake {
    /// Queues a fault. Each request takes the oldest queued fault that applies to it.
    pub fn fail_next(&self, fault: Fault) {
        self.state.lock().faults.push(None, fault);
    }

    /// Queues a fault that only one operation takes, such as `"create_memory_store"`.
    ///
    /// # Errors
    ///
    /// No operation has that name. The message lists the names.
    pub fn fail_next_of(&self, operation: &str, fault: Fault) -> Result<(), Error> {
        let operation = known_operation(operation)?;
        self.state.lock().faults.push(Some(operation), fault);
        Ok(())
    }

    /// Fails this share of requests, from 0.0 to 1.0, evenly with the three kinds of dropped
    /// connection, a 429 with `retry-after-ms: 1`, and a 529. A seed always gives the same series.
    pub fn fail_randomly(&self, seed: u64, rate: f64) {
        self.state.lock().faults.randomize(seed, rate);
    }

    /// How many requests have met a fault or a rate limit since the start.
    pub fn fault_count(&self) -> usize {
        self.state.lock().fault_count
    }

    /// Holds each response back until this long after its request arrived. The request takes
    /// effect at once, and the waits of concurrent requests overlap.
    pub fn set_latency(&self, latency: Duration) {
        self.state.lock().latency = latency;
    }

    /// Replaces all rate limits with [`RateLimit::per_second`] on every request. Zero lifts them all.
    pub fn set_rate_limit(&self, per_second: u32) {
        let mut state = self.state.lock();
        state.limiter.clear();
        if per_second > 0 {
            state.limiter.add(RateLimit::per_second(per_second));
        }
    }

    /// Adds a rate limit. A request has to pass every limit that applies to it, and one that is
    /// refused counts against none.
    ///
    /// # Errors
    ///
    /// The limit names an unknown operation or workspace.
    pub fn add_rate_limit(&self, limit: RateLimit) -> Result<(), Error> {
        if let Some(operation) = &limit.operation {
            known_operation(operation)?;
        }
        let mut state = self.state.lock();
        if let Some(workspace_id) = &limit.workspace_id {
            state.organization.workspace(workspace_id)?;
        }
        state.limiter.add(limit);
        Ok(())
    }

    /// Passes every reply through `editor`, to play a server that differs from its documentation.
    /// The request has had its usual effect by then.
    pub fn edit_replies(&self, editor: impl Fn(&mut ReplyDraft) + Send + Sync + 'static) {
        self.state.lock().editor = Some(Arc::new(editor));
    }

    /// Compresses responses for clients that accept gzip. It is off by default.
    pub fn set_gzip(&self, gzip: bool) {
        self.state.lock().gzip = gzip;
    }

    /// Prints the times in replies rounded, while filters and the order of lists still go by the
    /// exact times. An item can then show a time outside the bounds that it was found with.
    pub fn set_time_rounding(&self, rounding: Rounding) {
        self.state.lock().rounding = rounding;
    }
}

fn known_operation(name: &str) -> Result<&'static str, Error> {
    if let Some(known) = Endpoint::names().find(|known| *known == name) {
        return Ok(known);
    }
    let names = Endpoint::names().collect::<Vec<_>>().join(", ");
    Err(Error(format!(
        "unknown operation `{name}`; use one of {names}"
    )))
}

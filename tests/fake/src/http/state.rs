//! What the server's thread and the test share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::answer::ReplyEditor;
use super::fault::FaultPlan;
use super::rate_limit::RateLimiter;
use super::request_log::RequestLog;
use crate::api::Rounding;
use crate::model::Organization;

#[derive(Default)]
pub(crate) struct State {
    pub organization: Organization,
    pub log: RequestLog,
    pub faults: FaultPlan,
    pub fault_count: usize,
    pub limiter: RateLimiter,
    pub latency: Duration,
    pub gzip: bool,
    pub rounding: Rounding,
    pub editor: Option<ReplyEditor>,
}

#[derive(Clone, Default)]
pub(crate) struct SharedState(Arc<Mutex<State>>);

impl SharedState {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        // A second panic would only bury the first.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

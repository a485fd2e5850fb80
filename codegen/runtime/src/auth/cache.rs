//! Caches a provider's token, and renews it before it expires, once for all callers.

use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::future::{Either, select};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use tracing::Instrument;

use crate::runtime::auth::provider::{IssuedToken, Provider, provider_error};
use crate::runtime::auth::secret::Secret;
use crate::runtime::error::Error;
use crate::runtime::executor::background::get_provider_runtime;
use crate::runtime::options::Options;
use crate::runtime::util::{MAX_WAIT, from_now, lock};

/// A renewal starts this long before the expiry, or halfway through a shorter lifetime.
const RENEWAL_LEAD: Duration = Duration::from_secs(120);

/// A token is not sent this close to its expiry, or in the last quarter of a shorter lifetime.
const SAFETY_MARGIN: Duration = Duration::from_secs(30);

/// After a failure, the provider is not called for the client's backoff, up to this long.
const MAX_BACKOFF: Duration = Duration::from_secs(1);

/// The longest that a token endpoint's `retry-after` suspends renewals.
const MAX_SUSPENSION: Duration = Duration::from_secs(600);

pub(crate) struct TokenCache {
    provider: Provider,
    /// The options of the client on which the provider was set.
    options: Options,
    state: Mutex<State>,
    /// The result of the latest renewal. The calls that wait for the next one are its receivers.
    result: watch::Sender<Result<Arc<Secret>, Error>>,
}

#[derive(Default)]
struct State {
    token: Option<CachedToken>,
    /// Until then, calls rely on the running renewal. After that it may be stuck.
    renewing_until: Option<Instant>,
    consecutive_failures: u32,
    backoff_until: Option<Instant>,
    /// The end of the `retry-after` of the latest failure.
    suspended_until: Option<Instant>,
}

struct CachedToken {
    secret: Arc<Secret>,
    renew_at: Instant,
    usable_until: Instant,
}

impl CachedToken {
    fn new(issued: &IssuedToken) -> Self {
        let now = Instant::now();
        let lifetime = issued
            .expires_at
            .map_or(MAX_WAIT, |expiry| expiry.saturating_duration_since(now));
        Self {
            secret: issued.secret.clone(),
            renew_at: now + (lifetime - RENEWAL_LEAD.min(lifetime / 2)),
            usable_until: now + (lifetime - SAFETY_MARGIN.min(lifetime / 4)),
        }
    }
}

impl TokenCache {
    pub fn new(provider: Provider, options: Options) -> Self {
        Self {
            provider,
            options,
            state: Mutex::default(),
            result: watch::Sender::new(Err(provider_error("has not been called"))),
        }
    }

    /// Returns the token, if it can still be sent.
    pub fn get_ready_token(self: &Arc<Self>) -> Option<Arc<Secret>> {
        self.get_usable_token(&mut lock(&self.state))
    }

    /// Returns the token, after a renewal if it needs one. The caller limits the wait.
    pub async fn fetch_token(self: &Arc<Self>) -> Result<Arc<Secret>, Error> {
        let mut result = {
            let mut state = lock(&self.state);
            if let Some(secret) = self.get_usable_token(&mut state) {
                return Ok(secret);
            }
            self.start_renewal(&mut state)?;
            self.result.subscribe()
        };
        let _ = result.changed().await;
        match &*result.borrow() {
            Ok(secret) => Ok(secret.clone()),
            Err(error) => Err(error.clone_for_caller()),
        }
    }

    /// Removes the token, unless it has been replaced since `secret` was sent.
    pub fn invalidate(&self, secret: &Arc<Secret>) {
        lock(&self.state)
            .token
            .take_if(|token| Arc::ptr_eq(&token.secret, secret));
    }

    fn get_usable_token(self: &Arc<Self>, state: &mut State) -> Option<Arc<Secret>> {
        let now = Instant::now();
        let token = state.token.as_ref()?;
        if now >= token.usable_until {
            return None;
        }
        let secret = token.secret.clone();
        if now >= token.renew_at {
            // Callers get this error once the token has expired.
            let _ = self.start_renewal(state);
        }
        Some(secret)
    }

    /// Starts a renewal unless one is running. It continues even if its first caller is cancelled.
    fn start_renewal(self: &Arc<Self>, state: &mut State) -> Result<(), Error> {
        let now = Instant::now();
        if state.renewing_until > Some(now) {
            return Ok(());
        }
        if let Some(end) = state.suspended_until.filter(|end| *end > now)
            && let Err(error) = &*self.result.borrow()
        {
            let mut error = error.clone_for_caller();
            error.retry_after = Some(end - now);
            return Err(error);
        }
        let start = state.backoff_until.map_or(now, |end| end.max(now));
        let end = start + self.options.timeout.min(MAX_WAIT);
        get_provider_runtime()?.spawn(self.clone().renew_token(start, end).in_current_span());
        state.renewing_until = Some(end);
        Ok(())
    }

    /// After `end`, it continues only while a call with a longer timeout waits for it.
    async fn renew_token(self: Arc<Self>, start: Instant, end: Instant) {
        if start > Instant::now() {
            sleep_until(start).await;
        }
        let abandoned = async {
            sleep_until(end).await;
            self.result.closed().await;
        };
        let request = pin!(self.provider.request_token());
        if let Either::Left((result, _)) = select(request, pin!(abandoned)).await {
            self.finish_renewal(result);
        }
    }

    fn finish_renewal(&self, result: Result<IssuedToken, Error>) {
        let mut state = lock(&self.state);
        state.renewing_until = None;
        match &result {
            Ok(issued) => {
                state.token = Some(CachedToken::new(issued));
                state.consecutive_failures = 0;
            }
            Err(error) => {
                let backoff = self
                    .options
                    .retry
                    .compute_backoff(state.consecutive_failures, 0);
                state.backoff_until = Some(from_now(backoff.min(MAX_BACKOFF)));
                state.suspended_until =
                    error.retry_after.map(|it| from_now(it.min(MAX_SUSPENSION)));
                state.consecutive_failures = state.consecutive_failures.saturating_add(1);
                if let Some(token) = &mut state.token {
                    token.renew_at = from_now(MAX_BACKOFF);
                    tracing::warn!("the token could not be renewed ahead of its expiry");
                }
            }
        }
        let _ = self.result.send_replace(result.map(|issued| issued.secret));
    }
}

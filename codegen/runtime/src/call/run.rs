//! The retry loop.

use std::time::Duration;

use http::StatusCode;
use tokio::time::sleep;
use tracing::Instrument;

use crate::runtime::auth::Credential;
use crate::runtime::call::attempt::{self, Received};
use crate::runtime::call::state::CallState;
use crate::runtime::call::{Call, admission, trace};
use crate::runtime::error::Error;
use crate::runtime::request::encode_request;
use crate::runtime::retry::rules::has_api_status;
use crate::runtime::transport::connect::PoolKey;
use crate::runtime::transport::exchange::Transport;
use crate::runtime::util::{from_now, lock};

/// A successful response, whose call has not ended yet.
pub(crate) struct Success {
    pub state: CallState,
    pub received: Received,
}

/// Sends `call` until it succeeds or must not be retried.
///
/// It holds a permit at times, so it must run in a task of its own, which is always polled.
pub(crate) async fn run_call(call: &Call, mut state: CallState) -> Result<Success, Error> {
    let span = state.span.clone();
    match retry_until_done(call, &mut state).instrument(span).await {
        Ok(received) => Ok(Success { state, received }),
        Err(error) => Err(state.finish_with_error(call, error)),
    }
}

async fn retry_until_done(call: &Call, state: &mut CallState) -> Result<Received, Error> {
    loop {
        let error = match state.pending_error.take() {
            Some(error) => error,
            None => match run_attempt(call, state).await {
                Ok(received) => return Ok(received),
                Err(error) => error,
            },
        };
        state.record_failed_attempt(&error);
        let Some(delay) = find_retry_delay(call, state, &error) else {
            return Err(error);
        };
        let deadline = state.permit_request.deadline;
        if deadline.is_some_and(|deadline| from_now(delay) >= deadline) {
            return Err(error.with_help("the `deadline` leaves no time for another attempt"));
        }
        trace::log_retry(state.attempts, &error, delay);
        sleep(delay).await;
    }
}

async fn run_attempt(call: &Call, state: &mut CallState) -> Result<Received, Error> {
    let client = &*call.client.0;
    let server = call.get_server()?;
    let selection = call.select_credentials()?;
    let has_provider = selection.primary.is_some_and(Credential::has_provider);
    // Encoding again for a rare retry is cheaper than keeping a copy for every call.
    let encoded = encode_request(
        client.api,
        call.operation,
        &server.url,
        &call.params,
        has_provider,
    )?;
    let transport = Transport {
        api: client.api,
        pools: client.pools.clone(),
        pool: client
            .pools
            .get_pool(PoolKey::new(server.route, call.options.timeout))?,
        options: call.options,
        mode: call.mode,
        redirect_policy: call.get_redirect_policy(),
        permit_request: state.permit_request,
    };
    let (permit, secret) = admission::admit(&transport, selection.primary).await?;
    state.secret = selection.combine_secrets(secret);
    state.attempts = state.attempts.saturating_add(1);
    let result = attempt::send_attempt(call, state, &transport, permit, encoded).await;
    transport.pool.mark_used();
    result
}

/// Returns the delay before the next attempt, or `None` if the call must fail.
fn find_retry_delay(call: &Call, state: &mut CallState, error: &Error) -> Option<Duration> {
    let rules = state.get_retry_rules(call);
    if has_api_status(error, StatusCode::UNAUTHORIZED)
        && !state.has_renewed_token
        && let Ok(Some(credential)) = call.select_credentials().map(|it| it.primary)
        && let Some(secret) = &state.secret
        && credential.has_provider()
    {
        credential.invalidate(secret.primary());
        if rules.is_safe_to_resend || !error.is_status_from_layer {
            state.has_renewed_token = true;
            return Some(Duration::ZERO);
        }
    }
    let throttle = &call.client.0.pools.throttle;
    let progress = lock(throttle).get_progress(state.permit_request.partition);
    let budget = &mut state.retry_budget;
    budget.take_retry(&call.options.retry, rules, error, progress)
}

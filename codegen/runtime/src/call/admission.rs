//! Acquires what an attempt needs before it starts: a permit, and a current credential.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use crate::runtime::auth::Credential;
use crate::runtime::auth::provider::provider_timeout_error;
use crate::runtime::auth::secret::Secret;
use crate::runtime::error::Error;
use crate::runtime::transport::exchange::{GrantedPermit, Transport, deadline_error};
use crate::runtime::util::from_now;

/// A token that was issued this recently is sent, however short its lifetime.
const FRESH_TOKEN_AGE: Duration = Duration::from_millis(250);

/// No slot is held while a provider runs.
pub(crate) async fn admit(
    transport: &Transport,
    credential: Option<&Credential>,
) -> Result<(GrantedPermit, Option<Arc<Secret>>), Error> {
    // All calls can wait for a shared token together, so they do that before they are queued.
    let mut issued = None;
    if let Some(credential @ Credential::Cached(_)) = credential
        && credential.get_ready_secret().is_none()
    {
        issued = Some((fetch_secret(transport, credential).await?, Instant::now()));
    }
    transport.pool.yield_if_stale().await;
    let mut granted = transport.wait_for_permit(transport.enqueue()).await?;
    let Some(credential) = credential else {
        return Ok((granted, None));
    };
    let fresh = issued.filter(|(_, issued_at)| issued_at.elapsed() <= FRESH_TOKEN_AGE);
    let fresh = fresh.map(|(secret, _)| secret);
    if let Some(secret) = credential.get_ready_secret().or(fresh) {
        return Ok((granted, Some(secret)));
    }

    // Calling the provider at the head of the queue gives a fresh secret, and bounds concurrency.
    granted.permit.release_slot();
    let secret = fetch_secret(transport, credential).await?;
    transport.pool.yield_if_stale().await;
    // The new permit is queued first, so that no later call overtakes this one.
    let permit = transport.enqueue();
    drop(granted);
    let granted = transport.wait_for_permit(permit).await?;
    Ok((granted, credential.get_ready_secret().or(Some(secret))))
}

async fn fetch_secret(
    transport: &Transport,
    credential: &Credential,
) -> Result<Arc<Secret>, Error> {
    let expiry = from_now(transport.options.timeout);
    let deadline = transport.permit_request.deadline.filter(|it| *it <= expiry);
    match Box::pin(timeout_at(
        deadline.unwrap_or(expiry),
        credential.fetch_secret(),
    ))
    .await
    {
        Ok(result) => result,
        Err(_) if deadline.is_some() => Err(deadline_error(&transport.options).into_unsent()),
        Err(_) => Err(provider_timeout_error(transport.options.timeout)),
    }
}

//! Breaks the cycle in which a layer, while it handles a token request, waits for a call that needs
//! that token.
//!
//! The layer can wait through a channel or another task, so the cycle shows only as a stall.

use std::future::pending;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::select;
use http::Request;
use reqwest::Body;
use tokio::time::sleep;
use tower::{ServiceExt, service_fn};

use crate::runtime::transport::middleware::{HttpService, TransportHandle, innermost_service};

/// The layers are stalled if the request is outside the transport at two consecutive checks.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// How long the layers have to answer after the server has rejected the copy. They may only be slow,
/// and add something that the server requires.
const MAX_REJECTION_DELAY: Duration = Duration::from_secs(5);

/// Wraps `layers`. If they stall, a copy of the request bypasses them.
pub(crate) fn bypass_stalled_layers(layers: HttpService, timeout: Duration) -> HttpService {
    HttpService::new(service_fn(move |request: Request<Body>| {
        let (parts, body) = request.into_parts();
        let handle = parts.extensions.get::<Arc<TransportHandle>>().cloned();
        let copy = body
            .as_bytes()
            .map(|bytes| Request::from_parts(parts.clone(), bytes.to_vec().into()));
        let layered = layers.clone().oneshot(Request::from_parts(parts, body));
        let direct = async move {
            if let Some((handle, copy)) = handle.zip(copy) {
                wait_until_stalled(&handle).await;
                // After an error the layers can still succeed, if they have their own route to the server.
                if let Ok(response) = innermost_service().oneshot(copy).await {
                    if !response.status().is_success() {
                        sleep(MAX_REJECTION_DELAY.min(timeout / 4)).await;
                    }
                    return Ok(response);
                }
            }
            pending().await
        };
        async move { select(pin!(layered), pin!(direct)).await.factor_first().0 }
    }))
}

async fn wait_until_stalled(handle: &TransportHandle) {
    let mut was_outside = false;
    loop {
        sleep(CHECK_INTERVAL).await;
        let is_outside = !handle.activity.is_in_transport();
        if was_outside && is_outside {
            return;
        }
        was_outside = is_outside;
    }
}

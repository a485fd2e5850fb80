//! Sends one attempt, and receives its response within the limits on time and size.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Mutex;
use std::task::Poll;

use http::header::CONTENT_LENGTH;
use http::{HeaderValue, Method, Response};
use http_body::Body as _;
use reqwest::{Body, Request};
use tokio::sync::Notify;
use tracing::Instrument;

use crate::runtime::call::body::{AttemptTimer, ResponseBody};
use crate::runtime::call::state::CallState;
use crate::runtime::call::{Call, failure, trace};
use crate::runtime::error::{Error, ResponseHead};
use crate::runtime::executor::timer::Timer;
use crate::runtime::request::EncodedRequest;
use crate::runtime::response::buffer::BodyBuffer;
use crate::runtime::transport::activity::Activity;
use crate::runtime::transport::exchange::{GrantedPermit, ResponseMode, Transport};
use crate::runtime::transport::middleware::{Attempt, TransportHandle, send_through_layers};
use crate::runtime::transport::send_tracker::SendTracker;

/// A response, as far as it has been read.
pub(crate) struct Received {
    pub head: ResponseHead,
    pub buffer: BodyBuffer,
    /// The body of a streamed call.
    pub unread: Option<ResponseBody>,
}

pub(crate) async fn send_attempt(
    call: &Call,
    state: &CallState,
    transport: &Transport,
    permit: GrantedPermit,
    encoded: EncodedRequest,
) -> Result<Received, Error> {
    let span = trace::create_attempt_span(call, &encoded.url, state.attempts);
    let request = build_request(call, state, encoded)?;
    let (tracker, activity) = (SendTracker::default(), Activity::new());
    let layers = &call.client.0.middleware;
    // It is outside the future, so that it survives a timeout.
    let mut received = None;
    let exchange = async {
        // Without layers, the permit is held here until the body has been read.
        let (response, _permit) = if let Some(layers) = layers {
            let attempt = Attempt {
                operation: call.operation.name,
                number: state.attempts,
            };
            let handle = TransportHandle {
                transport: transport.clone(),
                tracker: tracker.clone(),
                activity: activity.clone(),
                error_boxing: call.client.0.error_boxing,
                reserved: Mutex::new(Some(permit)),
                forwarded: Notify::new(),
            };
            let response = Box::pin(send_through_layers(layers, request, attempt, handle));
            (response.await?, None)
        } else {
            let response = transport.exchange(request, permit.request, &tracker, &activity);
            (response.await?, Some(permit))
        };
        receive_response(call, state, response, &activity, &mut received).await
    };
    let result = {
        let mut exchange = pin!(exchange.instrument(span.clone()));
        let mut timer = AttemptTimer {
            activity: activity.clone(),
            deadline: state.permit_request.deadline,
            timer: Timer::default(),
        };
        poll_fn(|context| match exchange.as_mut().poll(context) {
            Poll::Pending => timer
                .poll_expiry(call, "the response was incomplete", context)
                .map(Err),
            ready => ready,
        })
        .await
    };

    let secret = state.secret.as_deref();
    let mut result = match (received, result) {
        // An error status is more informative than the truncation of its body.
        (Some(received), result) if !is_success(call, &received.head) => {
            let mut error = failure::status_error(call, received, secret);
            error.body.take_if(|_| result.is_err());
            Err(error)
        }
        (Some(received), Ok(())) => Ok(received),
        (Some(received), Err(error)) => Err(error.with_head(received.head)),
        (None, result) => {
            let mut error = activity
                .check_upload()
                .and(result)
                .expect_err("a success has a head");
            error.is_unsent = tracker.prove_unsent();
            Err(failure::sanitize_message(error, secret))
        }
    };
    if let Err(error) = &mut result
        && let Some(status) = error.status()
    {
        error.is_status_from_layer = layers.is_some() && !activity.is_server_status(status);
    }
    trace::finish_attempt(&span, result.as_ref().map(|received| &received.head));
    result
}

fn build_request(
    call: &Call,
    state: &CallState,
    encoded: EncodedRequest,
) -> Result<Request, Error> {
    let method = Method::from_bytes(call.operation.method.as_bytes())
        .expect("the generator writes only valid methods");
    let mut request = Request::new(method, encoded.url);
    *request.headers_mut() = encoded.headers;
    if let Some((name, key)) = call
        .operation
        .idempotency_key
        .zip(state.idempotency_key.as_ref())
        && let Ok(mut key) = HeaderValue::try_from(key)
    {
        key.set_sensitive(true);
        request.headers_mut().insert(name, key);
    }
    if let Some(secret) = &state.secret {
        secret.apply_to(&mut request);
    }
    if let Some(payload) = encoded.body {
        let body = payload.into_body(call.client.0.middleware.is_some())?;
        // A layer that wraps the body may not forward its size.
        if let (None, Some(size)) = (body.as_bytes(), body.size_hint().exact()) {
            request.headers_mut().insert(CONTENT_LENGTH, size.into());
        }
        *request.body_mut() = Some(body);
    }
    Ok(request)
}

/// Stores the head in `received`, and then reads the body unless the call streams it.
async fn receive_response(
    call: &Call,
    state: &CallState,
    response: Response<Body>,
    activity: &Activity,
    received: &mut Option<Received>,
) -> Result<(), Error> {
    let (mut parts, body) = response.into_parts();
    if let Some(secret) = &state.secret {
        secret.redact_headers(&mut parts.headers, parts.status.is_success());
    }
    let request_id = parts
        .headers
        .get(call.client.0.api.errors.request_id_header);
    let received = received.insert(Received {
        head: ResponseHead {
            status: parts.status,
            request_id: request_id.and_then(|id| Some(id.to_str().ok()?.to_owned())),
            headers: parts.headers,
        },
        buffer: BodyBuffer::default(),
        unread: None,
    });
    let mut body = ResponseBody {
        inner: body,
        activity: activity.clone(),
    };
    if call.mode != ResponseMode::Buffered && is_success(call, &received.head) {
        received.unread = Some(body);
        return Ok(());
    }
    if call.operation.method == "HEAD" {
        return Ok(());
    }
    body.read_to_end(call, &mut received.buffer).await
}

fn is_success(call: &Call, head: &ResponseHead) -> bool {
    let redirects = call.operation.success_redirects;
    head.status.is_success() || redirects.contains(&head.status.as_u16())
}

//! Runs a user's tower layers around the exchange.
//!
//! A layer never holds a permit while it waits, since it may be waiting for another call. The
//! attempt's permit is reserved for the first poll of the layers. Most layers forward the request in
//! that poll, and so do not see the time in the queue. Otherwise the permit is released, and the
//! innermost service requests another.

use std::future::{pending, poll_fn};
use std::pin::pin;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use futures_util::future::select;
use http::{Request, Response};
use reqwest::Body;
use tokio::sync::Notify;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, Service, ServiceExt, service_fn};
use tracing::Instrument;

use crate::runtime::error::{Error, ErrorBoxing, ErrorKind};
use crate::runtime::executor::task::Task;
use crate::runtime::transport::activity::Activity;
use crate::runtime::transport::exchange::{GrantedPermit, ResponseMode, Transport, timeout_error};
use crate::runtime::transport::prefetch::prefetch_body;
use crate::runtime::transport::send::classify_error;
use crate::runtime::transport::send_tracker::SendTracker;
use crate::runtime::util::lock;

/// The service that a layer wraps, which sends the request to the server.
///
/// It responds once the response's head has arrived. Its errors are the crate's `Error`, boxed.
pub type HttpService = BoxCloneSyncService<Request<Body>, Response<Body>, BoxError>;

/// Identifies the attempt that a request belongs to. It is in the request's extensions.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// The name of the operation's method on the client.
    pub operation: &'static str,
    /// 1 for a call's first attempt.
    pub number: u32,
}

/// A request extension for the innermost service, so that layers are built once for all calls.
pub(crate) struct TransportHandle {
    pub transport: Transport,
    pub tracker: SendTracker,
    pub activity: Activity,
    pub error_boxing: ErrorBoxing,
    pub reserved: Mutex<Option<GrantedPermit>>,
    /// Signals that the layers have passed a request to the innermost service.
    pub forwarded: Notify,
}

/// Returns the service inside all layers.
pub(crate) fn innermost_service() -> HttpService {
    HttpService::new(service_fn(forward_request))
}

/// Converts a layered service to the type that the next layer wraps.
pub(crate) fn box_service<S, B>(service: S) -> HttpService
where
    S: Service<Request<Body>, Response = Response<B>> + Clone + Send + Sync + 'static,
    S::Error: Into<BoxError>,
    S::Future: Send + 'static,
    B: http_body::Body<Data = Bytes> + Send + Sync + 'static,
    B::Error: Into<BoxError>,
{
    let service = service.map_response(|response: Response<B>| response.map(Body::wrap));
    HttpService::new(service.map_err(Into::into))
}

pub(crate) async fn send_through_layers(
    layers: &HttpService,
    request: reqwest::Request,
    attempt: Attempt,
    handle: TransportHandle,
) -> Result<Response<Body>, Error> {
    let granted = lock(&handle.reserved).as_ref().map(|it| it.request);
    let handle = Arc::new(handle);
    let mut request = Request::<Body>::try_from(request).map_err(classify_error)?;
    request.extensions_mut().insert(attempt);
    request.extensions_mut().insert(handle.clone());

    let mut handover = Handover(None);
    let result = {
        let mut response = pin!(async {
            let mut service = layers.clone().ready_oneshot().await?;
            handover.0 = Some(handle.tracker.clone());
            service.call(request).await
        });
        let response = poll_fn(|context| {
            let poll = response.as_mut().poll(context);
            let unused = lock(&handle.reserved).take();
            drop(unused);
            poll
        });
        let backlog = async {
            wait_in_backlog(&handle).await;
            pending().await
        };
        select(response, pin!(backlog)).await.factor_first().0
    };
    let cause = match result {
        Ok(response) => {
            if let Some(granted) = granted.filter(|_| !handle.activity.has_reached_transport()) {
                let transport = &handle.transport;
                let sent = transport.record_send(granted);
                transport.update_throttle(sent, response.status(), response.headers());
            }
            return Ok(response);
        }
        Err(cause) => cause,
    };
    // An error with an operation comes from another call that the layer made.
    let cause = match (handle.error_boxing.from_boxed)(cause) {
        Ok(error) if error.operation.is_none() => {
            handover.0 = None;
            return Err(error);
        }
        Ok(error) => (handle.error_boxing.to_boxed)(error),
        Err(cause) => cause,
    };
    Err(Error::new(ErrorKind::Middleware, "a layer failed").with_source(cause))
}

/// Suspends the timeout while `max_in_flight` earlier attempts wait in layers, and returns once the
/// request is forwarded. Waiting layers hold no permit, so a whole backlog can enter one that limits
/// its rate, and would time out there.
async fn wait_in_backlog(handle: &TransportHandle) {
    let timeouts = &handle.transport.pool.scheduler.layer_timeouts;
    let hold_permit = async {
        let _permit = match timeouts.try_acquire() {
            Ok(permit) => Ok(permit),
            Err(_) => {
                let _queued = handle.activity.enter_queue();
                timeouts.acquire().await
            }
        };
        pending::<()>().await;
    };
    select(pin!(handle.forwarded.notified()), pin!(hold_permit)).await;
}

async fn forward_request(mut request: Request<Body>) -> Result<Response<Body>, BoxError> {
    let Some(handle) = request.extensions_mut().remove::<Arc<TransportHandle>>() else {
        return Err("a layer removed the request's extensions, which it must forward".into());
    };
    let to_boxed = handle.error_boxing.to_boxed;
    let request = request
        .try_into()
        .map_err(|cause| to_boxed(classify_error(cause)))?;
    handle.forwarded.notify_one();
    let reserved = lock(&handle.reserved).take();
    let runtime = handle.transport.pool.runtime.clone();
    // As a task, it releases its permit even if the layer stops polling this future.
    let exchange = exchange_with_permit(handle, request, reserved).in_current_span();
    match Task::spawn(&runtime, Box::pin(exchange)).await {
        Some(result) => result.map_err(to_boxed),
        None => Err("the call's async runtime has shut down".into()),
    }
}

async fn exchange_with_permit(
    handle: Arc<TransportHandle>,
    request: reqwest::Request,
    reserved: Option<GrantedPermit>,
) -> Result<Response<Body>, Error> {
    let (transport, activity) = (&handle.transport, &handle.activity);
    let _in_transport = activity.enter_transport();
    let granted = match reserved {
        Some(granted) => granted,
        None => {
            let permit = transport.enqueue();
            let _queued = permit.is_queued().then(|| activity.enter_queue());
            transport.wait_for_permit(permit).await?
        }
    };
    let exchange = transport.exchange(request, granted.request, &handle.tracker, activity);
    // A layer can move this future to a task that the attempt's timeout does not cancel.
    let timeout = transport.options.timeout;
    let Some(result) = activity.limit_detached(timeout, exchange).await else {
        return Err(timeout_error("there was no response", timeout));
    };
    let response = result?;
    if transport.mode != ResponseMode::Buffered && response.status().is_success() {
        return Ok(response);
    }
    Ok(response
        .map(|body| prefetch_body(body, granted.permit, transport.options, activity.clone())))
}

/// A layer can send a request with another client. So a request that a layer received counts as
/// sent, unless the layer returns the error of the innermost service.
struct Handover(Option<SendTracker>);

impl Drop for Handover {
    fn drop(&mut self) {
        if let Some(tracker) = &self.0 {
            tracker.mark_sent();
        }
    }
}

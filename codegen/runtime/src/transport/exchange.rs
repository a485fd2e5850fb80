//! The one path from a signed request to its response, below any layers.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use http::{HeaderMap, Method, Response, StatusCode};
use reqwest::{Body, Request};
use tokio::time::{Instant, timeout_at};

use crate::runtime::api::Api;
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::options::Options;
use crate::runtime::retry::retry_after::parse_retry_after;
use crate::runtime::retry::rules::read_retry_header;
use crate::runtime::retry::throttle::{GrantedRequest, SentRequest};
use crate::runtime::transport::activity::Activity;
use crate::runtime::transport::connect::PoolKey;
use crate::runtime::transport::content_coding::{decode_response, set_accept_encoding};
use crate::runtime::transport::pool::{Pool, Pools};
use crate::runtime::transport::redirect::{RedirectChain, RedirectPolicy};
use crate::runtime::transport::request_body::Upload;
use crate::runtime::transport::scheduler::{Permit, PermitRequest};
use crate::runtime::transport::send_tracker::SendTracker;
use crate::runtime::transport::server::Route;
use crate::runtime::util::{from_now, lock};

/// How a call consumes the body of a successful response.
#[derive(Clone, Copy, PartialEq)]
pub enum ResponseMode {
    /// Whole, within `max_response_bytes`.
    Buffered,
    /// As chunks, exactly as served.
    Download,
    /// As events.
    Events,
}

/// The settings and resources with which one call sends its requests.
#[derive(Clone)]
pub(crate) struct Transport {
    pub api: &'static Api,
    pub pools: Arc<Pools>,
    pub pool: Arc<Pool>,
    pub options: Options,
    pub mode: ResponseMode,
    pub redirect_policy: RedirectPolicy,
    pub permit_request: PermitRequest,
}

/// A permit that the scheduler has granted.
pub(crate) struct GrantedPermit {
    pub permit: Permit,
    pub request: GrantedRequest,
}

impl Transport {
    /// Waits for `permit`, up to the call's deadline.
    pub async fn wait_for_permit(&self, mut permit: Permit) -> Result<GrantedPermit, Error> {
        let grant = match self.permit_request.deadline {
            None => permit.wait_until_granted().await,
            Some(end) => match timeout_at(end, permit.wait_until_granted()).await {
                Ok(grant) if Instant::now() < end => grant,
                _ => return Err(deadline_error(&self.options).into_unsent()),
            },
        };
        match grant {
            Ok(request) => Ok(GrantedPermit { permit, request }),
            Err(pause) => Err(self.pause_error(pause)),
        }
    }

    pub fn enqueue(&self) -> Permit {
        self.pool.scheduler.enqueue(self.permit_request)
    }

    /// Sends `request` and follows its redirects. The response has a decoded, unread body.
    ///
    /// The caller holds the permit that `granted` belongs to.
    pub async fn exchange(
        &self,
        mut request: Request,
        granted: GrantedRequest,
        tracker: &SendTracker,
        activity: &Activity,
    ) -> Result<Response<Body>, Error> {
        let sent = self.record_send(granted);
        let is_download = self.mode == ResponseMode::Download;
        let is_head = request.method() == Method::HEAD;
        set_accept_encoding(request.headers_mut(), is_download);
        let chain = RedirectChain::new(self.redirect_policy, self.api.schemes, &request);
        let body = request.body_mut().as_mut();
        let (window_bytes, timeout) = (self.pools.options.get_window_bytes(), self.options.timeout);
        let upload = body.and_then(|body| Upload::pace(body, window_bytes, activity, timeout));
        let mut response = match upload {
            None => self.pool.sender.send(request, tracker).await?,
            Some(upload) => {
                let (pool, tracker) = (self.pool.clone(), tracker.clone());
                let send = async move { pool.sender.send(request, &tracker).await };
                Box::pin(upload.supervise(send)).await?
            }
        };
        if let Some(chain) = chain.filter(|_| response.status().is_redirection()) {
            response = Box::pin(self.follow_redirects(chain, response)).await?;
        }
        activity.record_server_status(response.status());
        // This precedes the release of the permit, so that no queued request overtakes a 429.
        self.update_throttle(sent, response.status(), response.headers());
        if is_head {
            return Ok(response);
        }
        Ok(decode_response(response, is_download))
    }

    async fn follow_redirects(
        &self,
        mut chain: RedirectChain,
        mut response: Response<Body>,
    ) -> Result<Response<Body>, Error> {
        while let Some(request) = chain.follow(&response) {
            drop(response);
            let key = PoolKey::new(Route::from_url(request.url()), self.options.timeout);
            let pool = self.pools.get_pool(key)?;
            response = pool.sender.send(request, &SendTracker::default()).await?;
        }
        Ok(response)
    }

    pub fn record_send(&self, granted: GrantedRequest) -> SentRequest {
        let partition = self.permit_request.partition;
        if granted.has_limit {
            return lock(&self.pools.throttle).record_send(partition);
        }
        SentRequest {
            partition,
            index: None,
        }
    }

    pub fn update_throttle(&self, sent: SentRequest, status: StatusCode, headers: &HeaderMap) {
        let now = Instant::now();
        if status != StatusCode::TOO_MANY_REQUESTS {
            return lock(&self.pools.throttle).record_acceptance(sent, now);
        }
        if read_retry_header(&self.api.errors, headers) == Some(false) {
            return;
        }
        let retry_at = parse_retry_after(headers, SystemTime::now()).map(from_now);
        let fallback = from_now(self.options.retry.compute_backoff(0, fastrand::u8(..)));
        lock(&self.pools.throttle).record_rejection(sent, now, retry_at, fallback);
    }

    fn pause_error(&self, pause: Duration) -> Error {
        let limit = if pause > self.options.retry.max_retry_after {
            "`max_retry_after`"
        } else {
            "the `deadline`"
        };
        let message = format!(
            "the server's rate limit requires a delay of {pause:.1?}, which exceeds {limit}"
        );
        let mut error = Error::new(ErrorKind::Timeout, message).with_help("try again later");
        error.retry_after = Some(pause);
        error.into_unsent()
    }
}

pub(crate) fn deadline_error(options: &Options) -> Error {
    let deadline = options.deadline.unwrap_or_default();
    let message = format!("the call exceeded its `deadline` ({deadline:?})");
    Error::new(ErrorKind::Timeout, message).with_help("try again, or increase `deadline`")
}

/// `state` describes the request at the time that `timeout` expired.
pub(crate) fn timeout_error(state: &str, timeout: Duration) -> Error {
    let message = format!("the request timed out: {state} after `timeout` ({timeout:?})");
    Error::new(ErrorKind::Timeout, message).with_help("try again, or increase `timeout`")
}

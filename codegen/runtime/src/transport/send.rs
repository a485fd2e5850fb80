//! Passes one request to the backend, and classifies its errors.

use http::Response;
use reqwest::{Body, Request, Url};
use tower::ServiceExt;

use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::transport::connect::Sender;
use crate::runtime::transport::send_tracker::SendTracker;

impl Sender {
    /// Sends `request`, and waits for the head of its response.
    pub async fn send(
        &self,
        mut request: Request,
        tracker: &SendTracker,
    ) -> Result<Response<Body>, Error> {
        let body = request.body_mut().take().unwrap_or_default();
        *request.body_mut() = Some(tracker.track(body));
        // The rare cases are boxed, to keep the future of a plain call small.
        match self {
            Self::Managed(client) => {
                let response = client.execute(request).await;
                response.map(Into::into).map_err(classify_error)
            }
            Self::Custom(client) => {
                Box::pin(send_with_custom_client(client, request, tracker)).await
            }
            Self::Service(service) => {
                let request = request.try_into().map_err(classify_error)?;
                tracker.mark_sent();
                let response = Box::pin(service.clone().oneshot(request)).await;
                let error = || Error::new(ErrorKind::Transport, "the backend service failed");
                response.map_err(|cause| error().with_source(cause))
            }
        }
    }
}

/// The caller's client may follow redirects itself, which is an error.
async fn send_with_custom_client(
    client: &reqwest::Client,
    request: Request,
    tracker: &SendTracker,
) -> Result<Response<Body>, Error> {
    const HELP: &str = "build `http_client` with `redirect(Policy::none())`";
    let target = request.url().clone();
    let cause = match client.execute(request).await {
        Ok(response) if *response.url() == target => return Ok(response.into()),
        Ok(response) => return Err(redirect_error(response.url().as_str()).with_help(HELP)),
        Err(cause) => cause,
    };
    let claims_unsent = cause.is_connect() || cause.is_builder();
    if cause.is_redirect() || (claims_unsent && tracker.may_be_sent()) {
        let message = "`http_client` failed while following a redirect";
        return Err(Error::new(ErrorKind::Redirect, message)
            .with_help(HELP)
            .with_source(cause.without_url()));
    }
    Err(classify_error(cause))
}

pub(crate) fn redirect_error(location: &str) -> Error {
    let message = format!("the server redirects to {location}");
    Error::new(ErrorKind::Redirect, message).with_help(
        "only a GET or HEAD follows redirects: up to five, never from https to http, and to another origin only for bytes and without `http_client`",
    )
}

pub(crate) fn classify_error(cause: reqwest::Error) -> Error {
    let error = if cause.is_builder() {
        Error::invalid_request("the request is not valid HTTP").with_help("shorten its parameters")
    } else if cause.is_connect() {
        let message = format!("could not connect to {}", format_origin(cause.url()));
        Error::new(ErrorKind::Connect, message)
            .with_help("check the base URL, the network, and any proxy or certificate")
    } else {
        let url = cause.url().cloned();
        return incomplete_response_error(cause, url.as_ref());
    };
    // The URL may contain a credential or a private path.
    error.with_source(cause.without_url())
}

/// Returns the error for a request to `url` that was sent and has no complete response.
pub(crate) fn incomplete_response_error(cause: reqwest::Error, url: Option<&Url>) -> Error {
    let origin = format_origin(url);
    let error = if cause.is_timeout() {
        let message = format!("the connection to {origin} timed out");
        Error::new(ErrorKind::Timeout, message)
    } else {
        let message = format!("the response from {origin} is incomplete");
        Error::new(ErrorKind::Transport, message)
    };
    error
        .with_help("try again")
        .with_source(cause.without_url())
}

fn format_origin(url: Option<&Url>) -> String {
    url.map_or_else(
        || "the server".to_owned(),
        |url| url.origin().ascii_serialization(),
    )
}

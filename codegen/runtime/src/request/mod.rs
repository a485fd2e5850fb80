//! Stores a call's parameter values, validates them, and encodes them as an HTTP request.

pub mod body;
pub mod cookies;
#[cfg(any(feature = "form", feature = "multipart"))]
pub mod fields;
#[cfg(feature = "form")]
pub mod form;
pub mod headers;
#[cfg(feature = "multipart")]
pub mod multipart;
pub mod pairs;
pub mod params;
pub mod payload;
#[cfg(feature = "upload")]
pub mod segments;
#[cfg(feature = "upload")]
pub mod upload;
pub mod url;

use reqwest::Url;
use reqwest::header::HeaderMap;

use crate::runtime::api::{Api, Operation};
use crate::runtime::error::Error;
use crate::runtime::request::payload::Payload;
pub use params::Params;

/// A request that lacks only its credential.
pub(crate) struct EncodedRequest {
    pub url: Url,
    /// Includes the body's `content-type`.
    pub headers: HeaderMap,
    pub body: Option<Payload>,
}

/// Validates `params` and encodes them as a request for `operation`.
///
/// `has_provider` is whether the credential comes from a provider, which can add header values.
pub(crate) fn encode_request(
    api: &Api,
    operation: &Operation,
    base_url: &Url,
    params: &Params,
    has_provider: bool,
) -> Result<EncodedRequest, Error> {
    params.validate_values()?;
    let url = match &params.url {
        Some(url) => Url::clone(url),
        None => url::build_url(base_url, operation.path, params)?,
    };
    let body = body::encode_body(operation, params)?;
    let content_type = body.as_ref().map(|body| body.content_type.clone());
    Ok(EncodedRequest {
        url,
        headers: headers::build_headers(api, operation, params, content_type, has_provider)?,
        body: body.map(|body| body.payload),
    })
}

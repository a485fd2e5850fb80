//! Base URLs.

use std::net::IpAddr;

use reqwest::Url;

use crate::runtime::error::{Error, ErrorKind};

/// A validated base URL.
#[derive(Clone)]
pub(crate) struct Server {
    pub url: Url,
    pub route: Route,
}

/// The properties of a URL that determine the settings of its HTTP client.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Route {
    pub is_loopback: bool,
    pub is_https: bool,
}

impl Server {
    /// Errors omit the URL, since an invalid one may contain a password or a key.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let reject = |reason: &str| {
            Error::new(ErrorKind::Config, format!("the base URL {reason}"))
                .with_help("write it like https://host or http://127.0.0.1:8080/prefix")
        };
        let url =
            Url::parse(text.trim()).map_err(|cause| reject("is not a URL").with_source(cause))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(reject("does not start with http:// or https://"));
        }
        if has_user_info(&url) {
            return Err(reject("has a user name or password"));
        }
        if url.query().is_some() || url.fragment().is_some() {
            return Err(reject("has a query or fragment"));
        }
        let route = Route::from_url(&url);
        Ok(Self { url, route })
    }
}

impl Route {
    pub fn from_url(url: &Url) -> Self {
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let is_loopback = match host.parse::<IpAddr>() {
            Ok(address) => address.to_canonical().is_loopback(),
            Err(_) => host.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        };
        Self {
            is_loopback,
            is_https: url.scheme() == "https",
        }
    }
}

pub(crate) fn has_user_info(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detects_each_form_of_loopback() {
        let is_loopback =
            |host: &str| Route::from_url(&format!("http://{host}:80").parse().unwrap()).is_loopback;
        for host in [
            "localhost",
            "LOCALHOST.",
            "api.localhost",
            "127.0.0.1",
            "127.9.9.9",
            "[::1]",
            "[::ffff:127.0.0.1]",
        ] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["localhost.invalid", "notlocalhost", "127.0.0.1.invalid"] {
            assert!(!is_loopback(host), "{host}");
        }
    }
}

//! Validates the proxy variables. reqwest ignores a malformed one, and connects directly.

use std::env;
use std::ffi::OsString;

use reqwest::Url;

use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::transport::server::Route;

const SCHEMES: [&str; 6] = ["http", "https", "socks4", "socks4a", "socks5", "socks5h"];

/// Checks the variable that reqwest uses for `route`. Errors omit its value, which may have a password.
pub(crate) fn validate_proxy(route: Route) -> Result<(), Error> {
    let Some((name, value)) = find_variable(route, |name| env::var_os(name)) else {
        return Ok(());
    };
    if value.to_str().is_some_and(is_proxy_url) {
        return Ok(());
    }
    let message = format!("{name} is not a valid proxy URL");
    Err(Error::new(ErrorKind::Config, message)
        .with_help("write it like http://host:3128 or socks5://host:1080, or unset it"))
}

fn find_variable(
    route: Route,
    get_variable: impl Fn(&str) -> Option<OsString>,
) -> Option<(&'static str, OsString)> {
    let for_scheme = if route.is_https {
        ["HTTPS_PROXY", "https_proxy"]
    } else {
        ["HTTP_PROXY", "http_proxy"]
    };
    [for_scheme, ["ALL_PROXY", "all_proxy"]]
        .into_iter()
        .filter_map(|names| {
            names
                .into_iter()
                .find_map(|name| Some((name, get_variable(name)?)))
        })
        .find(|(_, value)| !value.as_encoded_bytes().trim_ascii().is_empty())
}

/// reqwest parses the value as a `Uri`, which does not validate the host and the port.
fn is_proxy_url(value: &str) -> bool {
    let Ok(uri) = value.parse::<http::Uri>() else {
        return false;
    };
    let Some(authority) = uri.authority() else {
        return false;
    };
    uri.scheme_str().is_none_or(|it| SCHEMES.contains(&it))
        && Url::parse(&format!("http://{authority}")).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_only_urls_that_reqwest_can_use() {
        for valid in [
            "proxy",
            "proxy:3128",
            "http://user:p%40ss@proxy:3128/",
            "socks5h://[::1]:1080",
        ] {
            assert!(is_proxy_url(valid), "{valid}");
        }
        for invalid in [
            "http://",
            "http://proxy:port",
            "http://proxy:99999",
            "htp://proxy",
            "http//proxy:3128",
            " http://proxy",
            "\"http://proxy\"",
            "/proxy",
        ] {
            assert!(!is_proxy_url(invalid), "{invalid}");
        }
    }

    #[test]
    fn selects_the_variable_by_scheme_and_precedence() {
        let find = |is_https, variables: &[(&str, &str)]| {
            let route = Route {
                is_loopback: false,
                is_https,
            };
            let get_variable =
                |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.into());
            find_variable(route, get_variable).map(|(name, _)| name)
        };
        let both = [("https_proxy", "a"), ("ALL_PROXY", "b")];
        assert_eq!(find(true, &both), Some("https_proxy"));
        assert_eq!(find(false, &both), Some("ALL_PROXY"));
        for blank in ["", " "] {
            let variables = [("HTTPS_PROXY", blank), ("https_proxy", "a")];
            assert_eq!(find(true, &variables), None);
        }
    }
}

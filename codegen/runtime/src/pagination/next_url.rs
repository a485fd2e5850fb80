//! Resolves the URL of the next page. The result always has the origin of the call's server.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use reqwest::Url;
use reqwest::header::{HeaderMap, LINK};
use serde_json::Value;

use crate::runtime::api::{Location, Scheme, SchemeKind};
use crate::runtime::call::Call;
use crate::runtime::error::Error;
use crate::runtime::pagination::link_header::{MalformedLink, find_link};
use crate::runtime::pagination::new_incomplete_error;
use crate::runtime::request::{Params, url};

/// Resolves `token`, the URL in a page's body.
pub(crate) fn resolve_body_url(call: &Call, token: Option<&Value>) -> Result<Option<Url>, Error> {
    match token {
        None => Ok(None),
        Some(Value::String(link)) => resolve_link(call, link).map(Some),
        Some(_) => Err(new_incomplete_error("the next page's URL is not a string")),
    }
}

/// Resolves the link with `rel=next` in the `Link` headers.
pub(crate) fn resolve_header_url(call: &Call, headers: &HeaderMap) -> Result<Option<Url>, Error> {
    for header in headers.get_all(LINK) {
        match find_link(&String::from_utf8_lossy(header.as_bytes()), "next") {
            Ok(None) => {}
            Ok(Some(link)) => return resolve_link(call, link).map(Some),
            Err(MalformedLink) => {
                return Err(new_incomplete_error("the `Link` header is malformed"));
            }
        }
    }
    Ok(None)
}

/// Combines the path and query of `link` with the origin of the call's server.
///
/// A server behind a proxy often returns its internal address, and no other host may receive the
/// request's credentials.
fn resolve_link(call: &Call, link: &str) -> Result<Url, Error> {
    let base_url = &call.get_server()?.url;
    let params = select_persistent_params(call);
    let listing_url = url::build_url(base_url, call.operation.path, &params)?;
    let current_url = call.params.url.as_deref().unwrap_or(&listing_url);
    let link_url = match current_url.join(link) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => url,
        _ => {
            let message = "the next page's URL is not a valid HTTP or HTTPS URL";
            return Err(new_incomplete_error(message));
        }
    };

    let query = merge_queries(
        link_url.query().unwrap_or_default(),
        listing_url.query().unwrap_or_default(),
        call.client.0.api.schemes,
    );
    let mut next_url = listing_url.clone();
    next_url.set_path(&to_external_path(base_url, &listing_url, &link_url));
    next_url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    Ok(next_url)
}

/// Translates the path of `link_url` for a reverse proxy that adds or strips a path prefix.
fn to_external_path(base_url: &Url, listing_url: &Url, link_url: &Url) -> String {
    let base_path = base_url.path().trim_end_matches('/');
    let (listing_path, link_path) = (listing_url.path(), link_url.path());
    let is_same_origin = link_url.origin() == listing_url.origin();
    let is_under_base = link_path.starts_with(&format!("{base_path}/"));
    if is_same_origin && is_under_base {
        return link_path.to_owned();
    }
    let operation_path = listing_path.strip_prefix(base_path).unwrap_or(listing_path);
    if operation_path.len() > 1 && link_path.ends_with(operation_path) {
        return listing_path.to_owned();
    }
    if is_same_origin || is_under_base {
        return link_path.to_owned();
    }
    format!("{base_path}{link_path}")
}

/// Returns the values that apply to every page: path parameters, client-wide parameters and constants.
fn select_persistent_params(call: &Call) -> Params {
    let operation = call.operation;
    let mut params = call.params.clone();
    params.extra_query.clear();
    params.values.retain(|entry| {
        let constants = operation.constants.iter().map(|it| &it.parameter);
        let mut persistent = operation.client_wide.iter().copied().chain(constants);
        entry.parameter.location == Location::Path
            || persistent.any(|parameter| parameter.is_same_as(&entry.parameter))
    });
    params
}

/// Returns `link_query` verbatim, plus the pairs of `persistent_query` whose names it lacks.
///
/// A credential that the server echoed is removed, since each attempt adds the current one.
fn merge_queries(link_query: &str, persistent_query: &str, schemes: &[Scheme]) -> String {
    let is_credential = |name: &str| {
        let mut kinds = schemes.iter().map(|scheme| scheme.kind);
        kinds.any(|kind| matches!(kind, SchemeKind::Query(key) if key == name))
    };
    let link_names = Vec::from_iter(link_query.split('&').map(decode_pair_name));
    let link_pairs = link_query
        .split('&')
        .filter(|pair| !is_credential(&decode_pair_name(pair)));
    let missing_pairs = persistent_query
        .split('&')
        .filter(|pair| !link_names.contains(&decode_pair_name(pair)));
    let pairs = link_pairs.chain(missing_pairs);
    Vec::from_iter(pairs.filter(|pair| !pair.is_empty())).join("&")
}

fn decode_pair_name(pair: &str) -> Cow<'_, str> {
    percent_decode_str(pair.split('=').next().unwrap_or_default()).decode_utf8_lossy()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::api::{Constant, Operation, Parameter, fixtures};
    use crate::runtime::pagination::fixtures::create_call;

    static OPERATION: Operation = Operation {
        constants: &[Constant {
            parameter: Parameter::query("v"),
            value: "2",
        }],
        ..fixtures::OPERATION
    };

    #[test]
    fn every_link_resolves_to_the_server_of_the_call() {
        let mut call = create_call(&OPERATION);
        call.params.set(Parameter::query("only_first_page"), 1);
        for (link, expected) in [
            ("?page=a+b%2f", "/api/items?page=a+b%2f&v=2"),
            ("/api/more?v=3&k%65y=echoed", "/api/more?v=3"),
            ("/outside", "/outside?v=2"),
            ("http://internal.invalid/x/items?p=2", "/api/items?p=2&v=2"),
            ("//user@internal.invalid/more#x", "/api/more?v=2"),
        ] {
            let url = resolve_link(&call, link).unwrap();
            assert_eq!(url.as_str(), format!("http://127.0.0.1:1{expected}"));
        }
    }

    #[test]
    fn rejects_a_token_that_is_not_an_http_url() {
        let call = create_call(&OPERATION);
        for token in [Value::from(2), "file:///items".into(), "http://[".into()] {
            let error = resolve_body_url(&call, Some(&token)).unwrap_err();
            assert!(error.message.contains("page's URL is not a"), "{error}");
        }
    }
}

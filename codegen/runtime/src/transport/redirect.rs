//! Decides which redirects to follow, and builds the next request.

use http::header::{
    ACCEPT, ACCEPT_ENCODING, HeaderMap, HeaderName, IF_RANGE, LOCATION, RANGE, USER_AGENT,
};
use http::{Method, Response};
use reqwest::{Request, Url};

use crate::runtime::api::{Scheme, SchemeKind};
use crate::runtime::transport::server::has_user_info;

const MAX_REDIRECTS: u32 = 5;

/// The only headers that go to another origin. Without `range`, it would send the whole file.
const CROSS_ORIGIN_HEADERS: [HeaderName; 5] =
    [ACCEPT, ACCEPT_ENCODING, IF_RANGE, RANGE, USER_AGENT];

/// Which redirects a call follows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RedirectPolicy {
    Never,
    SameOrigin,
    /// For a call that returns bytes, which servers often redirect to a signed storage URL.
    AnyOrigin,
}

/// The latest request of a chain of redirects.
pub(crate) struct RedirectChain {
    policy: RedirectPolicy,
    schemes: &'static [Scheme],
    method: Method,
    url: Url,
    headers: HeaderMap,
    count: u32,
}

impl RedirectChain {
    /// Returns `None` if `request` follows no redirect.
    pub fn new(
        policy: RedirectPolicy,
        schemes: &'static [Scheme],
        request: &Request,
    ) -> Option<Self> {
        let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
        let has_body = request.body().is_some_and(|it| it.as_bytes() != Some(b""));
        (policy != RedirectPolicy::Never && is_read && !has_body).then(|| Self {
            policy,
            schemes,
            method: request.method().clone(),
            url: request.url().clone(),
            headers: request.headers().clone(),
            count: 0,
        })
    }

    /// Returns the next request, if `response` is a redirect to follow.
    pub fn follow<B>(&mut self, response: &Response<B>) -> Option<Request> {
        let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
        if !is_redirect || self.count == MAX_REDIRECTS {
            return None;
        }
        let location = str::from_utf8(response.headers().get(LOCATION)?.as_bytes()).ok()?;
        let mut target = self.url.join(location).ok()?;
        target.set_fragment(None);
        let is_same_origin = target.origin() == self.url.origin();
        let is_scheme_allowed = matches!(
            (self.url.scheme(), target.scheme()),
            ("http", "http") | (_, "https")
        );
        if !is_scheme_allowed
            || has_user_info(&target)
            || !(is_same_origin || self.policy == RedirectPolicy::AnyOrigin)
        {
            return None;
        }

        self.update_query_credentials(&mut target, is_same_origin);
        if !is_same_origin {
            let allowed = self
                .headers
                .iter()
                .filter(|it| CROSS_ORIGIN_HEADERS.contains(it.0));
            self.headers = allowed
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect();
            // A signed URL may have a parameter with the name of one of the API's credentials.
            self.schemes = &[];
        }
        self.url = target;
        self.count += 1;
        let mut request = Request::new(self.method.clone(), self.url.clone());
        *request.headers_mut() = self.headers.clone();
        Some(request)
    }

    /// Copies the credentials in the query to `target` on the same origin, and removes an echo of
    /// them from another. The other pairs keep their bytes, since a signature may cover them.
    fn update_query_credentials(&self, target: &mut Url, is_same_origin: bool) {
        let mut pairs = Vec::from_iter(list_query_pairs(target));
        let original_count = pairs.len();
        for credential in list_query_pairs(&self.url) {
            let mut kinds = self.schemes.iter().map(|scheme| scheme.kind);
            if !kinds.any(|kind| matches!(kind, SchemeKind::Query(name) if name == credential.name))
            {
                continue;
            }
            if !is_same_origin {
                pairs.retain(|pair| pair.value != credential.value);
            } else if pairs.iter().all(|pair| pair.name != credential.name) {
                pairs.push(credential);
            }
        }
        if pairs.len() != original_count {
            let query = Vec::from_iter(pairs.into_iter().map(|pair| pair.encoded)).join("&");
            target.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
        }
    }
}

struct QueryPair {
    encoded: String,
    name: String,
    value: String,
}

fn list_query_pairs(url: &Url) -> impl Iterator<Item = QueryPair> {
    let encoded = url.query().unwrap_or_default().split('&');
    let pairs = encoded.filter(|it| !it.is_empty()).zip(url.query_pairs());
    pairs.map(|(encoded, (name, value))| QueryPair {
        encoded: encoded.to_owned(),
        name: name.into_owned(),
        value: value.into_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::RedirectPolicy::{AnyOrigin, Never, SameOrigin};
    use super::*;

    const START: &str = "https://api.invalid/a?key=s%26cret&page=1";

    fn start_chain(policy: RedirectPolicy, method: Method) -> Option<RedirectChain> {
        let mut request = Request::new(method, START.parse().unwrap());
        for name in ["authorization", "cookie", "x-extra", "range", "accept"] {
            request.headers_mut().insert(name, "value".parse().unwrap());
        }
        let schemes = &[Scheme {
            kind: SchemeKind::Query("key"),
            setter: "api_key",
        }];
        RedirectChain::new(policy, schemes, &request)
    }

    fn follow(chain: &mut RedirectChain, status: u16, location: &str) -> Option<Request> {
        let response = Response::builder()
            .status(status)
            .header(LOCATION, location);
        chain.follow(&response.body(()).unwrap())
    }

    #[test]
    fn only_get_and_head_follow() {
        assert!(start_chain(SameOrigin, Method::HEAD).is_some());
        assert!(start_chain(Never, Method::GET).is_none());
        for method in [Method::POST, Method::PUT, Method::DELETE] {
            assert!(start_chain(AnyOrigin, method).is_none());
        }
    }

    #[test]
    fn the_same_origin_gets_every_credential_five_times() {
        let mut chain = start_chain(SameOrigin, Method::GET).unwrap();
        for status in [301, 302, 303, 307, 308] {
            let request = follow(&mut chain, status, "b?x=%7E#top").unwrap();
            assert_eq!(
                request.url().as_str(),
                "https://api.invalid/b?x=%7E&key=s%26cret"
            );
            assert_eq!(request.headers().len(), 5);
        }
        assert!(follow(&mut chain, 301, "c").is_none());
    }

    #[test]
    fn another_origin_gets_no_credential_even_after_a_redirect_back() {
        let mut chain = start_chain(AnyOrigin, Method::GET).unwrap();
        let location = "https://files.invalid/f?sig=a%2Bb&key=s%26cret&key=theirs";
        let request = follow(&mut chain, 302, location).unwrap();
        assert_eq!(request.url().query(), Some("sig=a%2Bb&key=theirs"));
        let back = follow(&mut chain, 302, "https://api.invalid/a").unwrap();
        assert_eq!(back.url().query(), None);
        for request in [request, back] {
            let mut names = Vec::from_iter(request.headers().keys().map(HeaderName::as_str));
            names.sort_unstable();
            assert_eq!(names, ["accept", "range"]);
        }
    }

    #[test]
    fn rejects_other_targets_and_statuses() {
        for (policy, status, location) in [
            (SameOrigin, 302, "https://files.invalid/"),
            (SameOrigin, 302, "https://api.invalid:8443/"),
            (AnyOrigin, 302, "http://api.invalid/"),
            (AnyOrigin, 302, "ftp://files.invalid/"),
            (AnyOrigin, 302, "https://user:password@files.invalid/"),
            (AnyOrigin, 300, "/b"),
            (AnyOrigin, 304, "/b"),
        ] {
            let mut chain = start_chain(policy, Method::GET).unwrap();
            assert!(follow(&mut chain, status, location).is_none(), "{location}");
        }
    }
}

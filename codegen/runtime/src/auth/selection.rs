//! Selects the credentials that a call sends.

use std::sync::Arc;

use crate::runtime::api::{Api, Auth, SchemeKind};
use crate::runtime::auth::Credential;
use crate::runtime::auth::secret::{Secret, get_header_name};
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::request::params::NameValue;
use crate::runtime::request::{Params, cookies};

/// All credentials of a client.
#[derive(Clone, Default, Hash)]
pub(crate) struct Credentials {
    /// By the index of their scheme. At most one has a provider.
    pub by_scheme: Vec<Option<Credential>>,
    /// Whether the first is from `api_key`, a provider or the environment, which name no scheme.
    pub has_generic_key: bool,
    /// Whether calls are sent even if their operation requires a credential.
    pub is_anonymous: bool,
}

/// The credentials of one call.
#[derive(Default)]
pub(crate) struct Selection<'a> {
    /// The one with a provider, if there is one.
    pub primary: Option<&'a Credential>,
    others: Vec<Arc<Secret>>,
}

impl Credentials {
    /// Selects every alternative that the caller has set completely, since one may qualify another,
    /// as by naming a user to act for.
    pub fn select(&self, api: &Api, auth: &Auth, params: &Params) -> Result<Selection<'_>, Error> {
        let get_kind = |scheme: &usize| api.schemes[*scheme].kind;
        let has_header = |scheme: &usize| {
            let mut extras = params.extra_headers.iter();
            extras.any(|extra| provides_scheme(extra, get_kind(scheme)))
        };
        let is_set = |scheme: &usize| self.by_scheme[*scheme].is_some() || has_header(scheme);
        let is_query = |scheme: &usize| matches!(get_kind(scheme), SchemeKind::Query(_));
        let (mut has_alternative, mut has_header_alternative) = (false, false);
        let mut selected = Vec::new();
        for alternative in auth.alternatives {
            if !alternative.iter().all(is_set) {
                continue;
            }
            let is_excluded = |scheme: &usize| match get_kind(scheme) {
                _ if selected.contains(scheme) => false,
                // URLs get logged, so a generic key goes in the query only if no header suffices.
                SchemeKind::Query(_) => {
                    has_header_alternative && self.has_generic_key && *alternative == [0]
                }
                kind => selected
                    .iter()
                    .any(|other| share_header(get_kind(other), kind)),
            };
            if alternative.iter().any(is_excluded) {
                continue;
            }
            has_alternative = true;
            has_header_alternative |= !alternative.iter().any(is_query);
            for scheme in *alternative {
                // An extra header takes precedence, so the provider is not called.
                if !has_header(scheme) && !selected.contains(scheme) {
                    selected.push(*scheme);
                }
            }
        }
        let is_satisfied = has_alternative || auth.optional || self.is_anonymous;
        if !is_satisfied && !params.extra_headers.iter().any(is_authorization) {
            return Err(missing_credential_error(api, auth, is_set));
        }

        let mut selection = Selection::default();
        for scheme in selected {
            selection.insert(self.by_scheme[scheme].as_ref());
        }
        // These are sent anyway. They are included so that errors redact them too.
        for extra in list_credential_headers(api, params) {
            selection.others.push(Arc::new(Secret::from_header(extra)));
        }
        Ok(selection)
    }
}

impl<'a> Selection<'a> {
    /// Combines the secret of `primary`, which comes first, with the others.
    pub fn combine_secrets(mut self, primary: Option<Arc<Secret>>) -> Option<Arc<Secret>> {
        if self.others.is_empty() {
            return primary;
        }
        self.others.splice(..0, primary);
        Some(Arc::new(Secret::combine(self.others)))
    }

    fn insert(&mut self, credential: Option<&'a Credential>) {
        let fixed = match self.primary {
            Some(primary) if primary.has_provider() => credential,
            _ => std::mem::replace(&mut self.primary, credential),
        };
        self.others
            .extend(fixed.and_then(Credential::get_ready_secret));
    }
}

fn share_header(first: SchemeKind, second: SchemeKind) -> bool {
    get_header_name(first).is_some_and(|name| get_header_name(second) == Some(name))
}

/// Returns the extra headers that contain a credential.
pub(crate) fn list_credential_headers<'a>(
    api: &'a Api,
    params: &'a Params,
) -> impl Iterator<Item = &'a NameValue> {
    let extras = params.extra_headers.iter();
    extras.filter(|extra| is_credential(api, extra))
}

pub(crate) fn is_credential(api: &Api, header: &NameValue) -> bool {
    is_authorization(header)
        || api
            .schemes
            .iter()
            .any(|it| provides_scheme(header, it.kind))
}

fn is_authorization(header: &NameValue) -> bool {
    provides_scheme(header, SchemeKind::Bearer)
}

/// Whether the extra `header` has the header name or the cookie that a scheme of `kind` uses.
pub(crate) fn provides_scheme(header: &NameValue, kind: SchemeKind) -> bool {
    match kind {
        SchemeKind::Cookie(name) => {
            header.name.eq_ignore_ascii_case("cookie")
                && cookies::contains_cookie(header.value.as_bytes(), name)
        }
        _ => get_header_name(kind).is_some_and(|name| name == header.name.as_str()),
    }
}

/// Names the setters that are missing from the partly set alternatives, or else from all.
fn missing_credential_error(api: &Api, auth: &Auth, is_set: impl Fn(&usize) -> bool) -> Error {
    let is_partly_set = |alternative: &&[usize]| alternative.iter().any(&is_set);
    let has_partly_set = auth.alternatives.iter().any(is_partly_set);
    let mut options = Vec::new();
    for alternative in auth.alternatives {
        if has_partly_set && !is_partly_set(alternative) {
            continue;
        }
        let missing = alternative.iter().filter(|scheme| !is_set(scheme));
        let setters: Vec<_> = missing
            .map(|scheme| format!("`{}`", api.schemes[*scheme].setter))
            .collect();
        options.push(setters.join(" and "));
    }
    let article = if has_partly_set { "another" } else { "a" };
    let message = format!(
        "the operation needs {article} credential; build the client with {}",
        options.join(" or ")
    );
    Error::new(ErrorKind::Credential, message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::api::{Scheme, fixtures::API};

    const SCHEMES: [(SchemeKind, &str); 3] = [
        (SchemeKind::Query("key"), "api_key"),
        (SchemeKind::Header("x-token"), "token_credential"),
        (SchemeKind::Query("sudo"), "sudo_credential"),
    ];

    /// Returns the query of a request for which the schemes at `indexes` are set.
    fn build_query(indexes: &[usize], has_generic_key: bool) -> String {
        let schemes = SCHEMES.map(|(kind, setter)| Scheme { kind, setter });
        let api = Api {
            schemes: Box::leak(Box::new(schemes)),
            ..API
        };
        let create = |index: usize| {
            let secret = Secret::new("1", SCHEMES[index].0).unwrap();
            indexes
                .contains(&index)
                .then(|| Credential::Fixed(Arc::new(secret)))
        };
        let credentials = Credentials {
            by_scheme: (0..3).map(create).collect(),
            has_generic_key,
            is_anonymous: false,
        };
        let auth = Auth {
            alternatives: &[&[1], &[2], &[0]],
            optional: false,
        };
        let selection = credentials.select(&api, &auth, &Params::default()).unwrap();
        let primary = selection.primary.and_then(Credential::get_ready_secret);
        let mut request =
            reqwest::Request::new(http::Method::GET, "http://localhost".parse().unwrap());
        selection
            .combine_secrets(primary)
            .unwrap()
            .apply_to(&mut request);
        request.url().query().unwrap_or_default().to_owned()
    }

    #[test]
    fn only_a_generic_key_stays_out_of_the_query_when_a_header_suffices() {
        assert_eq!(build_query(&[0, 1], true), "");
        assert_eq!(build_query(&[0, 1], false), "key=1");
        assert_eq!(build_query(&[0, 1, 2], true), "sudo=1");
        assert_eq!(build_query(&[0, 2], true), "key=1&sudo=1");
    }
}

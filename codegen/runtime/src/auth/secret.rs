//! A validated key, token or password, or several that are sent together.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::Request;
use reqwest::header::{
    AUTHORIZATION, CONTENT_LOCATION, COOKIE, HeaderMap, HeaderName, HeaderValue, LINK, LOCATION,
    SET_COOKIE,
};

use crate::runtime::api::SchemeKind;
use crate::runtime::auth::redact;
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::request::cookies;
use crate::runtime::request::params::NameValue;
use crate::runtime::request::url::push_pair;

/// A shorter secret would match ordinary words, and redacting those would corrupt the response.
const MIN_REDACTED_BYTES: usize = 8;

pub(crate) struct Secret {
    /// The strings that must not appear in errors.
    redacted_strings: Vec<String>,
    content: Content,
}

enum Content {
    Single {
        /// The secret without a prefix such as `Bearer`.
        text: String,
        header: HeaderValue,
        kind: SchemeKind,
    },
    Combined(Vec<Arc<Secret>>),
}

impl Secret {
    /// For a Basic scheme, `text` is `user:password`.
    pub fn new(text: &str, kind: SchemeKind) -> Result<Self, Error> {
        let text = text.trim();
        match kind {
            SchemeKind::Bearer => Self::with_prefix("Bearer ", text, kind),
            SchemeKind::Cookie(_) if text.contains(';') => {
                Err(credential_error("a cookie cannot contain a semicolon")
                    .with_help("give the cookie's value alone, without its name or attributes"))
            }
            SchemeKind::Header(_) | SchemeKind::Query(_) | SchemeKind::Cookie(_) => {
                Self::with_prefix("", text, kind)
            }
            SchemeKind::Basic => match text.split_once(':') {
                Some((user, password)) => Self::basic(user, password),
                None => Err(credential_error("the credential has no colon")
                    .with_help("write it as user:password, or as key: if there is no password")),
            },
        }
    }

    pub fn basic(user: &str, password: &str) -> Result<Self, Error> {
        if user.contains(':') {
            return Err(credential_error("a user name cannot contain a colon"));
        }
        let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
        let mut secret = Self::with_prefix("Basic ", &encoded, SchemeKind::Basic)?;
        // With no password, the user name is the key.
        secret.add_redaction(if password.is_empty() { user } else { password });
        Ok(secret)
    }

    fn with_prefix(prefix: &str, text: &str, kind: SchemeKind) -> Result<Self, Error> {
        let is_printable = !text.is_empty() && text.bytes().all(|b| (b' '..=b'~').contains(&b));
        let mut header = match HeaderValue::try_from(format!("{prefix}{text}")) {
            Ok(header) if is_printable => header,
            _ => {
                return Err(
                    credential_error("the credential is empty or is not printable ASCII")
                        .with_help("check that it is complete, and contains no line break"),
                );
            }
        };
        header.set_sensitive(true);
        let mut secret = Self {
            redacted_strings: Vec::new(),
            content: Content::Single {
                text: text.to_owned(),
                header,
                kind,
            },
        };
        secret.add_redaction(text);
        // A server may echo a key without the prefix that the caller put before it.
        if let Some((_, key)) = text.rsplit_once(' ') {
            secret.add_redaction(key);
        }
        Ok(secret)
    }

    /// Returns the secret in an extra header. It is only redacted, since the header is already set.
    pub fn from_header(header: &NameValue) -> Self {
        let mut secret = Self::combine(Vec::new());
        if header.name.eq_ignore_ascii_case("cookie") {
            for (_, value) in header.value.split(';').filter_map(|it| it.split_once('=')) {
                secret.add_redaction(value.trim());
            }
        } else if let Some(key) = header.value.split_whitespace().next_back() {
            secret.add_redaction(key);
        }
        secret
    }

    pub fn combine(parts: Vec<Arc<Self>>) -> Self {
        Self {
            redacted_strings: parts
                .iter()
                .flat_map(|part| part.redacted_strings.clone())
                .collect(),
            content: Content::Combined(parts),
        }
    }

    /// Returns the first of combined secrets, or else the secret itself.
    pub fn primary(self: &Arc<Self>) -> &Arc<Self> {
        match &self.content {
            Content::Combined(parts) => parts.first().unwrap_or(self),
            Content::Single { .. } => self,
        }
    }

    /// Also redacts `text`.
    #[cfg(feature = "oauth")]
    pub fn redacting(mut self, text: &str) -> Self {
        self.add_redaction(text);
        self
    }

    fn add_redaction(&mut self, text: &str) {
        if text.len() >= MIN_REDACTED_BYTES {
            self.redacted_strings.push(text.to_owned());
        }
    }

    /// Adds the secret to `request`, unless the caller set its header or cookie themselves.
    pub fn apply_to(&self, request: &mut Request) {
        let (text, header, kind) = match &self.content {
            Content::Single { text, header, kind } => (text, header, *kind),
            Content::Combined(parts) => {
                return parts.iter().for_each(|part| part.apply_to(request));
            }
        };
        if let Some(name) = get_header_name(kind) {
            let entry = request.headers_mut().entry(name);
            entry.or_insert_with(|| header.clone());
        } else if let SchemeKind::Query(name) = kind {
            let mut query = request.url().query().unwrap_or_default().to_owned();
            push_pair(&mut query, name, [text], ',');
            request.url_mut().set_query(Some(&query));
        } else if let SchemeKind::Cookie(name) = kind {
            let existing = request.headers().get(COOKIE);
            if !existing.is_some_and(|existing| cookies::contains_cookie(existing.as_bytes(), name))
            {
                cookies::append_cookies(request.headers_mut(), &format!("{name}={text}"));
            }
        }
    }

    /// Redacts the secret in `text` from a server, since some echo the credential that they reject.
    pub fn redact(&self, text: &[u8]) -> Vec<u8> {
        let mut text = text.to_owned();
        for secret in &self.redacted_strings {
            text = redact::redact_secret(&text, secret);
        }
        text
    }

    /// Keeps the URLs of a success, unless the secret is in the query. Callers must follow them,
    /// and a credential may be an id or a user name that is part of their path.
    pub fn redact_headers(&self, headers: &mut HeaderMap, is_success: bool) {
        let keeps_urls = is_success && !self.is_in_query();
        for (name, value) in headers.iter_mut() {
            if keeps_urls && [LINK, LOCATION, CONTENT_LOCATION].contains(name) {
                continue;
            }
            // A server renews a session by setting its cookie again, and the caller must send that back.
            if is_success && name == SET_COOKIE {
                value.set_sensitive(true);
                continue;
            }
            let mut secrets = self.redacted_strings.iter();
            if secrets.any(|secret| redact::find_secret(value.as_bytes(), secret).is_some()) {
                let redacted = self.redact(value.as_bytes());
                *value = redacted.try_into().unwrap_or(HeaderValue::from_static(""));
            }
        }
    }

    fn is_in_query(&self) -> bool {
        match &self.content {
            Content::Single { kind, .. } => matches!(kind, SchemeKind::Query(_)),
            Content::Combined(parts) => parts.iter().any(|part| part.is_in_query()),
        }
    }
}

impl Hash for Secret {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.content {
            Content::Single { text, .. } => text.hash(state),
            Content::Combined(parts) => parts.hash(state),
        }
    }
}

/// Returns the header that contains a credential of `kind`.
pub(crate) fn get_header_name(kind: SchemeKind) -> Option<HeaderName> {
    match kind {
        SchemeKind::Bearer | SchemeKind::Basic => Some(AUTHORIZATION),
        SchemeKind::Header(name) => Some(HeaderName::from_static(name)),
        SchemeKind::Query(_) | SchemeKind::Cookie(_) => None,
    }
}

fn credential_error(message: &str) -> Error {
    Error::new(ErrorKind::Credential, message)
}

#[cfg(test)]
mod tests;

//! Runs one call: its admission, its attempts and retries, and its result.

pub mod admission;
pub mod attempt;
pub mod body;
pub mod failure;
pub mod idempotency;
pub mod response;
pub mod run;
pub mod state;
pub mod task;
pub mod trace;

use std::borrow::Cow;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::pin::Pin;

use serde_json::Value;

use crate::runtime::api::{Location, Operation};
use crate::runtime::auth::selection::{Selection, list_credential_headers};
use crate::runtime::client::Client;
use crate::runtime::error::Error;
use crate::runtime::options::Options;
use crate::runtime::request::Params;
use crate::runtime::retry::throttle::PartitionKey;
use crate::runtime::transport::connect::Backend;
use crate::runtime::transport::exchange::ResponseMode;
use crate::runtime::transport::redirect::RedirectPolicy;
use crate::runtime::transport::server::Server;

/// The future of a call, which the generated `Pending` wraps.
pub type CallFuture<T> = Pin<Box<dyn Future<Output = Result<T, Error>> + Send>>;

/// A call that has not been sent. Every generated builder wraps one.
#[derive(Clone)]
pub struct Call {
    /// The options, which start as the client's.
    pub options: Options,
    /// The parameters and the body.
    pub params: Params,
    pub(crate) client: Client,
    pub(crate) operation: &'static Operation,
    pub(crate) mode: ResponseMode,
}

impl Call {
    /// Creates a call with the settings of `client`.
    pub fn new(client: &Client, operation: &'static Operation) -> Self {
        Self {
            options: client.0.options,
            params: client.0.params.clone_for_operation(operation),
            client: client.clone(),
            operation,
            mode: ResponseMode::Buffered,
        }
    }

    pub(crate) fn get_server(&self) -> Result<Cow<'_, Server>, Error> {
        let client = &self.client.0;
        match self.operation.server {
            Some(url) if !client.has_custom_base_url => Server::parse(url).map(Cow::Owned),
            _ => Ok(Cow::Borrowed(&client.server)),
        }
    }

    /// Whether a new call with the same parameters is harmless if this one took effect. A new call
    /// would not have this one's generated idempotency key.
    fn is_safe_to_repeat(&self) -> bool {
        self.operation.idempotent
            || self.options.allow_resend
            || idempotency::find_provided_key(self).is_some()
    }

    fn select_credentials(&self) -> Result<Selection<'_>, Error> {
        let client = &self.client.0;
        let credentials = &client.credentials;
        credentials.select(client.api, &self.operation.auth, &self.params)
    }

    fn get_redirect_policy(&self) -> RedirectPolicy {
        // A 304 is not a redirect, so a conditional request still follows them.
        let mut successes = self.operation.success_redirects.iter();
        if successes.any(|status| *status != 304) {
            return RedirectPolicy::Never;
        }
        // reqwest adds the default headers of the caller's client, which may be credentials.
        if matches!(self.client.0.pools.options.backend, Backend::Custom(_)) {
            return RedirectPolicy::SameOrigin;
        }
        match self.mode {
            ResponseMode::Download => RedirectPolicy::AnyOrigin,
            ResponseMode::Buffered if self.operation.returns_bytes => RedirectPolicy::AnyOrigin,
            _ => RedirectPolicy::SameOrigin,
        }
    }

    /// Hashes the operation, the server, the credentials and the tenant. The tenant consists of the
    /// single-valued parameters that a client can set for all its calls.
    fn compute_partition_key(&self) -> PartitionKey {
        let mut hasher = DefaultHasher::new();
        (self.operation.name, self.client.0.identity).hash(&mut hasher);
        for header in list_credential_headers(self.client.0.api, &self.params) {
            header.value.hash(&mut hasher);
        }
        for parameter in self.operation.client_wide {
            let mut lists = self.operation.list_headers.iter();
            if lists.any(|list| list.name == parameter.name) {
                continue;
            }
            let extra = self.params.extra_headers.iter().rfind(|extra| {
                parameter.location == Location::Header
                    && extra.name.eq_ignore_ascii_case(parameter.name)
            });
            match (extra, self.params.get(parameter)) {
                (Some(extra), _) => extra.value.as_str().hash(&mut hasher),
                (None, Some(Value::String(string))) => string.hash(&mut hasher),
                (None, other) => other.hash(&mut hasher),
            }
        }
        hasher.finish()
    }
}

/// Omits the values, since they may be private.
impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.params.values.iter();
        let names: Vec<_> = values.map(|value| value.parameter.name).collect();
        f.debug_struct("Call")
            .field("set", &names)
            .finish_non_exhaustive()
    }
}

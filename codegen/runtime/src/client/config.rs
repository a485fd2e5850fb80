//! The unvalidated settings of a client, which the generated `ClientBuilder` wraps.

use std::collections::BTreeMap;

use tower::{BoxError, Layer, Service};

use crate::runtime::api::Api;
use crate::runtime::auth::provider::{Token, TokenFn, box_provider};
use crate::runtime::auth::selection::{is_credential, list_credential_headers};
use crate::runtime::client::{Client, ProviderFactory};
use crate::runtime::error::ErrorBoxing;
use crate::runtime::options::{Options, TokenOptions};
use crate::runtime::request::Params;
use crate::runtime::transport::connect::ConnectOptions;
use crate::runtime::transport::middleware::{self, HttpService};

/// The unvalidated settings of a client.
pub struct ClientConfig {
    /// Whether environment variables supply the settings that are not made in code.
    pub reads_environment: bool,
    /// The base URL, if the caller set one.
    pub base_url: Option<String>,
    /// Overrides of the spec's OAuth settings.
    pub token: TokenOptions,
    /// The default parameters of each call. `Call` has the same field, so one setter serves both.
    pub params: Params,
    /// The default options of each call.
    pub options: Options,
    pub(super) api: &'static Api,
    pub(super) error_boxing: ErrorBoxing,
    /// The client that supplies the settings that are not made here.
    pub(super) parent: Option<Client>,
    /// By the index of their scheme.
    pub(super) credentials: BTreeMap<usize, CredentialSource>,
    /// Whether the first scheme's credential is from a setter that names no scheme.
    pub(super) has_generic_key: bool,
    pub(super) is_anonymous: bool,
    /// `None` until one of them is set.
    pub(super) connect: Option<ConnectOptions>,
    pub(super) middleware: Option<HttpService>,
}

/// An unvalidated credential.
pub enum CredentialSource {
    /// A key or a token.
    Secret(String),
    /// The credentials of a Basic scheme.
    Basic {
        /// The user name.
        user: String,
        /// The password.
        password: String,
    },
    /// A provider that is called before every attempt.
    Uncached(TokenFn),
    /// A provider whose token is cached.
    Cached(TokenFn),
    /// A token exchange, which depends on the client's other settings.
    Exchange(ProviderFactory),
}

impl ClientConfig {
    /// Returns the default settings.
    pub fn new(api: &'static Api, error_boxing: ErrorBoxing) -> Self {
        Self {
            reads_environment: false,
            base_url: None,
            token: TokenOptions::default(),
            params: Params::default(),
            options: Options::default(),
            api,
            error_boxing,
            parent: None,
            credentials: BTreeMap::new(),
            has_generic_key: false,
            is_anonymous: false,
            connect: None,
            middleware: None,
        }
    }

    /// Returns the settings of `parent`.
    pub fn from_parent(parent: &Client) -> Self {
        Self {
            parent: Some(parent.clone()),
            middleware: parent.0.middleware.clone(),
            params: parent.0.params.clone(),
            options: parent.0.options,
            ..Self::new(parent.0.api, parent.0.error_boxing)
        }
    }

    /// Sets the credential of the scheme at index `scheme`.
    pub fn set_credential(&mut self, scheme: usize, source: CredentialSource) {
        if self.credentials.is_empty() && !self.is_anonymous {
            self.remove_inherited_credential_headers();
        }
        self.credentials.insert(scheme, source);
        self.has_generic_key &= scheme != 0;
        self.is_anonymous = false;
    }

    /// Sets the credential of the first scheme, for a setter that names no scheme.
    pub fn set_generic_key(&mut self, source: CredentialSource) {
        self.set_credential(0, source);
        self.has_generic_key = true;
    }

    /// Sets a provider for the first scheme, whose token is cached.
    pub fn set_token_provider<F, E>(&mut self, provider: impl Fn() -> F + Send + Sync + 'static)
    where
        F: Future<Output = Result<Token, E>> + Send + 'static,
        E: Into<BoxError>,
    {
        let function = box_provider(provider, |token| token);
        self.set_generic_key(CredentialSource::Cached(function));
    }

    /// Sets a provider for the first scheme, which is called before every attempt.
    pub fn set_credential_provider<F, E>(
        &mut self,
        provider: impl Fn() -> F + Send + Sync + 'static,
    ) where
        F: Future<Output = Result<String, E>> + Send + 'static,
        E: Into<BoxError>,
    {
        let function = box_provider(provider, Token::new);
        self.set_generic_key(CredentialSource::Uncached(function));
    }

    /// Removes every credential, and allows calls without one.
    pub fn set_anonymous(&mut self) {
        let extra_headers = &mut self.params.extra_headers;
        extra_headers.retain(|extra| !is_credential(self.api, extra));
        self.credentials.clear();
        self.is_anonymous = true;
    }

    /// Wraps the layers added so far in `layer`.
    pub fn add_layer<L, B>(&mut self, layer: L)
    where
        L: Layer<HttpService>,
        L::Service: Service<
                http::Request<reqwest::Body>,
                Response = http::Response<B>,
                Error: Into<BoxError>,
                Future: Send + 'static,
            > + Clone
            + Send
            + Sync
            + 'static,
        B: http_body::Body<Data = bytes::Bytes, Error: Into<BoxError>> + Send + Sync + 'static,
    {
        let inner = self
            .middleware
            .take()
            .unwrap_or_else(middleware::innermost_service);
        self.middleware = Some(middleware::box_service(layer.layer(inner)));
    }

    /// Returns the connection settings. Calling it gives a scoped client separate connections.
    pub fn connect_options_mut(&mut self) -> &mut ConnectOptions {
        self.connect.get_or_insert_with(|| match &self.parent {
            Some(parent) => parent.0.pools.options.clone(),
            None => ConnectOptions::default(),
        })
    }

    /// They would accompany or override a new credential, so the server might see another identity.
    fn remove_inherited_credential_headers(&mut self) {
        let Some(parent) = &self.parent else {
            return;
        };
        let headers = &mut self.params.extra_headers;
        for inherited in list_credential_headers(self.api, &parent.0.params) {
            // Only the first match, since the caller may have set the same header again.
            if let Some(index) = headers.iter().position(|header| header == inherited) {
                headers.remove(index);
            }
        }
    }
}

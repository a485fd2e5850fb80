//! The client, and the state that its calls share.

mod build;
pub mod config;
mod environment;

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use crate::runtime::api::Api;
use crate::runtime::auth::provider::TokenFn;
use crate::runtime::auth::selection::Credentials;
use crate::runtime::error::{Error, ErrorBoxing};
use crate::runtime::options::{Options, TokenOptions};
use crate::runtime::request::Params;
use crate::runtime::transport::middleware::HttpService;
use crate::runtime::transport::pool::Pools;
use crate::runtime::transport::server::Server;

/// The client that the generated `Client` wraps. Clones share its state.
#[derive(Clone)]
pub struct Client(pub(crate) Arc<ClientState>);

/// Creates a provider's function from a client's other settings.
pub type ProviderFactory = Arc<dyn Fn(&ClientState) -> Result<TokenFn, Error> + Send + Sync>;

/// One scheme's token exchange. It is kept for a scoped client that changes its settings.
#[derive(Clone)]
pub(crate) struct Exchange {
    pub scheme: usize,
    pub create_provider: ProviderFactory,
}

/// The settings and resources that the calls of a client share.
pub struct ClientState {
    pub(crate) api: &'static Api,
    pub(crate) error_boxing: ErrorBoxing,
    pub(crate) server: Server,
    /// Whether the caller set the base URL, which then overrides the servers of operations too.
    pub(crate) has_custom_base_url: bool,
    pub(crate) credentials: Credentials,
    pub(crate) exchange: Option<Exchange>,
    pub(crate) token: TokenOptions,
    /// A hash of the server and the credentials, which distinguishes tenants.
    pub(crate) identity: u64,
    pub(crate) options: Options,
    pub(crate) params: Params,
    pub(crate) pools: Arc<Pools>,
    pub(crate) middleware: Option<HttpService>,
}

impl ClientState {
    /// Computes `identity` from the other fields, and wraps the state.
    pub(crate) fn into_client(mut self) -> Client {
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        self.identity = hasher.hash_one((&self.server.url, &self.credentials));
        Client(Arc::new(self))
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("base_url", &self.0.server.url.as_str())
            .field("options", &self.0.options)
            .finish_non_exhaustive()
    }
}

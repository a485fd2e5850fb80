//! Validates a `ClientConfig`, and creates the client.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::config::{ClientConfig, CredentialSource};
use super::environment;
use crate::runtime::api::SchemeKind;
use crate::runtime::auth::Credential;
use crate::runtime::auth::cache::TokenCache;
use crate::runtime::auth::provider::Provider;
use crate::runtime::auth::secret::Secret;
use crate::runtime::auth::selection::{Credentials, list_credential_headers};
use crate::runtime::client::{Client, ClientState, Exchange};
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::options::TokenOptions;
use crate::runtime::request::headers;
use crate::runtime::transport::connect::PoolKey;
use crate::runtime::transport::pool::Pools;
use crate::runtime::transport::server::Server;

impl ClientConfig {
    /// Validates the settings and creates the client.
    pub fn build(self) -> Result<Client, Error> {
        build(self)
    }
}

fn build(mut config: ClientConfig) -> Result<Client, Error> {
    if config.reads_environment {
        environment::apply_environment(&mut config)?;
    }
    require_credential(&config)?;
    let server = resolve_server(&config)?;
    config.params.validate_values()?;
    headers::validate_headers(&config.params)?;

    let parent = config.parent.as_ref().map(|parent| &*parent.0);
    let pools = match (config.connect, parent) {
        (None, Some(parent)) => parent.pools.clone(),
        (options, _) => {
            let inherited = parent.map(|parent| &*parent.pools);
            Arc::new(Pools::new(
                options.unwrap_or_default(),
                PoolKey::new(server.route, config.options.timeout),
                inherited,
            )?)
        }
    };
    let mut client = ClientState {
        api: config.api,
        error_boxing: config.error_boxing,
        identity: 0,
        token: merge_token_options(config.token, parent, &server),
        server,
        has_custom_base_url: config.base_url.is_some()
            || parent.is_some_and(|parent| parent.has_custom_base_url),
        credentials: Credentials::default(),
        exchange: find_exchange(&config.credentials),
        options: config.options,
        params: config.params,
        pools,
        middleware: config.middleware,
    };
    // A new credential replaces all inherited ones, or the server might see another identity.
    client.credentials = match parent {
        Some(parent) if config.credentials.is_empty() && !config.is_anonymous => {
            client.exchange = parent.exchange.clone();
            inherit_credentials(parent, &client)?
        }
        _ => Credentials {
            by_scheme: create_credentials(config.credentials, &client)?,
            has_generic_key: config.has_generic_key,
            is_anonymous: config.is_anonymous,
        },
    };
    Ok(client.into_client())
}

fn find_exchange(sources: &BTreeMap<usize, CredentialSource>) -> Option<Exchange> {
    sources.iter().find_map(|(scheme, source)| match source {
        CredentialSource::Exchange(create_provider) => Some(Exchange {
            scheme: *scheme,
            create_provider: create_provider.clone(),
        }),
        _ => None,
    })
}

fn merge_token_options(
    mut options: TokenOptions,
    parent: Option<&ClientState>,
    server: &Server,
) -> TokenOptions {
    options.is_url_confirmed = options.url.is_some();
    if let Some(parent) = parent {
        options.is_url_confirmed |=
            parent.token.is_url_confirmed && parent.server.url == server.url;
        options.url = options.url.or_else(|| parent.token.url.clone());
        options.scopes = options.scopes.or_else(|| parent.token.scopes.clone());
    }
    options
}

/// A token from client credentials is for one server and set of scopes, so a client with others gets a new one.
fn inherit_credentials(parent: &ClientState, client: &ClientState) -> Result<Credentials, Error> {
    let mut credentials = parent.credentials.clone();
    if client.server.url == parent.server.url
        && client.token.url == parent.token.url
        && client.token.scopes == parent.token.scopes
    {
        return Ok(credentials);
    }
    if let Some(Exchange {
        scheme,
        create_provider,
    }) = client.exchange.clone()
    {
        let kind = client.api.schemes[scheme].kind;
        credentials.by_scheme[scheme] = Some(create_credential(
            CredentialSource::Exchange(create_provider),
            kind,
            client,
        )?);
    }
    Ok(credentials)
}

fn require_credential(config: &ClientConfig) -> Result<(), Error> {
    let api = config.api;
    let has_credential = !config.credentials.is_empty()
        || config.parent.is_some()
        || list_credential_headers(api, &config.params)
            .next()
            .is_some();
    if has_credential || config.is_anonymous || !api.credential_required {
        return Ok(());
    }
    let help = format_help(config, api.credential_variables, "api_key");
    let message = format!("there is no API key; {help}");
    Err(Error::new(ErrorKind::Credential, message))
}

fn create_credentials(
    sources: BTreeMap<usize, CredentialSource>,
    client: &ClientState,
) -> Result<Vec<Option<Credential>>, Error> {
    let mut credentials = vec![None; client.api.schemes.len()];
    for (index, source) in sources {
        let Some(scheme) = client.api.schemes.get(index) else {
            let message = "this API takes no credential, but one was set";
            return Err(Error::new(ErrorKind::Config, message));
        };
        credentials[index] = Some(create_credential(source, scheme.kind, client)?);
    }
    let all = credentials.iter().flatten();
    if all.filter(|credential| credential.has_provider()).count() > 1 {
        let message = "a client takes either a provider or client credentials, and not both";
        return Err(Error::new(ErrorKind::Config, message));
    }
    Ok(credentials)
}

fn create_credential(
    source: CredentialSource,
    kind: SchemeKind,
    client: &ClientState,
) -> Result<Credential, Error> {
    let provider = |function| Provider::new(function, kind);
    let cached = |provider| Credential::Cached(Arc::new(TokenCache::new(provider, client.options)));
    Ok(match source {
        CredentialSource::Secret(key) => Credential::Fixed(Arc::new(Secret::new(&key, kind)?)),
        CredentialSource::Basic { user, password } => {
            Credential::Fixed(Arc::new(Secret::basic(&user, &password)?))
        }
        CredentialSource::Uncached(function) => Credential::Uncached(Arc::new(provider(function))),
        CredentialSource::Cached(function) => cached(provider(function)),
        CredentialSource::Exchange(create_provider) => cached(provider(create_provider(client)?)),
    })
}

fn resolve_server(config: &ClientConfig) -> Result<Server, Error> {
    match (&config.base_url, &config.parent, config.api.base_url) {
        (Some(url), _, _) => Server::parse(url),
        (None, Some(parent), _) => Ok(parent.0.server.clone()),
        (None, None, Some(url)) => Server::parse(url),
        (None, None, None) => {
            let help = format_help(config, &[config.api.base_url_variable], "base_url");
            let message = format!("there is no base URL; {help}");
            Err(Error::new(ErrorKind::Config, message))
        }
    }
}

/// Says how to supply a missing setting.
fn format_help(config: &ClientConfig, variables: &[&str], setter: &str) -> String {
    let variables = variables.join(" or ");
    if config.reads_environment {
        format!("set {variables}")
    } else {
        format!("call `{setter}`, or call `with_env` and set {variables}")
    }
}

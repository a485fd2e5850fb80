//! The credentials of a client. No type here implements `Debug` with a secret in it.

pub mod cache;
pub mod provider;
pub mod redact;
pub mod secret;
pub mod selection;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::runtime::error::Error;
use cache::TokenCache;
use provider::Provider;
use secret::Secret;

/// The source of one scheme's secret. Clones share their tokens.
#[derive(Clone)]
pub(crate) enum Credential {
    Fixed(Arc<Secret>),
    /// A provider that is called before every attempt.
    Uncached(Arc<Provider>),
    Cached(Arc<TokenCache>),
}

impl Credential {
    pub fn has_provider(&self) -> bool {
        !matches!(self, Self::Fixed(_))
    }

    /// Returns the secret to send, if it is available without waiting.
    pub fn get_ready_secret(&self) -> Option<Arc<Secret>> {
        match self {
            Self::Fixed(secret) => Some(secret.clone()),
            Self::Uncached(_) => None,
            Self::Cached(cache) => cache.get_ready_token(),
        }
    }

    pub async fn fetch_secret(&self) -> Result<Arc<Secret>, Error> {
        match self {
            Self::Fixed(secret) => Ok(secret.clone()),
            Self::Uncached(provider) => Ok(provider.request_token().await?.secret),
            Self::Cached(cache) => cache.fetch_token().await,
        }
    }

    /// Removes `secret` from the cache, after the server has rejected it.
    pub fn invalidate(&self, secret: &Arc<Secret>) {
        if let Self::Cached(cache) = self {
            cache.invalidate(secret);
        }
    }
}

/// Equal hashes mean the same identity to the server, whatever the current token.
impl Hash for Credential {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Fixed(secret) => secret.hash(state),
            Self::Uncached(provider) => Arc::as_ptr(provider).hash(state),
            Self::Cached(cache) => Arc::as_ptr(cache).hash(state),
        }
    }
}

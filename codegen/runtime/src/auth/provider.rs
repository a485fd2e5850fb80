//! Calls the user's function that issues tokens.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::sync::Semaphore;
use tokio::time::Instant;

use crate::runtime::api::SchemeKind;
use crate::runtime::auth::secret::Secret;
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::executor::background::get_provider_runtime;
use crate::runtime::executor::user_code::run_on_blocking_threads;
use crate::runtime::util::MAX_WAIT;
use tower::BoxError;

/// The limit on threads that one provider can block. A cancelled call does not free its thread.
const MAX_THREADS: usize = 200;

/// An access token, as `ClientBuilder::token_provider` returns it.
#[derive(Clone)]
pub struct Token {
    secret: String,
    expires_at: Option<Instant>,
}

impl Token {
    /// A token with no known expiry. It is used until the server responds with 401.
    pub fn new(secret: impl Into<String>) -> Self {
        Self {
            secret: secret.into(),
            expires_at: None,
        }
    }

    /// Sets the expiry to `lifetime` from now.
    #[must_use]
    pub fn expires_in(mut self, lifetime: Duration) -> Self {
        self.expires_at = Some(Instant::now() + lifetime.min(MAX_WAIT));
        self
    }

    /// Sets the expiry to `time`.
    #[must_use]
    pub fn expires_at(self, time: impl Into<SystemTime>) -> Self {
        let lifetime = time.into().duration_since(SystemTime::now());
        self.expires_in(lifetime.unwrap_or_default())
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Token")
            .field("expires_at", &self.expires_at)
            .finish_non_exhaustive()
    }
}

type TokenFuture = Pin<Box<dyn Future<Output = Result<Token, BoxError>> + Send>>;

/// A type-erased provider.
pub type TokenFn = Arc<dyn Fn() -> TokenFuture + Send + Sync>;

pub(crate) fn box_provider<F, T, E>(
    function: impl Fn() -> F + Send + Sync + 'static,
    into_token: fn(T) -> Token,
) -> TokenFn
where
    F: Future<Output = Result<T, E>> + Send + 'static,
    T: 'static,
    E: Into<BoxError>,
{
    Arc::new(move || {
        let future = function();
        Box::pin(async move { future.await.map(into_token).map_err(Into::into) })
    })
}

pub(crate) struct Provider {
    function: TokenFn,
    kind: SchemeKind,
    threads: Arc<Semaphore>,
}

/// A validated token.
pub(crate) struct IssuedToken {
    pub secret: Arc<Secret>,
    pub expires_at: Option<Instant>,
}

impl Provider {
    pub fn new(function: TokenFn, kind: SchemeKind) -> Self {
        Self {
            function,
            kind,
            threads: Arc::new(Semaphore::new(MAX_THREADS)),
        }
    }

    /// Runs the function on a separate thread, so that it delays no other call if it blocks.
    pub async fn request_token(&self) -> Result<IssuedToken, Error> {
        let function = self.function.clone();
        let future = async move { function().await };
        match run_on_blocking_threads(&get_provider_runtime()?, self.threads.clone(), future).await
        {
            Some(Ok(token)) => Ok(IssuedToken {
                secret: Arc::new(Secret::new(&token.secret, self.kind)?),
                expires_at: token.expires_at,
            }),
            Some(Err(cause)) => Err(match cause.downcast_ref::<Error>() {
                // The error of the runtime's own provider already has its message and persistence.
                Some(error) if error.kind == ErrorKind::Credential => error.clone_for_caller(),
                _ => provider_error("failed").into_transient().with_source(cause),
            }),
            None => Err(provider_error("panicked")),
        }
    }
}

pub(crate) fn provider_error(reason: &str) -> Error {
    let message = format!("the credential provider {reason}");
    Error::new(ErrorKind::Credential, message)
}

pub(crate) fn provider_timeout_error(timeout: Duration) -> Error {
    provider_error(&format!("timed out after {timeout:?}")).into_transient()
}

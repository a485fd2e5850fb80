//! The caller's limits for a call, and overrides for token requests.

use std::time::Duration;

use crate::runtime::retry::policy::RetryPolicy;

/// The options of a call. It starts with its client's, and can override some.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The limit on each attempt.
    pub timeout: Duration,
    /// The limit on the whole call.
    pub deadline: Option<Duration>,
    /// The limit on a buffered body or on one event, after decompression.
    pub max_response_bytes: usize,
    /// The number of retries and their delays.
    pub retry: RetryPolicy,
    /// Whether to retry even if a previous attempt may have taken effect.
    pub allow_resend: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(60),
            deadline: None,
            max_response_bytes: 32 << 20,
            retry: RetryPolicy::default(),
            allow_resend: false,
        }
    }
}

/// The caller's overrides of the spec's OAuth settings.
#[derive(Clone, Default)]
pub struct TokenOptions {
    /// The token endpoint.
    pub url: Option<String>,
    /// Whether the caller set `url` for this base URL, and not for that of a parent.
    pub is_url_confirmed: bool,
    /// The scopes to request.
    pub scopes: Option<Vec<String>>,
}

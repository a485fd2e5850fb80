//! Builds the reqwest clients that own the connections.

use std::sync::Arc;
use std::time::Duration;

use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::transport::middleware::HttpService;
use crate::runtime::transport::proxy::validate_proxy;
use crate::runtime::transport::request_body::{HTTP2_WINDOW_BYTES, SOCKET_BUFFER_BYTES};
use crate::runtime::transport::server::Route;

/// Load balancers commonly close an idle connection after 60 s.
const IDLE_TIMEOUT: Duration = Duration::from_secs(55);

/// The lowest `TCP_USER_TIMEOUT`, which is above the default `timeout`.
const MIN_SOCKET_TIMEOUT: Duration = Duration::from_secs(128);

/// The kernel takes `TCP_USER_TIMEOUT` as an `i32` of milliseconds.
const MAX_SOCKET_TIMEOUT: Duration = Duration::from_secs(1 << 21);

type BuilderHook = Arc<dyn Fn(reqwest::ClientBuilder) -> reqwest::ClientBuilder + Send + Sync>;

/// The connection settings of a client.
#[derive(Clone)]
pub struct ConnectOptions {
    /// The limit on the time to connect.
    pub timeout: Duration,
    /// The limit on requests in flight, and on idle connections.
    pub max_in_flight: usize,
    /// What sends the requests.
    pub backend: Backend,
}

/// What sends a client's requests.
#[derive(Clone)]
pub enum Backend {
    /// reqwest clients that the runtime builds, after applying these hooks in order.
    Managed(Vec<BuilderHook>),
    /// The caller's reqwest client.
    Custom(reqwest::Client),
    /// A service in place of the network. Unlike a layer, it is subject to permits.
    Service(HttpService),
}

/// The per-request settings that need separate connections.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PoolKey {
    route: Route,
    /// When the kernel closes a socket whose peer reads nothing. It frees the few stalled
    /// connections that `request_body` cannot close, and must never precede the call's `timeout`.
    socket_timeout: Duration,
}

/// A [`Backend`] that is ready to send.
#[derive(Clone)]
pub(crate) enum Sender {
    Managed(reqwest::Client),
    Custom(reqwest::Client),
    Service(HttpService),
}

impl Default for ConnectOptions {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(5),
            max_in_flight: 100,
            backend: Backend::Managed(Vec::new()),
        }
    }
}

impl PoolKey {
    /// Rounds `timeout` up to a power of two, so that there are few pools.
    pub fn new(route: Route, timeout: Duration) -> Self {
        let seconds = timeout.min(MAX_SOCKET_TIMEOUT).as_secs() + 2;
        let rounded = Duration::from_secs(seconds.next_power_of_two());
        Self {
            route,
            socket_timeout: rounded.clamp(MIN_SOCKET_TIMEOUT, MAX_SOCKET_TIMEOUT),
        }
    }
}

impl ConnectOptions {
    /// Adds a hook for the builders of managed clients. It replaces any other backend.
    pub fn add_builder_hook(
        &mut self,
        hook: impl Fn(reqwest::ClientBuilder) -> reqwest::ClientBuilder + Send + Sync + 'static,
    ) {
        match &mut self.backend {
            Backend::Managed(hooks) => hooks.push(Arc::new(hook)),
            backend => *backend = Backend::Managed(vec![Arc::new(hook)]),
        }
    }

    /// Returns the size of request body that can be sent while the server reads nothing.
    pub(crate) fn get_window_bytes(&self) -> u64 {
        match &self.backend {
            Backend::Managed(hooks) if hooks.is_empty() => SOCKET_BUFFER_BYTES,
            _ => HTTP2_WINDOW_BYTES,
        }
    }

    pub(crate) fn build_sender(&self, key: PoolKey) -> Result<Sender, Error> {
        match &self.backend {
            Backend::Managed(hooks) => self.build_client(key, hooks).map(Sender::Managed),
            Backend::Custom(client) => Ok(Sender::Custom(client.clone())),
            Backend::Service(service) => Ok(Sender::Service(service.clone())),
        }
    }

    fn build_client(&self, key: PoolKey, hooks: &[BuilderHook]) -> Result<reqwest::Client, Error> {
        let route = key.route;
        if route.is_https && !cfg!(any(feature = "rustls", feature = "native-tls")) {
            let message = "this build has no TLS for an https URL";
            return Err(Error::new(ErrorKind::Config, message)
                .with_help("enable the `rustls` or `native-tls` feature"));
        }
        let mut builder = reqwest::Client::builder()
            .connect_timeout(self.timeout)
            .pool_idle_timeout(IDLE_TIMEOUT)
            .pool_max_idle_per_host(self.max_in_flight)
            // Another crate can enable reqwest's `http2` feature, which must not change requests.
            .http1_only();
        #[cfg(any(target_os = "android", target_os = "fuchsia", target_os = "linux"))]
        {
            builder = builder.tcp_user_timeout(key.socket_timeout);
        }
        if route.is_loopback {
            builder = builder.no_proxy();
        } else {
            validate_proxy(route)?;
        }
        #[cfg(feature = "native-tls")]
        {
            builder = builder.tls_backend_native();
        }
        #[cfg(all(feature = "rustls", not(feature = "native-tls")))]
        {
            builder = builder.tls_backend_rustls();
            if route.is_loopback && !route.is_https {
                // No TLS is used, so the system need not have CA certificates.
                builder = builder.tls_certs_only([]);
            }
        }
        for hook in hooks {
            builder = hook(builder);
        }
        // The runtime implements these itself, so hooks cannot change them.
        let builder = builder
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_decompression();
        builder.build().map_err(|cause| {
            Error::new(ErrorKind::Config, "the HTTP client could not be built")
                .with_source(cause)
                .with_help("check the TLS settings, and that the system has CA certificates")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_socket_timeout_exceeds_the_call_timeout() {
        let route = Route::from_url(&"http://localhost".parse().unwrap());
        let seconds = [0, 60, 126, 127, 600, u64::MAX].map(|timeout| {
            let key = PoolKey::new(route, Duration::from_secs(timeout));
            key.socket_timeout.as_secs()
        });
        assert_eq!(seconds, [128, 128, 128, 256, 1024, 1 << 21]);
    }
}

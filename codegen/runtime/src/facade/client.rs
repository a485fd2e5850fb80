//! `Client`, `ClientBuilder` and `Pending`.

/// Defines `Client`, `ClientBuilder` and `Pending`.
#[doc(hidden)]
#[macro_export]
macro_rules! __client_types {
    () => {
        /// An HTTP client for the API, with one method for each operation.
        ///
        /// Clones share connections, rate limiting and tokens, also across threads and runtimes.
        #[derive(Clone)]
        pub struct Client($crate::runtime::client::Client);

        impl Client {
            /// Returns a builder with this client's settings, to change some, as for one tenant.
            ///
            /// The new client is cheap to build, and shares this one's connections, rate limiting,
            /// layers and tokens. Changing a connection setting, such as `connect_timeout`,
            /// `max_in_flight` or `http_client`, gives it separate connections.
            pub fn to_builder(&self) -> ClientBuilder {
                ClientBuilder {
                    inner: $crate::runtime::ClientConfig::from_parent(&self.0),
                }
            }
        }

        impl ::std::fmt::Debug for Client {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Debug::fmt(&self.0, f)
            }
        }

        /// The settings of a [`Client`]. [`ClientBuilder::build`] reports invalid ones.
        #[must_use = "call `build` to get the client"]
        pub struct ClientBuilder {
            inner: $crate::runtime::ClientConfig,
        }

        impl ClientBuilder {
            /// Reads the variables that `Client::from_env` reads, for the settings not made here.
            pub fn with_env(mut self) -> Self {
                self.inner.reads_environment = true;
                self
            }

            /// Gets short-lived tokens from `provider`, instead of using a fixed key.
            ///
            /// The client caches the token and renews it before it expires, once for all callers.
            /// After a 401 it renews the token and repeats the request once. The provider runs on a
            /// separate thread, where it can use tokio and may block. Each call waits for it up to
            /// the call's `timeout`, and is retried if it fails.
            pub fn token_provider<F, E>(
                mut self,
                provider: impl Fn() -> F + Send + Sync + 'static,
            ) -> Self
            where
                F: Future<Output = Result<crate::Token, E>> + Send + 'static,
                E: Into<Box<dyn ::std::error::Error + Send + Sync>>,
            {
                self.inner.set_token_provider(provider);
                self
            }

            /// Like [`token_provider`](Self::token_provider), with a synchronous function.
            pub fn blocking_token_provider<E>(
                self,
                provider: impl Fn() -> Result<crate::Token, E> + Send + Sync + 'static,
            ) -> Self
            where
                E: Into<Box<dyn ::std::error::Error + Send + Sync>>,
            {
                self.token_provider(move || {
                    ::std::future::ready(provider().map_err(Into::<crate::tower::BoxError>::into))
                })
            }

            /// Like [`token_provider`](Self::token_provider), but calls `provider` before every
            /// attempt.
            ///
            /// Use it for a source that has its own cache. Each invocation may take up to `timeout`.
            pub fn credential_provider<F, E>(
                mut self,
                provider: impl Fn() -> F + Send + Sync + 'static,
            ) -> Self
            where
                F: Future<Output = Result<String, E>> + Send + 'static,
                E: Into<Box<dyn ::std::error::Error + Send + Sync>>,
            {
                self.inner.set_credential_provider(provider);
                self
            }

            /// Sets the server's URL, which may have a path prefix and a trailing slash.
            pub fn base_url(mut self, url: impl Into<String>) -> Self {
                self.inner.base_url = Some(url.into());
                self
            }

            /// Limits each attempt, from connecting to the body's last byte. The default is 60 s.
            pub fn timeout(mut self, timeout: ::std::time::Duration) -> Self {
                self.inner.options.timeout = timeout;
                self
            }

            /// Limits each call, including its queueing, backoff and retries. The default is no limit.
            ///
            /// In a listing, each page is a call.
            pub fn deadline(mut self, deadline: ::std::time::Duration) -> Self {
                self.inner.options.deadline = Some(deadline);
                self
            }

            /// Limits the time to connect. The default is 5 s.
            pub fn connect_timeout(mut self, timeout: ::std::time::Duration) -> Self {
                self.inner.connect_options_mut().timeout = timeout;
                self
            }

            /// Limits the requests in flight, and the idle connections. Further calls are queued.
            /// The default is 100.
            ///
            /// The limit applies to each async runtime, and tenants are served round-robin.
            pub fn max_in_flight(mut self, requests: usize) -> Self {
                self.inner.connect_options_mut().max_in_flight = requests;
                self
            }

            /// Sets the number of retries after a failed attempt. The default is 2.
            pub fn max_retries(mut self, retries: u32) -> Self {
                self.inner.options.retry.max_retries = retries;
                self
            }

            /// Sets the delay before the first retry, and the maximum that it doubles to. The
            /// defaults are 0.5 s and 8 s.
            pub fn backoff(
                mut self,
                first: ::std::time::Duration,
                longest: ::std::time::Duration,
            ) -> Self {
                self.inner.options.retry.first_backoff = first;
                self.inner.options.retry.longest_backoff = longest;
                self
            }

            /// Sets the longest `retry-after` to wait for. A longer one fails the call immediately.
            /// The default is 60 s.
            pub fn max_retry_after(mut self, longest: ::std::time::Duration) -> Self {
                self.inner.options.retry.max_retry_after = longest;
                self
            }

            /// Limits the size of a response body after decompression. The default is 32 MiB.
            pub fn max_response_bytes(mut self, bytes: usize) -> Self {
                self.inner.options.max_response_bytes = bytes;
                self
            }

            /// Sends an extra header with every call. An `Authorization` header counts as a credential.
            pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
                self.inner.params.add_header(name.into(), value.into());
                self
            }

            /// Wraps each attempt in a tower layer, inside the client's retries and timeouts.
            ///
            /// A layer wraps those that were added before it. It sees the request with its
            /// credential, and must forward all its extensions, which include an [`Attempt`].
            pub fn layer<L, B>(mut self, layer: L) -> Self
            where
                L: crate::tower::Layer<crate::HttpService>,
                L::Service: crate::tower::Service<
                        crate::http::Request<crate::reqwest::Body>,
                        Response = crate::http::Response<B>,
                        Error: Into<crate::tower::BoxError>,
                        Future: Send + 'static,
                    > + Clone
                    + Send
                    + Sync
                    + 'static,
                B: $crate::runtime::http_body::Body<
                        Data = $crate::runtime::bytes::Bytes,
                        Error: Into<crate::tower::BoxError>,
                    > + Send
                    + Sync
                    + 'static,
            {
                self.inner.add_layer(layer);
                self
            }

            /// Sends requests through `client`, which then determines TLS, proxies and connections.
            ///
            /// Build it with `redirect(Policy::none())` and `no_decompression()`, since this crate
            /// does both itself. If it follows a redirect, the call fails and no body is forwarded.
            /// No redirect to another origin is followed, since it would get `client`'s default headers.
            /// Use it on one runtime, or only for blocking calls, since its connections belong to the
            /// runtime that opened them.
            pub fn http_client(mut self, client: crate::reqwest::Client) -> Self {
                self.inner.connect_options_mut().backend =
                    $crate::runtime::transport::connect::Backend::Custom(client);
                self
            }

            /// Validates the settings and creates the client. It sends no request.
            pub fn build(self) -> Result<Client, Error> {
                self.inner.build().map(Client).map_err(Error)
            }

            fn for_api(api: &'static $crate::runtime::Api) -> Self {
                Self {
                    inner: $crate::runtime::ClientConfig::new(api, Error::BOXING),
                }
            }
        }

        impl ::std::fmt::Debug for ClientBuilder {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct("ClientBuilder")
                    .field("options", &self.inner.options)
                    .finish_non_exhaustive()
            }
        }

        /// The future of a call. The call starts on the first poll, and runs until it completes or
        /// the future is dropped.
        #[must_use = "a call is only sent when it is awaited"]
        pub struct Pending<T>($crate::runtime::call::CallFuture<T>);

        #[cfg(feature = "blocking")]
        impl<T: Send + 'static> Pending<T> {
            /// Blocks this thread until the call completes.
            pub fn blocking(self) -> Result<T, Error> {
                $crate::runtime::executor::blocking::block_on(self.0)
                    .flatten()
                    .map_err(Error)
            }
        }

        impl<T> Future for Pending<T> {
            type Output = Result<T, Error>;

            #[inline]
            fn poll(
                mut self: ::std::pin::Pin<&mut Self>,
                context: &mut ::std::task::Context<'_>,
            ) -> ::std::task::Poll<Self::Output> {
                self.0.as_mut().poll(context).map_err(Error)
            }
        }

        impl<T> ::std::fmt::Debug for Pending<T> {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct("Pending").finish_non_exhaustive()
            }
        }
    };
}

pub use __client_types as client_types;

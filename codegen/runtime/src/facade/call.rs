//! The methods of every operation's builder.

/// Gives several types the same methods.
#[doc(hidden)]
#[macro_export]
macro_rules! __for_each_type {
    (impl ($($owner:ty),* $(,)?) $methods:tt) => {
        $(impl $owner $methods)*
    };
}

/// Gives a builder its options, and the methods that send it.
#[doc(hidden)]
#[macro_export]
macro_rules! __call_methods {
    ($builder:ty, $output:ty, $decoder:expr, $send_raw:ident) => {
        impl $builder {
            /// Limits each attempt of this call, overriding the client's `timeout`.
            pub fn timeout(mut self, timeout: ::std::time::Duration) -> Self {
                self.inner.options.timeout = timeout;
                self
            }

            /// Limits this call, including its queueing, backoff and retries, overriding the
            /// client's `deadline`. In a listing, each page is a call.
            pub fn deadline(mut self, deadline: ::std::time::Duration) -> Self {
                self.inner.options.deadline = ::std::option::Option::Some(deadline);
                self
            }

            /// Sets the number of retries of this call, overriding the client's `max_retries`.
            pub fn max_retries(mut self, retries: u32) -> Self {
                self.inner.options.retry.max_retries = retries;
                self
            }

            /// Allows a retry even if a previous attempt may have taken effect.
            ///
            /// Use it for a write that is harmless to repeat, as when there is no other writer.
            pub fn allow_resend(mut self) -> Self {
                self.inner.options.allow_resend = true;
                self
            }

            /// Sends an extra header with this call, overriding any value that the client has.
            pub fn header(
                mut self,
                name: impl ::std::convert::Into<::std::string::String>,
                value: impl ::std::convert::Into<::std::string::String>,
            ) -> Self {
                self.inner.params.add_header(name.into(), value.into());
                self
            }

            /// Adds a query parameter that this crate has no setter for.
            pub fn extra_query(mut self, name: &str, value: &str) -> Self {
                self.inner.params.add_query(name, value);
                self
            }

            /// Like awaiting the call, but also returns the status, headers and request id.
            pub fn send(self) -> crate::Pending<crate::Response<$output>> {
                crate::Pending(self.inner.send($decoder))
            }

            /// Like `send`, but returns the body as bytes, for a response that differs from the spec.
            pub fn $send_raw(self) -> crate::Pending<crate::Response<::std::vec::Vec<u8>>> {
                crate::Pending(self.inner.send($crate::runtime::decode::bytes))
            }

            /// Sends the call and blocks this thread until it completes. It needs no async runtime.
            #[cfg(feature = "blocking")]
            pub fn blocking(self) -> ::std::result::Result<$output, crate::Error> {
                ::std::future::IntoFuture::into_future(self).blocking()
            }
        }

        impl ::std::future::IntoFuture for $builder {
            type Output = ::std::result::Result<$output, crate::Error>;
            type IntoFuture = crate::Pending<$output>;

            fn into_future(self) -> Self::IntoFuture {
                crate::Pending(self.inner.send_for_body($decoder))
            }
        }
    };
}

pub use {__call_methods as call_methods, __for_each_type as for_each_type};

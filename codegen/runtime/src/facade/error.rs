//! `Error`.

/// Defines `Error`.
#[doc(hidden)]
#[macro_export]
macro_rules! __error_type {
    () => {
        /// The reason that a client could not be built, or that a call failed.
        ///
        /// The message says what failed and how to fix it. An underlying cause is its `source`, and
        /// `{:#}` appends the root cause to the message. Programs can match on [`Error::kind`].
        pub struct Error($crate::runtime::error::Error);

        impl Error {
            /// The stage at which the call failed.
            pub fn kind(&self) -> $crate::runtime::error::ErrorKind {
                self.0.kind
            }

            /// Whether an attempt of the call may have changed state on the server.
            ///
            /// It is true for a write whose response was lost, was a 5xx or did not decode, even if
            /// a later attempt was rejected. It is false for a read, and for a write that the server
            /// rejected on every attempt.
            pub fn may_have_taken_effect(&self) -> bool {
                self.0.may_have_taken_effect
            }

            /// Whether the same call is safe to make again, and may then succeed.
            ///
            /// The client has already used the retries that its settings allow.
            pub fn is_retryable(&self) -> bool {
                self.0.is_retryable
            }

            /// The number of attempts, including those that could not connect.
            pub fn attempts(&self) -> u32 {
                self.0.attempts
            }

            /// The response's status, if a response arrived.
            pub fn status(&self) -> Option<crate::http::StatusCode> {
                self.0.status()
            }

            /// The response's headers, if a response arrived.
            pub fn headers(&self) -> Option<&crate::http::HeaderMap> {
                self.0.head.as_ref().map(|head| &head.headers)
            }

            /// The id that the server assigned to the request.
            pub fn request_id(&self) -> Option<&str> {
                self.0.request_id()
            }

            /// The delay that the server requested before a retry.
            pub fn retry_after(&self) -> Option<::std::time::Duration> {
                self.0.retry_after
            }

            /// The start of the body, on one line, if the response was an error or did not decode.
            pub fn excerpt(&self) -> Option<&str> {
                self.0.excerpt.as_deref()
            }

            /// The whole body, if the response was an error or did not decode. An echoed credential
            /// is redacted.
            ///
            /// It is `None` if the body was truncated or too large. In an event stream, it is the
            /// data of the event that did not decode.
            pub fn raw_body(&self) -> Option<&[u8]> {
                self.0.body.as_deref()
            }

            /// The cursor of the page at which a listing failed. Pass it to the same call to get the
            /// remaining items.
            ///
            /// `None` means that the listing must restart: its first page failed, it was unordered,
            /// or the same cursor would fail again.
            pub fn resume_cursor(&self) -> Option<&str> {
                self.0.resume_cursor.as_deref()
            }

            /// The key that all attempts of the call had, if its operation takes one.
            ///
            /// If the call may have taken effect, a new call with this key is safe.
            pub fn idempotency_key(&self) -> Option<&str> {
                self.0.idempotency_key.as_deref()
            }

            const BOXING: $crate::runtime::error::ErrorBoxing =
                $crate::runtime::error::ErrorBoxing {
                    to_boxed: |error| Box::new(Self(error)),
                    from_boxed: |boxed| boxed.downcast::<Self>().map(|error| error.0),
                };
        }

        impl ::std::fmt::Display for Error {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Display::fmt(&self.0, f)
            }
        }

        impl ::std::fmt::Debug for Error {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Debug::fmt(&self.0, f)
            }
        }

        impl ::std::error::Error for Error {
            fn source(&self) -> Option<&(dyn ::std::error::Error + 'static)> {
                ::std::error::Error::source(&self.0)
            }
        }
    };
}

pub use __error_type as error_type;

//! `Events`, and the method that returns it.

/// Defines `Events` and `BlockingEvents`.
#[doc(hidden)]
#[macro_export]
macro_rules! __event_types {
    () => {
        /// A `Stream` of the events of one response.
        ///
        /// An event that does not decode yields an error, and the stream continues. Any other error
        /// ends it. Dropping it closes the connection.
        #[must_use = "the call is only sent when the stream is polled"]
        pub struct Events<T>($crate::runtime::stream::events::Events<T>);

        impl<T> Events<T> {
            /// The response's headers, once the stream has yielded its first event.
            pub fn headers(&self) -> Option<&crate::http::HeaderMap> {
                self.0.head().map(|head| &head.headers)
            }

            /// The id that the server assigned to the request, once the stream has yielded its
            /// first event.
            pub fn request_id(&self) -> Option<&str> {
                self.0.head()?.request_id.as_deref()
            }

            /// Converts the stream into an iterator that blocks this thread.
            #[cfg(feature = "blocking")]
            pub fn blocking(self) -> BlockingEvents<T> {
                BlockingEvents(Some(self.0))
            }
        }

        $crate::runtime::facade::delegate::stream_impl!(Events<T>, crate::Event<T>);

        impl<T> crate::futures_util::stream::FusedStream for Events<T> {
            fn is_terminated(&self) -> bool {
                self.0.is_terminated()
            }
        }

        impl<T> ::std::fmt::Debug for Events<T> {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct("Events").finish_non_exhaustive()
            }
        }

        /// [`Events`] as an iterator.
        #[cfg(feature = "blocking")]
        #[must_use = "iterators do nothing unless consumed"]
        pub struct BlockingEvents<T>(Option<$crate::runtime::stream::events::Events<T>>);

        #[cfg(feature = "blocking")]
        impl<T: Send + 'static> Iterator for BlockingEvents<T> {
            type Item = Result<crate::Event<T>, Error>;

            fn next(&mut self) -> Option<Self::Item> {
                let item = $crate::runtime::executor::blocking::block_on_next(&mut self.0)?;
                Some(item.map_err(Error))
            }
        }

        #[cfg(feature = "blocking")]
        impl<T> ::std::fmt::Debug for BlockingEvents<T> {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct("BlockingEvents").finish_non_exhaustive()
            }
        }
    };
}

/// Gives a builder the method that streams its events.
#[doc(hidden)]
#[macro_export]
macro_rules! __events_method {
    ($builder:ty, $name:ident, $data:ty, $format:expr, $decoder:expr) => {
        impl $builder {
            /// Sends the call, and streams the events of its response as they arrive.
            ///
            /// If the API streams only when a parameter requests it, set that too. `timeout` limits
            /// the wait for each chunk, and `max_response_bytes` limits each event.
            pub fn $name(self) -> crate::Events<$data> {
                crate::Events(self.inner.events(&$format, $decoder))
            }
        }
    };
}

pub use {__event_types as event_types, __events_method as events_method};

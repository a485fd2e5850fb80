//! `Download`, and the method that returns one.

/// Defines `Download` and `DownloadReader`.
#[doc(hidden)]
#[macro_export]
macro_rules! __download_types {
    () => {
        /// A successful response whose body is a `Stream` of chunks.
        ///
        /// It ends when the body is complete, or after one error. Dropping it closes the connection.
        #[must_use = "the body is only read when the stream is polled"]
        pub struct Download($crate::runtime::stream::download::Download);

        impl Download {
            /// The response's status.
            pub fn status(&self) -> crate::http::StatusCode {
                self.0.head().status
            }

            /// The response's headers.
            pub fn headers(&self) -> &crate::http::HeaderMap {
                &self.0.head().headers
            }

            /// The id that the server assigned to the request.
            pub fn request_id(&self) -> Option<&str> {
                self.0.head().request_id.as_deref()
            }

            /// The size of the whole body, if the server sent `content-length`.
            pub fn content_length(&self) -> Option<u64> {
                self.0.content_length()
            }

            /// Converts the stream into a reader that blocks this thread.
            ///
            /// If the download was awaited, its runtime must keep running on another thread.
            #[cfg(feature = "blocking")]
            pub fn into_reader(self) -> DownloadReader {
                DownloadReader($crate::runtime::stream::reader::DownloadReader::new(self.0))
            }
        }

        $crate::runtime::facade::delegate::stream_impl!(Download, $crate::runtime::bytes::Bytes);

        impl ::std::fmt::Debug for Download {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct("Download")
                    .field("status", &self.status())
                    .field("content_length", &self.content_length())
                    .finish_non_exhaustive()
            }
        }

        /// A [`Download`] as `std::io::Read`. Its first error contains an [`Error`].
        #[cfg(feature = "blocking")]
        pub struct DownloadReader($crate::runtime::stream::reader::DownloadReader);

        #[cfg(feature = "blocking")]
        impl ::std::io::Read for DownloadReader {
            fn read(&mut self, buffer: &mut [u8]) -> ::std::io::Result<usize> {
                self.0.read(buffer)
            }
        }

        #[cfg(feature = "blocking")]
        impl ::std::io::BufRead for DownloadReader {
            fn fill_buf(&mut self) -> ::std::io::Result<&[u8]> {
                self.0.fill_buf()
            }

            fn consume(&mut self, count: usize) {
                self.0.consume(count);
            }
        }

        #[cfg(feature = "blocking")]
        impl ::std::fmt::Debug for DownloadReader {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct("DownloadReader").finish_non_exhaustive()
            }
        }
    };
}

/// Gives a builder the method that downloads its response.
#[doc(hidden)]
#[macro_export]
macro_rules! __download_method {
    ($builder:ty, $name:ident, $accept:expr) => {
        impl $builder {
            /// Sends the call, and returns the body as a stream of chunks, with no size limit.
            ///
            /// `timeout` limits the wait for each chunk, and not the whole download.
            pub fn $name(self) -> crate::Pending<crate::Download> {
                crate::Pending(self.inner.download($accept, crate::Download))
            }
        }
    };
}

pub use {__download_method as download_method, __download_types as download_types};

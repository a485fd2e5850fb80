//! `Listing`, and the methods of a paginated operation's builder.

/// Defines `Listing` and `BlockingListing`.
#[doc(hidden)]
#[macro_export]
macro_rules! __listing_types {
    () => {
        /// A `Stream` of all the pages or items of a listing.
        ///
        /// It ends when the listing is complete, or after one error. Dropping it cancels its requests.
        #[must_use = "a listing sends nothing until it is polled"]
        pub struct Listing<T>($crate::runtime::pagination::listing::Listing<T>);

        $crate::runtime::facade::delegate::stream_impl!(Listing<T>, T);

        impl<T> crate::futures_util::stream::FusedStream for Listing<T> {
            fn is_terminated(&self) -> bool {
                self.0.is_terminated()
            }
        }

        impl<T> ::std::fmt::Debug for Listing<T> {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct("Listing").finish_non_exhaustive()
            }
        }

        #[cfg(feature = "blocking")]
        impl<T: Send + 'static> Listing<T> {
            /// Converts the stream into an iterator that blocks this thread.
            pub fn blocking(self) -> BlockingListing<T> {
                BlockingListing(Some(self.0))
            }
        }

        /// A [`Listing`] as an iterator. It ends after the first error.
        #[cfg(feature = "blocking")]
        #[must_use = "iterators do nothing unless consumed"]
        pub struct BlockingListing<T>(Option<$crate::runtime::pagination::listing::Listing<T>>);

        #[cfg(feature = "blocking")]
        impl<T: Send + 'static> Iterator for BlockingListing<T> {
            type Item = Result<T, Error>;

            fn next(&mut self) -> Option<Self::Item> {
                if let Some(item) = self.0.as_mut()?.next_buffered() {
                    return Some(Ok(item));
                }
                let item = $crate::runtime::executor::blocking::block_on_next(&mut self.0)?;
                Some(item.map_err(Error))
            }
        }

        #[cfg(feature = "blocking")]
        impl<T> ::std::fmt::Debug for BlockingListing<T> {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_struct("BlockingListing").finish_non_exhaustive()
            }
        }
    };
}

/// Gives a builder the methods that stream its pages and items.
#[doc(hidden)]
#[macro_export]
macro_rules! __listing_methods {
    ($builder:ty, $page:ty, $item:ty, $paging:expr) => {
        impl $builder {
            /// Streams every page, requesting each when the stream is polled for it.
            pub fn pages(self) -> crate::Listing<$page> {
                crate::Listing($paging.stream_pages(self.inner))
            }

            /// Streams every item in order, prefetching one page.
            ///
            /// If the API has a page size and you set none, it requests the largest.
            pub fn items(self) -> crate::Listing<$item> {
                crate::Listing($paging.stream_items(self.inner))
            }
        }
    };
}

/// Gives a builder the method that streams its items by time windows.
#[doc(hidden)]
#[macro_export]
macro_rules! __unordered_methods {
    ($builder:ty, $item:ty, $paging:expr, $time_filter:expr) => {
        impl $builder {
            /// Streams every item once, in no fixed order, with up to `in_flight` concurrent requests.
            ///
            /// It splits the listing's time range among several cursors.
            pub fn items_unordered(self, in_flight: usize) -> crate::Listing<$item> {
                crate::Listing($paging.stream_items_unordered(self.inner, &$time_filter, in_flight))
            }
        }
    };
}

pub use {
    __listing_methods as listing_methods, __listing_types as listing_types,
    __unordered_methods as unordered_methods,
};

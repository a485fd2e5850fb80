//! The `Stream` implementation that the stream newtypes share.

/// Implements `Stream` for a newtype by delegating to its field and wrapping its errors.
#[doc(hidden)]
#[macro_export]
macro_rules! __stream_impl {
    ($name:ident $(<$parameter:ident>)?, $item:ty) => {
        impl $(<$parameter>)? crate::futures_util::Stream for $name $(<$parameter>)? {
            type Item = Result<$item, Error>;

            #[inline]
            fn poll_next(
                mut self: ::std::pin::Pin<&mut Self>,
                context: &mut ::std::task::Context<'_>,
            ) -> ::std::task::Poll<Option<Self::Item>> {
                ::std::pin::Pin::new(&mut self.0)
                    .poll_next(context)
                    .map_err(Error)
            }
        }
    };
}

pub use __stream_impl as stream_impl;

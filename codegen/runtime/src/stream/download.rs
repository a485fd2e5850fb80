//! A response body of any size, as a stream of chunks.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use futures_util::Stream;
use http::header::CONTENT_LENGTH;

use crate::runtime::call::{Call, CallFuture};
use crate::runtime::error::{Error, ResponseHead};
use crate::runtime::stream::body::StreamedResponse;
use crate::runtime::transport::exchange::ResponseMode;

/// A successful response whose body is a stream of chunks.
pub struct Download(pub(super) Box<StreamedResponse>);

impl Call {
    /// Sends the call with the header `accept`, and passes the response through `wrap`.
    pub fn download<T: 'static>(self, accept: &str, wrap: fn(Download) -> T) -> CallFuture<T> {
        let opening =
            StreamedResponse::open(self.into_streamed(ResponseMode::Download, accept), None);
        Box::pin(async move { Ok(wrap(Download(Box::new(opening.await?)))) })
    }
}

impl Download {
    /// The response's head.
    pub fn head(&self) -> &ResponseHead {
        &self.0.head
    }

    /// The value of `content-length`.
    pub fn content_length(&self) -> Option<u64> {
        let length = self.head().headers.get(CONTENT_LENGTH)?;
        length.to_str().ok()?.parse().ok()
    }
}

impl Stream for Download {
    type Item = Result<Bytes, Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let chunk = ready!(self.0.poll_chunk(context));
        Poll::Ready(
            chunk
                .map_err(|error| self.0.finish_with_error(error))
                .transpose(),
        )
    }
}

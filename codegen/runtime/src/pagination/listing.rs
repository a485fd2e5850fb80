//! The stream of pages or items that every listing method returns.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::vec;

use futures_util::stream::{self, FusedStream, Stream};

use crate::runtime::error::Error;

type Batches<T> = Pin<Box<dyn Stream<Item = Result<Vec<T>, Error>> + Send>>;

/// A `Stream` of all the pages or items of a listing.
///
/// It ends when the listing is complete, or after one error. Dropping it cancels its requests.
#[must_use = "a listing sends nothing until it is polled"]
pub struct Listing<T> {
    buffered: vec::IntoIter<T>,
    batches: Option<Batches<T>>,
}

impl<T: Send + 'static> Listing<T> {
    /// Calls `fetch_batch` repeatedly. It returns a batch and, unless that is the last, the next state.
    pub(crate) fn new<S, F>(initial_state: S, fetch_batch: impl Fn(S) -> F + Send + 'static) -> Self
    where
        S: Send + 'static,
        F: Future<Output = Result<(Vec<T>, Option<S>), Error>> + Send + 'static,
    {
        let batches = stream::try_unfold(Some(initial_state), move |state| {
            let batch = state.map(&fetch_batch);
            async move {
                if let Some(batch) = batch {
                    batch.await.map(Some)
                } else {
                    Ok(None)
                }
            }
        });
        Self {
            buffered: Vec::new().into_iter(),
            batches: Some(Box::pin(batches)),
        }
    }
}

impl<T> Listing<T> {
    /// Returns the next item if it is already buffered.
    #[inline]
    pub fn next_buffered(&mut self) -> Option<T> {
        self.buffered.next()
    }
}

impl<T> Unpin for Listing<T> {}

impl<T> Stream for Listing<T> {
    type Item = Result<T, Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        loop {
            if let Some(item) = self.buffered.next() {
                return Poll::Ready(Some(Ok(item)));
            }
            let Some(batches) = &mut self.batches else {
                return Poll::Ready(None);
            };
            match ready!(batches.as_mut().poll_next(context)) {
                Some(Ok(batch)) => self.buffered = batch.into_iter(),
                end => {
                    self.batches = None;
                    return Poll::Ready(end.and_then(Result::err).map(Err));
                }
            }
        }
    }
}

impl<T> FusedStream for Listing<T> {
    fn is_terminated(&self) -> bool {
        self.batches.is_none()
    }
}

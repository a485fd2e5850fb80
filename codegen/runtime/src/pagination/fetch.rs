//! Fetches one page in a task, so that the request progresses while the listing is not polled.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::runtime::{Handle, Id};

use tracing::Instrument;

use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::executor::task::Task;
use crate::runtime::pagination::Paging;
use crate::runtime::pagination::cursor::{Advance, Cursor};

/// The future of one page. Dropping it cancels the request.
pub(crate) struct Fetch<P: 'static, T: 'static> {
    paging: &'static Paging<P, T>,
    /// `None` once the page has been returned.
    cursor: Option<Arc<Cursor>>,
    task: Task<Result<(P, Option<Advance>), Error>>,
    runtime_id: Id,
}

pub(crate) struct FetchedPage<P> {
    pub page: P,
    /// The cursor of the next page, if there is one.
    pub next: Option<Arc<Cursor>>,
}

impl<P: Send + 'static, T: Send + 'static> Fetch<P, T> {
    pub fn start(paging: &'static Paging<P, T>, cursor: Arc<Cursor>) -> Self {
        let runtime = Handle::current();
        Self {
            paging,
            task: Task::spawn(
                &runtime,
                fetch_page(paging, cursor.clone()).in_current_span(),
            ),
            cursor: Some(cursor),
            runtime_id: runtime.id(),
        }
    }
}

async fn fetch_page<P: Send + 'static, T: Send + 'static>(
    paging: &'static Paging<P, T>,
    cursor: Arc<Cursor>,
) -> Result<(P, Option<Advance>), Error> {
    let result = cursor.call.send_in_current_task(|response| {
        let (page, summary) = paging.decode_with_summary(response)?;
        Ok((page, cursor.plan_advance(summary, response)?))
    });
    match result.await {
        Ok(response) => Ok(response.body),
        Err(error) => Err(cursor.annotate_error(error)),
    }
}

impl<P: Send + 'static, T: Send + 'static> Future for Fetch<P, T> {
    type Output = Result<FetchedPage<P>, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let result = Pin::new(&mut self.task).poll(context);
        // The listing moved to another runtime. The previous one may never run again, so restart the fetch.
        if !matches!(result, Poll::Ready(Some(_)))
            && self.runtime_id != Handle::current().id()
            && let Some(cursor) = self.cursor.take()
        {
            *self = Self::start(self.paging, cursor);
            return self.poll(context);
        }
        Poll::Ready(match ready!(result) {
            Some(Ok((page, advance))) => {
                let next = self.cursor.take().zip(advance);
                let next = next.map(|(cursor, advance)| cursor.apply_advance(advance));
                Ok(FetchedPage { page, next })
            }
            Some(Err(error)) => Err(error),
            None => Err(Error::new(
                ErrorKind::Paging,
                "the listing's async runtime shut down before the last page",
            )),
        })
    }
}

/// Lets newly spawned fetches start, in case the caller then blocks the runtime's only thread.
pub(crate) async fn yield_to_fetches() {
    tokio::task::yield_now().await;
}

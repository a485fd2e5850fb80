//! Lists several time windows concurrently, with one cursor per window.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll};

use chrono::{DateTime, Utc};
use futures_util::FutureExt;

use crate::runtime::call::{Call, idempotency};
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::pagination::cursor::Cursor;
use crate::runtime::pagination::fetch::{Fetch, FetchedPage, yield_to_fetches};
use crate::runtime::pagination::listing::Listing;
use crate::runtime::pagination::windows::{WindowId, Windows};
use crate::runtime::pagination::{Paging, TimeFilter};

struct UnorderedState<P: 'static, T: 'static> {
    /// The caller's request without its position, from which each new window starts.
    call: Call,
    paging: &'static Paging<P, T>,
    filter: &'static TimeFilter<T>,
    max_in_flight: usize,
    windows: Windows,
    /// The window whose page the caller is processing. Its next fetch is deferred, so that at most
    /// `max_in_flight` pages are in memory.
    deferred: Option<(WindowId, Arc<Cursor>)>,
    /// The fetches in flight, in the order in which they started.
    fetches: VecDeque<(WindowId, Fetch<P, T>)>,
}

impl<P: Send + 'static, T: Send + 'static> Paging<P, T> {
    /// Streams every item, in no fixed order, with up to `max_in_flight` concurrent requests.
    pub fn stream_items_unordered(
        &'static self,
        mut call: Call,
        filter: &'static TimeFilter<T>,
        max_in_flight: usize,
    ) -> Listing<T> {
        let lower_bound = call
            .params
            .get(&filter.from)
            .and_then(|from| from.as_str()?.parse().ok());
        let (windows, first_id) = Windows::new(lower_bound);
        let deferred = Some((
            first_id,
            Cursor::new(call.clone(), &self.strategy, self.size.as_ref()),
        ));
        if let Some(target) = self.strategy.target() {
            target.remove(&mut call.params);
        }
        idempotency::remove_provided_key(&mut call);
        let initial_state = UnorderedState {
            call,
            paging: self,
            filter,
            max_in_flight,
            windows,
            deferred,
            fetches: VecDeque::new(),
        };
        Listing::new(initial_state, |mut state| async move {
            match state.fetch_next_items().await {
                Ok(items) if state.windows.is_empty() => Ok((items, None)),
                Ok(items) => Ok((items, Some(state))),
                Err(mut error) => {
                    // Resuming from one window's cursor would skip the other windows.
                    error.resume_cursor = None;
                    Err(error.with_operation(state.call.operation.name))
                }
            }
        })
    }
}

impl<P: Send + 'static, T: Send + 'static> UnorderedState<P, T> {
    async fn fetch_next_items(&mut self) -> Result<Vec<T>, Error> {
        if self.max_in_flight == 0 {
            return Err(Error::invalid_request(
                "the `in_flight` of items_unordered must be at least 1, got 0",
            ));
        }
        self.start_fetches();
        yield_to_fetches().await;

        let (id, FetchedPage { page, next }) =
            poll_fn(|context| self.poll_fetches(context)).await?;
        let mut items = self.paging.take_items(page);
        let times: Vec<DateTime<Utc>> = items.iter().map(self.filter.get_time).collect();
        let Some(in_window) = self.windows.record_page(id, &times, next.is_some()) else {
            tracing::debug!(operation = self.call.operation.name, failure = ?ErrorKind::Paging, "out of order");
            let message = "the server did not sort the items from newest to oldest";
            return Err(Error::new(ErrorKind::Paging, message)
                .with_help("time windows would miss items, so use `items` instead"));
        };
        items.truncate(in_window.end);
        items.drain(..in_window.start);
        if self.windows.is_open(id) {
            self.deferred = next.map(|cursor| (id, cursor));
        }
        Ok(items)
    }

    fn start_fetches(&mut self) {
        if let Some((id, cursor)) = self.deferred.take() {
            self.fetches
                .push_back((id, Fetch::start(self.paging, cursor)));
        }
        while self.fetches.len() < self.max_in_flight {
            let Some(split) = self.windows.split_largest() else {
                return;
            };
            let mut call = self.call.clone();
            if let Some(from) = split.from {
                call.params.set(self.filter.from, from);
            }
            call.params.set(self.filter.to, split.to);
            let cursor = Cursor::new(call, &self.paging.strategy, self.paging.size.as_ref());
            let fetch = Fetch::start(self.paging, cursor);
            self.fetches.push_back((split.id, fetch));
        }
    }

    fn poll_fetches(
        &mut self,
        context: &mut Context<'_>,
    ) -> Poll<Result<(WindowId, FetchedPage<P>), Error>> {
        for index in 0..self.fetches.len() {
            let (id, fetch) = &mut self.fetches[index];
            if let Poll::Ready(result) = fetch.poll_unpin(context) {
                let id = *id;
                self.fetches.remove(index);
                return Poll::Ready(result.map(|fetched| (id, fetched)));
            }
        }
        Poll::Pending
    }
}

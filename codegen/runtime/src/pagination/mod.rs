//! Repeats a call for each page of a listing, and streams the pages or their items.

pub mod cursor;
pub mod empty_page;
pub mod fetch;
#[cfg(feature = "next-url")]
pub mod link_header;
pub mod listing;
#[cfg(feature = "next-url")]
pub mod next_url;
pub mod strategy;
pub mod target;
pub mod token;
pub mod unordered;
pub mod windows;

use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::runtime::api::Parameter;
use crate::runtime::call::Call;
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::request::Params;
use crate::runtime::response::decode::{Decoder, RawResponse};
use cursor::Cursor;
use fetch::{Fetch, FetchedPage, yield_to_fetches};
use listing::Listing;
use strategy::{PageSummary, PagingStrategy};
use target::Target;
pub use token::{compute_fingerprint, find_value};

/// Describes how an operation is paginated. `P` is the type of a page, and `T` that of an item.
pub struct Paging<P, T> {
    /// Decodes a page.
    pub decode: Decoder<P>,
    /// The top-level keys of a page that pagination reads, with the key of the items first. It is
    /// empty if the body itself is the array of items.
    pub keys: &'static [&'static str],
    /// Returns a page's items.
    pub get_items: fn(&mut P) -> Option<&mut Vec<T>>,
    /// Returns a page's token, whose meaning depends on `strategy`.
    pub get_token: fn(&P) -> Option<Value>,
    /// Returns the field that says whether more pages follow.
    pub get_has_more: fn(&P) -> Option<Value>,
    /// Returns the field with the item count of the whole listing.
    pub get_total: fn(&P) -> Option<Value>,
    /// How the next page is requested.
    pub strategy: PagingStrategy,
    /// The page size parameter, if the spec declares its maximum.
    pub size: Option<PageSize>,
}

/// The page size parameter and its limits.
pub struct PageSize {
    /// Where a request contains the page size.
    pub target: Target,
    /// The maximum page size.
    pub max: u64,
    /// Lower maximums that depend on other parameters.
    pub caps: &'static [SizeCap],
}

/// A maximum page size that applies if `parameter` has `value`.
pub struct SizeCap {
    /// The parameter to test.
    pub parameter: Parameter,
    /// The value that the parameter must equal or, if it is an array, contain.
    pub value: &'static str,
    /// The maximum page size.
    pub max: u64,
}

/// The parameters that restrict a newest-first listing to a time range.
pub struct TimeFilter<T> {
    /// The inclusive lower bound.
    pub from: Parameter,
    /// The inclusive upper bound.
    pub to: Parameter,
    /// Returns the timestamp by which an item is sorted and filtered.
    pub get_time: fn(&T) -> DateTime<Utc>,
}

/// The next page of a stream of items.
enum NextPage<P: 'static, T: 'static> {
    Unrequested(Arc<Cursor>),
    Prefetching(Fetch<P, T>),
}

impl<P: Send + 'static, T: Send + 'static> Paging<P, T> {
    /// Decodes the response of a call that is awaited for a single page.
    pub fn decode_page(&self, response: RawResponse<'_>) -> Result<P, Error> {
        Ok(self.decode_with_summary(response)?.0)
    }

    /// Streams every page, requesting each when the stream is polled for it.
    pub fn stream_pages(&'static self, call: Call) -> Listing<P> {
        Listing::new(Cursor::new(call, &self.strategy, None), |cursor| async {
            let FetchedPage { page, next } = Fetch::start(self, cursor).await?;
            Ok((vec![page], next))
        })
    }

    /// Streams every item, prefetching the next page while the caller processes the current one.
    pub fn stream_items(&'static self, call: Call) -> Listing<T> {
        let first = Cursor::new(call, &self.strategy, self.size.as_ref());
        Listing::new(NextPage::Unrequested(first), |next_page| async {
            let FetchedPage { page, next } = match next_page {
                NextPage::Unrequested(cursor) => Fetch::start(self, cursor).await?,
                NextPage::Prefetching(fetch) => fetch.await?,
            };
            let items = self.take_items(page);
            let Some(cursor) = next else {
                return Ok((items, None));
            };
            let prefetch = NextPage::Prefetching(Fetch::start(self, cursor));
            yield_to_fetches().await;
            Ok((items, Some(prefetch)))
        })
    }

    fn take_items(&self, mut page: P) -> Vec<T> {
        let items = (self.get_items)(&mut page);
        items.map(std::mem::take).unwrap_or_default()
    }

    fn decode_with_summary(&self, response: RawResponse<'_>) -> Result<(P, PageSummary), Error> {
        let mut page = (self.decode)(response)?;
        let summary = PageSummary {
            item_count: (self.get_items)(&mut page).map_or(0, |items| items.len() as u64),
            token: (self.get_token)(&page),
            has_more: (self.get_has_more)(&page).and_then(|value| value.as_bool()),
            total: (self.get_total)(&page).and_then(|value| target::parse_count(&value)),
        };
        if summary.item_count == 0 && summary.token.is_none() {
            empty_page::validate_empty_page(response, self.keys)?;
        }
        Ok((page, summary))
    }
}

impl PageSize {
    /// Returns the maximum page size for a request with `params`.
    fn compute_max(&self, params: &Params) -> u64 {
        self.caps
            .iter()
            .filter(|cap| params.contains_value(&cap.parameter, cap.value))
            .fold(self.max, |max, cap| max.min(cap.max))
    }
}

/// Creates the error for a response after which a listing cannot continue.
fn new_incomplete_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Paging, message).with_help("the listing is incomplete; restart it later")
}

#[cfg(test)]
mod fixtures {
    use serde_json::Value;

    use super::strategy::{Counter, PageSummary};
    use super::target::{Target, TargetType};
    use crate::runtime::api::fixtures::API;
    use crate::runtime::api::{Operation, Parameter};
    use crate::runtime::call::Call;
    use crate::runtime::client::config::ClientConfig;
    use crate::runtime::error::ErrorBoxing;

    /// The query parameter `at`.
    pub const TARGET: Target = Target {
        parameter: Parameter::query("at"),
        keys: &[],
        json_type: TargetType::Any,
    };

    pub const COUNTER: Counter = Counter {
        target: TARGET,
        first: 1,
    };

    /// Creates a call that is never sent.
    pub fn create_call(operation: &'static Operation) -> Call {
        let boxing = ErrorBoxing {
            to_boxed: |error| Box::new(error),
            from_boxed: Err,
        };
        Call::new(&ClientConfig::new(&API, boxing).build().unwrap(), operation)
    }

    /// Creates the summary of a page. A null `token` means none.
    pub fn create_page(item_count: u64, token: Value) -> PageSummary {
        PageSummary {
            item_count,
            token: Some(token).filter(|token| !token.is_null()),
            has_more: None,
            total: None,
        }
    }
}

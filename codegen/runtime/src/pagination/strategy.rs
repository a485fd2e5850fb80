//! The pagination strategies, each of which derives the next request from a request and its response.

#[cfg(feature = "next-url")]
use reqwest::{Url, header::HeaderMap};
use serde_json::Value;

use crate::runtime::call::Call;
use crate::runtime::error::Error;
use crate::runtime::pagination::new_incomplete_error;
#[cfg(feature = "next-url")]
use crate::runtime::pagination::next_url;
use crate::runtime::pagination::target::{self, Target};
use crate::runtime::request::Params;

/// How the next page is requested, and what a page's token is.
pub enum PagingStrategy {
    /// The token is the next cursor.
    Cursor(Target),
    /// The token is a field of the page's last item, and is sent as the next cursor.
    LastItem(Target),
    /// The offset increases by the page's item count. The token is the fingerprint of the items.
    Offset(Counter),
    /// The page number increases by one. The token is the fingerprint of the items.
    PageNumber(Counter),
    /// The token is the URL of the next page.
    #[cfg(feature = "next-url")]
    NextUrl,
    /// The `Link` header contains the URL of the next page. There is no token.
    #[cfg(feature = "next-url")]
    LinkHeader,
}

/// An offset or a page number, which the client increments.
pub struct Counter {
    /// Where a request contains it.
    pub target: Target,
    /// Its value for the first page.
    pub first: u64,
}

/// The pagination fields of one page.
pub(crate) struct PageSummary {
    pub item_count: u64,
    /// See [`PagingStrategy`].
    pub token: Option<Value>,
    pub has_more: Option<bool>,
    /// The item count of the whole listing.
    pub total: Option<u64>,
}

/// Identifies the page to request.
#[derive(Debug, PartialEq)]
pub(crate) enum Position {
    /// A cursor, an offset or a page number.
    Value(Value),
    #[cfg(feature = "next-url")]
    Url(Box<Url>),
}

impl Position {
    /// Formats the position for comparison with previous ones.
    pub fn to_key(&self) -> String {
        match self {
            Self::Value(value) => target::format_position(value),
            #[cfg(feature = "next-url")]
            Self::Url(url) => url.to_string(),
        }
    }

    #[cfg(feature = "next-url")]
    fn from_url(url: Url) -> Self {
        Self::Url(Box::new(url))
    }
}

impl Counter {
    pub(crate) fn get(&self, params: &Params) -> Option<u64> {
        target::parse_count(self.target.get(params)?)
    }

    /// Returns the position that is `increment` after the one in `params`.
    fn compute_next(&self, params: &Params, increment: u64) -> Result<Position, Error> {
        match self.get(params).and_then(|it| it.checked_add(increment)) {
            Some(next) => Ok(Position::Value(next.into())),
            None => Err(Error::invalid_request(format!(
                "{} must be a non-negative integer for the listing to continue from it",
                self.target.name()
            ))),
        }
    }
}

impl PagingStrategy {
    /// Where a request contains its position, unless the position is a URL.
    pub(crate) fn target(&self) -> Option<&Target> {
        match self {
            Self::Cursor(target) | Self::LastItem(target) => Some(target),
            _ => self.counter().map(|counter| &counter.target),
        }
    }

    pub(crate) fn counter(&self) -> Option<&Counter> {
        match self {
            Self::Offset(counter) | Self::PageNumber(counter) => Some(counter),
            _ => None,
        }
    }

    /// Returns the position of the page after the one that `call` received, if there is one.
    pub(crate) fn find_next_position(
        &self,
        call: &Call,
        page: &PageSummary,
        #[cfg(feature = "next-url")] headers: &HeaderMap,
    ) -> Result<Option<Position>, Error> {
        // PHP servers send `false` for a missing value.
        let next_token = page.token.as_ref().filter(|token| **token != false);
        match self {
            Self::Cursor(_) => Ok(next_token.cloned().map(Position::Value)),
            #[cfg(feature = "next-url")]
            Self::NextUrl => {
                Ok(next_url::resolve_body_url(call, next_token)?.map(Position::from_url))
            }
            #[cfg(feature = "next-url")]
            Self::LinkHeader => {
                Ok(next_url::resolve_header_url(call, headers)?.map(Position::from_url))
            }
            Self::PageNumber(counter) if page.item_count > 0 || page.has_more == Some(true) => {
                counter.compute_next(&call.params, 1).map(Some)
            }
            Self::Offset(counter) if page.item_count > 0 => counter
                .compute_next(&call.params, page.item_count)
                .map(Some),
            Self::LastItem(target) if page.item_count > 0 => match &page.token {
                Some(token) => Ok(Some(Position::Value(token.clone()))),
                None => Err(new_incomplete_error(format!(
                    "the last item of a page has no value for `{}`",
                    target.name()
                ))),
            },
            Self::PageNumber(_) | Self::Offset(_) | Self::LastItem(_) => Ok(None),
        }
    }

    /// Changes `params` to request the page at `position`.
    pub(crate) fn set_position(&self, params: &mut Params, position: Position) {
        match position {
            #[cfg(feature = "next-url")]
            Position::Url(url) => params.url = Some(url),
            Position::Value(value) => {
                if let Some(target) = self.target() {
                    target.set(params, value);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtime::api::fixtures::OPERATION;
    use crate::runtime::pagination::fixtures::{COUNTER, TARGET, create_call, create_page};

    /// Returns the position after `page`, which was requested at the position `current`.
    fn find_next_key(
        strategy: &PagingStrategy,
        current: Value,
        page: &PageSummary,
    ) -> Result<Option<String>, Error> {
        let mut call = create_call(&OPERATION);
        strategy.set_position(&mut call.params, Position::Value(current));
        let position = strategy.find_next_position(
            &call,
            page,
            #[cfg(feature = "next-url")]
            &HeaderMap::new(),
        )?;
        Ok(position.map(|position| position.to_key()))
    }

    #[test]
    fn each_strategy_finds_the_next_position() {
        use PagingStrategy::{Cursor, LastItem, Offset, PageNumber};
        for (index, (strategy, item_count, token, expected)) in [
            (Cursor(TARGET), 0, json!("c"), Some("c")),
            (Cursor(TARGET), 3, json!(0), Some("0")),
            (Cursor(TARGET), 3, json!(false), None),
            (Cursor(TARGET), 3, json!(null), None),
            (LastItem(TARGET), 3, json!("id"), Some("id")),
            (LastItem(TARGET), 0, json!(null), None),
            (Offset(COUNTER), 3, json!(1), Some("13")),
            (Offset(COUNTER), 0, json!(null), None),
            (PageNumber(COUNTER), 3, json!(1), Some("11")),
            (PageNumber(COUNTER), 0, json!(null), None),
        ]
        .into_iter()
        .enumerate()
        {
            let page = create_page(item_count, token);
            let actual = find_next_key(&strategy, json!("10"), &page).unwrap();
            assert_eq!(actual.as_deref(), expected, "case {index}");
        }
    }

    #[test]
    fn only_page_numbers_continue_after_an_empty_page_with_has_more() {
        let mut page = create_page(0, Value::Null);
        page.has_more = Some(true);
        let find_next = |strategy| find_next_key(&strategy, json!(1), &page).unwrap();
        assert_eq!(find_next(PagingStrategy::PageNumber(COUNTER)).unwrap(), "2");
        assert_eq!(find_next(PagingStrategy::Offset(COUNTER)), None);
    }

    #[test]
    fn rejects_a_counter_that_cannot_be_incremented() {
        let (strategy, page) = (PagingStrategy::Offset(COUNTER), create_page(1, json!(1)));
        for current in [json!(-1), json!("x"), json!(u64::MAX)] {
            let error = find_next_key(&strategy, current, &page).unwrap_err();
            assert!(error.message.starts_with("at must be a non-"), "{error}");
        }
    }

    #[test]
    fn rejects_a_last_item_without_a_cursor() {
        let (strategy, page) = (
            PagingStrategy::LastItem(TARGET),
            create_page(1, json!(null)),
        );
        let error = find_next_key(&strategy, json!("a"), &page).unwrap_err();
        assert!(error.message.ends_with("no value for `at`"), "{error}");
    }
}

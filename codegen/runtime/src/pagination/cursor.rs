//! Tracks the position in one sequence of pages, and detects loops and premature ends.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

use crate::runtime::call::{Call, idempotency};
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::pagination::strategy::{PageSummary, PagingStrategy, Position};
use crate::runtime::pagination::target::format_position;
use crate::runtime::pagination::{PageSize, new_incomplete_error};
use crate::runtime::response::decode::RawResponse;

/// After this many consecutive empty pages, the server is assumed to return new cursors forever.
const MAX_EMPTY_PAGES: u32 = 1000;

const NEXT_URL_HELP: &str = "to follow a URL, set `next-url` in `x-rust-paging` to its field";

/// The request for a page, and the state of the pages before it. The fetch task shares it read-only.
#[derive(Clone)]
pub(crate) struct Cursor {
    pub call: Call,
    strategy: &'static PagingStrategy,
    /// The cursors or URLs that have been requested.
    requested_positions: HashSet<Box<str>>,
    /// The fingerprint of the first non-empty page, if the strategy has a counter.
    first_fingerprint: Option<Value>,
    /// The fingerprint of the latest non-empty page, if the strategy has a counter.
    previous_fingerprint: Option<Value>,
    starts_at_first_page: bool,
    /// The number of items before this page. It is a lower bound unless `starts_at_first_page`.
    previous_item_count: u64,
    max_total: u64,
    consecutive_empty_pages: u32,
    /// Whether a new listing that starts at this position would start at the same item.
    is_resumable: bool,
}

/// The change that moves a [`Cursor`] to the next page.
pub(crate) struct Advance {
    next_position: Position,
    page: PageSummary,
}

impl Cursor {
    /// Starts at the position in `call`, or else at the first page.
    ///
    /// With `size`, it requests the maximum page size unless the caller set one.
    pub fn new(
        mut call: Call,
        strategy: &'static PagingStrategy,
        size: Option<&PageSize>,
    ) -> Arc<Self> {
        let params = &mut call.params;
        let start = strategy.target().and_then(|target| target.get(params));
        let start = start.map(format_position);
        // The items that a page number selects depend on the page size.
        let has_page_numbers = matches!(strategy, PagingStrategy::PageNumber(_));
        let mut is_resumable = true;
        if let Some(size) = size
            && size.target.get(params).is_none()
            && !(has_page_numbers && start.is_some())
        {
            size.target.set(params, size.compute_max(params).into());
            is_resumable = !has_page_numbers;
        }
        if let Some(counter) = strategy.counter()
            && start.is_none()
        {
            counter.target.set(params, counter.first.into());
        }
        let previous_item_count = match strategy {
            PagingStrategy::Offset(counter) => {
                let offset = counter.get(params).unwrap_or(0);
                offset.saturating_sub(counter.first)
            }
            _ => 0,
        };
        Arc::new(Self {
            call,
            strategy,
            starts_at_first_page: start.is_none(),
            requested_positions: start.into_iter().map(Box::from).collect(),
            first_fingerprint: None,
            previous_fingerprint: None,
            previous_item_count,
            max_total: 0,
            consecutive_empty_pages: 0,
            is_resumable,
        })
    }

    /// Validates the page that this cursor requested. Returns `None` if it is the last one.
    ///
    /// After an error the page is discarded, since its items may be duplicates.
    pub fn plan_advance(
        &self,
        page: PageSummary,
        response: RawResponse<'_>,
    ) -> Result<Option<Advance>, Error> {
        if response.status == 304 {
            let message = "the server responded with 304 instead of a page";
            return Err(new_incomplete_error(message));
        }
        self.reject_repeated_page(&page)?;
        if !self.is_declared_last(&page)
            && let Some(next_position) = self.strategy.find_next_position(
                &self.call,
                &page,
                #[cfg(feature = "next-url")]
                response.headers,
            )?
        {
            self.validate_next_position(&next_position, &page)?;
            return Ok(Some(Advance {
                next_position,
                page,
            }));
        }
        self.reject_premature_end(&page)?;
        Ok(None)
    }

    /// Detects a server that ignores the counter, or that repeats its last page.
    fn reject_repeated_page(&self, page: &PageSummary) -> Result<(), Error> {
        if let Some(counter) = self.strategy.counter()
            && page.token.is_some()
            && (page.token == self.first_fingerprint || page.token == self.previous_fingerprint)
        {
            let name = counter.target.name();
            let message = format!("the server sent the same items again for a different `{name}`");
            return Err(Error::new(ErrorKind::Paging, message).with_help(
                "check that it reads that parameter; if it repeats its last page, set `more` or `total` in `x-rust-paging`",
            ));
        }
        Ok(())
    }

    fn reject_premature_end(&self, last_page: &PageSummary) -> Result<(), Error> {
        if last_page.has_more == Some(true) {
            let message = "the server reports more items, but no position for the next page";
            return Err(new_incomplete_error(message));
        }
        // A total may be an estimate, but no items at all means that the paging settings are wrong.
        if let Some(total @ 1..) = last_page.total
            && self.starts_at_first_page
            && self.previous_item_count == 0
            && last_page.item_count == 0
        {
            let message = format!("the server reports a total of {total}, but sent no items");
            return Err(Error::new(ErrorKind::Paging, message).with_help(
                "check `items`, `total` and the number of the first page in `x-rust-paging`",
            ));
        }
        Ok(())
    }

    /// Whether `has_more`, or else `total`, shows that `page` is the last one.
    fn is_declared_last(&self, page: &PageSummary) -> bool {
        if let Some(has_more) = page.has_more {
            return !has_more;
        }
        let Some(mut total) = page.total else {
            return false;
        };
        // Deleting items that were already listed lowers the total, but not the number after a cursor.
        if self.strategy.counter().is_none() {
            total = total.max(self.max_total);
        }
        // A total below the item count is wrong, and 0 may mean unset, so neither ends the listing.
        total > 0 && self.previous_item_count.saturating_add(page.item_count) == total
    }

    /// Rejects a position that would make the listing loop forever or end early.
    fn validate_next_position(&self, position: &Position, page: &PageSummary) -> Result<(), Error> {
        if page.item_count == 0 && self.consecutive_empty_pages >= MAX_EMPTY_PAGES {
            return Err(new_incomplete_error(format!(
                "the server sent more than {MAX_EMPTY_PAGES} consecutive empty pages"
            )));
        }
        let key = position.to_key();
        if self.requested_positions.contains(key.as_str()) {
            let message = "the server sent a cursor that was already requested";
            return Err(new_incomplete_error(message));
        }
        // A server might treat a URL as a cursor past the end, which would truncate the listing.
        if let PagingStrategy::Cursor(target) = self.strategy
            && looks_like_url(&key)
            && key
                .split(['?', '&'])
                .any(|pair| pair.split('=').next() == Some(target.name()))
        {
            let message = "the server sent a URL, but the spec declares a cursor";
            return Err(Error::new(ErrorKind::Paging, message).with_help(NEXT_URL_HELP));
        }
        Ok(())
    }

    /// Returns the cursor for the next page.
    pub fn apply_advance(mut self: Arc<Self>, advance: Advance) -> Arc<Self> {
        let Advance {
            next_position,
            page,
        } = advance;
        let cursor = Arc::make_mut(&mut self);
        if cursor.strategy.counter().is_none() {
            let key = next_position.to_key();
            cursor.requested_positions.insert(key.into());
        } else if let Some(fingerprint) = page.token {
            let first = &mut cursor.first_fingerprint;
            first.get_or_insert_with(|| fingerprint.clone());
            cursor.previous_fingerprint = Some(fingerprint);
        }
        cursor.previous_item_count = cursor.previous_item_count.saturating_add(page.item_count);
        cursor.max_total = cursor.max_total.max(page.total.unwrap_or(0));
        if page.item_count == 0 {
            cursor.consecutive_empty_pages += 1;
        } else {
            cursor.consecutive_empty_pages = 0;
        }
        let params = &mut cursor.call.params;
        cursor.strategy.set_position(params, next_position);
        idempotency::remove_provided_key(&mut cursor.call);
        self
    }

    /// Adds the resume cursor, or help about the paging settings, to the error of this page.
    pub fn annotate_error(&self, mut error: Error) -> Error {
        let target = self.strategy.target();
        let Some(position) = target.and_then(|target| target.get(&self.call.params)) else {
            return error;
        };
        let position = format_position(position);
        if can_resume_after(&error) {
            if self.is_resumable {
                error.resume_cursor = Some(position);
            }
            return error;
        }
        if matches!(self.strategy, PagingStrategy::Cursor(_)) && looks_like_url(&position) {
            return error.with_help(NEXT_URL_HELP);
        }
        let status = error.status().map(|status| status.as_u16());
        if self.previous_fingerprint.is_some() && matches!(status, Some(400 | 404 | 416 | 422)) {
            return error.with_help(
                "if the server responds like this after its last page, set `more`, `total` or `next-url` in `x-rust-paging`",
            );
        }
        error
    }
}

fn looks_like_url(cursor: &str) -> bool {
    let is_absolute = cursor.starts_with("http://") || cursor.starts_with("https://");
    is_absolute || cursor.contains('?') && cursor.contains('=')
}

/// Whether the position is still valid. It is not if the server rejected it or sent an invalid page.
fn can_resume_after(error: &Error) -> bool {
    match error.kind {
        ErrorKind::Connect
        | ErrorKind::Timeout
        | ErrorKind::Transport
        | ErrorKind::Credential
        | ErrorKind::Middleware => true,
        ErrorKind::Status => {
            let status = error.status().map(|status| status.as_u16());
            error.is_retryable || matches!(status, Some(401..=403 | 408 | 429 | 500..))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::runtime::api::Parameter;
    use crate::runtime::api::fixtures::OPERATION;
    use crate::runtime::pagination::SizeCap;
    use crate::runtime::pagination::fixtures::{COUNTER, TARGET, create_call, create_page};
    use crate::runtime::pagination::target::Target;

    static BY_CURSOR: PagingStrategy = PagingStrategy::Cursor(TARGET);
    static BY_PAGE_NUMBER: PagingStrategy = PagingStrategy::PageNumber(COUNTER);

    /// Returns how many of `pages` are requested before the listing ends, or the error message.
    fn count_requests(
        strategy: &'static PagingStrategy,
        pages: impl IntoIterator<Item = PageSummary>,
    ) -> Result<usize, String> {
        let mut cursor = Cursor::new(create_call(&OPERATION), strategy, None);
        for (index, page) in pages.into_iter().enumerate() {
            match cursor.plan_advance(page, RawResponse::from_body("")) {
                Ok(Some(advance)) => cursor = cursor.apply_advance(advance),
                Ok(None) => return Ok(index + 1),
                Err(error) => return Err(error.message.clone()),
            }
        }
        panic!("the listing did not end");
    }

    #[test]
    fn detects_loops() {
        for (strategy, expected) in [
            (&BY_CURSOR, "already requested"),
            (&BY_PAGE_NUMBER, "the same items again"),
        ] {
            let pages = ["a", "b", "a"].map(|token| create_page(1, json!(token)));
            let message = count_requests(strategy, pages).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
        let empty_pages = (0..=MAX_EMPTY_PAGES).map(|index| create_page(0, json!(index)));
        let message = count_requests(&BY_CURSOR, empty_pages).unwrap_err();
        assert!(message.ends_with("consecutive empty pages"), "{message}");
    }

    #[test]
    fn shrinking_total_ends_only_a_listing_with_a_counter() {
        let create_pages = || {
            [6, 4, 4]
                .into_iter()
                .zip(0..)
                .map(|(total, token)| PageSummary {
                    total: Some(total),
                    ..create_page(2, json!(token))
                })
        };
        assert_eq!(count_requests(&BY_PAGE_NUMBER, create_pages()), Ok(2));
        assert_eq!(count_requests(&BY_CURSOR, create_pages()), Ok(3));
    }

    #[test]
    fn requests_the_maximum_size_unless_it_would_change_the_start() {
        const SIZE: PageSize = PageSize {
            target: Target {
                parameter: Parameter::query("size"),
                ..TARGET
            },
            max: 100,
            caps: &[SizeCap {
                parameter: Parameter::query("view"),
                value: "full",
                max: 20,
            }],
        };
        for (strategy, name, value, expected) in [
            (&BY_CURSOR, "at", json!("c"), Some(100)),
            (&BY_CURSOR, "view", json!(["basic", "full"]), Some(20)),
            (&BY_CURSOR, "size", json!(7), Some(7)),
            (&BY_PAGE_NUMBER, "at", json!(3), None),
        ] {
            let mut call = create_call(&OPERATION);
            call.params.set(Parameter::query(name), value);
            let cursor = Cursor::new(call, strategy, Some(&SIZE));
            let size = SIZE.target.get(&cursor.call.params);
            assert_eq!(size.and_then(Value::as_u64), expected, "{name}");
        }
    }
}

// @generated src/operations/list_memory_stores.rs. Do not edit: change the spec and generate the crate again.

use chrono::{DateTime, Utc};

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{
    Body, Call, Constraint, Location, Operation, PageSize, Paging, PagingStrategy,
    Parameter, RawResponse, Style, Target, TargetType, TimeFilter, call_methods, decode,
    error, listing_methods, pagination, unordered_methods,
};
use crate::types::{MemoryStore, MemoryStorePage};

impl Client {
    /// Lists the workspace's stores, newest first.
    ///
    /// There is no filter on metadata, so to find a store by a tag, read the whole list.
    ///
    /// `GET /v1/memory_stores`
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// use anthropic_memory_stores::futures_util::TryStreamExt;
    ///
    /// let all: Vec<_> = client.list_memory_stores().items().try_collect().await?;
    /// # Ok(()) }
    /// ```
    pub fn list_memory_stores(&self) -> ListMemoryStores {
        let call = Call::new(&self.0, &OPERATION);
        ListMemoryStores { inner: call }
    }
}

/// A call of [`list_memory_stores`](crate::Client::list_memory_stores). Await it for one page, or stream the whole listing.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct ListMemoryStores {
    pub(crate) inner: Call,
}

impl ListMemoryStores {
    /// Keeps only what was created at this time or later.
    ///
    /// Sent as `created_at[gte]`.
    pub fn created_at_gte(mut self, created_at_gte: impl Into<DateTime<Utc>>) -> Self {
        self.inner.params.set(QUERY_CREATED_AT_GTE, created_at_gte.into());
        self
    }

    /// Like [`Self::created_at_gte`], but `None` leaves it unset.
    pub fn set_created_at_gte(
        mut self,
        value: Option<impl Into<DateTime<Utc>>>,
    ) -> Self {
        self.inner.params.clear(QUERY_CREATED_AT_GTE);
        match value {
            Some(value) => self.created_at_gte(value),
            None => self,
        }
    }

    /// Keeps only what was created at this time or earlier.
    ///
    /// Sent as `created_at[lte]`.
    pub fn created_at_lte(mut self, created_at_lte: impl Into<DateTime<Utc>>) -> Self {
        self.inner.params.set(QUERY_CREATED_AT_LTE, created_at_lte.into());
        self
    }

    /// Like [`Self::created_at_lte`], but `None` leaves it unset.
    pub fn set_created_at_lte(
        mut self,
        value: Option<impl Into<DateTime<Utc>>>,
    ) -> Self {
        self.inner.params.clear(QUERY_CREATED_AT_LTE);
        match value {
            Some(value) => self.created_at_lte(value),
            None => self,
        }
    }

    /// Whether archived stores are listed too.
    ///
    /// The server's default is `false`.
    pub fn include_archived(mut self, include_archived: bool) -> Self {
        self.inner.params.set(Parameter::query("include_archived"), include_archived);
        self
    }

    /// Like [`Self::include_archived`], but `None` leaves it unset.
    pub fn set_include_archived(mut self, value: Option<bool>) -> Self {
        self.inner.params.clear(Parameter::query("include_archived"));
        match value {
            Some(value) => self.include_archived(value),
            None => self,
        }
    }

    /// The size of a page. It does not cap the length of a whole listing.
    ///
    /// From 1 to 100. The server's default is `20`.
    pub fn limit(mut self, limit: i32) -> Self {
        self.inner.params.set(QUERY_LIMIT, limit);
        self
    }

    /// Like [`Self::limit`], but `None` leaves it unset.
    pub fn set_limit(mut self, value: Option<i32>) -> Self {
        self.inner.params.clear(QUERY_LIMIT);
        match value {
            Some(value) => self.limit(value),
            None => self,
        }
    }

    /// Where to go on from, as an earlier page's `next_page` gave it.
    pub fn page(mut self, page: impl Into<String>) -> Self {
        self.inner.params.set_string(Parameter::query("page"), page.into());
        self
    }

    /// Like [`Self::page`], but `None` leaves it unset.
    pub fn set_page(mut self, value: Option<impl Into<String>>) -> Self {
        self.inner.params.clear(Parameter::query("page"));
        match value {
            Some(value) => self.page(value),
            None => self,
        }
    }
}

call_methods!(ListMemoryStores, MemoryStorePage, decode_page, send_raw);
listing_methods!(ListMemoryStores, MemoryStorePage, MemoryStore, PAGING);
unordered_methods!(ListMemoryStores, MemoryStore, PAGING, TIME_FILTER);

fn decode_page(response: RawResponse<'_>) -> Result<MemoryStorePage, error::Error> {
    PAGING.decode_page(response)
}

static PAGING: Paging<MemoryStorePage, MemoryStore> = Paging {
    decode: decode::json,
    keys: &["data", "next_page"],
    get_items: |page| Some(&mut page.data),
    get_token: |page| pagination::find_value(&page.next_page, &[]),
    get_has_more: |_| None,
    get_total: |_| None,
    strategy: PagingStrategy::Cursor(Target {
        parameter: Parameter::query("page"),
        keys: &[],
        json_type: TargetType::String,
    }),
    size: Some(PageSize {
        target: Target {
            parameter: QUERY_LIMIT,
            keys: &[],
            json_type: TargetType::Integer,
        },
        max: 100,
        caps: &[],
    }),
};

static TIME_FILTER: TimeFilter<MemoryStore> = TimeFilter {
    from: QUERY_CREATED_AT_GTE,
    to: QUERY_CREATED_AT_LTE,
    get_time: |item| item.created_at,
};

static OPERATION: Operation = Operation {
    name: "list_memory_stores",
    method: "GET",
    path: "/v1/memory_stores",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

static QUERY_CREATED_AT_GTE: Parameter = Parameter {
    name: "created_at[gte]",
    location: Location::Query(Style::Exploded),
    constraints: &[Constraint::FourDigitYear],
};

static QUERY_CREATED_AT_LTE: Parameter = Parameter {
    name: "created_at[lte]",
    location: Location::Query(Style::Exploded),
    constraints: &[Constraint::FourDigitYear],
};

static QUERY_LIMIT: Parameter = Parameter {
    name: "limit",
    location: Location::Query(Style::Exploded),
    constraints: &[Constraint::between(1, 100)],
};

// @generated src/operations/list_memory_versions.rs. Do not edit: change the spec and generate the crate again.

use chrono::{DateTime, Utc};

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{
    Body, Call, Constraint, Location, Operation, PageSize, Paging, PagingStrategy,
    Parameter, RawResponse, SizeCap, Style, Target, TargetType, TimeFilter, call_methods,
    decode, error, listing_methods, pagination, unordered_methods,
};
use crate::types::{
    MemoryId, MemoryOperation, MemoryStoreId, MemoryVersion, MemoryVersionPage,
    MemoryView,
};

impl Client {
    /// Lists the changes to a store's memories, newest first.
    ///
    /// Versions are kept for 30 days or more.
    ///
    /// `GET /v1/memory_stores/{memory_store_id}/memory_versions`
    ///
    /// - `memory_store_id`: The store.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// use anthropic_memory_stores::futures_util::TryStreamExt;
    ///
    /// let all: Vec<_> = client.list_memory_versions("memstore_01Abc").items().try_collect().await?;
    /// # Ok(()) }
    /// ```
    pub fn list_memory_versions(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
    ) -> ListMemoryVersions {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        ListMemoryVersions { inner: call }
    }
}

/// A call of [`list_memory_versions`](crate::Client::list_memory_versions). Await it for one page, or stream the whole listing.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct ListMemoryVersions {
    pub(crate) inner: Call,
}

impl ListMemoryVersions {
    /// Keeps only this memory's history, which outlives the memory.
    pub fn memory_id(mut self, memory_id: impl Into<MemoryId>) -> Self {
        self.inner.params.set(Parameter::query("memory_id"), memory_id.into());
        self
    }

    /// Like [`Self::memory_id`], but `None` leaves it unset.
    pub fn set_memory_id(mut self, value: Option<impl Into<MemoryId>>) -> Self {
        self.inner.params.clear(Parameter::query("memory_id"));
        match value {
            Some(value) => self.memory_id(value),
            None => self,
        }
    }

    /// Keeps only this kind of change.
    pub fn operation(mut self, operation: impl Into<MemoryOperation>) -> Self {
        self.inner.params.set(Parameter::query("operation"), operation.into());
        self
    }

    /// Like [`Self::operation`], but `None` leaves it unset.
    pub fn set_operation(mut self, value: Option<impl Into<MemoryOperation>>) -> Self {
        self.inner.params.clear(Parameter::query("operation"));
        match value {
            Some(value) => self.operation(value),
            None => self,
        }
    }

    /// Keeps only changes made with this API key.
    pub fn api_key_id(mut self, api_key_id: impl Into<String>) -> Self {
        self.inner.params.set_string(Parameter::query("api_key_id"), api_key_id.into());
        self
    }

    /// Like [`Self::api_key_id`], but `None` leaves it unset.
    pub fn set_api_key_id(mut self, value: Option<impl Into<String>>) -> Self {
        self.inner.params.clear(Parameter::query("api_key_id"));
        match value {
            Some(value) => self.api_key_id(value),
            None => self,
        }
    }

    /// Keeps only changes made by this agent session.
    pub fn session_id(mut self, session_id: impl Into<String>) -> Self {
        self.inner.params.set_string(Parameter::query("session_id"), session_id.into());
        self
    }

    /// Like [`Self::session_id`], but `None` leaves it unset.
    pub fn set_session_id(mut self, value: Option<impl Into<String>>) -> Self {
        self.inner.params.clear(Parameter::query("session_id"));
        match value {
            Some(value) => self.session_id(value),
            None => self,
        }
    }

    /// Keeps only changes made by this service account.
    pub fn service_account_id(mut self, service_account_id: impl Into<String>) -> Self {
        self.inner
            .params
            .set_string(
                Parameter::query("service_account_id"),
                service_account_id.into(),
            );
        self
    }

    /// Like [`Self::service_account_id`], but `None` leaves it unset.
    pub fn set_service_account_id(mut self, value: Option<impl Into<String>>) -> Self {
        self.inner.params.clear(Parameter::query("service_account_id"));
        match value {
            Some(value) => self.service_account_id(value),
            None => self,
        }
    }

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

    /// Whether the reply carries content. Unless this is `full`, it does not.
    pub fn view(mut self, view: impl Into<MemoryView>) -> Self {
        self.inner.params.set(Parameter::query("view"), view.into());
        self
    }

    /// Like [`Self::view`], but `None` leaves it unset.
    pub fn set_view(mut self, value: Option<impl Into<MemoryView>>) -> Self {
        self.inner.params.clear(Parameter::query("view"));
        match value {
            Some(value) => self.view(value),
            None => self,
        }
    }
}

call_methods!(ListMemoryVersions, MemoryVersionPage, decode_page, send_raw);
listing_methods!(ListMemoryVersions, MemoryVersionPage, MemoryVersion, PAGING);
unordered_methods!(ListMemoryVersions, MemoryVersion, PAGING, TIME_FILTER);

fn decode_page(response: RawResponse<'_>) -> Result<MemoryVersionPage, error::Error> {
    PAGING.decode_page(response)
}

static PAGING: Paging<MemoryVersionPage, MemoryVersion> = Paging {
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
        caps: &[
            SizeCap {
                parameter: Parameter::query("view"),
                value: "full",
                max: 20,
            },
        ],
    }),
};

static TIME_FILTER: TimeFilter<MemoryVersion> = TimeFilter {
    from: QUERY_CREATED_AT_GTE,
    to: QUERY_CREATED_AT_LTE,
    get_time: |item| item.created_at,
};

static OPERATION: Operation = Operation {
    name: "list_memory_versions",
    method: "GET",
    path: "/v1/memory_stores/{memory_store_id}/memory_versions",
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

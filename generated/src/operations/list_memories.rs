// @generated src/operations/list_memories.rs. Do not edit: change the spec and generate the crate again.

use crate::Client;
use crate::client::DEFAULTS;
use crate::runtime::{
    Body, Call, Constraint, Location, Operation, PageSize, Paging, PagingStrategy,
    Parameter, RawResponse, SizeCap, Style, Target, TargetType, call_methods, decode,
    error, listing_methods, pagination,
};
use crate::types::{MemoryListItem, MemoryPage, MemoryStoreId, MemoryView};

impl Client {
    /// Lists a store's memories, in a stable order that the server picks.
    ///
    /// `GET /v1/memory_stores/{memory_store_id}/memories`
    ///
    /// - `memory_store_id`: The store.
    ///
    /// # Example
    ///
    /// ```no_run
    /// # async fn example(client: anthropic_memory_stores::Client) -> Result<(), anthropic_memory_stores::Error> {
    /// use anthropic_memory_stores::futures_util::TryStreamExt;
    ///
    /// let all: Vec<_> = client.list_memories("memstore_01Abc").items().try_collect().await?;
    /// # Ok(()) }
    /// ```
    pub fn list_memories(
        &self,
        memory_store_id: impl Into<MemoryStoreId>,
    ) -> ListMemories {
        let mut call = Call::new(&self.0, &OPERATION);
        call.params.set(Parameter::path("memory_store_id"), memory_store_id.into());
        ListMemories { inner: call }
    }
}

/// A call of [`list_memories`](crate::Client::list_memories). Await it for one page, or stream the whole listing.
#[derive(Clone, Debug)]
#[must_use = "a call is only sent when it is awaited"]
pub struct ListMemories {
    pub(crate) inner: Call,
}

impl ListMemories {
    /// Keeps only memories under this folder, such as `/notes/`. It must end in a slash.
    /// It is part of the URL, so it should hold nothing secret.
    pub fn path_prefix(mut self, path_prefix: impl Into<String>) -> Self {
        self.inner
            .params
            .set_string(Parameter::query("path_prefix"), path_prefix.into());
        self
    }

    /// Like [`Self::path_prefix`], but `None` leaves it unset.
    pub fn set_path_prefix(mut self, value: Option<impl Into<String>>) -> Self {
        self.inner.params.clear(Parameter::query("path_prefix"));
        match value {
            Some(value) => self.path_prefix(value),
            None => self,
        }
    }

    /// With 1, only direct children are listed and each subfolder appears as a prefix.
    /// For the whole subtree leave it unset: the server may refuse 0 beside `path_prefix`.
    ///
    /// From 0 to 1.
    pub fn depth(mut self, depth: i32) -> Self {
        self.inner.params.set(QUERY_DEPTH, depth);
        self
    }

    /// Like [`Self::depth`], but `None` leaves it unset.
    pub fn set_depth(mut self, value: Option<i32>) -> Self {
        self.inner.params.clear(QUERY_DEPTH);
        match value {
            Some(value) => self.depth(value),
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

call_methods!(ListMemories, MemoryPage, decode_page, send_raw);
listing_methods!(ListMemories, MemoryPage, MemoryListItem, PAGING);

fn decode_page(response: RawResponse<'_>) -> Result<MemoryPage, error::Error> {
    PAGING.decode_page(response)
}

static PAGING: Paging<MemoryPage, MemoryListItem> = Paging {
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

static OPERATION: Operation = Operation {
    name: "list_memories",
    method: "GET",
    path: "/v1/memory_stores/{memory_store_id}/memories",
    body: Body::None,
    idempotent: true,
    ..DEFAULTS
};

static QUERY_DEPTH: Parameter = Parameter {
    name: "depth",
    location: Location::Query(Style::Exploded),
    constraints: &[Constraint::between(0, 1)],
};

static QUERY_LIMIT: Parameter = Parameter {
    name: "limit",
    location: Location::Query(Style::Exploded),
    constraints: &[Constraint::between(1, 100)],
};

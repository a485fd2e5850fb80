//! What the driver asks of a contender.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// The largest page that the API serves.
pub const MAX_PAGE_SIZE: i32 = 100;

/// One run of one contender.
#[derive(Clone, Deserialize, Serialize)]
pub struct Job {
    /// The server, on loopback.
    pub url: String,
    /// The server's made-up key.
    pub key: String,
    /// The id of the store to work in.
    pub store: String,
    /// The id of a memory in that store, if it has any.
    pub memory: String,
    /// What to measure.
    pub work: Work,
    /// How often to make the call. A listing runs once, to its end.
    pub calls: usize,
    /// Whether the checksum covers every field, which is too slow for a timed run.
    pub checks_every_field: bool,
}

impl Job {
    /// Reads the job from the process's first argument.
    pub fn from_arguments() -> Result<Self> {
        let job = std::env::args()
            .nth(1)
            .context("no job; `cargo xtask bench --serve` gives one")?;
        serde_json::from_str(&job).context("the argument is not a job")
    }
}

/// The work that is measured.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Work {
    /// Lists every store.
    ListStores {
        /// How it gets its pages.
        paging: Paging,
        /// What it does with the stores.
        consumer: Consumer,
    },
    /// Lists every store from code that is not async.
    ListStoresBlocking,
    /// Fetches one store.
    GetStore,
    /// Fetches one store, with several calls in flight.
    GetStoreConcurrently {
        /// How many.
        in_flight: usize,
    },
    /// Fetches one store from code that is not async.
    GetStoreBlocking,
    /// Makes a client for the next workspace in turn, and fetches one store with it.
    GetStoreScoped {
        /// How many workspaces there are.
        tenants: usize,
    },
    /// Fetches one store through middleware.
    GetStoreThroughLayers {
        /// How many layers there are. Each adds a header.
        layers: usize,
    },
    /// Creates stores, one after another.
    CreateStores,
    /// Starts all its creates at once, and counts those that succeed.
    CreateStoresAtOnce,
    /// Fetches one memory, with its content.
    GetMemory,
    /// Writes 100 KB to one memory.
    UpdateMemory,
    /// Lists a store's memories without their content.
    ListMemories,
    /// Lists a store's memories with their content.
    ListFullMemories,
    /// Lists a store's versions.
    ListVersions,
    /// Work on another API than the Memory Stores one.
    Feature(FeatureWork),
}

/// Work on the API of `features/openapi.yaml`.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum FeatureWork {
    /// Fetches a list of untagged unions.
    ListEvents {
        /// Its length.
        count: usize,
    },
    /// Lists people to the end, in pages of 100.
    ListPeople {
        /// How it gets the next page.
        style: PagingStyle,
        /// How many there are.
        count: usize,
    },
    /// Sends a URL-encoded form.
    SubmitForm {
        /// How many fields it has.
        fields: usize,
    },
    /// Sends a file as multipart.
    Upload {
        /// Its size.
        bytes: usize,
    },
    /// Reads a stream of server-sent events.
    WatchEvents {
        /// How many it has.
        count: usize,
    },
    /// Streams a body, and drops its chunks.
    Download {
        /// Its size.
        bytes: usize,
    },
    /// Streams a file from disk as the whole body.
    UploadFromDisk {
        /// Its size.
        bytes: usize,
    },
}

/// A style of `x-rust-paging`.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum PagingStyle {
    /// By a cursor in the body.
    Cursor,
    /// By the last item's id.
    Last,
    /// By the count of items so far.
    Offset,
    /// By a page number.
    Number,
    /// By a URL in the body.
    Url,
    /// By the `Link` header.
    Link,
}

/// How a listing of stores gets its pages.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Paging {
    /// In order, at whatever size the SDK picks.
    Default,
    /// In order, at the largest size.
    Largest,
    /// By this many time windows. An SDK that has none falls back on [`Paging::Largest`].
    Windows(usize),
}

/// What the caller does with listed stores.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Consumer {
    /// Reads and drops each.
    Drops,
    /// Keeps them all.
    Holds,
    /// Awaits a timer of this many milliseconds for each page's worth.
    Awaits(u64),
}

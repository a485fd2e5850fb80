//! The measured work, written once for both SDKs.

use std::pin::pin;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::{Stream, StreamExt, TryStreamExt, future, stream};
use serde::Serialize;
use tokio::runtime::{Builder, Runtime};

use crate::job::{Consumer, Job, MAX_PAGE_SIZE, Paging, Work};
use crate::tally::Tally;

/// The metadata key that a caller looks up in every store.
pub const OWNER_KEY: &str = "user_id";

/// The header that each layer of middleware adds.
pub const LAYER_HEADER: &str = "x-layer";

const MAX_FULL_PAGE_SIZE: i32 = 20;
const DESCRIPTION: &str = "Préférences, habitudes et décisions passées de cette personne.";
const METADATA: [(&str, &str); 3] = [(OWNER_KEY, "u_0042"), ("plan", "team"), ("city", "東京")];
const NOTE: &str = "- Zoë said \"keep the résumé short\", and wants it in 日本語 by Friday.\n";

/// An SDK, used as its own documentation suggests.
#[allow(async_fn_in_trait, reason = "everything runs on one thread")]
pub trait Sdk: Sized {
    /// Its error.
    type Error: std::error::Error + Send + Sync + 'static;
    /// Its store.
    type Store: Serialize;
    /// Its memory.
    type Memory: Serialize;
    /// Its entry in a listing of memories.
    type Entry: Serialize;
    /// Its memory version.
    type Version: Serialize;

    /// Makes a client with default settings.
    fn connect(job: &Job) -> Result<Self>;
    /// Derives a client for one workspace.
    fn for_workspace(&self, id: &str) -> Result<Self>;
    /// Derives a client with this many layers of middleware, each of which adds [`LAYER_HEADER`].
    fn with_layers(&self, layers: usize) -> Result<Self>;

    /// Lists all stores, archived ones too.
    fn stores(&self, paging: Paging) -> impl Stream<Item = Result<Self::Store, Self::Error>>;
    /// Lists the memories of the job's store.
    fn memories(
        &self,
        job: &Job,
        with_content: bool,
        limit: i32,
    ) -> impl Stream<Item = Result<Self::Entry, Self::Error>>;
    /// Lists the versions of the job's store, at the largest page size.
    fn versions(&self, job: &Job) -> impl Stream<Item = Result<Self::Version, Self::Error>>;
    /// Fetches the job's store.
    async fn get_store(&self, job: &Job) -> Result<Self::Store, Self::Error>;
    /// Fetches the job's memory.
    async fn get_memory(&self, job: &Job) -> Result<Self::Memory, Self::Error>;
    /// Replaces the content of the job's memory.
    async fn update_memory(&self, job: &Job, content: String) -> Result<Self::Memory, Self::Error>;
    /// Creates a store.
    async fn create_store(
        &self,
        name: String,
        description: &str,
        metadata: [(&str, &str); 3],
    ) -> Result<Self::Store, Self::Error>;

    /// Visits all stores, at the largest page size, from code that is not async.
    fn stores_blocking(&self, runtime: &Runtime, mut visit: impl FnMut(Self::Store)) -> Result<()> {
        runtime.block_on(async {
            let mut stores = pin!(self.stores(Paging::Largest));
            while let Some(store) = stores.try_next().await? {
                visit(store);
            }
            Ok(())
        })
    }
    /// Fetches the job's store from code that is not async.
    fn get_store_blocking(&self, runtime: &Runtime, job: &Job) -> Result<Self::Store, Self::Error> {
        runtime.block_on(self.get_store(job))
    }

    /// The name, and the metadata under [`OWNER_KEY`].
    fn read_store(store: &Self::Store) -> [&str; 2];
    /// The hash and the content.
    fn read_memory(memory: &Self::Memory) -> [&str; 2];
    /// The same, if the entry is a memory.
    fn read_entry(entry: &Self::Entry) -> [&str; 2];
    /// The id and the path.
    fn read_version(version: &Self::Version) -> [&str; 2];
}

/// The whole of a contender's `main`.
pub fn run<S: Sdk>() -> Result<()> {
    let job = Job::from_arguments()?;
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let mut sdk = S::connect(&job)?;
    if let Work::GetStoreThroughLayers { layers } = job.work {
        sdk = sdk.with_layers(layers)?;
    }
    // One call first, so that what an SDK sets up lazily counts as construction too.
    if matches!(job.work, Work::ListStoresBlocking | Work::GetStoreBlocking) {
        sdk.get_store_blocking(&runtime, &job)?;
    } else {
        runtime.block_on(sdk.get_store(&job))?;
    }
    // Outside the work, so that dropping the held stores is not measured.
    let mut held = Vec::new();
    Tally::report(&job, |tally| match job.work {
        Work::ListStoresBlocking => {
            sdk.stores_blocking(&runtime, |store| tally.add(&store, S::read_store))
        }
        Work::GetStoreBlocking => {
            for _ in 0..job.calls {
                tally.add(&sdk.get_store_blocking(&runtime, &job)?, S::read_store);
            }
            Ok(())
        }
        Work::ListStores { paging, consumer } => {
            runtime.block_on(consume_stores(&sdk, paging, consumer, tally, &mut held))
        }
        _ => runtime.block_on(work(&sdk, &job, tally)),
    })
}

async fn work<S: Sdk>(sdk: &S, job: &Job, tally: &mut Tally) -> Result<()> {
    let calls = stream::iter(0..job.calls);
    let create = |call| sdk.create_store(format!("Notes {call:06}"), DESCRIPTION, METADATA);
    match job.work {
        Work::GetStore | Work::GetStoreThroughLayers { .. } => {
            drain(calls.then(|_| sdk.get_store(job)), tally, S::read_store).await
        }
        Work::GetStoreConcurrently { in_flight } => {
            let stores = calls.map(|_| sdk.get_store(job));
            drain(stores.buffer_unordered(in_flight), tally, S::read_store).await
        }
        Work::GetStoreScoped { tenants } => {
            for call in 0..job.calls {
                let scoped = sdk.for_workspace(&format!("wrkspc_{:024}", call % tenants))?;
                tally.add(&scoped.get_store(job).await?, S::read_store);
            }
            Ok(())
        }
        Work::CreateStores => drain(calls.then(create), tally, S::read_store).await,
        Work::CreateStoresAtOnce => {
            let outcomes = future::join_all((0..job.calls).map(create)).await;
            for store in outcomes.into_iter().flatten() {
                tally.add(&store, S::read_store);
            }
            Ok(())
        }
        Work::GetMemory => drain(calls.then(|_| sdk.get_memory(job)), tally, S::read_memory).await,
        Work::UpdateMemory => {
            let notes = NOTE.repeat(100_000 / NOTE.len());
            let update = |call| sdk.update_memory(job, format!("# Draft {call}\n{notes}"));
            drain(calls.then(update), tally, S::read_memory).await
        }
        Work::ListMemories => {
            let entries = sdk.memories(job, false, MAX_PAGE_SIZE);
            drain(entries, tally, S::read_entry).await
        }
        Work::ListFullMemories => {
            let entries = sdk.memories(job, true, MAX_FULL_PAGE_SIZE);
            drain(entries, tally, S::read_entry).await
        }
        Work::ListVersions => drain(sdk.versions(job), tally, S::read_version).await,
        _ => bail!("this work is not for an SDK"),
    }
}

async fn consume_stores<S: Sdk>(
    sdk: &S,
    paging: Paging,
    consumer: Consumer,
    tally: &mut Tally,
    held: &mut Vec<S::Store>,
) -> Result<()> {
    let mut stores = pin!(sdk.stores(paging));
    while let Some(store) = stores.try_next().await? {
        tally.add(&store, S::read_store);
        match consumer {
            Consumer::Drops => {}
            Consumer::Holds => held.push(store),
            Consumer::Awaits(milliseconds) => {
                if tally.count.is_multiple_of(MAX_PAGE_SIZE as u64) {
                    tokio::time::sleep(Duration::from_millis(milliseconds)).await;
                }
            }
        }
    }
    Ok(())
}

async fn drain<T: Serialize, E: Into<anyhow::Error>>(
    items: impl Stream<Item = Result<T, E>>,
    tally: &mut Tally,
    texts: impl Fn(&T) -> [&str; 2],
) -> Result<()> {
    let mut items = pin!(items);
    while let Some(item) = items.try_next().await.map_err(Into::into)? {
        tally.add(&item, &texts);
    }
    Ok(())
}

//! The generated client.

use anthropic_memory_stores::reqwest::Body;
use anthropic_memory_stores::types::{
    Memory, MemoryListItem, MemoryStore, MemoryVersion, MemoryView,
};
use anthropic_memory_stores::{Client, Error};
use anyhow::Result;
use bench::job::{Job, MAX_PAGE_SIZE, Paging};
use bench::workload::{self, LAYER_HEADER, OWNER_KEY, Sdk};
use futures_util::Stream;
use http::{HeaderValue, Request};
use tokio::runtime::Runtime;
use tower::util::MapRequestLayer;

fn main() -> Result<()> {
    workload::run::<Ours>()
}

struct Ours(Client);

impl Sdk for Ours {
    type Error = Error;
    type Store = MemoryStore;
    type Memory = Memory;
    type Entry = MemoryListItem;
    type Version = MemoryVersion;

    fn connect(job: &Job) -> Result<Self> {
        let builder = Client::builder().base_url(&job.url).api_key(&job.key);
        Ok(Self(builder.build()?))
    }

    fn for_workspace(&self, id: &str) -> Result<Self> {
        Ok(Self(self.0.to_builder().workspace_id(id).build()?))
    }

    fn with_layers(&self, layers: usize) -> Result<Self> {
        let mut builder = self.0.to_builder();
        for _ in 0..layers {
            builder = builder.layer(MapRequestLayer::new(|mut request: Request<Body>| {
                request
                    .headers_mut()
                    .append(LAYER_HEADER, HeaderValue::from_static("passed"));
                request
            }));
        }
        Ok(Self(builder.build()?))
    }

    fn stores(&self, paging: Paging) -> impl Stream<Item = Result<MemoryStore, Error>> {
        let list = self.0.list_memory_stores().include_archived(true);
        match paging {
            Paging::Default => list.items(),
            Paging::Largest => list.limit(MAX_PAGE_SIZE).items(),
            Paging::Windows(in_flight) => list.items_unordered(in_flight),
        }
    }

    fn memories(
        &self,
        job: &Job,
        with_content: bool,
        limit: i32,
    ) -> impl Stream<Item = Result<MemoryListItem, Error>> {
        let view = if with_content {
            MemoryView::Full
        } else {
            MemoryView::Basic
        };
        self.0
            .list_memories(&job.store)
            .view(view)
            .limit(limit)
            .items()
    }

    fn versions(&self, job: &Job) -> impl Stream<Item = Result<MemoryVersion, Error>> {
        self.0
            .list_memory_versions(&job.store)
            .limit(MAX_PAGE_SIZE)
            .items()
    }

    async fn get_store(&self, job: &Job) -> Result<MemoryStore, Error> {
        self.0.get_memory_store(&job.store).await
    }

    async fn get_memory(&self, job: &Job) -> Result<Memory, Error> {
        self.0.get_memory(&job.store, &job.memory).await
    }

    async fn update_memory(&self, job: &Job, content: String) -> Result<Memory, Error> {
        self.0
            .update_memory(&job.store, &job.memory)
            .content(content)
            .await
    }

    async fn create_store(
        &self,
        name: String,
        description: &str,
        metadata: [(&str, &str); 3],
    ) -> Result<MemoryStore, Error> {
        self.0
            .create_memory_store(name)
            .description(description)
            .metadata(metadata)
            .await
    }

    fn stores_blocking(&self, _: &Runtime, mut visit: impl FnMut(MemoryStore)) -> Result<()> {
        let list = self
            .0
            .list_memory_stores()
            .include_archived(true)
            .limit(MAX_PAGE_SIZE);
        for store in list.items().blocking() {
            visit(store?);
        }
        Ok(())
    }

    fn get_store_blocking(&self, _: &Runtime, job: &Job) -> Result<MemoryStore, Error> {
        self.0.get_memory_store(&job.store).blocking()
    }

    fn read_store(store: &MemoryStore) -> [&str; 2] {
        [
            &store.name,
            store.metadata.get(OWNER_KEY).unwrap_or_default(),
        ]
    }

    fn read_memory(memory: &Memory) -> [&str; 2] {
        [
            &memory.content_sha256,
            memory.content.as_deref().unwrap_or_default(),
        ]
    }

    fn read_entry(entry: &MemoryListItem) -> [&str; 2] {
        match entry {
            MemoryListItem::Memory(memory) => Self::read_memory(memory),
            _ => Default::default(),
        }
    }

    fn read_version(version: &MemoryVersion) -> [&str; 2] {
        [
            version.id.as_str(),
            version.path.as_deref().unwrap_or_default(),
        ]
    }
}

//! The official SDK. It has no blocking client, so those rows run it under `block_on`.

use std::collections::BTreeMap;

use anthropic::types::beta::memory_stores::memories::{
    BetaManagedAgentsMemory as Memory, BetaManagedAgentsMemoryListItem as Entry,
    BetaManagedAgentsMemoryView as View, MemoryListParams, MemoryRetrieveParams,
    MemoryUpdateParams,
};
use anthropic::types::beta::memory_stores::memory_versions::{
    BetaManagedAgentsMemoryVersion as Version, MemoryVersionListParams,
};
use anthropic::types::beta::memory_stores::{
    BetaManagedAgentsMemoryStore as Store, MemoryStoreCreateParams, MemoryStoreListParams,
};
use anthropic::{CallError, Client, middleware};
use anyhow::Result;
use bench::job::{Job, MAX_PAGE_SIZE, Paging};
use bench::workload::{self, LAYER_HEADER, OWNER_KEY, Sdk};
use futures_util::Stream;
use http::HeaderValue;

fn main() -> Result<()> {
    workload::run::<Official>()
}

struct Official(Client);

impl Sdk for Official {
    type Error = CallError;
    type Store = Store;
    type Memory = Memory;
    type Entry = Entry;
    type Version = Version;

    fn connect(job: &Job) -> Result<Self> {
        let builder = Client::builder().base_url(&job.url).api_key(&job.key);
        Ok(Self(builder.build()?))
    }

    fn for_workspace(&self, id: &str) -> Result<Self> {
        Ok(Self(
            self.0
                .to_builder()
                .default_header("anthropic-workspace-id", id)
                .build()?,
        ))
    }

    fn with_layers(&self, layers: usize) -> Result<Self> {
        let mut builder = self.0.to_builder();
        for _ in 0..layers {
            builder = builder.middleware(middleware::from_fn(|mut request, next| async move {
                request
                    .headers_mut()
                    .append(LAYER_HEADER, HeaderValue::from_static("passed"));
                next.run(request).await
            }));
        }
        Ok(Self(builder.build()?))
    }

    fn stores(&self, paging: Paging) -> impl Stream<Item = Result<Store, CallError>> {
        let params = MemoryStoreListParams::new().include_archived(true);
        let params = match paging {
            Paging::Default => params,
            Paging::Largest | Paging::Windows(_) => params.limit(MAX_PAGE_SIZE),
        };
        self.0.beta().memory_stores().list(params).auto_pager()
    }

    fn memories(
        &self,
        job: &Job,
        with_content: bool,
        limit: i32,
    ) -> impl Stream<Item = Result<Entry, CallError>> {
        let view = if with_content {
            View::Full
        } else {
            View::Basic
        };
        let params = MemoryListParams::new(&job.store).view(view).limit(limit);
        self.0
            .beta()
            .memory_stores()
            .memories()
            .list(params)
            .auto_pager()
    }

    fn versions(&self, job: &Job) -> impl Stream<Item = Result<Version, CallError>> {
        let params = MemoryVersionListParams::new(&job.store).limit(MAX_PAGE_SIZE);
        self.0
            .beta()
            .memory_stores()
            .memory_versions()
            .list(params)
            .auto_pager()
    }

    async fn get_store(&self, job: &Job) -> Result<Store, CallError> {
        self.0.beta().memory_stores().retrieve(&job.store).await
    }

    async fn get_memory(&self, job: &Job) -> Result<Memory, CallError> {
        let params = MemoryRetrieveParams::builder()
            .memory_store_id(&job.store)
            .memory_id(&job.memory);
        self.0
            .beta()
            .memory_stores()
            .memories()
            .retrieve(params.build())
            .await
    }

    async fn update_memory(&self, job: &Job, content: String) -> Result<Memory, CallError> {
        let params = MemoryUpdateParams::builder()
            .memory_store_id(&job.store)
            .memory_id(&job.memory);
        self.0
            .beta()
            .memory_stores()
            .memories()
            .update(params.content(content).build())
            .await
    }

    async fn create_store(
        &self,
        name: String,
        description: &str,
        metadata: [(&str, &str); 3],
    ) -> Result<Store, CallError> {
        let metadata =
            BTreeMap::from(metadata.map(|(key, value)| (key.to_owned(), value.to_owned())));
        let params = MemoryStoreCreateParams::new(name)
            .description(description)
            .metadata(metadata);
        self.0.beta().memory_stores().create(params).await
    }

    fn read_store(store: &Store) -> [&str; 2] {
        [
            &store.name,
            store.metadata.get(OWNER_KEY).map_or("", String::as_str),
        ]
    }

    fn read_memory(memory: &Memory) -> [&str; 2] {
        [
            &memory.content_sha256,
            memory.content.as_deref().unwrap_or_default(),
        ]
    }

    fn read_entry(entry: &Entry) -> [&str; 2] {
        match entry {
            Entry::Memory(memory) => Self::read_memory(memory),
            _ => Default::default(),
        }
    }

    fn read_version(version: &Version) -> [&str; 2] {
        [&version.id, version.path.as_deref().unwrap_or_default()]
    }
}

//! Bare reqwest, which reads each body and decodes nothing. It shows what HTTP alone costs.

use anyhow::{Result, bail};
use bench::job::{Job, MAX_PAGE_SIZE, Work};
use bench::sample::Sample;
use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::header::HeaderMap;
use reqwest::{Client, Response, Url};

fn main() -> Result<()> {
    let job = Job::from_arguments()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let mut headers = HeaderMap::new();
    headers.insert("authorization", format!("Bearer {}", job.key).parse()?);
    headers.insert("anthropic-version", "2026-10-21".parse()?);
    headers.insert("anthropic-beta", "agent-memory-2026-07-22".parse()?);
    let client = Client::builder().default_headers(headers).build()?;

    let stores = format!("{}/v1/memory_stores", job.url);
    let store = format!("{stores}/{}", job.store);
    let memory = format!("{store}/memories/{}", job.memory);
    runtime.block_on(repeat(&client, &store, 1, 1))?;
    let work = async {
        let limit = format!("limit={MAX_PAGE_SIZE}");
        match job.work {
            Work::ListStores { .. } => {
                list(&client, &format!("{stores}?{limit}&include_archived=true")).await
            }
            Work::ListMemories => list(&client, &format!("{store}/memories?{limit}")).await,
            Work::ListVersions => list(&client, &format!("{store}/memory_versions?{limit}")).await,
            Work::GetStore => repeat(&client, &store, job.calls, 1).await,
            Work::GetStoreConcurrently { in_flight } => {
                repeat(&client, &store, job.calls, in_flight).await
            }
            Work::GetMemory => repeat(&client, &memory, job.calls, 1).await,
            _ => bail!("this work has no floor"),
        }
    };
    Sample::of_work(|| runtime.block_on(work))?.print()
}

async fn get(client: &Client, url: Url) -> reqwest::Result<Response> {
    client.get(url).send().await?.error_for_status()
}

async fn repeat(client: &Client, url: &str, calls: usize, in_flight: usize) -> Result<()> {
    let url = Url::parse(url)?;
    let bodies = stream::iter(0..calls).map(|_| async {
        get(client, url.clone()).await?.bytes().await?;
        Ok(())
    });
    bodies.buffer_unordered(in_flight).try_collect().await
}

async fn list(client: &Client, url: &str) -> Result<()> {
    let first = Url::parse(url)?;
    let mut url = first.clone();
    loop {
        let body = get(client, url).await?.bytes().await?;
        let Some(cursor) = next_page(&body) else {
            return Ok(());
        };
        url = first.clone();
        url.query_pairs_mut().append_pair("page", cursor);
    }
}

/// The server writes the cursor after the items, so only the end of the body needs a look.
fn next_page(body: &[u8]) -> Option<&str> {
    let mut texts = body.rsplit(|byte| *byte == b'"').take(8);
    let cursor = texts.find(|text| text.starts_with(b"page_"))?;
    str::from_utf8(cursor).ok()
}

//! A client of `features/openapi.yaml` as one would write it without a generator: reqwest and serde.
//!
//! It has no retries or limits, drops unknown fields, and takes the first member of a union that decodes.

use std::io::BufRead;
use std::path::Path;

use anyhow::Result;
use bench::features::{self, FeatureClient, Form};
use bench::job::{Job, PagingStyle};
use chrono::{DateTime, Utc};
use reqwest::multipart::{self, Part};
use reqwest::{Body, Client, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio_util::io::ReaderStream;

fn main() -> Result<()> {
    features::run::<Handwritten>()
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Event {
    Comment {
        id: String,
        created_at: DateTime<Utc>,
        author: Person,
        text: String,
        mentions: Vec<String>,
    },
    Payment {
        id: String,
        created_at: DateTime<Utc>,
        amount: i64,
        currency: String,
        payer: Payer,
    },
    Attachment {
        id: String,
        created_at: DateTime<Utc>,
        author: Person,
        file_name: String,
        size: i64,
    },
    Transfer {
        id: String,
        created_at: DateTime<Utc>,
        from: Person,
        to: Person,
        note: Option<String>,
    },
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Payer {
    Id(String),
    Person(Person),
}

#[derive(Deserialize, Serialize)]
struct Person {
    id: String,
    name: String,
}

#[derive(Deserialize)]
struct People {
    data: Vec<Person>,
    cursor: Option<String>,
    url: Option<String>,
}

#[derive(Deserialize)]
struct Receipt {
    digest: String,
}

struct Handwritten {
    http: Client,
    url: String,
    key: String,
}

impl Handwritten {
    async fn open(&self, path: &str) -> Result<Response> {
        let request = self.http.get(format!("{}{path}", self.url));
        Ok(request
            .bearer_auth(&self.key)
            .send()
            .await?
            .error_for_status()?)
    }

    async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let response = request.bearer_auth(&self.key).send().await?;
        Ok(response.error_for_status()?.json().await?)
    }
}

impl FeatureClient for Handwritten {
    type Event = Event;

    fn connect(job: &Job) -> Result<Self> {
        Ok(Self {
            http: Client::builder().build()?,
            url: job.url.clone(),
            key: job.key.clone(),
        })
    }

    async fn events(&self) -> Result<Vec<Event>> {
        self.send(self.http.get(format!("{}/events", self.url)))
            .await
    }

    /// It trusts the server not to loop, and takes a next URL to be a path.
    async fn people(&self, style: PagingStyle, mut each: impl FnMut(&str, &str)) -> Result<()> {
        let path = match style {
            PagingStyle::Cursor => "/people/cursor",
            PagingStyle::Last => "/people/last",
            PagingStyle::Offset => "/people/offset",
            PagingStyle::Number => "/people/number",
            PagingStyle::Url => "/people/url",
            PagingStyle::Link => "/people/link",
        };
        let (mut next, mut items, mut pages) = (Some(path.to_owned()), 0, 0);
        while let Some(address) = next {
            let response = self.open(&address).await?;
            let link = response.headers().get("link").cloned();
            let page: People = response.json().await?;
            for person in &page.data {
                each(&person.id, &person.name);
            }
            items += page.data.len();
            pages += 1;
            let last = page.data.last();
            next = match style {
                PagingStyle::Cursor => page.cursor.map(|at| format!("{path}?at={at}")),
                PagingStyle::Last => last.map(|last| format!("{path}?at={}", last.id)),
                PagingStyle::Offset => last.map(|_| format!("{path}?at={items}")),
                PagingStyle::Number => last.map(|_| format!("{path}?at={}", pages + 1)),
                PagingStyle::Url => page.url,
                PagingStyle::Link => link.and_then(|link| {
                    Some(link.to_str().ok()?.split(['<', '>']).nth(1)?.to_owned())
                }),
            };
        }
        Ok(())
    }

    async fn submit(&self, form: &Form) -> Result<String> {
        let amount = form.amount.to_string();
        let mut pairs = vec![
            ("name".to_owned(), &form.name),
            ("amount".to_owned(), &amount),
        ];
        for (key, value) in &form.metadata {
            pairs.push((format!("metadata[{key}]"), value));
        }
        let request = self.http.post(format!("{}/forms", self.url)).form(&pairs);
        Ok(self.send::<Receipt>(request).await?.digest)
    }

    async fn upload(&self, purpose: &str, file: Vec<u8>) -> Result<String> {
        let parts = multipart::Form::new()
            .text("purpose", purpose.to_owned())
            .part("file", Part::bytes(file).file_name("backup.bin"));
        let request = self
            .http
            .post(format!("{}/uploads", self.url))
            .multipart(parts);
        Ok(self.send::<Receipt>(request).await?.digest)
    }

    /// It takes each `data` line for an event, and reads no names or ids.
    async fn watch(&self, mut each: impl FnMut(String)) -> Result<()> {
        let (mut response, mut line) = (self.open("/receipts").await?, Vec::new());
        while let Some(chunk) = response.chunk().await? {
            let mut rest = &chunk[..];
            while rest.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
                if let Some(data) = line.strip_prefix(b"data: ") {
                    each(serde_json::from_slice::<Receipt>(data)?.digest);
                }
                line.clear();
            }
        }
        Ok(())
    }

    async fn download(&self) -> Result<usize> {
        let (mut response, mut size) = (self.open("/archive").await?, 0);
        while let Some(chunk) = response.chunk().await? {
            size += chunk.len();
        }
        Ok(size)
    }

    async fn upload_from_disk(&self, path: &Path) -> Result<String> {
        let file = tokio::fs::File::open(path).await?;
        let size = file.metadata().await?.len();
        // The same size of read as ours. reqwest's own file body reads 4 KiB at a time.
        let body = Body::wrap_stream(ReaderStream::with_capacity(file, 256 << 10));
        let request = self.http.put(format!("{}/archive", self.url));
        let request = request.header("content-length", size).body(body);
        Ok(self.send::<Receipt>(request).await?.digest)
    }

    fn read_event(event: &Event) -> [&str; 2] {
        match event {
            Event::Comment { id, .. } => ["comment", id],
            Event::Payment { id, .. } => ["payment", id],
            Event::Attachment { id, .. } => ["attachment", id],
            Event::Transfer { id, .. } => ["transfer", id],
        }
    }
}

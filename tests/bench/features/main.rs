//! The contender on the crate that `openapi.yaml` gives. The driver generates and builds it.

use std::path::Path;

use anyhow::Result;
use bench::features::{self, FeatureClient, Form};
use bench::job::{Job, PagingStyle};
use bench_features::futures_util::TryStreamExt;
use bench_features::types::Event;
use bench_features::{Client, File};

fn main() -> Result<()> {
    features::run::<Generated>()
}

struct Generated(Client);

impl FeatureClient for Generated {
    type Event = Event;

    fn connect(job: &Job) -> Result<Self> {
        let builder = Client::builder().base_url(&job.url).api_key(&job.key);
        Ok(Self(builder.build()?))
    }

    async fn events(&self) -> Result<Vec<Event>> {
        Ok(self.0.list_events().await?)
    }

    async fn people(&self, style: PagingStyle, mut each: impl FnMut(&str, &str)) -> Result<()> {
        let mut people = match style {
            PagingStyle::Cursor => self.0.people_by_cursor().items(),
            PagingStyle::Last => self.0.people_by_last().items(),
            PagingStyle::Offset => self.0.people_by_offset().items(),
            PagingStyle::Number => self.0.people_by_number().items(),
            PagingStyle::Url => self.0.people_by_url().items(),
            PagingStyle::Link => self.0.people_by_link().items(),
        };
        while let Some(person) = people.try_next().await? {
            each(&person.id, &person.name);
        }
        Ok(())
    }

    async fn submit(&self, form: &Form) -> Result<String> {
        let metadata = form.metadata.iter().map(|(key, value)| (key, value));
        let call = self.0.submit_form(&form.name, form.amount);
        Ok(call.metadata(metadata).await?.digest)
    }

    async fn upload(&self, purpose: &str, file: Vec<u8>) -> Result<String> {
        let file = File::new("backup.bin", file);
        Ok(self.0.upload_file(purpose, file).await?.digest)
    }

    async fn watch(&self, mut each: impl FnMut(String)) -> Result<()> {
        let mut events = self.0.watch_receipts().events();
        while let Some(event) = events.try_next().await? {
            each(event.data.digest);
        }
        Ok(())
    }

    async fn download(&self) -> Result<usize> {
        let (mut chunks, mut size) = (self.0.get_archive().download().await?, 0);
        while let Some(chunk) = chunks.try_next().await? {
            size += chunk.len();
        }
        Ok(size)
    }

    async fn upload_from_disk(&self, path: &Path) -> Result<String> {
        Ok(self.0.put_archive(File::open(path)?).await?.digest)
    }

    fn read_event(event: &Event) -> [&str; 2] {
        match event {
            Event::Comment(comment) => ["comment", &comment.id],
            Event::Payment(payment) => ["payment", &payment.id],
            Event::Attachment(attachment) => ["attachment", &attachment.id],
            Event::Transfer(transfer) => ["transfer", &transfer.id],
            _ => Default::default(),
        }
    }
}

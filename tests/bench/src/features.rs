//! The measured work on the API of `features/openapi.yaml`, written once for both sides.

use std::path::Path;
use std::{env, fs, process};

use anyhow::{Result, bail};
use serde::Serialize;
use tokio::runtime::Builder;

use crate::job::{FeatureWork, Job, PagingStyle, Work};
use crate::tally::Tally;

/// What a caller sends as a URL-encoded form.
pub struct Form {
    /// A field of text.
    pub name: String,
    /// A field that is a number.
    pub amount: i64,
    /// Sent as `metadata[key]=value`.
    pub metadata: Vec<(String, String)>,
}

/// A client of that API. A write returns the server's digest of what arrived.
#[allow(async_fn_in_trait, reason = "everything runs on one thread")]
pub trait FeatureClient: Sized {
    /// Its untagged union.
    type Event: Serialize;

    /// Makes a client with default settings.
    fn connect(job: &Job) -> Result<Self>;
    /// Fetches the list of events.
    async fn events(&self) -> Result<Vec<Self::Event>>;
    /// Lists everyone, and hands over each id and name.
    async fn people(&self, style: PagingStyle, each: impl FnMut(&str, &str)) -> Result<()>;
    /// Sends a form.
    async fn submit(&self, form: &Form) -> Result<String>;
    /// Sends a field and a file as multipart.
    async fn upload(&self, purpose: &str, file: Vec<u8>) -> Result<String>;
    /// Streams events, and hands over the digest in each.
    async fn watch(&self, each: impl FnMut(String)) -> Result<()>;
    /// Streams a body, and counts its bytes.
    async fn download(&self) -> Result<usize>;
    /// Streams a file from disk.
    async fn upload_from_disk(&self, path: &Path) -> Result<String>;
    /// The member that the event was read as, and its id.
    fn read_event(event: &Self::Event) -> [&str; 2];
}

/// The whole of a contender's `main`.
pub fn run<C: FeatureClient>() -> Result<()> {
    let job = Job::from_arguments()?;
    let Work::Feature(work) = job.work else {
        bail!("this work is for an SDK");
    };
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let client = C::connect(&job)?;
    // One call first, so that what a client sets up lazily counts as construction too.
    runtime.block_on(client.events())?;
    Tally::report(&job, |tally| {
        runtime.block_on(repeat(&client, work, job.calls, tally))
    })
}

async fn repeat<C: FeatureClient>(
    client: &C,
    work: FeatureWork,
    calls: usize,
    tally: &mut Tally,
) -> Result<()> {
    match work {
        FeatureWork::ListEvents { .. } => {
            for _ in 0..calls {
                for event in client.events().await? {
                    tally.add(&event, C::read_event);
                }
            }
        }
        FeatureWork::ListPeople { style, .. } => {
            let add = |id: &str, name: &str| tally.add(&[id, name], |texts| *texts);
            client.people(style, add).await?;
        }
        FeatureWork::SubmitForm { fields } => {
            let form = form(fields);
            for _ in 0..calls {
                tally.add(&client.submit(&form).await?, |digest| [digest, ""]);
            }
        }
        FeatureWork::Upload { bytes } => {
            // Bytes of every value, as in a compressed file.
            let mut file: Vec<u8> = (0..=u8::MAX).collect();
            file = file.repeat(bytes.div_ceil(file.len()));
            for _ in 0..calls {
                let digest = client.upload("backup", file.clone()).await?;
                tally.add(&digest, |digest| [digest, ""]);
            }
        }
        FeatureWork::WatchEvents { .. } => {
            for _ in 0..calls {
                client
                    .watch(|digest| tally.add(&digest, |digest| [digest, ""]))
                    .await?;
            }
        }
        FeatureWork::Download { .. } => {
            for _ in 0..calls {
                let size = format!("{:016}", client.download().await?);
                tally.add(&size, |size| [size, ""]);
            }
        }
        FeatureWork::UploadFromDisk { bytes } => {
            let path = env::temp_dir().join(format!("bench-upload-{}", process::id()));
            fs::File::create(&path)?.set_len(bytes as u64)?;
            for _ in 0..calls {
                tally.add(&client.upload_from_disk(&path).await?, |digest| {
                    [digest, ""]
                });
            }
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

fn form(fields: usize) -> Form {
    let entry = |number| {
        (
            format!("key_{number}"),
            format!("Zoë & co. ordered {number}% more"),
        )
    };
    Form {
        name: "Café 東京".to_owned(),
        amount: 2_499,
        metadata: (2..fields).map(entry).collect(),
    }
}

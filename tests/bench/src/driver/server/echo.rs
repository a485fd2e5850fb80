//! Replies that depend on what was sent, so that two sides agree only if they sent the same.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result, bail};
use bench::job::FeatureWork;
use bench::workload::LAYER_HEADER;
use futures_util::{FutureExt, stream};
use hyper::Request;
use hyper::body::Bytes;
use multer::Multipart;
use serde_json::{Value, json};

use super::stub::{Reply, Responder};
use crate::seed;

/// Serves `store`, renamed after the request's workspace and the layers that it passed.
pub fn store(store: Value) -> Responder {
    Box::new(move |request| {
        let headers = request.headers();
        let layers = headers.get_all(LAYER_HEADER).iter().count();
        let workspace = match headers.get("anthropic-workspace-id") {
            Some(value) => value.to_str()?,
            None => "none",
        };
        let mut store = store.clone();
        store["name"] = json!(format!("Workspace {workspace}/{layers}"));
        Ok(Bytes::from(store.to_string()).into())
    })
}

/// Serves the API of `features/openapi.yaml`.
pub fn features(work: FeatureWork) -> Responder {
    let (listed, streamed) = match work {
        FeatureWork::ListEvents { count } => (count, Vec::new()),
        FeatureWork::WatchEvents { count } => (0, event_stream(count).into_bytes()),
        FeatureWork::Download { bytes } => (0, vec![7; bytes]),
        _ => (0, Vec::new()),
    };
    let events = Bytes::from(seed::events(listed).to_string());
    let streamed = Bytes::from(streamed);
    Box::new(move |request| match request.uri().path() {
        "/events" => Ok(events.clone().into()),
        "/forms" => Ok(receipt(form_urlencoded::parse(request.body()).collect())),
        "/uploads" => {
            let parts = parts(request).now_or_never();
            Ok(receipt(parts.context("the whole body is at hand")??))
        }
        "/archive" if request.method() == "PUT" => Ok(receipt(vec![request.body().len()])),
        "/archive" | "/receipts" => Ok(streamed.clone().into()),
        other => bail!("nothing is at {other}"),
    })
}

fn event_stream(count: usize) -> String {
    let event = |number| {
        let data = json!({ "digest": format!("{number:0100}") });
        format!("event: receipt\ndata: {data}\n\n")
    };
    (0..count).map(event).collect()
}

/// The name and the content of each part.
async fn parts(request: &Request<Bytes>) -> Result<Vec<(String, Bytes)>> {
    let content_type = request
        .headers()
        .get("content-type")
        .context("no content type")?;
    let boundary = multer::parse_boundary(content_type.to_str()?)?;
    let body = stream::iter([anyhow::Ok(request.body().clone())]);
    let mut multipart = Multipart::new(body, boundary);
    let mut parts = Vec::new();
    while let Some(field) = multipart.next_field().await? {
        let name = field.name().unwrap_or_default().to_owned();
        parts.push((name, field.bytes().await?));
    }
    Ok(parts)
}

fn receipt(mut fields: Vec<impl Hash + Ord>) -> Reply {
    fields.sort();
    let mut hasher = DefaultHasher::new();
    fields.hash(&mut hasher);
    let body = json!({ "digest": format!("{:016x}", hasher.finish()) });
    Bytes::from(body.to_string()).into()
}

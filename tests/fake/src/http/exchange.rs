//! One request, from its arrival to its response or the lack of one.

use std::fmt;
use std::time::Instant;

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::{Request, Response};

use super::SharedState;
use super::answer::accepts_gzip;
use super::decision::{self, MAX_BODY_BYTES, Outcome};
use crate::api::Endpoint;

/// Ends the connection after `last_bytes`.
#[derive(Debug, Default)]
pub(super) struct HangUp {
    pub last_bytes: Vec<u8>,
}

impl fmt::Display for HangUp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the fake dropped the connection")
    }
}

impl std::error::Error for HangUp {}

pub(super) async fn run(
    shared: SharedState,
    request: Request<Incoming>,
) -> Result<Response<Full<Bytes>>, HangUp> {
    let arrived_at = Instant::now();
    let (head, body) = request.into_parts();
    let body = read(body).await.map_err(|_| HangUp::default())?;
    let request = Request::from_parts(head, body);

    let (number, mut outcome, latency, gzip, editor) = {
        let mut state = shared.lock();
        let outcome = decision::decide(&mut state, &request, arrived_at);
        let editor = state.editor.clone();
        (
            state.log.count(),
            outcome,
            state.latency,
            state.gzip,
            editor,
        )
    };
    // The lock is free by now, so the editor may call the fake.
    if let Outcome::Whole(answer) | Outcome::Cut(answer) = &mut outcome
        && let Some(editor) = &editor
    {
        let endpoint = Endpoint::find(request.method().as_str(), request.uri().path());
        answer.edit(endpoint.as_ref().ok().map(Endpoint::name), editor);
    }
    if let Outcome::Whole(answer) | Outcome::Cut(answer) = &mut outcome
        && gzip
        && accepts_gzip(request.headers())
    {
        answer.compress();
    }
    if !latency.is_zero() {
        tokio::time::sleep(latency.saturating_sub(arrived_at.elapsed())).await;
    }

    if let Outcome::Whole(answer) | Outcome::Cut(answer) = &outcome {
        shared.lock().log.set_status(number, answer.status.as_u16());
    }
    match outcome {
        Outcome::Whole(answer) => Ok(answer.into()),
        Outcome::Cut(answer) => Err(HangUp {
            last_bytes: answer.cut_in_half(),
        }),
        Outcome::Silence => Err(HangUp::default()),
    }
}

/// Keeps one byte past the limit and discards the rest, so that the client gets to read its 413.
async fn read(mut body: Incoming) -> hyper::Result<Bytes> {
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        let data = frame?.into_data().unwrap_or_default();
        let room = MAX_BODY_BYTES + 1 - bytes.len();
        bytes.extend_from_slice(&data[..data.len().min(room)]);
    }
    Ok(bytes.into())
}

//! One response of a [`Scripted`](super::Scripted) server, and how it goes wrong.

use std::io;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::json;

#[derive(Clone, Copy, Debug)]
pub enum Delivery {
    Whole,
    /// Sends nothing and keeps the connection open.
    Silent,
    /// Sends the head and half the body, and keeps the connection open.
    Stalled,
    /// Sends the head and half the body, and hangs up.
    Cut,
    /// Sends the head, then a space every few milliseconds, without end.
    Dripping,
    /// Sends the head, then the body again and again, without end.
    Endless,
}

#[derive(Clone)]
pub struct Reply {
    head: String,
    body: Vec<u8>,
    delivery: Delivery,
}

impl Reply {
    pub const REQUEST_ID: &str = "req_scripted";

    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        let head = format!("HTTP/1.1 {status} Scripted\r\nconnection: close\r\n");
        Self {
            head,
            body: body.into(),
            delivery: Delivery::Whole,
        }
    }

    pub fn json(status: u16, body: Value) -> Self {
        Self::new(status, body.to_string())
            .header("content-type", "application/json")
            .header("request-id", Self::REQUEST_ID)
    }

    pub fn ok(body: Value) -> Self {
        Self::json(200, body)
    }

    pub fn failure(status: u16) -> Self {
        Self::json(status, json::error("api_error", "scripted failure"))
    }

    /// A page of stores with these ids.
    pub fn page(ids: &[&str], next_page: Option<&str>) -> Self {
        let stores = Vec::from_iter(ids.iter().map(|id| json::store(id)));
        Self::ok(json!({ "data": stores, "next_page": next_page }))
    }

    pub fn last_page() -> Self {
        Self::page(&["last"], None)
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.head += &format!("{name}: {value}\r\n");
        self
    }

    pub fn delivered(self, delivery: Delivery) -> Self {
        Self { delivery, ..self }
    }

    /// Returns once it is sent or, if it has no end, once the client has hung up.
    pub(super) async fn send(
        &self,
        stream: &mut (impl AsyncRead + AsyncWrite + Unpin),
    ) -> io::Result<()> {
        let Self {
            head,
            body,
            delivery,
        } = self;
        let sized_head = format!("{head}content-length: {}\r\n\r\n", body.len()).into_bytes();
        let opening = match delivery {
            Delivery::Whole => [&sized_head, body.as_slice()].concat(),
            Delivery::Stalled | Delivery::Cut => [&sized_head, &body[..body.len() / 2]].concat(),
            Delivery::Dripping | Delivery::Endless => format!("{head}\r\n").into_bytes(),
            Delivery::Silent => Vec::new(),
        };
        stream.write_all(&opening).await?;
        match delivery {
            Delivery::Whole | Delivery::Cut => stream.shutdown().await,
            Delivery::Silent | Delivery::Stalled => stream.read_u8().await.map(drop),
            Delivery::Dripping => loop {
                stream.write_all(b" ").await?;
                tokio::time::sleep(Duration::from_millis(5)).await;
            },
            Delivery::Endless => loop {
                stream.write_all(body).await?;
            },
        }
    }
}

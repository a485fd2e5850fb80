//! A server for replies that the fake does not give, such as pages with their keys in a chosen order.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use super::listener::Listener;

/// Gives the reply to a request. An error drops the connection, which fails the row.
pub type Responder = Box<dyn Fn(&Request<Bytes>) -> Result<Reply> + Send + Sync>;

pub struct Reply {
    pub body: Bytes,
    /// The value of its `link` header.
    pub link: Option<String>,
}

impl From<Bytes> for Reply {
    fn from(body: Bytes) -> Self {
        Self { body, link: None }
    }
}

pub struct Stub {
    pub url: String,
    shared: Arc<Shared>,
    _listener: Listener,
}

struct Shared {
    responder: Responder,
    request_count: AtomicUsize,
}

impl Stub {
    pub fn start(responder: Responder) -> Result<Self> {
        let shared = Arc::new(Shared {
            responder,
            request_count: AtomicUsize::new(0),
        });
        let for_connections = shared.clone();
        let listener = Listener::start(move |stream| serve(stream, for_connections.clone()))?;
        Ok(Self {
            url: format!("http://{}", listener.address),
            shared,
            _listener: listener,
        })
    }

    pub fn request_count(&self) -> usize {
        self.shared.request_count.load(Ordering::SeqCst)
    }
}

async fn serve(stream: TcpStream, shared: Arc<Shared>) -> Result<()> {
    stream.set_nodelay(true)?;
    let service = service_fn(|request| answer(&shared, request));
    let connection = http1::Builder::new().serve_connection(TokioIo::new(stream), service);
    Ok(connection.await?)
}

async fn answer(shared: &Shared, request: Request<Incoming>) -> Result<Response<Full<Bytes>>> {
    shared.request_count.fetch_add(1, Ordering::SeqCst);
    let (head, body) = request.into_parts();
    let request = Request::from_parts(head, body.collect().await?.to_bytes());
    let Reply { body, link } = (shared.responder)(&request)?;
    let content_type = if body.starts_with(b"event:") {
        "text/event-stream"
    } else {
        "application/json"
    };
    let mut response = Response::builder()
        .header("content-type", content_type)
        .header("request-id", "req_011CZkZaBF1tNoB5wlCeusgy");
    if let Some(link) = link {
        response = response.header("link", link);
    }
    Ok(response.body(Full::new(body))?)
}

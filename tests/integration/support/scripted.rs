//! A raw TCP server for the responses that the fake cannot give.

use std::collections::BTreeMap;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anthropic_memory_stores::Client;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, BufReader};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio_rustls::TlsAcceptor;

use super::{Reply, client_for};

#[derive(Clone, Debug)]
pub struct Request {
    /// The method and target, such as `GET /v1/memory_stores`.
    pub line: String,
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
    pub arrived_at: Instant,
}

struct Script {
    replies: Vec<Reply>,
    requests: Vec<Request>,
    open_connections: usize,
}

/// Gives its replies in order, one to a connection, and then repeats the last.
pub struct Scripted {
    address: SocketAddr,
    scheme: &'static str,
    script: Arc<Mutex<Script>>,
    runtime: Option<Runtime>,
}

impl Scripted {
    pub fn start(replies: impl Into<Vec<Reply>>) -> Self {
        Self::start_with(None, replies)
    }

    pub fn start_with(tls: Option<TlsAcceptor>, replies: impl Into<Vec<Reply>>) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let script = Script {
            replies: replies.into(),
            requests: Vec::new(),
            open_connections: 0,
        };
        let script = Arc::new(Mutex::new(script));
        // With a runtime of its own it serves sync tests too, and adds no task to an async one.
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        runtime.spawn(accept(listener, tls, script.clone()));
        Self {
            address,
            scheme,
            script,
            runtime: Some(runtime),
        }
    }

    pub fn url(&self) -> String {
        format!("{}://{}", self.scheme, self.address)
    }

    pub fn client(&self) -> Client {
        client_for(&self.url())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.script.lock().unwrap().requests.clone()
    }

    pub fn request_count(&self) -> usize {
        self.script.lock().unwrap().requests.len()
    }

    pub fn open_connections(&self) -> usize {
        self.script.lock().unwrap().open_connections
    }
}

impl Drop for Scripted {
    fn drop(&mut self) {
        // A plain drop of a runtime panics in async code.
        self.runtime.take().unwrap().shutdown_background();
    }
}

async fn accept(
    listener: std::net::TcpListener,
    tls: Option<TlsAcceptor>,
    script: Arc<Mutex<Script>>,
) {
    let listener = TcpListener::from_std(listener).unwrap();
    while let Ok((stream, _)) = listener.accept().await {
        let (tls, script) = (tls.clone(), script.clone());
        script.lock().unwrap().open_connections += 1;
        tokio::spawn(async move {
            let outcome = match tls {
                Some(tls) => async { serve(tls.accept(stream).await?, &script).await }.await,
                None => serve(stream, &script).await,
            };
            script.lock().unwrap().open_connections -= 1;
            outcome
        });
    }
}

async fn serve(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    script: &Mutex<Script>,
) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let request = read_request(&mut stream).await?;
    let reply = {
        let Script {
            replies, requests, ..
        } = &mut *script.lock().unwrap();
        requests.push(request);
        replies[requests.len().min(replies.len()) - 1].clone()
    };
    reply.send(&mut stream).await
}

async fn read_request(stream: &mut BufReader<impl AsyncRead + Unpin>) -> io::Result<Request> {
    let mut lines = stream.lines();
    let line = lines
        .next_line()
        .await?
        .ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut headers = BTreeMap::new();
    while let Some((name, value)) = lines
        .next_line()
        .await?
        .unwrap_or_default()
        .split_once(": ")
    {
        headers.insert(name.to_ascii_lowercase(), value.to_owned());
    }
    let mut body = vec![
        0;
        headers
            .get("content-length")
            .map_or(0, |n| n.parse().unwrap())
    ];
    stream.read_exact(&mut body).await?;
    Ok(Request {
        line: line.replace(" HTTP/1.1", ""),
        headers,
        body,
        arrived_at: Instant::now(),
    })
}

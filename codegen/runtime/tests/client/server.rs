//! A loopback HTTP server with a handler for each test.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use futures_util::Stream;
use futures_util::stream::StreamExt;
use http::request::Parts;
use http_body::Frame;
use http_body_util::StreamBody;
use hyper::body::Incoming;
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use reqwest::Body;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use crate::{Client, ClientBuilder};

pub type Request = http::Request<Incoming>;
pub type Response = http::Response<Body>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Http1,
    Http2,
}

/// It has its own runtime, so it serves blocking tests and adds no task to async ones.
pub struct Server {
    pub url: String,
    protocol: Protocol,
    requests: Arc<Mutex<Vec<Parts>>>,
    runtime: Option<Runtime>,
}

impl Server {
    /// `handler` gets the index of each request, and the request.
    pub fn start<F>(handler: impl Fn(usize, Request) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Response> + Send + 'static,
    {
        Self::start_with(Protocol::Http1, handler)
    }

    pub fn start_with<F>(
        protocol: Protocol,
        handler: impl Fn(usize, Request) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Response> + Send + 'static,
    {
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (log, handler) = (requests.clone(), Arc::new(handler));
        let service = service_fn(move |request: Request| {
            let (parts, body) = request.into_parts();
            let mut log = log.lock().unwrap();
            log.push(parts.clone());
            let response = handler(log.len() - 1, Request::from_parts(parts, body));
            async { Ok::<_, Infallible>(response.await) }
        });
        runtime.spawn(async move {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((stream, _)) = listener.accept().await {
                let (io, service) = (TokioIo::new(stream), service.clone());
                tokio::spawn(async move {
                    match protocol {
                        Protocol::Http1 => {
                            http1::Builder::new().serve_connection(io, service).await
                        }
                        Protocol::Http2 => {
                            http2::Builder::new(TokioExecutor::new())
                                .initial_stream_window_size(65_535)
                                .max_concurrent_streams(1)
                                .serve_connection(io, service)
                                .await
                        }
                    }
                });
            }
        });
        Self {
            url,
            protocol,
            requests,
            runtime: Some(runtime),
        }
    }

    /// Returns a client builder with a short backoff.
    pub fn builder(&self) -> ClientBuilder {
        let backoff = std::time::Duration::from_millis(1);
        let mut builder = Client::builder(&self.url).backoff(backoff, backoff);
        if self.protocol == Protocol::Http2 {
            let options = builder.inner.connect_options_mut();
            options.add_builder_hook(reqwest::ClientBuilder::http2_prior_knowledge);
        }
        builder
    }

    pub fn client(&self) -> Client {
        self.builder().build().unwrap()
    }

    pub fn requests(&self) -> Vec<Parts> {
        self.requests.lock().unwrap().clone()
    }

    /// Returns the header `name` of each request, or "" where it is missing.
    pub fn list_header(&self, name: &str) -> Vec<String> {
        let get_value =
            |request: &Parts| Some(request.headers.get(name)?.to_str().ok()?.to_owned());
        Vec::from_iter(
            self.requests()
                .iter()
                .map(|it| get_value(it).unwrap_or_default()),
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Dropping a runtime panics in async code.
        self.runtime.take().unwrap().shutdown_background();
    }
}

pub fn respond(status: u16, headers: &[(&str, &str)], body: impl Into<Body>) -> Response {
    let mut response = http::Response::builder().status(status);
    for (name, value) in headers {
        response = response.header(*name, *value);
    }
    response.body(body.into()).unwrap()
}

pub fn respond_ok() -> Response {
    respond(200, &[], "{}")
}

pub fn stream_body(chunks: impl Stream<Item = &'static str> + Send + Sync + 'static) -> Body {
    let frames = chunks.map(|chunk| Ok::<_, Infallible>(Frame::data(Bytes::from(chunk))));
    Body::wrap(StreamBody::new(frames))
}

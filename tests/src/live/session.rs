//! The two ways to the server: through the client, and as plain HTTP. Every reply is inspected.

use std::any::type_name;
use std::net::IpAddr;
use std::time::Duration;

use anthropic_memory_stores::reqwest::{self, Method, RequestBuilder, Url, redirect};
use anthropic_memory_stores::serde_json::{self, Value};
use anthropic_memory_stores::types::ErrorResponse;
use anthropic_memory_stores::{Client, Error, ErrorKind};
use serde::de::DeserializeOwned;

use super::inspect::Inspect;
use super::report::{Report, decode_failure};
use super::{Access, Target};

pub const BETA: &str = "agent-memory-2026-07-22";
const VERSION: &str = "2026-10-21";
const TIMEOUT: Duration = Duration::from_secs(120);
const ATTEMPTS: u32 = 3;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Session {
    pub client: Client,
    pub report: Report,
    pub target: Target,
    http: reqwest::Client,
}

/// The reply to a plain request.
#[derive(Default)]
pub struct Answer {
    /// `None` if no reply came.
    pub status: Option<u16>,
    /// Null if the body is not JSON.
    pub json: Value,
}

impl Answer {
    /// The status, as the report gives it.
    pub fn outcome(&self) -> String {
        match self.status {
            Some(status) => status.to_string(),
            None => "no reply".to_owned(),
        }
    }

    /// What a success shows, or else the status.
    pub fn shows(&self, describe: impl FnOnce(&Value) -> String) -> String {
        match self.status {
            Some(200) => describe(&self.json),
            _ => self.outcome(),
        }
    }

    /// The items of a page.
    pub fn items(&self) -> &[Value] {
        self.json["data"].as_array().map_or(&[], Vec::as_slice)
    }
}

impl Session {
    pub fn new(target: Target, access: Access) -> Result<Self, Box<dyn std::error::Error>> {
        // Without `with_env`, no other key or server can come in from the environment.
        let client = Client::builder()
            .base_url(&target.base_url)
            .api_key(&target.key)
            .set_workspace_id(target.workspace.as_ref())
            .build()?;
        // A redirect or a proxy would take the key elsewhere.
        let mut http = reqwest::Client::builder()
            .redirect(redirect::Policy::none())
            .timeout(TIMEOUT);
        if is_loopback(&Url::parse(&target.base_url)?) {
            http = http.no_proxy();
        }
        Ok(Self {
            client,
            report: Report::new(access, &target.key),
            http: http.build()?,
            target,
        })
    }

    /// Makes a call that should succeed.
    pub async fn call<T: Inspect>(
        &mut self,
        operation: &'static str,
        call: impl IntoFuture<Output = Result<T, Error>>,
    ) -> Option<T> {
        let result = call.await;
        self.record(operation, result)
    }

    pub fn record<T: Inspect>(
        &mut self,
        operation: &'static str,
        result: Result<T, Error>,
    ) -> Option<T> {
        let error = match result {
            Ok(reply) => {
                reply.report_unknowns(&mut self.report);
                self.report.success(operation);
                return Some(reply);
            }
            Err(error) => error,
        };
        if let Some(body) = error.body() {
            body.report_unknowns(&mut self.report);
        }
        let finding = match (error.kind(), error.status()) {
            (ErrorKind::Decode, _) => decode_failure(&error.to_string()),
            (_, Some(status)) if !status.is_success() => format!("fails with {}", status.as_u16()),
            (kind, _) => format!("fails with an error of the kind `{kind:?}`"),
        };
        self.report.failure(operation, &finding);
        None
    }

    /// A request to a path under `/v1/memory_stores`, with the key and the version but no other header.
    pub fn bare(&self, method: Method, path: &str) -> RequestBuilder {
        let base_url = self.target.base_url.trim().trim_end_matches('/');
        self.http
            .request(method, format!("{base_url}/v1/memory_stores{path}"))
            .bearer_auth(&self.target.key)
            .header("anthropic-version", VERSION)
    }

    /// The same, in the workspace and with the betas that are given.
    pub fn with_betas(&self, method: Method, path: &str, betas: &str) -> RequestBuilder {
        let request = self.bare(method, path).header("anthropic-beta", betas);
        match &self.target.workspace {
            Some(workspace) => request.header("anthropic-workspace-id", workspace),
            None => request,
        }
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.with_betas(Method::GET, path, BETA)
    }

    pub fn delete(&self, path: &str) -> RequestBuilder {
        self.with_betas(Method::DELETE, path, BETA)
    }

    pub fn post_nothing(&self, path: &str) -> RequestBuilder {
        let request = self.with_betas(Method::POST, path, BETA);
        request.header("content-length", 0)
    }

    pub fn post(&self, path: &str, body: Value) -> RequestBuilder {
        self.with_betas(Method::POST, path, BETA)
            .header("content-type", "application/json")
            .body(body.to_string())
    }

    /// Sends a request whose success is a `T`.
    pub async fn send<T: Inspect + DeserializeOwned>(&mut self, request: RequestBuilder) -> Answer {
        let Some(response) = send_patiently(request).await else {
            return Answer::default();
        };
        let status = response.status();
        let Ok(body) = response.bytes().await else {
            return Answer::default();
        };
        if status.is_success() {
            self.inspect::<T>(&body);
        } else {
            self.inspect::<ErrorResponse>(&body);
        }
        Answer {
            status: Some(status.as_u16()),
            json: serde_json::from_slice(&body).unwrap_or_default(),
        }
    }

    /// Checks that a request, whose success would be a `T`, gets this status.
    pub async fn expect<T: Inspect + DeserializeOwned>(
        &mut self,
        check: &str,
        status: u16,
        request: RequestBuilder,
    ) {
        let found = self.send::<T>(request).await.outcome();
        self.report.compare(check, &status.to_string(), &found);
    }

    fn inspect<T: Inspect + DeserializeOwned>(&mut self, body: &[u8]) {
        match serde_json::from_slice::<T>(body) {
            Ok(reply) => reply.report_unknowns(&mut self.report),
            Err(error) => {
                let model = type_name::<T>().rsplit("::").next().unwrap_or_default();
                let finding = decode_failure(&error.to_string());
                self.report.difference(&format!("`{model}`"), &finding);
            }
        }
    }
}

/// Tries again while the server is busy, which is no answer to the question that the request asks.
async fn send_patiently(request: RequestBuilder) -> Option<reqwest::Response> {
    for _ in 1..ATTEMPTS {
        let mut wait = Duration::from_millis(500);
        if let Ok(response) = request.try_clone()?.send().await {
            if response.status() != 429 && !response.status().is_server_error() {
                return Some(response);
            }
            wait = retry_after(&response).unwrap_or(wait);
        }
        tokio::time::sleep(wait.min(LONGEST_WAIT)).await;
    }
    request.send().await.ok()
}

fn retry_after(response: &reqwest::Response) -> Option<Duration> {
    let seconds = response.headers().get("retry-after")?.to_str().ok()?;
    Some(Duration::from_secs(seconds.parse().ok()?))
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

/// Text from the server as one segment of a path, or one value in a query.
pub fn escape(text: impl AsRef<str>) -> String {
    percent_encoding::utf8_percent_encode(text.as_ref(), UNSAFE).to_string()
}

const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'_');

use std::ops::Deref;

use anthropic_memory_stores_fake::{Fake, NewStore};
use chrono::{DateTime, Utc};
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::HeaderMap;
use serde_json::Value;

pub const BETA: &str = "agent-memory-2026-07-22";
pub const OLD_BETA: &str = "managed-agents-2026-04-01";
pub const HEADERS: [(&str, &str); 3] = [
    ("x-api-key", Fake::API_KEY),
    ("anthropic-version", "2026-10-21"),
    ("anthropic-beta", BETA),
];

/// A fake with its clock stopped, and a client for it. Targets follow `/v1/memory_stores`.
pub struct Api {
    fake: Fake,
    client: Client,
}

impl Deref for Api {
    type Target = Fake;

    fn deref(&self) -> &Fake {
        &self.fake
    }
}

impl Api {
    pub fn start() -> Self {
        let fake = Fake::start().unwrap();
        fake.set_time(time("2026-03-15T10:00:00Z"));
        Self {
            fake,
            client: client(),
        }
    }

    /// Also returns the id of a new store.
    pub fn with_store() -> (Self, String) {
        let api = Self::start();
        let store = api.add_store(NewStore::new("Notes"));
        (api, store)
    }

    pub fn with_headers(
        &self,
        method: &str,
        target: &str,
        with: &[(&str, &str)],
    ) -> RequestBuilder {
        let url = format!("{}/v1/memory_stores{target}", self.url());
        let mut request = self.client.request(method.parse().unwrap(), url);
        for (name, value) in with {
            request = request.header(*name, *value);
        }
        request
    }

    /// With another credential, and perhaps a workspace header.
    pub fn request_as(
        &self,
        secret: &str,
        workspace: Option<&str>,
        method: &str,
        target: &str,
    ) -> RequestBuilder {
        let request = self
            .with_headers(method, target, &HEADERS[1..])
            .bearer_auth(secret);
        match workspace {
            Some(id) => request.header("anthropic-workspace-id", id),
            None => request,
        }
    }

    pub fn request(&self, method: &str, target: &str) -> RequestBuilder {
        self.with_headers(method, target, &HEADERS)
    }

    pub fn json_request(&self, target: &str, body: impl ToString) -> RequestBuilder {
        self.request("POST", target)
            .header("content-type", "application/json")
            .body(body.to_string())
    }

    pub fn call(&self, method: &str, target: &str) -> Reply {
        send(self.request(method, target))
    }

    pub fn get(&self, target: &str) -> Reply {
        self.call("GET", target)
    }

    pub fn post(&self, target: &str, body: Value) -> Reply {
        send(self.json_request(target, body))
    }

    /// One field of every item of every page. The target must have a query.
    pub fn list(&self, target: &str, field: &str) -> Vec<String> {
        let mut page = self.get(target);
        let mut values = page.column(field);
        while let Some(cursor) = page.cursor() {
            page = self.get(&format!("{target}&page={cursor}"));
            values.extend(page.column(field));
        }
        values
    }
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Value,
}

impl Reply {
    #[track_caller]
    pub fn ok(&self) -> &Value {
        assert_eq!(self.status, 200, "{}", self.body);
        &self.body
    }

    #[track_caller]
    pub fn text(&self, field: &str) -> String {
        self.ok()[field].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn column(&self, field: &str) -> Vec<String> {
        let items = self.ok()["data"].as_array().unwrap();
        items
            .iter()
            .map(|item| item[field].as_str().unwrap().to_owned())
            .collect()
    }

    /// Escaped for a query.
    pub fn cursor(&self) -> Option<String> {
        Some(self.body["next_page"].as_str()?.replace('=', "%3D"))
    }

    pub fn error(&self) -> (u16, &str) {
        (
            self.status,
            self.body["error"]["type"].as_str().unwrap_or_default(),
        )
    }

    #[track_caller]
    pub fn assert_invalid(&self, naming: &str) {
        assert_eq!(
            self.error(),
            (400, "invalid_request_error"),
            "{naming}: {}",
            self.body
        );
        let message = self.body["error"]["message"].as_str().unwrap();
        assert!(
            message.contains(naming),
            "`{message}` does not name `{naming}`"
        );
    }
}

pub fn client() -> Client {
    Client::builder().no_proxy().no_gzip().build().unwrap()
}

pub fn send(request: RequestBuilder) -> Reply {
    let response = request.send().unwrap();
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    Reply {
        status,
        headers,
        body: serde_json::from_slice(&response.bytes().unwrap()).unwrap(),
    }
}

pub fn time(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

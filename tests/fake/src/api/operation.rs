//! The table of operations, and routing by it.

use percent_encoding::percent_decode_str;

use super::{Call, Reply, memories, stores, versions};
use crate::model::{Clock, Refusal, Result, Workspace};

type Handler = fn(&mut Workspace, &mut Clock, &Call) -> Reply;

pub(super) struct Operation {
    pub name: &'static str,
    method: &'static str,
    /// What follows `/v1/memory_stores`, with `*` for an id.
    path: &'static str,
    pub query: &'static [&'static str],
    /// The keys of the body, or none for an operation without one.
    pub body: &'static [&'static str],
    pub handler: Handler,
}

const TOKEN_PATH: &str = "/v1/oauth/token";
const STORE_FIELDS: &[&str] = &["name", "description", "metadata"];

static OPERATIONS: [Operation; 14] = [
    Operation::new("list_memory_stores", "GET", "", stores::list).query(stores::LIST_QUERY),
    Operation::new("create_memory_store", "POST", "", stores::create).body(STORE_FIELDS),
    Operation::new("get_memory_store", "GET", "/*", stores::get),
    Operation::new("update_memory_store", "POST", "/*", stores::update).body(STORE_FIELDS),
    Operation::new("delete_memory_store", "DELETE", "/*", stores::delete),
    Operation::new(
        "archive_memory_store",
        "POST",
        "/*/archive",
        stores::archive,
    ),
    Operation::new("list_memories", "GET", "/*/memories", memories::list)
        .query(memories::LIST_QUERY),
    Operation::new("create_memory", "POST", "/*/memories", memories::create)
        .query(&["view"])
        .body(&["path", "content"]),
    Operation::new("get_memory", "GET", "/*/memories/*", memories::get).query(&["view"]),
    Operation::new("update_memory", "POST", "/*/memories/*", memories::update)
        .query(&["view"])
        .body(&["path", "content", "precondition"]),
    Operation::new("delete_memory", "DELETE", "/*/memories/*", memories::delete)
        .query(&["expected_content_sha256"]),
    Operation::new(
        "list_memory_versions",
        "GET",
        "/*/memory_versions",
        versions::list,
    )
    .query(versions::LIST_QUERY),
    Operation::new(
        "get_memory_version",
        "GET",
        "/*/memory_versions/*",
        versions::get,
    )
    .query(&["view"]),
    Operation::new(
        "redact_memory_version",
        "POST",
        "/*/memory_versions/*/redact",
        versions::redact,
    ),
];

impl Operation {
    const fn new(
        name: &'static str,
        method: &'static str,
        path: &'static str,
        handler: Handler,
    ) -> Self {
        Self {
            name,
            method,
            path,
            query: &[],
            body: &[],
            handler,
        }
    }

    const fn query(self, query: &'static [&'static str]) -> Self {
        Self { query, ..self }
    }

    const fn body(self, body: &'static [&'static str]) -> Self {
        Self { body, ..self }
    }

    fn has_path(&self, segments: &[&str]) -> bool {
        let patterns: Vec<_> = self.path.split('/').collect();
        if patterns.len() != segments.len() {
            return false;
        }
        patterns
            .iter()
            .zip(segments)
            .all(|(pattern, segment)| match *pattern {
                "*" => !segment.is_empty(),
                _ => pattern == segment,
            })
    }
}

/// What a method and a path lead to.
pub(crate) enum Endpoint {
    Operation(Route),
    TokenExchange,
}

impl Endpoint {
    pub fn find(method: &str, path: &str) -> Result<Self> {
        match (method, path) {
            ("POST", TOKEN_PATH) => Ok(Self::TokenExchange),
            (_, TOKEN_PATH) => Err(wrong_method(method, path)),
            _ => Route::find(method, path).map(Self::Operation),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Operation(route) => route.operation.name,
            Self::TokenExchange => "exchange_token",
        }
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        let operations = OPERATIONS.iter().map(|operation| operation.name);
        operations.chain([Self::TokenExchange.name()])
    }
}

/// An operation with the ids from its path.
pub(crate) struct Route {
    pub(super) operation: &'static Operation,
    pub(super) store_id: String,
    pub(super) item_id: String,
}

impl Route {
    fn find(method: &str, path: &str) -> Result<Self> {
        let Some(rest) = path.strip_prefix("/v1/memory_stores") else {
            return Err(Refusal::not_found("path", path));
        };
        let segments: Vec<_> = rest.split('/').collect();
        let on_path: Vec<_> = OPERATIONS
            .iter()
            .filter(|known| known.has_path(&segments))
            .collect();
        if on_path.is_empty() {
            return Err(Refusal::not_found("path", path));
        }
        let Some(operation) = on_path.into_iter().find(|known| known.method == method) else {
            return Err(wrong_method(method, path));
        };
        let mut ids = operation
            .path
            .split('/')
            .zip(segments)
            .filter(|(pattern, _)| *pattern == "*")
            .map(|(_, segment)| percent_decode_str(segment).decode_utf8_lossy().into_owned());
        Ok(Self {
            operation,
            store_id: ids.next().unwrap_or_default(),
            item_id: ids.next().unwrap_or_default(),
        })
    }
}

fn wrong_method(method: &str, path: &str) -> Refusal {
    Refusal::new(405, format!("`{path}` does not allow {method}"))
}

//! Makes a typed call from an operation's name and arguments keyed by wire name.

use anthropic_memory_stores::types::Precondition;
use anthropic_memory_stores::{Client, Error};
use chrono::{DateTime, FixedOffset};
use serde_json::Value;

pub async fn send(client: &Client, operation: &str, args: &Value) -> Result<(), Error> {
    let required = |name: &str| text(&args[name]);
    let store = || required("memory_store_id");
    let memory = || required("memory_id");
    let version = || required("memory_version_id");

    // The builders share no trait, so only a macro can set what they have in common.
    macro_rules! send {
        ($call:expr $(, $name:literal => $setter:ident($read:expr))* $(,)?) => {{
            let mut call = $call;
            $(if let Some(value) = args.get($name) {
                call = call.$setter($read(value));
            })*
            for beta in args["anthropic-beta"].as_array().into_iter().flatten() {
                call = call.beta(text(beta));
            }
            if let Some(workspace) = args.get("anthropic-workspace-id") {
                call = call.workspace_id(text(workspace));
            }
            call.await.map(drop)
        }};
    }

    match operation {
        "list_memory_stores" => send!(
            client.list_memory_stores(),
            "created_at[gte]" => created_at_gte(time),
            "created_at[lte]" => created_at_lte(time),
            "include_archived" => include_archived(|value: &Value| value == true),
            "limit" => limit(number),
            "page" => page(text),
        ),
        "create_memory_store" => send!(client.create_memory_store(required("name"))),
        "get_memory_store" => send!(client.get_memory_store(store())),
        "update_memory_store" => send!(
            match args.get("description") {
                Some(Value::Null) => client.update_memory_store(store()).description_null(),
                Some(value) => client.update_memory_store(store()).description(text(value)),
                None => client.update_memory_store(store()),
            },
            "name" => name(text),
            "metadata" => metadata(patch),
        ),
        "delete_memory_store" => send!(client.delete_memory_store(store())),
        "archive_memory_store" => send!(client.archive_memory_store(store())),
        "list_memories" => send!(
            client.list_memories(store()),
            "depth" => depth(number),
            "limit" => limit(number),
            "page" => page(text),
            "path_prefix" => path_prefix(text),
            "view" => view(text),
        ),
        "create_memory" => send!(
            client.create_memory(store(), required("path"), required("content")),
            "view" => view(text),
        ),
        "get_memory" => send!(client.get_memory(store(), memory())),
        "update_memory" => send!(
            client.update_memory(store(), memory()),
            "content" => content(text),
            "precondition" => precondition(precondition),
            "view" => view(text),
        ),
        "delete_memory" => send!(
            client.delete_memory(store(), memory()),
            "expected_content_sha256" => expected_content_sha256(text),
        ),
        "list_memory_versions" => send!(
            client.list_memory_versions(store()),
            "api_key_id" => api_key_id(text),
            "created_at[gte]" => created_at_gte(time),
            "created_at[lte]" => created_at_lte(time),
            "limit" => limit(number),
            "memory_id" => memory_id(text),
            "operation" => operation(text),
            "page" => page(text),
            "service_account_id" => service_account_id(text),
            "session_id" => session_id(text),
            "view" => view(text),
        ),
        "get_memory_version" => send!(client.get_memory_version(store(), version())),
        "redact_memory_version" => send!(client.redact_memory_version(store(), version())),
        other => panic!("no operation is called {other}"),
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn number(value: &Value) -> i32 {
    value.as_i64().unwrap().try_into().unwrap()
}

fn time(value: &Value) -> DateTime<FixedOffset> {
    text(value).parse().unwrap()
}

fn patch(value: &Value) -> Vec<(&String, Option<&str>)> {
    value
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| (key, value.as_str()))
        .collect()
}

fn precondition(value: &Value) -> Precondition {
    Precondition::content_sha256(text(&value["content_sha256"]))
}

use std::time::Duration;

use anthropic_memory_stores_fake::{Author, Fake};
use serde_json::{Value, json};

use crate::support::Api;

#[test]
fn history_outlives_a_memory_and_can_be_filtered() {
    let (api, store) = Api::with_store();
    let id = api.add_memory(&store, "/a", "one").unwrap();
    api.add_memory(&store, "/other", "").unwrap();
    let memory = format!("/{store}/memories/{id}");
    api.advance(Duration::from_secs(1));
    api.post(&memory, json!({ "path": "/b" })).ok();
    api.post(&memory, json!({ "content": "one" })).ok();
    api.call("DELETE", &memory).ok();

    let list = |query: &str| {
        api.list(
            &format!("/{store}/memory_versions?limit=1&{query}"),
            "operation",
        )
    };
    assert_eq!(
        list(&format!("memory_id={id}")),
        ["deleted", "modified", "created"]
    );
    assert_eq!(list("operation=created"), ["created", "created"]);
    assert_eq!(
        list(&format!("operation=created&memory_id={id}")),
        ["created"]
    );
    assert_eq!(
        list("created_at[gte]=2026-03-15T10:00:01Z"),
        ["deleted", "modified"]
    );
    assert_eq!(list(&format!("api_key_id={}", Fake::API_KEY_ID)).len(), 4);
    for filter in [
        "memory_id",
        "api_key_id",
        "session_id",
        "service_account_id",
    ] {
        assert!(list(&format!("{filter}=other")).is_empty(), "{filter}");
    }
    api.get(&format!("/{store}/memory_versions?operation=renamed"))
        .assert_invalid("operation");

    let page = api.get(&format!("/{store}/memory_versions?view=full"));
    let (deletion, rename) = (&page.ok()["data"][0], &page.ok()["data"][1]);
    assert_eq!([&deletion["path"], &rename["content"]], ["/b", "one"]);
    for field in ["content", "content_sha256", "content_size_bytes"] {
        assert_eq!(deletion.get(field), Some(&Value::Null), "{field}");
    }
}

#[test]
fn redaction_erases_a_version_once_it_is_not_current() {
    let (api, store) = Api::with_store();
    let memory = format!(
        "/{store}/memories/{}",
        api.add_memory(&store, "/a", "secret").unwrap()
    );
    let version = format!(
        "/{store}/memory_versions/{}",
        api.get(&memory).text("memory_version_id")
    );
    let redact = || api.call("POST", &format!("{version}/redact"));
    redact().assert_invalid("current version");
    api.post(&memory, json!({ "path": "/b" })).ok();
    assert_eq!(api.get(&version).text("content"), "secret");

    let redacted = redact();
    for field in ["content", "path", "content_sha256", "content_size_bytes"] {
        assert_eq!(redacted.ok().get(field), Some(&Value::Null), "{field}");
    }
    let actor = json!({ "type": "api_actor", "api_key_id": Fake::API_KEY_ID });
    assert_eq!(
        [&redacted.body["created_by"], &redacted.body["redacted_by"]],
        [&actor; 2]
    );
    assert_eq!(redacted.text("redacted_at"), "2026-03-15T10:00:00Z");
    api.advance(Duration::from_secs(1));
    assert_eq!(redact().ok(), redacted.ok());
    assert_eq!(api.get(&version).ok(), redacted.ok());
    assert_eq!(api.get(&memory).text("content"), "secret");
}

#[test]
fn seeded_authors_are_shown_and_can_be_filtered_on() {
    let (api, store) = Api::with_store();
    let session = Author::Session("sesn_1".into());
    let id = api.add_memory_by(&session, &store, "/a", "0").unwrap();
    let editors = [
        Author::ApiKey("apikey_1".into()),
        Author::User("user_1".into()),
        Author::ServiceAccount("svac_1".into()),
        Author::Unknown,
    ];
    for editor in &editors {
        api.update_memory_by(editor, &store, &id, &format!("{editor:?}"))
            .unwrap();
    }
    api.delete_memory_by(&session, &store, &id).unwrap();

    let versions = api.versions(&store).unwrap();
    let authors = Vec::from_iter(versions.iter().map(|version| &version["created_by"]));
    assert_eq!(
        json!(authors),
        json!([
            { "type": "session_actor", "session_id": "sesn_1" },
            null,
            { "type": "service_account_actor", "service_account_id": "svac_1" },
            { "type": "user_actor", "user_id": "user_1" },
            { "type": "api_actor", "api_key_id": "apikey_1" },
            { "type": "session_actor", "session_id": "sesn_1" },
        ])
    );
    let list = |query| {
        api.list(
            &format!("/{store}/memory_versions?limit=1&{query}"),
            "operation",
        )
    };
    assert_eq!(list("session_id=sesn_1"), ["deleted", "created"]);
    assert_eq!(list("session_id=sesn_1&operation=created"), ["created"]);
    assert_eq!(list("api_key_id=apikey_1"), ["modified"]);
    assert_eq!(list("service_account_id=svac_1"), ["modified"]);
    assert!(list("session_id=sesn_1&api_key_id=apikey_1").is_empty());
    assert!(list("session_id=svac_1").is_empty());
}

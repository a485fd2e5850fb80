//! The fake's doubts that need a write. Every request goes to the run's own store.

use anthropic_memory_stores::serde_json::{self, json};
use anthropic_memory_stores::types::{
    DeletedMemory, Memory, MemoryPage, MemoryStore, MemoryStoreId, MemoryVersion, MemoryVersionId,
};

use super::session::{Session, escape};

const MAX_DESCRIPTION: usize = 1024;
const MAX_CONTENT_BYTES: usize = 102_400;
const MAX_BODY_BYTES: usize = 32 << 20;

pub async fn of_store(session: &mut Session, store: &MemoryStoreId) {
    let path = format!("/{}", escape(store));
    // A crab is one code point and two UTF-16 units. An `e` with an accent after it is two code points.
    let at_limit = "🦀".repeat(MAX_DESCRIPTION);
    let past_limit = "e\u{301}".repeat(MAX_DESCRIPTION / 2) + "e";
    for (check, status, body) in [
        ("An empty update of a store", 400, json!({})),
        (
            "Null for `name` in the update of a store",
            400,
            json!({"name": null}),
        ),
        (
            "Null for `metadata` in the update of a store",
            400,
            json!({"metadata": null}),
        ),
        (
            "An unknown body key",
            400,
            json!({"description": "Set.", "no_such_key": 1}),
        ),
        (
            "As many code points as a limit in \"characters\"",
            200,
            json!({"description": at_limit}),
        ),
        (
            "One code point more than a limit in \"characters\"",
            400,
            json!({"description": past_limit}),
        ),
    ] {
        let request = session.post(&path, body);
        session.expect::<MemoryStore>(check, status, request).await;
    }

    let request = session.post(&path, json!({"description": null}));
    let answer = session.send::<MemoryStore>(request).await;
    let found = answer.shows(|store| match store["description"].as_str() {
        None | Some("") => "clears it".to_owned(),
        Some(_) => "keeps it".to_owned(),
    });
    let check = "Null for `description` in the update of a store";
    session.report.compare(check, "clears it", &found);
}

pub async fn of_memories(session: &mut Session, store: &MemoryStoreId, memory: &Memory) {
    let memories = format!("/{}/memories", escape(store));
    let request = session.get(&format!("{memories}?path_prefix=%2Fa+b%2F"));
    let page = session.send::<MemoryPage>(request).await;
    let is_space = !page.items().is_empty();
    let found = page.shows(|_| if is_space { "a space" } else { "a plus" }.to_owned());
    session.report.compare("`+` in a query", "a space", &found);

    for (check, status, content) in [
        ("Null for the `content` of a new memory", 400, json!(null)),
        (
            "Oversized content",
            400,
            json!("x".repeat(MAX_CONTENT_BYTES + 1)),
        ),
        (
            "A request body over 32 MiB",
            413,
            json!("x".repeat(MAX_BODY_BYTES)),
        ),
    ] {
        let body =
            json!({"path": format!("/refused/{:x}.md", fastrand::u32(..)), "content": content});
        let request = session.post(&memories, body);
        session.expect::<Memory>(check, status, request).await;
    }

    let version = version_path(store, &memory.memory_version_id);
    let request = session.post_nothing(&format!("{version}/redact"));
    let check = "Redacting a memory's current version";
    session.expect::<MemoryVersion>(check, 400, request).await;

    let path = memory_path(store, memory);
    of_updates(session, &path, memory).await;
    let request = session.delete(&format!("{path}?expected_content_sha256=not-a-hash"));
    let check = "A malformed `expected_content_sha256`";
    session.expect::<DeletedMemory>(check, 400, request).await;
}

async fn of_updates(session: &mut Session, path: &str, memory: &Memory) {
    for (check, body, field, kept) in [
        (
            "Null for `content` in the update of a memory",
            json!({"content": null, "path": memory.path}),
            "content_sha256",
            &memory.content_sha256,
        ),
        (
            "Null for `path` in the update of a memory",
            json!({"content": "Other text.", "path": null}),
            "path",
            &memory.path,
        ),
    ] {
        let answer = session.send::<Memory>(session.post(path, body)).await;
        let is_kept = answer.json[field] == **kept;
        let found = answer.shows(|_| if is_kept { "keeps it" } else { "changes it" }.to_owned());
        session.report.compare(check, "keeps it", &found);
    }

    let no_hash = json!({"type": "content_sha256"});
    let null_hash = json!({"type": "content_sha256", "content_sha256": null});
    for (check, body) in [
        (
            "An update of a memory with neither `content` nor `path`",
            json!({}),
        ),
        (
            "A precondition whose hash is absent",
            json!({"content": "A", "precondition": no_hash}),
        ),
        (
            "A precondition whose hash is null",
            json!({"content": "B", "precondition": null_hash}),
        ),
    ] {
        let request = session.post(path, body);
        session.expect::<Memory>(check, 400, request).await;
    }
}

pub async fn of_redacted(session: &mut Session, store: &MemoryStoreId, version: &MemoryVersion) {
    let request = session.post_nothing(&format!("{}/redact", version_path(store, &version.id)));
    let answer = session.send::<MemoryVersion>(request).await;
    let expected = "returns the version as it is";
    let found =
        answer.shows(
            |again| match serde_json::from_value::<MemoryVersion>(again.clone()) {
                Ok(again) if again.redacted_at == version.redacted_at => expected.to_owned(),
                _ => "changes the version".to_owned(),
            },
        );
    session
        .report
        .compare("A second redaction", expected, &found);
}

/// A server that takes this request archives the store, so it comes last.
pub async fn of_archiving(session: &mut Session, store: &MemoryStoreId) {
    let request = session.post(&format!("/{}/archive", escape(store)), json!({}));
    let check = "A body on an operation that takes none";
    session.expect::<MemoryStore>(check, 400, request).await;
}

pub async fn of_archived(session: &mut Session, store: &MemoryStoreId, memory: &Memory) {
    let request = session.post(&memory_path(store, memory), json!({"content": "Too late."}));
    let check = "An update of a memory in an archived store";
    session.expect::<Memory>(check, 400, request).await;
}

fn memory_path(store: &MemoryStoreId, memory: &Memory) -> String {
    format!("/{}/memories/{}", escape(store), escape(&memory.id))
}

fn version_path(store: &MemoryStoreId, version: &MemoryVersionId) -> String {
    format!("/{}/memory_versions/{}", escape(store), escape(version))
}

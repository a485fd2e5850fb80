//! Response bodies that the fake would never send start from these.

use serde_json::{Value, json};

const TIME: &str = "2026-03-15T10:00:00Z";

pub fn store(id: &str) -> Value {
    json!({
        "type": "memory_store", "id": id, "name": "Notes", "description": "", "metadata": {},
        "created_at": TIME, "updated_at": TIME,
    })
}

pub fn memory() -> Value {
    json!({
        "type": "memory", "id": "mem_1", "memory_store_id": "memstore_1",
        "memory_version_id": "memver_1", "path": "/notes.md", "content_sha256": "0".repeat(64),
        "content_size_bytes": 4, "created_at": TIME, "updated_at": TIME,
    })
}

pub fn version() -> Value {
    json!({
        "type": "memory_version", "id": "memver_1", "memory_id": "mem_1",
        "memory_store_id": "memstore_1", "operation": "created", "created_at": TIME,
    })
}

pub fn error(kind: &str, message: &str) -> Value {
    json!({ "type": "error", "error": { "type": kind, "message": message } })
}

pub fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

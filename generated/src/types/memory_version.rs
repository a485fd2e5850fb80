// @generated src/types/memory_version.rs. Do not edit: change the spec and generate the crate again.

use chrono::{DateTime, Utc};
use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::{Actor, MemoryId, MemoryOperation, MemoryStoreId, MemoryVersionId};

/// A memory as one change left it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MemoryVersion {
    /// Always `memory_version`.
    pub type_: Tag,

    /// Identifies a version of a memory.
    pub id: MemoryVersionId,

    /// Identifies a memory, whatever its path becomes.
    pub memory_id: MemoryId,

    /// Identifies a store.
    pub memory_store_id: MemoryStoreId,

    /// The kind of change that made a version. A move counts as `modified`.
    pub operation: MemoryOperation,

    /// When the change was made.
    pub created_at: DateTime<Utc>,

    /// The memory's path at the time, unless redacted.
    pub path: Option<String>,

    /// The text, in the `full` view only. A deletion or a redacted version has none.
    pub content: Option<String>,

    /// The hash of the text. A deletion or a redacted version has none.
    pub content_sha256: Option<String>,

    /// The length of the text as UTF-8. A deletion or a redacted version has none.
    pub content_size_bytes: Option<i32>,

    /// Who made the change, if known.
    pub created_by: Option<Actor>,

    /// When it was redacted. Look here to tell whether it was.
    pub redacted_at: Option<DateTime<Utc>>,

    /// Who redacted it, if anyone did.
    pub redacted_by: Option<Actor>,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for MemoryVersion {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("memory_version"),
            id: Default::default(),
            memory_id: Default::default(),
            memory_store_id: Default::default(),
            operation: Default::default(),
            created_at: Default::default(),
            path: Default::default(),
            content: Default::default(),
            content_sha256: Default::default(),
            content_size_bytes: Default::default(),
            created_by: Default::default(),
            redacted_at: Default::default(),
            redacted_by: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for MemoryVersion {
    const REQUIRED: &'static [&'static str] = &[
        "type",
        "id",
        "memory_id",
        "memory_store_id",
        "operation",
        "created_at",
    ];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "id" => value.required(1).read(&mut self.id),
            "memory_id" => value.required(2).read(&mut self.memory_id),
            "memory_store_id" => value.required(3).read(&mut self.memory_store_id),
            "operation" => value.required(4).read(&mut self.operation),
            "created_at" => value.required(5).read_times(&mut self.created_at),
            "path" => value.read(&mut self.path),
            "content" => value.read(&mut self.content),
            "content_sha256" => value.read(&mut self.content_sha256),
            "content_size_bytes" => value.read(&mut self.content_size_bytes),
            "created_by" => value.read(&mut self.created_by),
            "redacted_at" => value.read_times(&mut self.redacted_at),
            "redacted_by" => value.read(&mut self.redacted_by),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(MemoryVersion);

impl Serialize for MemoryVersion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("id", &self.id);
        fields.write("memory_id", &self.memory_id);
        fields.write("memory_store_id", &self.memory_store_id);
        fields.write("operation", &self.operation);
        fields.write("created_at", &self.created_at);
        fields.write_some("path", &self.path);
        fields.write_some("content", &self.content);
        fields.write_some("content_sha256", &self.content_sha256);
        fields.write_some("content_size_bytes", &self.content_size_bytes);
        fields.write_some("created_by", &self.created_by);
        fields.write_some("redacted_at", &self.redacted_at);
        fields.write_some("redacted_by", &self.redacted_by);
        fields.end(&self.extra)
    }
}

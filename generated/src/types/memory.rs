// @generated src/types/memory.rs. Do not edit: change the spec and generate the crate again.

use chrono::{DateTime, Utc};
use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::{MemoryId, MemoryStoreId, MemoryVersionId};

/// One text file in a store.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Memory {
    /// Always `memory`.
    pub type_: Tag,

    /// Identifies a memory, whatever its path becomes.
    pub id: MemoryId,

    /// Identifies a store.
    pub memory_store_id: MemoryStoreId,

    /// Its current version.
    pub memory_version_id: MemoryVersionId,

    /// Where it lives. No other memory in the store has this path.
    pub path: String,

    /// Its text, in the `full` view only.
    pub content: Option<String>,

    /// The SHA-256 of its text as UTF-8, in lower-case hex.
    pub content_sha256: String,

    /// The length of its text as UTF-8.
    pub content_size_bytes: i32,

    /// When it was created.
    pub created_at: DateTime<Utc>,

    /// When it last changed.
    pub updated_at: DateTime<Utc>,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for Memory {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("memory"),
            id: Default::default(),
            memory_store_id: Default::default(),
            memory_version_id: Default::default(),
            path: Default::default(),
            content: Default::default(),
            content_sha256: Default::default(),
            content_size_bytes: Default::default(),
            created_at: Default::default(),
            updated_at: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for Memory {
    const REQUIRED: &'static [&'static str] = &[
        "type",
        "id",
        "memory_store_id",
        "memory_version_id",
        "path",
        "content_sha256",
        "content_size_bytes",
        "created_at",
        "updated_at",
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
            "memory_store_id" => value.required(2).read(&mut self.memory_store_id),
            "memory_version_id" => value.required(3).read(&mut self.memory_version_id),
            "path" => value.required(4).read(&mut self.path),
            "content" => value.read(&mut self.content),
            "content_sha256" => value.required(5).read(&mut self.content_sha256),
            "content_size_bytes" => value.required(6).read(&mut self.content_size_bytes),
            "created_at" => value.required(7).read_times(&mut self.created_at),
            "updated_at" => value.required(8).read_times(&mut self.updated_at),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(Memory);

impl Serialize for Memory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("id", &self.id);
        fields.write("memory_store_id", &self.memory_store_id);
        fields.write("memory_version_id", &self.memory_version_id);
        fields.write("path", &self.path);
        fields.write_some("content", &self.content);
        fields.write("content_sha256", &self.content_sha256);
        fields.write("content_size_bytes", &self.content_size_bytes);
        fields.write("created_at", &self.created_at);
        fields.write("updated_at", &self.updated_at);
        fields.end(&self.extra)
    }
}

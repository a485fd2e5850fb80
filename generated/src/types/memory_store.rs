// @generated src/types/memory_store.rs. Do not edit: change the spec and generate the crate again.

use chrono::{DateTime, Utc};
use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::{StringMap, Tag};
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::MemoryStoreId;

/// A named collection of memories in one workspace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MemoryStore {
    /// Always `memory_store`.
    pub type_: Tag,

    /// Identifies a store.
    pub id: MemoryStoreId,

    /// A label for people. Several stores can share one.
    pub name: String,

    /// What the store is for, as the agent reads it.
    pub description: String,

    /// Your own tags, such as the end user whom the store serves.
    pub metadata: StringMap,

    /// When it was created.
    pub created_at: DateTime<Utc>,

    /// When it was last updated or archived. Writing a memory does not count.
    pub updated_at: DateTime<Utc>,

    /// When it was archived, if it was.
    pub archived_at: Option<DateTime<Utc>>,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for MemoryStore {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("memory_store"),
            id: Default::default(),
            name: Default::default(),
            description: Default::default(),
            metadata: Default::default(),
            created_at: Default::default(),
            updated_at: Default::default(),
            archived_at: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for MemoryStore {
    const REQUIRED: &'static [&'static str] = &[
        "type",
        "id",
        "name",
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
            "name" => value.required(2).read(&mut self.name),
            "description" => value.read_or_empty(&mut self.description),
            "metadata" => value.read_or_empty(&mut self.metadata),
            "created_at" => value.required(3).read_times(&mut self.created_at),
            "updated_at" => value.required(4).read_times(&mut self.updated_at),
            "archived_at" => value.read_times(&mut self.archived_at),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(MemoryStore);

impl Serialize for MemoryStore {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("id", &self.id);
        fields.write("name", &self.name);
        fields.write("description", &self.description);
        fields.write("metadata", &self.metadata);
        fields.write("created_at", &self.created_at);
        fields.write("updated_at", &self.updated_at);
        fields.write_some("archived_at", &self.archived_at);
        fields.end(&self.extra)
    }
}

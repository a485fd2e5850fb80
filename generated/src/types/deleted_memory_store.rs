// @generated src/types/deleted_memory_store.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::MemoryStoreId;

/// Confirms that a store was deleted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeletedMemoryStore {
    /// Always `memory_store_deleted`.
    pub type_: Tag,

    /// Identifies a store.
    pub id: MemoryStoreId,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for DeletedMemoryStore {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("memory_store_deleted"),
            id: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for DeletedMemoryStore {
    const REQUIRED: &'static [&'static str] = &["type", "id"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "id" => value.required(1).read(&mut self.id),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(DeletedMemoryStore);

impl Serialize for DeletedMemoryStore {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("id", &self.id);
        fields.end(&self.extra)
    }
}

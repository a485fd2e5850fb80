// @generated src/types/deleted_memory.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::MemoryId;

/// Confirms that a memory was deleted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeletedMemory {
    /// Always `memory_deleted`.
    pub type_: Tag,

    /// Identifies a memory, whatever its path becomes.
    pub id: MemoryId,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for DeletedMemory {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("memory_deleted"),
            id: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for DeletedMemory {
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

object_impls!(DeletedMemory);

impl Serialize for DeletedMemory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("id", &self.id);
        fields.end(&self.extra)
    }
}

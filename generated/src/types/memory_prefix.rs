// @generated src/types/memory_prefix.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};

/// A folder, which stands for all memories below it when `depth` is 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MemoryPrefix {
    /// Always `memory_prefix`.
    pub type_: Tag,

    /// Ends in a slash. Pass it as `path_prefix` to look inside.
    pub path: String,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for MemoryPrefix {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("memory_prefix"),
            path: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for MemoryPrefix {
    const REQUIRED: &'static [&'static str] = &["type", "path"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "path" => value.required(1).read(&mut self.path),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(MemoryPrefix);

impl Serialize for MemoryPrefix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("path", &self.path);
        fields.end(&self.extra)
    }
}

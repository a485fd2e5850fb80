// @generated src/types/path_conflict.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::{MemoryId, ProblemDetails};

/// Another memory has the wanted path, or one above or below it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathConflict {
    /// Always `memory_path_conflict_error`.
    pub type_: Tag,

    /// An explanation for people. Its wording may change, so do not match on it.
    pub message: String,

    /// The path of the memory in the way.
    pub conflicting_path: Option<String>,

    /// The memory in the way. If empty, the server could not tell which; try again.
    pub conflicting_memory_id: Option<MemoryId>,

    /// More about a failure, for programs.
    pub details: Option<ProblemDetails>,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for PathConflict {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("memory_path_conflict_error"),
            message: Default::default(),
            conflicting_path: Default::default(),
            conflicting_memory_id: Default::default(),
            details: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for PathConflict {
    const REQUIRED: &'static [&'static str] = &["type"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "message" => value.read_or_empty(&mut self.message),
            "conflicting_path" => value.read(&mut self.conflicting_path),
            "conflicting_memory_id" => value.read(&mut self.conflicting_memory_id),
            "details" => value.read(&mut self.details),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(PathConflict);

impl Serialize for PathConflict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("message", &self.message);
        fields.write_some("conflicting_path", &self.conflicting_path);
        fields.write_some("conflicting_memory_id", &self.conflicting_memory_id);
        fields.write_some("details", &self.details);
        fields.end(&self.extra)
    }
}

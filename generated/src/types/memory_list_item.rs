// @generated src/types/memory_list_item.rs. Do not edit: change the spec and generate the crate again.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::runtime::{Literal, NumberMode, Tagged, lenient, union};
use crate::types::{Memory, MemoryPrefix};

/// An entry in a listing of memories.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant)]
pub enum MemoryListItem {
    /// Its `type` is `memory`.
    Memory(Memory),

    /// Its `type` is `memory_prefix`.
    MemoryPrefix(MemoryPrefix),

    /// A variant that this version of the crate does not know, with all its JSON.
    Unknown(Value),
}

impl From<Memory> for MemoryListItem {
    fn from(value: Memory) -> Self {
        Self::Memory(value)
    }
}

impl From<MemoryPrefix> for MemoryListItem {
    fn from(value: MemoryPrefix) -> Self {
        Self::MemoryPrefix(value)
    }
}

impl<'de> Deserialize<'de> for MemoryListItem {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        union::tagged::read(deserializer)
    }
}

impl Serialize for MemoryListItem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Memory(value) if value.type_ == "memory" => {
                Serialize::serialize(value, serializer)
            }
            Self::Memory(value) => {
                union::retag::write(serializer, "type", "memory", value)
            }
            Self::MemoryPrefix(value) if value.type_ == "memory_prefix" => {
                Serialize::serialize(value, serializer)
            }
            Self::MemoryPrefix(value) => {
                union::retag::write(serializer, "type", "memory_prefix", value)
            }
            Self::Unknown(json) => union::write_untyped(json, serializer),
        }
    }
}

impl Tagged for MemoryListItem {
    const TAG: &'static str = "type";
    const NUMBER_MODE: NumberMode = NumberMode::Parsed;

    #[inline]
    fn read_variant<'de, D: Deserializer<'de>>(
        tag: Literal<'_>,
        object: D,
    ) -> Result<Self, D::Error> {
        match tag {
            Literal::String("memory") | Literal::String("Memory") => {
                lenient::read(object).map(Self::Memory)
            }
            Literal::String("memory_prefix") | Literal::String("MemoryPrefix") => {
                lenient::read(object).map(Self::MemoryPrefix)
            }
            Literal::String(_) => lenient::read(object).map(Self::Unknown),
            _ => union::tagged::reject_tag(tag),
        }
    }
}

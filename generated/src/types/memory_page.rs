// @generated src/types/memory_page.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::MemoryListItem;

/// One page of memories and folders.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MemoryPage {
    /// The entries. They are not always sorted by path.
    pub data: Vec<MemoryListItem>,

    /// The cursor of the next page. Only its absence marks the end; a short page does not.
    pub next_page: Option<String>,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Object for MemoryPage {
    const REQUIRED: &'static [&'static str] = &[];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "data" => value.read_or_empty(&mut self.data),
            "next_page" => value.read(&mut self.next_page),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(MemoryPage);

impl Serialize for MemoryPage {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("data", &self.data);
        fields.write_some("next_page", &self.next_page);
        fields.end(&self.extra)
    }
}

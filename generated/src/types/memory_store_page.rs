// @generated src/types/memory_store_page.rs. Do not edit: change the spec and generate the crate again.

use serde_json::{Map, Value};

use crate::runtime::{Page, field};
use crate::types::MemoryStore;

/// One page of stores.
#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
#[non_exhaustive]
pub struct MemoryStorePage {
    /// The stores, newest first.
    #[serde(default, deserialize_with = "field::null_as_empty")]
    pub data: Vec<MemoryStore>,

    /// The cursor of the next page. Only its absence marks the end; a short page does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_page: Option<String>,

    /// Any fields that this version of the crate does not know.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

#[doc(hidden)]
impl Page for MemoryStorePage {
    type Item = MemoryStore;
    const KEYS: [&'static str; 2] = ["data", "next_page"];

    fn parts(&mut self) -> (&mut Vec<Self::Item>, Option<&str>) {
        (&mut self.data, self.next_page.as_deref())
    }
}

// @generated src/types/memory_store_id.rs. Do not edit: change the spec and generate the crate again.

use crate::runtime::{IdString, id_impls};

/// Identifies a store.
#[derive(Clone, Debug, PartialOrd, Ord)]
pub struct MemoryStoreId(IdString);

id_impls!(MemoryStoreId);

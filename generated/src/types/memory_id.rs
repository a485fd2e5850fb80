// @generated src/types/memory_id.rs. Do not edit: change the spec and generate the crate again.

use crate::runtime::{IdString, id_impls};

/// Identifies a memory, whatever its path becomes.
#[derive(Clone, Debug, PartialOrd, Ord)]
pub struct MemoryId(IdString);

id_impls!(MemoryId);

// @generated src/types/memory_version_id.rs. Do not edit: change the spec and generate the crate again.

use crate::runtime::{IdString, id_impls};

/// Identifies a version of a memory.
#[derive(Clone, Debug, PartialOrd, Ord)]
pub struct MemoryVersionId(IdString);

id_impls!(MemoryVersionId);

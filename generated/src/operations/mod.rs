// @generated src/operations/mod.rs. Do not edit: change the spec and generate the crate again.

//! One builder for each operation. Get it from [`Client`](crate::Client), set its options, and await it.

mod archive_memory_store;
mod create_memory;
mod create_memory_store;
mod delete_memory;
mod delete_memory_store;
mod get_memory;
mod get_memory_store;
mod get_memory_version;
mod list_memories;
mod list_memory_stores;
mod list_memory_versions;
mod redact_memory_version;
mod update_memory;
mod update_memory_store;

pub use self::archive_memory_store::ArchiveMemoryStore;
pub use self::create_memory::CreateMemory;
pub use self::create_memory_store::CreateMemoryStore;
pub use self::delete_memory::DeleteMemory;
pub use self::delete_memory_store::DeleteMemoryStore;
pub use self::get_memory::GetMemory;
pub use self::get_memory_store::GetMemoryStore;
pub use self::get_memory_version::GetMemoryVersion;
pub use self::list_memories::ListMemories;
pub use self::list_memory_stores::ListMemoryStores;
pub use self::list_memory_versions::ListMemoryVersions;
pub use self::redact_memory_version::RedactMemoryVersion;
pub use self::update_memory::UpdateMemory;
pub use self::update_memory_store::UpdateMemoryStore;

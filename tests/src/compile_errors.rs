//! Mistakes that the compiler must catch.
//!
//! `compile_fail` passes on any error, so each case follows a twin that lacks only the mistake.

/// ```
/// # use anthropic_memory_stores::{Client, types::Memory};
/// # fn call(client: Client, memory: Memory) {
/// client.get_memory(&memory.memory_store_id, &memory.id);
/// # }
/// ```
///
/// ```compile_fail,E0277
/// # use anthropic_memory_stores::{Client, types::Memory};
/// # fn call(client: Client, memory: Memory) {
/// client.get_memory(&memory.id, &memory.memory_store_id);
/// # }
/// ```
struct SwappedStoreAndMemoryIds;

/// ```
/// # use anthropic_memory_stores::{Client, types::MemoryVersion};
/// # fn call(client: Client, version: MemoryVersion) {
/// client.redact_memory_version(version.memory_store_id, version.id);
/// # }
/// ```
///
/// ```compile_fail,E0277
/// # use anthropic_memory_stores::{Client, types::MemoryVersion};
/// # fn call(client: Client, version: MemoryVersion) {
/// client.redact_memory_version(version.memory_store_id, version.memory_id);
/// # }
/// ```
struct MemoryIdInPlaceOfVersionId;

/// ```
/// # fn call(client: anthropic_memory_stores::Client) {
/// client.create_memory("memstore_1", "/notes.md", "text");
/// # }
/// ```
///
/// ```compile_fail,E0061
/// # fn call(client: anthropic_memory_stores::Client) {
/// client.create_memory("memstore_1", "/notes.md");
/// # }
/// ```
struct MissingArgument;

/// ```
/// # use anthropic_memory_stores::types::MemoryPrefix;
/// # fn read(prefix: MemoryPrefix) {
/// let MemoryPrefix { type_, path, extra, .. } = prefix;
/// # }
/// ```
///
/// ```compile_fail,E0638
/// # use anthropic_memory_stores::types::MemoryPrefix;
/// # fn read(prefix: MemoryPrefix) {
/// let MemoryPrefix { type_, path, extra } = prefix;
/// # }
/// ```
struct PatternThatANewFieldWouldBreak;

//! Tracks the memory use and the error path of the response that this thread is decoding.
//!
//! serde cannot pass state from one `Deserialize` impl to the next, so the state is thread-local.
//! Outside `with_memory_limit`, as in a user's own `serde_json::from_str`, there is no limit and no path.

use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::Error;

/// The size of the smallest heap allocation, which any entry of an array or a map may own.
const MIN_ALLOCATION_BYTES: usize = 32;

/// The number of entries in a node of the standard library's `BTreeMap`.
const BTREE_NODE_CAPACITY: usize = 11;

thread_local! {
    /// It stays at zero once it gets there, even if a union then tries another member.
    static REMAINING_BYTES: Cell<u64> = const { Cell::new(u64::MAX) };
    static ERROR_PATH: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The error of [`with_memory_limit`].
pub(crate) enum DecodeError<E> {
    TooLarge,
    Invalid {
        /// The location of the invalid value, such as `data[1].name`. It is empty for the root.
        path: String,
        cause: E,
    },
}

/// Runs `decode`, and fails if its values take more than about `max_bytes` of memory.
#[inline]
pub(crate) fn with_memory_limit<T, E>(
    max_bytes: u64,
    decode: impl FnOnce() -> Result<T, E>,
) -> Result<T, DecodeError<E>> {
    let _guard = RestoreGuard {
        remaining_bytes: REMAINING_BYTES.replace(max_bytes),
        error_path: ERROR_PATH.replace(Some(String::new())),
    };
    let result = decode();
    if is_over_memory_limit() {
        return Err(DecodeError::TooLarge);
    }
    result.map_err(|cause| {
        let path = ERROR_PATH.take().unwrap_or_default();
        let path = path.strip_prefix('.').unwrap_or(&path).to_owned();
        DecodeError::Invalid { path, cause }
    })
}

/// Restores the previous state when dropped, including after a panic in a user-defined type.
struct RestoreGuard {
    remaining_bytes: u64,
    error_path: Option<String>,
}

impl Drop for RestoreGuard {
    fn drop(&mut self) {
        REMAINING_BYTES.set(self.remaining_bytes);
        ERROR_PATH.set(self.error_path.take());
    }
}

#[inline]
pub(crate) fn is_over_memory_limit() -> bool {
    REMAINING_BYTES.get() == 0
}

/// Counts `bytes` against the memory limit, before they are allocated.
#[inline]
pub(crate) fn charge_memory<E: Error>(bytes: usize) -> Result<(), E> {
    REMAINING_BYTES.set(REMAINING_BYTES.get().saturating_sub(bytes as u64));
    if is_over_memory_limit() {
        return Err(E::custom("decoded values exceed the memory limit"));
    }
    Ok(())
}

/// Reverses [`charge_memory`] for a buffer that has been freed.
#[cfg(feature = "unions")]
pub(crate) fn release_memory(bytes: usize) {
    if !is_over_memory_limit() {
        REMAINING_BYTES.set(REMAINING_BYTES.get().saturating_add(bytes as u64));
    }
}

/// Estimates the bytes that the item at `index` adds to a `Vec`, whose capacity starts at `known_len` or 4 and doubles.
#[inline]
pub(crate) fn estimate_vec_growth(
    index: usize,
    known_len: Option<usize>,
    item_size: usize,
) -> usize {
    let slots = match index {
        0 => known_len.unwrap_or(4),
        4.. if index.is_power_of_two() => index,
        _ => 0,
    };
    slots
        .saturating_mul(item_size)
        .saturating_add(MIN_ALLOCATION_BYTES)
}

/// Estimates the bytes that the entry at `index` adds to a `BTreeMap` with `String` keys.
#[inline]
pub(crate) fn estimate_map_growth(index: usize, value_size: usize) -> usize {
    let slots = match index {
        0 => BTREE_NODE_CAPACITY,
        1..BTREE_NODE_CAPACITY => 0,
        // The first split adds a leaf, and a root with pointers to its children.
        BTREE_NODE_CAPACITY => 2 * BTREE_NODE_CAPACITY + 2,
        // A split leaves its nodes about half empty.
        _ => 3,
    };
    slots * (size_of::<String>() + value_size) + 2 * MIN_ALLOCATION_BYTES
}

/// Prepends `key` to the error path, as an error propagates out of that field.
#[cold]
pub(crate) fn record_error_key(key: &str) {
    prepend_path_segment(format_args!(".{key:.100}"));
}

/// Prepends `index` to the error path, as an error propagates out of that item.
#[cold]
pub(crate) fn record_error_index(index: usize) {
    prepend_path_segment(format_args!("[{index}]"));
}

fn prepend_path_segment(segment: fmt::Arguments<'_>) {
    ERROR_PATH.with_borrow_mut(|path| {
        if let Some(path) = path {
            path.insert_str(0, &segment.to_string());
        }
    });
}

/// Discards the path of an error that a union has recovered from.
#[cfg(feature = "untagged")]
pub(crate) fn clear_error_path() {
    ERROR_PATH.with_borrow_mut(|path| path.as_mut().map(String::clear));
}

#[cfg(test)]
pub(crate) mod tests {
    use std::collections::BTreeMap;

    use serde::de::DeserializeOwned;

    use super::*;
    use crate::runtime::json::lenient;

    /// Decodes `json` as a response. The error is `PATH: MESSAGE`, or `too large`.
    pub(crate) fn decode_json<T: DeserializeOwned>(
        json: &str,
        max_bytes: u64,
    ) -> Result<T, String> {
        let decode = || lenient::read(&mut serde_json::Deserializer::from_str(json));
        with_memory_limit(max_bytes, decode).map_err(|error| match error {
            DecodeError::TooLarge => "too large".to_owned(),
            DecodeError::Invalid { path, cause } => format!("{path}: {cause}"),
        })
    }

    fn charge(bytes: usize) -> serde_json::Result<()> {
        charge_memory(bytes)
    }

    #[test]
    fn exceeded_limit_is_reported_even_if_the_error_is_ignored() {
        let result = with_memory_limit(100, || {
            assert!(charge(99).is_ok());
            assert!(charge(1).is_err());
            #[cfg(feature = "unions")]
            release_memory(100);
            Ok::<_, ()>(())
        });
        assert!(matches!(result, Err(DecodeError::TooLarge)));
    }

    #[test]
    fn restores_the_previous_state_after_a_panic() {
        let result = std::panic::catch_unwind(|| {
            with_memory_limit::<(), ()>(0, || panic!("a user-defined type panicked"))
        });
        assert!(result.is_err());
        assert!(!is_over_memory_limit());
        assert_eq!(ERROR_PATH.take(), None);
    }

    #[test]
    fn vec_estimate_matches_the_actual_capacity() {
        let mut items = Vec::new();
        let mut estimate = 0;
        for index in 0..1000 {
            items.push(0_u64);
            estimate += estimate_vec_growth(index, None, 8) - MIN_ALLOCATION_BYTES;
            assert_eq!(estimate, items.capacity() * 8);
        }
    }

    /// The values of one node are adjacent in memory, so each gap between addresses starts a node.
    #[test]
    fn btree_node_has_the_assumed_capacity() {
        let count_nodes = |len: usize| {
            let map = BTreeMap::from_iter((0..len).map(|index| (index, 0_u8)));
            let addresses = Vec::from_iter(map.values().map(|it| std::ptr::from_ref(it).addr()));
            addresses.chunk_by(|left, right| left + 1 == *right).count()
        };
        assert_eq!(count_nodes(BTREE_NODE_CAPACITY), 1);
        assert_eq!(count_nodes(BTREE_NODE_CAPACITY + 1), 3);
    }
}

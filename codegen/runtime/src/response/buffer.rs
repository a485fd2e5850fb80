//! A response body that is assembled from its chunks.

use std::ops::{Deref, RangeInclusive};
use std::sync::Mutex;

use bytes::Bytes;

use crate::runtime::util::lock;

/// The allocation of a previous body. Freeing one of these sizes tends to return its pages to the
/// system, and faulting them in again is over a third of the cost of a call.
static SPARE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
const SPARE_CAPACITIES: RangeInclusive<usize> = 32 << 10..=1 << 20;

/// Most bodies arrive in one chunk, which is not copied.
#[derive(Default)]
pub(crate) struct BodyBuffer {
    only_chunk: Bytes,
    joined: Vec<u8>,
}

impl BodyBuffer {
    /// `expected_size` is the size of the whole body, or 0 if that is unknown.
    pub fn push(&mut self, chunk: Bytes, expected_size: usize) {
        if self.is_empty() && (expected_size == 0 || chunk.len() == expected_size) {
            self.only_chunk = chunk;
            return;
        }
        if self.joined.capacity() == 0 {
            self.joined = std::mem::take(&mut lock(&SPARE));
        }
        // If the allocation fails, `content-length` is probably wrong.
        let additional = expected_size.saturating_sub(self.joined.len());
        let _ = self.joined.try_reserve_exact(additional);
        self.joined
            .extend_from_slice(&std::mem::take(&mut self.only_chunk));
        self.joined.extend_from_slice(&chunk);
    }
}

impl Drop for BodyBuffer {
    fn drop(&mut self) {
        if SPARE_CAPACITIES.contains(&self.joined.capacity()) {
            self.joined.clear();
            std::mem::swap(&mut self.joined, &mut lock(&SPARE));
        }
    }
}

impl Deref for BodyBuffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        if self.joined.is_empty() {
            &self.only_chunk
        } else {
            &self.joined
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_chunks_whatever_size_was_expected() {
        for expected_size in [0, 2, 5, 99, usize::MAX] {
            let mut buffer = BodyBuffer::default();
            for chunk in ["ab", "", "cd", "e"] {
                buffer.push(chunk.into(), expected_size);
            }
            assert_eq!(&*buffer, b"abcde");
        }
    }
}

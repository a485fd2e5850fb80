//! The text of a memory.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::{Refusal, Result};

const MAX_BYTES: usize = 102_400;

pub(crate) struct Content {
    pub text: String,
    pub sha256: String,
}

impl Content {
    /// Shared, because a memory and any number of its versions hold the same text.
    pub(super) fn new(text: &str) -> Result<Arc<Self>> {
        if text.len() > MAX_BYTES {
            let message = format!(
                "content: must be at most {MAX_BYTES} bytes, got {}",
                text.len()
            );
            return Err(Refusal::invalid(message));
        }
        let sha256 = Sha256::digest(text)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        Ok(Arc::new(Self {
            text: text.to_owned(),
            sha256,
        }))
    }
}

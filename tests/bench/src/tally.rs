//! The proof that two contenders received the same items.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use chrono::DateTime;
use serde::Serialize;
use serde_json::Value;

use crate::job::Job;
use crate::sample::Sample;

pub(crate) struct Tally {
    checks_every_field: bool,
    pub count: u64,
    checksum: u64,
}

impl Tally {
    /// Measures `work`, and hands the driver its cost and the tally of what it received.
    pub fn report(job: &Job, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut tally = Self {
            checks_every_field: job.checks_every_field,
            count: 0,
            checksum: 0,
        };
        let mut sample = Sample::of_work(|| work(&mut tally))?;
        sample.count = tally.count;
        sample.checksum = tally.checksum;
        sample.print()
    }

    /// Counts an item by two of its texts, or by all of its fields if the job asks for that.
    pub fn add<T: Serialize>(&mut self, item: &T, texts: impl Fn(&T) -> [&str; 2]) {
        let hash = if self.checks_every_field {
            digest(&serde_json::to_value(item).expect("a model is JSON"))
        } else {
            let [first, second] = texts(item).map(quick_hash);
            first.wrapping_mul(second | 1)
        };
        self.count += 1;
        self.checksum = self.checksum.wrapping_add(hash);
    }
}

/// Reads only the length and the last bytes, to stay out of the measurement.
fn quick_hash(text: &str) -> u64 {
    let tail = text.as_bytes().last_chunk().copied().unwrap_or_default();
    u64::from_le_bytes(tail) ^ text.len() as u64
}

/// Ignores what SDKs are free to write differently: key order, nulls and the spelling of a time.
fn digest(value: &Value) -> u64 {
    match value {
        Value::Object(fields) => {
            let mut sum = 0u64;
            for (key, value) in fields {
                if !value.is_null() {
                    sum = sum.wrapping_add(hash((key, digest(value))));
                }
            }
            sum
        }
        Value::Array(items) => hash(items.iter().map(digest).collect::<Vec<_>>()),
        Value::String(text) => match DateTime::parse_from_rfc3339(text) {
            Ok(time) => hash(time),
            Err(_) => hash(text),
        },
        other => hash(other.to_string()),
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

//! Reads a page's token (its cursor, next URL or fingerprint) and its other pagination fields.

use std::hash::{DefaultHasher, Hasher};
use std::{fmt, io};

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::runtime::json::serialize::to_json;

/// A larger object or array is not a plausible cursor, so it is not parsed into a `Value`.
const MAX_CONTAINER_BYTES: usize = 1 << 20;

/// The length of the prefix of a page's items, as JSON, that its fingerprint covers.
const FINGERPRINT_BYTES: usize = 2048;

/// Returns the value at the path `keys` in `parent`, unless it is missing, null or an empty string.
///
/// It searches the JSON text of `parent`, which keeps every digit and is far smaller than a `Value`.
pub fn find_value(parent: &impl Serialize, keys: &[&str]) -> Option<Value> {
    find_in_json(&serde_json::to_string(parent).ok()?, keys)
}

fn find_in_json(mut json: &str, keys: &[&str]) -> Option<Value> {
    for key in keys {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        json = deserializer.deserialize_any(ChildVisitor(key)).ok()??.get();
    }
    if json.starts_with(['{', '[']) && json.len() > MAX_CONTAINER_BYTES {
        return Some(json.into());
    }
    match serde_json::from_str(json) {
        Ok(Value::Null) => None,
        Ok(Value::String(string)) if string.is_empty() => None,
        // A number that `Value` would round is kept as a string.
        Ok(Value::Number(number)) if number.to_string() != json => Some(json.into()),
        // Many specs declare integers as `number`, so `20.0` is converted back to `20`.
        Ok(value) if value.is_f64() => to_json(&value.as_f64()).ok(),
        Ok(value) => Some(value),
        Err(_) => Some(json.into()),
    }
}

/// Finds the value at one key of an object, or at one index of an array.
struct ChildVisitor<'k>(&'k str);

impl<'de> Visitor<'de> for ChildVisitor<'_> {
    type Value = Option<&'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut child = None;
        while let Some((key, value)) = entries.next_entry::<String, _>()? {
            if key == self.0 {
                child = Some(value);
            }
        }
        Ok(child)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let child_index = self.0.parse().ok();
        let (mut child, mut index) = (None, 0_usize);
        while let Some(item) = items.next_element()? {
            if child_index == Some(index) {
                child = Some(item);
            }
            index += 1;
        }
        Ok(child)
    }
}

/// Hashes a page's items, to detect a repeated page. Returns `None` if there are no items.
pub fn compute_fingerprint<T: Serialize>(items: &[T]) -> Option<Value> {
    let last_item = items.last()?;
    let mut prefix = io::Cursor::new([0; FINGERPRINT_BYTES]);
    // Serialization fails once the buffer is full, which skips the remaining items.
    let _ = serde_json::to_writer(&mut prefix, items);
    let mut hasher = DefaultHasher::new();
    hasher.write(prefix.get_ref());
    // Large items may differ only after the prefix.
    hasher.write(&serde_json::to_vec(last_item).unwrap_or_default());
    Some(hasher.finish().into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_nested_values_and_keeps_every_digit() {
        let json = r#"{"a":[null,{"b":"c"}],"empty":"","float":20.0,"big":123456789012345678901}"#;
        for (keys, expected) in [
            (&["a", "1", "b"][..], Some(json!("c"))),
            (&["a", "0"], None),
            (&["a", "2"], None),
            (&["empty"], None),
            (&["float", "x"], None),
            (&["float"], Some(json!(20))),
            (&["big"], Some(json!("123456789012345678901"))),
        ] {
            assert_eq!(find_in_json(json, keys), expected, "{keys:?}");
        }
    }

    #[test]
    fn fingerprint_covers_the_prefix_and_the_last_item() {
        let long = "x".repeat(FINGERPRINT_BYTES);
        let fingerprint = compute_fingerprint(&["a", &long, "z"]);
        assert_eq!(compute_fingerprint(&["a", &long, "z"]), fingerprint);
        assert_ne!(compute_fingerprint(&["b", &long, "z"]), fingerprint);
        assert_ne!(compute_fingerprint(&["a", &long, "y"]), fingerprint);
        assert_eq!(compute_fingerprint::<u8>(&[]), None);
    }
}

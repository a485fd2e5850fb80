//! Bytes that are serialized as a base64 string.

use std::ops::Deref;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use serde::de::{Deserialize, Deserializer, Error};
use serde::{Serialize, Serializer};

/// Bytes that are serialized as a base64 string, as with `format: byte`.
///
/// Serialization uses the standard alphabet with padding. Deserialization also accepts the URL-safe
/// alphabet, missing padding and line breaks.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Base64(pub Vec<u8>);

impl<T: Into<Vec<u8>>> From<T> for Base64 {
    fn from(bytes: T) -> Self {
        Self(bytes.into())
    }
}

impl Deref for Base64 {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Base64 {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut encoded = String::deserialize(deserializer)?.into_bytes();
        encoded.retain(|byte| !matches!(byte, b'\r' | b'\n'));
        while encoded.pop_if(|last| *last == b'=').is_some() {}
        for byte in &mut encoded {
            match byte {
                b'-' => *byte = b'+',
                b'_' => *byte = b'/',
                _ => {}
            }
        }
        let bytes = STANDARD_NO_PAD.decode(encoded);
        bytes
            .map(Self)
            .map_err(|cause| D::Error::custom(format_args!("invalid base64: {cause}")))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::Base64;

    #[test]
    fn serializes_with_standard_alphabet_and_padding() {
        assert_eq!(to_value(Base64::from([0xfb, 0xff])).unwrap(), "+/8=");
    }

    #[test]
    fn deserializes_both_alphabets_with_optional_padding_and_line_breaks() {
        for encoded in ["+/8=", "-_8", "+/\r\n8=\n"] {
            assert_eq!(*from_value::<Base64>(json!(encoded)).unwrap(), [0xfb, 0xff]);
        }
    }

    #[test]
    fn rejects_invalid_base64() {
        for encoded in ["a", "a=bc", "ab c"] {
            let error = from_value::<Base64>(json!(encoded)).unwrap_err();
            assert!(error.to_string().starts_with("invalid base64"), "{error}");
        }
    }
}

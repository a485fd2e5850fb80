//! Deserializes and serializes unions.

pub mod buffer;
mod deserializer;
pub mod retag;
#[cfg(feature = "untagged")]
pub(crate) mod scorer;
pub mod tagged;
pub mod tape;
#[cfg(feature = "untagged")]
pub mod untagged;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::runtime::json::serialize::FLOATS_NEWTYPE;

/// Serializes a variant that contains untyped JSON. The newtype lets the request serializer detect `Value`.
pub fn write_untyped<S: Serializer>(json: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct("Untyped", json)
}

/// Serializes a variant whose floats keep their `.0`, so that it differs from a variant with integers.
pub fn write_floats<S: Serializer>(
    variant: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(FLOATS_NEWTYPE, variant)
}

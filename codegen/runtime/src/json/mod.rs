//! Deserializes, serializes and validates the JSON of generated models.

#[cfg(feature = "base64")]
pub mod binary;
pub mod constraint;
pub mod context;
#[cfg(feature = "decimal")]
pub mod decimal;
pub mod id;
pub mod lenient;
pub mod literal;
pub mod macros;
pub mod number;
pub mod object;
#[cfg(feature = "pattern")]
pub mod pattern;
pub mod serialize;
pub mod string;
pub mod string_map;
pub mod tag;
pub mod time;
#[cfg(feature = "unions")]
pub mod union;

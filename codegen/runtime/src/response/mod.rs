//! Decodes response bodies, and parses the headers that describe them.

pub mod buffer;
#[cfg(feature = "charset")]
pub mod charset;
pub mod decode;
pub mod header_parameters;
pub mod media_type;

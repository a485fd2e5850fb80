//! The items that a generated crate exports as they are. `facade` defines the rest of its root.

pub use {futures_util, http, reqwest, tower};

pub use crate::runtime::auth::provider::Token;
pub use crate::runtime::call::response::Response;
pub use crate::runtime::error::ErrorKind;
#[cfg(feature = "base64")]
pub use crate::runtime::json::binary::Base64;
#[cfg(feature = "decimal")]
pub use crate::runtime::json::decimal::Decimal;
pub use crate::runtime::json::string_map::{StringMap, StringMapIter};
pub use crate::runtime::json::tag::Tag;
#[cfg(feature = "upload")]
pub use crate::runtime::request::upload::{File, Upload};
#[cfg(feature = "events")]
pub use crate::runtime::stream::parser::Event;
pub use crate::runtime::transport::middleware::{Attempt, HttpService};

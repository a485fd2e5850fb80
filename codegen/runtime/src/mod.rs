//! The part of a generated client that is the same for every API.
//!
//! The modules are layers, listed from the lowest to the highest. None imports a higher one.

pub mod error;

pub mod util;

pub mod json;

pub mod api;

pub mod retry;

pub mod options;

pub mod response;

pub mod request;

pub mod executor;

pub mod auth;

pub mod transport;

pub mod client;

pub mod call;

#[cfg(feature = "oauth")]
pub mod oauth;

#[cfg(feature = "pagination")]
pub mod pagination;

#[cfg(feature = "stream")]
pub mod stream;

pub mod facade;

pub mod exports;

// Generated code imports the following names from here.
pub use api::{
    Api, Auth, Body, BodyFormat, Constant, Encoding, ErrorFormat, ListHeader, Location, Operation,
    Parameter, Scheme, SchemeKind, Style, TransientError,
};
pub use call::Call;
pub use client::config::{ClientConfig, CredentialSource};
pub use facade::call::{call_methods, for_each_type};
pub use facade::client::client_types;
#[cfg(feature = "download")]
pub use facade::download::{download_method, download_types};
pub use facade::error::error_type;
#[cfg(feature = "events")]
pub use facade::events::{event_types, events_method};
#[cfg(feature = "pagination")]
pub use facade::listing::{listing_methods, listing_types, unordered_methods};
pub use json::constraint::{Constraint, JsonType, Number};
pub use json::id::IdString;
pub use json::literal::Literal;
pub use json::macros::{id_impls, object_impls, string_impls, wrapper_impls};
pub use json::object::{FieldReader, FieldWriter, Object};
#[cfg(feature = "pattern")]
pub use json::pattern::Pattern;
#[cfg(feature = "unions")]
pub use json::union::{self, buffer::NumberMode, tagged::Tagged};
pub use json::{constraint, lenient};
#[cfg(feature = "untagged")]
pub use json::{constraint::Member, union::untagged::Candidate};
#[cfg(feature = "pagination")]
pub use pagination::{
    PageSize, Paging, SizeCap, TimeFilter,
    strategy::{Counter, PagingStrategy},
    target::{Target, TargetType},
};
#[cfg(feature = "charset")]
pub use response::charset;
pub use response::decode::{self, RawResponse};
#[cfg(feature = "events")]
pub use stream::format::{EventFormat, Framing};

// The macros name these through `$crate`, since a crate that links this one does not depend on them.
pub use {bytes, http_body};

// @generated src/lib.rs. Do not edit: change the spec and generate the crate again.

#![doc = include_str!("../README.md")]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![recursion_limit = "1024"]
#![allow(clippy::type_complexity, reason = "the types are as deep as the schemas")]
#![allow(
    deprecated,
    reason = "the crate still has to read and write what is deprecated"
)]

openapi_client_runtime::require_version!("0.3.0");
use openapi_client_runtime::runtime;
use serde as _;

mod client;
mod checks;
pub mod operations;
pub mod types;

pub use runtime::exports::{futures_util, http, reqwest, tower};
pub use {chrono, serde_json};

#[doc(inline)]
pub use runtime::exports::{
    Attempt, ErrorKind, HttpService, Response, StringMap, StringMapIter, Tag, Token,
};

runtime::client_types!();
runtime::error_type!();
runtime::listing_types!();

//! The runtime's behaviour, through a hand-written equivalent of a generated crate.

mod api;
mod content_coding;
mod credentials;
mod isolation;
mod layers;
mod oauth;
mod redirects;
mod renewals;
mod retries;
mod runtimes;
mod server;
mod simulated;
mod support;
mod throttling;
mod uploads;

use openapi_client_runtime::runtime;
pub use runtime::exports::*;

runtime::client_types!();
runtime::error_type!();
runtime::download_types!();
runtime::event_types!();

//! Sends one attempt: connections, permits, layers, redirects and content coding.
//!
//! Every attempt goes through `exchange`, with the user's layers around it if there are any.

pub mod activity;
#[cfg(feature = "oauth")]
pub mod bypass;
pub mod connect;
pub mod content_coding;
pub mod exchange;
pub mod middleware;
pub mod pool;
pub mod prefetch;
pub mod proxy;
pub mod redirect;
pub mod request_body;
pub mod scheduler;
pub mod send;
pub mod send_tracker;
pub mod server;

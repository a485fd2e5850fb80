//! The generated client, tested as a user would call it, against servers on loopback.

mod api;
mod examples;
mod fake_schemas;
mod faults;
mod interop;
mod listing;
mod live;
mod production;
mod soak;
mod support;

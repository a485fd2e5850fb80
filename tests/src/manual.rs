//! Makes a doctest of every Rust snippet in the manual.

#[doc = include_str!("../../README.md")]
struct Readme;

#[doc = include_str!("../../docs/client.md")]
struct Client;

#[doc = include_str!("../../docs/testing.md")]
struct Testing;

#[doc = include_str!("../../docs/faults.md")]
struct Faults;

#[doc = include_str!("../../docs/services.md")]
struct Services;

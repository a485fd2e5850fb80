//! Reads the body of a response as it arrives, as chunks or as events.

#[cfg(any(feature = "download", feature = "events"))]
pub mod body;
#[cfg(feature = "download")]
pub mod download;
#[cfg(feature = "events")]
pub mod event_reader;
#[cfg(feature = "events")]
pub mod events;
#[cfg(feature = "events")]
pub mod format;
#[cfg(feature = "events")]
pub mod lines;
#[cfg(feature = "events")]
pub mod parser;
#[cfg(feature = "download")]
#[cfg(feature = "blocking")]
pub mod reader;
#[cfg(feature = "sse")]
pub mod sse;

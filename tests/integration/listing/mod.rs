//! Streams of pages and items.

mod cursors;
mod fetch_ahead;
mod ordered;
mod unordered_items;
mod unordered_requests;

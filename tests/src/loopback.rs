//! Clients for a local server. They read nothing from the environment.

use std::time::Duration;

use anthropic_memory_stores::{Client, ClientBuilder};
use anthropic_memory_stores_fake::Fake;

/// The default settings, apart from the fake's key and a backoff too short to notice.
pub fn builder_for(url: &str) -> ClientBuilder {
    Client::builder()
        .base_url(url)
        .api_key(Fake::API_KEY)
        .backoff(Duration::from_millis(1), Duration::from_millis(4))
}

/// A client with the settings of [`builder_for`].
pub fn client_for(url: &str) -> Client {
    builder_for(url)
        .build()
        .expect("a client for a local server")
}

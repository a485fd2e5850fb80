//! Finds a user's store by its metadata, or creates it.
//!
//! If a create's response is lost, the call fails and is not sent again. Running this once more
//! then finds the store. The API has no unique keys, so two runs at once can each create one.

use anthropic_memory_stores::types::MemoryStore;
use anthropic_memory_stores::{Client, Error};
use futures_util::TryStreamExt;

async fn find_or_create(client: &Client, user: &str) -> Result<MemoryStore, Error> {
    // The API cannot filter on metadata.
    let mut stores = client.list_memory_stores().items();
    while let Some(store) = stores.try_next().await? {
        if store.metadata.get("user") == Some(user) {
            return Ok(store);
        }
    }
    client
        .create_memory_store(format!("Preferences of {user}"))
        .metadata([("user", user)])
        .await
}

/// Usage: `find_or_create USER`
#[tokio::main]
pub async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let user = std::env::args()
        .nth(1)
        .ok_or("usage: find_or_create USER")?;
    let store = find_or_create(&Client::from_env()?, &user).await?;
    println!("{}", store.id);
    Ok(())
}

//! Prints every version of a memory, newest first. It works for a deleted memory too.

use std::error::Error;

use anthropic_memory_stores::Client;
use anthropic_memory_stores::types::{Actor, MemoryView};
use futures_util::TryStreamExt;

/// Usage: `history STORE_ID MEMORY_ID`
#[tokio::main]
pub async fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, store_id, memory_id, ..] = arguments.as_slice() else {
        return Err("usage: history STORE_ID MEMORY_ID".into());
    };

    let mut versions = Client::from_env()?
        .list_memory_versions(store_id)
        .memory_id(memory_id)
        .view(MemoryView::Full)
        .items();
    while let Some(version) = versions.try_next().await? {
        let author = match &version.created_by {
            Some(Actor::ApiActor(actor)) => &actor.api_key_id,
            Some(Actor::SessionActor(actor)) => &actor.session_id,
            Some(Actor::UserActor(actor)) => &actor.user_id,
            Some(Actor::ServiceAccountActor(actor)) => &actor.service_account_id,
            _ => "an unknown author",
        };
        let path = version.path.as_deref().unwrap_or("(redacted)");
        println!(
            "{}  {} {path} by {author}",
            version.created_at, version.operation
        );
        for line in version.content.iter().flat_map(|content| content.lines()) {
            println!("    {line}");
        }
    }
    Ok(())
}

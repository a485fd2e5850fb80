//! Adds a line to a memory without losing what others write at the same time.

use anthropic_memory_stores::types::{ErrorDetail, Memory, Precondition};
use anthropic_memory_stores::{Client, Error};

const MAX_LOST_RESPONSES: u32 = 3;

/// Reads, changes and writes back, starting again whenever another writer got in between.
///
/// `change` must leave alone a text that it has already changed. That makes it safe to start again
/// after a write whose response was lost, which the client never sends twice by itself.
async fn edit(
    client: &Client,
    store_id: &str,
    memory_id: &str,
    change: impl Fn(&str) -> String,
) -> Result<Memory, Error> {
    let mut lost_responses = 0;
    loop {
        let memory = client.get_memory(store_id, memory_id).await?;
        let update = client
            .update_memory(store_id, memory_id)
            .content(change(memory.content.as_deref().unwrap_or_default()))
            .precondition(Precondition::content_sha256(&memory.content_sha256));
        let error = match update.await {
            Ok(memory) => return Ok(memory),
            Err(error) => error,
        };
        match error.detail() {
            Some(ErrorDetail::MemoryPreconditionFailedError(_)) => {}
            _ if error.may_have_taken_effect() && lost_responses < MAX_LOST_RESPONSES => {
                lost_responses += 1;
            }
            _ => return Err(error),
        }
    }
}

/// Usage: `safe_edit STORE_ID MEMORY_ID LINE`
#[tokio::main]
pub async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, store_id, memory_id, line, ..] = arguments.as_slice() else {
        return Err("usage: safe_edit STORE_ID MEMORY_ID LINE".into());
    };

    let add_line = |text: &str| {
        if text.lines().any(|other| other == line) {
            return text.to_owned();
        }
        let lines = text.lines().chain([line.as_str()]);
        lines.flat_map(|line| [line, "\n"]).collect()
    };
    let memory = edit(&Client::from_env()?, store_id, memory_id, add_line).await?;
    println!("{} is now at {}", memory.path, memory.memory_version_id);
    Ok(())
}

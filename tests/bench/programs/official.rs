//! The small program whose cold build is timed, on the official SDK.

use anthropic::Client;
use anthropic::types::beta::memory_stores::MemoryStoreListParams;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let client = Client::from_env()?;
    let mut stores = client.beta().memory_stores().list(MemoryStoreListParams::new()).auto_pager();
    while let Some(store) = stores.try_next().await? {
        println!("{}", store.name);
    }
    Ok(())
}

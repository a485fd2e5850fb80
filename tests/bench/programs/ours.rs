//! The small program whose cold build is timed, on the generated client.

use anthropic_memory_stores::Client;
use anthropic_memory_stores::futures_util::TryStreamExt;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut stores = Client::from_env()?.list_memory_stores().items();
    while let Some(store) = stores.try_next().await? {
        println!("{}", store.name);
    }
    Ok(())
}

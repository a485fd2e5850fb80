//! Lists every store that was created between two times, newest first.

use std::error::Error;

use anthropic_memory_stores::Client;
use chrono::DateTime;
use futures_util::TryStreamExt;

/// Usage: `list_by_date 2026-01-01T00:00:00Z 2026-03-31T23:59:59Z`
#[tokio::main]
pub async fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (Some(since), Some(until)) = (arguments.next(), arguments.next()) else {
        return Err("usage: list_by_date SINCE UNTIL, each like 2026-01-01T00:00:00Z".into());
    };

    let mut stores = Client::from_env()?
        .list_memory_stores()
        .created_at_gte(DateTime::parse_from_rfc3339(&since)?)
        .created_at_lte(DateTime::parse_from_rfc3339(&until)?)
        .items();
    while let Some(store) = stores.try_next().await? {
        println!(
            "{}  {}  {}",
            store.created_at.date_naive(),
            store.id,
            store.name
        );
    }
    Ok(())
}

//! Lists the sample stores of a local fake through the client. It needs no key and no network.

use std::error::Error;

use anthropic_memory_stores::Client;
use anthropic_memory_stores::types::MemoryStore;
use anthropic_memory_stores_fake::Fake;
use futures_util::TryStreamExt;
use unicode_width::UnicodeWidthStr;

type Row = [String; 5];

/// Usage: `demo`
#[tokio::main]
pub async fn main() -> Result<(), Box<dyn Error>> {
    let fake = Fake::start()?;
    fake.add_sample_stores();
    let client = Client::builder()
        .base_url(fake.url())
        .api_key(Fake::API_KEY)
        .build()?;

    let listing = client.list_memory_stores().include_archived(true).limit(20);
    let stores: Vec<MemoryStore> = listing.items().try_collect().await?;

    let heading = ["ID", "CREATED", "STATE", "NAME", "METADATA"].map(String::from);
    print_table(&Vec::from_iter(
        [heading].into_iter().chain(stores.iter().map(row)),
    ));
    let (stores, pages) = (stores.len(), fake.request_count());
    println!(
        "\n{stores} stores in {pages} pages, from a fake at {}",
        fake.url()
    );
    Ok(())
}

fn row(store: &MemoryStore) -> Row {
    let state = if store.archived_at.is_some() {
        "archived"
    } else {
        "active"
    };
    let pairs = store
        .metadata
        .iter()
        .map(|(key, value)| format!("{key}={value}"));
    [
        store.id.to_string(),
        store.created_at.date_naive().to_string(),
        state.to_owned(),
        store.name.clone(),
        Vec::from_iter(pairs).join(" "),
    ]
}

/// Pads by terminal cells, since `{:width$}` counts a wide character as one.
fn print_table(rows: &[Row]) {
    let widest = |column: usize| {
        rows.iter()
            .map(|row| row[column].width())
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; 5] = std::array::from_fn(widest);
    for row in rows {
        let pad =
            |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width - cell.width());
        println!(
            "{}",
            Vec::from_iter(row.iter().zip(widths).map(pad))
                .join("  ")
                .trim_end()
        );
    }
}

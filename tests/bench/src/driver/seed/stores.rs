//! Stores, memories and their history.

use std::time::Duration;

use anthropic_memory_stores_fake::{Author, Fake, NewStore};
use anyhow::Result;
use bench::workload::OWNER_KEY;
use chrono::{DateTime, Utc};

use super::Random;

const START: DateTime<Utc> = DateTime::from_timestamp_secs(1_750_000_000).expect("a valid time");
const MICROSECONDS_IN_A_YEAR: usize = 365 * 24 * 3600 * 1_000_000;

const PEOPLE: &str = "Amara Björn Chloé Dmitri Elif François Grace Håkon Inés 健太 Łucja Noah Zoë";
const TOPICS: &str = "preferences projects research support-history travel notes 会議メモ";
const FOLDERS: &str = "2025 2026 q3 archive customers acme-corp drafts incidents runbooks \
    decisions weekly-reviews données tools style-guide repo backend onboarding";
const EXTENSIONS: &str = "md md md md txt json yaml";
/// Metadata keys, each with its possible values.
const TAGS: [(&str, &str); 5] = [
    ("plan", "free pro team enterprise"),
    ("region", "eu-west-1 us-east-2 ap-northeast-1 sa-east-1"),
    ("locale", "en-US fr-FR ja-JP pt-BR de-CH"),
    ("source", "web mobile-app import api"),
    ("city", "London São-Paulo 東京 Kraków Toronto"),
];

/// Spreads stores of about 500 bytes of JSON over a year, and returns the newest one's id.
pub fn add_stores(random: &mut Random, fake: &Fake, count: usize) -> String {
    let mut offsets: Vec<_> = (0..count)
        .map(|_| random.number(0..MICROSECONDS_IN_A_YEAR))
        .collect();
    offsets.sort_unstable();
    let mut id = String::new();
    for offset in offsets {
        let created_at = START + Duration::from_micros(offset as u64);
        id = fake.add_store(store(random).created_at(created_at));
    }
    id
}

fn store(random: &mut Random) -> NewStore {
    let (person, topic) = (random.pick(PEOPLE), random.pick(TOPICS));
    let owner = format!("user_{:016x}", random.number(0..usize::MAX));
    let mut store = NewStore::new(format!("{person} {topic} {}", random.number(0..65_536)))
        .metadata([(OWNER_KEY, owner)]);
    if random.percent(90) {
        store = store.description(random.sentence(40..350));
    }
    for (key, values) in TAGS {
        if random.percent(60) {
            store = store.metadata([(key, random.pick(values))]);
        }
    }
    if random.percent(3) {
        store = store.archived();
    }
    store
}

/// Adds memories of 100 KB, and returns the id of the last.
pub fn add_large_memories(
    random: &mut Random,
    fake: &Fake,
    store_id: &str,
    count: usize,
) -> Result<String> {
    let mut id = String::new();
    for number in 0..count {
        id = fake.add_memory(store_id, &path(random, number), &random.document(100_000))?;
    }
    Ok(id)
}

/// Creates, edits and deletes memories of many sizes, as authors of every kind, minutes apart.
pub fn add_history(random: &mut Random, fake: &Fake, store_id: &str, writes: usize) -> Result<()> {
    fake.set_time(START);
    let mut ids: Vec<String> = Vec::new();
    for number in 0..writes {
        fake.advance(Duration::from_micros(random.number(0..600_000_000) as u64));
        let author = author(random);
        let max_bytes = 64 << random.number(0..7);
        let bytes = random.number(1..max_bytes);
        let content = random.document(bytes);
        if ids.is_empty() || random.percent(60) {
            ids.push(fake.add_memory_by(&author, store_id, &path(random, number), &content)?);
            continue;
        }
        let index = random.number(0..ids.len());
        if random.percent(85) {
            fake.update_memory_by(&author, store_id, &ids[index], &content)?;
        } else {
            fake.delete_memory_by(&author, store_id, &ids.swap_remove(index))?;
        }
    }
    Ok(())
}

fn author(random: &mut Random) -> Author {
    match random.number(0..100) {
        0..60 => Author::Session(random.id("sesn")),
        60..80 => Author::ApiKey(random.id("apikey")),
        80..90 => Author::User(random.id("user")),
        90..98 => Author::ServiceAccount(random.id("svac")),
        _ => Author::Unknown,
    }
}

/// One to five segments. The number keeps it unique.
fn path(random: &mut Random, number: usize) -> String {
    let mut path = String::new();
    for folder in random.pick_several(FOLDERS, 0..5) {
        path += &format!("/{folder}");
    }
    let name = if random.percent(50) {
        random.pick(PEOPLE)
    } else {
        random.pick(TOPICS)
    };
    format!("{path}/{name}-{number}.{}", random.pick(EXTENSIONS))
}

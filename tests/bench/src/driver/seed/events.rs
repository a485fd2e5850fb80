//! Values of the untagged union in `features/openapi.yaml`.

use serde_json::{Value, json};

use super::Random;

/// A list in which all four members are as likely.
pub fn events(count: usize) -> Value {
    let mut random = Random::new();
    (0..count).map(|_| event(&mut random)).collect()
}

fn event(random: &mut Random) -> Value {
    let mut event = match random.number(0..4) {
        0 => {
            let mentions: Vec<_> = (0..random.number(0..4))
                .map(|_| random.id("user"))
                .collect();
            json!({ "author": person(random), "text": random.sentence(20..300), "mentions": mentions })
        }
        1 => {
            let payer = if random.percent(50) {
                json!(random.id("user"))
            } else {
                person(random)
            };
            let currency = random.pick("EUR USD JPY");
            json!({ "amount": random.number(1..100_000), "currency": currency, "payer": payer })
        }
        2 => {
            let size = random.number(1..10_000_000);
            json!({ "author": person(random), "file_name": random.sentence(5..30), "size": size })
        }
        _ => {
            json!({ "from": person(random), "to": person(random), "note": random.sentence(0..80) })
        }
    };
    let (day, second) = (random.number(1..29), random.number(0..60));
    event["id"] = json!(random.id("event"));
    event["created_at"] = json!(format!("2026-03-{day:02}T10:00:{second:02}Z"));
    event
}

fn person(random: &mut Random) -> Value {
    json!({ "id": random.id("user"), "name": random.sentence(8..24) })
}

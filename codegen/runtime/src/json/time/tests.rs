use chrono::{DateTime, Utc};

use crate::runtime::json::time::parse;

fn parse_with_chrono(text: &str) -> Option<DateTime<Utc>> {
    let strict = DateTime::parse_from_rfc3339(text).map(|time| time.to_utc());
    strict.or_else(|_| text.parse()).ok()
}

#[test]
fn agrees_with_chrono_on_random_and_mutated_times() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut valid_count = 0;
    for _ in 0..20_000 {
        let mut text = format!(
            "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}",
            random.u32(..10_000),
            random.u32(..14),
            random.u32(..33),
            random.u32(..25),
            random.u32(..61),
            random.u32(..62),
        );
        if random.bool() {
            text.push('.');
            text.extend((0..random.usize(..12)).map(|_| random.digit(10)));
        }
        text.push('Z');
        if random.u8(..4) == 0 {
            let index = random.usize(..text.len());
            let replacement = random.choice(["", " ", "+", "-", ":", "z", "t", "0", "é"]);
            text.replace_range(index..=index, replacement.unwrap());
        }
        // `parse` also accepts formats that chrono rejects, all of which omit a separator or a component.
        if parse_with_chrono(&text).is_some()
            || text.matches([':', '-']).count() == 4 && text.contains('T')
        {
            assert_eq!(parse(&text).ok(), parse_with_chrono(&text), "{text}");
        }
        valid_count += usize::from(parse(&text).is_ok());
    }
    assert!((5_000..15_000).contains(&valid_count), "{valid_count}");
}

#[test]
fn accepts_iso_8601_formats_with_an_offset() {
    for text in [
        "2026-03-04T05:00Z",
        "2026-03-04T05Z",
        "2026-03-04T07:00:00+02",
        "2026-03-04 07:00:00.000+02",
        "2026-03-04 07:00:00 +02",
        "2026-03-04T02:00-03",
        "2026-03-04T10:30+0530",
        "2026-03-04T05:00:00,0Z",
        "20260304T050000Z",
        "20260304T070000.0+02",
        "20260304T0500Z",
        "2026-03-04 05:00:00 UTC",
    ] {
        assert_eq!(
            parse(text).ok(),
            parse_with_chrono("2026-03-04T05:00:00Z"),
            "{text}"
        );
    }
}

#[test]
fn rejects_missing_offset_and_malformed_times() {
    for text in ["2026-03-04T05:06", "2026-03-04 05:06:07", "20260304T050607"] {
        assert!(parse(text).unwrap_err().contains("no offset"), "{text}");
    }
    for text in [
        "2026-03-04",
        "2026-03-04+02",
        "2026-03-04T05:06.5Z",
        "2026-03-04T05:06:07+2",
        "2026-03-04T05:06:07+24",
        "2026-03-04T05:06:07 CET",
        "2026-03-04TZ",
        "é026-03-04Té5:0Z",
    ] {
        assert_eq!(parse(text), Err("is not an RFC 3339 time"), "{text}");
    }
}

#[test]
fn random_instant_survives_each_iso_8601_format() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let hour = random.i64(0..2_000_000);
        let expected = DateTime::from_timestamp(hour * 3600, 0).unwrap();
        let offset = chrono::FixedOffset::east_opt(random.i32(-12..=14) * 3600).unwrap();
        let format = [
            ["%Y-%m-%d", "%Y%m%d"].as_slice(),
            &["T", "t", " "],
            &["%H", "%H%M", "%H:%M", "%H%M%S", "%H:%M:%S", "%H:%M:%S,000"],
            &["%:z", "%z", "%:::z"],
        ]
        .map(|options| *random.choice(options).unwrap())
        .concat();
        let text = expected.with_timezone(&offset).format(&format).to_string();
        assert_eq!(parse(&text), Ok(expected), "{text}");
    }
}

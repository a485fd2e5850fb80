use std::collections::HashSet;

use serde_json::{from_str, from_value, json, to_string, to_value};

use super::Decimal;
use crate::runtime::json::number::has_arbitrary_precision;
use crate::runtime::json::serialize::{Exact, to_json};

fn parse_decimal(text: &str) -> Decimal {
    text.parse().unwrap()
}

#[test]
fn round_trips_every_digit() {
    let long = format!("-{}.{}", "9".repeat(400), "1".repeat(400));
    for text in [
        "12345678901234567.89",
        "1.50",
        "0.0000001",
        "-0",
        "7",
        "1E+400",
        &long,
    ] {
        let decimal: Decimal = from_str(text).unwrap();
        assert_eq!(decimal.as_str(), text);
        assert_eq!(to_string(&decimal).unwrap(), text);
        assert_eq!(Exact(&to_json(&decimal).unwrap()).to_string(), text);
        assert_eq!(
            from_value::<Decimal>(to_value(&decimal).unwrap()).unwrap(),
            decimal
        );
    }
}

/// This depends on detecting the serializer by `type_name`.
#[test]
fn to_value_returns_a_string_only_if_a_float_would_lose_digits() {
    assert_eq!(
        to_value(parse_decimal("19.90")).unwrap().as_f64(),
        Some(19.9)
    );
    let long = "12345678901234567.89";
    let expected = match has_arbitrary_precision() {
        true => long.parse().unwrap(),
        false => json!(long),
    };
    assert_eq!(to_value(parse_decimal(long)).unwrap(), expected);
}

#[test]
fn rejects_anything_but_a_json_number() {
    for text in [
        "",
        " 1",
        "+1",
        "01",
        ".5",
        "1.",
        "1,5",
        "1 2",
        "1}",
        "NaN",
        "\"1\"",
        "1e9999999999",
    ] {
        assert!(text.parse::<Decimal>().is_err(), "{text}");
    }
    for json in ["null", "true", "[1]", "{}", "\"a\""] {
        let error = from_str::<Decimal>(json).unwrap_err().to_string();
        assert!(error.contains("expected a decimal"), "{error}");
    }
}

#[test]
fn compares_and_hashes_numerically() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut generate_decimal = || {
        let (units, zeros) = (random.i32(-120..120), random.usize(..3));
        let text = match random.u8(..3) {
            0 => format!("{units}e-2"),
            1 => format!("{:.*}", 2 + zeros, f64::from(units) / 100.0),
            _ => format!("{:.*}E+1", 3 + zeros, f64::from(units) / 1000.0),
        };
        (units, parse_decimal(&text))
    };
    for _ in 0..5000 {
        let ((left_units, left), (right_units, right)) = (generate_decimal(), generate_decimal());
        assert_eq!(
            left.cmp(&right),
            left_units.cmp(&right_units),
            "{left} {right}"
        );
        assert_eq!(
            HashSet::from([left, right]).len() == 1,
            left_units == right_units
        );
    }
}

#[test]
fn display_pads_without_truncating() {
    assert_eq!(format!("{:>8.2}", parse_decimal("-1.505")), "  -1.505");
}

#[test]
fn accepts_the_same_random_text_as_serde_json() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut valid_count = 0;
    for _ in 0..10_000 {
        let len = random.usize(1..5);
        let text = String::from_iter(
            (0..len)
                .filter_map(|_| random.choice(b"00129-+.eE"))
                .map(|byte| char::from(*byte)),
        );
        let actual = text.parse::<Decimal>().ok();
        assert_eq!(
            actual.as_ref().map(Decimal::to_f64),
            from_str(&text).ok(),
            "{text}"
        );
        valid_count += usize::from(actual.is_some());
    }
    assert!((1_000..9_000).contains(&valid_count), "{valid_count}");
}

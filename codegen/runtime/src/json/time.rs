//! Parses `date-time` values faster than chrono's `Deserialize`, in more formats and with clearer errors.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, NaiveDateTime, Utc};
use serde::de::{Deserialize, DeserializeOwned, Deserializer};

use crate::runtime::json::string;

/// A `DateTime<Utc>`, or any nesting of `Option`, `Vec` and `BTreeMap` around one.
pub trait TimeContainer {
    /// The same type, with [`Time`] replacing `DateTime<Utc>`.
    type Wrapped: DeserializeOwned;

    /// Unwraps each [`Time`].
    fn from_wrapped(wrapped: Self::Wrapped) -> Self;
}

/// A `DateTime<Utc>` that deserializes with this module's parser.
pub struct Time(DateTime<Utc>);

impl<'de> Deserialize<'de> for Time {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        string::read(deserializer, parse).map(Self)
    }
}

/// Parses the most common format, `2026-01-02T03:04:05.678Z`, with or without the fraction.
/// Bypassing chrono saves about 5% of the instructions of a listing.
#[inline]
fn parse_common_format(text: &[u8]) -> Option<DateTime<Utc>> {
    let parse_digit =
        |byte: u8| Some(u32::from(byte.wrapping_sub(b'0'))).filter(|digit| *digit < 10);
    let (head, tail) = text.split_first_chunk::<19>()?;
    if [head[4], head[7], head[10], head[13], head[16]] != *b"--T::" {
        return None;
    }
    let parse_pair =
        |index: usize| Some(parse_digit(head[index])? * 10 + parse_digit(head[index + 1])?);
    let mut nanoseconds = 0;
    match tail {
        [b'Z'] => {}
        [b'.', fraction @ .., b'Z'] if (1..=9).contains(&fraction.len()) => {
            for (byte, unit) in fraction.iter().zip(NANOSECONDS_BY_DIGIT_INDEX) {
                nanoseconds += parse_digit(*byte)? * unit;
            }
        }
        _ => return None,
    }
    let year = parse_pair(0)? * 100 + parse_pair(2)?;
    let date = NaiveDate::from_ymd_opt(year as i32, parse_pair(5)?, parse_pair(8)?)?;
    let time = date.and_hms_nano_opt(
        parse_pair(11)?,
        parse_pair(14)?,
        parse_pair(17)?,
        nanoseconds,
    )?;
    Some(time.and_utc())
}

const NANOSECONDS_BY_DIGIT_INDEX: [u32; 9] = [
    100_000_000,
    10_000_000,
    1_000_000,
    100_000,
    10_000,
    1_000,
    100,
    10,
    1,
];

#[inline]
pub(crate) fn parse(text: &str) -> Result<DateTime<Utc>, &'static str> {
    parse_common_format(text.as_bytes()).map_or_else(|| parse_other_formats(text), Ok)
}

fn parse_other_formats(text: &str) -> Result<DateTime<Utc>, &'static str> {
    // chrono's strict parser is much faster than its lenient one.
    if let Ok(time) = DateTime::parse_from_rfc3339(text) {
        return Ok(time.to_utc());
    }
    if let Ok(time) = text.parse() {
        return Ok(time);
    }
    let Some(Normalized { local, offset }) = normalize_iso_8601(text) else {
        return Err(MALFORMED_MESSAGE);
    };
    if offset.is_empty() && local.parse::<NaiveDateTime>().is_ok() {
        return Err("has no offset such as `Z` or `+02:00`, so its instant is unknown");
    }
    format!("{local}{offset}")
        .parse()
        .map_err(|_| MALFORMED_MESSAGE)
}

const MALFORMED_MESSAGE: &str = "is not an RFC 3339 time";

/// A time in a format that chrono's lenient parser accepts.
struct Normalized {
    local: String,
    offset: String,
}

/// Inserts what ISO 8601 makes optional: the separators, the minutes, the seconds and the offset's minutes.
fn normalize_iso_8601(text: &str) -> Option<Normalized> {
    let (date, rest) = text.trim().split_once(['T', 't', ' '])?;
    let offset_start = rest.find(|c: char| !c.is_ascii_digit() && !":., ".contains(c));
    let (clock, offset) = rest.split_at(offset_start.unwrap_or(rest.len()));
    let clock = clock.trim().replace(',', ".");
    let (clock, fraction) = clock.split_at(clock.find('.').unwrap_or(clock.len()));

    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let date = match date.len() {
        8 if is_digits(date) => format!("{}-{}-{}", &date[..4], &date[4..6], &date[6..]),
        _ => date.to_owned(),
    };
    // A fraction of a minute or an hour is not expanded, so chrono rejects it.
    let clock = match (clock.len(), is_digits(clock), fraction) {
        (2, true, "") => format!("{clock}:00:00"),
        (4, true, "") => format!("{}:{}:00", &clock[..2], &clock[2..]),
        (5, false, "") if clock.find(':') == Some(2) => format!("{clock}:00"),
        (6, true, _) => format!("{}:{}:{}", &clock[..2], &clock[2..4], &clock[4..]),
        _ => clock.to_owned(),
    };
    let offset = match offset.strip_prefix(['+', '-']) {
        Some(hours) if hours.len() == 2 => format!("{offset}:00"),
        _ => offset.to_owned(),
    };
    let local = format!("{date}T{clock}{fraction}");
    Some(Normalized { local, offset })
}

impl TimeContainer for DateTime<Utc> {
    type Wrapped = Time;

    fn from_wrapped(wrapped: Time) -> Self {
        wrapped.0
    }
}

impl<T: TimeContainer> TimeContainer for Option<T> {
    type Wrapped = Option<T::Wrapped>;

    fn from_wrapped(wrapped: Self::Wrapped) -> Self {
        wrapped.map(T::from_wrapped)
    }
}

impl<T: TimeContainer> TimeContainer for Vec<T> {
    type Wrapped = Vec<T::Wrapped>;

    fn from_wrapped(wrapped: Self::Wrapped) -> Self {
        wrapped.into_iter().map(T::from_wrapped).collect()
    }
}

impl<T: TimeContainer> TimeContainer for BTreeMap<String, T> {
    type Wrapped = BTreeMap<String, T::Wrapped>;

    fn from_wrapped(wrapped: Self::Wrapped) -> Self {
        wrapped
            .into_iter()
            .map(|(key, time)| (key, T::from_wrapped(time)))
            .collect()
    }
}

#[cfg(test)]
mod tests;

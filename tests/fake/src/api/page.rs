//! Page sizes and cursors.
//!
//! A cursor holds the sort key of the last item sent, not an offset, so writes between two pages
//! neither repeat nor hide an item.

use std::hash::{DefaultHasher, Hash, Hasher};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use chrono::DateTime;
use serde::Serialize;

use super::Call;
use super::query::View;
use crate::model::{Position, Result, TimeWindow};

const DEFAULT_LIMIT: usize = 20;
const MAX_LIMIT: usize = 100;
const MAX_FULL_VIEW_LIMIT: usize = 20;

/// Writes and reads the cursors of one list.
pub(super) struct Cursors {
    scope: [u8; 4],
}

impl Cursors {
    pub fn scoped_to(list: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        list.hash(&mut hasher);
        Self {
            scope: (hasher.finish() as u32).to_le_bytes(),
        }
    }

    /// Always ends in `=`, to catch a client that does not escape it.
    fn encode(&self, key: &str) -> String {
        format!(
            "page_{}=",
            URL_SAFE_NO_PAD.encode([&self.scope, key.as_bytes()].concat())
        )
    }

    fn decode(&self, cursor: &str) -> Option<String> {
        let bytes = URL_SAFE_NO_PAD
            .decode(cursor.strip_prefix("page_")?.strip_suffix('=')?)
            .ok()?;
        String::from_utf8(bytes.strip_prefix(&self.scope)?.to_vec()).ok()
    }
}

#[derive(Serialize)]
pub(super) struct Page<T> {
    data: Vec<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_page: Option<String>,
}

impl<T> Page<T> {
    /// The first of `items`, as many as the call asks for.
    pub fn take(
        call: &Call,
        view: View,
        mut items: impl Iterator<Item = T>,
        sort_key: impl FnOnce(&T) -> String,
    ) -> Result<Self> {
        let limit = limit(call, view)?;
        let data: Vec<_> = items.by_ref().take(limit).collect();
        let mut next_page = None;
        if let Some(last) = data.last()
            && data.len() == limit
            && items.next().is_some()
        {
            next_page = Some(call.cursors.encode(&sort_key(last)));
        }
        Ok(Self { data, next_page })
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page {
            data: self.data.into_iter().map(convert).collect(),
            next_page: self.next_page,
        }
    }
}

fn limit(call: &Call, view: View) -> Result<usize> {
    let limit = call.query.parsed("limit", "between 1 and 100", |text| {
        text.parse()
            .ok()
            .filter(|limit| (1..=MAX_LIMIT).contains(limit))
    })?;
    let ceiling = if view == View::Full {
        MAX_FULL_VIEW_LIMIT
    } else {
        MAX_LIMIT
    };
    Ok(limit.unwrap_or(DEFAULT_LIMIT).min(ceiling))
}

/// The sort key inside the call's cursor.
pub(super) fn cursor<T>(call: &Call, parse: impl FnOnce(String) -> Option<T>) -> Result<Option<T>> {
    if call.query.text("page") == Some("") {
        return Ok(None);
    }
    call.query.parsed(
        "page",
        "a next_page of this list, obtained with the same beta",
        |cursor| parse(call.cursors.decode(cursor)?),
    )
}

pub(super) fn position_key(position: Position) -> String {
    format!(
        "{} {}",
        position.created_at.timestamp_micros(),
        position.serial
    )
}

fn parse_position_key(key: String) -> Option<Position> {
    let (micros, serial) = key.split_once(' ')?;
    Some(Position {
        created_at: DateTime::from_timestamp_micros(micros.parse().ok()?)?,
        serial: serial.parse().ok()?,
    })
}

pub(super) fn time_window(call: &Call) -> Result<TimeWindow> {
    Ok(TimeWindow {
        earliest: call.query.time("created_at[gte]")?,
        latest: call.query.time("created_at[lte]")?,
        older_than: cursor(call, parse_position_key)?,
    })
}

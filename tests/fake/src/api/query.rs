//! Query parameters.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use percent_encoding::percent_decode_str;

use crate::model::{Refusal, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    Basic,
    Full,
}

pub(super) struct Query(BTreeMap<String, String>);

impl Query {
    pub fn parse(query: &str, allowed: &[&str]) -> Result<Self> {
        let mut parameters = BTreeMap::new();
        for pair in query.split('&') {
            // Older SDKs put `beta=true` on every URL.
            if pair.is_empty() || pair == "beta=true" {
                continue;
            }
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            let name = decode(name)?;
            if !allowed.contains(&name.as_str()) {
                return Err(Refusal::invalid(format!("{name}: unknown query parameter")));
            }
            if parameters.contains_key(&name) {
                return Err(Refusal::invalid(format!("{name}: must be given only once")));
            }
            parameters.insert(name, decode(value)?);
        }
        Ok(Self(parameters))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// `expected` completes "must be", for a value that `parse` turns down.
    pub fn parsed<'a, T>(
        &'a self,
        name: &str,
        expected: &str,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.text(name) else {
            return Ok(None);
        };
        match parse(text) {
            Some(value) => Ok(Some(value)),
            None => Err(Refusal::invalid(format!(
                "{name}: must be {expected}, got `{text}`"
            ))),
        }
    }

    /// False if it is absent.
    pub fn flag(&self, name: &str) -> Result<bool> {
        let flag = self.parsed(name, "true or false", |text| text.parse().ok())?;
        Ok(flag.unwrap_or(false))
    }

    pub fn time(&self, name: &str) -> Result<Option<DateTime<Utc>>> {
        self.parsed(name, "an RFC 3339 time", |text| {
            // chrono also takes a space before the time, which strict parsers do not.
            if text.contains(' ') {
                return None;
            }
            Some(DateTime::parse_from_rfc3339(text).ok()?.to_utc())
        })
    }

    pub fn view_or(&self, default: View) -> Result<View> {
        let view = self.parsed("view", "basic or full", |text| match text {
            "basic" => Some(View::Basic),
            "full" => Some(View::Full),
            _ => None,
        });
        Ok(view?.unwrap_or(default))
    }
}

fn decode(text: &str) -> Result<String> {
    match percent_decode_str(&text.replace('+', " ")).decode_utf8() {
        Ok(decoded) => Ok(decoded.into_owned()),
        Err(_) => Err(Refusal::invalid("the query is not UTF-8")),
    }
}

//! Request bodies, in which an absent key and a null can mean different things.

use hyper::Request;
use hyper::body::Bytes;
use serde_json::{Map, Value};

use super::headers;
use crate::model::{Refusal, Result};

#[derive(Default)]
pub(super) struct Body(Map<String, Value>);

impl Body {
    pub fn parse(request: &Request<Bytes>, allowed: &[&str]) -> Result<Self> {
        if allowed.is_empty() {
            if !request.body().is_empty() {
                return Err(Refusal::invalid("this operation takes no body"));
            }
            return Ok(Self::default());
        }
        let content_type = headers::single(request.headers(), "content-type")?;
        let media_type = content_type
            .and_then(|value| value.split(';').next())
            .unwrap_or_default();
        if !media_type.trim().eq_ignore_ascii_case("application/json") {
            return Err(Refusal::invalid("content-type: must be application/json"));
        }
        let fields = serde_json::from_slice(request.body())
            .map_err(|error| Refusal::invalid(format!("the body is not a JSON object: {error}")))?;
        Self::with_only(fields, allowed)
    }

    fn with_only(fields: Map<String, Value>, allowed: &[&str]) -> Result<Self> {
        match fields.keys().find(|key| !allowed.contains(&key.as_str())) {
            Some(key) => Err(Refusal::invalid(format!("{key}: unknown field"))),
            None => Ok(Self(fields)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn required_text(&self, key: &str) -> Result<&str> {
        self.text(key)?
            .ok_or_else(|| Refusal::invalid(format!("{key}: is required")))
    }

    /// A string that may be absent, but not null.
    pub fn text(&self, key: &str) -> Result<Option<&str>> {
        self.typed(key, "a string", Value::as_str)
    }

    /// The outer `None` is an absent key, and the inner one a null.
    pub fn nullable_text(&self, key: &str) -> Result<Option<Option<&str>>> {
        self.typed(key, "a string or null", text_or_null)
    }

    /// The entries of an object whose values are strings or null.
    pub fn pairs(&self, key: &str) -> Result<Vec<(&str, Option<&str>)>> {
        let pairs = self.typed(key, "an object of strings", |object| {
            let entries = object.as_object()?.iter();
            entries
                .map(|(key, value)| Some((key.as_str(), text_or_null(value)?)))
                .collect()
        });
        Ok(pairs?.unwrap_or_default())
    }

    pub fn object(&self, key: &str, allowed: &[&str]) -> Result<Option<Self>> {
        let Some(fields) = self.typed(key, "an object", Value::as_object)? else {
            return Ok(None);
        };
        Ok(Some(Self::with_only(fields.clone(), allowed)?))
    }

    fn typed<'a, T>(
        &'a self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.0.get(key) else {
            return Ok(None);
        };
        match convert(value) {
            Some(converted) => Ok(Some(converted)),
            None => Err(Refusal::invalid(format!("{key}: must be {expected}"))),
        }
    }
}

fn text_or_null(value: &Value) -> Option<Option<&str>> {
    if value.is_null() {
        Some(None)
    } else {
        value.as_str().map(Some)
    }
}

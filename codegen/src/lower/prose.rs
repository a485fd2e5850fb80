//! Turns the spec's descriptions into docs, and keeps their total within a limit.

use std::collections::HashMap;
use std::ops::Bound;

use serde_json::Value as Json;

use super::schema::View;
use crate::diagnostic::{Fault, Span};
use crate::ir::{Limit, Number, Type};
use crate::text::markdown::{self, code};

/// A description counts each time that it is copied into the crate.
const MAX_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Prose<'a> {
    /// A shared description is converted once. Its address is the key, to spare hashing it.
    escaped: HashMap<*const str, Escaped<'a>>,
    bytes: usize,
    /// The description that went past the limit.
    overflow: Option<Span>,
}

struct Escaped<'a> {
    /// Keeps the address from being used again.
    _source: &'a str,
    markdown: String,
}

impl<'a> Prose<'a> {
    pub fn is_past_limit(&self) -> bool {
        self.overflow.is_some()
    }

    pub fn fault(&self) -> Option<Fault> {
        let problem = format!(
            "the descriptions, with a copy for each use, are past the limit of {} MiB",
            MAX_BYTES >> 20
        );
        Some(Fault::limit(
            self.overflow?,
            problem,
            "shorten the descriptions that are shared",
        ))
    }

    pub fn escape(&mut self, text: Option<&'a str>, span: Span) -> String {
        let text = text.unwrap_or_default();
        self.bytes += text.len();
        if self.bytes > MAX_BYTES {
            self.overflow.get_or_insert(span);
            return String::new();
        }
        let escaped = self.escaped.entry(text).or_insert_with(|| Escaped {
            _source: text,
            markdown: markdown::escape(text),
        });
        escaped.markdown.clone()
    }

    pub fn describe(&mut self, view: &View<'a>) -> String {
        match view.description().or_else(|| view.title()) {
            Some(text) => self.escape(Some(text.value), text.span),
            None => String::new(),
        }
    }

    /// Documents a value: `lead` or else the schema's description, then its bounds and default.
    pub fn value(&mut self, lead: Option<&'a str>, view: &View<'a>, ty: &Type) -> String {
        let lead = match lead {
            Some(_) => self.escape(lead, view.span()),
            None => self.describe(view),
        };
        markdown::paragraphs([lead, notes(ty).join(" ")])
    }
}

fn notes(ty: &Type) -> Vec<String> {
    let mut notes = Vec::new();
    for limit in &ty.bounds {
        match *limit {
            Limit::Number { min, max } => notes.extend(number_notes(min, max)),
            Limit::Characters { min, max } => {
                notes.push(format!("{} characters.", how_many(min, max)))
            }
            Limit::Bytes { max } => notes.push(format!("At most {max} bytes.")),
            Limit::Entries { min, max } => notes.push(format!("{} entries.", how_many(min, max))),
        }
    }
    for pattern in &ty.unchecked.patterns {
        notes.push(format!("The server expects it to match {}.", code(pattern)));
    }
    if let Some(values) = ty
        .unchecked
        .values
        .as_ref()
        .filter(|values| !values.is_empty())
    {
        let values: Vec<_> = values
            .iter()
            .map(|value| code(&value.to_string()))
            .collect();
        notes.push(format!("One of {}.", values.join(", ")));
    }
    let default = match &ty.unchecked.default {
        Some(Json::String(text)) => text.clone(),
        Some(scalar @ (Json::Number(_) | Json::Bool(_))) => scalar.to_string(),
        _ => String::new(),
    };
    if !default.is_empty() {
        notes.push(format!("The server's default is {}.", code(&default)));
    }
    notes
}

fn number_notes(min: Bound<Number>, max: Bound<Number>) -> Vec<String> {
    if let (Bound::Included(min), Bound::Included(max)) = (min, max) {
        return vec![format!("From {min} to {max}.")];
    }
    let mut notes = Vec::new();
    match min {
        Bound::Included(min) => notes.push(format!("At least {min}.")),
        Bound::Excluded(min) => notes.push(format!("More than {min}.")),
        Bound::Unbounded => {}
    }
    match max {
        Bound::Included(max) => notes.push(format!("At most {max}.")),
        Bound::Excluded(max) => notes.push(format!("Less than {max}.")),
        Bound::Unbounded => {}
    }
    notes
}

fn how_many(min: u32, max: Option<u32>) -> String {
    match max {
        Some(max) if max == min => format!("Exactly {max}"),
        Some(max) if min > 0 => format!("From {min} to {max}"),
        Some(max) => format!("At most {max}"),
        None => format!("At least {min}"),
    }
}

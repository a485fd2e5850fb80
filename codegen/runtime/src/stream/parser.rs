//! Events, and the interface of the parsers that split a body into them.

use std::borrow::Cow;
use std::sync::Arc;

use crate::runtime::response::media_type::MediaType;

/// One server-sent event, or one line of JSON Lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Event<T> {
    /// The event's data.
    pub data: T,
    pub(crate) name: Cow<'static, str>,
    pub(crate) id: Option<Arc<str>>,
}

impl<T> Event<T> {
    /// The `event` field, or `message` if there is none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The latest `id` field. Send it as the `last-event-id` header to resume after this event.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }
}

/// An event whose data has not been decoded.
pub(crate) type RawEvent = Event<Vec<u8>>;

/// Splits a body into events.
pub(crate) trait EventParser: Send + Sync {
    /// Whether a response with `media_type` can be in this format.
    fn accepts_media_type(&self, media_type: &MediaType<'_>) -> bool;

    /// Whether a body that had no event, and starts with `prefix`, is in another format.
    fn is_other_format(&self, _prefix: &[u8]) -> bool {
        false
    }

    /// Consumes bytes from `chunk` until an event is complete, or `chunk` is empty.
    fn parse_next(&mut self, chunk: &mut &[u8]) -> Result<Option<RawEvent>, EventTooLarge>;

    /// Returns what is buffered at the end of the body.
    fn finish(&mut self) -> Remainder;
}

/// An event exceeds the parser's size limit.
#[derive(Debug, PartialEq)]
pub(crate) struct EventTooLarge;

/// What a parser has buffered at the end of the body.
#[derive(Debug, PartialEq)]
pub(crate) enum Remainder {
    Empty,
    /// A complete event that needs no terminator.
    Complete(RawEvent),
    /// The data of an incomplete event.
    Incomplete(Vec<u8>),
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Parses `body` in chunks of random sizes.
    pub fn parse_in_chunks(
        mut parser: impl EventParser,
        mut body: &[u8],
        random: &mut fastrand::Rng,
    ) -> Result<(Vec<RawEvent>, Remainder), EventTooLarge> {
        let mut events = Vec::new();
        while !body.is_empty() {
            let mut chunk = body
                .split_off(..random.usize(1..=body.len().min(12)))
                .unwrap();
            while let Some(event) = parser.parse_next(&mut chunk)? {
                events.push(event);
            }
        }
        Ok((events, parser.finish()))
    }
}

//! The static table that describes an operation's events.

use crate::runtime::stream::lines::LineParser;
use crate::runtime::stream::parser::EventParser;

/// The format of an operation's events.
pub struct EventFormat {
    /// The value of the `accept` header.
    pub media_type: &'static str,
    /// How the body is split into events.
    pub framing: Framing,
    /// The data of the event that ends the stream, and is not yielded.
    pub final_marker: Option<&'static str>,
    /// Whether the data is JSON. An event with no data is then a keep-alive.
    pub is_json: bool,
}

/// How a body is split into events.
pub enum Framing {
    /// JSON Lines.
    Lines,
    /// Server-sent events.
    #[cfg(feature = "sse")]
    ServerSent,
}

impl EventFormat {
    pub(crate) fn create_parser(&self, max_event_bytes: usize) -> Box<dyn EventParser> {
        match self.framing {
            Framing::Lines => Box::new(LineParser::new(max_event_bytes)),
            #[cfg(feature = "sse")]
            Framing::ServerSent => Box::new(super::sse::SseParser::new(max_event_bytes)),
        }
    }
}

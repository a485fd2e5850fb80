//! A response that is a series of events.

use super::Content;

pub struct Events {
    pub format: EventFormat,
    /// The media type of the stream, with the format and type of each event's data.
    pub content: Content,
    /// The data of the event that follows the last.
    pub final_marker: Option<String>,
}

/// The order is that of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EventFormat {
    ServerSent,
    Lines,
}

//! Parses server-sent events, as the HTML standard defines them.

use std::num::NonZeroUsize;

use sse_core::{SseDecoder, SseEvent};

use crate::runtime::response::media_type::MediaType;
use crate::runtime::stream::parser::{EventParser, EventTooLarge, RawEvent, Remainder};

pub(crate) struct SseParser {
    decoder: SseDecoder,
    is_inside_line: bool,
}

impl SseParser {
    pub fn new(max_event_bytes: usize) -> Self {
        let limit = NonZeroUsize::new(max_event_bytes).unwrap_or(NonZeroUsize::MIN);
        Self {
            decoder: SseDecoder::with_limit(limit),
            is_inside_line: false,
        }
    }
}

impl EventParser for SseParser {
    /// Frameworks default to one of the last two if a handler sets no media type.
    fn accepts_media_type(&self, media_type: &MediaType<'_>) -> bool {
        matches!(
            &*media_type.essence(),
            "text/event-stream" | "text/plain" | "application/octet-stream"
        )
    }

    /// The standard ignores unknown lines, so any text would parse as a stream with no events.
    fn is_other_format(&self, prefix: &[u8]) -> bool {
        let text = String::from_utf8_lossy(prefix);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let field = text.split([':', '\r', '\n']).next().unwrap_or_default();
        // The body may be truncated inside the field name.
        let names = ["data", "event", "id", "retry"];
        !names.iter().any(|name| name.starts_with(field))
    }

    fn parse_next(&mut self, chunk: &mut &[u8]) -> Result<Option<RawEvent>, EventTooLarge> {
        if let Some(last) = chunk.last() {
            self.is_inside_line = !matches!(last, b'\n' | b'\r');
        }
        while let Some(event) = self.decoder.next(chunk) {
            if let SseEvent::Message(message) = event.map_err(|_| EventTooLarge)? {
                return Ok(Some(RawEvent {
                    data: message.data.into(),
                    name: message.event,
                    id: message.last_event_id.filter(|id| !id.is_empty()),
                }));
            }
        }
        Ok(None)
    }

    /// The standard discards an incomplete event. Appending an empty one flushes it from the decoder.
    fn finish(&mut self) -> Remainder {
        let was_inside_line = self.is_inside_line;
        let terminator = if was_inside_line {
            "\ndata\n\n"
        } else {
            "data\n\n"
        };
        match self.parse_next(&mut terminator.as_bytes()) {
            Ok(Some(event))
                if was_inside_line || !event.data.is_empty() || event.name != "message" =>
            {
                Remainder::Incomplete(event.data)
            }
            Ok(_) => Remainder::Empty,
            Err(EventTooLarge) => Remainder::Incomplete(Vec::new()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::stream::parser::tests::parse_in_chunks;

    #[test]
    fn any_events_survive_any_chunking_and_a_truncated_one_is_reported() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let newline = random.choice(["\n", "\r\n", "\r"]).unwrap();
            let (mut body, mut expected) = (String::new(), Vec::new());
            for index in 0..random.usize(1..5) {
                let data = "é:".repeat(random.usize(1..5));
                body += &format!(": comment\nevent: e{index}\ndata: {data}\ndata:x\n\n");
                expected.push((format!("e{index}"), format!("{data}\nx").into_bytes()));
            }
            let mut parse = |body: &str| {
                let body = body.replace('\n', newline);
                parse_in_chunks(SseParser::new(100), body.as_bytes(), &mut random).unwrap()
            };
            let (events, remainder) = parse(&body);
            let events = events.into_iter().map(|it| (it.name.into_owned(), it.data));
            assert_eq!(
                (Vec::from_iter(events), remainder),
                (expected, Remainder::Empty)
            );
            for missing_bytes in 1..9 {
                let (_, remainder) = parse(&body[..body.len() - missing_bytes]);
                assert!(matches!(remainder, Remainder::Incomplete(_)), "{body:?}");
            }
        }
    }

    #[test]
    fn detects_a_body_in_another_format() {
        let parser = SseParser::new(100);
        assert!(parser.is_other_format(b"{\"text\": 1}") && parser.is_other_format(b"<html>"));
        assert!(!parser.is_other_format(b": ping\n\n") && !parser.is_other_format(b"dat"));
    }
}

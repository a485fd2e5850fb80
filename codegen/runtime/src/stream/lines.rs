//! Parses JSON Lines: one value on each line.

use std::io::BufRead;

use crate::runtime::response::decode::strip_bom;
use crate::runtime::response::media_type::MediaType;
use crate::runtime::stream::parser::{EventParser, EventTooLarge, RawEvent, Remainder};

pub(crate) struct LineParser {
    /// The part of the next line that has arrived.
    line: Vec<u8>,
    max_line_bytes: usize,
}

impl LineParser {
    pub fn new(max_line_bytes: usize) -> Self {
        Self {
            line: Vec::new(),
            max_line_bytes,
        }
    }

    /// Returns `None` for a blank line.
    fn take_event(&mut self) -> Option<RawEvent> {
        let mut data = std::mem::take(&mut self.line);
        data.drain(..data.len() - strip_bom(&data).len());
        data.truncate(data.trim_ascii_end().len());
        (!data.is_empty()).then(|| RawEvent {
            data,
            name: "message".into(),
            id: None,
        })
    }
}

impl EventParser for LineParser {
    /// Servers use many media types for JSON Lines, including `application/json`.
    fn accepts_media_type(&self, media_type: &MediaType<'_>) -> bool {
        media_type.essence() != "text/html"
    }

    fn parse_next(&mut self, chunk: &mut &[u8]) -> Result<Option<RawEvent>, EventTooLarge> {
        while let Ok(1..) = chunk.read_until(b'\n', &mut self.line) {
            let is_complete = self.line.ends_with(b"\n");
            if self.line.len() - usize::from(is_complete) > self.max_line_bytes {
                return Err(EventTooLarge);
            }
            if is_complete && let Some(event) = self.take_event() {
                return Ok(Some(event));
            }
        }
        Ok(None)
    }

    /// The last line needs no line break, so only its JSON shows whether it is complete.
    fn finish(&mut self) -> Remainder {
        let Some(event) = self.take_event() else {
            return Remainder::Empty;
        };
        match serde_json::from_slice::<serde::de::IgnoredAny>(&event.data) {
            Err(error) if error.is_eof() => Remainder::Incomplete(event.data),
            _ => Remainder::Complete(event),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::stream::parser::tests::parse_in_chunks;

    #[test]
    fn any_lines_survive_any_chunking_and_line_ending() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut body = random.choice(["", "\u{feff}\n"]).unwrap().to_owned();
            let mut expected = Vec::new();
            for _ in 0..random.usize(..6) {
                let string = String::from_iter((0..random.usize(..9)).map(|_| random.char(..'ÿ')));
                let line = serde_json::json!([string]).to_string();
                body += &line;
                body += random.choice(["\n", "\r\n", "\n\n", " \r\n \n"]).unwrap();
                expected.push(line.into_bytes());
            }
            let parsed = parse_in_chunks(LineParser::new(100), body.as_bytes(), &mut random);
            let (events, remainder) = parsed.unwrap();
            assert_eq!(
                Vec::from_iter(events.into_iter().map(|it| it.data)),
                expected
            );
            assert_eq!(remainder, Remainder::Empty);
        }
    }

    #[test]
    fn the_last_line_is_complete_only_if_its_json_is() {
        let finish = |body: &str| {
            let mut random = fastrand::Rng::with_seed(1);
            parse_in_chunks(LineParser::new(100), body.as_bytes(), &mut random)
                .unwrap()
                .1
        };
        assert!(matches!(finish("1\n[2]"), Remainder::Complete(event) if event.data == b"[2]"));
        assert_eq!(finish("1\n[2"), Remainder::Incomplete(b"[2".into()));
        assert!(matches!(finish("\u{feff}[2"), Remainder::Incomplete(_)));
    }

    #[test]
    fn the_limit_excludes_the_line_break() {
        let parse = |limit| LineParser::new(limit).parse_next(&mut &b"[12]\n"[..]);
        assert!(parse(4).is_ok());
        assert_eq!(parse(3), Err(EventTooLarge));
    }
}

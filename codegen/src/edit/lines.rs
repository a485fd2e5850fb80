//! Finds line boundaries in text whose lines end in LF, CRLF or CR.

const LINE_BREAKS: [char; 2] = ['\r', '\n'];
pub const BLANKS: [char; 2] = [' ', '\t'];

/// Returns the start of the line that contains `offset`.
pub fn find_line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(LINE_BREAKS).map_or(0, |end| end + 1)
}

/// Returns the offset of the first line break at or after `offset`, or else the end of `text`.
pub fn find_line_end(text: &str, offset: usize) -> usize {
    let length = text[offset..].find(LINE_BREAKS);
    length.map_or(text.len(), |length| offset + length)
}

/// Returns the start of the line after the one that contains `offset`.
pub fn find_next_line(text: &str, offset: usize) -> Option<usize> {
    let end = find_line_end(text, offset);
    Some(end + parse_line_break(&text[end..])?.len())
}

/// Returns the line break that ends the line at `offset`, or for an unterminated last line the file's first.
pub fn detect_line_break(text: &str, offset: usize) -> &'static str {
    let mut ends = [offset, 0].into_iter().map(|at| find_line_end(text, at));
    ends.find_map(|end| parse_line_break(&text[end..]))
        .unwrap_or("\n")
}

/// Returns the leading whitespace of the line that contains `offset`.
pub fn get_indentation(text: &str, offset: usize) -> &str {
    let line = &text[find_line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// Returns the number of characters before `offset` on its line.
pub fn get_column(text: &str, offset: usize) -> usize {
    text[find_line_start(text, offset)..offset].chars().count()
}

pub fn has_line_break(text: &str) -> bool {
    text.contains(LINE_BREAKS)
}

fn parse_line_break(text: &str) -> Option<&'static str> {
    let mut line_breaks = ["\r\n", "\n", "\r"].into_iter();
    line_breaks.find(|line_break| text.starts_with(line_break))
}

//! Redacts a secret in a server's text, where any of its characters may be escaped for JSON, a URL or HTML.

use std::ops::Range;

/// JSON inside JSON doubles the backslashes each time.
const MAX_BACKSLASHES: usize = 16;

pub(crate) fn redact_secret(text: &[u8], secret: &str) -> Vec<u8> {
    let mut redacted = Vec::with_capacity(text.len());
    let mut rest = text;
    while let Some(found) = find_secret(rest, secret) {
        redacted.extend_from_slice(&rest[..found.start]);
        redacted.extend_from_slice(b"[redacted]");
        rest = &rest[found.end..];
    }
    redacted.extend_from_slice(rest);
    redacted
}

pub(crate) fn find_secret(text: &[u8], secret: &str) -> Option<Range<usize>> {
    let first = *secret.as_bytes().first()?;
    for start in 0..=text.len().checked_sub(secret.len())? {
        if text[start] != first && !matches!(text[start], b'\\' | b'%' | b'&') {
            continue;
        }
        let candidate = &text[start..];
        // A `%25` in the text can be an escape, or a literal part of the secret.
        let after = strip_secret(candidate, secret, [strip_plain, strip_escape])
            .or_else(|| strip_secret(candidate, secret, [strip_escape, strip_plain]));
        if let Some(after) = after {
            return Some(start..text.len() - after.len());
        }
    }
    None
}

/// Returns the rest of the text, if it starts with one encoding of the byte.
type Matcher = fn(&[u8], u8) -> Option<&[u8]>;

/// Returns the rest of `text`, if it starts with `secret`.
fn strip_secret<'a>(
    text: &'a [u8],
    secret: &str,
    [first, second]: [Matcher; 2],
) -> Option<&'a [u8]> {
    let mut rest = text;
    for byte in secret.bytes() {
        rest = first(rest, byte).or_else(|| second(rest, byte))?;
    }
    Some(rest).filter(|rest| rest.len() < text.len())
}

/// Ignores backslashes in both the text and the secret, since nested JSON doubles them.
fn strip_plain(text: &[u8], byte: u8) -> Option<&[u8]> {
    if byte == b'\\' {
        return Some(text);
    }
    strip_backslashes(text).strip_prefix(&[byte])
}

fn strip_backslashes(text: &[u8]) -> &[u8] {
    let run = text.iter().take(MAX_BACKSLASHES);
    &text[run.take_while(|byte| **byte == b'\\').count()..]
}

/// Returns the rest of `text`, if it starts with a numeric escape for `byte`.
fn strip_escape(text: &[u8], byte: u8) -> Option<&[u8]> {
    match text {
        [b'%', rest @ ..] => strip_number(rest, 2, 16, byte),
        [b'&', b'#', b'x' | b'X', rest @ ..] => strip_number(rest, 2, 16, byte)?.strip_prefix(b";"),
        [b'&', b'#', rest @ ..] => {
            let digits = if byte < 100 { 2 } else { 3 };
            strip_number(rest, digits, 10, byte)?.strip_prefix(b";")
        }
        [b'\\', ..] => strip_number(strip_backslashes(text).strip_prefix(b"u")?, 4, 16, byte),
        _ => None,
    }
}

fn strip_number(text: &[u8], digits: usize, radix: u32, expected: u8) -> Option<&[u8]> {
    let (number, rest) = text.split_at_checked(digits)?;
    let number = u8::from_str_radix(std::str::from_utf8(number).ok()?, radix).ok()?;
    if number == expected { Some(rest) } else { None }
}

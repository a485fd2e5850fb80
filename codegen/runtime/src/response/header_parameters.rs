//! Parses the `; name=value` parameters of header values such as `Content-Type` and `Link`.

use std::borrow::Cow;
use std::iter;

/// One parameter, as in section 5.6.6 of RFC 9110.
#[derive(Debug, PartialEq)]
pub(crate) struct HeaderParameter<'a> {
    /// The name, in its original case.
    pub name: &'a str,
    /// The value, without its quotes and backslash escapes.
    pub value: Cow<'a, str>,
    /// The whole `name=value`, as it was written.
    pub source: &'a str,
}

impl HeaderParameter<'_> {
    /// Whether the parameter is called `name`, ignoring case.
    pub fn has_name(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// Parses the semicolon-separated parameters in `text`, skipping any that has no `=`.
pub(crate) fn parse_parameters(mut text: &str) -> impl Iterator<Item = HeaderParameter<'_>> {
    iter::from_fn(move || {
        while !text.is_empty() {
            let source;
            (source, text) = split_outside_quotes(text, ';');
            if let Some((name, value)) = source.split_once('=') {
                return Some(HeaderParameter {
                    name: name.trim(),
                    value: unquote_value(value.trim()),
                    source: source.trim(),
                });
            }
        }
        None
    })
}

/// Splits `text` at the first `separator` outside a quoted string. Without one, the tail is empty.
pub(crate) fn split_outside_quotes(text: &str, separator: char) -> (&str, &str) {
    let mut is_quoted = false;
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if character == separator && !is_quoted {
            return (&text[..index], &text[index + separator.len_utf8()..]);
        }
        if character == '"' {
            is_quoted = !is_quoted;
        } else if character == '\\' && is_quoted {
            characters.next();
        }
    }
    (text, "")
}

/// Returns the content of a quoted string, or `value` itself if it is a token.
fn unquote_value(value: &str) -> Cow<'_, str> {
    let Some(quoted) = value.strip_prefix('"') else {
        return Cow::Borrowed(value);
    };
    let mut content = String::with_capacity(quoted.len());
    let mut characters = quoted.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => break,
            '\\' => content.extend(characters.next()),
            _ => content.push(character),
        }
    }
    Cow::Owned(content)
}

#[cfg(test)]
pub(crate) mod generators {
    use fastrand::Rng;

    /// Returns a short string that is dense in header delimiters.
    pub fn generate_string(rng: &mut Rng) -> String {
        let alphabet = Vec::from_iter("\"\\;,=<>/ \taBé".chars());
        let length = rng.usize(0..12);
        String::from_iter((0..length).map(|_| alphabet[rng.usize(..alphabet.len())]))
    }

    /// Formats a parameter with a quoted `value`, and random optional whitespace.
    pub fn generate_parameter(rng: &mut Rng, name: &str, value: &str) -> String {
        let [before, after] = [(); 2].map(|()| ["", " ", "\t"][rng.usize(..3)]);
        let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
        format!("{before};{after}{name}=\"{escaped}\"")
    }
}

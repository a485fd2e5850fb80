//! Rust names for wire names.

use heck::{ToPascalCase, ToSnakeCase};

/// Names become file names, which have a limit.
const MAX_BYTES: usize = 120;

/// Strict and reserved keywords of the 2024 edition.
const KEYWORDS: &[&str] = &[
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue",
    "crate", "do", "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if",
    "impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A word for a symbol that would otherwise be lost, as in `<=` or `-created`.
fn word_for(symbol: char) -> Option<&'static str> {
    Some(match symbol {
        '+' => "plus",
        '-' => "minus",
        '<' => "less",
        '>' => "greater",
        '=' => "equal",
        '!' => "not",
        '*' => "star",
        '/' => "slash",
        '.' => "dot",
        '~' => "tilde",
        _ => return None,
    })
}

/// `text` with words for its signs, to tell `UTC+2` from `UTC-2`. Mere separators stay.
pub fn with_signs_spelt(text: &str) -> String {
    let mut spelt = String::new();
    for (at, c) in text.char_indices() {
        let starts_number =
            text[at + c.len_utf8()..].starts_with(|next: char| next.is_ascii_digit());
        let word = match c {
            '#' => Some("sharp"),
            '@' => Some("at"),
            '$' => Some("dollar"),
            '%' => Some("percent"),
            '&' => Some("and"),
            '-' if !starts_number => None,
            '.' | '/' => None,
            _ => word_for(c),
        };
        match word {
            Some(word) => spelt += &format!(" {word} "),
            None => spelt.push(c),
        }
    }
    spelt
}

/// The words of `text` in lower case, joined by underscores.
pub fn words(text: &str) -> String {
    if is_plain_snake(text) {
        return text.to_owned();
    }
    let ascii = deunicode::deunicode(text).replace('\'', "");
    let symbols_only = !ascii.contains(|c: char| c.is_ascii_alphanumeric());
    let mut spelt = String::new();
    for (index, c) in ascii.chars().enumerate() {
        let is_sign = index == 0 && matches!(c, '+' | '-');
        match word_for(c) {
            Some(word) if symbols_only || is_sign || matches!(c, '<' | '>') => {
                spelt += &format!(" {word} ")
            }
            _ => spelt.push(c),
        }
    }
    let mut words = spelt.to_snake_case();
    words.truncate(MAX_BYTES);
    match words.chars().next() {
        None => "empty".to_owned(),
        Some('0'..='9') => format!("v{words}"),
        Some(_) => words,
    }
}

/// Most names are in this form already, and each is converted many times.
fn is_plain_snake(text: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    text.len() <= MAX_BYTES
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.split('_').all(is_word)
}

/// A trailing underscore keeps a name clear of keywords and of `reserved`.
fn avoid(name: String, reserved: &[&str]) -> String {
    if KEYWORDS.contains(&name.as_str()) || reserved.contains(&name.as_str()) {
        name + "_"
    } else {
        name
    }
}

pub fn snake(text: &str, reserved: &[&str]) -> String {
    avoid(words(text), reserved)
}

/// Numbers stay apart, so that a date remains legible: `Feature2026_07_22`.
pub fn pascal(text: &str, reserved: &[&str]) -> String {
    let mut name = String::new();
    for word in words(text).split('_') {
        if name.ends_with(|c: char| c.is_ascii_digit())
            && word.starts_with(|c: char| c.is_ascii_digit())
        {
            name.push('_');
        }
        name += &word.to_pascal_case();
    }
    avoid(name, reserved)
}

/// The module, and so the file, of an item. Windows cannot store some names.
pub fn module(name: &str) -> String {
    snake(
        name,
        &[
            "types",
            "operations",
            "con",
            "prn",
            "aux",
            "nul",
            "com1",
            "lpt1",
        ],
    )
}

pub fn constant(name: &str) -> String {
    words(name).to_uppercase()
}

//! Writes a string as a scalar that every YAML parser reads back as that string.

use granit_parser::ScalarKind;

/// The words that YAML 1.1 or 1.2 reads as a boolean, null or a number, in some letter case.
const RESERVED_WORDS: [&str; 12] = [
    "true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity",
];

/// Writes `value` in the first of `styles` that can represent it, or else in double quotes.
///
/// The result is one line. In double quotes it is also valid JSON.
pub fn quote_string(value: &str, styles: [ScalarKind; 2], is_in_flow: bool) -> String {
    for style in styles {
        match style {
            ScalarKind::Plain if is_plain_safe(value, is_in_flow) => return value.to_owned(),
            ScalarKind::SingleQuoted if !value.contains(needs_escape) => {
                return format!("'{}'", value.replace('\'', "''"));
            }
            ScalarKind::DoubleQuoted => break,
            _ => {}
        }
    }
    let mut quoted = String::new();
    for character in serde_json::Value::from(value).to_string().chars() {
        if needs_escape(character) {
            quoted += &format!("\\u{:04x}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted
}

/// An allowlist, since the string comes from a document that the user does not control.
fn is_plain_safe(value: &str, is_in_flow: bool) -> bool {
    let is_allowed = |character: char| {
        character.is_ascii_alphanumeric()
            || "_-./".contains(character)
            || !is_in_flow && "[]".contains(character)
    };
    let mut characters = value.chars();
    characters
        .next()
        .is_some_and(|first| first.is_ascii_alphabetic() || first == '$')
        && characters.all(is_allowed)
        && !RESERVED_WORDS.contains(&value.to_ascii_lowercase().as_str())
}

/// Whether YAML forbids `character` in a file, or some version of YAML reads it as a line break.
fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

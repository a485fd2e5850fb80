//! The keyword `pattern`, which distinguishes the members of a union.

use std::sync::OnceLock;

use regex_lite::Regex;

/// A regular expression that is compiled on first use.
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    /// Stores `source` without compiling it.
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
            compiled: OnceLock::new(),
        }
    }

    /// Returns `None` if regex-lite does not support the pattern, as with look-ahead.
    pub fn is_match(&self, string: &str) -> Option<bool> {
        let compiled = self.compiled.get_or_init(|| Regex::new(self.source).ok());
        Some(compiled.as_ref()?.is_match(string))
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn matches_anywhere_unless_anchored() {
        assert_eq!(Pattern::new(r"\d+").is_match("a1"), Some(true));
        assert_eq!(Pattern::new(r"^\d+").is_match("a1"), Some(false));
    }

    #[test]
    fn unsupported_pattern_gives_no_result() {
        assert_eq!(Pattern::new("(?=a)a").is_match("a"), None);
    }
}

//! The string that an id type wraps.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;

use arrayvec::ArrayString;

/// Enough bytes for a UUID, or for a prefix and 24 characters.
const INLINE_CAPACITY: usize = 40;

/// An immutable string that stores an id of typical length without allocating.
#[derive(Clone)]
pub struct IdString(Storage);

#[derive(Clone)]
enum Storage {
    Inline(ArrayString<INLINE_CAPACITY>),
    Heap(Box<str>),
}

impl Default for IdString {
    #[inline]
    fn default() -> Self {
        Self(Storage::Inline(ArrayString::new()))
    }
}

impl From<&str> for IdString {
    #[inline]
    fn from(value: &str) -> Self {
        match ArrayString::from(value) {
            Ok(inline) => Self(Storage::Inline(inline)),
            Err(_) => Self(Storage::Heap(value.into())),
        }
    }
}

impl Deref for IdString {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Storage::Inline(value) => value,
            Storage::Heap(value) => value,
        }
    }
}

impl PartialEq for IdString {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for IdString {}

impl PartialOrd for IdString {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for IdString {
    fn cmp(&self, other: &Self) -> Ordering {
        str::cmp(self, other)
    }
}

impl fmt::Debug for IdString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        str::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allocates_only_above_40_bytes() {
        for (string, is_inline) in [
            (String::new(), true),
            ("a".repeat(40), true),
            ("é".repeat(20), true),
            ("a".repeat(41), false),
            ("a".repeat(39) + "é", false),
        ] {
            let id = IdString::from(string.as_str());
            assert_eq!(matches!(id.0, Storage::Inline(_)), is_inline, "{string}");
            assert_eq!(*id, string);
        }
    }

    #[test]
    fn compares_like_str_for_either_storage() {
        let strings = [String::new(), "b".into(), "a".repeat(40), "a".repeat(41)];
        for left in &strings {
            for right in &strings {
                let ids = [left, right].map(|it| IdString::from(it.as_str()));
                assert_eq!(ids[0].partial_cmp(&ids[1]), left.partial_cmp(right));
                assert_eq!(ids[0] == ids[1], left == right);
            }
        }
    }

    #[test]
    fn takes_48_bytes_even_in_an_option() {
        assert_eq!(size_of::<IdString>(), 48);
        assert_eq!(size_of::<Option<IdString>>(), 48);
    }

    #[test]
    fn default_is_the_empty_string() {
        assert_eq!(format!("{:?}", IdString::default()), r#""""#);
    }
}

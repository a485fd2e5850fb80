//! Deserializes strings and keys without allocating.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use serde::de::value::StrDeserializer;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

/// Deserializes a string and passes it to `parse`.
#[inline]
pub fn read<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: impl FnOnce(&str) -> Result<T, &'static str>,
) -> Result<T, D::Error> {
    deserializer.deserialize_str(ParseWith(parse))
}

/// Deserializes a type that implements `From<&str>`.
#[inline]
pub fn read_from<'de, D: Deserializer<'de>, T: for<'a> From<&'a str>>(
    deserializer: D,
) -> Result<T, D::Error> {
    read(deserializer, |string| Ok(T::from(string)))
}

/// Passes a string to a function. The function's error is appended to the quoted string.
pub(crate) struct ParseWith<F>(pub F);

impl<'de, T, F: FnOnce(&str) -> Result<T, &'static str>> DeserializeSeed<'de> for ParseWith<F> {
    type Value = T;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> Result<T, &'static str>> Visitor<'_> for ParseWith<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_str<E: Error>(self, string: &str) -> Result<T, E> {
        self.0(string).map_err(|message| {
            E::custom(format_args!("{:?} {message}", truncate_for_message(string)))
        })
    }
}

fn truncate_for_message(string: &str) -> String {
    string.chars().take(100).collect()
}

/// A string, such as an object's key, that is borrowed from the input if possible.
pub(crate) struct Key<'de>(pub Cow<'de, str>);

impl Deref for Key<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Key<'de> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut buffer = String::new();
        let borrowed = BorrowOrCopy(&mut buffer).deserialize(deserializer)?;
        Ok(Self(borrowed.map_or(Cow::Owned(buffer), Cow::Borrowed)))
    }
}

/// Deserializes an object's keys in sequence, reusing one buffer for those that cannot be borrowed.
#[derive(Default)]
pub(crate) struct KeyReader<'de> {
    borrowed: Option<&'de str>,
    buffer: String,
}

impl<'de> KeyReader<'de> {
    /// Deserializes the next key. Returns false at the end of the map.
    #[inline(always)]
    pub fn advance<A: MapAccess<'de>>(&mut self, map: &mut A) -> Result<bool, A::Error> {
        let key = map.next_key_seed(BorrowOrCopy(&mut self.buffer))?;
        self.borrowed = key.flatten();
        Ok(key.is_some())
    }

    #[inline]
    pub fn current(&self) -> &str {
        self.borrowed.unwrap_or(&self.buffer)
    }

    #[inline]
    pub fn to_key(&self) -> Key<'de> {
        match self.borrowed {
            Some(string) => Key(Cow::Borrowed(string)),
            None => Key(Cow::Owned(self.buffer.clone())),
        }
    }
}

/// Returns a string that can be borrowed from the input. Otherwise, copies it to the buffer and returns `None`.
struct BorrowOrCopy<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for BorrowOrCopy<'_> {
    type Value = Option<&'de str>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for BorrowOrCopy<'_> {
    type Value = Option<&'de str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, string: &'de str) -> Result<Self::Value, E> {
        Ok(Some(string))
    }

    fn visit_str<E: Error>(self, string: &str) -> Result<Self::Value, E> {
        const MIN_CAPACITY: usize = 24;
        self.0.clear();
        self.0.reserve(string.len().max(MIN_CAPACITY));
        self.0.push_str(string);
        Ok(None)
    }
}

/// Defines methods that parse the key, for user-defined maps with integer or bool keys.
macro_rules! parse_key {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, serde_json::Error> {
            visitor.$visit(self.parse().map_err(Error::custom)?)
        }
    )*};
}

/// Replays a key that has been consumed from the input.
impl<'de> Deserializer<'de> for &Key<'de> {
    type Error = serde_json::Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, serde_json::Error> {
        match &self.0 {
            Cow::Borrowed(string) => visitor.visit_borrowed_str(string),
            Cow::Owned(string) => visitor.visit_str(string),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, serde_json::Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, serde_json::Error> {
        visitor.visit_enum(StrDeserializer::new(self))
    }

    parse_key! {
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_i64 visit_i64, deserialize_u8 visit_u8, deserialize_u16 visit_u16,
        deserialize_u32 visit_u32, deserialize_u64 visit_u64, deserialize_bool visit_bool
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple tuple_struct map
        struct identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn borrows_key_unless_it_has_escapes() {
        let parse_key = |json| serde_json::from_str::<Key<'_>>(json).unwrap().0;
        assert!(matches!(parse_key(r#""a""#), Cow::Borrowed("a")));
        assert!(matches!(parse_key(r#""\u0061""#), Cow::Owned(key) if key == "a"));
    }

    #[test]
    fn key_deserializes_as_an_integer() {
        assert_eq!(i32::deserialize(&Key("-7".into())).unwrap(), -7);
        assert!(u8::deserialize(&Key("256".into())).is_err());
    }

    #[test]
    fn parse_error_quotes_at_most_100_characters() {
        let error = read::<_, ()>(json!("é".repeat(200)), |_| Err("is invalid")).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("{:?} is invalid", "é".repeat(100))
        );
    }
}

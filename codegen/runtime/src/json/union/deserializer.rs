//! Implements `Deserializer` for a buffered value.

use std::iter::once;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor};
use serde_json::{Error, Number};

use crate::runtime::json::number::{self, JsonNumber};
use crate::runtime::json::union::buffer::{SHARED_TAPE, SHARED_TAPE_NEWTYPE};
use crate::runtime::json::union::tape::{Buffered, Fields, Node};

impl<'de> Deserializer<'de> for Node<'_> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Null => visitor.visit_unit(),
            Self::Bool(value) => visitor.visit_bool(value),
            Self::Number(JsonNumber::Unsigned(integer)) => visitor.visit_u64(integer),
            Self::Number(JsonNumber::Signed(integer)) => visitor.visit_i64(integer),
            Self::Number(JsonNumber::Float(float)) => visitor.visit_f64(float),
            Self::Number(JsonNumber::Raw(text)) => text.parse::<Number>()?.deserialize_any(visitor),
            Self::String(text) => visitor.visit_str(text),
            Self::Array(array) => SeqDeserializer::new(array.items()).deserialize_any(visitor),
            Self::Object(object) => visitor.visit_map(Entries::new(object.fields())),
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::String(text) => visitor.visit_str(text),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            // With `arbitrary_precision`, `deserialize_any` would visit a number as a map.
            Self::Number(number) => visitor.visit_f64(number.as_f64()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Number(number) => visitor.visit_f64(number.as_f64()),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            Self::Array(container) | Self::Object(container) if name == SHARED_TAPE_NEWTYPE => {
                SHARED_TAPE.set(Some(Buffered::Tape(
                    container.tape.clone(),
                    container.index,
                )));
                visitor.visit_unit()
            }
            Self::Number(JsonNumber::Raw(text)) if name == number::RAW_VALUE_TOKEN => {
                visitor.visit_map(MapDeserializer::new(once((number::RAW_VALUE_TOKEN, text))))
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    /// Supports user-defined enums. Generated types never call it.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            Self::String(text) => visitor.visit_enum(StrDeserializer::new(text)),
            Self::Object(object) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::new(object.fields())))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 char bytes byte_buf unit
        unit_struct seq tuple tuple_struct struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Node<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Entries<'a> {
    rest: Fields<'a>,
    value: Node<'a>,
}

impl<'a> Entries<'a> {
    fn new(rest: Fields<'a>) -> Self {
        Self {
            rest,
            value: Node::Null,
        }
    }
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some((key, value)) = self.rest.next() else {
            return Ok(None);
        };
        self.value = value;
        seed.deserialize(StrDeserializer::new(key)).map(Some)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.value)
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use crate::runtime::json::lenient;
    use crate::runtime::json::union::buffer::NumberMode;
    use crate::runtime::json::union::buffer::tests::buffer_json;

    #[test]
    fn deserializes_externally_tagged_enum() {
        let buffered = buffer_json(r#"[{"Err": "a"}, {"Ok": null}]"#, NumberMode::Parsed);
        let actual = Vec::<Result<Option<u8>, String>>::deserialize(buffered.node());
        assert_eq!(actual.unwrap(), [Err("a".into()), Ok(None)]);
    }

    #[test]
    fn provides_raw_text_of_integer_beyond_64_bits() {
        let json = format!("[{}]", i128::MAX);
        let actual = lenient::read::<Vec<i128>, _>(buffer_json(&json, NumberMode::Raw).node());
        assert_eq!(actual.unwrap(), [i128::MAX]);
    }
}

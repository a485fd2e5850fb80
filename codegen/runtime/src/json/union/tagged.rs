//! Deserializes unions whose variant is selected by a tag.
//!
//! Only the fields before the tag are buffered. The rest stream from the input into the variant.

use std::fmt;
use std::marker::PhantomData;
use std::slice;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Error, MapAccess, Unexpected, Visitor};

use crate::runtime::json::context;
use crate::runtime::json::literal::Literal;
use crate::runtime::json::string::{Key, KeyReader};
use crate::runtime::json::union::buffer::{NumberMode, SHARED_TAPE, SHARED_TAPE_NEWTYPE};
use crate::runtime::json::union::tape::{Buffered, Node};

/// A union with a tag.
#[doc(hidden)] // Keeps its impls out of the rustdoc of generated models.
pub trait Tagged: Sized {
    /// The key of the tag.
    const TAG: &'static str;

    /// How numbers are buffered in the fields before the tag.
    const NUMBER_MODE: NumberMode;

    /// Deserializes `object`, which includes the tag field, as the variant that `tag` selects.
    fn read_variant<'de, D: Deserializer<'de>>(
        tag: Literal<'_>,
        object: D,
    ) -> Result<Self, D::Error>;
}

/// Deserializes a union.
#[inline]
pub fn read<'de, T: Tagged, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    // The caller may move the result into a `Box`.
    context::charge_memory(size_of::<T>())?;
    deserializer.deserialize_newtype_struct(SHARED_TAPE_NEWTYPE, TaggedVisitor(PhantomData))
}

/// Like [`read`], but buffers the whole object, so that a nested union receives its raw numbers.
pub fn read_buffered<'de, T: Tagged, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    context::charge_memory(size_of::<T>())?;
    read_from_buffer(&T::NUMBER_MODE.deserialize(deserializer)?)
}

fn read_from_buffer<T: Tagged, E: Error>(buffered: &Buffered<'_>) -> Result<T, E> {
    let Node::Object(object) = buffered.node() else {
        return Err(E::invalid_type(
            Unexpected::Other("another type"),
            &"an object",
        ));
    };
    let tag = object
        .get_field(T::TAG)
        .map_or(Literal::Absent, Node::as_literal);
    T::read_variant(tag, buffered.node()).map_err(E::custom)
}

/// Returns the error for a tag that is absent, or that is not a string when all known tags are strings.
pub fn reject_tag<T: Tagged, E: de::Error>(tag: Literal<'_>) -> Result<T, E> {
    if tag == Literal::Absent {
        return Err(E::missing_field(T::TAG));
    }
    context::record_error_key(T::TAG);
    Err(E::custom(format_args!(
        "the tag `{}` must be a string",
        T::TAG
    )))
}

struct TaggedVisitor<T>(PhantomData<T>);

impl<'de, T: Tagged> Visitor<'de> for TaggedVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        let Some(buffered) = SHARED_TAPE.take() else {
            return Err(E::invalid_type(Unexpected::Unit, &self));
        };
        read_from_buffer(&buffered)
    }

    #[inline]
    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_map(self)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        const INITIAL_FIELD_CAPACITY: usize = 12;
        let mut preceding = Vec::new();
        let mut tag_field = None;
        let mut keys = KeyReader::default();
        while keys.advance(&mut map)? {
            let key = keys.to_key();
            if *key == *T::TAG {
                let value = map.next_value_seed(NumberMode::Parsed)?;
                tag_field = Some(BufferedField { key, value });
                break;
            }
            if preceding.is_empty() {
                preceding.reserve_exact(INITIAL_FIELD_CAPACITY);
            } else if preceding.len() == preceding.capacity() {
                context::charge_memory(size_of_val(preceding.as_slice()))?;
            }
            let value = map.next_value_seed(T::NUMBER_MODE)?;
            preceding.push(BufferedField { key, value });
        }
        let object = ResumedMap {
            tag: tag_field.as_ref(),
            preceding: preceding.iter(),
            current: None,
            rest: map,
            is_at_end: tag_field.is_none(),
        };
        let tag = tag_field
            .as_ref()
            .map_or(Literal::Absent, |field| field.value.node().as_literal());
        T::read_variant(tag, MapAccessDeserializer::new(object))
    }
}

struct BufferedField<'de> {
    key: Key<'de>,
    value: Buffered<'de>,
}

/// Yields the tag, then the fields that were buffered before it, then the rest of the input.
struct ResumedMap<'a, 'de, A> {
    tag: Option<&'a BufferedField<'de>>,
    preceding: slice::Iter<'a, BufferedField<'de>>,
    /// The buffered field whose key was returned last.
    current: Option<&'a BufferedField<'de>>,
    rest: A,
    /// Whether `rest` has already returned `None`.
    is_at_end: bool,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for ResumedMap<'_, 'de, A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.current = self.tag.take().or_else(|| self.preceding.next());
        match self.current {
            Some(field) => seed
                .deserialize(&field.key)
                .map(Some)
                .map_err(Error::custom),
            None if self.is_at_end => Ok(None),
            None => self.rest.next_key_seed(seed),
        }
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        match self.current {
            Some(field) => seed.deserialize(field.value.node()).map_err(Error::custom),
            None => self.rest.next_value_seed(seed),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::runtime::json::lenient;

    /// The value of the tag, and the object that the variant received.
    #[derive(Debug, PartialEq)]
    struct Variant(String, Value);

    impl Tagged for Variant {
        const TAG: &'static str = "type";
        const NUMBER_MODE: NumberMode = NumberMode::Parsed;

        fn read_variant<'de, D: Deserializer<'de>>(
            tag: Literal<'_>,
            object: D,
        ) -> Result<Self, D::Error> {
            match tag {
                Literal::String(name) => Ok(Self(name.into(), lenient::read(object)?)),
                _ => reject_tag(tag),
            }
        }
    }

    fn read_both_ways(json: &str) -> [serde_json::Result<Variant>; 2] {
        let deserializer = || serde_json::Deserializer::from_str(json);
        [
            read(&mut deserializer()),
            read_buffered(&mut deserializer()),
        ]
    }

    #[test]
    fn variant_receives_every_field_wherever_the_tag_is() {
        let expected = Variant(
            "cat".into(),
            json!({"a": {"type": 1}, "b": 2, "type": "cat"}),
        );
        for json in [
            r#"{"type": "cat", "a": {"type": 1}, "b": 2}"#,
            r#"{"a": {"type": 1}, "typ\u0065": "cat", "b": 2}"#,
            r#"{"a": {"type": 1}, "b": 2, "type": "cat"}"#,
        ] {
            for result in read_both_ways(json) {
                assert_eq!(result.unwrap(), expected);
            }
        }
    }

    #[test]
    fn rejects_absent_tag_wrong_tag_type_and_non_object() {
        for (json, expected) in [
            (r#"{"a": 1}"#, "missing field `type`"),
            (r#"{"type": 1}"#, "the tag `type` must be a string"),
            ("[]", "expected an object"),
        ] {
            for result in read_both_ways(json) {
                let error = result.unwrap_err().to_string();
                assert!(error.contains(expected), "{error}");
            }
        }
    }
}

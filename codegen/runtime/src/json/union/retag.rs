//! Serializes a union's variant with the union's tag, overriding any tag in the variant.

use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};
use serde_json::Value;

/// Serializes `variant`, with `tag` as the value of `key`.
pub fn write<S: Serializer>(
    serializer: S,
    key: &'static str,
    tag: impl Into<Value>,
    variant: &impl Serialize,
) -> Result<S::Ok, S::Error> {
    variant.serialize(Retag {
        inner: serializer,
        key,
        tag: tag.into(),
    })
}

/// A serializer that inserts the tag as the first field of an object, and forwards other values unchanged.
struct Retag<S> {
    inner: S,
    key: &'static str,
    tag: Value,
}

/// Defines methods that delegate to the inner serializer.
macro_rules! delegate {
    ($($method:ident($($name:ident: $ty:ty),*) -> $output:ident;)*) => {$(
        fn $method(self, $($name: $ty),*) -> Result<S::$output, S::Error> {
            self.inner.$method($($name),*)
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for Retag<S> {
    type Ok = S::Ok;
    type Error = S::Error;
    type SerializeSeq = S::SerializeSeq;
    type SerializeTuple = S::SerializeTuple;
    type SerializeTupleStruct = S::SerializeTupleStruct;
    type SerializeTupleVariant = S::SerializeTupleVariant;
    type SerializeMap = SkipTag<S::SerializeMap>;
    type SerializeStruct = SkipTag<S::SerializeMap>;
    type SerializeStructVariant = S::SerializeStructVariant;

    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap, S::Error> {
        let mut map = self.inner.serialize_map(None)?;
        map.serialize_entry(self.key, &self.tag)?;
        Ok(SkipTag {
            map,
            tag_key: self.key,
            is_at_tag: false,
        })
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Self::SerializeStruct, S::Error> {
        self.serialize_map(None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.inner
            .serialize_newtype_variant(name, index, variant, value)
    }

    delegate! {
        serialize_bool(value: bool) -> Ok;
        serialize_i8(value: i8) -> Ok;
        serialize_i16(value: i16) -> Ok;
        serialize_i32(value: i32) -> Ok;
        serialize_i64(value: i64) -> Ok;
        serialize_u8(value: u8) -> Ok;
        serialize_u16(value: u16) -> Ok;
        serialize_u32(value: u32) -> Ok;
        serialize_u64(value: u64) -> Ok;
        serialize_f32(value: f32) -> Ok;
        serialize_f64(value: f64) -> Ok;
        serialize_char(value: char) -> Ok;
        serialize_str(value: &str) -> Ok;
        serialize_bytes(value: &[u8]) -> Ok;
        serialize_none() -> Ok;
        serialize_unit() -> Ok;
        serialize_unit_struct(name: Name) -> Ok;
        serialize_unit_variant(name: Name, index: u32, variant: Name) -> Ok;
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeTupleVariant;
        serialize_struct_variant(name: Name, index: u32, variant: Name, len: usize) -> SerializeStructVariant;
    }
}

/// Serializes an object's fields, skipping the one with the key `tag_key`.
struct SkipTag<M> {
    map: M,
    tag_key: &'static str,
    is_at_tag: bool,
}

impl<M: SerializeMap> SerializeMap for SkipTag<M> {
    type Ok = M::Ok;
    type Error = M::Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), M::Error> {
        self.is_at_tag = serde_json::to_value(key).is_ok_and(|key| key == self.tag_key);
        if self.is_at_tag {
            return Ok(());
        }
        self.map.serialize_key(key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), M::Error> {
        if self.is_at_tag {
            return Ok(());
        }
        self.map.serialize_value(value)
    }

    fn end(self) -> Result<M::Ok, M::Error> {
        self.map.end()
    }
}

impl<M: SerializeMap> SerializeStruct for SkipTag<M> {
    type Ok = M::Ok;
    type Error = M::Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: Name,
        value: &T,
    ) -> Result<(), M::Error> {
        self.serialize_entry(key, value)
    }

    fn end(self) -> Result<M::Ok, M::Error> {
        self.map.end()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn serialize_with_tag(variant: &impl Serialize) -> String {
        let mut json = Vec::new();
        write(
            &mut serde_json::Serializer::new(&mut json),
            "type",
            1,
            variant,
        )
        .unwrap();
        String::from_utf8(json).unwrap()
    }

    #[test]
    fn replaces_only_the_top_level_tag() {
        let variant = Some(json!({"a": {"type": 3}, "type": 2}));
        assert_eq!(serialize_with_tag(&variant), r#"{"type":1,"a":{"type":3}}"#);
    }

    #[test]
    fn adds_tag_to_a_struct_but_not_to_an_array() {
        assert_eq!(
            serialize_with_tag(&(2..3)),
            r#"{"type":1,"start":2,"end":3}"#
        );
        assert_eq!(serialize_with_tag(&[2]), "[2]");
    }
}

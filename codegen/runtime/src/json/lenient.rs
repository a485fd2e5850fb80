//! A deserializer adapter between serde_json and the target type.
//!
//! It accepts `3.0` as an integer and null as an empty array or map, and rejects an integer that loses
//! precision as a float. It reports memory use and error paths to `context`. It applies through options,
//! arrays and maps. A struct or a union unwraps it by requesting a newtype, and applies it to each field.

use std::fmt;
use std::iter::empty;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, Visitor,
};

use crate::runtime::json::string::KeyReader;
use crate::runtime::json::time::TimeContainer;
use crate::runtime::json::{context, number};

/// Wraps a deserializer, or a seed or visitor that will receive one.
pub(crate) struct Lenient<T>(pub T);

/// Deserializes a value through the adapter.
#[inline]
pub fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    T::deserialize(Lenient(deserializer))
}

/// Like [`read`], for a time or a collection of times.
pub fn read_times<'de, T: TimeContainer, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    read(deserializer).map(T::from_wrapped)
}

/// Like [`read`], for a recursive type. It unwraps any outer adapter, which would otherwise nest without end.
pub fn read_recursive<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct UnwrapVisitor<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for UnwrapVisitor<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an array or an object")
        }

        fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<T, D::Error> {
            read(inner)
        }

        fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<T, A::Error> {
            read(MapAccessDeserializer::new(access))
        }
    }

    deserializer.deserialize_newtype_struct("Wrapper", UnwrapVisitor(PhantomData))
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Lenient<S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Lenient(deserializer))
    }
}

/// Defines methods that delegate to the wrapped deserializer.
macro_rules! delegate {
    ($($method:ident($($name:ident: $ty:ty),*))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($name: $ty,)* visitor: V) -> Result<V::Value, D::Error> {
            self.0.$method($($name,)* visitor)
        }
    )*};
}

/// Defines methods that deserialize an integer.
macro_rules! integers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            visit_integer(number::read_parsed(self.0)?, visitor)
        }
    )*};
}

#[inline]
fn visit_integer<'de, V: Visitor<'de>, E: Error>(integer: i128, visitor: V) -> Result<V::Value, E> {
    match (u64::try_from(integer), i64::try_from(integer)) {
        (Ok(integer), _) => visitor.visit_u64(integer),
        (_, Ok(integer)) => visitor.visit_i64(integer),
        _ => visitor.visit_i128(integer),
    }
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Lenient<D> {
    type Error = D::Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(Lenient(visitor))
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_option(Lenient(visitor))
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_option(NullableArray(visitor))
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_option(NullableMap(visitor))
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visitor.visit_f64(number::read_raw(self.0)?)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        visit_integer(number::read_raw(self.0)?, visitor)
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    delegate! {
        deserialize_bool() deserialize_u128() deserialize_f32() deserialize_char()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_unit() deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}

/// Defines methods that forward a scalar to the wrapped visitor.
macro_rules! scalars {
    ($($method:ident($($name:ident: $ty:ty)?))*) => {$(
        #[inline]
        fn $method<E: Error>(self $(, $name: $ty)?) -> Result<V::Value, E> {
            self.0.$method($($name)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Lenient<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(Lenient(deserializer))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(inner)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(access)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        visit_items(self.0, access, None)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_map(Entries {
            access,
            index: 0,
            keys: KeyReader::default(),
        })
    }

    scalars! {
        visit_none() visit_unit() visit_bool(value: bool) visit_f64(float: f64)
        visit_i64(integer: i64) visit_u64(integer: u64) visit_i128(integer: i128) visit_u128(integer: u128)
        visit_str(string: &str) visit_borrowed_str(string: &'de str) visit_string(string: String)
        visit_bytes(bytes: &[u8])
    }
}

/// Visits an array, or null as an empty array, since Go serializes a nil slice as null.
struct NullableArray<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for NullableArray<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_seq(SeqDeserializer::new(empty::<()>()))
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        // A buffered array has a known length, so a short one can allocate less than a `Vec`'s default of 4.
        let len = access.size_hint().filter(|len| *len < 4);
        visit_items(self.0, access, len)
    }
}

/// Visits a map, or null as an empty map.
struct NullableMap<V>(V);

impl<'de, V: Visitor<'de>> Visitor<'de> for NullableMap<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_none<E: Error>(self) -> Result<V::Value, E> {
        self.0.visit_map(MapDeserializer::new(empty::<((), ())>()))
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_map(Lenient(self.0))
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        Lenient(self.0).visit_map(access)
    }
}

#[inline]
fn visit_items<'de, V: Visitor<'de>, A: SeqAccess<'de>>(
    visitor: V,
    access: A,
    len: Option<usize>,
) -> Result<V::Value, A::Error> {
    let mut counter = ItemCounter { len, started: 0 };
    let result = visitor.visit_seq(Items {
        access,
        counter: &mut counter,
    });
    if result.is_err() && counter.started > 0 {
        context::record_error_index(counter.started - 1);
    }
    result
}

struct ItemCounter {
    /// The size hint for the visitor.
    len: Option<usize>,
    /// The number of items whose deserialization has started.
    started: usize,
}

struct Items<'a, A> {
    access: A,
    counter: &'a mut ItemCounter,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Items<'_, A> {
    type Error = A::Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.access.next_element_seed(ItemSeed {
            seed,
            counter: self.counter,
        })
    }

    fn size_hint(&self) -> Option<usize> {
        self.counter.len
    }
}

/// Counts one item. At the end of the array, the seed is never called and so counts nothing.
struct ItemSeed<'a, S> {
    seed: S,
    counter: &'a mut ItemCounter,
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for ItemSeed<'_, S> {
    type Value = S::Value;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        let ItemCounter { len, started } = self.counter;
        context::charge_memory(context::estimate_vec_growth(
            *started,
            *len,
            size_of::<S::Value>(),
        ))?;
        *started += 1;
        self.seed.deserialize(Lenient(deserializer))
    }
}

struct Entries<'de, A> {
    access: A,
    index: usize,
    /// Retains the current key for the error path.
    keys: KeyReader<'de>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entries<'de, A> {
    type Error = A::Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        if !self.keys.advance(&mut self.access)? {
            return Ok(None);
        }
        // `Value` would parse this key's string as JSON, bypassing the memory limit.
        if self.keys.current() == number::RAW_VALUE_TOKEN {
            return Err(Error::custom(format_args!(
                "the key `{}` is reserved by serde_json",
                number::RAW_VALUE_TOKEN
            )));
        }
        let key = seed.deserialize(&self.keys.to_key());
        key.map(Some).map_err(Error::custom)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        let key = self.keys.current();
        if key != number::NUMBER_TOKEN || !number::has_arbitrary_precision() {
            context::charge_memory(context::estimate_map_growth(
                self.index,
                size_of::<S::Value>(),
            ))?;
        }
        self.index += 1;
        let value = self.access.next_value_seed(Lenient(seed));
        if value.is_err() {
            context::record_error_key(key);
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::{Value, json};

    use super::number;
    use crate::runtime::json::context::tests::decode_json;

    type Nested = BTreeMap<String, Option<Vec<BTreeMap<u8, Vec<i8>>>>>;

    #[test]
    fn coerces_null_and_float_syntax_at_any_depth() {
        let json = r#"{"a": [null, {"1": null, "2": [3.0]}], "b": null}"#;
        let decoded: Nested = decode_json(json, u64::MAX).unwrap();
        assert_eq!(
            json!(decoded),
            json!({"a": [{}, {"1": [], "2": [3]}], "b": null})
        );
    }

    #[test]
    fn error_has_the_path_of_the_invalid_value() {
        let json = r#"{"\u0061": [{}, {"7": [1, 2, 300]}]}"#;
        let error = decode_json::<Nested>(json, u64::MAX).unwrap_err();
        assert!(error.starts_with("a[1].7[2]: invalid value"), "{error}");
    }

    #[test]
    fn untyped_json_counts_against_the_memory_limit() {
        let json = json!(vec![json!({"a": 0}); 100]).to_string();
        // Each object takes one map node, and `preserve_order` makes a `Value` larger.
        let node_bytes = 11 * size_of::<(String, Value)>() as u64;
        assert!(decode_json::<Value>(&json, 150 * node_bytes).is_ok());
        assert_eq!(
            decode_json::<Value>(&json, 100 * node_bytes).unwrap_err(),
            "too large"
        );
    }

    #[test]
    fn rejects_the_raw_value_token_as_a_key() {
        let json = json!({number::RAW_VALUE_TOKEN: "[1]"}).to_string();
        let error = decode_json::<Value>(&json, u64::MAX).unwrap_err();
        assert!(error.contains("reserved by serde_json"), "{error}");
    }
}

//! Serializes a request's value to a `Value` without silently changing a number.
//!
//! `serde_json::to_value` serializes NaN as null, and rounds a decimal to a float.

use std::any::type_name;
use std::fmt;

use serde::ser::{self, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Number, Value};

use crate::runtime::json::number;

/// The name of a newtype whose floats keep their `.0`, which distinguishes a union's members.
pub(crate) const FLOATS_NEWTYPE: &str = "Floats";

/// The error for a map that contains the key [`number::RAW_VALUE_TOKEN`].
pub(crate) const RESERVED_KEY_MESSAGE: &str = " has a key that serde_json reserves";

/// Serializes `value`. The error is a suffix for the parameter's name, such as `[0] must be a finite number`.
pub(crate) fn to_json(value: &impl Serialize) -> Result<Value, String> {
    ValueSerializer::Typed
        .serialize_value(value)
        .map_err(|error| error.0)
}

/// Whether `T` is `Value` or a reference to it. It compares type names, since `TypeId` would need `T: 'static`.
fn is_untyped<T: ?Sized>() -> bool {
    type_name::<T>().trim_start_matches('&') == type_name::<Value>()
}

/// Serializes a request's `Value`, replacing each exact number with its original digits.
pub(crate) struct Exact<'a>(pub &'a Value);

impl Serialize for Exact<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(text) = number::as_exact_number(self.0) {
            let raw: &RawValue = serde_json::from_str(text).map_err(ser::Error::custom)?;
            return raw.serialize(serializer);
        }
        match self.0 {
            Value::Array(items) => serializer.collect_seq(items.iter().map(Exact)),
            Value::Object(fields) => {
                serializer.collect_map(fields.iter().map(|(key, value)| (key, Exact(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}

impl fmt::Display for Exact<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// The path of the invalid value, followed by the message.
#[derive(Debug)]
struct SerializeError(String);

impl fmt::Display for SerializeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SerializeError {}

impl ser::Error for SerializeError {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(format!(" cannot be serialized: {cause}"))
    }
}

type SerializeResult<T = Value> = Result<T, SerializeError>;

/// A serializer whose variants differ only in how they treat a float with no fraction.
#[derive(Clone, Copy, PartialEq)]
enum ValueSerializer {
    /// Serializes `42.0` as `42`, since the two differ in a URL and many servers reject `42.0` as an integer.
    Typed,
    /// Preserves `42.0`.
    Floats,
    /// Preserves `42.0`, and rejects a float that may be an integer rounded during deserialization.
    Untyped,
}

impl ValueSerializer {
    fn serialize_value<T: Serialize + ?Sized>(self, value: &T) -> SerializeResult {
        value.serialize(if is_untyped::<T>() {
            Self::Untyped
        } else {
            self
        })
    }

    fn start_compound(self, variant: Option<&'static str>) -> SerializeResult<Compound> {
        Ok(Compound {
            serializer: self,
            variant,
            items: Vec::new(),
            fields: Map::new(),
            key: String::new(),
        })
    }
}

fn check_64_bits(number: Option<Number>) -> SerializeResult {
    let overflow_error =
        || SerializeError(" contains an integer that does not fit in 64 bits".into());
    number.map(Value::Number).ok_or_else(overflow_error)
}

/// Defines methods whose body is one expression.
macro_rules! methods {
    ($serializer:ident; $($method:ident($($name:tt: $ty:ty),*) -> $output:ty = $body:expr;)*) => {$(
        fn $method(self, $($name: $ty),*) -> SerializeResult<$output> {
            let $serializer = self;
            $body
        }
    )*};
}

impl Serializer for ValueSerializer {
    type Ok = Value;
    type Error = SerializeError;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    fn serialize_f64(self, float: f64) -> SerializeResult {
        if !float.is_finite() {
            return Err(SerializeError(" must be a finite number".into()));
        }
        if self == Self::Untyped && !number::is_within_64_bits(float) {
            return Err(SerializeError(format!(
                " is {float:e} in untyped JSON, where an integer beyond 64 bits loses digits; give it \
                 a type in the spec, or enable the feature `arbitrary_precision` of serde_json"
            )));
        }
        if self == Self::Typed
            && let Some(integer) = number::to_integer(float)
        {
            return self.serialize_i128(integer);
        }
        Ok(float.into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> SerializeResult {
        self.serialize_value(value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &str,
        value: &T,
    ) -> SerializeResult {
        let serializer = if name == FLOATS_NEWTYPE {
            Self::Floats
        } else {
            self
        };
        serializer.serialize_value(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> SerializeResult {
        Ok(Value::from_iter([(variant, self.serialize_value(value)?)]))
    }

    methods! {
        _serializer;
        serialize_bool(value: bool) -> Value = Ok(value.into());
        serialize_i8(integer: i8) -> Value = Ok(integer.into());
        serialize_i16(integer: i16) -> Value = Ok(integer.into());
        serialize_i32(integer: i32) -> Value = Ok(integer.into());
        serialize_i64(integer: i64) -> Value = Ok(integer.into());
        serialize_i128(integer: i128) -> Value = check_64_bits(Number::from_i128(integer));
        serialize_u8(integer: u8) -> Value = Ok(integer.into());
        serialize_u16(integer: u16) -> Value = Ok(integer.into());
        serialize_u32(integer: u32) -> Value = Ok(integer.into());
        serialize_u64(integer: u64) -> Value = Ok(integer.into());
        serialize_u128(integer: u128) -> Value = check_64_bits(Number::from_u128(integer));
        serialize_char(text: char) -> Value = Ok(text.to_string().into());
        serialize_str(text: &str) -> Value = Ok(text.into());
        serialize_bytes(bytes: &[u8]) -> Value = Ok(bytes.into());
        serialize_none() -> Value = Ok(Value::Null);
        serialize_unit() -> Value = Ok(Value::Null);
        serialize_unit_struct(_: &str) -> Value = Ok(Value::Null);
        serialize_unit_variant(_: &str, _: u32, variant: &str) -> Value = Ok(variant.into());
    }

    methods! {
        serializer;
        // Converts through decimal text, since `0.1_f32` would widen to 0.10000000149011612.
        serialize_f32(float: f32) -> Value = serializer.serialize_f64(float.to_string().parse().unwrap_or(f64::NAN));
        serialize_seq(_: Option<usize>) -> Compound = serializer.start_compound(None);
        serialize_tuple(_: usize) -> Compound = serializer.start_compound(None);
        serialize_tuple_struct(_: &str, _: usize) -> Compound = serializer.start_compound(None);
        serialize_tuple_variant(_: &str, _: u32, name: &'static str, _: usize) -> Compound = serializer.start_compound(Some(name));
        serialize_map(_: Option<usize>) -> Compound = serializer.start_compound(None);
        serialize_struct(_: &str, _: usize) -> Compound = serializer.start_compound(None);
        serialize_struct_variant(_: &str, _: u32, name: &'static str, _: usize) -> Compound = serializer.start_compound(Some(name));
    }
}

/// An array or an object that is being serialized.
struct Compound {
    serializer: ValueSerializer,
    /// The variant name of a user-defined enum, which becomes the key of an enclosing object.
    variant: Option<&'static str>,
    items: Vec<Value>,
    fields: Map<String, Value>,
    key: String,
}

impl Compound {
    fn push<T: Serialize + ?Sized>(&mut self, item: &T) -> SerializeResult<()> {
        let prepend_path = |error| SerializeError(format!("[{}]{error}", self.items.len()));
        let item = self
            .serializer
            .serialize_value(item)
            .map_err(prepend_path)?;
        self.items.push(item);
        Ok(())
    }

    fn insert<T: Serialize + ?Sized>(&mut self, key: String, value: &T) -> SerializeResult<()> {
        let prepend_path = |error| SerializeError(format!("[{key:?}]{error}"));
        let value = self
            .serializer
            .serialize_value(value)
            .map_err(prepend_path)?;
        self.fields.insert(key, value);
        Ok(())
    }

    fn end_array(self) -> SerializeResult {
        Ok(wrap_in_variant(self.variant, self.items.into()))
    }

    /// Also unwraps serde_json's `RawValue` and arbitrary-precision `Number`, which serialize as structs with their text.
    fn end_struct(self) -> SerializeResult {
        let raw_json = self.fields.get(number::RAW_VALUE_TOKEN);
        let Some(Value::String(text)) = raw_json.or(self.fields.get(number::NUMBER_TOKEN)) else {
            return Ok(wrap_in_variant(self.variant, self.fields.into()));
        };
        if text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            return Ok(number::to_exact_value(text));
        }
        let json: Value = serde_json::from_str(text).map_err(ser::Error::custom)?;
        self.serializer.serialize_value(&json)
    }
}

fn wrap_in_variant(variant: Option<&str>, content: Value) -> Value {
    match variant {
        Some(variant) => Value::from_iter([(variant, content)]),
        None => content,
    }
}

/// Implements serde's sequence and struct traits, which differ only in their names.
macro_rules! compounds {
    ($($kind:ident::$method:ident($($key:ident)?) = $add:ident, $end:ident;)*) => {$(
        impl ser::$kind for Compound {
            type Ok = Value;
            type Error = SerializeError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> SerializeResult<()> {
                self.$add($($key.to_owned(),)? value)
            }

            fn end(self) -> SerializeResult {
                self.$end()
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() = push, end_array;
    SerializeTuple::serialize_element() = push, end_array;
    SerializeTupleStruct::serialize_field() = push, end_array;
    SerializeTupleVariant::serialize_field() = push, end_array;
    SerializeStruct::serialize_field(key) = insert, end_struct;
    SerializeStructVariant::serialize_field(key) = insert, end_struct;
}

impl ser::SerializeMap for Compound {
    type Ok = Value;
    type Error = SerializeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> SerializeResult<()> {
        self.key = match self.serializer.serialize_value(key)? {
            // The map would be mistaken for an exact number, and its string sent as raw JSON.
            Value::String(key) if key == number::RAW_VALUE_TOKEN => {
                return Err(SerializeError(RESERVED_KEY_MESSAGE.into()));
            }
            Value::String(key) => key,
            other => other.to_string(),
        };
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> SerializeResult<()> {
        let key = std::mem::take(&mut self.key);
        self.insert(key, value)
    }

    fn end(self) -> SerializeResult {
        Ok(self.fields.into())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::json;

    use super::*;

    fn serialize_to_string(value: &impl Serialize) -> String {
        Exact(&to_json(value).unwrap()).to_string()
    }

    #[test]
    fn type_name_identifies_value_and_references_to_it() {
        assert!(is_untyped::<Value>() && is_untyped::<&&Value>());
        assert!(!is_untyped::<Vec<Value>>() && !is_untyped::<other_crate::Value>());

        mod other_crate {
            pub enum Value {}
        }
    }

    #[test]
    fn only_typed_float_drops_its_zero_fraction() {
        let values = (42.0, 0.1_f32, json!([42.0]), Some(json!(42.0)));
        assert_eq!(serialize_to_string(&values), "[42,0.1,[42.0],42.0]");
        let floats = ValueSerializer::Typed.serialize_newtype_struct(FLOATS_NEWTYPE, &[42.0]);
        assert_eq!(floats.unwrap().to_string(), "[42.0]");
    }

    #[test]
    fn raw_value_keeps_its_digits() {
        let raw: Vec<&RawValue> = serde_json::from_str(r#"[1.50, 7, {"a": true}]"#).unwrap();
        assert_eq!(serialize_to_string(&raw), r#"[1.50,7,{"a":true}]"#);
    }

    #[test]
    fn error_has_the_path_of_the_invalid_number() {
        let error = to_json(&BTreeMap::from([("a", [0.0, f64::NAN])])).unwrap_err();
        assert_eq!(error, r#"["a"][1] must be a finite number"#);
    }

    #[test]
    fn rejects_numbers_beyond_64_bits_that_lose_digits() {
        if number::has_arbitrary_precision() {
            assert_eq!(serialize_to_string(&u128::MAX), u128::MAX.to_string());
            return;
        }
        assert!(to_json(&u128::MAX).unwrap_err().contains("64 bits"));
        assert!(to_json(&json!(1e30)).unwrap_err().contains("untyped JSON"));
        assert_eq!(to_json(&1e30), Ok(json!(1e30)));
    }

    #[test]
    fn rejects_the_raw_value_token_as_a_key() {
        let map = BTreeMap::from([(number::RAW_VALUE_TOKEN, "1")]);
        assert_eq!(to_json(&map).unwrap_err(), RESERVED_KEY_MESSAGE);
    }
}

//! Deserializes numbers, and rejects any that would silently lose precision.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserializer, Error, MapAccess, Unexpected, Visitor};
use serde_json::{Number, Value};

use crate::runtime::json::string::Key;

/// serde_json's private newtype name for `RawValue`. Requesting it yields a map from this key to the value's JSON text.
pub(crate) const RAW_VALUE_TOKEN: &str = "$serde_json::private::RawValue";

/// With `arbitrary_precision`, serde_json represents most numbers as a map from this private key to their text.
pub(crate) const NUMBER_TOKEN: &str = "$serde_json::private::Number";

/// Every integer of a smaller magnitude converts to a distinct `f64`.
const SAFE_INTEGER_LIMIT: f64 = (1_u64 << 53) as f64;

/// Whether any crate in this build enables serde_json's `arbitrary_precision`.
pub(crate) fn has_arbitrary_precision() -> bool {
    Number::from_u128(u128::MAX).is_some()
}

/// Returns the integer to send for `float`, if it has no fraction and is within 64 bits.
///
/// Above 2⁵³, many integers round to one float. This returns the one with the fewest significant digits,
/// such as the timestamp 1700000000123000000, except that a multiple of 2³², such as a size, stays exact.
pub(crate) fn to_integer(float: f64) -> Option<i128> {
    let exact = float as i128;
    // Comparing the bits keeps `-0.0` a float.
    if !is_within_64_bits(float) || (exact as f64).to_bits() != float.to_bits() {
        return None;
    }
    if float.abs() < SAFE_INTEGER_LIMIT || exact.trailing_zeros() >= 32 {
        return Some(exact);
    }
    float.to_string().parse().ok()
}

/// Excludes `i64::MIN`, since integers just below it round to the same float.
pub(crate) fn is_within_64_bits(float: f64) -> bool {
    (i64::MIN as f64) < float && float < u64::MAX as f64
}

/// A JSON number, in the representation that the deserializer provided.
#[derive(Clone, Copy, Debug)]
pub enum JsonNumber<'a> {
    /// A non-negative integer.
    Unsigned(u64),
    /// An integer, usually negative.
    Signed(i64),
    /// A number that has already been rounded to a float.
    Float(f64),
    /// The JSON text of any number.
    Raw(&'a str),
}

impl JsonNumber<'_> {
    /// Returns its integer value. A float such as `3.0` has one, unless it is large enough to have been rounded.
    #[inline]
    pub fn as_integer(self) -> Option<i128> {
        match self {
            Self::Unsigned(integer) => Some(integer.into()),
            Self::Signed(integer) => Some(integer.into()),
            Self::Raw(text) if self.has_integer_syntax() => text.parse().ok(),
            _ => {
                let float = self.as_f64();
                (float.fract() == 0.0 && float.abs() < SAFE_INTEGER_LIMIT).then_some(float as i128)
            }
        }
    }

    /// Whether its JSON has no fraction and no exponent.
    pub fn has_integer_syntax(self) -> bool {
        match self {
            Self::Unsigned(_) | Self::Signed(_) => true,
            Self::Float(_) => false,
            Self::Raw(text) => !text.contains(['.', 'e', 'E']),
        }
    }

    /// Returns the nearest float.
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Unsigned(integer) => integer as f64,
            Self::Signed(integer) => integer as f64,
            Self::Float(float) => float,
            Self::Raw(text) => text.parse().unwrap_or(f64::NAN),
        }
    }

    /// Returns the nearest float, or an error if that would change an integer.
    #[inline]
    pub(crate) fn to_checked_f64(self) -> Result<f64, String> {
        let float = self.as_f64();
        if float.abs() < SAFE_INTEGER_LIMIT || matches!(self, Self::Float(_)) {
            return Ok(float);
        }
        self.check_precision(float).map(|()| float)
    }

    #[cold]
    fn check_precision(self, float: f64) -> Result<(), String> {
        let text = self.to_string();
        let (digits, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let is_integer =
            !digits.contains(['e', 'E']) && fraction.bytes().all(|digit| digit == b'0');
        // Servers print a float either exactly or, like JavaScript, with the fewest digits that identify it.
        let is_exact = digits == format!("{float:.0}");
        let round_trips = to_integer(float).is_none_or(|sent| digits == sent.to_string());
        let is_preserved = !is_integer || digits == float.to_string() || is_exact && round_trips;
        if is_preserved && float.is_finite() {
            return Ok(());
        }
        Err(format!(
            "{text:.40} loses precision as an `f64`; \
             give its schema `type: integer` or `format: decimal`"
        ))
    }
}

impl fmt::Display for JsonNumber<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsigned(integer) => write!(f, "{integer}"),
            Self::Signed(integer) => write!(f, "{integer}"),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Raw(text) => f.write_str(text),
        }
    }
}

/// A type that is deserialized from a JSON number.
pub(crate) trait FromJsonNumber: Sized {
    const EXPECTED: &'static str;

    fn from_number(number: JsonNumber<'_>) -> Result<Self, String>;

    /// Parses a JSON string, for a type that accepts one instead of a number.
    fn from_string(_text: &str) -> Option<Self> {
        None
    }
}

impl FromJsonNumber for i128 {
    const EXPECTED: &'static str = "an integer";

    #[inline]
    fn from_number(number: JsonNumber<'_>) -> Result<Self, String> {
        let describe_error = || {
            format!(
                "invalid value: {:.40}, expected an integer",
                number.to_string()
            )
        };
        number.as_integer().ok_or_else(describe_error)
    }
}

impl FromJsonNumber for f64 {
    const EXPECTED: &'static str = "a number";

    #[inline]
    fn from_number(number: JsonNumber<'_>) -> Result<Self, String> {
        number.to_checked_f64()
    }
}

/// Deserializes a number as serde_json parses it, which is lossless for integers of up to 64 bits.
#[inline]
pub(crate) fn read_parsed<'de, T: FromJsonNumber, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    deserializer.deserialize_any(NumberVisitor(PhantomData))
}

/// Deserializes a number from its JSON text, if the deserializer can provide that.
#[inline]
pub(crate) fn read_raw<'de, T: FromJsonNumber, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    deserializer.deserialize_newtype_struct(RAW_VALUE_TOKEN, NumberVisitor(PhantomData))
}

struct NumberVisitor<T>(PhantomData<T>);

impl<'de, T: FromJsonNumber> Visitor<'de> for NumberVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    #[inline]
    fn visit_u64<E: Error>(self, integer: u64) -> Result<T, E> {
        T::from_number(JsonNumber::Unsigned(integer)).map_err(E::custom)
    }

    #[inline]
    fn visit_i64<E: Error>(self, integer: i64) -> Result<T, E> {
        T::from_number(JsonNumber::Signed(integer)).map_err(E::custom)
    }

    fn visit_u128<E: Error>(self, integer: u128) -> Result<T, E> {
        T::from_number(JsonNumber::Raw(&integer.to_string())).map_err(E::custom)
    }

    fn visit_i128<E: Error>(self, integer: i128) -> Result<T, E> {
        T::from_number(JsonNumber::Raw(&integer.to_string())).map_err(E::custom)
    }

    fn visit_f64<E: Error>(self, float: f64) -> Result<T, E> {
        T::from_number(JsonNumber::Float(float)).map_err(E::custom)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::from_string(text).ok_or_else(|| E::invalid_type(Unexpected::Other("string"), &self))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_any(self)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let key: Option<Key<'de>> = map.next_key()?;
        if !matches!(key.as_deref(), Some(RAW_VALUE_TOKEN | NUMBER_TOKEN)) {
            return Err(Error::invalid_type(Unexpected::Map, &self));
        }
        let json: Key<'de> = map.next_value()?;
        let json_type = match json.as_bytes().first() {
            Some(b'-' | b'0'..=b'9') => {
                return T::from_number(JsonNumber::Raw(&json)).map_err(Error::custom);
            }
            Some(b'"') => return self.visit_str(json.trim_matches('"')),
            Some(b'[') => "sequence",
            Some(b'{') => "map",
            Some(b'n') => "null",
            _ => "boolean",
        };
        Err(Error::invalid_type(Unexpected::Other(json_type), &self))
    }
}

/// Converts the JSON number `text` to a request's `Value`.
///
/// If `Value::Number` would change its digits, the result is an exact number: an object that maps
/// [`RAW_VALUE_TOKEN`] to `text`.
pub(crate) fn to_exact_value(text: &str) -> Value {
    match text.parse::<Number>() {
        Ok(number) if number.to_string() == text => Value::Number(number),
        _ => Value::from_iter([(RAW_VALUE_TOKEN, text)]),
    }
}

/// Returns the JSON text of an exact number that [`to_exact_value`] created.
pub(crate) fn as_exact_number(value: &Value) -> Option<&str> {
    let fields = value.as_object().filter(|fields| fields.len() == 1)?;
    fields.get(RAW_VALUE_TOKEN)?.as_str()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse_raw<T: FromJsonNumber>(json: &str) -> serde_json::Result<T> {
        read_raw(&mut serde_json::Deserializer::from_str(json))
    }

    #[test]
    fn raw_value_token_matches_serde_json() {
        // Any other token would yield a rounded float.
        assert_eq!(
            parse_raw::<i128>(&i128::MAX.to_string()).unwrap(),
            i128::MAX
        );
        let parsed: Value = json!({RAW_VALUE_TOKEN: "[1]"}).to_string().parse().unwrap();
        assert_eq!(parsed, json!([1]));
    }

    /// serde_json uses this token only with `arbitrary_precision`, so this checks the build's own setting.
    #[test]
    fn number_token_matches_serde_json_features() {
        let parsed: Value = json!({NUMBER_TOKEN: "1.5"}).to_string().parse().unwrap();
        assert_eq!(parsed.is_number(), has_arbitrary_precision());
        assert_eq!(
            read_parsed::<f64, _>(json!({NUMBER_TOKEN: "1.5"})).unwrap(),
            1.5
        );
    }

    #[test]
    fn integer_accepts_float_syntax_below_2_pow_53() {
        assert_eq!(parse_raw::<i128>("3.0").unwrap(), 3);
        assert_eq!(parse_raw::<i128>("-3e2").unwrap(), -300);
        for json in [
            "3.5",
            "9007199254740992.0",
            r#""3""#,
            "null",
            "[3]",
            "{}",
            "true",
        ] {
            let error = parse_raw::<i128>(json).unwrap_err().to_string();
            assert!(error.contains("expected an integer"), "{error}");
        }
    }

    #[test]
    fn float_rejects_integer_that_would_lose_precision() {
        for json in ["9007199254740993", "9007199254740993.0", "1e999"] {
            let error = parse_raw::<f64>(json).unwrap_err().to_string();
            assert!(error.contains("loses precision"), "{error}");
        }
        for json in ["1152921504606846976", "1152921504606847000"] {
            assert_eq!(to_integer(parse_raw(json).unwrap()), Some(1 << 60));
        }
    }

    #[test]
    fn random_integer_round_trips_through_f64_or_is_rejected() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut rejected_count = 0;
        for _ in 0..10_000 {
            let unit = 10_i64.pow(random.u32(..5));
            let integer = (random.i64(..) >> random.u32(..16)) / unit * unit;
            match parse_raw::<f64>(&integer.to_string()) {
                Ok(float) => assert_eq!(to_integer(float), Some(integer.into())),
                Err(_) => {
                    assert!(integer.unsigned_abs() > 1 << 53, "{integer}");
                    rejected_count += 1;
                }
            }
        }
        assert!((1_000..9_000).contains(&rejected_count), "{rejected_count}");
    }

    #[test]
    fn random_float_round_trips_through_its_shortest_text() {
        let mut random = fastrand::Rng::with_seed(2);
        let floats = (0..5_000).map(|_| f64::from_bits(random.u64(..)));
        for float in floats.filter(|float| float.is_finite()) {
            for text in [float.to_string(), format!("{float:e}")] {
                assert_eq!(parse_raw::<f64>(&text).unwrap(), float);
            }
        }
    }

    #[test]
    fn to_integer_excludes_fractions_negative_zero_and_the_range_ends() {
        for float in [0.5, -0.0, i64::MIN as f64, u64::MAX as f64, f64::NAN] {
            assert_eq!(to_integer(float), None, "{float}");
        }
    }
}

//! The type of a number with `format: decimal`.

use std::any::type_name;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Number;
use serde_json::value::RawValue;

use crate::runtime::json::number::{self, FromJsonNumber, JsonNumber};

/// A decimal number of any size, which preserves every digit when it is deserialized and serialized.
///
/// Create one with `"19.90".parse()`, or from an integer. It has no arithmetic: parse [`Decimal::as_str`]
/// with a crate such as `rust_decimal` or `bigdecimal`. Comparisons are numeric, so `1.50` equals `1.5`.
///
/// A `serde_json::Value` stores a fraction as a float, so `to_value` returns a string for a decimal that
/// would lose digits. That string deserializes to the same decimal.
#[derive(Clone)]
pub struct Decimal(Box<RawValue>);

impl Decimal {
    /// Returns the number in JSON syntax, which may have an exponent.
    pub fn as_str(&self) -> &str {
        self.0.get()
    }

    /// Returns the nearest float.
    pub fn to_f64(&self) -> f64 {
        JsonNumber::Raw(self.as_str()).as_f64()
    }

    fn to_scientific(&self) -> Scientific {
        Scientific::parse(self.as_str()).unwrap_or_default()
    }

    fn is_lossless_as_value(&self) -> bool {
        let number = self.as_str().parse::<Number>();
        number.is_ok_and(|number| {
            Scientific::parse(&number.to_string()) == Some(self.to_scientific())
        })
    }
}

/// The canonical form `sign * 0.DIGITS * 10^exponent`, where `digits` has no leading or trailing zeros.
#[derive(Default, PartialEq, Eq, Hash)]
struct Scientific {
    /// -1, 0 or 1.
    sign: i8,
    exponent: i64,
    digits: String,
}

impl Scientific {
    /// Parses a valid JSON number. Returns `None` if its exponent exceeds 32 bits.
    fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i32 = exponent.parse().ok()?;
        let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all_digits = format!("{integer}{fraction}");
        let significant = all_digits.trim_start_matches(['-', '0']);
        if significant.is_empty() {
            return Some(Self::default());
        }
        Some(Self {
            sign: if text.starts_with('-') { -1 } else { 1 },
            exponent: i64::from(exponent) + significant.len() as i64 - fraction.len() as i64,
            digits: significant.trim_end_matches('0').to_owned(),
        })
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let (left, right) = (self.to_scientific(), other.to_scientific());
        let by_magnitude = (left.exponent, &left.digits).cmp(&(right.exponent, &right.digits));
        match left.sign.cmp(&right.sign) {
            Ordering::Equal if left.sign < 0 => by_magnitude.reverse(),
            Ordering::Equal => by_magnitude,
            by_sign => by_sign,
        }
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.to_scientific() == other.to_scientific()
    }
}

impl Eq for Decimal {}

impl Hash for Decimal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_scientific().hash(state);
    }
}

impl FromStr for Decimal {
    type Err = serde_json::Error;

    /// Parses a number in JSON syntax, such as `-0.50` or `1e3`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let starts_as_number = text.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        match serde_json::from_str::<Box<RawValue>>(text) {
            Ok(json) if starts_as_number && Scientific::parse(json.get()).is_some() => {
                Ok(Self(json))
            }
            _ => Err(Self::Err::custom("expected a decimal such as `-0.50`")),
        }
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Decimal {
            fn from(integer: $integer) -> Self {
                integer.to_string().parse().expect("an integer is a decimal")
            }
        }
    )*};
}

from_integers!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);

impl Default for Decimal {
    fn default() -> Self {
        Self::from(0)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `pad` would treat a precision as a maximum length, and truncate the digits.
        let digits = self.as_str().strip_prefix('-');
        f.pad_integral(digits.is_none(), "", digits.unwrap_or(self.as_str()))
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromJsonNumber for Decimal {
    const EXPECTED: &'static str = "a decimal number";

    fn from_number(number: JsonNumber<'_>) -> Result<Self, String> {
        let parsed = number.to_string().parse();
        parsed.map_err(|cause: serde_json::Error| cause.to_string())
    }

    fn from_string(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number::read_raw(deserializer)
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // serde cannot identify a serializer, and `TypeId` would need `S: 'static`.
        let is_value_serializer = type_name::<S>() == type_name::<serde_json::value::Serializer>();
        if is_value_serializer && !self.is_lossless_as_value() {
            return serializer.serialize_str(self.as_str());
        }
        self.0.serialize(serializer)
    }
}

#[cfg(test)]
mod tests;

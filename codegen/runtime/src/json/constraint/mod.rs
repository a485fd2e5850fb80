//! The spec's constraints as static tables, and their evaluator.
//!
//! `evaluate` defines the meaning of each constraint once, for two modes. The mode for requests, in
//! `request`, rejects a value at its first violation. The mode for unions, in `union::scorer`, scores
//! a value against each member.

mod bounds;
pub(crate) mod evaluate;
mod request;

use std::ops::Bound;

use chrono::NaiveDate;

use crate::runtime::json::literal::Literal;
use crate::runtime::json::time;
pub use bounds::Number;
pub(crate) use request::check_request;

/// The constraints of one schema, all of which a valid value satisfies.
pub type Schema = &'static [Constraint];

/// One constraint on a JSON value. As in JSON Schema, it accepts values of the types that it does not apply to.
#[derive(Debug)]
pub enum Constraint {
    /// Makes null valid for a union's member, if it is the first constraint. Null is always valid in a request.
    Nullable,
    /// Accepts any value. It fills an empty table, since the cache of scores needs a unique address for each.
    Any,
    /// `type`.
    Type(JsonType),
    /// `enum` or `const`.
    Enum(&'static [Literal<'static>]),

    /// The minimum and maximum of a number.
    Range(Bound<Number>, Bound<Number>),
    /// `multipleOf`.
    MultipleOf(Number),

    /// `minLength` and `maxLength`.
    Characters(usize, Option<usize>),
    /// The maximum length of a string in UTF-8 bytes.
    MaxBytes(usize),
    /// `format` or `pattern`. The function returns `None` if it cannot check the string.
    Format(fn(&str) -> Option<bool>),
    /// Rejects a date or time that chrono serialized with a signed year, which RFC 3339 does not allow.
    FourDigitYear,

    /// The minimum and maximum number of entries in an array or an object.
    Entries(usize, Option<usize>),
    /// `uniqueItems`.
    UniqueItems,
    /// `prefixItems` and `items`.
    Items(&'static [Schema], Option<Schema>),
    /// `required`.
    Required(&'static [&'static str]),
    /// `properties`, sorted by key, and `additionalProperties`.
    Properties(&'static [(&'static str, Schema)], Option<Schema>),
    /// The sorted keys that `additionalProperties: false` allows.
    AllowedKeys(&'static [&'static str]),

    /// `$ref`: applies another table, which may refer back to this one.
    Ref(Schema),
    /// `anyOf`.
    AnyOf(&'static [Schema]),
    /// `oneOf`.
    OneOf(&'static [Schema]),
    /// `not`.
    Not(Schema),
    /// `if`, `then` and `else`.
    If(Schema, Schema, Schema),
    /// Applies the schema to an object whose tag has this key and value.
    Tagged(&'static str, Literal<'static>, Schema),
    /// Applies the bounds of the union's member that the value matches best.
    #[cfg(feature = "untagged")]
    BestMatch(&'static [Member]),
}

impl Constraint {
    /// Abbreviates a [`Self::Range`] with inclusive integer bounds.
    pub const fn between(min: i128, max: i128) -> Self {
        Self::Range(
            Bound::Included(Number::Integer(min)),
            Bound::Included(Number::Integer(max)),
        )
    }
}

/// A member of an untagged union in a request.
#[cfg(feature = "untagged")]
#[derive(Debug)]
pub struct Member {
    /// The full schema, which selects the member.
    pub schema: Schema,
    /// The subset that a request must satisfy.
    pub bounds: Schema,
}

/// A value of the keyword `type`, other than `null`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants are the names of the JSON types")]
pub enum JsonType {
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// Checks `format: date-time`.
pub fn is_date_time(string: &str) -> Option<bool> {
    Some(time::parse(string).is_ok())
}

/// Checks `format: date`.
pub fn is_date(string: &str) -> Option<bool> {
    Some(string.parse::<NaiveDate>().is_ok())
}

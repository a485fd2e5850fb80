//! Constraints on JSON values, which validate requests and select the variants of unions.

use std::fmt;

use serde_json::Value;

use super::{Limit, ModelId, Number};

/// An index into [`Api::union_schemas`](super::Api::union_schemas).
pub type SchemaId = usize;

/// As in JSON Schema, each accepts values of the types that it does not apply to.
pub enum Constraint {
    /// Whether null is valid, regardless of the other constraints.
    Nullable(bool),
    Type(JsonType),
    Enum(Vec<Value>),
    Limit(Limit),
    MultipleOf(Number),
    Pattern(String),
    DateTime,
    Date,
    /// Rejects a date or time that RFC 3339 cannot represent.
    FourDigitYear,
    UniqueItems,
    Items {
        prefix: Vec<Subschema>,
        rest: Option<Subschema>,
    },
    Required(Vec<String>),
    Properties {
        listed: Vec<Property>,
        additional: Option<Subschema>,
    },
    AllowedKeys(Vec<String>),
    Ref(Subschema),
    AnyOf(Vec<Subschema>),
    OneOf(Vec<Subschema>),
    Not(Subschema),
    If {
        condition: Subschema,
        then: Subschema,
        otherwise: Subschema,
    },
    /// Applies `then` to an object whose field `key` equals `tag`.
    Tagged {
        key: String,
        tag: Value,
        then: Subschema,
    },
    /// Applies the bounds of the member whose schema the value matches best.
    BestMatch(Vec<Member>),
}

impl Constraint {
    pub fn has_subschemas(&self) -> bool {
        matches!(
            self,
            Self::Items { .. }
                | Self::Properties { .. }
                | Self::Ref(_)
                | Self::AnyOf(_)
                | Self::OneOf(_)
                | Self::Not(_)
                | Self::If { .. }
                | Self::Tagged { .. }
                | Self::BestMatch(_)
        )
    }
}

/// The constraints that another constraint refers to.
pub enum Subschema {
    Inline(Vec<Constraint>),
    Shared(SchemaId),
    /// The constraints that a request's value of this model must satisfy.
    ModelBounds(ModelId),
}

pub struct Property {
    pub wire: String,
    pub schema: Subschema,
}

/// A member of an untagged union in a request.
pub struct Member {
    pub schema: Subschema,
    pub bounds: Vec<Constraint>,
}

/// A value of the keyword `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JsonType {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

impl JsonType {
    /// The narrowest first.
    pub const SCALARS: [Self; 4] = [Self::Integer, Self::Number, Self::Boolean, Self::String];

    pub fn named(name: &str) -> Option<Self> {
        let mut all = Self::SCALARS
            .into_iter()
            .chain([Self::Array, Self::Object, Self::Null]);
        all.find(|known| known.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::String => "string",
            Self::Array => "array",
            Self::Object => "object",
        }
    }

    pub fn admits(self, value: &Value) -> bool {
        match self {
            Self::Null => value.is_null(),
            Self::Boolean => value.is_boolean(),
            Self::Integer => value.is_number() && !value.is_f64(),
            Self::Number => value.is_number(),
            Self::String => value.is_string(),
            Self::Array => value.is_array(),
            Self::Object => value.is_object(),
        }
    }
}

impl fmt::Display for JsonType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

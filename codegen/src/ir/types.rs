//! The type of one value.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Bound, RangeInclusive};

use serde_json::Value;

use super::{Api, Chosen, Kind, ModelId, Remark};
use crate::diagnostic::Span;

/// Two types are equal if they are one Rust type, whatever else the spec says of their values.
#[derive(Clone, Debug)]
pub struct Type {
    pub shape: Shape,
    pub nullable: bool,
    /// Requests are checked against these.
    pub bounds: Vec<Limit>,
    pub unchecked: Unchecked,
}

/// What the spec says of a value and the client leaves to the server.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unchecked {
    /// The values of an `enum` that is not of strings. Those of strings are in the model.
    pub values: Option<Vec<Value>>,
    /// The `enum` or `const` key that lists `values`.
    pub values_span: Span,
    pub patterns: Vec<String>,
    pub format: Option<String>,
    pub default: Option<Value>,
    /// Every other keyword.
    pub remarks: Vec<Remark>,
}

impl Type {
    pub fn plain(shape: Shape) -> Self {
        Self {
            shape,
            nullable: false,
            bounds: Vec::new(),
            unchecked: Unchecked::default(),
        }
    }

    pub fn not_null(&self) -> Self {
        Self {
            nullable: false,
            ..self.clone()
        }
    }

    /// Whether a caller can pass a `&str` for it.
    pub fn converts_from_text(&self, api: &Api) -> bool {
        if self.nullable {
            return false;
        }
        match self.shape {
            Shape::Model(id) => matches!(api.models[id].kind, Kind::Id | Kind::Enum(_)),
            _ => matches!(self.shape, Shape::Text | Shape::Any),
        }
    }

    /// The shape inside any lists and maps.
    pub fn innermost(&self) -> &Shape {
        match &self.shape {
            Shape::List(entry) | Shape::Map(entry) => entry.innermost(),
            shape => shape,
        }
    }

    /// The model inside any lists and maps.
    pub fn model_within(&self) -> Option<ModelId> {
        match self.innermost() {
            Shape::Model(id) => Some(*id),
            _ => None,
        }
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.nullable == other.nullable
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape.hash(state);
        self.nullable.hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Any,
    Boolean,
    Integer(IntegerType),
    Number,
    /// A number whose digits are kept exactly.
    Decimal,
    Text,
    Time,
    Date,
    /// A whole body that is not text.
    Bytes,
    /// One part of a multipart body.
    File,
    List(Box<Type>),
    Map(Box<Type>),
    Model(ModelId),
    Chosen(Box<Chosen>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegerType {
    I8,
    I16,
    I32,
    I64,
    /// No format asks for it, but bounds can.
    I128,
    U8,
    U16,
    U32,
    U64,
}

impl IntegerType {
    pub fn of_format(format: &str) -> Option<Self> {
        use IntegerType::{I8, I16, I32, I64, U8, U16, U32, U64};
        [I8, I16, I32, I64, U8, U16, U32, U64]
            .into_iter()
            .find(|known| known.format() == format)
    }

    pub fn format(self) -> &'static str {
        match self {
            Self::I8 => "int8",
            Self::I16 => "int16",
            Self::I32 => "int32",
            Self::I64 => "int64",
            Self::I128 => "int128",
            Self::U8 => "uint8",
            Self::U16 => "uint16",
            Self::U32 => "uint32",
            Self::U64 => "uint64",
        }
    }

    pub fn range(self) -> RangeInclusive<i128> {
        match self {
            Self::I8 => i8::MIN.into()..=i8::MAX.into(),
            Self::I16 => i16::MIN.into()..=i16::MAX.into(),
            Self::I32 => i32::MIN.into()..=i32::MAX.into(),
            Self::I64 => i64::MIN.into()..=i64::MAX.into(),
            Self::I128 => i128::MIN..=i128::MAX,
            Self::U8 => 0..=u8::MAX.into(),
            Self::U16 => 0..=u16::MAX.into(),
            Self::U32 => 0..=u32::MAX.into(),
            Self::U64 => 0..=u64::MAX.into(),
        }
    }

    /// Whether it has every integer from `lowest` to `highest`.
    pub fn holds(self, lowest: i128, highest: i128) -> bool {
        self.range().contains(&lowest) && self.range().contains(&highest)
    }
}

/// A bound that requests are checked against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Number {
        min: Bound<Number>,
        max: Bound<Number>,
    },
    Characters {
        min: u32,
        max: Option<u32>,
    },
    Bytes {
        max: u32,
    },
    Entries {
        min: u32,
        max: Option<u32>,
    },
}

/// A number from the spec. Whole ones are kept exactly.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    pub fn from_f64(number: f64) -> Self {
        if number.fract() == 0.0 && number.abs() < i128::MAX as f64 {
            Self::Integer(number as i128)
        } else {
            Self::Float(number)
        }
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Self::Integer(number) => number as f64,
            Self::Float(number) => number,
        }
    }

    pub fn floor(self) -> i128 {
        match self {
            Self::Integer(number) => number,
            Self::Float(number) => number.floor() as i128,
        }
    }

    pub fn ceil(self) -> i128 {
        match self {
            Self::Integer(number) => number,
            Self::Float(number) => number.ceil() as i128,
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(one), Self::Integer(other)) => one.partial_cmp(other),
            _ => self.as_f64().partial_cmp(&other.as_f64()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
        }
    }
}

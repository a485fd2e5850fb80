//! The data to insert into a file, independent of any style.

use serde_json::Value;

/// A JSON value whose mappings keep their order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fragment {
    String(String),
    /// Null, a boolean or a number, in JSON notation.
    Literal(String),
    Sequence(Vec<Fragment>),
    Mapping(Vec<(String, Fragment)>),
}

impl Fragment {
    pub fn from_entries<'k>(entries: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value));
        Self::Mapping(entries.collect())
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Sequence(_) | Self::Mapping(_))
    }

    /// Whether it contains no collection.
    pub fn is_flat(&self) -> bool {
        match self {
            Self::Sequence(items) => !items.iter().any(Self::is_collection),
            Self::Mapping(entries) => !entries.iter().any(|(_, value)| value.is_collection()),
            _ => true,
        }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Mapping(entries) if entries.iter().any(|(key, _)| key == "$ref"))
    }
}

impl From<&str> for Fragment {
    fn from(value: &str) -> Self {
        Self::String(value.to_owned())
    }
}

impl From<bool> for Fragment {
    fn from(value: bool) -> Self {
        Self::Literal(value.to_string())
    }
}

impl From<&Value> for Fragment {
    fn from(value: &Value) -> Self {
        match value {
            Value::String(string) => string.as_str().into(),
            Value::Array(items) => Self::Sequence(items.iter().map(Self::from).collect()),
            Value::Object(entries) => {
                let entries = entries.iter();
                Self::from_entries(entries.map(|(key, value)| (key.as_str(), value.into())))
            }
            literal => Self::Literal(literal.to_string()),
        }
    }
}

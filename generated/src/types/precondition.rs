// @generated src/types/precondition.rs. Do not edit: change the spec and generate the crate again.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::runtime::{Literal, NumberMode, Tagged, lenient, union};
use crate::types::ContentSha256Precondition;

/// What must hold for an update to go ahead. If it does not, the call fails with
/// `memory_precondition_failed_error`, unless the memory already is as the update asks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant)]
pub enum Precondition {
    /// Its `type` is `content_sha256`.
    ContentSha256(ContentSha256Precondition),

    /// A variant that this version of the crate does not know, with all its JSON.
    Unknown(Value),
}

impl Precondition {
    /// Makes a [`Self::ContentSha256`] from its required fields.
    pub fn content_sha256(content_sha256: impl Into<String>) -> Self {
        Self::ContentSha256(ContentSha256Precondition::new(content_sha256))
    }
}

impl From<ContentSha256Precondition> for Precondition {
    fn from(value: ContentSha256Precondition) -> Self {
        Self::ContentSha256(value)
    }
}

impl<'de> Deserialize<'de> for Precondition {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        union::tagged::read(deserializer)
    }
}

impl Serialize for Precondition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::ContentSha256(value) if value.type_ == "content_sha256" => {
                Serialize::serialize(value, serializer)
            }
            Self::ContentSha256(value) => {
                union::retag::write(serializer, "type", "content_sha256", value)
            }
            Self::Unknown(json) => union::write_untyped(json, serializer),
        }
    }
}

impl Tagged for Precondition {
    const TAG: &'static str = "type";
    const NUMBER_MODE: NumberMode = NumberMode::Parsed;

    #[inline]
    fn read_variant<'de, D: Deserializer<'de>>(
        tag: Literal<'_>,
        object: D,
    ) -> Result<Self, D::Error> {
        match tag {
            Literal::String("content_sha256")
            | Literal::String("ContentSha256Precondition") => {
                lenient::read(object).map(Self::ContentSha256)
            }
            Literal::String(_) => lenient::read(object).map(Self::Unknown),
            _ => union::tagged::reject_tag(tag),
        }
    }
}

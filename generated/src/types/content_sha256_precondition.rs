// @generated src/types/content_sha256_precondition.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};

/// Holds while the memory's content is the one that you read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContentSha256Precondition {
    /// Always `content_sha256`.
    pub type_: Tag,

    /// The hash that the memory had when you read it.
    ///
    /// Exactly 64 characters. The server expects it to match `^[a-f0-9]{64}$`.
    pub content_sha256: String,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl ContentSha256Precondition {
    /// Makes one from its required fields.
    pub fn new(content_sha256: impl Into<String>) -> Self {
        Self {
            content_sha256: content_sha256.into(),
            ..Default::default()
        }
    }

    /// Sets `content_sha256`.
    pub fn with_content_sha256(mut self, content_sha256: impl Into<String>) -> Self {
        self.content_sha256 = content_sha256.into();
        self
    }
}

impl Default for ContentSha256Precondition {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("content_sha256"),
            content_sha256: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for ContentSha256Precondition {
    const REQUIRED: &'static [&'static str] = &["type", "content_sha256"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "content_sha256" => value.required(1).read(&mut self.content_sha256),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(ContentSha256Precondition);

impl Serialize for ContentSha256Precondition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("content_sha256", &self.content_sha256);
        fields.end(&self.extra)
    }
}

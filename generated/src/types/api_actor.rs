// @generated src/types/api_actor.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};

/// A program with an API key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ApiActor {
    /// Always `api_actor`.
    pub type_: Tag,

    /// The id of the key, as `apikey_...`.
    ///
    /// At least 1 characters.
    pub api_key_id: String,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for ApiActor {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("api_actor"),
            api_key_id: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for ApiActor {
    const REQUIRED: &'static [&'static str] = &["type", "api_key_id"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "api_key_id" => value.required(1).read(&mut self.api_key_id),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(ApiActor);

impl Serialize for ApiActor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("api_key_id", &self.api_key_id);
        fields.end(&self.extra)
    }
}

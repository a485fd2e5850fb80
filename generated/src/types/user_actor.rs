// @generated src/types/user_actor.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};

/// A person.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UserActor {
    /// Always `user_actor`.
    pub type_: Tag,

    /// The user, as `user_...`.
    ///
    /// At least 1 characters.
    pub user_id: String,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for UserActor {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("user_actor"),
            user_id: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for UserActor {
    const REQUIRED: &'static [&'static str] = &["type", "user_id"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "user_id" => value.required(1).read(&mut self.user_id),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(UserActor);

impl Serialize for UserActor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("user_id", &self.user_id);
        fields.end(&self.extra)
    }
}

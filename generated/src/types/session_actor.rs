// @generated src/types/session_actor.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};

/// An agent at work in a session.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SessionActor {
    /// Always `session_actor`.
    pub type_: Tag,

    /// The session, as `sesn_...`.
    ///
    /// At least 1 characters.
    pub session_id: String,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for SessionActor {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("session_actor"),
            session_id: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for SessionActor {
    const REQUIRED: &'static [&'static str] = &["type", "session_id"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "session_id" => value.required(1).read(&mut self.session_id),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(SessionActor);

impl Serialize for SessionActor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("session_id", &self.session_id);
        fields.end(&self.extra)
    }
}

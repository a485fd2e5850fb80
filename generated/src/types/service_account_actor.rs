// @generated src/types/service_account_actor.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};

/// A program that acts as a service account.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ServiceAccountActor {
    /// Always `service_account_actor`.
    pub type_: Tag,

    /// The account, as `svac_...`.
    ///
    /// At least 1 characters.
    pub service_account_id: String,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for ServiceAccountActor {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("service_account_actor"),
            service_account_id: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for ServiceAccountActor {
    const REQUIRED: &'static [&'static str] = &["type", "service_account_id"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "service_account_id" => value.required(1).read(&mut self.service_account_id),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(ServiceAccountActor);

impl Serialize for ServiceAccountActor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("service_account_id", &self.service_account_id);
        fields.end(&self.extra)
    }
}

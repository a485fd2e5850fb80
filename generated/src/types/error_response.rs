// @generated src/types/error_response.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::Tag;
use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::ErrorDetail;

/// The body of every failed call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ErrorResponse {
    /// Always `error`.
    pub type_: Tag,

    /// What went wrong, in the server's terms.
    pub error: ErrorDetail,

    /// The id to quote when you ask for support.
    pub request_id: Option<String>,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Default for ErrorResponse {
    #[inline]
    fn default() -> Self {
        Self {
            type_: Tag::fixed("error"),
            error: Default::default(),
            request_id: Default::default(),
            extra: Default::default(),
        }
    }
}

impl Object for ErrorResponse {
    const REQUIRED: &'static [&'static str] = &["type", "error"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read_tag(&mut self.type_),
            "error" => value.required(1).read(&mut self.error),
            "request_id" => value.read(&mut self.request_id),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(ErrorResponse);

impl Serialize for ErrorResponse {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("error", &self.error);
        fields.write_some("request_id", &self.request_id);
        fields.end(&self.extra)
    }
}

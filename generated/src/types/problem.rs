// @generated src/types/problem.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};
use crate::types::ProblemDetails;

/// A failure that needs no fields of its own.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The kind of failure, such as `not_found_error`.
    pub type_: String,

    /// An explanation for people. Its wording may change, so do not match on it.
    pub message: String,

    /// More about a failure, for programs.
    pub details: Option<ProblemDetails>,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Object for Problem {
    const REQUIRED: &'static [&'static str] = &["type"];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "type" => value.required(0).read(&mut self.type_),
            "message" => value.read_or_empty(&mut self.message),
            "details" => value.read(&mut self.details),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(Problem);

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write("type", &self.type_);
        fields.write("message", &self.message);
        fields.write_some("details", &self.details);
        fields.end(&self.extra)
    }
}

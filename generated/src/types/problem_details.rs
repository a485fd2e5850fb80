// @generated src/types/problem_details.rs. Do not edit: change the spec and generate the crate again.

use serde::{Serialize, Serializer};
use serde::de::MapAccess;
use serde_json::{Map, Value};

use crate::runtime::{FieldReader, FieldWriter, Object, object_impls};

/// More about a failure, for programs.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ProblemDetails {
    /// A finer reason than the failure's `type`.
    pub error_code: Option<String>,

    /// Any fields that this version of the crate does not know.
    pub extra: Map<String, Value>,
}

impl Object for ProblemDetails {
    const REQUIRED: &'static [&'static str] = &[];

    #[inline]
    fn read<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        value: &mut FieldReader<A>,
    ) -> Result<(), A::Error> {
        match key {
            "error_code" => value.read(&mut self.error_code),
            _ => value.read_extra(key, &mut self.extra),
        }
    }
}

object_impls!(ProblemDetails);

impl Serialize for ProblemDetails {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = FieldWriter::new(serializer);
        fields.write_some("error_code", &self.error_code);
        fields.end(&self.extra)
    }
}

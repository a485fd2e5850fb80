// @generated src/types/error_detail.rs. Do not edit: change the spec and generate the crate again.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::runtime::{Literal, NumberMode, Tagged, lenient, union};
use crate::types::{PathConflict, Problem};

/// What went wrong, in the server's terms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant)]
pub enum ErrorDetail {
    /// Its `type` is `invalid_request_error`.
    InvalidRequestError(Problem),

    /// Its `type` is `authentication_error`.
    AuthenticationError(Problem),

    /// Its `type` is `billing_error`.
    BillingError(Problem),

    /// Its `type` is `permission_error`.
    PermissionError(Problem),

    /// Its `type` is `not_found_error`.
    NotFoundError(Problem),

    /// Its `type` is `conflict_error`.
    ConflictError(Problem),

    /// Its `type` is `memory_precondition_failed_error`.
    MemoryPreconditionFailedError(Problem),

    /// Its `type` is `request_too_large`.
    RequestTooLarge(Problem),

    /// Its `type` is `rate_limit_error`.
    RateLimitError(Problem),

    /// Its `type` is `api_error`.
    ApiError(Problem),

    /// Its `type` is `timeout_error`.
    TimeoutError(Problem),

    /// Its `type` is `overloaded_error`.
    OverloadedError(Problem),

    /// Its `type` is `memory_path_conflict_error`.
    MemoryPathConflictError(PathConflict),

    /// A variant that this version of the crate does not know, with all its JSON.
    Unknown(Value),
}

impl From<PathConflict> for ErrorDetail {
    fn from(value: PathConflict) -> Self {
        Self::MemoryPathConflictError(value)
    }
}

impl Default for ErrorDetail {
    fn default() -> Self {
        Self::Unknown(Value::Null)
    }
}

impl<'de> Deserialize<'de> for ErrorDetail {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        union::tagged::read(deserializer)
    }
}

impl Serialize for ErrorDetail {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::InvalidRequestError(value) => {
                union::retag::write(serializer, "type", "invalid_request_error", value)
            }
            Self::AuthenticationError(value) => {
                union::retag::write(serializer, "type", "authentication_error", value)
            }
            Self::BillingError(value) => {
                union::retag::write(serializer, "type", "billing_error", value)
            }
            Self::PermissionError(value) => {
                union::retag::write(serializer, "type", "permission_error", value)
            }
            Self::NotFoundError(value) => {
                union::retag::write(serializer, "type", "not_found_error", value)
            }
            Self::ConflictError(value) => {
                union::retag::write(serializer, "type", "conflict_error", value)
            }
            Self::MemoryPreconditionFailedError(value) => {
                union::retag::write(
                    serializer,
                    "type",
                    "memory_precondition_failed_error",
                    value,
                )
            }
            Self::RequestTooLarge(value) => {
                union::retag::write(serializer, "type", "request_too_large", value)
            }
            Self::RateLimitError(value) => {
                union::retag::write(serializer, "type", "rate_limit_error", value)
            }
            Self::ApiError(value) => {
                union::retag::write(serializer, "type", "api_error", value)
            }
            Self::TimeoutError(value) => {
                union::retag::write(serializer, "type", "timeout_error", value)
            }
            Self::OverloadedError(value) => {
                union::retag::write(serializer, "type", "overloaded_error", value)
            }
            Self::MemoryPathConflictError(
                value,
            ) if value.type_ == "memory_path_conflict_error" => {
                Serialize::serialize(value, serializer)
            }
            Self::MemoryPathConflictError(value) => {
                union::retag::write(
                    serializer,
                    "type",
                    "memory_path_conflict_error",
                    value,
                )
            }
            Self::Unknown(json) => union::write_untyped(json, serializer),
        }
    }
}

impl Tagged for ErrorDetail {
    const TAG: &'static str = "type";
    const NUMBER_MODE: NumberMode = NumberMode::Parsed;

    #[inline]
    fn read_variant<'de, D: Deserializer<'de>>(
        tag: Literal<'_>,
        object: D,
    ) -> Result<Self, D::Error> {
        match tag {
            Literal::String("invalid_request_error") | Literal::String("Problem") => {
                lenient::read(object).map(Self::InvalidRequestError)
            }
            Literal::String("authentication_error") => {
                lenient::read(object).map(Self::AuthenticationError)
            }
            Literal::String("billing_error") => {
                lenient::read(object).map(Self::BillingError)
            }
            Literal::String("permission_error") => {
                lenient::read(object).map(Self::PermissionError)
            }
            Literal::String("not_found_error") => {
                lenient::read(object).map(Self::NotFoundError)
            }
            Literal::String("conflict_error") => {
                lenient::read(object).map(Self::ConflictError)
            }
            Literal::String("memory_precondition_failed_error") => {
                lenient::read(object).map(Self::MemoryPreconditionFailedError)
            }
            Literal::String("request_too_large") => {
                lenient::read(object).map(Self::RequestTooLarge)
            }
            Literal::String("rate_limit_error") => {
                lenient::read(object).map(Self::RateLimitError)
            }
            Literal::String("api_error") => lenient::read(object).map(Self::ApiError),
            Literal::String("timeout_error") => {
                lenient::read(object).map(Self::TimeoutError)
            }
            Literal::String("overloaded_error") => {
                lenient::read(object).map(Self::OverloadedError)
            }
            Literal::String("memory_path_conflict_error")
            | Literal::String("PathConflict") => {
                lenient::read(object).map(Self::MemoryPathConflictError)
            }
            Literal::String(_) => lenient::read(object).map(Self::Unknown),
            _ => union::tagged::reject_tag(tag),
        }
    }
}

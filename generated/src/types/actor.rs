// @generated src/types/actor.rs. Do not edit: change the spec and generate the crate again.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::runtime::{Literal, NumberMode, Tagged, lenient, union};
use crate::types::{ApiActor, ServiceAccountActor, SessionActor, UserActor};

/// Whoever made a change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant)]
pub enum Actor {
    /// Its `type` is `api_actor`.
    ApiActor(ApiActor),

    /// Its `type` is `session_actor`.
    SessionActor(SessionActor),

    /// Its `type` is `user_actor`.
    UserActor(UserActor),

    /// Its `type` is `service_account_actor`.
    ServiceAccountActor(ServiceAccountActor),

    /// A variant that this version of the crate does not know, with all its JSON.
    Unknown(Value),
}

impl From<ApiActor> for Actor {
    fn from(value: ApiActor) -> Self {
        Self::ApiActor(value)
    }
}

impl From<SessionActor> for Actor {
    fn from(value: SessionActor) -> Self {
        Self::SessionActor(value)
    }
}

impl From<UserActor> for Actor {
    fn from(value: UserActor) -> Self {
        Self::UserActor(value)
    }
}

impl From<ServiceAccountActor> for Actor {
    fn from(value: ServiceAccountActor) -> Self {
        Self::ServiceAccountActor(value)
    }
}

impl<'de> Deserialize<'de> for Actor {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        union::tagged::read(deserializer)
    }
}

impl Serialize for Actor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::ApiActor(value) if value.type_ == "api_actor" => {
                Serialize::serialize(value, serializer)
            }
            Self::ApiActor(value) => {
                union::retag::write(serializer, "type", "api_actor", value)
            }
            Self::SessionActor(value) if value.type_ == "session_actor" => {
                Serialize::serialize(value, serializer)
            }
            Self::SessionActor(value) => {
                union::retag::write(serializer, "type", "session_actor", value)
            }
            Self::UserActor(value) if value.type_ == "user_actor" => {
                Serialize::serialize(value, serializer)
            }
            Self::UserActor(value) => {
                union::retag::write(serializer, "type", "user_actor", value)
            }
            Self::ServiceAccountActor(
                value,
            ) if value.type_ == "service_account_actor" => {
                Serialize::serialize(value, serializer)
            }
            Self::ServiceAccountActor(value) => {
                union::retag::write(serializer, "type", "service_account_actor", value)
            }
            Self::Unknown(json) => union::write_untyped(json, serializer),
        }
    }
}

impl Tagged for Actor {
    const TAG: &'static str = "type";
    const NUMBER_MODE: NumberMode = NumberMode::Parsed;

    #[inline]
    fn read_variant<'de, D: Deserializer<'de>>(
        tag: Literal<'_>,
        object: D,
    ) -> Result<Self, D::Error> {
        match tag {
            Literal::String("api_actor") | Literal::String("ApiActor") => {
                lenient::read(object).map(Self::ApiActor)
            }
            Literal::String("session_actor") | Literal::String("SessionActor") => {
                lenient::read(object).map(Self::SessionActor)
            }
            Literal::String("user_actor") | Literal::String("UserActor") => {
                lenient::read(object).map(Self::UserActor)
            }
            Literal::String("service_account_actor")
            | Literal::String("ServiceAccountActor") => {
                lenient::read(object).map(Self::ServiceAccountActor)
            }
            Literal::String(_) => lenient::read(object).map(Self::Unknown),
            _ => union::tagged::reject_tag(tag),
        }
    }
}

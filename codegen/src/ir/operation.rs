//! One operation: what it sends, and what it reads.

use std::fmt;

use super::{Events, ModelId, Paging, Remark, Shape, Type};
use crate::diagnostic::Span;

pub struct Operation {
    pub name: String,
    /// The method that takes [`Body::model`].
    pub twin_name: Option<String>,
    pub docs: String,
    pub deprecated: bool,
    /// In upper case.
    pub method: String,
    /// Percent-encoded, with placeholders and any fixed query.
    pub path: String,
    /// Its own base URL, if that is not the API's.
    pub server: Option<String>,
    /// Arguments come in the order in which the method takes them.
    pub inputs: Vec<Input>,
    pub body: Option<Body>,
    /// Most specific status first.
    pub replies: Vec<Reply>,
    /// Most specific status first.
    pub failures: Vec<Failure>,
    /// Whether a 304 is a success, which the call gives as `None`.
    pub is_conditional: bool,
    pub response_headers: Vec<ResponseHeader>,
    pub security: Security,
    pub idempotent: bool,
    pub paging: Option<Paging>,
    pub remarks: Vec<Remark>,
    /// The spans of the [`OPERATION_KEYS`] that it has. With overlays and merges, they can be in different maps.
    pub key_spans: Vec<Span>,
}

/// The keys by which an operation's definition is found in the text of the spec.
pub const OPERATION_KEYS: [&str; 3] = ["parameters", "operationId", "responses"];

impl Operation {
    /// The stream of events that it can answer with.
    pub fn events(&self) -> Option<&Events> {
        self.replies.iter().find_map(|reply| reply.events.as_ref())
    }

    /// The media types of the successes that are bytes, or else of those that are text.
    pub fn downloadable(&self) -> Vec<&str> {
        let mut media_types = Vec::new();
        for format in [Format::Bytes, Format::Text] {
            for content in self.replies.iter().flat_map(|reply| &reply.contents) {
                let media_type = content.media_type.as_str();
                if content.format == format && !media_types.contains(&media_type) {
                    media_types.push(media_type);
                }
            }
            if !media_types.is_empty() || self.events().is_some() {
                break;
            }
        }
        media_types
    }

    pub fn idempotency_key(&self) -> Option<&Input> {
        self.inputs.iter().find(|input| input.is_idempotency_key)
    }

    /// The different types that a success can hold. `None` is no body.
    pub fn payloads(&self) -> Vec<Option<&Type>> {
        let mut distinct = Vec::new();
        for reply in &self.replies {
            if reply.contents.is_empty() && !distinct.contains(&None) {
                distinct.push(None);
            }
            for content in &reply.contents {
                if !distinct.contains(&Some(&content.ty)) {
                    distinct.push(Some(&content.ty));
                }
            }
        }
        distinct
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Security {
    /// Any one will do. Each has the indexes into [`Api::schemes`](super::Api::schemes) of those
    /// that go together. The ones with a key in the query come last.
    pub alternatives: Vec<Vec<usize>>,
    /// Whether it cannot be sent without a credential.
    pub required: bool,
}

pub struct Body {
    pub media_type: String,
    /// The multipart alternative to `media_type`, if `format` is `JsonOrMultipart`.
    pub multipart_media_type: Option<String>,
    pub format: BodyFormat,
    /// Whether it is sent even with nothing set.
    pub required: bool,
    /// The fields of a form or multipart body that are not written in the default way.
    pub encodings: Vec<Encoding>,
    /// The named model that it is, which a twin of the operation's method takes whole.
    pub model: Option<ModelId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyFormat {
    Json,
    Form,
    Multipart,
    /// JSON, unless the call is given a file. The media type is that of the JSON.
    JsonOrMultipart,
    /// Text or bytes, as the caller gives them.
    Raw,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    pub wire: String,
    pub style: Option<Style>,
    pub content_type: Option<String>,
}

#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub wire: String,
    pub docs: String,
    pub deprecated: bool,
    pub place: Place,
    pub ty: Type,
    pub role: Role,
    /// The name of the setter that sends null, for an optional, nullable input.
    pub null_setter: Option<String>,
    /// The name of the setter that takes an `Option`, for an optional parameter.
    pub option_setter: Option<String>,
    pub exactly_one_of: Vec<String>,
    /// Values that a list header gains when the credential comes from a provider.
    pub with_provider: Vec<String>,
    /// Whether it is a header that gets a random key for each call, unless the caller gives one.
    pub is_idempotency_key: bool,
    pub example: Option<String>,
    pub span: Span,
}

impl Input {
    /// Whether its setter adds one value, so that the client's and the call's values combine.
    pub fn accumulates(&self) -> bool {
        self.role == Role::ClientWide && matches!(self.ty.shape, Shape::List(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Path,
    Query(Style),
    Header,
    Cookie(Style),
    /// One field of the body.
    Field,
    /// The whole body.
    Body,
}

/// How a list or an object is written in a query or a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// A list repeats the name, and an object's keys stand in its place.
    Exploded,
    /// One value, joined with this character.
    Joined(char),
    /// Keys and indexes go in brackets after the name.
    Deep,
    /// One value, as JSON text.
    Json,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Argument,
    Setter,
    /// A setter on both the call and the client.
    ClientWide,
    /// Required, with one possible value, so the caller is not asked.
    Constant(String),
}

/// The statuses that a response key covers. The order is from most to least specific.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StatusRange {
    Code(u16),
    /// All that start with this digit.
    Class(u16),
    Default,
}

impl fmt::Display for StatusRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "{code}"),
            Self::Class(digit) => write!(f, "{digit}XX"),
            Self::Default => f.write_str("default"),
        }
    }
}

/// A successful response.
pub struct Reply {
    pub statuses: StatusRange,
    /// The preferred one comes first. Empty if there is no body.
    pub contents: Vec<Content>,
    pub events: Option<Events>,
}

pub struct Content {
    pub media_type: String,
    pub format: Format,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Text,
    /// A string of any media type, which is quoted if that is JSON.
    AnyText,
    Bytes,
}

/// A header that some responses declare.
pub struct ResponseHeader {
    /// In lower case.
    pub wire: String,
    pub docs: String,
    pub statuses: Vec<StatusRange>,
}

pub struct Failure {
    pub statuses: StatusRange,
    /// An index into [`Errors::bodies`](super::Errors::bodies).
    pub body: Option<usize>,
}

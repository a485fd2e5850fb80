//! The static tables with which generated code describes an API to the runtime.

use crate::runtime::error::Detail;
use crate::runtime::json::constraint::Constraint;

/// The settings that apply to every operation.
#[derive(Debug)]
pub struct Api {
    /// The `user-agent` header: the crate's name and version.
    pub user_agent: &'static str,
    /// The default base URL.
    pub base_url: Option<&'static str>,
    /// The environment variable that overrides `base_url`.
    pub base_url_variable: &'static str,
    /// The environment variable with extra headers, one `Name: value` per line.
    pub headers_variable: Option<&'static str>,
    /// The security schemes. `api_key`, the providers and the environment set the first one's credential.
    pub schemes: &'static [Scheme],
    /// Whether every operation requires a credential.
    pub credential_required: bool,
    /// The environment variables for the first scheme's credential, in order of precedence.
    pub credential_variables: &'static [&'static str],
    /// The format of error responses.
    pub errors: ErrorFormat,
}

/// A security scheme.
#[derive(Debug)]
pub struct Scheme {
    /// How the credential is sent.
    pub kind: SchemeKind,
    /// The name of the `ClientBuilder` method that sets the credential.
    pub setter: &'static str,
}

/// How a credential is sent.
#[derive(Clone, Copy, Debug)]
pub enum SchemeKind {
    /// In `authorization: Bearer`.
    Bearer,
    /// In `authorization: Basic`. The credential is `user:password`.
    Basic,
    /// In the header with this name.
    Header(&'static str),
    /// In the query parameter with this name.
    Query(&'static str),
    /// In the cookie with this name.
    Cookie(&'static str),
}

/// The format of error responses, and which of them are retried.
#[derive(Debug)]
pub struct ErrorFormat {
    /// The JSON pointer to the error code.
    pub code: Option<&'static str>,
    /// The JSON pointer to the error message.
    pub message: Option<&'static str>,
    /// The JSON pointer to the request id, which is used if `request_id_header` is missing.
    pub request_id: Option<&'static str>,
    /// The response header that contains the request id.
    pub request_id_header: &'static str,
    /// The error codes that are never retried.
    pub permanent: &'static [&'static str],
    /// The errors that had no effect and are retried, even if their code is in `permanent`.
    pub transient: &'static [TransientError],
    /// The statuses that are retried in addition to 408, 429 and every 5xx except 501.
    pub retry_statuses: &'static [u16],
    /// A response header whose value, `true` or `false`, decides a retry regardless of the status.
    pub retry_header: Option<&'static str>,
}

/// An error that is transient if a string in its body is empty.
#[derive(Debug)]
pub struct TransientError {
    /// The error code.
    pub code: &'static str,
    /// The JSON pointer to the string.
    pub when_empty: &'static str,
}

/// An operation of the API.
#[derive(Debug)]
pub struct Operation {
    /// The name of the `Client` method.
    pub name: &'static str,
    /// The HTTP method. It is a string, since a static cannot contain a non-standard `Method`.
    pub method: &'static str,
    /// The percent-encoded path template, with `{name}` for each path parameter, and any fixed query.
    pub path: &'static str,
    /// A base URL that overrides [`Api::base_url`]. The caller's base URL overrides both.
    pub server: Option<&'static str>,
    /// The value of the `accept` header.
    pub accept: &'static str,
    /// Whether a success can be bytes. A `GET` then follows redirects to other origins.
    pub returns_bytes: bool,
    /// Whether there is a request body, and its media type.
    pub body: Body,
    /// How the request body is encoded.
    pub body_format: BodyFormat,
    /// The security requirements.
    pub auth: Auth,
    /// Whether repeating the request has no further effect.
    pub idempotent: bool,
    /// The header for the key with which the server detects a repeated request.
    pub idempotency_key: Option<&'static str>,
    /// The parameters that can also be set on the client.
    pub client_wide: &'static [&'static Parameter],
    /// The parameters and body fields that have only one allowed value.
    pub constants: &'static [Constant],
    /// The headers whose values are merged instead of replaced.
    pub list_headers: &'static [ListHeader],
    /// The 3xx statuses that count as success. They are decoded and not followed.
    pub success_redirects: &'static [u16],
    /// Decodes the status and body of an error response for `Error::detail`.
    pub decode_detail: fn(u16, &[u8]) -> Option<Detail>,
}

impl Operation {
    /// Whether the HTTP method is safe, which RFC 9110 defines as read-only.
    pub(crate) fn is_safe(&self) -> bool {
        matches!(self.method, "GET" | "HEAD" | "OPTIONS" | "TRACE" | "QUERY")
    }
}

/// Whether an operation has a request body, with the media type that the spec declares.
#[derive(Clone, Copy, Debug)]
pub enum Body {
    /// The request has no body.
    None,
    /// The body is sent only if the caller sets it, or one of its fields.
    Optional(&'static str),
    /// The body is always sent.
    Required(&'static str),
}

/// How a request body is encoded.
#[derive(Clone, Copy, Debug)]
pub enum BodyFormat {
    /// As JSON.
    Json,
    /// As the caller's string or bytes, unchanged.
    Raw,
    /// As `application/x-www-form-urlencoded`.
    #[cfg(feature = "form")]
    Form {
        /// The fields with a non-default encoding.
        encodings: &'static [Encoding],
    },
    /// As `multipart/form-data`.
    #[cfg(feature = "multipart")]
    Multipart {
        /// The fields with a non-default encoding.
        encodings: &'static [Encoding],
    },
    /// As `multipart/form-data` if the call has a file, and as JSON otherwise.
    #[cfg(feature = "multipart")]
    JsonOrMultipart {
        /// The declared multipart media type. [`Body`] has the JSON one.
        multipart_media_type: &'static str,
        /// The multipart fields with a non-default encoding.
        encodings: &'static [Encoding],
    },
}

/// The encoding of one field of a form or multipart body.
#[derive(Debug)]
pub struct Encoding {
    /// The field's wire name.
    pub name: &'static str,
    /// Serializes the field like a query parameter with this style.
    pub style: Option<Style>,
    /// The field's media type.
    pub content_type: Option<&'static str>,
}

/// The security requirements of an operation.
#[derive(Debug)]
pub struct Auth {
    /// The alternatives, of which one must be met. Each lists indexes into [`Api::schemes`] that are
    /// required together. Alternatives with a credential in the query come last.
    pub alternatives: &'static [&'static [usize]],
    /// Whether a call without credentials is allowed.
    pub optional: bool,
}

/// A parameter or body field that is always sent with the same value.
#[derive(Debug)]
pub struct Constant {
    /// The parameter or body field.
    pub parameter: Parameter,
    /// The value to send.
    pub value: &'static str,
}

/// A comma-separated header that merges the client's values, the call's, and extra headers of its name.
#[derive(Debug)]
pub struct ListHeader {
    /// The header name, in lowercase.
    pub name: &'static str,
    /// Mutually exclusive values. The first is added if the caller sets none of them.
    pub exactly_one_of: &'static [&'static str],
    /// Values that are added if the credential comes from a provider.
    pub with_provider: &'static [&'static str],
}

/// A parameter, a body field or a whole body.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// The wire name.
    pub name: &'static str,
    /// The part of the request that contains the value.
    pub location: Location,
    /// The constraints that the value must satisfy.
    pub constraints: &'static [Constraint],
}

impl Parameter {
    /// An unconstrained path parameter.
    pub const fn path(name: &'static str) -> Self {
        Self::new(name, Location::Path)
    }

    /// An unconstrained query parameter with the default style.
    pub const fn query(name: &'static str) -> Self {
        Self::new(name, Location::Query(Style::Exploded))
    }

    /// An unconstrained header parameter.
    pub const fn header(name: &'static str) -> Self {
        Self::new(name, Location::Header)
    }

    /// An unconstrained body field.
    pub const fn field(name: &'static str) -> Self {
        Self::new(name, Location::Field)
    }

    pub(crate) const fn new(name: &'static str, location: Location) -> Self {
        Self {
            name,
            location,
            constraints: &[],
        }
    }

    /// Whether `other` has the same name and location, which identify a parameter.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.location == other.location && self.name == other.name
    }
}

/// The part of a request that contains a [`Parameter`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Location {
    /// A path segment, or part of one. An array is joined with commas.
    Path,
    /// The query string.
    Query(Style),
    /// A header. An array is joined with commas.
    Header,
    /// A cookie. All cookies share one header.
    Cookie(Style),
    /// One field of the body.
    Field,
    /// The whole body.
    Body,
}

/// How an array or an object is serialized in a query, a cookie or a form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// One pair per array item (`id=1&id=2`), or per object entry with its key as the name (`a=1&b=2`).
    Exploded,
    /// One pair, whose items are joined with this separator (`id=1,2`).
    Joined(char),
    /// One pair per scalar, with its keys and indexes in brackets (`id[a][0]=1`).
    Deep,
    /// One pair, whose value is JSON.
    Json,
}

#[cfg(test)]
pub(crate) mod fixtures {
    use super::*;

    /// An API whose only credential is the optional query parameter `key`.
    pub const API: Api = Api {
        user_agent: "test/1",
        base_url: Some("http://127.0.0.1:1/api"),
        base_url_variable: "",
        headers_variable: None,
        schemes: &[Scheme {
            kind: SchemeKind::Query("key"),
            setter: "api_key",
        }],
        credential_required: false,
        credential_variables: &[],
        errors: ErrorFormat {
            code: Some("/code"),
            message: Some("/message"),
            request_id: None,
            request_id_header: "request-id",
            permanent: &[],
            transient: &[],
            retry_statuses: &[],
            retry_header: None,
        },
    };

    /// `GET /items`, with no parameters.
    pub const OPERATION: Operation = Operation {
        name: "list_items",
        method: "GET",
        path: "/items",
        server: None,
        accept: "application/json",
        returns_bytes: false,
        body: Body::None,
        body_format: BodyFormat::Json,
        auth: Auth {
            alternatives: &[],
            optional: true,
        },
        idempotent: true,
        idempotency_key: None,
        client_wide: &[],
        constants: &[],
        list_headers: &[],
        success_redirects: &[],
        decode_detail: |_, _| None,
    };
}

//! The error type of the runtime, which a generated crate wraps as its `Error`.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use http::{HeaderMap, StatusCode};
use tower::BoxError;

/// A decoded error body, of the type that the generated `Error::detail` returns.
pub type Detail = Box<dyn Any + Send + Sync>;

/// A failure to build a client or to complete a call. It is boxed to keep `Result`s small.
pub struct Error(Box<ErrorData>);

/// The stage at which something failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The client's settings are missing or invalid.
    Config,
    /// A value is invalid, and nothing was sent.
    InvalidRequest,
    /// The credential is missing or malformed, or its provider failed.
    Credential,
    /// No attempt could connect, so nothing was sent.
    Connect,
    /// An attempt timed out, the deadline passed, or a rate limit requires too long a delay.
    Timeout,
    /// The connection closed before the response was complete, or a retry could not reconnect.
    Transport,
    /// The server responded with an error status.
    Status,
    /// The server responded with a redirect that the client does not follow.
    Redirect,
    /// The response exceeds a size limit.
    TooLarge,
    /// A successful response does not match the spec.
    Decode,
    /// The pages of a listing are inconsistent.
    Paging,
    /// A layer returned an error.
    Middleware,
    /// A file could not be read, or changed during its upload.
    Upload,
}

/// Whether a retry would fail in the same way, where that is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Persistence {
    Unknown,
    /// The request had no effect, and a retry can succeed.
    Transient,
    /// A retry cannot succeed.
    Permanent,
}

/// The fields of an [`Error`]. The accessors of the generated `Error` document the public ones.
#[expect(missing_docs, reason = "see `facade::error`")]
pub struct ErrorData {
    pub kind: ErrorKind,
    pub attempts: u32,
    pub head: Option<ResponseHead>,
    pub excerpt: Option<String>,
    pub body: Option<Vec<u8>>,
    pub retry_after: Option<Duration>,
    pub is_retryable: bool,
    pub may_have_taken_effect: bool,
    pub resume_cursor: Option<String>,
    pub idempotency_key: Option<String>,
    pub(crate) message: String,
    /// How to fix the error.
    pub(crate) help: Option<&'static str>,
    pub(crate) source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    pub(crate) operation: Option<&'static str>,
    pub(crate) detail: Option<Detail>,
    pub(crate) persistence: Persistence,
    /// Whether the last attempt is known not to have been sent.
    pub(crate) is_unsent: bool,
    /// Whether the status may come from a layer, and so says nothing about the server's state.
    pub(crate) is_status_from_layer: bool,
}

/// A response without its body.
#[derive(Clone)]
pub struct ResponseHead {
    /// The status.
    pub status: StatusCode,
    /// The headers, with any echoed credential redacted.
    pub headers: HeaderMap,
    /// The id that the server assigned to the request.
    pub request_id: Option<String>,
}

/// Converts to and from the generated `Error` in a box, to which a user's code can downcast.
#[derive(Clone, Copy)]
pub struct ErrorBoxing {
    /// Wraps the error in the generated type, and boxes it.
    pub to_boxed: fn(Error) -> BoxError,
    /// Reverses `to_boxed`, or returns the box if it contains another type.
    pub from_boxed: fn(BoxError) -> Result<Error, BoxError>,
}

impl Error {
    /// The response's status, if a response arrived.
    pub fn status(&self) -> Option<StatusCode> {
        self.head.as_ref().map(|head| head.status)
    }

    /// The id that the server assigned to the request.
    pub fn request_id(&self) -> Option<&str> {
        self.head.as_ref()?.request_id.as_deref()
    }

    /// The decoded body of an error response, if it is a `T`.
    pub fn detail<T: 'static>(&self) -> Option<&T> {
        self.detail.as_ref()?.downcast_ref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorData {
            kind,
            attempts: 0,
            head: None,
            excerpt: None,
            body: None,
            retry_after: None,
            is_retryable: false,
            may_have_taken_effect: false,
            resume_cursor: None,
            idempotency_key: None,
            is_status_from_layer: false,
            message: message.into(),
            help: None,
            source: None,
            operation: None,
            detail: None,
            persistence: Persistence::Unknown,
            is_unsent: matches!(
                kind,
                ErrorKind::Config
                    | ErrorKind::InvalidRequest
                    | ErrorKind::Credential
                    | ErrorKind::Connect
            ),
        }))
    }

    pub(crate) fn invalid_request(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidRequest, message)
    }

    pub(crate) fn with_help(mut self, help: &'static str) -> Self {
        self.help = Some(help);
        self
    }

    pub(crate) fn with_source(mut self, source: impl Into<BoxError>) -> Self {
        self.source = Some(Arc::from(source.into()));
        self
    }

    pub(crate) fn with_operation(mut self, operation: &'static str) -> Self {
        self.operation = Some(operation);
        self
    }

    pub(crate) fn with_head(mut self, head: ResponseHead) -> Self {
        self.head = Some(head);
        self
    }

    pub(crate) fn into_transient(mut self) -> Self {
        self.persistence = Persistence::Transient;
        self
    }

    pub(crate) fn into_unsent(mut self) -> Self {
        self.is_unsent = true;
        self
    }

    /// Copies the fields that do not belong to one call, for each of several calls that share the error.
    pub(crate) fn clone_for_caller(&self) -> Self {
        let mut copy = Self::new(self.kind, &self.message);
        copy.help = self.help;
        copy.source = self.source.clone();
        copy.persistence = self.persistence;
        copy.head = self.head.clone();
        copy.excerpt = self.excerpt.clone();
        copy.body = self.body.clone();
        copy.retry_after = self.retry_after;
        copy
    }
}

impl Deref for Error {
    type Target = ErrorData;

    #[inline]
    fn deref(&self) -> &ErrorData {
        &self.0
    }
}

impl DerefMut for Error {
    #[inline]
    fn deref_mut(&mut self) -> &mut ErrorData {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.operation, self.attempts) {
            (Some(operation), 0 | 1) => write!(f, "{operation} failed: ")?,
            (Some(operation), count) => write!(f, "{operation} failed after {count} attempts: ")?,
            (None, _) => {}
        }
        f.write_str(self.message.trim_end_matches('.'))?;
        // The root cause is the specific one: "connection refused", not "request failed".
        // `{}` omits it, since error reporters print the chain of sources themselves.
        let causes = std::iter::successors(std::error::Error::source(self), |cause| cause.source());
        if f.alternate()
            && let Some(root) = causes.last().map(ToString::to_string)
            && !self.message.ends_with(&root)
        {
            write!(f, ": {root}")?;
        }
        if let Some(id) = self.request_id() {
            write!(f, " (request id {id})")?;
        }
        if let Some(help) = self.help {
            write!(f, "; {help}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error")
            .field("kind", &self.kind)
            .field("message", &format!("{self:#}"))
            .finish_non_exhaustive()
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

//! What the spec says that the crate does not act on. It is kept only so that a change to it can be listed.

use std::collections::HashMap;

use serde_json::Value;

use crate::diagnostic::Span;

/// One keyword that is left to the server or to the caller, such as `not` or an OAuth scope.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// The part of an operation that it is about, such as `response 200`. It is empty for the holder itself.
    pub place: String,
    pub keyword: String,
    /// As it is written, but without prose, and with the lists sorted whose order means nothing.
    pub value: Value,
    pub span: Span,
}

/// What each `$ref` among the remarks leads to, in the same form.
pub type Referred = HashMap<String, Value>;

//! JSON values that generated code writes as constants and matches as patterns.

/// A constant JSON value, such as a union's tag or a value of `enum`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal<'a> {
    /// A string.
    String(&'a str),
    /// An integer.
    Integer(i128),
    /// A bool.
    Bool(bool),
    /// Any other value as JSON text, or an empty string if its text is not available.
    Json(&'a str),
    /// The object has no tag.
    Absent,
}

//! Stores a JSON value as a flat sequence of tokens until its union's variant is known.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use serde::de::Error;

use crate::runtime::json::context;
use crate::runtime::json::literal::Literal;
use crate::runtime::json::number::JsonNumber;
#[cfg(feature = "untagged")]
use crate::runtime::json::union::scorer::ScoreCache;

/// A value that has been consumed from the input, and can be deserialized any number of times.
pub enum Buffered<'de> {
    /// Null, a bool or a parsed number.
    Scalar(Node<'static>),
    /// A string, borrowed from the input if possible.
    String(Cow<'de, str>),
    /// The token at this index of the tape, with its descendants.
    Tape(Rc<Tape>, u32),
}

impl Buffered<'_> {
    #[inline]
    pub(crate) fn node(&self) -> Node<'_> {
        match self {
            Self::Scalar(node) => *node,
            Self::String(string) => Node::String(string),
            Self::Tape(tape, index) => Node::from_token(tape, *index),
        }
    }
}

/// The tokens of a value of any depth, in input order.
#[derive(Default)]
pub struct Tape {
    pub(super) tokens: Vec<Token>,
    /// All strings, keys and raw numbers, concatenated.
    pub(super) text: String,
    #[cfg(feature = "untagged")]
    pub(super) scores: ScoreCache,
    charged_bytes: Cell<usize>,
}

impl Tape {
    /// Counts `bytes` against the response's memory limit until the tape is dropped.
    pub(super) fn charge_memory<E: Error>(&self, bytes: usize) -> Result<(), E> {
        self.charged_bytes
            .update(|charged| charged.saturating_add(bytes));
        context::charge_memory(bytes)
    }

    #[inline]
    fn get_text(&self, span: Span) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        context::release_memory(self.charged_bytes.get());
    }
}

#[derive(Clone, Copy)]
pub(super) enum Token {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    RawNumber(Span),
    String(Span),
    /// Precedes its value. `next` is the index of the first token after that value.
    Key {
        text: Span,
        next: u32,
    },
    /// Precedes its items.
    Array(Extent),
    /// Precedes its keys and values, which alternate.
    Object(Extent),
}

/// A byte range of [`Tape::text`].
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

/// The size of an array or an object.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The number of items or fields.
    pub len: u32,
    /// The index of the first token after its descendants.
    pub end: u32,
}

/// A borrowed view of a buffered value. It implements `Deserializer`.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    /// Null.
    Null,
    /// A bool.
    Bool(bool),
    /// A number.
    Number(JsonNumber<'a>),
    /// A string.
    String(&'a str),
    /// An array.
    Array(Container<'a>),
    /// An object.
    Object(Container<'a>),
}

impl<'a> Node<'a> {
    #[inline(always)]
    fn from_token(tape: &'a Rc<Tape>, index: u32) -> Self {
        let container = |extent| Container {
            tape,
            index,
            extent,
        };
        match tape.tokens[index as usize] {
            Token::Null => Self::Null,
            Token::Bool(value) => Self::Bool(value),
            Token::Unsigned(integer) => Self::Number(JsonNumber::Unsigned(integer)),
            Token::Signed(integer) => Self::Number(JsonNumber::Signed(integer)),
            Token::Float(float) => Self::Number(JsonNumber::Float(float)),
            Token::RawNumber(span) => Self::Number(JsonNumber::Raw(tape.get_text(span))),
            Token::String(span) | Token::Key { text: span, .. } => {
                Self::String(tape.get_text(span))
            }
            Token::Array(extent) => Self::Array(container(extent)),
            Token::Object(extent) => Self::Object(container(extent)),
        }
    }

    #[inline]
    pub(super) fn as_literal(self) -> Literal<'a> {
        match self {
            Self::String(string) => Literal::String(string),
            Self::Bool(value) => Literal::Bool(value),
            Self::Number(number) => number
                .as_integer()
                .map_or(Literal::Json(""), Literal::Integer),
            Self::Null => Literal::Json("null"),
            Self::Array(_) | Self::Object(_) => Literal::Json(""),
        }
    }
}

/// An array or an object on a tape.
#[derive(Clone, Copy)]
pub struct Container<'a> {
    pub(super) tape: &'a Rc<Tape>,
    pub(super) index: u32,
    extent: Extent,
}

impl<'a> Container<'a> {
    pub(super) fn len(self) -> usize {
        self.extent.len as usize
    }

    /// Iterates over the items of an array.
    #[inline]
    pub(super) fn items(self) -> Items<'a> {
        Items {
            tape: self.tape,
            next: self.index + 1,
            remaining: self.extent.len,
        }
    }

    /// Iterates over the fields of an object.
    #[inline]
    pub(super) fn fields(self) -> Fields<'a> {
        Fields {
            tape: self.tape,
            next: self.index + 1,
            end: self.extent.end,
        }
    }

    /// Returns the value of an object's first field with this key.
    #[inline]
    pub(super) fn get_field(self, key: &str) -> Option<Node<'a>> {
        Some(Node::from_token(self.tape, self.find_value_index(key)?))
    }

    /// Returns the token index of the value that [`Self::get_field`] returns.
    #[inline]
    pub(super) fn find_value_index(self, key: &str) -> Option<u32> {
        let mut fields = self.fields();
        while let Some((span, value_index)) = fields.advance() {
            if (span.end - span.start) as usize == key.len() && self.tape.get_text(span) == key {
                return Some(value_index);
            }
        }
        None
    }
}

#[derive(Clone)]
pub(super) struct Items<'a> {
    tape: &'a Rc<Tape>,
    next: u32,
    remaining: u32,
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let item = Node::from_token(self.tape, self.next);
        self.next = match item {
            Node::Array(container) | Node::Object(container) => container.extent.end,
            _ => self.next + 1,
        };
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining as usize, Some(self.remaining as usize))
    }
}

#[derive(Clone)]
pub(super) struct Fields<'a> {
    tape: &'a Rc<Tape>,
    next: u32,
    end: u32,
}

impl Fields<'_> {
    /// Returns the span of the next key and the index of its value.
    #[inline]
    fn advance(&mut self) -> Option<(Span, u32)> {
        if self.next >= self.end {
            return None;
        }
        let Token::Key { text, next } = self.tape.tokens[self.next as usize] else {
            return None;
        };
        Some((text, std::mem::replace(&mut self.next, next) + 1))
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a str, Node<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (key, value_index) = self.advance()?;
        let value = Node::from_token(self.tape, value_index);
        Some((self.tape.get_text(key), value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::json::union::buffer::NumberMode;
    use crate::runtime::json::union::buffer::tests::buffer_json;

    #[test]
    fn token_takes_16_bytes() {
        assert_eq!(size_of::<Token>(), 16);
    }

    #[test]
    fn iterators_skip_descendants() {
        let json = r#"{"a": {"b": 1}, "b": [[2, 3], {"c": 4}, true], "b": 5}"#;
        let buffered = buffer_json(json, NumberMode::Parsed);
        let Node::Object(object) = buffered.node() else {
            panic!("expected an object");
        };
        assert_eq!(
            Vec::from_iter(object.fields().map(|it| it.0)),
            ["a", "b", "b"]
        );
        assert!(object.get_field("c").is_none());
        let Some(Node::Array(array)) = object.get_field("b") else {
            panic!("expected the first `b`");
        };
        assert_eq!(
            Vec::from_iter(array.items().map(Node::as_literal)),
            [Literal::Json(""), Literal::Json(""), Literal::Bool(true)]
        );
    }

    #[test]
    fn dropping_a_tape_releases_its_memory() {
        let result = context::with_memory_limit(100, || {
            Tape::default().charge_memory::<serde_json::Error>(60)?;
            Tape::default().charge_memory::<serde_json::Error>(60)
        });
        assert_eq!(result.ok(), Some(()));
    }
}

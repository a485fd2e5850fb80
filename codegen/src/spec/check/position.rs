//! Where the parts of the typed document were written, so that a fault can point at them.

use std::ops::Deref;

use indexmap::IndexMap;
use serde_json::Value;

use crate::diagnostic::Span;
use crate::spec::load::tree::Node;

/// A place in the text, and the way to the places inside it.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub span: Span,
    pub key_span: Span,
    node: &'a Node,
}

impl<'a> Position<'a> {
    pub(super) fn of(node: &'a Node) -> Self {
        Self {
            span: node.span,
            key_span: node.key_span,
            node,
        }
    }

    /// What is written there, for the keys that the typed document does not keep.
    pub fn node(self) -> &'a Node {
        self.node
    }

    /// The place of `key`, or this one if the key was not written.
    pub fn at(self, key: &str) -> Self {
        self.or_self(self.node.get(key))
    }

    /// The place of a list's item, or this one if there is no such item.
    pub fn item(self, index: usize) -> Self {
        self.or_self(self.node.list().get(index))
    }

    fn or_self(self, child: Option<&'a Node>) -> Self {
        match child {
            Some(child) => Self::of(child),
            None => Self {
                node: Node::absent(),
                ..self
            },
        }
    }
}

/// A typed part of the document, with the place that it was read from.
pub struct Located<'a, T> {
    pub item: &'a T,
    pub position: Position<'a>,
}

impl<T> Deref for Located<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.item
    }
}

/// The value of an `x-rust-` key, or a part of it. It is null where nothing or something faulty was written.
#[derive(Clone, Copy)]
pub struct Extension<'a> {
    pub value: &'a Value,
    pub position: Position<'a>,
}

impl<'a> Extension<'a> {
    /// `key` among the `extensions` of the part at `holder`.
    pub fn of(extensions: &'a IndexMap<String, Value>, key: &str, holder: Position<'a>) -> Self {
        Self {
            value: extensions.get(key).unwrap_or(&Value::Null),
            position: holder.at(key),
        }
    }

    pub fn at(self, key: &str) -> Self {
        Self {
            value: &self.value[key],
            position: self.position.at(key),
        }
    }

    /// Whether `key` was written, even with a fault.
    pub fn has(self, key: &str) -> bool {
        self.value.get(key).is_some()
    }

    pub fn is_given(self) -> bool {
        !self.value.is_null()
    }

    pub fn text(self) -> Option<&'a str> {
        self.value.as_str()
    }

    pub fn flag(self) -> Option<bool> {
        self.value.as_bool()
    }

    /// The items of a list, without the faulty ones.
    pub fn items(self) -> Vec<Self> {
        let mut items = Vec::new();
        for (index, value) in self.value.as_array().into_iter().flatten().enumerate() {
            if !value.is_null() {
                let position = self.position.item(index);
                items.push(Self { value, position });
            }
        }
        items
    }

    /// The texts in a list.
    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.items().into_iter().filter_map(Self::text)
    }

    /// The entries of a map, in the order of the text.
    pub fn entries(self) -> Vec<(&'a str, Self)> {
        let keys = self.position.node.map().keys();
        keys.map(|key| (key.as_str(), self.at(key))).collect()
    }
}

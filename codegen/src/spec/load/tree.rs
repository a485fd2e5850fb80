//! The spec as a tree in which every node knows its place in the text.

use std::sync::LazyLock;

use indexmap::IndexMap;

use crate::diagnostic::{Fault, Span};
use crate::ir::Number;

pub type Map = IndexMap<String, Node>;

/// Tells nodes apart, even two that an alias made from the same text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(usize);

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    /// A scalar as it was typed, so that `1.10` and `no` can be read as strings.
    pub text: String,
    /// Where to point for a fault in the value.
    pub span: Span,
    /// Where to point for a fault in the key. Without a key, the same as `span`.
    pub key_span: Span,
    /// The kind of OpenAPI object that the check stage found here.
    pub role: Option<&'static str>,
    /// What was wrong with its text. The check stage knows how much that matters here.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Flag(bool),
    Number(Number),
    Text,
    List(Vec<Node>),
    Map(Box<Map>),
    /// Already reported. Later stages pass over it, so one mistake gives one message.
    Faulty,
}

impl Node {
    /// A new node that points at this one's place.
    pub fn derive(&self, value: Value) -> Self {
        Self {
            value,
            span: self.span,
            key_span: self.key_span,
            ..Self::default()
        }
    }

    /// New text that points at this node's place.
    pub fn derive_text(&self, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..self.derive(Value::Text)
        }
    }

    /// A new map that points at this node's place.
    pub fn derive_map<'k>(&self, entries: impl IntoIterator<Item = (&'k str, Node)>) -> Self {
        let entries = entries.into_iter().map(|(key, node)| (key.into(), node));
        self.derive(Value::Map(Box::new(entries.collect())))
    }

    /// A list with this as its one item.
    pub fn into_list(self) -> Self {
        let mut list = self.derive(Value::Null);
        list.value = Value::List(vec![self]);
        list
    }

    /// Whether an overlay wrote it. A map or list of the spec's stays the spec's when an overlay
    /// adds to it, so ask the entry that matters.
    pub fn is_from_overlay(&self) -> bool {
        self.span.in_overlay
    }

    /// Stands in for a key that is not there.
    pub fn absent() -> &'static Self {
        static ABSENT: LazyLock<Node> = LazyLock::new(Node::default);
        &ABSENT
    }

    pub fn map(&self) -> &Map {
        static EMPTY: LazyLock<Map> = LazyLock::new(Map::new);
        match &self.value {
            Value::Map(map) => map,
            _ => &EMPTY,
        }
    }

    pub fn list(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Node> {
        match &mut self.value {
            Value::List(items) => items.iter_mut().collect(),
            Value::Map(map) => map.values_mut().collect(),
            _ => Vec::new(),
        }
    }

    pub fn map_mut(&mut self) -> Option<&mut Map> {
        match &mut self.value {
            Value::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.map_mut()?.get_mut(key)
    }

    /// Does nothing unless this is a map.
    pub fn insert(&mut self, key: &str, node: Node) {
        if let Some(map) = self.map_mut() {
            map.insert(key.to_owned(), node);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        self.map_mut()?.shift_remove(key)
    }

    /// The node under `key`, which is made a map if it is absent or empty.
    pub fn section(&mut self, key: &str) -> Option<&mut Node> {
        if self.at(key).is_null() {
            self.insert(key, self.derive_map([]));
        }
        self.get_mut(key)
    }

    /// Changes every position in it, those of its faults included.
    pub fn change_spans(&mut self, change: &impl Fn(&mut Span)) {
        change(&mut self.span);
        change(&mut self.key_span);
        for fault in &mut self.faults {
            change(&mut fault.span);
            if let Some(note) = &mut fault.related {
                change(&mut note.span);
            }
        }
        for child in self.children_mut() {
            child.change_spans(change);
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.map().get(key)
    }

    /// The node under `key`, unless it has been reported as faulty.
    pub fn sound(&self, key: &str) -> Option<&Node> {
        self.get(key).filter(|node| !node.is_faulty())
    }

    /// The node under `key`, or an empty one.
    pub fn at(&self, key: &str) -> &Node {
        self.get(key).unwrap_or(Self::absent())
    }

    pub fn has(&self, key: &str) -> bool {
        self.map().contains_key(key)
    }

    /// The entries of the map under `key`.
    pub fn entries(&self, key: &str) -> impl Iterator<Item = (&str, &Node)> + use<'_> {
        let entries = self.at(key).map().iter();
        entries.map(|(key, node)| (key.as_str(), node))
    }

    /// The items of the list under `key`.
    pub fn items(&self, key: &str) -> &[Node] {
        self.at(key).list()
    }

    pub fn as_text(&self) -> Option<&str> {
        match self.value {
            Value::Text | Value::Flag(_) | Value::Number(_) => Some(&self.text),
            _ => None,
        }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)?.value {
            Value::Flag(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    pub fn number(&self, key: &str) -> Option<Number> {
        match self.get(key)?.value {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_faulty(&self) -> bool {
        matches!(self.value, Value::Faulty)
    }

    pub fn id(&self) -> NodeId {
        NodeId(std::ptr::from_ref(self).addr())
    }

    pub fn child(&self, step: &str) -> Option<&Node> {
        match &self.value {
            Value::List(items) => items.get(step.parse::<usize>().ok()?),
            _ => self.get(step),
        }
    }

    /// The node that a JSON pointer such as `#/a/b` names, with `self` as the document.
    pub fn lookup(&self, reference: &str) -> Option<&Node> {
        let mut node = self;
        for step in pointer_steps(reference)? {
            node = node.child(&step)?;
        }
        Some(node)
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null | Value::Faulty => serde_json::Value::Null,
            Value::Flag(flag) => (*flag).into(),
            Value::Number(number @ Number::Integer(whole)) => {
                serde_json::Number::from_i128(*whole).map_or(number.as_f64().into(), Into::into)
            }
            Value::Number(Number::Float(number)) => (*number).into(),
            Value::Text => self.text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(map) => map
                .iter()
                .map(|(key, node)| (key.as_str(), node.to_json()))
                .collect(),
        }
    }
}

/// The keys along a reference within the document.
pub fn pointer_steps(reference: &str) -> Option<Vec<String>> {
    let pointer = reference.strip_prefix("#/")?;
    let pointer = percent_encoding::percent_decode_str(pointer).decode_utf8_lossy();
    let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
    Some(pointer.split('/').map(unescape).collect())
}

/// The reference to the child `step` of what `reference` names.
pub fn pointer_to(reference: &str, step: &str) -> String {
    let step = step
        .replace('%', "%25")
        .replace('~', "~0")
        .replace('/', "~1");
    format!("{reference}/{step}")
}

/// The reference to what `steps` lead to from what `start` names.
pub fn pointer_of(start: &str, steps: &[String]) -> String {
    let mut pointer = start.to_owned();
    for step in steps {
        pointer = pointer_to(&pointer, step);
    }
    pointer
}

//! Builds the tree from a serde deserializer.
//!
//! serde has no positions, but both parsers lend out slices of the input, and a slice's address is
//! a position. What they cannot lend takes the place of its key.

use std::collections::VecDeque;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, Visitor};

use super::budget::{MAX_NODES, MAX_TEXT_BYTES};
use super::tree::{Map, Node, Value};
use crate::diagnostic::{Fault, Span};
use crate::ir::Number;

pub const TOO_MUCH: &str = "too much to expand";
const NEARBY_BYTES: usize = 512;

pub struct Reader<'a> {
    source: &'a str,
    /// The last place seen, which stands in for values that have none.
    near: Span,
    nodes: usize,
    text_bytes: usize,
    typed: VecDeque<Typed>,
    /// Those of an earlier reading. They are read as text this time.
    expected: VecDeque<Typed>,
}

/// A null, a boolean or a number.
struct Typed {
    node_number: usize,
    value: Value,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            near: Span::default(),
            nodes: 0,
            text_bytes: 0,
            typed: VecDeque::new(),
            expected: VecDeque::new(),
        }
    }

    pub fn again(self) -> Self {
        Self {
            expected: self.typed,
            ..Self::new(self.source)
        }
    }

    fn node(&self, value: Value, text: String) -> Node {
        Node {
            value,
            text,
            span: self.near,
            key_span: self.near,
            ..Node::default()
        }
    }

    fn scalar(&mut self, value: Value, text: impl ToString) -> Node {
        self.typed.push_back(Typed {
            node_number: self.nodes,
            value: value.clone(),
        });
        self.node(value, text.to_string())
    }

    /// YAML reads a list item that is indented too far as the rest of the item above it.
    fn swallowed_item(&self, item: &Node) -> Option<Fault> {
        let (first, _) = item.text.split_once(" - ")?;
        // Text that spans lines cannot be lent, so it lies shortly after the last place seen.
        if self.near.end - self.near.start == item.text.len() {
            return None;
        }
        let end = self
            .source
            .floor_char_boundary(self.near.end + NEARBY_BYTES);
        let (_, rest) = self.source[self.near.end..end].split_once(&format!("- {first}"))?;
        if !rest.starts_with(['\r', '\n']) || !rest.trim_start().starts_with("- ") {
            return None;
        }
        let start = end - rest.trim_start().len();
        let problem = format!(
            "this line continues the item above it, giving `{}`",
            item.text
        );
        let help = "line its `-` up with the others";
        Some(Fault::new(Span::new(start, start + 1), problem, help))
    }
}

/// Earlier sources win over later ones, and the map's own keys win over all.
fn merge(map: &mut Map) -> Vec<Fault> {
    let Some((position, _, mut merged)) = map.shift_remove_full("<<") else {
        return Vec::new();
    };
    let span = merged.key_span;
    let mut faults = std::mem::take(&mut merged.faults);
    let sources = match merged.value {
        Value::List(sources) => sources.into_iter().map(|source| source.value).collect(),
        source => vec![source],
    };
    let mut own_rest = map.split_off(position);
    for source in sources {
        let Value::Map(source) = source else {
            let help = "give it an alias of a map, as in `<<: *base`";
            faults.push(Fault::new(span, "`<<` merges only maps", help));
            continue;
        };
        for (key, node) in *source {
            if !own_rest.contains_key(&key) {
                map.entry(key).or_insert(node);
            }
        }
    }
    map.append(&mut own_rest);
    faults
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.nodes += 1;
        if self.nodes > MAX_NODES || self.text_bytes > MAX_TEXT_BYTES {
            return Err(Error::custom(TOO_MUCH));
        }
        let current = self.nodes;
        match self
            .expected
            .pop_front_if(|typed| typed.node_number == current)
        {
            Some(Typed { value, .. }) => Ok(Node {
                value,
                ..deserializer.deserialize_str(self)?
            }),
            None => deserializer.deserialize_any(self),
        }
    }
}

/// Reads a key as text, so that `200` and `'200'` are the same.
struct Key<'r, 'a>(&'r mut Reader<'a>);

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_str(self.0)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("plain text (quote it if it starts with a bracket)")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Node, E> {
        self.visit_i128(number.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Node, E> {
        self.visit_i128(number.into())
    }

    fn visit_i128<E: Error>(self, number: i128) -> Result<Node, E> {
        Ok(self.scalar(Value::Number(Number::Integer(number)), number))
    }

    fn visit_u128<E: Error>(self, number: u128) -> Result<Node, E> {
        match i128::try_from(number) {
            Ok(number) => self.visit_i128(number),
            Err(_) => self.visit_f64(number as f64),
        }
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Node, E> {
        Ok(self.scalar(Value::Number(Number::from_f64(number)), number))
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Node, E> {
        Ok(self.scalar(Value::Flag(flag), flag))
    }

    fn visit_unit<E: Error>(self) -> Result<Node, E> {
        Ok(self.scalar(Value::Null, "null"))
    }

    /// Only an empty document comes this way, and it has no text to read again.
    fn visit_none<E: Error>(self) -> Result<Node, E> {
        Ok(Node::default())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        self.text_bytes += text.len();
        Ok(self.node(Value::Text, text.to_owned()))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Node, E> {
        let start = text
            .as_ptr()
            .addr()
            .wrapping_sub(self.source.as_ptr().addr());
        if start < self.source.len() && !text.is_empty() {
            self.near = Span::new(start, start + text.len());
        }
        self.visit_str(text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut list = self.node(Value::Null, String::new());
        let mut items = Vec::new();
        while let Some(mut item) = access.next_element_seed(&mut *self)? {
            if let Some(fault) = self.swallowed_item(&item) {
                item.faults.push(fault);
            }
            items.push(item);
        }
        if let Some(first) = items.first() {
            list = first.derive(Value::Null);
        }
        list.value = Value::List(items);
        Ok(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let mut place = self.near;
        let mut map = Map::new();
        while let Some(key) = access.next_key_seed(Key(self))? {
            let mut node = access.next_value_seed(&mut *self)?;
            node.key_span = key.span;
            if node.as_text().is_none() {
                node.span = key.span;
            }
            if map.is_empty() {
                place = key.span;
            }
            if let Some(first) = map.get_mut(&key.text) {
                let problem = format!("the key `{}` is given twice", key.text);
                let mut fault = Fault::new(key.span, problem, "keep one of them");
                fault.note(first.key_span, "it is first given here");
                first.faults.push(fault);
            } else {
                map.insert(key.text, node);
            }
        }
        Ok(Node {
            faults: merge(&mut map),
            value: Value::Map(Box::new(map)),
            span: place,
            key_span: place,
            ..Node::default()
        })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        Err(Error::custom("tags such as `!include` are not supported"))
    }
}

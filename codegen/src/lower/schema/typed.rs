//! One schema as it is written, with a field for each keyword.
//!
//! A keyword whose value was reported as faulty is absent here.

use std::ops::Bound;

use indexmap::IndexMap;

use crate::diagnostic::Span;
use crate::ir::{JsonType, Number};
use crate::spec::load::tree::{Node, NodeId};

#[derive(Default)]
pub struct Schema<'a> {
    /// Its identity and its place in the text.
    pub node: &'a Node,
    /// Its key under `components/schemas`.
    pub component: Option<&'a str>,
    pub outline: Outline,

    pub reference: Option<Reference<'a>>,
    pub all_of: Vec<&'a Schema<'a>>,
    /// Its `oneOf` and its `anyOf`.
    pub alternatives: Vec<Alternatives<'a>>,
    pub discriminator: Option<Discriminator<'a>>,
    pub not: Option<&'a Schema<'a>>,
    pub conditional: Option<Conditional<'a>>,

    pub json_type: Option<Keyword<JsonType>>,
    pub nullable: bool,
    /// The values of `enum` or `const`, which are data and so stay nodes.
    pub values: Option<Keyword<&'a [Node]>>,
    pub format: Option<Keyword<&'a str>>,

    pub range: Range,
    pub multiple_of: Option<Number>,

    pub length: Range,
    pub max_bytes: Option<Number>,
    pub pattern: Option<&'a str>,
    pub content: Content<'a>,

    pub items: Option<Keyword<&'a Schema<'a>>>,
    pub prefix_items: Option<Vec<&'a Schema<'a>>>,
    pub item_count: Range,
    pub unique_items: bool,

    pub properties: Option<Keyword<IndexMap<&'a str, &'a Schema<'a>>>>,
    pub required: Vec<Keyword<&'a str>>,
    pub additional_properties: Option<Additional<'a>>,
    pub has_pattern_properties: bool,
    pub property_count: Range,

    pub title: Option<Keyword<&'a str>>,
    pub description: Option<Keyword<&'a str>>,
    pub default: Option<&'a Node>,
    pub example: Option<&'a Node>,
    pub deprecated: bool,
    pub read_only: bool,
    pub write_only: bool,

    pub rust_name: Option<&'a str>,
    /// The Rust name for each value or tag that `x-rust-variants` lists.
    pub rust_variants: IndexMap<&'a str, Keyword<&'a str>>,
    /// The values that `x-rust-deprecated-values` lists.
    pub deprecated_values: Vec<Keyword<&'a str>>,
    pub rust_derives: Vec<Keyword<&'a str>>,
    pub rust_type: Option<RustType<'a>>,
}

/// typify's `x-rust-type`, for a crate that the user depends on.
pub struct RustType<'a> {
    pub krate: &'a str,
    pub path: Keyword<&'a str>,
    pub parameters: Vec<&'a Schema<'a>>,
}

/// The value of a keyword, with the places of both.
#[derive(Clone, Copy)]
pub struct Keyword<T> {
    pub value: T,
    pub span: Span,
    pub key_span: Span,
}

/// What follows from which keywords are written. A faulty one counts, since it shows what was meant.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    /// It is a different Rust type from the schema that it refers to.
    pub is_structural: bool,
    /// As a member of a union it is a type, and does not only add a condition.
    pub is_shaping: bool,
    /// It says something of validity, besides its references and whether it may be null.
    pub constrains: bool,
    /// It lacks a part through a fault that is already reported.
    pub is_incomplete: bool,
    pub has_type: bool,
    pub has_format: bool,
}

pub struct Reference<'a> {
    pub text: &'a str,
    /// `None` if it leads to no schema, which is already reported.
    pub target: Option<&'a Node>,
}

/// A `oneOf` or an `anyOf` that lists something.
pub struct Alternatives<'a> {
    pub id: NodeId,
    /// Every schema in the list.
    pub listed: Vec<&'a Schema<'a>>,
    /// Those that stand for more than null.
    pub members: Vec<&'a Schema<'a>>,
    /// Whether a value must be valid for one alone. With a discriminator, members may overlap.
    pub is_exclusive: bool,
    /// A lone member is no choice, and applies as if it were under `allOf`.
    pub is_merged: bool,
}

pub struct Discriminator<'a> {
    pub id: NodeId,
    pub property: Option<&'a str>,
    /// `None` if a part of it is lost through a fault.
    pub mapping: Option<Vec<Mapping<'a>>>,
}

pub struct Mapping<'a> {
    pub tag: &'a str,
    /// The reference or the name, as it is written.
    pub target: Keyword<&'a str>,
    pub schema: Option<NodeId>,
}

/// `if`, `then` and `else`.
pub struct Conditional<'a> {
    pub test: &'a Schema<'a>,
    pub then: Option<&'a Schema<'a>>,
    pub otherwise: Option<&'a Schema<'a>>,
}

/// A pair of keywords such as `minimum` and `maximum`.
///
/// They are boxed since most schemas have none, and room for all eight would be half of a schema's size.
#[derive(Default)]
pub struct Range {
    pub min: Option<Box<Endpoint>>,
    pub max: Option<Box<Endpoint>>,
}

pub struct Endpoint {
    pub keyword: &'static str,
    pub value: Number,
    pub is_exclusive: bool,
    pub span: Span,
}

/// What a string holds.
#[derive(Default)]
pub struct Content<'a> {
    pub media_type: Option<&'a str>,
    pub encoding: Option<&'a str>,
    pub schema: Option<&'a Schema<'a>>,
}

/// `additionalProperties`.
#[derive(Clone, Copy)]
pub enum Additional<'a> {
    Forbidden,
    Any,
    Typed(&'a Schema<'a>),
}

/// Lets [`Schema::default`] be the schema that says nothing and is written nowhere.
impl Default for &Node {
    fn default() -> Self {
        Node::absent()
    }
}

impl<'a> Schema<'a> {
    pub fn id(&self) -> NodeId {
        self.node.id()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.id() == other.id()
    }

    pub fn stated_type(&self) -> Option<JsonType> {
        Some(self.json_type?.value)
    }

    pub fn named_properties(&self) -> impl Iterator<Item = (&'a str, &'a Self)> {
        let maps = self.properties.iter();
        maps.flat_map(|map| &map.value)
            .map(|(name, schema)| (*name, *schema))
    }

    pub fn property(&self, name: &str) -> Option<&'a Self> {
        self.properties.as_ref()?.value.get(name).copied()
    }

    pub fn item_schema(&self) -> Option<&'a Self> {
        Some(self.items?.value)
    }

    pub fn additional_schema(&self) -> Option<&'a Self> {
        match self.additional_properties? {
            Additional::Typed(schema) => Some(schema),
            Additional::Forbidden | Additional::Any => None,
        }
    }

    /// The schemas inside it that apply to the same value, whatever that is.
    pub fn merged(&self) -> impl DoubleEndedIterator<Item = &'a Self> {
        let lone = self.alternatives.iter().filter(|list| list.is_merged);
        let lone = lone.flat_map(|list| &list.members);
        self.all_of.iter().chain(lone).copied()
    }
}

impl Range {
    /// Whether no value fits.
    pub fn is_reversed(&self) -> bool {
        matches!((&self.min, &self.max), (Some(min), Some(max)) if min.value > max.value)
    }

    /// Whether it has an end, and some value fits.
    pub fn is_usable(&self) -> bool {
        (self.min.is_some() || self.max.is_some()) && !self.is_reversed()
    }
}

impl Endpoint {
    pub fn bound(&self) -> Bound<Number> {
        if self.is_exclusive {
            Bound::Excluded(self.value)
        } else {
            Bound::Included(self.value)
        }
    }
}

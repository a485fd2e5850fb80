//! The kinds of part that become components, and where in a document those are kept.

use super::library::{Address, Library};
use crate::spec::check::grammar::{self, Shape};
use crate::spec::load::tree::Node;
use crate::spec::walk::Position;

/// The keywords under which a schema has parts with no name of their own.
const NESTING: [&str; 7] = [
    "properties",
    "items",
    "prefixItems",
    "additionalProperties",
    "allOf",
    "oneOf",
    "anyOf",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    Schemas,
    Parameters,
    RequestBodies,
    Responses,
}

impl Section {
    pub const ALL: [Self; 4] = [
        Self::Schemas,
        Self::Parameters,
        Self::RequestBodies,
        Self::Responses,
    ];

    pub fn of(shape: Shape) -> Option<Self> {
        match shape {
            Shape::Schema | Shape::SchemaOrFlag => Some(Self::Schemas),
            Shape::OrRef(object) if object.is(&grammar::PARAMETER) => Some(Self::Parameters),
            Shape::OrRef(object) if object.is(&grammar::REQUEST_BODY) => Some(Self::RequestBodies),
            Shape::OrRef(object) if object.is(&grammar::RESPONSE) => Some(Self::Responses),
            _ => None,
        }
    }

    /// The section that `steps` name an entry of, in a file that is laid out like a spec.
    pub fn holding(steps: &[String]) -> Option<Self> {
        let [components, section, _] = steps else {
            return None;
        };
        Self::ALL
            .into_iter()
            .find(|known| components == "components" && section == known.name())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Schemas => "schemas",
            Self::Parameters => "parameters",
            Self::RequestBodies => "requestBodies",
            Self::Responses => "responses",
        }
    }

    /// The keys that lead to it from the top of a document.
    pub fn keys(self, is_swagger: bool) -> Vec<&'static str> {
        match self {
            Self::Schemas if is_swagger => vec!["definitions"],
            Self::Parameters | Self::Responses if is_swagger => vec![self.name()],
            _ => vec!["components", self.name()],
        }
    }

    pub fn pointer(self, is_swagger: bool) -> String {
        format!("#/{}", self.keys(is_swagger).join("/"))
    }

    /// That of one of its entries.
    pub fn position(self) -> Position {
        let section = Position::ROOT.under("components").under(self.name());
        section.under("any name")
    }

    pub fn create(self, root: &mut Node, is_swagger: bool) -> Option<&mut Node> {
        let mut node = root;
        for key in self.keys(is_swagger) {
            node = node.section(key)?;
        }
        Some(node)
    }
}

/// Whether an entry is a reference with nothing beside it that could change a value.
pub fn only_refers(entry: &Node) -> bool {
    let is_remark = |key: &String| {
        grammar::REFERENCE.key(key).is_some()
            || key.starts_with("x-")
            || matches!(key.as_str(), "title" | "example" | "deprecated")
    };
    entry.has("$ref") && entry.map().keys().all(is_remark)
}

/// The schema that `address` is a property or the like of, or else `address` itself.
pub fn enclosing_component(library: &Library<'_>, address: &Address) -> Address {
    for (index, step) in address.steps.iter().enumerate() {
        let follows_section = address.steps[..index]
            .last()
            .is_some_and(|last| matches!(last.as_str(), "schemas" | "definitions" | "$defs"));
        if !NESTING.contains(&step.as_str()) || follows_section {
            continue;
        }
        let holder = address.ancestor(index);
        let is_keyword = |key: &String| grammar::SCHEMA.key(key).is_some() || key.starts_with("x-");
        if library.node(&holder).map().keys().all(is_keyword) {
            return holder;
        }
    }
    address.clone()
}

//! Everything that applies to one value, and what that says about it.

use std::collections::HashSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::typed::{Additional, Discriminator, Keyword, RustType, Schema};
use crate::diagnostic::Span;
use crate::ir::JsonType;
use crate::spec::load::tree::{Node, NodeId, Value};

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub schema: &'a Schema<'a>,
    /// The named schema that it is, or is merged into.
    pub component: Option<NodeId>,
}

/// A `oneOf`, an `anyOf`, or the subtypes of a discriminator, of which a value is one.
#[derive(Clone)]
pub struct Choice<'a> {
    /// The list or the discriminator.
    pub id: NodeId,
    pub members: Vec<&'a Schema<'a>>,
    pub discriminator: Option<&'a Discriminator<'a>>,
}

/// Schemas that must all hold, outermost first.
#[derive(Clone, Default)]
pub struct View<'a> {
    pub parts: Vec<Part<'a>>,
    /// How many parts are the value's own. The rest come from a union around it.
    pub own: usize,
    /// The choices that are still to be made. With any, it is a union over the first.
    pub choices: Vec<Choice<'a>>,
    /// The choices that a union around it has made.
    pub chosen: Vec<NodeId>,
    /// Whether it comes of merging a member with its union, where a contradiction only rules out a case.
    pub is_case: bool,
    /// Whether a part is missing through a fault that is already reported.
    pub incomplete: bool,
    /// Whether it has more parts than the limit.
    pub too_large: bool,
    /// Another crate's type, which stands for all of it. It is then no struct and no union.
    pub rust_type: Option<&'a RustType<'a>>,
}

/// One value of an `enum`.
pub struct Constant<'a> {
    pub node: &'a Node,
    pub json: Json,
}

impl<'a> View<'a> {
    pub fn span(&self) -> Span {
        let written = self.parts.first();
        written.map_or_else(Span::default, |part| part.schema.node.key_span)
    }

    pub fn schemas(&self) -> impl Iterator<Item = &'a Schema<'a>> {
        self.parts.iter().map(|part| part.schema)
    }

    /// Annotations, such as a description, come from the outermost of these that has one.
    pub fn own_schemas(&self) -> impl DoubleEndedIterator<Item = &'a Schema<'a>> {
        self.parts[..self.own].iter().map(|part| part.schema)
    }

    /// Where the value is written, before any reference is followed.
    pub fn written(&self) -> &'a Schema<'a> {
        static EMPTY: LazyLock<Schema<'static>> = LazyLock::new(Schema::default);
        self.parts.first().map_or(&EMPTY, |part| part.schema)
    }

    pub fn title(&self) -> Option<Keyword<&'a str>> {
        self.own_schemas().find_map(|schema| schema.title)
    }

    pub fn description(&self) -> Option<Keyword<&'a str>> {
        self.own_schemas().find_map(|schema| schema.description)
    }

    pub fn default_value(&self) -> Option<&'a Node> {
        self.own_schemas().find_map(|schema| schema.default)
    }

    pub fn example(&self) -> Option<String> {
        let example = self.own_schemas().find_map(|schema| schema.example)?;
        example.as_text().map(str::to_owned)
    }

    pub fn content_media_type(&self) -> Option<&'a str> {
        self.own_schemas()
            .find_map(|schema| schema.content.media_type)
    }

    /// The schema of the document that a string holds.
    pub fn content_schema(&self) -> Option<&'a Schema<'a>> {
        self.schemas().find_map(|schema| schema.content.schema)
    }

    pub fn is_read_only(&self) -> bool {
        self.own_schemas().any(|schema| schema.read_only)
    }

    pub fn is_write_only(&self) -> bool {
        self.own_schemas().any(|schema| schema.write_only)
    }

    /// `x-rust-name` where the value is written. On a schema that it refers to, it names that schema.
    pub fn rust_name(&self) -> Option<&'a str> {
        self.written().rust_name
    }

    pub fn format(&self) -> Option<&'a str> {
        Some(self.schemas().find_map(|schema| schema.format)?.value)
    }

    pub fn is_union(&self) -> bool {
        !self.choices.is_empty()
    }

    /// Whether one of its parts is a schema under `components`.
    pub fn is_named(&self) -> bool {
        self.schemas().any(|schema| schema.component.is_some())
    }

    pub fn has_enum(&self) -> bool {
        self.schemas().any(|schema| schema.values.is_some())
    }

    /// The span of the `enum` key that [`values`](Self::values) come from, if there is one.
    pub fn enum_span(&self) -> Span {
        let keyword = self.schemas().find_map(|schema| schema.values);
        keyword.map_or_else(Span::default, |keyword| keyword.key_span)
    }

    pub fn has_pattern_properties(&self) -> bool {
        self.schemas().any(|schema| schema.has_pattern_properties)
    }

    pub fn has_prefix_items(&self) -> bool {
        self.schemas().any(|schema| schema.prefix_items.is_some())
    }

    /// Views with the same key are the same type.
    pub fn key(&self) -> Vec<NodeId> {
        let mut key = Vec::new();
        for schema in self.schemas() {
            if schema.outline.is_structural {
                key.push(schema.id());
            }
        }
        for choice in &self.choices {
            key.push(choice.id);
        }
        key.sort_unstable();
        key
    }

    /// The types that are stated, without repeats.
    pub fn stated_types(&self) -> Vec<JsonType> {
        let mut stated = Vec::new();
        for json_type in self.schemas().filter_map(Schema::stated_type) {
            if !stated.contains(&json_type) {
                stated.push(json_type);
            }
        }
        if stated.contains(&JsonType::Integer) {
            stated.retain(|json_type| *json_type != JsonType::Number);
        }
        stated
    }

    /// The values that every `enum` and `type` allows, if there is an `enum`.
    pub fn values(&self) -> Option<Vec<Constant<'a>>> {
        let mut holders = self.schemas().filter(|schema| schema.values.is_some());
        let first = holders.next()?;
        let stated = self.stated_types();
        let mut values = constants(first, &stated);
        for holder in holders {
            let allowed: HashSet<_> = constants(holder, &stated)
                .into_iter()
                .map(|value| value.json)
                .collect();
            values.retain(|value| allowed.contains(&value.json));
        }
        values.retain(|value| stated.iter().all(|stated| stated.admits(&value.json)));
        Some(values)
    }

    /// Whether its keywords contradict each other.
    pub fn admits_nothing(&self) -> bool {
        self.stated_types().len() > 1 || self.values().is_some_and(|values| values.is_empty())
    }

    /// The stated type, or the one that the other keywords imply.
    pub fn json_type(&self) -> Option<JsonType> {
        let stated = self.stated_types();
        if let Some(values) = self.values() {
            if values.is_empty() {
                return None;
            }
            if stated.is_empty() {
                let mut scalars = JsonType::SCALARS.into_iter();
                return scalars.find(|ty| values.iter().all(|value| ty.admits(&value.json)));
            }
        }
        match stated[..] {
            [only] => Some(only),
            [_, _, ..] => None,
            [] => self.implied_type(),
        }
    }

    pub fn is(&self, json_type: JsonType) -> bool {
        self.json_type() == Some(json_type)
    }

    /// Whether it is of this type, or of none in particular.
    pub fn may_be(&self, json_type: JsonType) -> bool {
        self.json_type().is_none_or(|known| known == json_type)
    }

    pub fn is_struct(&self) -> bool {
        !self.is_union()
            && self.rust_type.is_none()
            && self.is(JsonType::Object)
            && self
                .schemas()
                .any(|schema| schema.named_properties().next().is_some())
    }

    /// Whether it stands for raw bytes, where the media type leaves room for those.
    pub fn is_binary(&self) -> bool {
        if !self.may_be(JsonType::String) {
            return false;
        }
        if let Some(encoding) = self.schemas().find_map(|schema| schema.content.encoding) {
            return encoding == "binary";
        }
        let contents = || self.schemas().map(|schema| &schema.content);
        self.format() == Some("binary")
            || contents().any(|content| content.media_type.is_some())
                && !contents().any(|content| content.schema.is_some())
    }

    /// Whether the spec says outright that there can be fields besides the named ones.
    pub fn invites_extra_fields(&self) -> bool {
        self.has_pattern_properties()
            || self
                .schemas()
                .filter_map(|schema| schema.additional_properties)
                .any(|extra| !matches!(extra, Additional::Forbidden))
    }

    pub fn required(&self) -> impl Iterator<Item = &'a Keyword<&'a str>> {
        self.schemas().flat_map(|schema| &schema.required)
    }

    pub fn requires(&self, property: &str) -> bool {
        self.required().any(|name| name.value == property)
    }

    /// The parts that define each property.
    pub fn properties(&self) -> IndexMap<&'a str, Vec<Part<'a>>> {
        let mut properties = IndexMap::<_, Vec<_>>::new();
        for part in &self.parts {
            for (wire, schema) in part.schema.named_properties() {
                properties
                    .entry(wire)
                    .or_default()
                    .push(Part { schema, ..*part });
            }
        }
        properties
    }

    /// The one string that it can be, if that is so.
    pub fn fixed_text(&self) -> Option<String> {
        if self.is_union()
            || self.rust_type.is_some()
            || self.own_schemas().any(|schema| schema.nullable)
        {
            return None;
        }
        match self.values()?.as_slice() {
            [only] => only.json.as_str().map(str::to_owned),
            _ => None,
        }
    }

    fn implied_type(&self) -> Option<JsonType> {
        let is_object = |schema: &Schema<'_>| {
            schema.properties.is_some() || schema.additional_properties.is_some()
        };
        if self.schemas().any(is_object) {
            Some(JsonType::Object)
        } else if self.has_prefix_items() || self.schemas().any(|schema| schema.items.is_some()) {
            Some(JsonType::Array)
        } else if matches!(self.format(), Some("date" | "date-time")) {
            Some(JsonType::String)
        } else {
            None
        }
    }
}

/// The values of one `enum`. Where only strings will do, an unquoted `1.10` or `true` is one.
pub fn constants<'a>(holder: &Schema<'a>, stated_types: &[JsonType]) -> Vec<Constant<'a>> {
    let nodes = holder.values.map_or(&[][..], |values| values.value);
    let has_strings = nodes.iter().any(|node| matches!(node.value, Value::Text));
    let all_are_text = holder.stated_type() == Some(JsonType::String)
        || stated_types == [JsonType::String] && !has_strings;
    let mut constants = Vec::new();
    for node in nodes {
        let json = match node.as_text() {
            Some(text) if all_are_text => text.into(),
            _ => node.to_json(),
        };
        constants.push(Constant { node, json });
    }
    constants
}

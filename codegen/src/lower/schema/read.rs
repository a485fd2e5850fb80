//! Reads each schema once, from the tree into a [`Schema`]. No other file here looks up a keyword.

use std::cell::RefCell;
use std::collections::HashMap;

use indexmap::IndexMap;
use typed_arena::Arena;

use super::typed::{
    Additional, Alternatives, Conditional, Discriminator, Endpoint, Keyword, Mapping, Outline,
    Range, Reference, RustType, Schema,
};
use crate::ir::JsonType;
use crate::spec::check::{Document, mapped_schema};
use crate::spec::files::component_name;
use crate::spec::load::tree::{Node, NodeId, Value};

/// See [`Outline::is_structural`].
const STRUCTURAL: [&str; 7] = [
    "properties",
    "patternProperties",
    "required",
    "additionalProperties",
    "items",
    "prefixItems",
    "enum",
];

/// See [`Outline::is_shaping`].
const SHAPING: [&str; 10] = [
    "$ref",
    "type",
    "properties",
    "additionalProperties",
    "items",
    "prefixItems",
    "enum",
    "allOf",
    "oneOf",
    "anyOf",
];

/// The keywords that do not count for [`Outline::constrains`].
const ANNOTATIONS: [&str; 12] = [
    "$ref",
    "allOf",
    "nullable",
    "description",
    "title",
    "example",
    "examples",
    "default",
    "deprecated",
    "x-rust-name",
    "x-rust-derives",
    "x-rust-type",
];

/// Owns the schemas, so that they can refer to each other.
pub type Store<'a> = Arena<Schema<'a>>;

pub struct Reader<'a> {
    document: &'a Document<'a>,
    store: &'a Store<'a>,
    /// The key of each schema under `components`.
    component_keys: HashMap<NodeId, &'a str>,
    known: RefCell<HashMap<NodeId, &'a Schema<'a>>>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document<'a>, store: &'a Store<'a>) -> Self {
        let components = component_nodes(document);
        Self {
            document,
            store,
            component_keys: components
                .map(|(key, node)| (node.id(), component_name(key)))
                .collect(),
            known: RefCell::default(),
        }
    }

    /// The named schemas that are selected, by their keys.
    pub fn components(&self) -> IndexMap<&'a str, &'a Schema<'a>> {
        component_nodes(self.document)
            .filter(|(_, node)| self.document.selection.keeps(node.span.owner))
            .map(|(key, node)| (key, self.schema(node)))
            .collect()
    }

    /// Reads the schemas inside it too, but not those that it refers to, which may lead back to it.
    pub fn schema(&self, node: &'a Node) -> &'a Schema<'a> {
        if let Some(schema) = self.known.borrow().get(&node.id()) {
            return schema;
        }
        let schema = self.store.alloc(Schema {
            node,
            component: self.component_keys.get(&node.id()).copied(),
            outline: self.outline(node),
            ..Schema::default()
        });
        for (keyword, value) in node.map() {
            if !value.is_faulty() {
                self.read_keyword(schema, keyword, value);
            }
        }
        schema.alternatives = self.alternatives(node);
        self.known.borrow_mut().insert(node.id(), schema);
        schema
    }

    fn read_keyword(&self, schema: &mut Schema<'a>, keyword: &str, value: &'a Node) {
        let node = schema.node;
        let text = value.text.as_str();
        let is_set = matches!(value.value, Value::Flag(true));
        match keyword {
            "$ref" => {
                let target = self.document.references.target(node);
                schema.reference = Some(Reference { text, target });
            }
            "allOf" => schema.all_of = self.list(value),
            "discriminator" => schema.discriminator = Some(self.discriminator(value)),
            "not" => schema.not = Some(self.schema(value)),
            "if" => {
                schema.conditional = Some(Conditional {
                    test: self.schema(value),
                    then: node.sound("then").map(|then| self.schema(then)),
                    otherwise: node.sound("else").map(|other| self.schema(other)),
                });
            }

            "type" => schema.json_type = JsonType::named(text).map(|known| at(value, known)),
            "nullable" => schema.nullable = is_set,
            "enum" => schema.values = Some(at(value, value.list())),
            "format" => schema.format = Some(at(value, text)),

            "minimum" => schema.range.min = numeric(node, "minimum", "exclusiveMinimum"),
            "maximum" => schema.range.max = numeric(node, "maximum", "exclusiveMaximum"),
            "multipleOf" => schema.multiple_of = node.number(keyword),

            "minLength" | "maxLength" => schema.length = counts(node, "minLength", "maxLength"),
            "x-rust-max-bytes" => schema.max_bytes = node.number(keyword),
            "pattern" => schema.pattern = Some(text),
            "contentMediaType" => schema.content.media_type = Some(text),
            "contentEncoding" => schema.content.encoding = Some(text),
            "contentSchema" => schema.content.schema = Some(self.schema(value)),

            "items" => schema.items = Some(at(value, self.schema(value))),
            "prefixItems" => schema.prefix_items = Some(self.list(value)),
            "minItems" | "maxItems" => schema.item_count = counts(node, "minItems", "maxItems"),
            "uniqueItems" => schema.unique_items = is_set,

            "properties" => schema.properties = Some(at(value, self.map(value))),
            "required" => schema.required = names(value),
            "additionalProperties" => schema.additional_properties = Some(self.additional(value)),
            "patternProperties" => schema.has_pattern_properties = true,
            "minProperties" | "maxProperties" => {
                schema.property_count = counts(node, "minProperties", "maxProperties");
            }

            "title" => schema.title = Some(at(value, text)),
            "description" => schema.description = Some(at(value, text)),
            "default" => schema.default = Some(value),
            "example" => schema.example = Some(value),
            "deprecated" => schema.deprecated = is_set,
            "readOnly" => schema.read_only = is_set,
            "writeOnly" => schema.write_only = is_set,

            "x-rust-name" => schema.rust_name = Some(text),
            "x-rust-derives" => schema.rust_derives = names(value),
            "x-rust-type" => schema.rust_type = self.rust_type(value),
            "x-rust-variants" => schema.rust_variants = renames(value),
            "x-rust-deprecated-values" => schema.deprecated_values = names(value),
            _ => {}
        }
    }

    fn outline(&self, node: &Node) -> Outline {
        let mut outline = Outline {
            is_incomplete: node.is_faulty()
                || node.has("$ref") && self.document.references.target(node).is_none(),
            has_type: node.has("type"),
            has_format: node.has("format"),
            ..Outline::default()
        };
        for (keyword, value) in node.map() {
            let keyword = keyword.as_str();
            let is_false = matches!(value.value, Value::Flag(false));
            outline.is_structural |= STRUCTURAL.contains(&keyword) && !is_false;
            outline.is_shaping |= SHAPING.contains(&keyword);
            outline.constrains |= !ANNOTATIONS.contains(&keyword);
            outline.is_incomplete |= value.is_faulty();
        }
        outline
    }

    fn list(&self, list: &'a Node) -> Vec<&'a Schema<'a>> {
        list.list().iter().map(|node| self.schema(node)).collect()
    }

    fn map(&self, map: &'a Node) -> IndexMap<&'a str, &'a Schema<'a>> {
        let entries = map.map().iter();
        entries
            .map(|(key, node)| (key.as_str(), self.schema(node)))
            .collect()
    }

    fn additional(&self, value: &'a Node) -> Additional<'a> {
        match value.value {
            Value::Flag(false) => Additional::Forbidden,
            Value::Flag(true) => Additional::Any,
            _ => Additional::Typed(self.schema(value)),
        }
    }

    fn alternatives(&self, node: &'a Node) -> Vec<Alternatives<'a>> {
        let mut all = Vec::new();
        for keyword in ["oneOf", "anyOf"] {
            let Some(list) = node.get(keyword).filter(|list| !list.list().is_empty()) else {
                continue;
            };
            let is_tagged = node.has("discriminator");
            let listed = self.list(list);
            let mut members = listed.clone();
            members.retain(|member| !self.is_only_null(member.node));
            all.push(Alternatives {
                id: list.id(),
                is_exclusive: keyword == "oneOf" && !is_tagged,
                is_merged: members.len() == 1 && !is_tagged,
                listed,
                members,
            });
        }
        all
    }

    fn rust_type(&self, node: &'a Node) -> Option<RustType<'a>> {
        Some(RustType {
            krate: node.text("crate")?,
            path: at(node.at("path"), node.text("path")?),
            parameters: self.list(node.at("parameters")),
        })
    }

    fn is_only_null(&self, node: &'a Node) -> bool {
        let target = self.document.references.resolve(node);
        target.is_some_and(|target| target.text("type") == Some("null"))
    }

    fn discriminator(&self, node: &'a Node) -> Discriminator<'a> {
        let written = node.at("mapping");
        let is_whole = !written.is_faulty() && !written.map().values().any(Node::is_faulty);
        let mut mapping = Vec::new();
        for (tag, target) in written.map() {
            mapping.push(Mapping {
                tag,
                target: at(target, target.text.as_str()),
                schema: mapped_schema(self.document.root, &target.text).map(Node::id),
            });
        }
        Discriminator {
            id: node.id(),
            property: node.text("propertyName"),
            mapping: is_whole.then_some(mapping),
        }
    }
}

fn component_nodes<'a>(document: &'a Document<'a>) -> impl Iterator<Item = (&'a str, &'a Node)> {
    document.root.at("components").entries("schemas")
}

/// `value`, at the place of `node`.
fn at<T>(node: &Node, value: T) -> Keyword<T> {
    Keyword {
        value,
        span: node.span,
        key_span: node.key_span,
    }
}

fn endpoint(schema: &Node, keyword: &'static str) -> Option<Box<Endpoint>> {
    Some(Box::new(Endpoint {
        keyword,
        value: schema.number(keyword)?,
        is_exclusive: false,
        span: schema.at(keyword).span,
    }))
}

fn numeric(schema: &Node, keyword: &'static str, exclusive: &str) -> Option<Box<Endpoint>> {
    let mut endpoint = endpoint(schema, keyword)?;
    endpoint.is_exclusive = schema.is_set(exclusive);
    Some(endpoint)
}

fn counts(schema: &Node, min: &'static str, max: &'static str) -> Range {
    Range {
        min: endpoint(schema, min),
        max: endpoint(schema, max),
    }
}

fn names(list: &Node) -> Vec<Keyword<&str>> {
    let sound = list.list().iter().filter(|name| !name.is_faulty());
    sound.map(|name| at(name, name.text.as_str())).collect()
}

fn renames(map: &Node) -> IndexMap<&str, Keyword<&str>> {
    let sound = map.map().iter().filter(|(_, name)| !name.is_faulty());
    sound
        .map(|(value, name)| (value.as_str(), at(name, name.text.as_str())))
        .collect()
}

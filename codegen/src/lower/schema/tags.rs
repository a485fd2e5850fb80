//! Finds the property that tells the members of a union apart, and each member's values of it.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::typed::{Discriminator, Mapping, Schema};
use super::{Graph, View};
use crate::diagnostic::{Faults, Span};
use crate::ir::JsonType;
use crate::spec::files::name_in_reference;

pub struct Tagging<'a> {
    pub property: &'a str,
    /// The tags of each member. None is empty, and no tag is in two.
    pub tags: Vec<Vec<Tag>>,
    /// The name of each member's schema, where a discriminator lets that stand for one of its tags.
    pub aliases: Vec<Option<String>>,
}

pub struct Tag {
    pub value: Json,
    pub span: Span,
}

impl Tag {
    pub fn text(&self) -> String {
        match &self.value {
            Json::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
}

/// `None` if there is no tag, or if it cannot tell every member. Validity then decides.
pub fn find<'a>(
    graph: &Graph<'a>,
    union: &View<'a>,
    members: &[View<'a>],
    faults: &mut Faults,
) -> Option<Tagging<'a>> {
    let choice = union.choices.first()?;
    let discriminator = choice.discriminator.or_else(|| inherited(members));
    let mapping = match discriminator {
        // With a part of the mapping lost, a member's name might be sent in place of its tag.
        Some(discriminator) => discriminator.mapping.as_deref()?,
        None => &[],
    };
    let property = discriminator
        .and_then(|discriminator| discriminator.property)
        .or_else(|| implied(graph, members))?;
    let properties: Vec<_> = members
        .iter()
        .map(|member| graph.property(member, property))
        .collect();
    let mut tags = mapped(graph, mapping, members, &properties, faults);

    // A value that only one member allows is that member's too.
    let listed: Vec<_> = properties
        .iter()
        .map(|property| property.values().unwrap_or_default())
        .collect();
    let mut uses = HashMap::<&Json, usize>::new();
    for value in listed.iter().flatten() {
        *uses.entry(&value.json).or_default() += 1;
    }
    let mut taken: HashSet<_> = tags.iter().flatten().map(|tag| tag.value.clone()).collect();
    for (index, member) in members.iter().enumerate() {
        let own = &mut tags[index];
        let span = member.span();
        let name = referred_name(member).map(Json::from);
        let allows_name = match &name {
            Some(name) if properties[index].has_enum() => {
                listed[index].iter().any(|value| value.json == *name)
            }
            // Its tag may be the one that is mapped to nothing, and then its name must not be sent.
            _ if mapping.iter().any(|entry| entry.schema.is_none()) => false,
            // A member that is a union has its tags further in, and a number is never a name.
            _ => !member.is_union() && properties[index].may_be(JsonType::String),
        };
        if let Some(name) = name.filter(|_| own.is_empty() && allows_name)
            && taken.insert(name.clone())
        {
            own.push(Tag { value: name, span });
        }
        for value in &listed[index] {
            let is_scalar =
                matches!(value.json, Json::String(_) | Json::Bool(_)) || value.json.is_i64();
            if is_scalar && uses[&value.json] == 1 && taken.insert(value.json.clone()) {
                own.push(Tag {
                    value: value.json.clone(),
                    span,
                });
            }
        }
        if own.is_empty() || !member.is_union() && !member.is(JsonType::Object) {
            return None;
        }
    }

    let mut aliases = Vec::new();
    for (member, tag_schema) in members.iter().zip(&properties) {
        let has_named_tags =
            discriminator.is_some() && !member.is_union() && tag_schema.may_be(JsonType::String);
        let name = referred_name(member).filter(|_| has_named_tags);
        aliases.push(name.filter(|name| taken.insert(name.as_str().into())));
    }
    Some(Tagging {
        property,
        tags,
        aliases,
    })
}

/// The discriminator of a parent that every member extends.
fn inherited<'a>(members: &[View<'a>]) -> Option<&'a Discriminator<'a>> {
    let is_shared = |parent: &&Schema<'a>| {
        members
            .iter()
            .all(|member| member.own_schemas().any(|schema| schema.is(parent)))
    };
    let parents = members
        .first()?
        .own_schemas()
        .filter(|schema| schema.discriminator.is_some());
    parents
        .filter(is_shared)
        .find_map(|parent| parent.discriminator.as_ref())
}

/// A required property that each member fixes to a string of its own is a tag in all but name.
fn implied<'a>(graph: &Graph<'a>, members: &[View<'a>]) -> Option<&'a str> {
    let is_tag = |name: &&str| {
        let mut seen = HashSet::new();
        members.iter().all(|member| {
            member.requires(name)
                && graph
                    .property(member, name)
                    .fixed_text()
                    .is_some_and(|value| seen.insert(value))
        })
    };
    members.first()?.properties().into_keys().find(is_tag)
}

/// The tags that the discriminator's `mapping` gives to each member.
fn mapped<'a>(
    graph: &Graph<'a>,
    mapping: &[Mapping<'a>],
    members: &[View<'a>],
    properties: &[View<'a>],
    faults: &mut Faults,
) -> Vec<Vec<Tag>> {
    let mut positions = HashMap::new();
    for (index, member) in members.iter().enumerate() {
        let written = member.written();
        positions.insert(written.id(), index);
        if let Some(target) = graph.target(written) {
            positions.entry(target.id()).or_insert(index);
        }
    }
    let mut tags: Vec<Vec<Tag>> = members.iter().map(|_| Vec::new()).collect();
    for Mapping {
        tag,
        target,
        schema,
    } in mapping
    {
        let Some(schema) = schema else {
            if !members.iter().any(|member| member.incomplete) {
                let problem = format!("the tag `{tag}` maps to a schema that does not exist");
                let known = members
                    .iter()
                    .filter_map(|member| Some(member.written().reference.as_ref()?.text));
                faults
                    .misspelt(target.span, problem, target.value, known)
                    .slip("mappings to nothing");
            }
            continue;
        };
        // A value of a schema that is no member is kept whole, as any unknown variant is.
        let Some(index) = positions.get(schema).copied() else {
            continue;
        };
        let typed = match properties[index].json_type() {
            Some(JsonType::Integer | JsonType::Number) => tag.parse::<i64>().ok().map(Json::from),
            Some(JsonType::Boolean) => tag.parse::<bool>().ok().map(Json::from),
            _ => Some(Json::from(*tag)),
        };
        if let Some(value) = typed {
            tags[index].push(Tag {
                value,
                span: target.key_span,
            });
        }
    }
    tags
}

/// The key of the schema that a member is or refers to.
pub fn referred_name(member: &View<'_>) -> Option<String> {
    let written = member.written();
    match written.component {
        Some(key) => Some(key.to_owned()),
        None => name_in_reference(written.reference.as_ref()?.text),
    }
}

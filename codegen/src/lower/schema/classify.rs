//! Decides whether a value needs a model, and of which kind.

use super::typed::Schema;
use super::{Graph, MAX_CONTAINER_DEPTH, View};
use crate::ir::{JsonType, Shape};
use crate::spec::load::tree::NodeId;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Struct,
    Enum,
    Union,
    Id,
    Wrapper,
    Alias,
}

/// The model that a view needs.
pub struct Need {
    pub class: Class,
    /// Views with the same key share the model.
    pub key: Vec<NodeId>,
}

pub fn need<'a>(graph: &Graph<'a>, view: &View<'a>) -> Option<Need> {
    if is_chosen(graph, view) {
        return None;
    }
    let mut key = view.key();
    let class = if view.is_union() {
        let members = graph.members(view);
        // What stands around a union can rule members out, and it is then another type.
        if members.len() < view.choices[0].members.len() {
            key.extend(members.iter().map(|member| member.written().id()));
        }
        of_union(graph, &members)?
    } else if view.is_struct() {
        Class::Struct
    } else if !view.is(JsonType::String) {
        return None;
    } else if view.has_enum() {
        Class::Enum
    } else if string_shape(view) == Shape::Text {
        let is_named = |schema: &&Schema<'_>| schema.component.is_some() && schema.outline.has_type;
        key = vec![view.own_schemas().rfind(is_named)?.id()];
        Class::Id
    } else {
        return None;
    };
    Some(Need { class, key })
}

/// A list or map that contains itself needs a model.
pub fn wrapper<'a>(graph: &Graph<'a>, view: &View<'a>) -> Option<Need> {
    if is_chosen(graph, view) {
        return None;
    }
    let key = view.key();
    let mut inner = graph.entries(view);
    for _ in 0..MAX_CONTAINER_DEPTH {
        if inner.key().is_empty() || is_chosen(graph, &inner) || need(graph, &inner).is_some() {
            return None;
        }
        if inner.key() == key {
            return Some(Need {
                class: Class::Wrapper,
                key,
            });
        }
        inner = graph.entries(&inner);
    }
    None
}

/// Whether the user has put a type of their own in its place.
pub fn is_chosen(graph: &Graph<'_>, view: &View<'_>) -> bool {
    view.rust_type.is_some() || graph.formats.find(view).is_some()
}

pub fn string_shape(view: &View<'_>) -> Shape {
    match view.format() {
        Some("date-time") => Shape::Time,
        Some("date") => Shape::Date,
        _ => Shape::Text,
    }
}

/// Strings cannot be told apart, so a union of them is an enum if any lists values, and else a string.
fn of_union<'a>(graph: &Graph<'a>, members: &[View<'a>]) -> Option<Class> {
    let is_string = |member: &View<'a>| {
        !member.is_union() && !is_chosen(graph, member) && member.is(JsonType::String)
    };
    if !members.iter().all(is_string) {
        Some(Class::Union)
    } else if members.iter().any(View::has_enum) {
        Some(Class::Enum)
    } else {
        None
    }
}

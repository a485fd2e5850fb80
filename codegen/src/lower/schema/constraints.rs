//! Lowers the members of unions, with their subschemas, to constraints.
//!
//! It uses the schemas, since the Rust types accept more values for forward compatibility.

use std::collections::HashMap;

use super::classify::is_chosen;
use super::typed::{Additional, Schema};
use super::{Graph, View, bounds};
use crate::diagnostic::{Fault, Faults};
use crate::ir::{Constraint, Property, SchemaId, Subschema};
use crate::spec::load::tree::NodeId;

const MAX_SCHEMAS: usize = 100_000;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    node_ids: Vec<NodeId>,
    is_nullable: bool,
}

struct PendingSchema<'a> {
    view: View<'a>,
    is_nullable: bool,
}

#[derive(Default)]
pub struct UnionSchemas<'a> {
    ids: HashMap<Key, SchemaId>,
    pending: Vec<Option<PendingSchema<'a>>>,
}

impl<'a> UnionSchemas<'a> {
    /// Registers only the member's own schema, since the union's keywords apply to all members equally.
    pub fn register_member(&mut self, graph: &Graph<'a>, member: &View<'a>) -> SchemaId {
        self.register(graph, &[member.written()])
    }

    pub fn lower(mut self, graph: &Graph<'a>, faults: &mut Faults) -> Vec<Vec<Constraint>> {
        let mut lowered = Vec::new();
        while let Some(pending) = self.pending.get_mut(lowered.len()).and_then(Option::take) {
            if self.pending.len() > MAX_SCHEMAS {
                let message =
                    format!("the unions lead to more than the limit of {MAX_SCHEMAS} schemas");
                faults.push(Fault::limit(
                    pending.view.span(),
                    message,
                    "give them discriminators",
                ));
            }
            if faults.is_past_limit() {
                break;
            }
            let mut constraints = vec![Constraint::Nullable(pending.is_nullable)];
            constraints.extend(lower_scalar_keywords(graph, &pending.view));
            constraints.extend(self.lower_array_keywords(graph, &pending.view));
            constraints.extend(self.lower_object_keywords(graph, &pending.view));
            for schema in pending.view.schemas() {
                constraints.extend(self.lower_combinators(graph, schema));
            }
            lowered.push(constraints);
        }
        lowered
    }

    fn register_subschema(&mut self, graph: &Graph<'a>, schemas: &[&'a Schema<'a>]) -> Subschema {
        Subschema::Shared(self.register(graph, schemas))
    }

    /// Returns the id of the intersection of `schemas`, and queues it for lowering if it is new.
    fn register(&mut self, graph: &Graph<'a>, schemas: &[&'a Schema<'a>]) -> SchemaId {
        let view = graph.merge(schemas.iter().copied());
        let is_nullable = schemas.iter().all(|schema| graph.nulls(schema).valid);
        let constraining = view.schemas().filter(|schema| schema.outline.constrains);
        let mut node_ids: Vec<_> = constraining.map(Schema::id).collect();
        node_ids.sort_unstable();
        *self
            .ids
            .entry(Key {
                node_ids,
                is_nullable,
            })
            .or_insert_with(|| {
                self.pending.push(Some(PendingSchema { view, is_nullable }));
                self.pending.len() - 1
            })
    }

    fn lower_array_keywords(&mut self, graph: &Graph<'a>, view: &View<'a>) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        if view.schemas().any(|schema| schema.unique_items) {
            constraints.push(Constraint::UniqueItems);
        }
        let prefix_len = view
            .schemas()
            .filter_map(|schema| schema.prefix_items.as_ref().map(Vec::len))
            .max();
        let mut prefix = Vec::new();
        for index in 0..prefix_len.unwrap_or(0) {
            let get_item_schema = |schema: &'a Schema<'a>| {
                let prefix = schema.prefix_items.as_deref().unwrap_or_default();
                prefix.get(index).copied().or(schema.item_schema())
            };
            let schemas: Vec<_> = view.schemas().filter_map(get_item_schema).collect();
            prefix.push(self.register_subschema(graph, &schemas));
        }
        let items: Vec<_> = view.schemas().filter_map(Schema::item_schema).collect();
        let rest = self.register_optional(graph, &items);
        if rest.is_some() || !prefix.is_empty() {
            constraints.push(Constraint::Items { prefix, rest });
        }
        constraints
    }

    fn lower_object_keywords(&mut self, graph: &Graph<'a>, view: &View<'a>) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        let mut required = Vec::new();
        for name in view.required() {
            // A union is used in both directions, but a `readOnly` or `writeOnly` property appears in only one.
            let property = graph.property(view, name.value);
            let name = name.value.to_owned();
            if !property.is_read_only() && !property.is_write_only() && !required.contains(&name) {
                required.push(name);
            }
        }
        if !required.is_empty() {
            constraints.push(Constraint::Required(required));
        }
        for schema in view.schemas() {
            if matches!(schema.additional_properties, Some(Additional::Forbidden))
                && !schema.has_pattern_properties
            {
                let keys = schema.named_properties().map(|(key, _)| key.to_owned());
                constraints.push(Constraint::AllowedKeys(keys.collect()));
            }
        }

        let mut listed = Vec::new();
        for wire in view.properties().into_keys() {
            let get_property_schema =
                |schema: &'a Schema<'a>| schema.property(wire).or(get_additional_schema(schema));
            let schemas: Vec<_> = view.schemas().filter_map(get_property_schema).collect();
            listed.push(Property {
                wire: wire.to_owned(),
                schema: self.register_subschema(graph, &schemas),
            });
        }
        let additional = self.register_optional(
            graph,
            &Vec::from_iter(view.schemas().filter_map(get_additional_schema)),
        );
        if additional.is_some() || !listed.is_empty() {
            constraints.push(Constraint::Properties { listed, additional });
        }
        constraints
    }

    fn lower_combinators(&mut self, graph: &Graph<'a>, schema: &'a Schema<'a>) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for list in &schema.alternatives {
            // A parent is already merged into the members that extend it.
            let extends_parent = |member: &&'a Schema<'a>| {
                graph.merge([*member]).schemas().any(|part| part.is(schema))
            };
            if list.members.is_empty() || list.is_merged || list.members.iter().any(extends_parent)
            {
                continue;
            }
            let members = list.members.iter();
            let members = members
                .map(|member| self.register_subschema(graph, &[member]))
                .collect();
            if list.is_exclusive {
                constraints.push(Constraint::OneOf(members));
            } else {
                constraints.push(Constraint::AnyOf(members));
            }
        }
        if let Some(excluded) = schema.not {
            constraints.push(Constraint::Not(self.register_subschema(graph, &[excluded])));
        }
        if let Some(conditional) = &schema.conditional {
            constraints.push(Constraint::If {
                condition: self.register_subschema(graph, &[conditional.test]),
                then: self.register_subschema(graph, conditional.then.as_slice()),
                otherwise: self.register_subschema(graph, conditional.otherwise.as_slice()),
            });
        }
        constraints
    }

    fn register_optional(
        &mut self,
        graph: &Graph<'a>,
        schemas: &[&'a Schema<'a>],
    ) -> Option<Subschema> {
        (!schemas.is_empty()).then(|| self.register_subschema(graph, schemas))
    }
}

/// Returns `additionalProperties`, unless `patternProperties` makes its scope unknown.
fn get_additional_schema<'a>(schema: &Schema<'a>) -> Option<&'a Schema<'a>> {
    if schema.has_pattern_properties {
        return None;
    }
    schema.additional_schema()
}

fn lower_scalar_keywords(graph: &Graph<'_>, view: &View<'_>) -> Vec<Constraint> {
    let mut constraints: Vec<_> = view
        .stated_types()
        .into_iter()
        .map(Constraint::Type)
        .collect();
    if let Some(values) = view.values() {
        constraints.push(Constraint::Enum(
            values.into_iter().map(|value| value.json).collect(),
        ));
    }
    constraints.extend(bounds::limits(view).into_iter().map(Constraint::Limit));
    for schema in view.schemas() {
        if let Some(divisor) = schema.multiple_of.filter(|divisor| divisor.as_f64() > 0.0) {
            constraints.push(Constraint::MultipleOf(divisor));
        }
        if let Some(pattern) = schema.pattern {
            constraints.push(Constraint::Pattern(pattern.to_owned()));
        }
    }
    match view.format() {
        // A custom type decides which values it accepts, such as a time with no offset.
        _ if is_chosen(graph, view) => {}
        Some("date-time") => constraints.push(Constraint::DateTime),
        Some("date") => constraints.push(Constraint::Date),
        _ => {}
    }
    constraints
}

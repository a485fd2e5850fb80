//! Gathers a [`View`] by following `$ref` and `allOf` through the document.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::chosen::Formats;
use super::read::{Reader, Store};
use super::typed::{Alternatives, Schema};
use super::view::{Choice, Part, View};
use crate::ir::JsonType;
use crate::spec::check::Document;
use crate::spec::load::tree::{Node, NodeId};

pub const MAX_PARTS: usize = 256;

/// Past this many schemas within schemas, the search for null gives up.
const MAX_NULL_DEPTH: usize = 64;

/// What a schema says about null.
#[derive(Clone, Copy, Default)]
pub struct Nulls {
    /// It or one of its parts is nullable, even if another part is not.
    pub mentioned: bool,
    /// Null is valid for it. As elsewhere, `properties` or `items` imply a type.
    pub valid: bool,
}

pub struct Graph<'a> {
    pub document: &'a Document<'a>,
    pub(super) reader: Reader<'a>,
    pub(super) formats: Formats<'a>,
    nulls: RefCell<HashMap<NodeId, Nulls>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(
        document: &'a Document<'a>,
        store: &'a Store<'a>,
        formats: Formats<'a>,
    ) -> Self {
        Self {
            document,
            reader: Reader::new(document, store),
            formats,
            nulls: RefCell::default(),
        }
    }

    /// The view of the schema that is written at `node`. Without one, any value will do.
    pub fn view(&self, node: Option<&'a Node>) -> View<'a> {
        self.merge(node.map(|node| self.reader.schema(node)))
    }

    /// The view of a value for which all of `schemas` hold.
    pub fn merge(&self, schemas: impl IntoIterator<Item = &'a Schema<'a>>) -> View<'a> {
        let mut view = self.gather(schemas);
        view.choices = self.open_choices(&view);
        self.apply_rust_type(&mut view);
        view
    }

    /// The view of a property or an entry of `holder`.
    pub fn merge_inside(
        &self,
        holder: &View<'a>,
        schemas: impl IntoIterator<Item = &'a Schema<'a>>,
    ) -> View<'a> {
        View {
            is_case: holder.is_case,
            ..self.merge(schemas)
        }
    }

    pub fn property(&self, holder: &View<'a>, name: &str) -> View<'a> {
        let schemas = holder.schemas().filter_map(|schema| schema.property(name));
        self.merge_inside(holder, schemas)
    }

    pub fn items(&self, list: &View<'a>) -> View<'a> {
        self.merge_inside(list, list.schemas().filter_map(Schema::item_schema))
    }

    pub fn additional_properties(&self, object: &View<'a>) -> View<'a> {
        let schemas = object.schemas().filter_map(Schema::additional_schema);
        self.merge_inside(object, schemas)
    }

    /// The view of a list's items, or of an object's unnamed fields.
    pub fn entries(&self, view: &View<'a>) -> View<'a> {
        // Where entries have types by position or by key, only JSON holds them all.
        if view.has_prefix_items() || view.has_pattern_properties() {
            View::default()
        } else if view.is(JsonType::Array) {
            self.items(view)
        } else {
            self.additional_properties(view)
        }
    }

    /// The view of the JSON that any one of `fields` is, or holds if it is a string.
    pub fn content_of_any(&self, fields: &[View<'a>]) -> Option<View<'a>> {
        let mut members: Vec<&'a Schema<'a>> = Vec::new();
        for field in fields {
            let content = match field.content_schema() {
                Some(content) => content,
                None if field.content_media_type().is_some() => return Some(View::default()),
                None => field.written(),
            };
            let named = |schema| self.target(schema).unwrap_or(schema);
            if !members.iter().any(|known| named(known).is(named(content))) {
                members.push(content);
            }
        }
        if let [only] = members[..] {
            return Some(self.merge([only]));
        }
        let choice = Choice {
            // No list is written, so this stands for one. A field is the key of no other union.
            id: fields.first()?.written().id(),
            members,
            discriminator: None,
        };
        Some(View {
            choices: vec![choice],
            ..View::default()
        })
    }

    /// What the `$ref` in `schema` leads to.
    pub fn target(&self, schema: &Schema<'a>) -> Option<&'a Schema<'a>> {
        Some(self.reader.schema(schema.reference.as_ref()?.target?))
    }

    /// Each member of a union, merged with what the union itself says. Those that cannot be are left out.
    pub fn members(&self, union: &View<'a>) -> Vec<View<'a>> {
        let Some(choice) = union.choices.first() else {
            return Vec::new();
        };
        let mut members = Vec::new();
        for schema in &choice.members {
            let mut member = self.gather([*schema]);
            let own: HashSet<_> = member.schemas().map(Schema::id).collect();
            for part in &union.parts {
                if !own.contains(&part.schema.id()) {
                    member.parts.push(*part);
                    let outline = part.schema.outline;
                    member.is_case |= outline.is_structural || outline.has_type;
                }
            }
            member.is_case |= union.is_case;
            member.too_large |= member.parts.len() > MAX_PARTS;
            member.chosen.clone_from(&union.chosen);
            member.chosen.push(choice.id);
            member.choices = self.open_choices(&member);
            // A subtype is a parent only for another tag. For the same one it stands for itself.
            member
                .choices
                .retain(|inner| !is_inheritance(inner) || tag_of(inner) != tag_of(choice));
            self.apply_rust_type(&mut member);
            if !(member.is_case && member.admits_nothing()) {
                members.push(member);
            }
        }
        members
    }

    pub fn nulls(&self, schema: &'a Schema<'a>) -> Nulls {
        self.nulls_within(schema, 0)
    }

    fn gather(&self, schemas: impl IntoIterator<Item = &'a Schema<'a>>) -> View<'a> {
        let outermost = |schema| Part {
            schema,
            component: None,
        };
        let mut view = View::default();
        let mut seen = HashSet::new();
        let mut pending: Vec<_> = schemas.into_iter().map(outermost).collect();
        pending.reverse();
        while let Some(mut part) = pending.pop() {
            let schema = part.schema;
            if !seen.insert(schema.id()) {
                continue;
            }
            if view.parts.len() == MAX_PARTS {
                view.too_large = true;
                break;
            }
            if schema.component.is_some() {
                part.component = Some(schema.id());
            }
            view.parts.push(part);
            view.incomplete |= schema.outline.is_incomplete;
            pending.extend(schema.merged().rev().map(|schema| Part { schema, ..part }));
            pending.extend(self.target(schema).map(outermost));
        }
        view.own = view.parts.len();
        view
    }

    /// An `x-rust-type` stands for its own schema, and not for one that extends it.
    fn apply_rust_type(&self, view: &mut View<'a>) {
        let Some(holder) = view.own_schemas().find(|schema| schema.rust_type.is_some()) else {
            return;
        };
        let mut alone = self.gather([holder]);
        alone.choices = self.open_choices(&alone);
        let own_key = alone.key();
        if view.key().iter().all(|part| own_key.contains(part)) {
            view.rust_type = holder.rust_type.as_ref();
            view.choices.clear();
        }
    }

    fn open_choices(&self, view: &View<'a>) -> Vec<Choice<'a>> {
        // Listed numbers or booleans already say all that members could.
        let is_listed = view.has_enum()
            && matches!(
                view.json_type(),
                Some(JsonType::Integer | JsonType::Number | JsonType::Boolean)
            );
        let mut choices = Vec::new();
        if is_listed {
            return choices;
        }
        for schema in view.schemas() {
            for list in &schema.alternatives {
                choices.extend(self.listed_choice(view, schema, list));
            }
            choices.extend(self.inherited_choice(view, schema));
        }
        choices
    }

    /// A list is no choice once a member is among the parts, or if its members only add conditions.
    fn listed_choice(
        &self,
        view: &View<'a>,
        holder: &'a Schema<'a>,
        list: &Alternatives<'a>,
    ) -> Option<Choice<'a>> {
        let has_types = list.members.iter().any(|member| member.outline.is_shaping);
        if view.chosen.contains(&list.id) || !has_types {
            return None;
        }
        let parts: HashSet<_> = view.schemas().map(Schema::id).collect();
        for member in &list.members {
            let target = self.target(member).unwrap_or(member);
            if parts.contains(&member.id()) || parts.contains(&target.id()) {
                return None;
            }
        }
        // It may stand beside a reference to the union, but one that a member inherits is not ours.
        let beside = view
            .own_schemas()
            .find_map(|schema| schema.discriminator.as_ref());
        Some(Choice {
            id: list.id,
            members: list.members.clone(),
            discriminator: holder.discriminator.as_ref().or(beside),
        })
    }

    /// A parent stands for its subtypes, unless the view extends it, as each of them does.
    fn inherited_choice(&self, view: &View<'a>, parent: &'a Schema<'a>) -> Option<Choice<'a>> {
        let discriminator = parent.discriminator.as_ref()?;
        let subtypes = self.document.references.subtypes(parent.node);
        if subtypes.is_empty() || view.chosen.contains(&discriminator.id) {
            return None;
        }
        let parents_own: HashSet<_> = self.gather([parent]).schemas().map(Schema::id).collect();
        let extends_parent = |schema: &Schema<'_>| {
            !parents_own.contains(&schema.id())
                && (schema.outline.is_structural
                    || subtypes.iter().any(|subtype| subtype.id() == schema.id()))
        };
        if view.schemas().any(extends_parent) {
            return None;
        }
        let members: Vec<_> = subtypes
            .iter()
            .filter(|subtype| self.document.selection.keeps(subtype.span.owner))
            .map(|subtype| self.reader.schema(subtype))
            .collect();
        if members.is_empty() {
            return None;
        }
        Some(Choice {
            id: discriminator.id,
            members,
            discriminator: Some(discriminator),
        })
    }

    fn nulls_within(&self, schema: &'a Schema<'a>, depth: usize) -> Nulls {
        if schema.nullable {
            return Nulls {
                mentioned: true,
                valid: true,
            };
        }
        let id = schema.id();
        let known = self.nulls.borrow().get(&id).copied();
        if known.is_some() || depth == MAX_NULL_DEPTH {
            return known.unwrap_or_default();
        }
        // A schema that leads back to itself finds this.
        self.nulls.borrow_mut().insert(id, Nulls::default());

        let outline = schema.outline;
        let mut nulls = Nulls {
            mentioned: false,
            valid: !outline.has_type && !outline.has_format && !outline.is_structural,
        };
        for part in schema.all_of.iter().copied().chain(self.target(schema)) {
            let part = self.nulls_within(part, depth + 1);
            nulls.mentioned |= part.mentioned;
            nulls.valid &= part.valid;
        }
        for list in &schema.alternatives {
            let mut matches = 0;
            for member in &list.listed {
                let member = self.nulls_within(member, depth + 1);
                nulls.mentioned |= member.mentioned;
                matches += usize::from(member.valid);
            }
            nulls.valid &= matches == 1 || matches > 1 && !list.is_exclusive;
        }
        if let Some(excluded) = schema.not {
            nulls.valid &= !self.nulls_within(excluded, depth + 1).valid;
        }
        self.nulls.borrow_mut().insert(id, nulls);
        nulls
    }
}

fn is_inheritance(choice: &Choice<'_>) -> bool {
    choice
        .discriminator
        .is_some_and(|discriminator| discriminator.id == choice.id)
}

fn tag_of<'a>(choice: &Choice<'a>) -> Option<&'a str> {
    choice.discriminator?.property
}

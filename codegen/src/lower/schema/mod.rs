//! Gives every schema a [`Type`], and a named [`Model`] where Rust needs one.

mod bounds;
mod chosen;
mod classify;
mod consistency;
mod constraints;
mod derives;
mod enums;
mod graph;
mod read;
mod rust_path;
mod structs;
mod tags;
#[cfg(test)]
mod tests;
mod typed;
mod unions;
mod view;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

pub use bounds::limits;
pub use graph::Graph;
pub use read::Store;
pub use structs::Files;
pub use unions::type_label;
pub use view::View;

use super::prose::Prose;
use crate::diagnostic::{Fault, Faults, Span};
use crate::ir::{Additions, Constraint, Field, JsonType, Kind, Model, ModelId, Shape, Type};
use crate::spec::check::Document;
use crate::spec::files::component_name;
use crate::spec::load::tree::NodeId;
use crate::text::scope::{Case, Claim, Scope};
use chosen::Formats;
use classify::{Class, Need, need, string_shape, wrapper};
use constraints::UnionSchemas;
use derives::Derives;
use view::Part;

const MAX_MODELS: usize = 50_000;
const MAX_CONTAINER_DEPTH: usize = 16;
/// Unions that are merged with one another need a type for each combination of their members.
const MAX_COMBINATIONS: usize = 1_000;

/// The models that have been made so far, and the means to make more.
pub struct Schemas<'a> {
    pub graph: Graph<'a>,
    pub models: Vec<Model>,
    pub prose: Prose<'a>,
    pub faults: Faults,
    /// Whether some schema lacks a part through a fault that is already reported.
    pub any_incomplete: bool,
    /// The models of those schemas.
    pub incomplete: HashSet<ModelId>,
    additions: &'a Additions,
    derives: Derives,
    union_schemas: UnionSchemas<'a>,
    names: Scope<'static>,
    /// The Rust name of each schema under `components`.
    component_names: HashMap<NodeId, String>,
    by_key: HashMap<Vec<NodeId>, ModelId>,
    /// The name of each model, whether it is filled yet or not.
    model_names: Vec<String>,
    /// Models that have a name but no contents yet. Filling them later lets types refer to themselves.
    ///
    /// They join `models` in this order, which is that of their ids.
    unfilled: VecDeque<Unfilled<'a>>,
    /// How many types have come of combining others with each outermost choice.
    combinations: HashMap<NodeId, usize>,
}

struct Unfilled<'a> {
    class: Class,
    view: View<'a>,
}

impl<'a> Schemas<'a> {
    /// Starts with a model for every named schema that is selected, used or not.
    pub fn new(document: &'a Document<'a>, store: &'a Store<'a>, additions: &'a Additions) -> Self {
        let mut faults = Faults::default();
        let formats = Formats::read(document.extension("x-rust-formats"), additions, &mut faults);
        let derives =
            Derives::of_document(document.extension("x-rust-derives"), additions, &mut faults);
        let mut schemas = Self {
            graph: Graph::new(document, store, formats),
            models: Vec::new(),
            prose: Prose::default(),
            faults,
            additions,
            derives,
            any_incomplete: false,
            incomplete: HashSet::new(),
            union_schemas: UnionSchemas::default(),
            names: Scope::new(Case::Pascal, &[]),
            component_names: HashMap::new(),
            by_key: HashMap::new(),
            model_names: Vec::new(),
            unfilled: VecDeque::new(),
            combinations: HashMap::new(),
        };
        schemas.add_components();
        schemas
    }

    /// The type of a value. If it needs a model that has no name, `hint` names it.
    pub fn complete_type(&mut self, view: &View<'a>, hint: &str) -> Type {
        let ty = self.type_of(view, hint, 0);
        self.fill_models();
        ty
    }

    /// The fields of an object that is spread over several arguments and setters.
    pub fn complete_fields(
        &mut self,
        view: &View<'a>,
        hint: &str,
        files: &Files<'_>,
    ) -> Vec<Field> {
        self.check(view);
        let fields = structs::fields(self, view, hint, files);
        self.fill_models();
        fields
    }

    /// The struct or union under `components` that `view` is.
    pub fn named_model(&self, view: &View<'a>) -> Option<ModelId> {
        let need = need(&self.graph, view)
            .filter(|need| matches!(need.class, Class::Struct | Class::Union))?;
        let id = *self.by_key.get(&need.key)?;
        self.models[id].schema_name.is_some().then_some(id)
    }

    pub fn is_past_limit(&self) -> bool {
        self.faults.is_past_limit() || self.prose.is_past_limit()
    }

    /// Lowers the schemas that the unions have registered.
    pub fn lower_union_schemas(&mut self) -> Vec<Vec<Constraint>> {
        std::mem::take(&mut self.union_schemas).lower(&self.graph, &mut self.faults)
    }

    /// Gives the models the traits that were asked for.
    pub fn finish_derives(&mut self) {
        std::mem::take(&mut self.derives).grant(&mut self.models, &mut self.faults);
    }

    fn add_components(&mut self) {
        let components = self.graph.reader.components();
        let mut claims = Vec::new();
        for (key, schema) in &components {
            let text = schema.rust_name.unwrap_or(component_name(key));
            claims.push(Claim::new(text, key, schema.node.key_span));
        }
        let names = self
            .names
            .assign(&claims, "`x-rust-name`", &mut self.faults);
        let ids = components.values().map(|schema| schema.id());
        self.component_names = ids.zip(names).collect();

        let mut views = Vec::new();
        for schema in components.into_values() {
            let view = self.graph.merge([schema]);
            if view.too_large {
                self.check(&view);
                return;
            }
            views.push(view);
        }
        // Of schemas that are the same type, the one that the others refer to defines it.
        views.sort_by_key(|view| view.parts.len());
        for view in views {
            let name = self.component_names[&view.written().id()].clone();
            let mut class = Class::Alias;
            if let Some(need) = need(&self.graph, &view).or_else(|| wrapper(&self.graph, &view))
                && !self.by_key.contains_key(&need.key)
            {
                class = need.class;
                derives::of_schema(self, &view, Some(self.model_names.len()));
                self.by_key.insert(need.key, self.model_names.len());
            }
            self.add_model(name, class, view);
        }
        self.fill_models();
    }

    fn check(&mut self, view: &View<'a>) {
        self.any_incomplete |= view.incomplete;
        if !self.is_past_limit() {
            consistency::check(view, &mut self.faults);
        }
    }

    fn type_of(&mut self, view: &View<'a>, hint: &str, depth: usize) -> Type {
        self.check(view);
        if self.is_past_limit() {
            return Type::plain(Shape::Any);
        }
        let shape = self.shape_of(view, hint, depth);
        let nulls: Vec<_> = view
            .own_schemas()
            .map(|schema| self.graph.nulls(schema))
            .collect();
        let has_null =
            nulls.iter().any(|nulls| nulls.mentioned) || nulls.iter().all(|nulls| nulls.valid);
        let ty = Type {
            nullable: has_null && shape != Shape::Any,
            bounds: bounds::limits(view),
            unchecked: bounds::unchecked(view, &shape),
            shape,
        };
        derives::of_schema(self, view, ty.model_within());
        ty
    }

    fn shape_of(&mut self, view: &View<'a>, hint: &str, depth: usize) -> Shape {
        if let Some(shape) = chosen::shape(self, view, hint, depth) {
            return shape;
        }
        if let Some(need) = need(&self.graph, view) {
            return self.model_for(need, view, hint);
        }
        match self.by_key.get(&view.key()) {
            Some(id) if view.is(JsonType::Array) || view.is(JsonType::Object) => Shape::Model(*id),
            _ => self.plain_shape(view, hint, depth),
        }
    }

    fn model_for(&mut self, need: Need, view: &View<'a>, hint: &str) -> Shape {
        if let Some(id) = self.by_key.get(&need.key) {
            return Shape::Model(*id);
        }
        self.count_model(view);
        let name = match view.rust_name().filter(|name| names_a_type(name)) {
            Some(name) => {
                if self.names.has(name) {
                    let problem = format!("another type is already called `{name}`");
                    self.faults
                        .add(view.span(), problem, "rename one with `x-rust-name`")
                        .slip("names that collide");
                }
                self.names.invent(name, None)
            }
            None => self.names.invent(hint, Some("inline")),
        };
        self.by_key.insert(need.key, self.model_names.len());
        Shape::Model(self.add_model(name, need.class, view.clone()))
    }

    fn count_model(&mut self, view: &View<'a>) {
        if self.model_names.len() >= MAX_MODELS {
            let problem = format!("the spec needs more than the limit of {MAX_MODELS} types");
            self.faults.push(Fault::limit(
                view.span(),
                problem,
                "leave out what you do not need",
            ));
        }
        let [outermost, _, ..] = view.chosen[..] else {
            return;
        };
        let count = self.combinations.entry(outermost).or_default();
        *count += 1;
        if *count > MAX_COMBINATIONS {
            let problem = format!(
                "the unions that meet here have more than the limit of {MAX_COMBINATIONS} combinations"
            );
            let help = "move each `oneOf` or `anyOf` into a property of its own";
            self.faults.push(Fault::limit(view.span(), problem, help));
        }
    }

    fn add_model(&mut self, name: String, class: Class, view: View<'a>) -> ModelId {
        let id = self.model_names.len();
        self.model_names.push(name);
        if view.incomplete {
            self.incomplete.insert(id);
        }
        self.unfilled.push_back(Unfilled { class, view });
        id
    }

    fn fill_models(&mut self) {
        while let Some(Unfilled { class, view }) = self.unfilled.pop_front() {
            let name = self.model_names[self.models.len()].clone();
            let written = view.written();
            let schema_name = written.component.filter(|_| view.chosen.is_empty());
            let model = Model {
                schema_name: schema_name.map(str::to_owned),
                docs: self.prose.describe(&view),
                deprecated: schema_name.is_some() && written.deprecated,
                span: view.span(),
                kind: self.kind_of(class, &view, &name),
                sent: false,
                sent_whole: false,
                needs_default: false,
                derives: BTreeSet::new(),
                name,
            };
            self.models.push(model);
        }
    }

    fn kind_of(&mut self, class: Class, view: &View<'a>, name: &str) -> Kind {
        self.check(view);
        if self.is_past_limit() {
            return Kind::Alias(Type::plain(Shape::Any));
        }
        match class {
            Class::Struct => Kind::Struct {
                fields: structs::fields(self, view, name, &Files::new()),
                extra: self.entry_type(view, name, 0),
            },
            Class::Enum => Kind::Enum(enums::values(self, view)),
            Class::Union => unions::union(self, view, name),
            Class::Id => Kind::Id,
            Class::Wrapper => Kind::Wrapper(Type::plain(self.plain_shape(view, name, 0))),
            Class::Alias => Kind::Alias(self.type_of(view, &format!("{name}Value"), 0).not_null()),
        }
    }

    fn plain_shape(&mut self, view: &View<'a>, hint: &str, depth: usize) -> Shape {
        // The only unions that need no model are of plain strings, or of nothing.
        if view.is_union() {
            let is_empty = self.graph.members(view).is_empty();
            return if is_empty { Shape::Any } else { Shape::Text };
        }
        match view.json_type() {
            Some(JsonType::String) => string_shape(view),
            Some(JsonType::Boolean) => Shape::Boolean,
            Some(JsonType::Number) if view.format() == Some("decimal") => Shape::Decimal,
            Some(JsonType::Number) => Shape::Number,
            Some(JsonType::Integer) => Shape::Integer(bounds::integer_type(view)),
            Some(JsonType::Array) => Shape::List(Box::new(self.entry_type(view, hint, depth))),
            Some(JsonType::Object) => {
                consistency::check_required(view, &mut self.faults);
                Shape::Map(Box::new(self.entry_type(view, hint, depth)))
            }
            Some(JsonType::Null) | None => Shape::Any,
        }
    }

    /// The type of a list's items, or of an object's unnamed fields.
    fn entry_type(&mut self, view: &View<'a>, hint: &str, depth: usize) -> Type {
        if depth == MAX_CONTAINER_DEPTH {
            self.faults.push(too_deep(view.span()));
            return Type::plain(Shape::Any);
        }
        let is_list = view.is(JsonType::Array);
        let states_entries = |part: &&Part<'_>| {
            if is_list {
                part.schema.items.is_some()
            } else {
                part.schema.additional_properties.is_some()
            }
        };
        let mut name = match view.parts.iter().find(states_entries) {
            Some(part) => self.owner_name(part, hint),
            None => String::new(),
        };
        name += if is_list { "Item" } else { "Value" };
        let entry = self.graph.entries(view);
        self.type_of(&entry, &name, depth + 1)
    }

    /// A type that is written inside a named schema is called after that one, whoever inherits it.
    fn owner_name(&self, part: &Part<'_>, otherwise: &str) -> String {
        let named = part.component.and_then(|id| self.component_names.get(&id));
        named.map_or(otherwise, String::as_str).to_owned()
    }
}

fn too_deep(span: Span) -> Fault {
    let problem = format!(
        "lists and maps are nested more deeply than the limit of {MAX_CONTAINER_DEPTH} levels"
    );
    Fault::limit(
        span,
        problem,
        "if the schema contains itself, give it a name under `components`",
    )
}

/// On a property, `x-rust-name` can mean the field or its inline type. Its case says which.
fn names_a_type(rust_name: &str) -> bool {
    rust_name.starts_with(|c: char| c.is_ascii_uppercase())
}

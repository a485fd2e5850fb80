//! Derives the constraints that a request must satisfy from the bounds of its types.

use std::collections::BTreeSet;

use crate::emit::models::mapping::MappedApi;
use crate::emit::source::{Bug, Source};
use crate::ir::{
    Constraint, Field, JsonType, Kind, Member, ModelId, Property, Shape, Subschema, Type, Variant,
};

pub struct Checks<'a> {
    pub api: &'a MappedApi<'a>,
    /// For each model, whether it has a constraint at any depth.
    is_constrained: Vec<bool>,
}

impl<'a> Checks<'a> {
    pub fn new(api: &'a MappedApi<'a>) -> Self {
        let mut checks = Self {
            api,
            is_constrained: vec![false; api.models.len()],
        };
        let mut parents = vec![Vec::new(); api.models.len()];
        let mut pending = Vec::new();
        for id in (0..api.models.len()).filter(|id| api.models[*id].sent) {
            for child in checks.list_child_models(id) {
                parents[child].push(id);
            }
            if !checks.build_model_constraints(id).is_empty() {
                pending.push(id);
            }
        }
        while let Some(id) = pending.pop() {
            if !checks.is_constrained[id] {
                checks.is_constrained[id] = true;
                pending.extend(&parents[id]);
            }
        }
        checks
    }

    pub fn build_constraints(&self, ty: &Type) -> Vec<Constraint> {
        let mut constraints = Vec::from_iter(ty.bounds.iter().copied().map(Constraint::Limit));
        constraints.extend(match &ty.shape {
            Shape::Time | Shape::Date => Some(Constraint::FourDigitYear),
            Shape::List(item) => self.build_subschema(item).map(|rest| Constraint::Items {
                prefix: Vec::new(),
                rest: Some(rest),
            }),
            Shape::Map(entry) => self.build_properties(&[], entry),
            Shape::Model(id) if self.is_constrained[*id] => {
                Some(Constraint::Ref(Subschema::ModelBounds(*id)))
            }
            _ => None,
        });
        constraints
    }

    /// Emits the crate's constraint tables, omitting the models that no parameter contains.
    pub fn emit_file(&self) -> Result<Option<Source>, Bug> {
        let inputs = self.api.operations.iter().flat_map(|it| &it.inputs);
        let mut pending = Vec::from_iter(inputs.filter_map(|input| input.ty.model_within()));
        let mut reachable = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if self.is_constrained[id] && reachable.insert(id) {
                pending.extend(self.list_child_models(id));
            }
        }
        let model_bounds = reachable
            .into_iter()
            .map(|id| (id, self.build_model_constraints(id)));
        self.api
            .constraints
            .emit_file(&Vec::from_iter(model_bounds))
    }

    fn list_child_models(&self, id: ModelId) -> Vec<ModelId> {
        let model = &self.api.models[id];
        if matches!(model.kind, Kind::Alias(_)) {
            return Vec::new();
        }
        let types = model.parts().into_iter();
        types.filter_map(Type::model_within).collect()
    }

    fn build_subschema(&self, ty: &Type) -> Option<Subschema> {
        let constraints = self.build_constraints(ty);
        (!constraints.is_empty()).then_some(Subschema::Inline(constraints))
    }

    fn build_model_constraints(&self, id: ModelId) -> Vec<Constraint> {
        match &self.api.models[id].kind {
            Kind::Struct { fields, extra } => Vec::from_iter(self.build_properties(fields, extra)),
            Kind::Union {
                tag: Some(key),
                variants,
            } => {
                let build_variant = |variant: &Variant| {
                    Some(Constraint::Tagged {
                        key: key.clone(),
                        tag: variant.tag.clone()?,
                        then: self.build_subschema(&variant.ty)?,
                    })
                };
                variants.iter().filter_map(build_variant).collect()
            }
            Kind::Union {
                tag: None,
                variants,
            } => self.build_untagged_constraints(variants),
            Kind::Wrapper(ty) => self.build_constraints(ty),
            _ => Vec::new(),
        }
    }

    fn build_properties(&self, fields: &[Field], extra: &Type) -> Option<Constraint> {
        let additional = self.build_subschema(extra);
        let mut listed = Vec::new();
        for field in fields {
            let constraints = self.build_constraints(&field.ty);
            // An unlisted field would get the constraints of the additional properties.
            if !constraints.is_empty() || additional.is_some() {
                listed.push(Property {
                    wire: field.wire.clone(),
                    schema: Subschema::Inline(constraints),
                });
            }
        }
        let is_needed = !listed.is_empty() || additional.is_some();
        is_needed.then_some(Constraint::Properties { listed, additional })
    }

    fn build_untagged_constraints(&self, variants: &[Variant]) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        let mut members = Vec::new();
        for variant in variants {
            for (index, ty) in variant.members.iter().enumerate() {
                let bounds = self.restrict_to_json_type(ty, self.build_constraints(ty));
                match variant.schema_ids.get(index) {
                    Some(id) => members.push(Member {
                        schema: Subschema::Shared(*id),
                        bounds,
                    }),
                    // No other member has this JSON type.
                    None => constraints.extend(bounds),
                }
            }
        }
        if members.iter().any(|member| !member.bounds.is_empty()) {
            constraints.push(Constraint::BestMatch(members));
        }
        constraints
    }

    /// Guards a member's constraints by the JSON type of `ty`, since a count of entries applies to both arrays and objects.
    fn restrict_to_json_type(&self, ty: &Type, constraints: Vec<Constraint>) -> Vec<Constraint> {
        let json_type = match &ty.shape {
            _ if constraints.is_empty() => return constraints,
            Shape::List(_) => JsonType::Array,
            Shape::Map(_) => JsonType::Object,
            Shape::Model(id) => match &self.api.models[*id].kind {
                Kind::Struct { .. } => JsonType::Object,
                Kind::Wrapper(inner) => return self.restrict_to_json_type(inner, constraints),
                _ => return constraints,
            },
            _ => return constraints,
        };
        vec![Constraint::If {
            condition: Subschema::Inline(vec![Constraint::Type(json_type)]),
            then: Subschema::Inline(constraints),
            otherwise: Subschema::Inline(Vec::new()),
        }]
    }
}

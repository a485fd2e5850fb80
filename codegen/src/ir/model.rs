//! The types that have a name in the crate.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Api, Derive, SchemaId, Shape, Type};
use crate::diagnostic::Span;

/// An index into [`Api::models`](super::Api::models).
pub type ModelId = usize;

pub struct Model {
    pub name: String,
    /// Its key under `components/schemas`, unless it is written inline.
    pub schema_name: Option<String>,
    pub docs: String,
    pub deprecated: bool,
    pub span: Span,
    pub kind: Kind,
    /// Whether it can be part of a request.
    pub sent: bool,
    /// Whether it is a body that a twin method takes. Unlike `sent`, that does not change its fields' types.
    pub sent_whole: bool,
    /// Whether some struct cannot have a default unless this does.
    pub needs_default: bool,
    pub derives: BTreeSet<Derive>,
}

pub enum Kind {
    Struct {
        fields: Vec<Field>,
        /// The type of the fields that the spec does not name.
        extra: Type,
    },
    Enum(Vec<EnumValue>),
    Union {
        /// The property that names the variant.
        tag: Option<String>,
        variants: Vec<Variant>,
    },
    /// A named string, which is a type of its own.
    Id,
    Alias(Type),
    /// A list or map that contains itself, which an alias cannot.
    Wrapper(Type),
}

impl Model {
    /// Whether callers make values of it to send.
    pub fn is_input(&self) -> bool {
        self.sent || self.sent_whole
    }

    pub fn fields(&self) -> &[Field] {
        match &self.kind {
            Kind::Struct { fields, .. } => fields,
            _ => &[],
        }
    }

    /// The types that it holds directly.
    pub fn parts(&self) -> Vec<&Type> {
        match &self.kind {
            Kind::Struct { fields, extra } => {
                let mut parts: Vec<_> = fields.iter().map(|field| &field.ty).collect();
                parts.push(extra);
                parts
            }
            Kind::Union { variants, .. } => variants.iter().map(|variant| &variant.ty).collect(),
            Kind::Alias(ty) | Kind::Wrapper(ty) => vec![ty],
            Kind::Enum(_) | Kind::Id => Vec::new(),
        }
    }
}

impl Api {
    /// The type of every value that the crate names, and of the entries of each. Some come twice.
    pub fn types(&self) -> Vec<&Type> {
        let mut types: Vec<_> = self.models.iter().flat_map(Model::parts).collect();
        types.extend(self.errors.bodies.iter().map(|body| &body.ty));
        types.extend(self.errors.detail.iter().map(|detail| &detail.ty));
        for operation in &self.operations {
            types.extend(operation.inputs.iter().map(|input| &input.ty));
            types.extend(operation.payloads().into_iter().flatten());
            types.extend(operation.events().map(|events| &events.content.ty));
            types.extend(operation.paging.iter().map(|paging| &paging.item));
        }
        let mut index = 0;
        while let Some(ty) = types.get(index) {
            match &ty.shape {
                Shape::List(entry) | Shape::Map(entry) => types.push(entry),
                Shape::Chosen(chosen) => types.extend(chosen.parameters()),
                _ => {}
            }
            index += 1;
        }
        types
    }
}

/// For each model, whether it holds a value of a shape that `is_sought`, at any depth.
pub fn models_holding(models: &[Model], is_sought: impl Fn(&Shape) -> bool) -> Vec<bool> {
    let mut holders = vec![Vec::new(); models.len()];
    let mut found = Vec::new();
    for (id, model) in models.iter().enumerate() {
        for part in model.parts() {
            match part.innermost() {
                Shape::Model(inner) => holders[*inner].push(id),
                shape if is_sought(shape) => found.push(id),
                _ => {}
            }
        }
    }
    let mut holds = vec![false; models.len()];
    while let Some(id) = found.pop() {
        if !std::mem::replace(&mut holds[id], true) {
            found.extend(&holders[id]);
        }
    }
    holds
}

pub struct Field {
    pub name: String,
    pub wire: String,
    pub docs: String,
    pub deprecated: bool,
    pub ty: Type,
    /// Whether the spec lists it under `required`. `presence` says what the crate makes of that.
    pub required: bool,
    pub presence: Presence,
    pub read_only: bool,
    pub write_only: bool,
    pub example: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Required,
    /// Required, with one possible string.
    Fixed(String),
    Optional,
    /// Absent, null and set are all distinct.
    Patch,
    /// Absent or null reads as the empty value.
    OrEmpty,
}

pub struct EnumValue {
    pub name: String,
    pub wire: String,
    pub docs: String,
    pub deprecated: bool,
    /// The `enum` or `const` key that lists it.
    pub keyword_span: Span,
}

pub struct Variant {
    pub name: String,
    /// The tag's value, if the union has a tag: a string, an integer or a boolean.
    pub tag: Option<Value>,
    /// Another tag that is read as this variant and never sent: the name of its schema.
    pub alias: Option<String>,
    pub ty: Type,
    /// A value is valid for the variant if it satisfies one of these. Empty if the tag always decides.
    pub schema_ids: Vec<SchemaId>,
    /// Without a tag, `ty` with the bounds of each member that it stands for, in the order of `schema_ids`.
    pub members: Vec<Type>,
}

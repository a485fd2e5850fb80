//! Finds the fields and variants that need a `Box`, since they lead back to their own type.

use std::collections::{HashMap, HashSet};

use super::amend::{argument_of, fields_in_order};
use super::progenitor::Written;
use crate::emit::source::Bug;
use crate::ir::{Api, Edge, Kind, ModelId, Shape, Slot, closing_slots};

pub struct Boxes(HashSet<Slot>);

impl Boxes {
    /// progenitor has broken the cycles among structs. It cannot see those that pass through a union.
    pub fn new(api: &Api, written: &HashMap<ModelId, Written>) -> Result<Self, Bug> {
        let mut boxed = HashSet::new();
        for (holder, item) in written.iter().filter(|(_, item)| item.may_have_box()) {
            let item = item.parse()?;
            let fields = fields_in_order(&item, &api.models[*holder])?;
            for (index, field) in fields.iter().enumerate() {
                let inner = argument_of(&field.ty, "Option").unwrap_or(&field.ty);
                if argument_of(inner, "Box").is_some() {
                    boxed.insert(Slot {
                        holder: *holder,
                        index,
                    });
                }
            }
        }
        let held = |holder: ModelId| {
            let model = &api.models[holder];
            let types = match &model.kind {
                Kind::Struct { fields, .. } => fields.iter().map(|field| &field.ty).collect(),
                Kind::Union { .. } => model.parts(),
                _ => Vec::new(),
            };
            let mut edges = Vec::new();
            for (index, ty) in types.into_iter().enumerate() {
                if let Shape::Model(target) = ty.shape
                    && !boxed.contains(&Slot { holder, index })
                {
                    edges.push(Edge { index, target });
                }
            }
            edges
        };
        let closing = closing_slots(api.models.len(), held);
        boxed.extend(closing);
        Ok(Self(boxed))
    }

    pub fn holds(&self, holder: ModelId, index: usize) -> bool {
        self.0.contains(&Slot { holder, index })
    }
}

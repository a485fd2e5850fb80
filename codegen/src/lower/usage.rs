//! Adjusts models to how they are used, which is known only once all operations are.

use serde_json::Value as Json;

use crate::diagnostic::Faults;
use crate::ir::{
    ChosenBy, Edge, Field, Kind, Model, ModelId, Operation, Presence, Shape, Type, closing_slots,
};

pub fn adjust(models: &mut [Model], operations: &[Operation]) {
    let inputs = operations.iter().flat_map(|operation| &operation.inputs);
    let mut pending: Vec<ModelId> = inputs.flat_map(|input| models_within(&input.ty)).collect();
    while let Some(id) = pending.pop() {
        if !models[id].sent {
            models[id].sent = true;
            pending.extend(models[id].parts().into_iter().flat_map(models_within));
        }
    }

    let mut is_patch = vec![false; models.len()];
    for operation in operations {
        if let Some(id) = operation.body.as_ref().and_then(|body| body.model) {
            models[id].sent_whole = true;
            is_patch[id] |= operation.method == "PATCH";
        }
    }

    for (model, is_patch) in models.iter_mut().zip(is_patch) {
        if let Kind::Struct { fields, .. } = &mut model.kind {
            for field in fields {
                field.presence = presence(field, model.sent, is_patch);
            }
        }
    }
    // A struct that must contain itself could have no value, and no default.
    for slot in closing_slots(models.len(), |id| required_models(&models[id])) {
        if let Kind::Struct { fields, .. } = &mut models[slot.holder].kind {
            fields[slot.index].presence = Presence::Optional;
        }
    }
    for id in 0..models.len() {
        for edge in required_models(&models[id]) {
            models[edge.target].needs_default = true;
        }
    }
}

/// The model that `ty` holds, or those that are the parameters of a chosen type.
fn models_within(ty: &Type) -> Vec<ModelId> {
    if let Shape::Chosen(chosen) = ty.innermost()
        && let ChosenBy::Crate { parameters, .. } = &chosen.by
    {
        return parameters.iter().flat_map(models_within).collect();
    }
    Vec::from_iter(ty.model_within())
}

/// The fields that always hold a model.
fn required_models(model: &Model) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (index, field) in model.fields().iter().enumerate() {
        if let Shape::Model(target) = field.ty.shape
            && field.presence == Presence::Required
            && !field.ty.nullable
        {
            edges.push(Edge { index, target });
        }
    }
    edges
}

/// In a patch, an empty value clears what absence leaves as it is, so one cannot stand for the other.
fn presence(field: &Field, sent: bool, is_patch: bool) -> Presence {
    if field.required {
        let travels_one_way = field.write_only || field.read_only && sent;
        return if travels_one_way {
            Presence::Optional
        } else {
            field.presence.clone()
        };
    }
    if sent && field.ty.nullable && !field.read_only {
        Presence::Patch
    } else if !sent && !is_patch && !field.ty.nullable && has_empty_default(&field.ty) {
        Presence::OrEmpty
    } else {
        Presence::Optional
    }
}

fn has_empty_default(ty: &Type) -> bool {
    match (&ty.shape, &ty.unchecked.default) {
        (Shape::Text, Some(Json::String(text))) => text.is_empty(),
        (Shape::List(_), Some(Json::Array(items))) => items.is_empty(),
        (Shape::Map(_), Some(Json::Object(entries))) => entries.is_empty(),
        _ => false,
    }
}

/// A union that is its own member, with no object or list between, would never finish decoding.
pub fn refuse_endless_unions(models: &[Model], faults: &mut Faults) {
    let mut waiting_for = vec![0_usize; models.len()];
    let mut holders = vec![Vec::new(); models.len()];
    for (id, model) in models.iter().enumerate() {
        let Kind::Union { variants, .. } = &model.kind else {
            continue;
        };
        for variant in variants {
            if let Shape::Model(member) = variant.ty.shape {
                waiting_for[id] += 1;
                holders[member].push(id);
            }
        }
    }
    let mut finite: Vec<_> = (0..models.len())
        .filter(|id| waiting_for[*id] == 0)
        .collect();
    while let Some(id) = finite.pop() {
        for holder in &holders[id] {
            waiting_for[*holder] -= 1;
            if waiting_for[*holder] == 0 {
                finite.push(*holder);
            }
        }
    }
    for (model, waiting) in models.iter().zip(waiting_for) {
        if waiting > 0 {
            let problem = format!(
                "the union `{}` leads to a union that is its own member",
                model.name
            );
            faults.add(
                model.span,
                problem,
                "list the real alternatives in one union",
            );
        }
    }
}

//! Finds where models lead back to themselves.

use super::ModelId;

/// A field or a variant of a model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    pub holder: ModelId,
    pub index: usize,
}

/// A model's field or variant with this index holds the model `target`.
pub struct Edge {
    pub index: usize,
    pub target: ModelId,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    OnPath,
    Done,
}

struct Step {
    holder: ModelId,
    edges: std::vec::IntoIter<Edge>,
}

/// Slots without which no cycle is left, found by a depth-first search in the order of the models.
pub fn closing_slots(model_count: usize, edges_of: impl Fn(ModelId) -> Vec<Edge>) -> Vec<Slot> {
    let mut closing = Vec::new();
    let mut states = vec![State::Unseen; model_count];
    for start in 0..model_count {
        let mut path: Vec<Step> = Vec::new();
        let mut next = Some(start);
        loop {
            if let Some(holder) = next.take()
                && states[holder] == State::Unseen
            {
                states[holder] = State::OnPath;
                path.push(Step {
                    holder,
                    edges: edges_of(holder).into_iter(),
                });
            }
            let Some(Step { holder, edges }) = path.last_mut() else {
                break;
            };
            match edges.next() {
                Some(edge) if states[edge.target] == State::OnPath => {
                    closing.push(Slot {
                        holder: *holder,
                        index: edge.index,
                    });
                }
                Some(edge) => next = Some(edge.target),
                None => {
                    states[*holder] = State::Done;
                    path.pop();
                }
            }
        }
    }
    closing
}

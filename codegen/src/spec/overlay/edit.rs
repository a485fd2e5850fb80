//! Changes the tree as an action says.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::query::{Place, Step};
use crate::diagnostic::{Fault, Span};
use crate::spec::load::budget::Budget;
use crate::spec::load::tree::{Map, Node, Value};
use crate::spec::walk::Outcome;

/// What happens where an update has another kind of value under a key than the spec has.
#[derive(Clone, Copy, PartialEq)]
pub enum Mismatch {
    /// Overlay 1.0 leaves it open, and its tools do this.
    Replace,
    Refuse,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Map,
    List,
    Scalar,
}

impl Kind {
    fn of(node: &Node) -> Self {
        match node.value {
            Value::Map(_) => Self::Map,
            Value::List(_) => Self::List,
            _ => Self::Scalar,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Map => "a map",
            Self::List => "a list",
            Self::Scalar => "a single value",
        }
    }
}

/// The tree has the positions, and JSONPath runs on its twin in JSON. Each edit goes to both, so
/// that an action costs what it touches and not the whole document.
pub struct Editor<'a> {
    tree: &'a mut Node,
    json: Json,
    mismatch: Mismatch,
    copies: &'a mut Budget,
}

impl<'a> Editor<'a> {
    pub fn new(tree: &'a mut Node, mismatch: Mismatch, copies: &'a mut Budget) -> Self {
        Self {
            json: tree.to_json(),
            tree,
            mismatch,
            copies,
        }
    }

    pub fn json(&self) -> &Json {
        &self.json
    }

    pub fn copy_of(&mut self, place: &Place, cause: Span) -> Result<Node, Box<Fault>> {
        let found = descend(self.tree, &mut self.json, place);
        let node = found.map_or(Node::absent(), |(node, _)| node);
        self.copies.copy(node, 0, cause)
    }

    pub fn remove(&mut self, places: Vec<Place>, target: &Node) -> Outcome {
        let mut by_parent = BTreeMap::<Place, BTreeSet<Step>>::new();
        for mut place in places {
            let Some(last) = place.pop() else {
                let problem = "the whole document cannot be removed";
                return Err(Fault::new(target.span, problem, "select a part of it").into());
            };
            by_parent.entry(place).or_default().insert(last);
        }
        // Inner ones go first, while the indexes that lead to them still hold.
        for (parent, steps) in by_parent.iter().rev() {
            let Some((node, json)) = descend(self.tree, &mut self.json, parent) else {
                continue;
            };
            match (&mut node.value, json) {
                (Value::List(items), Json::Array(twins)) => {
                    remove_items(items, steps);
                    remove_items(twins, steps);
                }
                (Value::Map(map), Json::Object(twins)) => {
                    for step in steps {
                        if let Step::Key(key) = step {
                            twins.remove(key);
                        }
                    }
                    remove_keys(map, steps);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A fault in the update as a whole points at `cause`.
    pub fn update(&mut self, places: Vec<Place>, update: &Node, cause: Span) -> Outcome {
        let mut first_kind = None;
        for place in places {
            let mut update = self.copies.copy(update, place.len(), cause)?;
            let Some((node, json)) = descend(self.tree, &mut self.json, &place) else {
                continue;
            };
            let kind = Kind::of(node);
            let first_kind = *first_kind.get_or_insert(kind);
            if kind != first_kind {
                let problem = format!(
                    "the target selects both {} and {}",
                    kind.name(),
                    first_kind.name()
                );
                return Err(Fault::new(cause, problem, "make an action for each").into());
            }
            if kind == Kind::List && Kind::of(&update) != Kind::List {
                update = update.into_list();
            }
            if kind != Kind::of(&update) && !node.is_null() {
                return Err(cannot_merge(node, &update, cause).into());
            }
            update.key_span = node.key_span;
            merge(node, json, update, self.mismatch, cause)?;
        }
        Ok(())
    }
}

fn descend<'t>(
    mut node: &'t mut Node,
    mut json: &'t mut Json,
    place: &[Step],
) -> Option<(&'t mut Node, &'t mut Json)> {
    for step in place {
        (node, json) = match (step, &mut node.value) {
            (Step::Key(key), Value::Map(map)) => (map.get_mut(key)?, json.get_mut(key)?),
            (Step::Index(at), Value::List(items)) => (items.get_mut(*at)?, json.get_mut(at)?),
            _ => return None,
        };
    }
    Some((node, json))
}

fn remove_items<T>(items: &mut Vec<T>, steps: &BTreeSet<Step>) {
    let mut indexes = (0..).map(Step::Index);
    items.retain(|_| indexes.next().is_some_and(|index| !steps.contains(&index)));
}

/// One key goes without a look at the others, and many go in one pass.
fn remove_keys(map: &mut Map, steps: &BTreeSet<Step>) {
    match steps.first() {
        Some(Step::Key(only)) if steps.len() == 1 => drop(map.shift_remove(only)),
        _ => map.retain(|key, _| !steps.contains(&Step::Key(key.clone()))),
    }
}

fn merge(
    node: &mut Node,
    json: &mut Json,
    update: Node,
    mismatch: Mismatch,
    cause: Span,
) -> Outcome {
    if Kind::of(node) != Kind::of(&update) && !node.is_null() {
        // A key with nothing after it is more likely unfinished than meant to erase.
        if mismatch == Mismatch::Refuse || update.is_null() {
            let span = if update.is_from_overlay() {
                update.key_span
            } else {
                cause
            };
            return Err(cannot_merge(node, &update, span).into());
        }
    }
    match (&mut node.value, &mut *json, update) {
        (
            Value::Map(map),
            Json::Object(twins),
            Node {
                value: Value::Map(entries),
                ..
            },
        ) => {
            for (key, entry) in *entries {
                if let (Some(node), Some(json)) = (map.get_mut(&key), twins.get_mut(&key)) {
                    merge(node, json, entry, mismatch, cause)?;
                } else {
                    twins.insert(key.clone(), entry.to_json());
                    map.insert(key, entry);
                }
            }
        }
        (
            Value::List(items),
            Json::Array(twins),
            Node {
                value: Value::List(more),
                ..
            },
        ) => {
            twins.extend(more.iter().map(Node::to_json));
            items.extend(more);
        }
        (_, _, update) => {
            *json = update.to_json();
            *node = update;
        }
    }
    Ok(())
}

fn cannot_merge(node: &Node, update: &Node, span: Span) -> Fault {
    let given = if update.is_null() {
        "nothing"
    } else {
        Kind::of(update).name()
    };
    let problem = format!(
        "this gives {given} where the spec has {}",
        Kind::of(node).name()
    );
    let help = "to replace it, remove it in an action before this one, and update what held it";
    let mut fault = Fault::new(span, problem, help);
    fault.note(node.span, "the spec has it here");
    fault
}

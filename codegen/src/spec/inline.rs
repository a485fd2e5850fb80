//! Writes out the references within the document that stand where later stages follow none.
//!
//! Those are operations and media types, and paths that have keys of their own beside `$ref`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::check::grammar::{self, Shape};
use super::load::budget::Budget;
use super::load::tree::{Node, pointer_of};
use super::walk::{Outcome, Position, walk};
use crate::diagnostic::{Fault, Span, closest};

/// The longest chain of references that is followed.
pub const MAX_HOPS: usize = 64;
/// A longer list of keys is not searched for a likely spelling, to keep time linear.
const MAX_KEYS_SEARCHED: usize = 500;

/// Whether there was any. What was written out may hold more of them.
pub fn inline_local(root: &mut Node, copies: &mut Budget) -> Result<bool, Box<Fault>> {
    let mut wanted = Vec::new();
    walk(root, Position::ROOT, &mut |node, position| {
        wanted.extend(reference_to_inline(node, position).cloned());
        Ok(())
    })?;
    if wanted.is_empty() {
        return Ok(false);
    }

    let mut targets = HashMap::new();
    for reference in wanted {
        if let Entry::Vacant(entry) = targets.entry(reference.text.clone()) {
            entry.insert(resolve(root, &reference, copies)?);
        }
    }
    walk(root, Position::ROOT, &mut |node, position| {
        let Some(reference) = reference_to_inline(node, position) else {
            return Ok(());
        };
        match targets.get(&reference.text) {
            Some(Some(target)) => {
                let copy = copies.copy(target, position.depth, reference.span)?;
                replace(node, copy);
            }
            Some(None) => {
                let problem = "this reference leads to no definition";
                let fault = Fault::new(reference.span, problem, "correct it, or write it out here");
                refuse(node, fault);
            }
            None => {}
        }
        Ok(())
    })?;
    Ok(true)
}

fn reference_to_inline(node: &Node, position: Position) -> Option<&Node> {
    let reference = node.get("$ref")?;
    let is_wanted = match position.shape {
        Shape::Object(_) => position.depth > 0,
        Shape::OrRef(object) if object.is(&grammar::PATH) => {
            let is_own = |key: &String| grammar::REFERENCE.key(key).is_none();
            node.map().keys().any(is_own)
        }
        _ => false,
    };
    let is_local = reference.text.starts_with("#/") && reference.faults.is_empty();
    (is_wanted && is_local).then_some(reference)
}

/// `None` if the chain of references breaks, or never ends.
pub fn resolve(
    root: &Node,
    reference: &Node,
    copies: &mut Budget,
) -> Result<Option<Node>, Box<Fault>> {
    let mut node = reference.derive_map([("$ref", reference.clone())]);
    for _ in 0..MAX_HOPS {
        let Some(next) = node.text("$ref").filter(|next| next.starts_with('#')) else {
            return Ok(Some(node));
        };
        let Some(target) = root.lookup(next).filter(|target| target.is_map()) else {
            break;
        };
        replace(&mut node, copies.copy(target, 0, reference.span)?);
    }
    Ok(None)
}

/// The end of the chain of references, with its pointer.
pub fn chain_end<'a>(root: &'a Node, reference: &str) -> Option<(String, &'a Node)> {
    let mut pointer = reference;
    for _ in 0..MAX_HOPS {
        let target = root.lookup(pointer)?;
        match target.text("$ref") {
            Some(next) => pointer = next,
            None => return Some((pointer.to_owned(), target)),
        }
    }
    None
}

/// Fails unless `steps` lead to a node from `root`, which messages call `file`.
pub fn require(root: &Node, file: &str, steps: &[String], span: Span) -> Outcome {
    let mut node = root;
    for (index, step) in steps.iter().enumerate() {
        let Some(child) = node.child(step) else {
            let place = pointer_of("#", &steps[..index]);
            let problem = format!("there is no `{step}` in `{file}{place}`");
            let keys = node.map().keys().take(MAX_KEYS_SEARCHED);
            let help = match closest(step, keys.map(String::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "correct it or remove it".to_owned(),
            };
            return Err(Fault::new(span, problem, help).into());
        };
        node = child;
    }
    Ok(())
}

/// Puts `target` in the place of a reference. Keys beside the `$ref` stay, and win.
pub fn replace(reference: &mut Node, mut target: Node) {
    reference.remove("$ref");
    if let (Some(own), Some(map)) = (reference.map_mut(), target.map_mut()) {
        map.extend(own.drain(..));
    }
    target.faults.append(&mut reference.faults);
    target.key_span = reference.key_span;
    *reference = target;
}

/// Leaves `fault` on the `$ref` in `node`, for the check stage. An overlay may yet mend it.
pub fn refuse(node: &mut Node, fault: Fault) {
    if let Some(reference) = node.get_mut("$ref") {
        reference.faults.push(fault);
    }
}

//! Applies a document of the OpenAPI Overlay standard, 1.0 or 1.1, to the tree.

mod edit;
mod query;

use super::load::budget::Budget;
use super::load::tree::{Node, Value};
use crate::diagnostic::{Fault, Faults};
use edit::{Editor, Mismatch};

const OVERLAY_KEYS: [&str; 5] = ["overlay", "info", "extends", "actions", "$schema"];
const ACTION_KEYS: [&str; 5] = ["target", "description", "update", "copy", "remove"];

/// Every action is tried, so that one run shows all that are stale.
pub fn apply(mut overlay: Node, root: &mut Node, copies: &mut Budget) -> Result<(), Faults> {
    overlay.change_spans(&|span| span.in_overlay = true);
    let mismatch = mismatch_rule(&overlay)?;
    let mut faults = Faults::default();
    take_faults(&mut overlay, &mut faults);
    check_keys(&overlay, "an overlay", &OVERLAY_KEYS, &mut faults);
    if overlay.items("actions").is_empty() && faults.is_empty() {
        let span = overlay.get("actions").unwrap_or(&overlay).key_span;
        let help = "list them under `actions`, each with a `target`";
        faults.add(span, "this overlay has no actions", help);
    }

    let mut editor = Editor::new(root, mismatch, copies);
    for action in overlay.items("actions") {
        if check_keys(action, "an action", &ACTION_KEYS, &mut faults)
            && let Err(fault) = run(action, &mut editor)
        {
            faults.push(*fault);
        }
        if faults.is_past_limit() {
            break;
        }
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(faults)
    }
}

/// The versions differ only in this, since what 1.1 adds has no other meaning in 1.0.
fn mismatch_rule(overlay: &Node) -> Result<Mismatch, Box<Fault>> {
    let Some(version) = overlay.get("overlay") else {
        let help = "start it with `overlay: 1.1.0`";
        return Err(Fault::new(overlay.span, "this is not an overlay", help).into());
    };
    let numbers: Vec<_> = version.text.trim().split('.').take(2).collect();
    match numbers[..] {
        ["1", "0"] => Ok(Mismatch::Replace),
        ["1", "1"] => Ok(Mismatch::Refuse),
        _ => {
            let problem = format!(
                "Overlay `{}` is not supported; 1.0 and 1.1 are",
                version.text
            );
            Err(Fault::new(version.span, problem, "write `overlay: 1.1.0`").into())
        }
    }
}

fn take_faults(node: &mut Node, faults: &mut Faults) {
    for fault in std::mem::take(&mut node.faults) {
        faults.push(fault);
    }
    for child in node.children_mut() {
        take_faults(child, faults);
    }
}

/// Whether all are known.
fn check_keys(node: &Node, what: &str, known: &[&str], faults: &mut Faults) -> bool {
    let mut all_known = true;
    for (key, value) in node.map() {
        if !known.contains(&key.as_str()) && !key.starts_with("x-") {
            let problem = format!("unknown keyword `{key}` in {what}");
            faults.misspelt(value.key_span, problem, key, known.iter().copied());
            all_known = false;
        }
    }
    all_known
}

fn run(action: &Node, editor: &mut Editor<'_>) -> Result<(), Box<Fault>> {
    let refuse =
        |node: &Node, problem: &str, help: &str| Err(Fault::new(node.span, problem, help).into());
    let Some(target) = action.get("target") else {
        let help = "add one, such as `target: $.info`";
        return refuse(action, "an action needs `target`", help);
    };
    let removes = match action.get("remove") {
        None => false,
        Some(Node {
            value: Value::Flag(flag),
            ..
        }) => *flag,
        Some(other) => {
            let help = "write `remove: true`, and let `target` select what is to go";
            return refuse(other, "`remove` needs `true` or `false` here", help);
        }
    };
    let places = query::select(target, editor.json())?;
    if removes {
        return editor.remove(places, target);
    }
    match (action.get("update"), action.get("copy")) {
        (Some(update), None) => editor.update(places, update, update.key_span),
        (None, Some(copy)) => {
            let sources = query::select(copy, editor.json())?;
            let [source] = &sources[..] else {
                let problem = format!("`copy` needs one node, but this selects {}", sources.len());
                return refuse(copy, &problem, "make it more specific");
            };
            let source = editor.copy_of(source, copy.span)?;
            editor.update(places, &source, copy.span)
        }
        (Some(_), Some(copy)) => refuse(
            copy,
            "an action cannot have both `update` and `copy`",
            "make two actions of it",
        ),
        (None, None) if action.has("remove") => Ok(()),
        (None, None) => refuse(
            target,
            "this action does nothing",
            "add `update`, `copy` or `remove: true`",
        ),
    }
}

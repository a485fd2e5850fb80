//! The limits on a tree that aliases, references and overlays can make far larger than its text.

use super::tree::Node;
use crate::diagnostic::{Fault, Span};

pub const MAX_NODES: usize = 2_000_000;
pub const MAX_TEXT_BYTES: usize = 64 << 20;
/// The same as the parsers' own limit.
const MAX_DEPTH: usize = 128;

const FLATTEN: &str = "use `$ref` to share and to flatten schemas";

/// How much has been read or copied so far.
#[derive(Default)]
pub struct Budget {
    nodes: usize,
    text_bytes: usize,
}

impl Budget {
    /// Counts `node` and all in it. A fault points at `cause`.
    pub fn spend(&mut self, node: &Node, cause: Span) -> Result<(), Box<Fault>> {
        self.spend_at(node, 0, cause)
    }

    /// Gives a copy of `node` for a place that is `depth` levels down.
    pub fn copy(&mut self, node: &Node, depth: usize, cause: Span) -> Result<Node, Box<Fault>> {
        self.spend_at(node, depth, cause)?;
        Ok(node.clone())
    }

    fn spend_at(&mut self, node: &Node, depth: usize, cause: Span) -> Result<(), Box<Fault>> {
        self.nodes += 1;
        self.text_bytes += node.text.len();
        if depth > MAX_DEPTH {
            return Err(too_deep(cause).into());
        }
        if self.nodes > MAX_NODES || self.text_bytes > MAX_TEXT_BYTES {
            return Err(too_much(cause).into());
        }
        for (key, child) in node.map() {
            self.text_bytes += key.len();
            self.spend_at(child, depth + 1, cause)?;
        }
        for child in node.list() {
            self.spend_at(child, depth + 1, cause)?;
        }
        Ok(())
    }
}

pub fn too_deep(span: Span) -> Fault {
    let problem = format!("the spec is nested more deeply than the limit of {MAX_DEPTH} levels");
    Fault::limit(span, problem, FLATTEN)
}

pub fn too_much(span: Span) -> Fault {
    let problem = "the spec, with its aliases expanded and its copies made, \
        is past the limit of 2,000,000 values or 64 MiB";
    Fault::limit(span, problem, FLATTEN)
}

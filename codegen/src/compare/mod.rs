//! Compares two resolved APIs by what they put on the wire and read from it.
//!
//! `diff` compares a spec with its next revision, and `upstream` compares it with the vendor's document. Each module
//! here has functions that take a part of both APIs and return [`findings::Findings`]. `walk` leads from each pair of
//! operations down through the types that they reach, and `difference` merges the findings that one edit caused.
//!
//! Each struct of the resolved API is taken apart once, with every field named and a reason for each that is passed
//! over. A new field then does not compile until someone decides what a change to it means.

mod addition;
mod bounds;
mod difference;
mod findings;
mod inputs;
mod operations;
mod paging;
mod pair;
mod properties;
mod reach;
mod remarks;
mod renames;
mod resolved;
mod responses;
mod routes;
mod security;
mod settings;
pub mod surface;
mod types;
mod unions;
mod verdict;
mod walk;

use std::collections::BTreeSet;

pub use addition::{Addition, NewField};
pub use bounds::list_bounds;
pub use difference::{Difference, Verbs};
pub use findings::Edit;
pub use reach::OperationSet;
pub use resolved::Resolved;
pub use routes::{match_vendor_operations, route_of};
pub use verdict::Verdict;
pub use walk::find_counterparts;

use crate::ir::Api;

/// What the new API is to the old one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// A later version. Things are the same if callers reach them by the same Rust name, or else by wire name.
    Revision,
    /// The vendor's account of the same server. Rust names and `x-rust-` keys mean nothing in it.
    Vendor,
}

/// The two APIs that are compared.
#[derive(Clone, Copy)]
struct Apis<'a> {
    old: &'a Api,
    new: &'a Api,
    relation: Relation,
}

impl Apis<'_> {
    fn is_revision(self) -> bool {
        self.relation == Relation::Revision
    }
}

/// Every difference between the two, with a change to a shared parameter or schema given once.
pub fn compare(old: &Api, new: &Api, relation: Relation) -> Vec<Difference> {
    let Api {
        // `surface` compares what these give in Rust.
        package: _,
        additions: _,
        client_wide: _,
        // These are compared where operations use them.
        base_url: _,
        models: _,
        referred: _,
        // They follow from the types and their remarks.
        union_schemas: _,
        // `routes` pairs these.
        operations: _,
        left_out: _,
        // `settings` compares these.
        environment: _,
        schemes: _,
        errors: _,
        remarks: _,
    } = old;
    let walk = walk::walk(Apis { old, new, relation });
    difference::merge(&walk, relation)
}

/// A list as one value, or `None` if it is empty.
fn listed(items: impl IntoIterator<Item: ToString>) -> Option<String> {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() {
        return None;
    }
    Some(format!("[{}]", items.join(", ")))
}

/// Like [`listed`], for a list whose order means nothing.
fn listed_set(items: impl IntoIterator<Item: ToString>) -> Option<String> {
    let items = items.into_iter().map(|item| item.to_string());
    listed(items.collect::<BTreeSet<_>>())
}

fn quoted(name: &str) -> String {
    format!("`{name}`")
}

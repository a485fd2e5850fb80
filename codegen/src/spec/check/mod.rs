//! From the tree to an [`openapiv3::OpenAPI`] document.
//!
//! A fault is reported and its node is then repaired or marked, so that the rest is still checked.

mod document;
pub mod grammar;
mod own_code;
mod ownership;
mod position;
mod references;
mod rules;
mod selection;
mod shapes;
mod typed;
mod unknown;
mod upgrade;

pub use document::{Document, Listed, Route};
pub use position::{Extension, Located, Position};
pub use references::{References, mapped_schema};
pub use selection::Selection;

use crate::diagnostic::{Fault, Faults, Owners};
use crate::spec::load::tree::Node;

/// Holds the tree against the grammar, and rewrites 3.1 forms as 3.0.
///
/// It fails only if the document is not OpenAPI 3 at all.
pub fn check(root: &mut Node, owners: &mut Owners, lenient: bool) -> Result<Faults, Box<Fault>> {
    let Some(version) = root.get("openapi") else {
        let problem = "this is not an OpenAPI document";
        return Err(Fault::new(root.span, problem, "start it with `openapi: 3.0.3`").into());
    };
    let mut faults = Faults::default();
    let mut numbers = version.text.trim().split('.');
    let major = numbers.next();
    let minor = numbers.next();
    if major != Some("3") || !matches!(minor, Some("0" | "1" | "2")) {
        let problem = format!(
            "OpenAPI `{}` is not supported; 3.0, 3.1 and 3.2 are",
            version.text
        );
        let help = "write `openapi: 3.0.3` or `openapi: 3.1.0`";
        faults.add(version.span, problem, help);
    }
    let is_3_0 = minor == Some("0");
    let mut checker = shapes::Checker {
        own_code: own_code::OwnCode::new(root, lenient, &mut faults),
        faults,
        lenient,
        is_3_0,
    };
    ownership::assign(root, owners);
    checker.document(root);
    Ok(checker.faults)
}

//! From the files of a spec to one checked document.

pub mod check;
pub mod files;
mod inline;
pub mod load;
mod newer;
mod overlay;
mod repair;
mod swagger;
mod walk;

use crate::diagnostic::{Faults, SourceFile};
use files::{Bundler, Loader};
use load::Parser;
use load::budget::Budget;
use load::tree::Node;

/// Makes one tree of a spec, the files that it refers to and its overlays, in the form of OpenAPI 3.
///
/// A fault that belongs to one part of the spec is left on that part's node. Any other is returned.
pub fn assemble(
    spec: &SourceFile,
    overlays: &[SourceFile],
    loader: &mut dyn Loader,
    parser: &mut Parser,
) -> Result<Node, Faults> {
    let mut root = parser.parse(spec.clone())?;
    let mut parsed_overlays = Vec::new();
    for overlay in overlays {
        parsed_overlays.push(parser.parse(overlay.clone())?);
    }

    let mut copies = Budget::default();
    let mut bundler = Bundler::new(&spec.name, loader, parser);
    bundler.bundle(&mut root, &mut copies)?;
    for overlay in parsed_overlays {
        overlay::apply(overlay, &mut root, &mut copies)?;
        bundler.bundle(&mut root, &mut copies)?;
    }
    while inline::inline_local(&mut root, &mut copies)? {
        bundler.bundle(&mut root, &mut copies)?;
    }
    swagger::rewrite(&mut root, &mut copies)?;
    newer::rewrite(&mut root)?;
    repair::repair(&mut root, &mut copies)?;
    Ok(root)
}

//! Runs the stages in order: text and options in, files or faults out.

use std::collections::BTreeMap;

use crate::compare::surface::Surface;
use crate::diagnostic::{
    Fault, Faults, Owner, OwnerId, Owners, Rejected, Severity, SourceFile, Sources, Span, Warnings,
    locate,
};

use crate::emit::render;
use crate::emit::source::Bug;
use crate::ir::{Api, LeftOut};
use crate::spec::check::{self, Document, References, Selection};
use crate::spec::files::{Loader, NoFiles};
use crate::spec::load::Parser;
use crate::spec::load::tree::Node;
use crate::{lower, spec};

/// What to take from a spec.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Goes on past slips, and leaves out the operations that cannot be expressed.
    pub lenient: bool,
    /// Keeps only the operations whose id or path matches one of these. Empty keeps all.
    pub only: Vec<String>,
}

/// A generated crate.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The text of each file, by its path within the crate, with `/` between folders.
    pub files: BTreeMap<String, String>,
    /// The modules under `src/` that the crate declares and the user writes.
    pub own_modules: Vec<String>,
    /// What its dependents can rely on.
    pub surface: Surface,
    /// The number of operations that it has.
    pub operations: usize,
    /// The operations that a lenient run could not express.
    pub left_out: Vec<LeftOut>,
    /// The faults that did not stop the run.
    pub warnings: Warnings,
}

/// The API that a spec describes.
pub(crate) struct Resolved {
    pub api: Api,
    pub warnings: Warnings,
    /// The files that the spans in `api` point into.
    pub sources: Sources,
}

/// Generates the crate that a spec in one file describes. `file_name` is only used to point at faults.
pub fn generate(file_name: &str, spec: &str, options: &Options) -> Result<Generated, Rejected> {
    let spec = SourceFile {
        name: file_name.to_owned(),
        text: spec.to_owned(),
    };
    generate_from(&spec, &[], &mut NoFiles, options)
}

/// Generates the crate that `spec` describes once `overlays` are applied to it, in their order.
///
/// `loader` is asked for each other file that a `$ref` names.
pub fn generate_from(
    spec: &SourceFile,
    overlays: &[SourceFile],
    loader: &mut dyn Loader,
    options: &Options,
) -> Result<Generated, Rejected> {
    write(resolve(spec, overlays, loader, options)?).map_err(|bug| {
        let mut sources = Sources::default();
        sources.add(spec.clone());
        let problem = format!("the generator failed: {}", bug.0);
        let fault = Fault::new(
            Span::default(),
            problem,
            "this is a bug; please report it with the spec",
        );
        Rejected {
            faults: locate(&sources, &Owners::default(), vec![fault]),
            lenient_would_help: false,
        }
    })
}

pub(crate) fn write(Resolved { api, warnings, .. }: Resolved) -> Result<Generated, Bug> {
    Ok(Generated {
        files: render::render(&api)?,
        operations: api.operations.len(),
        own_modules: api.additions.modules.clone(),
        left_out: api.left_out.clone(),
        surface: Surface::on_demand(api),
        warnings,
    })
}

/// The stages up to the resolved API, which find all the faults of a spec.
pub(crate) fn resolve(
    spec: &SourceFile,
    overlays: &[SourceFile],
    loader: &mut dyn Loader,
    options: &Options,
) -> Result<Resolved, Rejected> {
    let mut parser = Parser::default();
    let mut owners = Owners::default();
    let mut faults = Faults::default();
    let api = spec::assemble(spec, overlays, loader, &mut parser)
        .and_then(|root| Ok(read(root, options, &mut owners, &mut faults)?))
        .unwrap_or_else(|fatal| {
            faults.append(fatal);
            None
        });

    let (errors, warnings): (Vec<_>, Vec<_>) = faults
        .into_sorted()
        .into_iter()
        .partition(|fault| stops_run(fault, options.lenient));
    let Some(api) = api.filter(|_| errors.is_empty()) else {
        return Err(Rejected {
            lenient_would_help: !errors.iter().any(|fault| stops_run(fault, true)),
            faults: locate(&parser.sources, &owners, errors),
        });
    };
    let mut faults = locate(&parser.sources, &owners, warnings);
    // An operation's own error is given as the reason why it is left out.
    faults.retain(|fault| {
        fault.severity != Severity::Error || !matches!(fault.owner, Owner::Operation { .. })
    });
    Ok(Resolved {
        api,
        warnings: Warnings { faults },
        sources: parser.sources,
    })
}

/// `None` if the spec is past a limit, which is then among the `faults`.
fn read(
    mut root: Node,
    options: &Options,
    owners: &mut Owners,
    faults: &mut Faults,
) -> Result<Option<Api>, Box<Fault>> {
    *faults = check::check(&mut root, owners, options.lenient)?;
    let references = References::new(&root, faults);
    let mut selection = Selection::new(&root, &references, owners, &options.only, faults);
    faults.retain(|fault| selection.keeps(fault.span.owner));
    if faults.is_past_limit() {
        return Ok(None);
    }
    if options.lenient {
        selection.prune(faults);
    }
    // Lowering finds errors too. Starting again without those parts leaves no trace of them in the crate.
    loop {
        let document = Document::new(&root, &references, &selection)?;
        let mut found = Faults::default();
        let mut api = lower::lower(&document, &mut found);
        if options.lenient && !found.is_past_limit() && selection.prune(&found) {
            found.retain(|fault| {
                fault.severity == Severity::Error && !selection.keeps(fault.span.owner)
            });
            faults.append(found);
            continue;
        }
        faults.append(found);
        api.left_out = selection.left_out();
        if api.operations.is_empty()
            && let Some(first) = api.left_out.first()
        {
            let problem = "every operation would be left out";
            let help = format!("{} {}: {}", first.method, first.path, first.reason);
            faults.add(root.at("paths").key_span, problem, help);
        }
        return Ok(Some(api));
    }
}

fn stops_run(fault: &Fault, lenient: bool) -> bool {
    // An overlay is the user's own, so its faults can be mended.
    let lenient = lenient && !fault.involves_overlay();
    match fault.severity {
        Severity::Hint(_) => false,
        Severity::Slip(_) => !lenient,
        Severity::Error => !lenient || fault.span.owner == OwnerId::DOCUMENT,
        Severity::Limit => true,
    }
}

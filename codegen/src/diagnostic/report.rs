//! Faults as the library hands them out, and their display in rustc's style.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};
use indexmap::IndexMap;

use super::locate::{Excerpt, printable};
use super::{Kind, Owner, Severity};

/// Wider than any excerpt, so that none is cut a second time.
const WIDTH: usize = 400;

/// One fault of a spec.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The part of the spec that it belongs to.
    pub owner: Owner,
    /// The name of the file that it is in.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// What is wrong.
    pub problem: String,
    /// What to do about it.
    pub help: String,
    pub(crate) kind: Kind,
    pub(super) excerpt: Excerpt,
    pub(super) related: Option<(&'static str, Excerpt)>,
}

impl Diagnostic {
    fn write(&self, f: &mut fmt::Formatter<'_>, level: Level<'_>) -> fmt::Result {
        let title = level.primary_title(printable(&self.problem));
        let help = Level::HELP.message(printable(&self.help));
        let first = group(title, &self.excerpt);
        let report = match &self.related {
            Some((text, excerpt)) => {
                let note = group(Level::NOTE.secondary_title(*text), excerpt);
                vec![first, note.element(help)]
            }
            None => vec![first.element(help)],
        };
        let text = Renderer::plain().term_width(WIDTH).render(&report);
        // An excerpt with no path of its own gets an empty heading.
        let lines: Vec<_> = text.lines().filter(|line| line.trim() != ":::").collect();
        f.write_str(&lines.join("\n"))
    }
}

/// The place is given apart, since the column in an excerpt that was cut is not the true one.
fn group<'a>(title: Title<'a>, excerpt: &'a Excerpt) -> Group<'a> {
    let place = Origin::path(printable(&excerpt.file))
        .line(excerpt.line)
        .char_column(excerpt.column);
    let snippet = Snippet::source(&excerpt.text)
        .line_start(excerpt.line)
        .annotation(AnnotationKind::Primary.span(excerpt.marked.clone()));
    title.element(place).element(snippet)
}

/// Every fault of a spec. It displays as rustc's errors do.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rejected {
    /// The faults, in the order of the text.
    pub faults: Vec<Diagnostic>,
    /// Whether a lenient run would get past all of them.
    pub lenient_would_help: bool,
}

impl fmt::Display for Rejected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.faults.iter().enumerate() {
            if index > 0 {
                f.write_str("\n\n")?;
            }
            fault.write(f, Level::ERROR)?;
        }
        if self.lenient_would_help {
            f.write_str(
                "\n\nnote: for a document that you do not own, `--lenient` passes over slips \
                 and leaves out what it cannot express",
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for Rejected {}

/// The faults that did not stop a run. It displays the first of each kind, with a count of the rest.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Warnings {
    /// The faults, in the order of the text.
    pub faults: Vec<Diagnostic>,
}

impl fmt::Display for Warnings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut by_kind = IndexMap::<&str, Vec<&Diagnostic>>::new();
        for fault in &self.faults {
            let kind = match fault.severity {
                Severity::Hint(kind) | Severity::Slip(kind) => kind,
                Severity::Error | Severity::Limit => "components that are left out",
            };
            by_kind.entry(kind).or_default().push(fault);
        }
        for (index, (kind, faults)) in by_kind.iter().enumerate() {
            if index > 0 {
                f.write_str("\n\n")?;
            }
            faults[0].write(f, Level::WARNING)?;
            if faults.len() > 1 {
                write!(f, "\nnote: this is the first of {} {kind}", faults.len())?;
            }
        }
        Ok(())
    }
}

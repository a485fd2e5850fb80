//! Turns offsets into files, lines, columns and excerpts.

use std::collections::HashMap;
use std::ops::Range;

use super::sources::{Source, Sources};
use super::{Diagnostic, Fault, Owners, Span};

/// How much of a line is shown on each side of a fault. Minified JSON is one long line.
const CONTEXT_BYTES: usize = 100;

/// The line that a span is on, cut short if it is long.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub text: String,
    pub marked: Range<usize>,
}

pub fn locate(sources: &Sources, owners: &Owners, faults: Vec<Fault>) -> Vec<Diagnostic> {
    let mut lines_by_file = HashMap::new();
    let mut excerpt_of = |span: Span| {
        let source = sources.containing(span.start);
        lines_by_file
            .entry(source.start)
            .or_insert_with(|| Lines::new(source))
            .excerpt(span)
    };
    let mut diagnostics = Vec::new();
    for fault in faults {
        let excerpt = excerpt_of(fault.span);
        diagnostics.push(Diagnostic {
            severity: fault.severity,
            owner: owners.get(fault.span.owner).clone(),
            file: excerpt.file.clone(),
            line: excerpt.line,
            column: excerpt.column,
            problem: fault.problem,
            help: fault.help,
            kind: fault.kind,
            excerpt,
            related: fault.related.map(|note| (note.text, excerpt_of(note.span))),
        });
    }
    diagnostics
}

struct Lines<'a> {
    source: &'a Source,
    starts: Vec<usize>,
    /// Bytes that start no character, so that a column needs no scan of its line.
    continuations: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(source: &'a Source) -> Self {
        let mut starts = vec![0];
        let mut continuations = Vec::new();
        let bytes = source.text.as_bytes();
        for (at, byte) in bytes.iter().enumerate() {
            if *byte == b'\n' || *byte == b'\r' && bytes.get(at + 1) != Some(&b'\n') {
                starts.push(at + 1);
            } else if !source.text.is_char_boundary(at) {
                continuations.push(at);
            }
        }
        Self {
            source,
            starts,
            continuations,
        }
    }

    fn characters_before(&self, offset: usize) -> usize {
        offset - self.continuations.partition_point(|at| *at < offset)
    }

    fn excerpt(&self, span: Span) -> Excerpt {
        let text = &self.source.text;
        let start = text.floor_char_boundary(span.start - self.source.start);
        let line = self.starts.partition_point(|at| *at <= start);
        let line_start = self.starts[line - 1];
        let line_end = self.starts.get(line).map_or(text.len(), |next| next - 1);

        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT_BYTES)));
        let to = text.floor_char_boundary(line_end.min(start + CONTEXT_BYTES));
        let end = text.floor_char_boundary((span.end - self.source.start).clamp(start, to));
        let mut shown = String::from(if from > line_start { "..." } else { "" });
        shown += &printable(&text[from..start]);
        let mark_start = shown.len();
        shown += &printable(&text[start..end]);
        let marked = mark_start..shown.len();
        shown += printable(&text[end..to]).trim_end();
        if to < line_end {
            shown += "...";
        }
        Excerpt {
            file: self.source.name.clone(),
            line,
            column: self.characters_before(start) - self.characters_before(line_start) + 1,
            text: shown,
            marked,
        }
    }
}

pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

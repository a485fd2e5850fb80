//! Checks a path's placeholders against its parameters, and encodes the rest of it.

mod placeholders;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::inputs::Unnamed;
use crate::diagnostic::{Faults, Span};
use crate::ir::{Input, Place};
use crate::spec::check::Route;
use placeholders::Parts;

/// Few servers take a longer request line.
const MAX_BYTES: usize = 8 << 10;

/// `%` is left alone, since a path key is already a URL.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'`')
    .add(b'[')
    .add(b']')
    .add(b'^')
    .add(b'|');

/// A path as text and placeholders in turn, with one more text than placeholders.
struct Template<'a> {
    literals: Vec<&'a str>,
    placeholders: Vec<&'a str>,
}

/// Also moves the path's inputs to the front, in the path's order.
pub fn lower(
    route: &Route<'_>,
    inputs: &mut Vec<Unnamed>,
    all_declared: bool,
    faults: &mut Faults,
) -> String {
    let span = route.path_entry.key_span;
    let mut key = route.path;
    if key.len() > MAX_BYTES {
        let problem = format!(
            "this path is longer than the limit of {} KiB",
            MAX_BYTES >> 10
        );
        faults.add(span, problem, "shorten it");
        return String::new();
    }
    if let Some((sent, _)) = key.split_once('#') {
        let help = "remove it; fragments are never sent";
        faults
            .add(span, "a path cannot have a `#` fragment", help)
            .slip("fragments in paths");
        key = sent;
    }
    let Parts {
        path,
        fixed,
        variable,
    } = placeholders::split(key);
    let query = fixed.join("&");
    check_text(path, &query, span, faults);
    let Some(Template {
        literals,
        placeholders,
    }) = parse(path)
    else {
        faults.add(
            span,
            "this path has a brace that is no part of a simple placeholder",
            "write each placeholder as `{name}`",
        );
        return String::new();
    };

    placeholders::move_to_query(&variable, &placeholders, inputs, span, faults);
    if all_declared {
        placeholders::reconcile(path, &placeholders, inputs, span, faults);
    }
    let position = |input: &Input| {
        placeholders
            .iter()
            .position(|name| input.place == Place::Path && *name == input.wire)
    };
    inputs.sort_by_key(|unnamed| position(&unnamed.input).unwrap_or(usize::MAX));

    let encode = |text| utf8_percent_encode(text, ESCAPED).to_string();
    let mut encoded = encode(literals[0]);
    for (name, literal) in placeholders.iter().zip(&literals[1..]) {
        encoded += &format!("{{{name}}}{}", encode(literal));
    }
    if !query.is_empty() {
        encoded += &format!("?{}", encode(&query));
    }
    encoded
}

fn check_text(path: &str, query: &str, span: Span, faults: &mut Faults) {
    let is_dots = |segment: &str| {
        matches!(
            &*percent_decode_str(segment).decode_utf8_lossy(),
            "." | ".."
        )
    };
    if path.split('/').any(is_dots) {
        faults.add(
            span,
            "a path cannot have `.` or `..` as a segment",
            "write the resolved path",
        );
    }
    if query.contains(['{', '}']) {
        faults.add(
            span,
            "a placeholder in the query of a path must be the whole value of a pair",
            "declare a parameter with `in: query`",
        );
    }
}

fn parse(path: &str) -> Option<Template<'_>> {
    let mut pieces = path.split('{');
    let mut literals = vec![pieces.next()?];
    let mut placeholders = Vec::new();
    for piece in pieces {
        let (name, literal) = piece.split_once('}')?;
        placeholders.push(name);
        literals.push(literal);
    }
    if literals.iter().any(|text| text.contains('}'))
        || placeholders.iter().any(|name| name.contains('/'))
    {
        return None;
    }
    Some(Template {
        literals,
        placeholders,
    })
}

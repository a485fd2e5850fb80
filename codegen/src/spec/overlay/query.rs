//! Finds the nodes that a JSONPath selects, or says where it stops matching.

use serde_json::Value as Json;
use serde_json_path::{JsonPath, PathElement};

use crate::diagnostic::{Fault, closest};
use crate::spec::load::tree::Node;

/// The parser's time doubles with each level, and a search's time grows with each `..`.
const MAX_NESTING: usize = 8;
const MAX_DESCENTS: usize = 3;
const MAX_BYTES: usize = 16 << 10;

/// The way from the top of the document to a node.
pub type Place = Vec<Step>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// At least one place, and each once. One that is inside another comes before it.
pub fn select(query: &Node, document: &Json) -> Result<Vec<Place>, Box<Fault>> {
    let text = query.text.trim();
    let outline = Outline::of(text);
    if text.len() > MAX_BYTES || outline.nesting > MAX_NESTING || outline.descents > MAX_DESCENTS {
        let problem = format!(
            "this JSONPath is past the limit of {} KiB, {MAX_NESTING} levels of brackets or {MAX_DESCENTS} uses of `..`",
            MAX_BYTES >> 10
        );
        return Err(Fault::limit(query.span, problem, "make several actions of it").into());
    }
    let path = JsonPath::parse(text).map_err(|error| {
        let problem = format!("this is not valid JSONPath: {error}");
        let help = "start with `$`, and put a key with `/`, `-`, `$` or a leading digit in brackets, \
            as in `$.paths['/pets'].get.responses['200']`";
        Fault::new(query.span, problem, help)
    })?;

    let mut places = Vec::new();
    for found in path.query_located(document) {
        let steps = found.location().iter().map(|step| match step {
            PathElement::Name(key) => Step::Key((*key).to_owned()),
            PathElement::Index(index) => Step::Index(*index),
        });
        places.push(steps.collect::<Place>());
    }
    if places.is_empty() {
        let problem = format!("`{text}` matches nothing");
        let help = explain_miss(text, &outline, document);
        return Err(Fault::new(query.span, problem, help).into());
    }
    places.sort_by(|one, other| other.cmp(one));
    places.dedup();
    Ok(places)
}

/// What can be told of a JSONPath without parsing it.
#[derive(Default)]
struct Outline {
    nesting: usize,
    descents: usize,
    /// Where its segments start.
    segments: Vec<usize>,
}

impl Outline {
    fn of(text: &str) -> Self {
        let mut outline = Self::default();
        let mut depth = 0_usize;
        let mut quote = None;
        let mut characters = text.char_indices();
        while let Some((at, character)) = characters.next() {
            if quote.is_some() {
                if character == '\\' {
                    characters.next();
                }
                quote = quote.filter(|quote| *quote != character);
                continue;
            }
            let follows_dot = text[..at].ends_with('.');
            if matches!(character, '.' | '[') && depth == 0 && !follows_dot {
                outline.segments.push(at);
            }
            match character {
                '\'' | '"' => quote = Some(character),
                '[' | '(' => depth += 1,
                ']' | ')' => depth = depth.saturating_sub(1),
                '.' if follows_dot => outline.descents += 1,
                _ => {}
            }
            outline.nesting = outline.nesting.max(depth);
        }
        outline
    }
}

fn explain_miss(text: &str, outline: &Outline, document: &Json) -> String {
    const STALE: &str = "if the spec no longer needs this action, remove it";
    let mut end = text.len();
    for start in outline.segments.iter().rev().copied() {
        let (matched, segment) = (&text[..start], &text[start..end]);
        end = start;
        let found = JsonPath::parse(matched).map(|path| path.query(document).first());
        let Ok(Some(found)) = found else {
            continue;
        };
        if let Some(reference) = found.get("$ref").and_then(Json::as_str) {
            return format!("`{matched}` is a reference, so aim at what it names: `{reference}`");
        }
        let name = segment.trim_matches(['.', '[', ']', '\'', '"']);
        let keys = found.as_object().into_iter().flat_map(|map| map.keys());
        return match closest(name, keys.map(String::as_str)) {
            Some(meant) => format!("`{matched}` has no `{name}`; did you mean `{meant}`?"),
            None => format!("`{matched}` has no `{segment}`; {STALE}"),
        };
    }
    STALE.to_owned()
}

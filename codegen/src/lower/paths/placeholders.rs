//! Matches a path's placeholders with its parameters, and mends the mismatches that have one reading.

use percent_encoding::percent_decode_str;

use crate::diagnostic::{Faults, Span, closest};
use crate::ir::{Input, Place, Shape, Style, Type};
use crate::lower::inputs::{self, Unnamed};

const MISMATCHES: &str = "placeholders that do not match their parameters";
const IN_QUERY: &str = "placeholders in the query of a path";

/// A placeholder with no parameter takes text, and a parameter with no placeholder goes.
pub fn reconcile(
    path: &str,
    placeholders: &[&str],
    inputs: &mut Vec<Unnamed>,
    span: Span,
    faults: &mut Faults,
) {
    for name in placeholders {
        if find(inputs, |input| {
            input.place == Place::Path && input.wire == *name
        })
        .is_some()
        {
            continue;
        }
        let unplaced = inputs
            .iter()
            .map(|unnamed| &unnamed.input)
            .filter(|input| is_unplaced(input, placeholders));
        let meant = closest(name, unplaced.map(|input| input.wire.as_str())).map(str::to_owned);
        let help = match &meant {
            Some(meant) => format!("did you mean `{{{meant}}}`?"),
            None => format!("add a parameter with `name: {name}`, `in: path` and `required: true`"),
        };
        let fault = faults.add(span, format!("no parameter declares `{{{name}}}`"), help);
        if is_plain(name) {
            fault.slip(MISMATCHES);
        }
        match find(inputs, |input| {
            input.place == Place::Path && Some(&input.wire) == meant.as_ref()
        }) {
            Some(index) => inputs[index].input.wire = (*name).to_owned(),
            None => inputs
                .push(inputs::new(name, Place::Path, Type::plain(Shape::Text), true, span).into()),
        }
    }
    for Unnamed { input, .. } in
        inputs.extract_if(.., |unnamed| is_unplaced(&unnamed.input, placeholders))
    {
        let problem = format!("the path `{path}` has no `{{{}}}`", input.wire);
        if let Some(segment) = path
            .split('/')
            .find(|segment| may_stand_for(segment, &input.wire))
        {
            let help = format!(
                "if `{segment}` is its place, write `{{{}}}` there; if not, remove the parameter",
                input.wire
            );
            faults.add(input.span, problem, help);
            continue;
        }
        let help = "add the placeholder, or remove the parameter";
        faults.add(input.span, problem, help).slip(MISMATCHES);
    }
}

/// Whether a segment may be a placeholder in another notation, such as `:id`, which must not be sent as it is.
fn may_stand_for(segment: &str, name: &str) -> bool {
    let segment = percent_decode_str(segment).decode_utf8_lossy();
    let is_marked = segment.starts_with([':', '<', '[', '*']);
    let mut words = segment.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
    is_marked || words.any(|word| word.eq_ignore_ascii_case(name))
}

/// A pair in the query of a path key that has a placeholder as its value.
pub struct Pair<'a> {
    key: &'a str,
    placeholder: &'a str,
    /// Whether it is needed if no parameter says.
    required: bool,
}

/// A path key in its parts.
pub struct Parts<'a> {
    pub path: &'a str,
    /// The pairs of its query that are always sent.
    pub fixed: Vec<&'a str>,
    pub variable: Vec<Pair<'a>>,
}

pub fn split(mut key: &str) -> Parts<'_> {
    let mut variable = Vec::new();
    // As in `/pets{?limit,page}`.
    if let Some((start, list)) = key.strip_suffix('}').and_then(|key| key.rsplit_once('{'))
        && let Some(names) = list.strip_prefix(['?', '&'])
        && names.split(',').all(is_plain)
    {
        key = start;
        variable.extend(names.split(',').map(|name| Pair {
            key: name,
            placeholder: name,
            required: false,
        }));
    }
    let (path, query) = key.split_once('?').unwrap_or((key, ""));
    let mut fixed = Vec::new();
    for pair in query.split('&') {
        match pair
            .strip_suffix('}')
            .and_then(|pair| pair.split_once("={"))
        {
            Some((key, placeholder))
                if is_plain(placeholder) && !key.is_empty() && !key.contains(['{', '}']) =>
            {
                variable.push(Pair {
                    key,
                    placeholder,
                    required: true,
                });
            }
            _ => fixed.push(pair),
        }
    }
    Parts {
        path,
        fixed,
        variable,
    }
}

/// Makes a query parameter of each pair. `in_path` are the placeholders that stay where they are.
pub fn move_to_query(
    pairs: &[Pair<'_>],
    in_path: &[&str],
    inputs: &mut Vec<Unnamed>,
    span: Span,
    faults: &mut Faults,
) {
    for (index, pair) in pairs.iter().enumerate() {
        let Pair {
            placeholder,
            required,
            ..
        } = *pair;
        let key = percent_decode_str(pair.key).decode_utf8_lossy();
        let problem =
            format!("`{{{placeholder}}}` is in the query of a path, where a placeholder cannot be");
        let help =
            format!("take it out of the path, and declare `{key}` as a parameter with `in: query`");
        let fault = faults.add(span, problem, help);
        // One parameter cannot be sent in two places.
        let is_repeated =
            |other: &Pair<'_>| other.placeholder == placeholder || other.key == pair.key;
        if in_path.contains(&placeholder) || pairs[..index].iter().any(is_repeated) {
            continue;
        }
        fault.slip(IN_QUERY);

        let in_query = |input: &Input| matches!(input.place, Place::Query(_));
        let declared = find(inputs, |input| {
            input.wire == placeholder && (in_query(input) || input.place == Place::Path)
        });
        let namesake = find(inputs, |input| input.wire == key && in_query(input));
        match (declared, namesake) {
            (Some(declared), None) => {
                let input = &mut inputs[declared].input;
                input.wire = key.into_owned();
                if input.place == Place::Path {
                    // A list fills one placeholder, as it would in the path.
                    let is_list = matches!(input.ty.shape, Shape::List(_));
                    input.place = Place::Query(if is_list {
                        Style::Joined(',')
                    } else {
                        Style::Exploded
                    });
                }
            }
            (Some(declared), Some(namesake)) if declared != namesake => {
                inputs.remove(declared);
            }
            (_, Some(_)) => {}
            (None, None) => {
                let place = Place::Query(Style::Exploded);
                inputs.push(
                    inputs::new(&key, place, Type::plain(Shape::Text), required, span).into(),
                );
            }
        }
    }
}

fn find(inputs: &[Unnamed], is_wanted: impl Fn(&Input) -> bool) -> Option<usize> {
    inputs.iter().position(|unnamed| is_wanted(&unnamed.input))
}

fn is_unplaced(input: &Input, placeholders: &[&str]) -> bool {
    input.place == Place::Path && !placeholders.contains(&input.wire.as_str())
}

/// Forms such as `{+path}` and `{id*}` ask for another way of writing the value.
fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.".contains(c))
}

//! The types that the user puts in the place of ours, by `x-rust-formats` and `x-rust-type`.

use std::cell::Cell;
use std::collections::HashMap;

use super::typed::RustType;
use super::{MAX_CONTAINER_DEPTH, Schemas, View, rust_path, too_deep};
use crate::diagnostic::{Faults, Span};
use crate::ir::{Additions, Chosen, ChosenBy, JsonType, Shape, Type};
use crate::spec::check::Extension;

/// `x-rust-formats`, by key.
pub struct Formats<'a>(HashMap<&'a str, Format<'a>>);

pub struct Format<'a> {
    key: &'a str,
    path: String,
    span: Span,
    /// The type of the first schema that it was used for.
    used_for: Cell<Option<JsonType>>,
}

impl<'a> Formats<'a> {
    pub fn read(given: Extension<'a>, additions: &Additions, faults: &mut Faults) -> Self {
        let mut formats = HashMap::new();
        for (key, value) in given.entries() {
            let read = |text| rust_path::read(text, value.position.span, additions, faults);
            if let Some(path) = value.text().and_then(read) {
                let span = value.position.key_span;
                formats.insert(
                    key,
                    Format {
                        key,
                        path,
                        span,
                        used_for: Cell::default(),
                    },
                );
            }
        }
        Self(formats)
    }

    /// The entry for the type and the format of `view`, or else that for its format alone.
    pub fn find(&self, view: &View<'_>) -> Option<&Format<'a>> {
        let format = view
            .format()
            .filter(|_| !self.0.is_empty() && !view.is_union())?;
        let json_type = scalar_type(view)?;
        // Listed strings say more than any format does.
        if json_type == JsonType::String && view.has_enum() {
            return None;
        }
        let qualified = self.0.get(format!("{json_type}/{format}").as_str());
        qualified.or_else(|| self.0.get(format))
    }
}

/// A schema with a format and no type is nearly always a string.
fn scalar_type(view: &View<'_>) -> Option<JsonType> {
    Some(view.json_type().unwrap_or(JsonType::String)).filter(|ty| JsonType::SCALARS.contains(ty))
}

/// `None` if the user has not chosen a type for `view`.
pub fn shape<'a>(
    schemas: &mut Schemas<'a>,
    view: &View<'a>,
    hint: &str,
    depth: usize,
) -> Option<Shape> {
    let (path, by) = match view.rust_type {
        Some(rust_type) => by_crate(schemas, rust_type, hint, depth)?,
        None => by_format(schemas, view)?,
    };
    let stands_for = match scalar_type(view) {
        Some(_) => schemas.plain_shape(view, hint, depth),
        None => Shape::Any,
    };
    Some(Shape::Chosen(Box::new(Chosen {
        path,
        by,
        stands_for: Type::plain(stands_for),
    })))
}

fn by_format<'a>(schemas: &mut Schemas<'a>, view: &View<'a>) -> Option<(String, ChosenBy)> {
    let format = schemas.graph.formats.find(view)?;
    let json_type = scalar_type(view)?;
    let first = format.used_for.get().unwrap_or(json_type);
    format.used_for.set(Some(first));
    // One Rust type cannot write itself as a string here and as a number there.
    if (first == JsonType::String) != (json_type == JsonType::String) {
        let key = format.key;
        let problem = format!("the format `{key}` is on both strings and other values");
        let help =
            format!("name the type that you mean, as in `{first}/{key}` or `{json_type}/{key}`");
        schemas.faults.add(format.span, problem, help);
    }
    Some((format.path.clone(), ChosenBy::Format(format.key.to_owned())))
}

fn by_crate<'a>(
    schemas: &mut Schemas<'a>,
    rust_type: &'a RustType<'a>,
    hint: &str,
    depth: usize,
) -> Option<(String, ChosenBy)> {
    let additions = schemas.additions;
    let span = rust_type.path.span;
    // The path starts with the crate's own name, which the user may have changed.
    let dependency = additions.dependencies.iter().find(|dependency| {
        dependency.package.as_ref().unwrap_or(&dependency.name) == rust_type.krate
    })?;
    let start = format!("{}::", rust_type.krate.replace('-', "_"));
    let Some(rest) = rust_type.path.value.strip_prefix(&start) else {
        let problem = "this path is not in the crate that is named beside it";
        schemas
            .faults
            .add(span, problem, format!("start it with `{start}`"));
        return None;
    };
    let name = dependency.name.replace('-', "_");
    let path = rust_path::read(
        &format!("{name}::{rest}"),
        span,
        additions,
        &mut schemas.faults,
    )?;
    if path.contains('<') && !rust_type.parameters.is_empty() {
        schemas.faults.add(
            span,
            "this path has arguments and also `parameters`",
            "remove one of them",
        );
        return None;
    }
    if depth == MAX_CONTAINER_DEPTH {
        schemas.faults.push(too_deep(span));
        return None;
    }
    let mut parameters = Vec::new();
    for parameter in &rust_type.parameters {
        let view = schemas.graph.merge([*parameter]);
        parameters.push(schemas.type_of(&view, &format!("{hint}Parameter"), depth + 1));
    }
    Some((path, ChosenBy::Crate { name, parameters }))
}

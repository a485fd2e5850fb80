//! Turns path, query, header and cookie parameters into inputs.

mod extensions;
mod form;

use indexmap::IndexMap;
use openapiv3::{Parameter, ParameterSchemaOrContent, PathStyle, QueryStyle};

use super::inputs::{self, Unnamed};
use super::schema::{Files, Schemas, View};
use super::{is_token, media, type_hint};
use crate::diagnostic::Faults;
use crate::ir::{Input, Place, Role, Security, Shape, Style, Type};
use crate::spec::check::{Extension, Listed, Located, Position, Route};

use form::{AS_TEXT, check_form, is_scalar, make_text, wire_form};

pub struct Parameters {
    pub inputs: Vec<Unnamed>,
    /// Whether one could not be read, through a fault that is already reported.
    pub incomplete: bool,
}

pub fn lower<'a>(
    route: &Route<'a>,
    operation_name: &str,
    security: &Security,
    schemas: &mut Schemas<'a>,
    faults: &mut Faults,
) -> Parameters {
    let document = schemas.graph.document;
    let mut incomplete = false;
    // An operation's parameter replaces the path's of the same name.
    let mut merged = IndexMap::new();
    for level in document.parameters(route) {
        let mut seen = IndexMap::new();
        for Listed {
            position: written,
            reference,
            part,
        } in level
        {
            let Some(parameter) = part else {
                incomplete = true;
                continue;
            };
            let key = (location(&parameter), wire_name(&parameter));
            if let Some(first) = seen.insert(key.clone(), written.span) {
                let problem = format!(
                    "the parameter `{}` is listed twice",
                    parameter.parameter_data_ref().name
                );
                let fault = faults.add(written.span, problem, "keep one of them");
                fault.note(first, "it is first listed here");
                let (_, earlier) = &merged[&key];
                if wire_form(earlier, schemas) == wire_form(&parameter, schemas) {
                    fault.slip("parameters that are listed twice");
                }
            }
            merged.insert(key, (reference, parameter));
        }
    }

    let mut all = Vec::new();
    for (reference, parameter) in merged.into_values() {
        if is_ignored(&parameter, security, faults) {
            continue;
        }
        let Some(place) = place(&parameter, faults) else {
            incomplete = true;
            continue;
        };
        let name = extension(&parameter, "x-rust-name")
            .text()
            .unwrap_or(&parameter.item.parameter_data_ref().name);
        let suffix = if reference.is_some() { "Parameter" } else { "" };
        let hint = type_hint(reference, &format!("{operation_name} {name}"), suffix);
        for mut input in inputs_of(&parameter, place, name, &hint, schemas) {
            input.ty.nullable = false;
            check_form(&mut input, &schemas.models, faults);
            extensions::read(&parameter, &mut input, &schemas.models, faults);
            all.push(input.into());
        }
    }
    Parameters {
        inputs: all,
        incomplete,
    }
}

fn extension<'a>(parameter: &Located<'a, Parameter>, key: &str) -> Extension<'a> {
    let extensions = &parameter.item.parameter_data_ref().extensions;
    Extension::of(extensions, key, parameter.position)
}

fn location(parameter: &Parameter) -> &'static str {
    match parameter {
        Parameter::Path { .. } => "path",
        Parameter::Query { .. } => "query",
        Parameter::Header { .. } => "header",
        Parameter::Cookie { .. } => "cookie",
    }
}

fn wire_name(parameter: &Parameter) -> String {
    let name = &parameter.parameter_data_ref().name;
    match parameter {
        Parameter::Header { .. } => name.to_lowercase(),
        _ => name.clone(),
    }
}

/// These headers follow from the body, the responses and the security schemes.
fn is_ignored(
    parameter: &Located<'_, Parameter>,
    security: &Security,
    faults: &mut Faults,
) -> bool {
    if !matches!(parameter.item, Parameter::Header { .. }) {
        return false;
    }
    match wire_name(parameter).as_str() {
        "accept" | "content-type" => true,
        "authorization" => !security.alternatives.is_empty(),
        name @ ("content-length" | "transfer-encoding") => {
            let problem = format!("`{name}` follows from the body, so it cannot be a parameter");
            faults
                .add(
                    parameter.position.at("name").span,
                    problem,
                    "remove the parameter",
                )
                .slip("keywords with no effect");
            true
        }
        _ => false,
    }
}

fn place(parameter: &Located<'_, Parameter>, faults: &mut Faults) -> Option<Place> {
    let position = parameter.position;
    let data = parameter.parameter_data_ref();
    let place = match parameter.item {
        Parameter::Cookie { .. } => Place::Cookie(query_style(&QueryStyle::Form, data.explode)),
        Parameter::Path {
            style: PathStyle::Simple,
            ..
        } => Place::Path,
        Parameter::Path { style, .. } => {
            let style = if *style == PathStyle::Label {
                "label"
            } else {
                "matrix"
            };
            let problem = format!("the style `{style}` is not supported in the path");
            faults.add(position.at("style").span, problem, "remove `style`");
            return None;
        }
        Parameter::Header { .. } => Place::Header,
        Parameter::Query {
            style,
            allow_reserved,
            ..
        } => {
            if *allow_reserved {
                refuse_allow_reserved(position, faults);
            }
            Place::Query(query_style(style, data.explode))
        }
    };
    let needs_token = matches!(place, Place::Header | Place::Cookie(_));
    if data.name.is_empty() || needs_token && !is_token(&data.name) {
        let problem = format!(
            "`{}` cannot be the name of a {} parameter",
            data.name,
            location(parameter)
        );
        faults.add(
            position.at("name").span,
            problem,
            "correct the name, or remove the parameter",
        );
        return None;
    }
    let ParameterSchemaOrContent::Content(content) = &data.format else {
        return Some(place);
    };
    if matches!(place, Place::Query(_)) && content.keys().all(|key| media::is_json(key)) {
        return Some(Place::Query(Style::Json));
    }
    let problem = "a parameter with `content` is supported only as JSON in the query";
    faults.add(
        position.at("content").key_span,
        problem,
        "give the parameter a `schema`",
    );
    None
}

/// `holder` is a parameter or an encoding.
pub fn refuse_allow_reserved(holder: Position<'_>, faults: &mut Faults) {
    let span = holder.at("allowReserved").key_span;
    let help = "remove it; values are always percent-encoded";
    faults
        .add(span, "`allowReserved` is not supported", help)
        .slip("keywords with no effect");
}

pub fn query_style(style: &QueryStyle, explode: Option<bool>) -> Style {
    match (style, explode) {
        (QueryStyle::DeepObject, _) => Style::Deep,
        (QueryStyle::Form, None) | (_, Some(true)) => Style::Exploded,
        (QueryStyle::Form, _) => Style::Joined(','),
        (QueryStyle::SpaceDelimited, _) => Style::Joined(' '),
        (QueryStyle::PipeDelimited, _) => Style::Joined('|'),
    }
}

/// One input, or one for each field of an object in the query.
fn inputs_of<'a>(
    parameter: &Located<'a, Parameter>,
    place: Place,
    name: &str,
    hint: &str,
    schemas: &mut Schemas<'a>,
) -> Vec<Input> {
    let data = parameter.item.parameter_data_ref();
    let schema = match &data.format {
        ParameterSchemaOrContent::Schema(schema) => Some(schema),
        ParameterSchemaOrContent::Content(content) => {
            content.values().find_map(|media| media.schema.as_ref())
        }
    };
    let view = schemas
        .graph
        .view(schema.and_then(|schema| schemas.graph.document.schema(schema)));
    let required = data.required || place == Place::Path;
    let wire = wire_name(parameter);
    let deprecated = data.deprecated == Some(true);

    if let Place::Query(style @ (Style::Exploded | Style::Deep)) = place
        && is_spread(&view)
    {
        let mut all = Vec::new();
        for field in schemas.complete_fields(&view, hint, &Files::new()) {
            let is_nested = style == Style::Deep && !is_scalar(&field.ty, &schemas.models);
            // An object inside an exploded one would lose its own name.
            let is_list = matches!(field.ty.shape, Shape::List(_));
            let has_no_form =
                style == Style::Exploded && !is_list && !is_scalar(&field.ty, &schemas.models);
            if has_no_form {
                let problem = format!("`{}` is an object inside an exploded one", field.wire);
                let help = "give the parameter `style: deepObject`, or JSON `content`";
                schemas
                    .faults
                    .add(parameter.position.at("name").span, problem, help)
                    .slip(AS_TEXT);
            }
            let own_style = if is_nested {
                Style::Deep
            } else {
                Style::Exploded
            };
            let mut input = inputs::from_field(field, Place::Query(own_style), required);
            input.deprecated |= deprecated;
            if has_no_form {
                make_text(&mut input);
            }
            if style == Style::Deep {
                input.name = format!("{name} {}", input.name);
                input.wire = format!("{wire}[{}]", input.wire);
            }
            all.push(input);
        }
        return all;
    }

    let fixed = view
        .fixed_text()
        .filter(|_| required && place != Place::Path);
    let ty = match fixed {
        Some(_) => Type::plain(Shape::Text),
        None => schemas.complete_type(&view, hint),
    };
    let mut input = inputs::new(
        &wire,
        place,
        ty,
        required,
        parameter.position.at("name").span,
    );
    input.name = name.to_owned();
    input.docs = schemas
        .prose
        .value(data.description.as_deref(), &view, &input.ty);
    input.deprecated = deprecated;
    input.example = data
        .example
        .as_ref()
        .and_then(serde_json::Value::as_str)
        .map(str::to_owned)
        .or_else(|| view.example());
    if let Some(value) = fixed {
        input.role = Role::Constant(value);
    }
    vec![input]
}

fn is_spread(view: &View<'_>) -> bool {
    view.is_struct() && !view.invites_extra_fields()
}

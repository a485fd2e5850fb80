//! Which values can be written in a URL or a header.

use openapiv3::{Parameter, ParameterSchemaOrContent};

use super::query_style;
use crate::diagnostic::Faults;
use crate::ir::{Input, JsonType, Kind, Model, Place, Shape, Style, Type};
use crate::lower::schema::Schemas;
use crate::spec::check::Located;
use crate::text::markdown;

pub const AS_TEXT: &str = "parameters that the caller writes as text";

/// What decides how a parameter's value is written.
#[derive(Clone, Copy, PartialEq)]
pub enum WireForm {
    Scalar,
    Nested(JsonType, Option<Style>),
    Content,
}

pub fn wire_form<'a>(parameter: &Located<'a, Parameter>, schemas: &Schemas<'a>) -> WireForm {
    let data = parameter.item.parameter_data_ref();
    let ParameterSchemaOrContent::Schema(schema) = &data.format else {
        return WireForm::Content;
    };
    let style = match parameter.item {
        Parameter::Query { style, .. } => Some(query_style(style, data.explode)),
        _ => None,
    };
    match schemas
        .graph
        .view(schemas.graph.document.schema(schema))
        .json_type()
    {
        Some(nested @ (JsonType::Array | JsonType::Object)) => WireForm::Nested(nested, style),
        _ => WireForm::Scalar,
    }
}

/// A union counts if one of its variants does. The others are refused when they are sent.
pub fn is_scalar(ty: &Type, models: &[Model]) -> bool {
    let is_plain = |ty: &Type| match &ty.shape {
        Shape::List(_) | Shape::Map(_) => false,
        Shape::Model(id) => matches!(
            models[*id].kind,
            Kind::Enum(_) | Kind::Id | Kind::Union { tag: None, .. }
        ),
        _ => true,
    };
    forms(ty, models).into_iter().any(is_plain)
}

fn forms<'t>(ty: &'t Type, models: &'t [Model]) -> Vec<&'t Type> {
    match ty.shape {
        Shape::Model(id) if matches!(models[id].kind, Kind::Union { .. }) => models[id].parts(),
        _ => vec![ty],
    }
}

/// OpenAPI gives no form to values that are nested more deeply than their style allows.
pub fn check_form(input: &mut Input, models: &[Model], faults: &mut Faults) {
    let takes_objects = matches!(input.place, Place::Query(_) | Place::Cookie(_));
    let has_form = |ty: &Type| match &ty.shape {
        _ if is_scalar(ty, models) => true,
        Shape::List(item) => is_scalar(item, models),
        Shape::Map(_) => takes_objects,
        Shape::Model(id) => takes_objects && matches!(models[*id].kind, Kind::Struct { .. }),
        _ => false,
    };
    let nests = matches!(input.place, Place::Query(Style::Deep | Style::Json));
    if !nests && !forms(&input.ty, models).into_iter().any(has_form) {
        let problem = format!(
            "the value of `{}` has no supported form in a URL or header",
            input.wire
        );
        let help = "use a scalar or a list of scalars; in the query also an object, or `style: deepObject`";
        faults.add(input.span, problem, help).slip(AS_TEXT);
        make_text(input);
    }
}

/// Leaves it to the caller to write a value that has no form.
pub fn make_text(input: &mut Input) {
    input.ty = Type::plain(Shape::Text);
    input.example = None;
    if let Place::Query(style) = &mut input.place {
        *style = Style::Exploded;
    }
    let remark = "The spec does not say how this is written, so give it as the text that the server expects.";
    input.docs = markdown::paragraphs([std::mem::take(&mut input.docs), remark.to_owned()]);
}

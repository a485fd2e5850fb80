//! Finds the properties of a multipart body that are files.

use super::media::{self, Family, Offer};
use super::schema::{Files, Graph, View};
use crate::ir::{JsonType, Shape, Type};

/// Which values are files, besides binary strings.
#[derive(Clone, Copy, PartialEq)]
enum AlsoFiles {
    None,
    /// Those whose schema says nothing, as OpenAPI 3.1 writes a file.
    Untyped,
    /// Any object or string, since the part has a media type that only the caller can write.
    Documents,
}

/// The files among the body's own properties.
pub fn of_body<'a>(graph: &Graph<'a>, offer: &Offer<'a>) -> Files<'a> {
    of_form(graph, offer, &offer.view)
}

/// Whether there is a file anywhere, even in a member of a union or among unnamed fields.
pub fn has_any<'a>(graph: &Graph<'a>, offer: &Offer<'a>) -> bool {
    let mut forms = graph.members(&offer.view);
    forms.push(offer.view.clone());
    forms.iter().any(|form| {
        let unnamed = graph.additional_properties(form);
        !of_form(graph, offer, form).is_empty()
            || file_type(graph, &unnamed, AlsoFiles::None).is_some()
    })
}

fn of_form<'a>(graph: &Graph<'a>, offer: &Offer<'a>, form: &View<'a>) -> Files<'a> {
    // Only a plain object can have a setter for a file, so elsewhere an untyped value stays JSON.
    let has_untyped_files = offer.family == Family::Multipart
        && offer.view.is_struct()
        && graph.document.has_3_1_parts();
    let mut files = Files::new();
    for name in form.properties().into_keys() {
        let encoding = offer.typed.encoding.get(name);
        let has_style = encoding.is_some_and(|encoding| encoding.style.is_some());
        let also = match encoding.and_then(|encoding| encoding.content_type.as_deref()) {
            Some(media_types) if is_opaque(media_types) => AlsoFiles::Documents,
            None if has_untyped_files && !has_style => AlsoFiles::Untyped,
            _ => AlsoFiles::None,
        };
        if let Some(ty) = file_type(graph, &graph.property(form, name), also) {
            files.insert(name, ty);
        }
    }
    files
}

/// Whether the client could not write a value in any of these media types.
fn is_opaque(media_types: &str) -> bool {
    let is_writable = |name| media::is_json(name) || media::essence(name) == "text/plain";
    !media_types.split(',').any(is_writable)
}

fn file_type<'a>(graph: &Graph<'a>, property: &View<'a>, also: AlsoFiles) -> Option<Type> {
    let is_file = |view: &View<'a>| {
        if view.is_binary() || graph.members(view).iter().any(View::is_binary) {
            return true;
        }
        match also {
            _ if view.is_union() => false,
            AlsoFiles::None => false,
            AlsoFiles::Untyped => !view.schemas().any(|schema| schema.outline.constrains),
            AlsoFiles::Documents => view.may_be(JsonType::Object) || view.is(JsonType::String),
        }
    };
    let file = Type::plain(Shape::File);
    let mut forms = graph.members(property);
    forms.push(property.clone());
    for form in forms {
        if form.is(JsonType::Array) && is_file(&graph.items(&form)) {
            return Some(Type::plain(Shape::List(Box::new(file))));
        }
    }
    if is_file(property) { Some(file) } else { None }
}

//! Turns a request body into inputs: one for each field where that can be done, else one for all.

mod choice;
mod encodings;
mod raw;

use std::collections::HashSet;

use openapiv3::RequestBody;

use super::files;
use super::inputs::{self, Unnamed};
use super::media::{self, Family, Offer};

use super::schema::{Files, Schemas, View};
use super::type_hint;
use crate::diagnostic::{Faults, Span};
use crate::ir::{Body, BodyFormat, Field, JsonType, Place, Type};
use crate::spec::check::{Located, Route};

use crate::text::names;
use choice::Choice;

const AS_BYTES: &str = "bodies that the caller writes as bytes";

pub fn lower<'a>(
    route: &Route<'a>,
    operation_name: &str,
    inputs: &mut Vec<Unnamed>,
    schemas: &mut Schemas<'a>,
    faults: &mut Faults,
) -> Option<Body> {
    let listed = schemas.graph.document.request_body(route)?;
    let written = listed.position;
    let request = listed.part?;
    let offers = media::offers(&request.item.content, request.position, &schemas.graph);
    let Some(choice) = choice::choose(&offers, &schemas.graph) else {
        let span = request.position.at("content").span;
        faults.add(
            span,
            "this request body has no media type",
            "add `application/json`, or remove the body",
        );
        return None;
    };
    let Choice {
        offer,
        json,
        multipart,
    } = choice;
    let format = match offer.family {
        _ if multipart.is_some() => BodyFormat::JsonOrMultipart,
        _ if offer.is_json() => BodyFormat::Json,
        Family::Form => BodyFormat::Form,
        Family::Multipart => BodyFormat::Multipart,
        Family::Unsupported => {
            let problem = format!(
                "request bodies of the type `{}` are not supported",
                offer.media_type
            );
            let help = "use JSON, a form, `multipart/form-data`, text or bytes";
            faults
                .add(offer.position.key_span, problem, help)
                .slip(AS_BYTES);
            return Some(raw::by_hand(
                &request,
                offer,
                written.key_span,
                inputs,
                schemas,
            ));
        }
        _ => {
            return Some(raw::lower(
                &request,
                &offers,
                written.key_span,
                inputs,
                schemas,
            ));
        }
    };
    let mut body = Body {
        media_type: json.unwrap_or(offer).request_media_type(),
        multipart_media_type: multipart.map(|multipart| multipart.media_type.clone()),
        format,
        required: request.required,
        encodings: encodings::lower(&schemas.graph, multipart.unwrap_or(offer), faults),
        model: None,
    };

    let view = &offer.view;
    let hint = type_hint(listed.reference, operation_name, "Body");
    let has_files = offer.family == Family::Multipart && files::has_any(&schemas.graph, offer);
    let mut files = Files::new();
    if has_files {
        files = files::of_body(&schemas.graph, offer);
    }
    let mut fields = None;
    if can_spread(offer, &body, &files) {
        fields = spread(offer, &hint, &files, inputs, schemas);
    }
    let is_object = view.is_union() || view.may_be(JsonType::Object);
    if let Some(fields) = fields {
        body.required |= fields.iter().any(|field| field.required);
        for field in fields {
            // Only JSON can write null, and an argument must suit a request with a file too.
            let takes_null = offer.is_json() || json.is_some() && !field.required;
            let mut input = inputs::from_field(field, Place::Field, true);
            input.ty.nullable &= takes_null;
            inputs.push(Unnamed {
                input,
                gives_way: true,
            });
        }
    } else if has_files || !offer.is_json() && !is_object {
        let problem = format!(
            "this `{}` body cannot be written as named parts",
            offer.media_type
        );
        let help = "describe it as one object with `properties`";
        faults
            .add(offer.position.key_span, problem, help)
            .slip(AS_BYTES);
        return Some(raw::by_hand(
            &request,
            offer,
            written.key_span,
            inputs,
            schemas,
        ));
    } else {
        let ty = schemas.complete_type(view, &hint);
        inputs.push(whole(&request, view, ty, written.key_span, schemas));
    }
    // A model has strings where the body has files.
    if !has_files {
        body.model = schemas.named_model(view);
    }
    if let Some(multipart) = multipart
        && offer.is_json()
    {
        inputs.extend(file_setters(multipart, offer, schemas));
    }
    Some(body)
}

/// The fields that each get an input, or `None` if the body must stay in one piece.
fn spread<'a>(
    offer: &Offer<'a>,
    hint: &str,
    files: &Files<'_>,
    parameters: &[Unnamed],
    schemas: &mut Schemas<'a>,
) -> Option<Vec<Field>> {
    let mut fields = schemas.complete_fields(&offer.view, hint, files);
    fields.retain(|field| !field.read_only);
    // A JSON body often repeats a parameter, as in `PUT /pets/{id}`.
    let taken: HashSet<_> = parameters
        .iter()
        .map(|unnamed| names::words(&unnamed.input.name))
        .collect();
    let is_taken = |field: &Field| taken.contains(&names::words(&field.name));
    if offer.is_json() && fields.iter().any(is_taken) {
        return None;
    }
    Some(fields)
}

/// A setter for each file of `multipart`, since `json` has none.
fn file_setters<'a>(
    multipart: &Offer<'a>,
    json: &Offer<'a>,
    schemas: &mut Schemas<'a>,
) -> Vec<Unnamed> {
    let mut files = files::of_body(&schemas.graph, multipart);
    let json_fields = json.view.properties();
    let mut setters = Vec::new();
    for wire in multipart.view.properties().into_keys() {
        let Some(ty) = files.remove(wire) else {
            continue;
        };
        let property = schemas.graph.property(&multipart.view, wire);
        let mut input = inputs::new(wire, Place::Field, ty, false, property.span());
        input.docs = schemas.prose.value(None, &property, &input.ty);
        // In JSON, the same field may hold the file's URL or id.
        if json_fields.contains_key(wire) {
            input.name += " file";
        }
        setters.push(Unnamed {
            input,
            gives_way: true,
        });
    }
    setters
}

fn can_spread(offer: &Offer<'_>, body: &Body, files: &Files<'_>) -> bool {
    let view = &offer.view;
    if !view.is_struct() || !files.is_empty() {
        return view.is_struct();
    }
    let properties = view.properties();
    let has_unnamed_fields = view.invites_extra_fields()
        || view
            .required()
            .any(|name| !properties.contains_key(name.value));
    // An optional JSON body with required fields is left whole, so that it can still be left out.
    let must_stay_optional = offer.is_json() && !body.required && view.required().next().is_some();
    !has_unnamed_fields && !must_stay_optional
}

fn whole<'a>(
    request: &Located<'a, RequestBody>,
    view: &View<'a>,
    ty: Type,
    span: Span,
    schemas: &mut Schemas<'a>,
) -> Unnamed {
    let mut input = inputs::new("body", Place::Body, ty, request.required, span);
    input.docs = schemas
        .prose
        .value(request.item.description.as_deref(), view, &input.ty);
    Unnamed {
        input,
        gives_way: true,
    }
}

//! Sorts an operation's responses into what it returns and what its errors carry.

use indexmap::{IndexMap, IndexSet};
use openapiv3::Response;

use super::media::{self, Family, Offer};
use super::schema::{Schemas, View};
use super::{events, type_hint};
use crate::diagnostic::Faults;
use crate::ir::{
    Content, Failure, Format, Input, JsonType, Place, Reply, ResponseHeader, Shape, StatusRange,
    Type,
};
use crate::spec::check::{Listed, Route};

#[derive(Default)]
pub struct Responses {
    pub replies: Vec<Reply>,
    pub failures: Vec<Failure>,
    pub is_conditional: bool,
    pub headers: Vec<ResponseHeader>,
    /// Whether one could not be read, through a fault that is already reported.
    pub incomplete: bool,
}

pub fn lower<'a>(
    route: &Route<'a>,
    operation_name: &str,
    inputs: &[Input],
    schemas: &mut Schemas<'a>,
    error_bodies: &mut IndexSet<Type>,
    faults: &mut Faults,
) -> Responses {
    let declared = schemas.graph.document.responses(route);
    let mut listed = declared.listed;
    let headers = headers(&listed, schemas);
    let is_not_modified = |(statuses, _): &(StatusRange, _)| *statuses == StatusRange::Code(304);
    let is_conditional = listed.iter().any(is_not_modified) && inputs.iter().any(is_condition);
    if is_conditional {
        listed.retain(|entry| !is_not_modified(entry));
    }
    let has_class = |digit| {
        listed
            .iter()
            .any(|(statuses, _)| class(*statuses) == Some(digit))
    };
    // With no 2xx, a redirect is the success. With neither, `default` covers both outcomes.
    let success_class = [2, 3].into_iter().find(|digit| has_class(*digit));

    let mut responses = Responses {
        incomplete: declared.incomplete,
        is_conditional,
        headers,
        ..Responses::default()
    };
    if listed.is_empty() {
        // Nothing is said of the body, so the caller gets it as it came.
        let mut contents = vec![plain("*/*", Format::Bytes)];
        contents.retain(|_| route.verb != "head");
        responses.replies.push(Reply {
            statuses: StatusRange::Default,
            contents,
            events: None,
        });
    }
    for (
        statuses,
        Listed {
            reference, part, ..
        },
    ) in listed
    {
        let Some(response) = part else {
            responses.incomplete = true;
            continue;
        };
        let has_body =
            route.verb != "head" && !matches!(statuses, StatusRange::Code(204 | 205 | 304));
        let mut offers = media::offers(&response.item.content, response.position, &schemas.graph);
        offers.retain(|_| has_body);
        // What a redirect is for lies in its headers, so a body that cannot be read is no loss.
        if class(statuses) == Some(3) {
            offers.retain(|offer| !matches!(offer.family, Family::Unsupported | Family::Multipart));
        }
        responses.incomplete |= offers.iter().any(Offer::is_incomplete);

        let is_default = statuses == StatusRange::Default;
        let suffix = if reference.is_some() || is_default {
            String::new()
        } else {
            statuses.to_string()
        };
        let is_success = class(statuses) == success_class;
        if is_success {
            let mut hint = type_hint(reference, operation_name, "Response");
            if !responses.replies.is_empty() {
                hint += &suffix;
            }
            let contents = contents(&offers, &hint, schemas, faults);
            let events = events::lower(&offers, &format!("{operation_name} Event"), schemas);
            responses.replies.push(Reply {
                statuses,
                contents,
                events,
            });
        }
        if !is_success || is_default {
            let hint = type_hint(reference, operation_name, "Error") + &suffix;
            let body = error_body(&offers, &hint, schemas).map(|ty| error_bodies.insert_full(ty).0);
            responses.failures.push(Failure { statuses, body });
        }
    }
    responses
}

/// Whether it is a header that asks for a 304 if nothing has changed.
fn is_condition(input: &Input) -> bool {
    input.place == Place::Header
        && matches!(input.wire.as_str(), "if-none-match" | "if-modified-since")
}

fn headers<'a>(
    listed: &[(StatusRange, Listed<'a, Response>)],
    schemas: &mut Schemas<'a>,
) -> Vec<ResponseHeader> {
    let mut headers = IndexMap::<String, ResponseHeader>::new();
    for (statuses, Listed { part, .. }) in listed {
        let Some(response) = part else {
            continue;
        };
        for (name, declared) in &response.item.headers {
            let wire = name.to_lowercase();
            let header = headers.entry(wire.clone()).or_insert(ResponseHeader {
                wire,
                docs: String::new(),
                statuses: Vec::new(),
            });
            header.statuses.push(*statuses);
            if header.docs.is_empty() {
                let description = declared
                    .as_item()
                    .and_then(|item| item.description.as_deref());
                header.docs = schemas.prose.escape(description, response.position.span);
            }
        }
    }
    // OpenAPI says to ignore this one.
    headers.shift_remove("content-type");
    headers.into_values().collect()
}

fn class(statuses: StatusRange) -> Option<u16> {
    match statuses {
        StatusRange::Code(code) => Some(code / 100),
        StatusRange::Class(digit) => Some(digit),
        StatusRange::Default => None,
    }
}

fn error_body<'a>(offers: &[Offer<'a>], hint: &str, schemas: &mut Schemas<'a>) -> Option<Type> {
    let offer = offers.first().filter(|offer| offer.is_json())?;
    let ty = schemas.complete_type(&offer.view, hint).not_null();
    if offer.view.incomplete && ty.shape == Shape::Any {
        return None;
    }
    Some(ty)
}

/// What the client asks for and can read.
fn contents<'a>(
    offers: &[Offer<'a>],
    hint: &str,
    schemas: &mut Schemas<'a>,
    faults: &mut Faults,
) -> Vec<Content> {
    let mut contents = Vec::new();
    let mut json_schemas = Vec::new();
    for offer in offers {
        let is_plain = is_plain(&offer.view);
        let format = match offer.family {
            Family::Unsupported | Family::Multipart => continue,
            _ if offer.is_binary() => Format::Bytes,
            Family::Anything if is_plain && offer.view.format() == Some("byte") => Format::Bytes,
            Family::Anything if is_plain && offer.view.json_type().is_some() => Format::AnyText,
            Family::Anything if is_plain => Format::Bytes,
            Family::Json | Family::NamedJson | Family::Anything => Format::Json,
            // The same data in another notation, such as XML, is not asked for where JSON will do.
            _ if !is_plain && !json_schemas.is_empty() => continue,
            Family::Text | Family::Form => Format::Text,
            Family::Bytes => Format::Bytes,
        };
        if format != Format::Json {
            contents.push(plain(&offer.media_type, format));
            continue;
        }
        let schema = offer.view.written().node.to_json();
        if !json_schemas.contains(&schema) {
            json_schemas.push(schema);
            contents.push(Content {
                media_type: offer.json_media_type(),
                format,
                ty: schemas.complete_type(&offer.view, hint),
            });
        }
    }
    // Awaiting a call that has only events gives their text.
    if contents.is_empty()
        && let Some(offer) = offers.iter().find(|offer| events::format(offer).is_some())
    {
        contents.push(plain(&offer.media_type, Format::Text));
    }
    if let (Some(offer), []) = (offers.first(), contents.as_slice()) {
        let problem = format!(
            "responses of the type `{}` are not supported",
            offer.media_type
        );
        faults.add(
            offer.position.key_span,
            problem,
            "write `application/octet-stream` to get its bytes, or another type such as `application/json`",
        ).slip("responses that are read as bytes");
        // A server could refuse a request that accepts only what is no media type.
        let is_multipart = media::essence(&offer.media_type).starts_with("multipart/");
        let accepted = if is_multipart {
            &offer.media_type
        } else {
            "*/*"
        };
        contents.push(plain(accepted, Format::Bytes));
    }
    contents
}

/// Whether the schema says no more of the body than that it is text or bytes.
fn is_plain(view: &View<'_>) -> bool {
    if view.is_union() || view.has_enum() {
        return false;
    }
    match view.json_type() {
        None => true,
        Some(JsonType::String) => {
            !view.is_named() && !matches!(view.format(), Some("date" | "date-time"))
        }
        Some(_) => false,
    }
}

fn plain(media_type: &str, format: Format) -> Content {
    let shape = if format == Format::Bytes {
        Shape::Bytes
    } else {
        Shape::Text
    };
    Content {
        media_type: media_type.to_owned(),
        format,
        ty: Type::plain(shape),
    }
}

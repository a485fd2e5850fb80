//! Finds the stream of events that a response offers, and the type of each event's data.

use super::media::{self, Offer};
use super::schema::{Graph, Schemas, View};
use crate::ir::{Content, EventFormat, Events, Format, JsonType, Shape, Type};
use crate::spec::check::Extension;

const LINES: [&str; 6] = [
    "jsonl",
    "jsonlines",
    "json-lines",
    "ndjson",
    "nd-json",
    "ldjson",
];

/// The fields of a server-sent event.
const ENVELOPE: [&str; 4] = ["data", "event", "id", "retry"];

pub fn format(offer: &Offer<'_>) -> Option<EventFormat> {
    let essence = media::essence(&offer.media_type);
    let (_, subtype) = essence.split_once('/')?;
    if essence == "text/event-stream" {
        Some(EventFormat::ServerSent)
    } else if LINES.contains(&subtype.trim_start_matches("x-")) {
        Some(EventFormat::Lines)
    } else {
        None
    }
}

/// Server-sent events are preferred, since they have names and ids.
pub fn lower<'a>(offers: &[Offer<'a>], hint: &str, schemas: &mut Schemas<'a>) -> Option<Events> {
    let streams = offers
        .iter()
        .filter_map(|offer| Some((format(offer)?, offer)));
    let (format, offer) = streams.min_by_key(|(format, _)| *format)?;
    let marker = Extension::of(
        &offer.typed.extensions,
        "x-rust-final-marker",
        offer.position,
    );
    let final_marker = marker.text().map(str::trim);

    let graph = &schemas.graph;
    let data = match (format, item(graph, offer)) {
        (_, None) => None,
        (EventFormat::Lines, Some(line)) => Some(line),
        (EventFormat::ServerSent, Some(event)) => data_of(graph, event, final_marker),
    };
    let (data_format, ty) = match data {
        // A union that stands for several kinds of event has no schema to rule out null.
        Some(view) if view.parts.is_empty() => {
            (Format::Json, schemas.complete_type(&view, hint).not_null())
        }
        Some(view) => (Format::Json, schemas.complete_type(&view, hint)),
        None => (Format::Text, Type::plain(Shape::Text)),
    };
    Some(Events {
        format,
        content: Content {
            media_type: offer.media_type.clone(),
            format: data_format,
            ty,
        },
        final_marker: final_marker.map(str::to_owned),
    })
}

/// The schema of one item. Before `itemSchema`, `schema` stood for an item, a list of them or the text.
fn item<'a>(graph: &Graph<'a>, offer: &Offer<'a>) -> Option<View<'a>> {
    if let Some(item) = &offer.item {
        return Some(item.clone());
    }
    let view = &offer.view;
    if view.is(JsonType::Array) {
        return Some(graph.items(view));
    }
    Some(view.clone()).filter(|view| !is_text(view))
}

/// The schema of the JSON in an event's data, or `None` for text.
fn data_of<'a>(graph: &Graph<'a>, event: View<'a>, marker: Option<&str>) -> Option<View<'a>> {
    let mut kinds = graph.members(&event);
    if kinds.is_empty() {
        kinds.push(event.clone());
    }
    if !kinds.iter().all(is_envelope) || !kinds.iter().any(has_data) {
        return Some(event).filter(|event| !is_text(event));
    }

    let mut fields = Vec::new();
    for kind in kinds.iter().filter(|kind| has_data(kind)) {
        let data = graph.property(kind, "data");
        if marker.is_some() && data.fixed_text().as_deref() == marker {
            continue;
        }
        let is_json = data.content_media_type().is_some_and(media::is_json);
        if is_text(&data) && !is_json && data.content_schema().is_none() {
            return None;
        }
        fields.push(data);
    }
    graph.content_of_any(&fields)
}

/// Whether the schema describes a whole event, as the standard has it, and not only its data.
fn is_envelope(view: &View<'_>) -> bool {
    let properties = view.properties();
    !properties.is_empty() && properties.keys().all(|name| ENVELOPE.contains(name))
}

fn has_data(view: &View<'_>) -> bool {
    view.properties().contains_key("data")
}

fn is_text(view: &View<'_>) -> bool {
    !view.is_union() && matches!(view.json_type(), None | Some(JsonType::String))
}

//! The media types that a body is offered in.

use openapiv3::{Content, MediaType};

use super::is_token;
use super::schema::{Graph, View};
use crate::spec::check::Position;

/// What a media type holds. The order is that of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Json,
    /// JSON under a name of its own, such as `application/problem+json`.
    NamedJson,
    /// A wildcard that covers JSON.
    Anything,
    Form,
    Multipart,
    Text,
    Bytes,
    /// No one value: a stream of server-sent events, another kind of multipart, or no media type at all.
    Unsupported,
}

pub struct Offer<'a> {
    /// As the spec writes it, if that can be a header's value.
    pub media_type: String,
    pub family: Family,
    pub typed: &'a MediaType,
    pub position: Position<'a>,
    pub view: View<'a>,
    /// Its `itemSchema`.
    pub item: Option<View<'a>>,
}

impl Offer<'_> {
    pub fn is_json(&self) -> bool {
        match self.family {
            Family::Json | Family::NamedJson | Family::Anything => !self.is_binary(),
            _ => false,
        }
    }

    pub fn is_incomplete(&self) -> bool {
        self.view.incomplete || self.item.as_ref().is_some_and(|item| item.incomplete)
    }

    /// Only `format` counts, since in JSON `contentMediaType` describes an ordinary string.
    pub fn is_binary(&self) -> bool {
        self.view.is_binary() && self.view.format() == Some("binary")
    }

    /// The media type to name when JSON goes under this offer.
    pub fn json_media_type(&self) -> String {
        if self.media_type.contains('*') {
            "application/json".into()
        } else {
            self.media_type.clone()
        }
    }

    /// Returns the `content-type` of a request: a wildcard becomes JSON, and keeps its parameters.
    pub fn request_media_type(&self) -> String {
        if !essence(&self.media_type).contains('*') {
            return self.media_type.clone();
        }
        match self.media_type.split_once(';') {
            Some((_, parameters)) => format!("application/json;{parameters}"),
            None => "application/json".into(),
        }
    }
}

/// The entries of `content`, which `holder` has, with the preferred one first.
pub fn offers<'a>(content: &'a Content, holder: Position<'a>, graph: &Graph<'a>) -> Vec<Offer<'a>> {
    let mut offers = Vec::new();
    for (key, typed) in content {
        let is_printable = key.chars().all(|c| c == ' ' || c.is_ascii_graphic());
        let schema = typed
            .schema
            .as_ref()
            .and_then(|schema| graph.document.schema(schema));
        let item = typed.extensions.get("x-itemSchema");
        let item = item.and_then(|item| graph.document.root.lookup(item["$ref"].as_str()?));
        offers.push(Offer {
            media_type: if is_printable {
                key.trim().to_owned()
            } else {
                essence(key)
            },
            family: family(key),
            typed,
            position: holder.at("content").at(key),
            view: graph.view(schema),
            item: item.map(|item| graph.view(Some(item))),
        });
    }
    offers.sort_by_key(|offer| (!offer.is_json(), offer.family));
    offers
}

pub fn is_json(media_type: &str) -> bool {
    matches!(family(media_type), Family::Json | Family::NamedJson)
}

/// A media type without its parameters.
pub fn essence(media_type: &str) -> String {
    media_type
        .split(';')
        .next()
        .unwrap_or_default()
        .trim()
        .to_lowercase()
}

/// A `String` can only stand for text in these encodings.
fn is_utf8(media_type: &str) -> bool {
    let lower = media_type.to_lowercase().replace(['"', ' '], "");
    let mut charsets = lower
        .split(';')
        .filter_map(|part| part.strip_prefix("charset="));
    charsets.all(|charset| matches!(charset, "utf-8" | "utf8" | "us-ascii"))
}

fn family(media_type: &str) -> Family {
    let essence = essence(media_type);
    let Some((kind, subtype)) = essence.split_once('/') else {
        return Family::Unsupported;
    };
    match (kind, subtype) {
        _ if !is_token(kind) || !is_token(subtype) => Family::Unsupported,
        ("application", "json") => Family::Json,
        ("*" | "application", "*") => Family::Anything,
        ("text", "json") => Family::NamedJson,
        _ if subtype.ends_with("+json") => Family::NamedJson,
        ("application", "x-www-form-urlencoded") => Family::Form,
        ("multipart", "form-data") => Family::Multipart,
        ("multipart", _) | ("text", "event-stream") => Family::Unsupported,
        ("text", _) if is_utf8(media_type) => Family::Text,
        _ => Family::Bytes,
    }
}

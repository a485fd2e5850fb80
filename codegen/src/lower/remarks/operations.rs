//! The remarks on an operation: on its security, parameters, bodies, responses and servers.

use std::collections::HashMap;

use serde_json::json;

use super::{Entries, entries, keywords, of_value, other_keys, remark};
use crate::ir::{Body, BodyFormat, Format, Input, JsonType, Operation, Place, Remark, Shape};
use crate::lower::media::{self, Family, Offer};
use crate::lower::schema::{Graph, View};
use crate::lower::{files, security};
use crate::spec::check::{Document, Route};
use crate::spec::load::tree::Node;

const IN_INPUT: &[&str] = &[
    "name",
    "in",
    "required",
    "deprecated",
    "schema",
    "content",
    "style",
    "explode",
];

const IN_ENCODING: &[&str] = &["contentType", "style", "explode"];

const IN_SCHEME: &[&str] = &["type", "in", "name", "scheme"];

const IN_FILE: &[&str] = &["$ref", "allOf", "type", "format", "deprecated"];

pub fn of_operation<'a>(
    route: &Route<'a>,
    operation: &Operation,
    graph: &Graph<'a>,
) -> Vec<Remark> {
    let document = graph.document;
    let written = route.operation.position.node();
    let mut remarks = security(document, written);
    remarks.extend(parameters(route, operation, graph));
    remarks.extend(body(route, operation, graph));
    remarks.extend(responses(document, route, operation));
    remarks.extend(entries("", "callback", written.at("callbacks")));

    // The first server, with the default of each variable, is the base URL.
    let levels = [written, route.path_item.position.node(), document.root];
    let mut lists = levels.iter().map(|level| level.items("servers"));
    let servers = lists.find(|list| !list.is_empty()).unwrap_or_default();
    for (index, server) in servers.iter().enumerate() {
        if index > 0 {
            remarks.push(remark("", "other server", server.at("url")));
        }
        remarks.extend(entries("", "server variable", server.at("variables")));
    }
    remarks
}

pub fn of_document(document: &Document<'_>) -> Vec<Remark> {
    entries("", "webhook", document.root.at("webhooks"))
}

fn security<'a>(document: &'a Document<'a>, operation: &Node) -> Vec<Remark> {
    let root = document.root;
    let requirements = operation.get("security").unwrap_or(root.at("security"));
    let declared = document.security_schemes();
    let mut remarks = Vec::new();
    let mut uses = HashMap::new();
    for (key, scopes) in requirements.list().iter().flat_map(Node::map) {
        let place = format!("security `{key}`");
        // A token needs all the scopes of one alternative, so it matters which one has a scope.
        let count = uses.entry(key).or_insert(0);
        *count += 1;
        let keyword = match count {
            1 => "scope".to_owned(),
            _ => format!("scope of alternative {count}"),
        };
        for scope in scopes.list() {
            remarks.push(remark(&place, &keyword, scope));
        }
        if let Some(scheme) = declared
            .get(key.as_str())
            .and_then(|listed| listed.part.as_ref())
        {
            let is_sent = security::destination(scheme).is_ok();
            let acted_on = if is_sent { IN_SCHEME } else { &[] };
            remarks.extend(other_keys(&place, scheme.position.node(), acted_on));
        }
    }
    remarks
}

fn parameters<'a>(route: &Route<'a>, operation: &Operation, graph: &Graph<'a>) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for listed in graph.document.parameters(route).into_iter().flatten() {
        let Some(parameter) = listed.part else {
            continue;
        };
        let node = parameter.position.node();
        let (location, name) = (&node.at("in").text, &node.at("name").text);
        let place = format!("{location} `{name}`");
        let mut inputs = operation.inputs.iter();
        let input = inputs.find(|input| {
            input.wire.eq_ignore_ascii_case(name)
                && !matches!(input.place, Place::Field | Place::Body)
        });
        let view = graph.view(node.get("schema"));
        // A lenient run takes as text a list or an object that it cannot write.
        let has_parts = view.is(JsonType::Array) || view.is(JsonType::Object);
        if input.is_some_and(|input| !has_parts || input.ty.shape != Shape::Text) {
            remarks.extend(other_keys(&place, node, IN_INPUT));
        } else if input.is_none() && view.is_struct() {
            remarks.extend(other_keys(&place, node, IN_INPUT));
            remarks.extend(of_object(&place, &view, None));
        } else {
            remarks.push(remark("", &format!("parameter {place}"), node));
        }
    }
    remarks
}

fn body<'a>(route: &Route<'a>, operation: &Operation, graph: &Graph<'a>) -> Vec<Remark> {
    let Some(body) = graph
        .document
        .request_body(route)
        .and_then(|body| body.part)
    else {
        return Vec::new();
    };
    let mut inputs = operation.inputs.iter();
    let whole = inputs.find(|input| input.place == Place::Body);
    let mut remarks = Vec::new();
    let mut unmatched = operation.body.as_ref();
    for offer in media::offers(&body.item.content, body.position, graph) {
        let node = offer.position.node();
        match unmatched.take_if(|sent| is_offered(&sent.media_type, &offer.media_type)) {
            None => remarks.push(media_type("body", &offer.media_type, node)),
            Some(sent) if sent.format == BodyFormat::Raw => {
                remarks.extend(untyped("body", node));
            }
            Some(sent) => {
                remarks.extend(of_object("body", &offer.view, whole));
                remarks.extend(encodings(sent, node));
                remarks.extend(of_files(&offer, graph));
            }
        }
    }
    remarks
}

fn encodings(body: &Body, offer: &Node) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for (field, encoding) in offer.entries("encoding") {
        let is_obeyed = body.encodings.iter().any(|obeyed| obeyed.wire == field);
        let acted_on = if is_obeyed { IN_ENCODING } else { &[] };
        remarks.extend(other_keys(&format!("body.{field}"), encoding, acted_on));
    }
    remarks
}

/// The type of a file, or of a list of them, holds nothing else that its schema says.
fn of_files<'a>(offer: &Offer<'a>, graph: &Graph<'a>) -> Vec<Remark> {
    let mut remarks = Vec::new();
    if offer.family != Family::Multipart {
        return remarks;
    }
    let files = files::of_body(graph, offer);
    let names = offer.view.properties().into_keys();
    for name in names.filter(|name| files.contains_key(name)) {
        for schema in graph.property(&offer.view, name).schemas() {
            remarks.extend(other_keys(&format!("body.{name}"), schema.node, IN_FILE));
        }
    }
    remarks
}

/// Where an object's fields are inputs, no type holds what is said of the object around them. One that is passed
/// `whole` gives the same remarks, so that one can be compared with the other.
fn of_object(place: &str, view: &View<'_>, whole: Option<&Input>) -> Vec<Remark> {
    let mut remarks = match whole {
        Some(input) => of_value(view, &input.ty.shape),
        None => keywords(view, Entries::Untyped, |_| false),
    };
    for schema in view.schemas() {
        for key in ["minProperties", "maxProperties"] {
            remarks.extend(schema.node.get(key).map(|value| remark("", key, value)));
        }
        if let Some(values) = schema.node.get("enum").filter(|_| view.is_struct()) {
            remarks.push(remark("", "enum", values));
        }
    }
    for remark in &mut remarks {
        remark.place = place.to_owned();
    }
    remarks
}

fn responses<'a>(
    document: &'a Document<'a>,
    route: &Route<'a>,
    operation: &Operation,
) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for (statuses, listed) in document.responses(route).listed {
        let Some(response) = listed.part else {
            continue;
        };
        let place = format!("response {statuses}");
        let node = response.position.node();
        remarks.extend(entries(&place, "header", node.at("headers")));

        let mut replies = operation.replies.iter();
        let reply = replies.find(|reply| reply.statuses == statuses);
        let contents = reply.map_or(&[][..], |reply| &reply.contents);
        let events = reply.and_then(|reply| reply.events.as_ref());
        let mut failures = operation.failures.iter();
        let mut reads_failure =
            failures.any(|failure| failure.statuses == statuses && failure.body.is_some());
        for (name, offer) in node.entries("content") {
            let mut read = contents.iter().chain(events.map(|events| &events.content));
            match read.find(|content| is_offered(&content.media_type, name)) {
                Some(content) if content.format == Format::Json => {}
                Some(_) => remarks.extend(untyped(&place, offer)),
                // A failure's JSON is read whatever it is called, so only the name is left.
                None if reads_failure && (media::is_json(name) || name.contains('*')) => {
                    reads_failure = false;
                    remarks.push(Remark {
                        value: name.into(),
                        ..remark(&place, "name of the JSON type", offer)
                    });
                }
                None => remarks.push(media_type(&place, name, offer)),
            }
        }
    }
    remarks
}

/// Whether `used` is what the crate makes of a media type that the spec offers.
fn is_offered(used: &str, offered: &str) -> bool {
    used == offered.trim() || offered.contains('*') && media::is_json(used)
}

fn media_type(place: &str, name: &str, offer: &Node) -> Remark {
    remark(place, &format!("media type `{name}`"), offer)
}

/// What a media type says of a body that the crate takes as text or bytes, beyond its being that.
fn untyped(place: &str, offer: &Node) -> Vec<Remark> {
    let plain = [
        json!({}),
        json!({"type": "string"}),
        json!({"type": "string", "format": "binary"}),
    ];
    let mut remarks = other_keys(place, offer, &[]);
    remarks.retain(|remark| !plain.contains(&remark.value));
    remarks
}

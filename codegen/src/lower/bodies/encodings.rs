//! Reads how the fields of a form or multipart body are written.

use crate::diagnostic::Faults;
use crate::ir::Encoding;
use crate::lower::media::{Family, Offer};
use crate::lower::parameters::{self, query_style};
use crate::lower::schema::Graph;

/// The fields that are not written in the default way.
pub fn lower<'a>(graph: &Graph<'a>, offer: &Offer<'a>, faults: &mut Faults) -> Vec<Encoding> {
    match offer.family {
        Family::Form => refuse_allow_reserved(offer, faults),
        Family::Multipart => refuse_part_headers(offer, faults),
        _ => return Vec::new(),
    }
    let mut encodings = Vec::new();
    let has_styles = offer.family == Family::Form || graph.document.has_3_1_parts();
    for (wire, typed) in &offer.typed.encoding {
        let mut encoding = Encoding {
            wire: wire.clone(),
            style: None,
            content_type: None,
        };
        if has_styles && let Some(style) = &typed.style {
            encoding.style = Some(query_style(style, Some(typed.explode)));
        } else {
            encoding.content_type = typed.content_type.as_deref().and_then(one_type);
        }
        if encoding.style.is_some() || encoding.content_type.is_some() {
            encodings.push(encoding);
        }
    }
    if offer.family == Family::Form {
        return encodings;
    }
    // A file with no `encoding` may name its media type in its schema.
    for wire in offer.view.properties().into_keys() {
        let property = graph.property(&offer.view, wire);
        let stated = property.content_media_type();
        if !offer.typed.encoding.contains_key(wire)
            && property.is_binary()
            && let Some(content_type) = stated.and_then(one_type)
        {
            encodings.push(Encoding {
                wire: wire.to_owned(),
                style: None,
                content_type: Some(content_type),
            });
        }
    }
    encodings
}

/// A list or a wildcard leaves the choice to the caller.
fn one_type(media_types: &str) -> Option<String> {
    if media_types.is_empty()
        || media_types.contains([',', '*'])
        || media_types.contains(char::is_control)
    {
        return None;
    }
    Some(media_types.to_owned())
}

/// A server reads the escaped value as the same, so a lenient run goes on.
fn refuse_allow_reserved(offer: &Offer<'_>, faults: &mut Faults) {
    for (field, encoding) in &offer.typed.encoding {
        if encoding.allow_reserved {
            let position = offer.position.at("encoding").at(field);
            parameters::refuse_allow_reserved(position, faults);
        }
    }
}

/// A part can be given no headers, so a call that must have one would always be wrong.
fn refuse_part_headers(offer: &Offer<'_>, faults: &mut Faults) {
    for (part, encoding) in &offer.typed.encoding {
        for (name, header) in &encoding.headers {
            let written = offer
                .position
                .at("encoding")
                .at(part)
                .at("headers")
                .at(name);
            // OpenAPI says to ignore this one, which `contentType` gives.
            let is_ignored = name.eq_ignore_ascii_case("content-type");
            if header.as_item().is_some_and(|header| header.required) && !is_ignored {
                let problem = "a required header on a part is not supported";
                faults.add(
                    written.key_span,
                    problem,
                    "send the value as a field of its own",
                );
            }
        }
    }
}

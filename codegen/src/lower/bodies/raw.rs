//! Bodies that the client does not encode.

use openapiv3::RequestBody;

use super::whole;
use crate::diagnostic::Span;
use crate::ir::{Body, BodyFormat, Place, Role, Shape, Type};
use crate::lower::inputs::{self, Unnamed};
use crate::lower::media::{Family, Offer};
use crate::lower::schema::{Schemas, limits};
use crate::spec::check::Located;
use crate::text::markdown::code;

/// Text or bytes that go out as the caller gives them.
pub fn lower<'a>(
    request: &Located<'a, RequestBody>,
    offers: &[Offer<'a>],
    span: Span,
    inputs: &mut Vec<Unnamed>,
    schemas: &mut Schemas<'a>,
) -> Body {
    let offers: Vec<_> = offers
        .iter()
        .filter(|offer| offer.family != Family::Unsupported)
        .collect();
    let is_text = offers
        .iter()
        .all(|offer| offer.family == Family::Text && !offer.is_binary());
    let mut ty = Type::plain(Shape::Bytes);
    if is_text {
        ty.shape = Shape::Text;
        ty.bounds = limits(&offers[0].view);
    }
    inputs.push(whole(request, &offers[0].view, ty, span, schemas));

    let media_type = match offers[..] {
        [only] if !only.media_type.contains('*') => only.media_type.clone(),
        [only] if only.family == Family::Anything => "application/octet-stream".to_owned(),
        // Only the caller knows which of them the body is.
        _ => {
            inputs.push(content_type(&offers, request.required, span));
            "application/octet-stream".to_owned()
        }
    };
    Body {
        media_type,
        multipart_media_type: None,
        format: BodyFormat::Raw,
        required: request.required,
        encodings: Vec::new(),
        model: None,
    }
}

/// For a body that the client should encode and cannot.
///
/// Its media type may need a boundary that only the caller knows, so both are arguments.
pub fn by_hand<'a>(
    request: &Located<'a, RequestBody>,
    offer: &Offer<'a>,
    span: Span,
    inputs: &mut Vec<Unnamed>,
    schemas: &mut Schemas<'a>,
) -> Body {
    let mut bytes = whole(
        request,
        &offer.view,
        Type::plain(Shape::Bytes),
        span,
        schemas,
    );
    bytes.input.role = Role::Argument;
    inputs.push(bytes);
    inputs.push(content_type(&[offer], true, span));
    Body {
        media_type: "application/octet-stream".to_owned(),
        multipart_media_type: None,
        format: BodyFormat::Raw,
        required: true,
        encodings: Vec::new(),
        model: None,
    }
}

fn content_type(offers: &[&Offer<'_>], required: bool, span: Span) -> Unnamed {
    let mut input = inputs::new(
        "content-type",
        Place::Header,
        Type::plain(Shape::Text),
        required,
        span,
    );
    let listed: Vec<_> = offers.iter().map(|offer| code(&offer.media_type)).collect();
    input.docs = format!("The media type of the body: {}.", listed.join(" or "));
    input.example = offers
        .iter()
        .map(|offer| offer.media_type.clone())
        .find(|name| !name.contains('*'));
    Unnamed {
        input,
        gives_way: true,
    }
}

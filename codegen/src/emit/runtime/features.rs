//! The Cargo features of the runtime that a spec needs.

use crate::ir::{
    Api, BodyFormat, Constraint, EventFormat, Format, Kind, Model, PagingStyle, Shape,
};

/// The features that a generated crate forwards to its users, with their comments.
pub const USER_FEATURES: [(&str, &str); 3] = [
    ("rustls", "TLS through rustls, trusting the system's roots."),
    (
        "native-tls",
        "TLS through the platform's library. It takes precedence if both are enabled.",
    ),
    (
        "blocking",
        "`.blocking()` on calls and listings, for programs with no async runtime.",
    ),
];

/// Returns the features that the code generated for `api` uses directly, in alphabetical order.
pub fn select(api: &Api) -> Vec<&'static str> {
    let operations = || api.operations.iter();
    let paging_styles = || operations().filter_map(|it| Some(&it.paging.as_ref()?.style));
    let event_formats = || operations().filter_map(|it| Some(it.events()?.format));
    let has_body = |format: BodyFormat| {
        operations().any(|it| it.body.as_ref().is_some_and(|body| body.format == format))
    };
    let is_union = |model: &Model| matches!(model.kind, Kind::Union { .. });
    let is_untagged = |model: &Model| matches!(model.kind, Kind::Union { tag: None, .. });
    let mut contents = operations()
        .flat_map(|operation| &operation.replies)
        .flat_map(|reply| &reply.contents);
    let mut constraints = api.union_schemas.iter().flatten();
    let mut inputs = operations().flat_map(|operation| &operation.inputs);

    let features = [
        ("base64", api.chooses("Base64")),
        (
            "charset",
            contents.any(|content| matches!(content.format, Format::Text | Format::AnyText)),
        ),
        ("client", true),
        (
            "decimal",
            api.chooses("Decimal") || api.types().iter().any(|ty| ty.shape == Shape::Decimal),
        ),
        (
            "download",
            operations().any(|operation| !operation.downloadable().is_empty()),
        ),
        ("events", event_formats().next().is_some()),
        ("form", has_body(BodyFormat::Form)),
        (
            "multipart",
            has_body(BodyFormat::Multipart) || has_body(BodyFormat::JsonOrMultipart),
        ),
        (
            "next-url",
            paging_styles()
                .any(|style| matches!(style, PagingStyle::NextUrl(_) | PagingStyle::LinkHeader)),
        ),
        (
            "oauth",
            api.schemes.iter().any(|it| it.client_credentials.is_some()),
        ),
        ("pagination", paging_styles().next().is_some()),
        (
            "pattern",
            constraints.any(|constraint| matches!(constraint, Constraint::Pattern(_))),
        ),
        (
            "sse",
            event_formats().any(|format| format == EventFormat::ServerSent),
        ),
        ("unions", api.models.iter().any(is_union)),
        (
            "untagged",
            !api.union_schemas.is_empty() || api.models.iter().any(is_untagged),
        ),
        ("upload", inputs.any(|input| input.ty.shape == Shape::Bytes)),
    ];
    let needed = features.into_iter().filter(|(_, is_needed)| *is_needed);
    needed.map(|(name, _)| name).collect()
}

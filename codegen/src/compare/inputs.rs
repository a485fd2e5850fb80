//! Compares the parameters and the body of two operations.

use super::findings::{Direction, Findings, Location};
use super::pair::{Pair, Pairing};
use super::properties::{self, Property};
use super::resolved::Resolved;
use super::routes::placeholder_position;
use super::{Addition, Apis, Verdict, listed, listed_set, types};
use crate::ir::{Api, Body, Encoding, Input, Operation, Place, Role, Shape, Style};

struct Parameter<'a> {
    input: &'a Input,
    /// `path`, `query`, `header` or `cookie`.
    location: &'static str,
    /// What the server knows it by. For a path parameter, that is its position.
    key: String,
}

impl<'a> Parameter<'a> {
    fn all(operation: &'a Operation) -> Vec<Self> {
        let mut parameters = Vec::new();
        for input in &operation.inputs {
            let (location, key) = match input.place {
                Place::Path => {
                    let position = placeholder_position(&operation.path, &input.wire);
                    ("path", position.unwrap_or_default().to_string())
                }
                Place::Query(_) => ("query", format!("`{}`", input.wire)),
                Place::Header => ("header", format!("`{}`", input.wire.to_ascii_lowercase())),
                Place::Cookie(_) => ("cookie", format!("`{}`", input.wire)),
                Place::Field | Place::Body => continue,
            };
            parameters.push(Self {
                input,
                location,
                key,
            });
        }
        parameters
    }

    fn describe(&self, api: &Api) -> String {
        let property = Property::of_input(self.input).describe(api);
        format!("{} {property}", self.location)
    }
}

pub fn parameters<'a>(apis: Apis<'a>, old: &'a Operation, new: &'a Operation) -> Findings<'a> {
    let mut pairing = Pairing::new(Parameter::all(old), Parameter::all(new));
    if apis.is_revision() {
        pairing.by(|parameter| parameter.input.name.clone());
    }
    pairing.by(|parameter| (parameter.location, parameter.key.clone()));

    let mut findings = Findings::default();
    let at = &Location::default();
    for old in pairing.removed {
        let verdict = Verdict::BreaksOld.and(Verdict::BreaksNew.when(is_filled_in(old.input)));
        findings.removed(at, "parameter", old.describe(apis.old), verdict);
    }
    for new in pairing.added {
        let is_required = Property::of_input(new.input).required;
        let is_sent_unasked = is_filled_in(new.input) || takes_client_value(apis.old, new.input);
        let verdict = Verdict::BreaksOld
            .when(is_required)
            .and(Verdict::BreaksNew.when(is_sent_unasked));
        findings.added(at, "parameter", new.describe(apis.new), verdict);
        if !apis.is_revision() && !is_required {
            findings.attach(Addition::Parameter {
                input: Box::new(new.input.clone()),
                operation_keys: old.key_spans.clone(),
            });
        }
    }
    for Pair { old, new } in pairing.pairs {
        let at = Location::new(&format!("{} `{}`", old.location, old.input.wire));
        findings.append(parameter(apis, &at.defined_at(old.input.span), &old, &new));
    }
    findings
}

fn parameter<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: &Parameter<'a>,
    new: &Parameter<'a>,
) -> Findings<'a> {
    let mut findings = Findings::default();
    let breaks = Verdict::BreaksBoth;
    if old.location != new.location {
        findings.value(at, "in", old.location, new.location, breaks);
    } else if old.input.place == Place::Path {
        findings.value(at, "position", &old.key, &new.key, breaks);
    } else {
        findings.value(at, "name", &old.key, &new.key, breaks);
    }

    let (old, new) = (old.input, new.input);
    let old_type = Resolved::new(apis.old, &old.ty);
    if let (Place::Query(old_style), Place::Query(new_style))
    | (Place::Cookie(old_style), Place::Cookie(new_style)) = (old.place, new.place)
    {
        // The styles other than JSON all write a single value alike.
        if old_type.has_parts() || old_style == Style::Json || new_style == Style::Json {
            let (old, new) = (describe_style(old_style), describe_style(new_style));
            findings.value(at, "style", old, new, breaks);
        }
    }
    let (old_property, new_property) = (Property::of_input(old), Property::of_input(new));
    findings.append(properties::compare(apis, at, &old_property, &new_property));
    if apis.is_revision() {
        findings.append(extensions(apis, at, old, new));
    } else {
        // The defaults of fields are left out, since they can be the vendor's sentences.
        let new_type = Resolved::new(apis.new, &new.ty);
        let (old, new) = (old_type.default(), new_type.default());
        findings.optional(at, "default", old, new, Verdict::Compatible);
    }
    findings
}

/// A parameter's `x-rust-` keys, which change what the new crate sends.
fn extensions<'a>(apis: Apis<'a>, at: &Location, old: &Input, new: &Input) -> Findings<'a> {
    let mut findings = Findings::default();
    let breaks = Verdict::BreaksNew;
    let was_client_wide = old.role == Role::ClientWide;
    findings.value(
        at,
        "x-rust-client-wide",
        was_client_wide,
        new.role == Role::ClientWide,
        breaks.when(was_client_wide || takes_client_value(apis.old, new)),
    );
    findings.optional(
        at,
        "x-rust-exactly-one-of",
        listed(&old.exactly_one_of),
        listed(&new.exactly_one_of),
        breaks,
    );
    findings.optional(
        at,
        "x-rust-with-provider",
        listed_set(&old.with_provider),
        listed_set(&new.with_provider),
        breaks,
    );
    findings
}

/// Whether the crate sends a value of its own for this input.
fn is_filled_in(input: &Input) -> bool {
    matches!(input.role, Role::Constant(_))
        || !input.exactly_one_of.is_empty()
        || !input.with_provider.is_empty()
}

/// Whether a value that programs already set on their client would now be sent as this input.
fn takes_client_value(old: &Api, input: &Input) -> bool {
    let mut existing = old.client_wide.iter();
    input.role == Role::ClientWide && existing.any(|old| old.name == input.name)
}

pub fn body<'a>(apis: Apis<'a>, old: &'a Operation, new: &'a Operation) -> Findings<'a> {
    let mut findings = Findings::default();
    let (old_body, new_body) = match (&old.body, &new.body) {
        (Some(old), Some(new)) => (old, new),
        (Some(old), None) => {
            let at = &Location::default();
            findings.removed(at, "body", describe_body(old), Verdict::BreaksOld);
            return findings;
        }
        (None, Some(new)) => {
            let verdict = Verdict::BreaksBoth.when(new.required);
            findings.added(&Location::default(), "body", describe_body(new), verdict);
            return findings;
        }
        (None, None) => return findings,
    };
    let Body {
        media_type,
        required,
        // These follow from the media types, of which the others are among the remarks.
        format: _,
        multipart_media_type: _,
        // These are compared below.
        encodings: _,
        // `surface` compares the twin that takes it.
        model: _,
    } = old_body;
    let at = &Location::new("body");
    let verdict = Verdict::BreaksBoth;
    findings.value(at, "media type", media_type, &new_body.media_type, verdict);
    // Either way, a call with nothing set now sends something else.
    let verdict = Verdict::BreaksNew.and(Verdict::BreaksOld.when(new_body.required));
    findings.value(at, "required", required, &new_body.required, verdict);

    let (old_fields, new_fields) = (body_fields(apis.old, old), body_fields(apis.new, new));
    findings.append(encodings(at, old_body, new_body, old_fields.as_deref()));
    if let (Some(old), Some(new)) = (whole_body(old), whole_body(new)) {
        let at = &at.defined_at(old.span);
        findings.append(types::compare(apis, at, &old.ty, &new.ty));
    } else if let (Some(old), Some(new)) = (old_fields, new_fields) {
        findings.append(properties::compare_all(apis, at, old, new, None));
    } else {
        let (old, new) = (body_type(apis.old, old), body_type(apis.new, new));
        findings.value(at, "type", old, new, Verdict::BreaksBoth);
    }
    findings
}

fn describe_body(body: &Body) -> String {
    let presence = if body.required {
        "required"
    } else {
        "optional"
    };
    format!("({presence} {})", body.media_type)
}

fn body_type(api: &Api, operation: &Operation) -> &'static str {
    match whole_body(operation) {
        Some(body) => Resolved::new(api, &body.ty).type_name(),
        None => "object",
    }
}

fn encodings<'a>(
    at: &Location,
    old: &Body,
    new: &Body,
    old_fields: Option<&[Property]>,
) -> Findings<'a> {
    let describe = |body: &Body, wire: &str| {
        let mut encodings = body.encodings.iter();
        let Encoding {
            wire: _,
            style,
            content_type,
        } = encodings.find(|encoding| encoding.wire == wire)?;
        listed(style.map(describe_style).iter().chain(content_type))
    };
    let mut findings = Findings::default();
    for encoding in old.encodings.iter().chain(&new.encodings) {
        let wire = &encoding.wire;
        let is_new_field =
            old_fields.is_some_and(|fields| fields.iter().all(|field| field.wire != wire));
        findings.optional(
            &at.join(&format!(".{wire}")),
            "encoding",
            describe(old, wire),
            describe(new, wire),
            Verdict::BreaksBoth.when(!is_new_field),
        );
    }
    findings
}

fn whole_body(operation: &Operation) -> Option<&Input> {
    operation
        .inputs
        .iter()
        .find(|input| input.place == Place::Body)
}

/// The fields of the body, whether callers set them one by one or pass an object.
fn body_fields<'a>(api: &'a Api, operation: &'a Operation) -> Option<Vec<Property<'a>>> {
    let Some(whole) = whole_body(operation) else {
        let fields = operation
            .inputs
            .iter()
            .filter(|input| input.place == Place::Field);
        return Some(fields.map(Property::of_input).collect());
    };
    let mut body = Resolved::new(api, &whole.ty);
    if let [only] = body.variants() {
        body = Resolved::new(api, &only.ty);
    }
    if body.type_name() != "object" || matches!(body.ty.shape, Shape::Map(_)) {
        return None;
    }
    Some(Property::of_fields(body.fields(), Direction::Request))
}

fn describe_style(style: Style) -> String {
    match style {
        Style::Exploded => "exploded".to_owned(),
        Style::Joined(separator) => format!("joined by {separator:?}"),
        Style::Deep => "deepObject".to_owned(),
        Style::Json => "JSON".to_owned(),
    }
}

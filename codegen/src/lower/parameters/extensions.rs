//! Reads the `x-rust-` keys of a parameter.

use openapiv3::Parameter;

use super::extension;
use crate::diagnostic::Faults;
use crate::ir::{Input, Kind, Model, Place, Role, Shape};
use crate::lower::is_token;
use crate::spec::check::{Located, Position};
use crate::text::markdown;

pub fn read(
    parameter: &Located<'_, Parameter>,
    input: &mut Input,
    models: &[Model],
    faults: &mut Faults,
) {
    let client_wide = extension(parameter, "x-rust-client-wide");
    if client_wide.flag() == Some(true) {
        if input.role != Role::Setter {
            let span = client_wide.position.key_span;
            faults.add(
                span,
                "a client-wide parameter cannot be required",
                "remove `required: true`",
            );
        }
        input.role = Role::ClientWide;
    }
    let idempotency_key = extension(parameter, "x-rust-idempotency-key");
    if idempotency_key.flag() == Some(true) {
        make_idempotency_key(input, models, idempotency_key.position, faults);
    }
    input.exactly_one_of = header_values(parameter, "x-rust-exactly-one-of", input, models, faults);
    input.with_provider = header_values(parameter, "x-rust-with-provider", input, models, faults);
}

/// The client can always supply the key, so even a required one is no argument.
fn make_idempotency_key(
    input: &mut Input,
    models: &[Model],
    at: Position<'_>,
    faults: &mut Faults,
) {
    let is_text = match input.ty.shape {
        Shape::Model(id) => matches!(models[id].kind, Kind::Id),
        _ => input.ty.shape == Shape::Text,
    };
    if input.place != Place::Header || !is_text {
        let problem = "an idempotency key must be a header that is a string";
        faults.add(at.key_span, problem, "remove `x-rust-idempotency-key`");
    } else if !matches!(input.role, Role::Argument | Role::Setter) {
        let problem = "an idempotency key cannot be the same for all calls";
        faults.add(
            at.key_span,
            problem,
            "remove its `x-rust-client-wide`, `const` or `enum`",
        );
    }
    input.role = Role::Setter;
    input.is_idempotency_key = true;
    let note = "Unless you set it, each call gets a random UUID, which stays the same for all its attempts.";
    input.docs = markdown::paragraphs([&input.docs, note]);
}

/// The values under `key`, each of which must be one that the list header `input` can hold.
fn header_values(
    parameter: &Located<'_, Parameter>,
    key: &str,
    input: &Input,
    models: &[Model],
    faults: &mut Faults,
) -> Vec<String> {
    let list = extension(parameter, key);
    if !list.is_given() {
        return Vec::new();
    }
    if input.place != Place::Header
        || !matches!(input.ty.shape, Shape::List(_))
        || list.value.as_array().is_none_or(Vec::is_empty)
    {
        let problem = format!("`{key}` needs some values, and a header that is a list");
        faults.add(
            list.position.key_span,
            problem,
            "add the values, or remove the key",
        );
        return Vec::new();
    }
    let mut known = Vec::new();
    // A provider's values are not the caller's to choose, so the enum need not list them.
    if let Some(Kind::Enum(values)) = input.ty.model_within().map(|id| &models[id].kind)
        && key == "x-rust-exactly-one-of"
    {
        known = values.iter().map(|value| value.wire.as_str()).collect();
    }
    let mut values = Vec::new();
    for value in list.items() {
        let text = value.text().unwrap_or_default();
        if !is_token(text) || !known.is_empty() && !known.contains(&text) {
            let problem = format!("`{text}` is not a value of `{}`", input.wire);
            faults.misspelt(value.position.span, problem, text, known.iter().copied());
        }
        values.push(text.to_owned());
    }
    values
}

//! Names the arguments and setters of an operation, and finds those that the client shares.

use crate::diagnostic::{Faults, Span};
use crate::emit::runtime::names::{CALL_METHODS, CLIENT_BUILDER_METHODS, LISTING_METHODS};
use crate::ir::{Field, Input, Operation, Place, Presence, Role, Type};
use crate::text::names;
use crate::text::scope::{Case, Claim, Scope};

/// An input whose `name` is still the text that its Rust name will be made from.
pub struct Unnamed {
    pub input: Input,
    /// Whether its name yields to a parameter's, as that of a body or of a form's field does.
    pub gives_way: bool,
}

impl From<Input> for Unnamed {
    fn from(input: Input) -> Self {
        Self {
            input,
            gives_way: false,
        }
    }
}

pub fn new(wire: &str, place: Place, ty: Type, required: bool, span: Span) -> Input {
    Input {
        name: wire.to_owned(),
        wire: wire.to_owned(),
        docs: String::new(),
        deprecated: false,
        role: if required {
            Role::Argument
        } else {
            Role::Setter
        },
        null_setter: None,
        option_setter: None,
        exactly_one_of: Vec::new(),
        with_provider: Vec::new(),
        is_idempotency_key: false,
        example: None,
        place,
        ty,
        span,
    }
}

pub fn from_field(field: Field, place: Place, holder_is_required: bool) -> Input {
    let required = field.required && holder_is_required;
    let mut input = Input {
        name: field.name,
        docs: field.docs,
        deprecated: field.deprecated,
        example: field.example,
        ..new(&field.wire, place, field.ty, required, field.span)
    };
    if let Presence::Fixed(value) = field.presence
        && required
    {
        input.role = Role::Constant(value);
    }
    input
}

pub fn name(unnamed: Vec<Unnamed>, is_paged: bool, faults: &mut Faults) -> Vec<Input> {
    let mut reserved = CALL_METHODS.to_vec();
    if is_paged {
        reserved.extend(LISTING_METHODS);
    }
    // Such a setter is also on the client's builder and on every other call.
    let mut reserved_widely = CLIENT_BUILDER_METHODS.to_vec();
    reserved_widely.extend(LISTING_METHODS);
    let is_wide = |input: &Input| input.role == Role::ClientWide;
    let wide_names: Vec<_> = unnamed
        .iter()
        .filter(|unnamed| is_wide(&unnamed.input))
        .map(|unnamed| names::words(&unnamed.input.name))
        .collect();
    reserved.extend(
        reserved_widely
            .into_iter()
            .filter(|name| wide_names.iter().any(|wide| wide == name)),
    );

    let mut claims = Vec::new();
    for Unnamed { input, gives_way } in &unnamed {
        claims.push(Claim {
            is_invented: *gives_way,
            qualifier: Some(match input.place {
                Place::Path => "path",
                Place::Query(_) => "query",
                Place::Header => "header",
                Place::Cookie(_) => "cookie",
                Place::Field => "field",
                Place::Body => "content",
            }),
            ..Claim::new(&input.name, &input.wire, input.span)
        });
    }
    let mut scope = Scope::new(Case::Snake, &reserved);
    let names = scope.assign(&claims, "`x-rust-name`", faults);

    let mut inputs = Vec::new();
    for (Unnamed { mut input, .. }, name) in unnamed.into_iter().zip(names) {
        if input.role == Role::Setter && input.ty.nullable {
            input.null_setter = Some(scope.invent(&format!("{name} null"), None));
        }
        let is_parameter = matches!(
            input.place,
            Place::Query(_) | Place::Header | Place::Cookie(_)
        );
        let is_optional = input.role == Role::Setter || is_wide(&input) && !input.accumulates();
        if is_parameter && is_optional {
            input.option_setter = Some(scope.invent(&format!("set {name}"), None));
        }
        input.name = name;
        inputs.push(input);
    }
    inputs
}

/// The client has one setter for a parameter, so every operation must mean the same by it.
pub fn client_wide(operations: &[Operation], faults: &mut Faults) -> Vec<Input> {
    let mut shared: Vec<Input> = Vec::new();
    let inputs = operations.iter().flat_map(|operation| &operation.inputs);
    for input in inputs.filter(|input| input.role == Role::ClientWide) {
        let is_same = |other: &&Input| {
            other.name == input.name || other.place == input.place && other.wire == input.wire
        };
        let Some(other) = shared.iter().find(is_same) else {
            shared.push(input.clone());
            continue;
        };
        if other.span.start != input.span.start {
            let problem = format!(
                "the client-wide parameter `{}` is defined twice",
                input.name
            );
            let help = "define it once under `components/parameters`, and refer to that";
            faults
                .add(input.span, problem, help)
                .note(other.span, "the other one is here");
        } else if other.name != input.name || other.option_setter != input.option_setter {
            let problem = format!(
                "the client-wide parameter `{}` collides with another in one operation",
                input.wire
            );
            faults.add(input.span, problem, "rename one with `x-rust-name`");
        }
    }
    shared
}

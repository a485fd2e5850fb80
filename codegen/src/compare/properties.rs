//! Compares named values: the fields of an object, the fields of a body, and parameters.

use std::rc::Rc;

use serde_json::Value;

use super::findings::{Direction, Findings, Location};
use super::pair::{Pair, Pairing};
use super::resolved::Resolved;
use super::{Addition, Apis, NewField, Verdict, quoted, renames, types};
use crate::diagnostic::Span;
use crate::ir::{Api, Field, Input, Presence, Role, Type};

/// What a field and an operation's input have in common.
pub struct Property<'a> {
    name: &'a str,
    pub wire: &'a str,
    ty: &'a Type,
    pub required: bool,
    /// Whether the crate cannot do without it. A required field with an empty default is read as that.
    is_needed: bool,
    /// Whether callers write `name`, as they do for a setter or a struct field but not for a positional argument.
    has_public_name: bool,
    constant: Option<&'a str>,
    deprecated: bool,
    read_only: bool,
    write_only: bool,
    span: Span,
}

impl<'a> Property<'a> {
    pub fn of_input(input: &'a Input) -> Self {
        let Input {
            name,
            wire,
            ty,
            role,
            deprecated,
            span,
            // `inputs` and `operations` compare these.
            place: _,
            exactly_one_of: _,
            with_provider: _,
            is_idempotency_key: _,
            // These are not on the wire.
            null_setter: _,
            option_setter: _,
            docs: _,
            example: _,
        } = input;
        let required = matches!(role, Role::Argument | Role::Constant(_));
        Self {
            name,
            wire,
            ty,
            required,
            is_needed: required,
            has_public_name: !required,
            constant: match role {
                Role::Constant(value) => Some(value),
                _ => None,
            },
            deprecated: *deprecated,
            read_only: false,
            write_only: false,
            span: *span,
        }
    }

    /// The fields that travel in this direction.
    pub fn of_fields(fields: &'a [Field], direction: Direction) -> Vec<Self> {
        let properties = fields.iter().map(|field| Self::of_field(field, direction));
        properties.flatten().collect()
    }

    fn of_field(field: &'a Field, direction: Direction) -> Option<Self> {
        let Field {
            name,
            wire,
            ty,
            required,
            presence,
            read_only,
            write_only,
            deprecated,
            span,
            docs: _,
            example: _,
        } = field;
        let is_always_there = matches!(presence, Presence::Required | Presence::Fixed(_));
        let is_needed = match direction {
            Direction::Request if !read_only => is_always_there,
            // A field that may be null is read as that where it is missing.
            Direction::Response if !write_only => is_always_there && !ty.nullable,
            _ => return None,
        };
        Some(Self {
            name,
            wire,
            ty,
            required: *required,
            is_needed,
            has_public_name: true,
            constant: match presence {
                Presence::Fixed(value) => Some(value),
                _ => None,
            },
            deprecated: *deprecated,
            read_only: *read_only,
            write_only: *write_only,
            span: *span,
        })
    }

    pub fn describe(&self, api: &Api) -> String {
        let resolved = Resolved::new(api, self.ty);
        let presence = if self.required {
            "required"
        } else {
            "optional"
        };
        let nullable = if resolved.nullable() { " nullable" } else { "" };
        format!(
            "`{}` ({presence}{nullable} {})",
            self.wire,
            resolved.type_name()
        )
    }

    fn to_new_field(&self) -> NewField {
        NewField {
            wire: self.wire.to_owned(),
            ty: self.ty.clone(),
            deprecated: self.deprecated,
            read_only: self.read_only,
            write_only: self.write_only,
        }
    }

    /// Its one possible value, whether or not the crate fills that in.
    fn only_value(&self, resolved: &Resolved) -> Option<Value> {
        if let Some(constant) = self.constant {
            return Some(constant.into());
        }
        let mut values = resolved.named_values();
        values.pop().filter(|_| values.is_empty())
    }
}

/// The values of the property `tag` are left to the union that holds these.
pub fn compare_all<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: Vec<Property<'a>>,
    new: Vec<Property<'a>>,
    tag: Option<&str>,
) -> Findings<'a> {
    let siblings: Rc<[Span]> = old.iter().map(|property| property.span).collect();
    let mut pairing = Pairing::new(old, new);
    if apis.is_revision() {
        pairing.by(|property| property.name);
    }
    pairing.by(|property| property.wire);

    let mut findings = Findings::default();
    for old in pairing.removed {
        // An optional response field counts too: the old crate would silently read `None`.
        let verdict = Verdict::BreaksOld;
        let field = old.describe(apis.old);
        findings.removed(&at.defined_at(old.span), "field", field, verdict);
    }
    for new in pairing.added {
        let verdict = at.narrowing().when(new.is_needed);
        let field = new.describe(apis.new);
        findings.added(&at.defined_at(new.span), "field", field, verdict);
        if !apis.is_revision() && !new.required {
            findings.attach(Addition::Field {
                field: Box::new(new.to_new_field()),
                siblings: siblings.clone(),
            });
        }
    }
    for Pair { old, new } in pairing.pairs {
        let at = &at.join(&format!(".{}", old.wire)).defined_at(old.span);
        let (old_name, new_name) = (quoted(old.wire), quoted(new.wire));
        findings.value(at, "name", old_name, new_name, Verdict::BreaksBoth);
        if tag == Some(old.wire) {
            findings.append(requirement(at, &old, &new));
        } else {
            findings.append(compare(apis, at, &old, &new));
        }
    }
    findings
}

pub fn compare<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: &Property<'a>,
    new: &Property<'a>,
) -> Findings<'a> {
    let mut findings = requirement(at, old, new);
    if old.has_public_name && new.has_public_name {
        findings.append(renames::compare_names(apis, at, old.name, new.name));
    }
    let verdict = Verdict::Compatible;
    findings.value(at, "deprecated", old.deprecated, new.deprecated, verdict);

    let old_type = Resolved::new(apis.old, old.ty);
    let new_type = Resolved::new(apis.new, new.ty);
    // A crate reads null as no value wherever it can do without one, whatever the spec allows.
    let verdict = if old_type.nullable() {
        at.narrowing().when(at.is_request() || new.is_needed)
    } else {
        at.widening().when(old.is_needed)
    };
    findings.append(types::nullability(apis, at, &old_type, &new_type, verdict));

    if old.constant.is_some() || new.constant.is_some() {
        let (old_value, new_value) = (old.only_value(&old_type), new.only_value(&new_type));
        let both_have_one = old_value.is_some() && new_value.is_some();
        let verdict = constant_verdict(at, old, new);
        findings.optional(at, "constant", old_value, new_value, verdict);
        if both_have_one {
            return findings;
        }
    }
    findings.append(types::non_null(apis, at, old_type, new_type, None));
    findings
}

/// A crate sends its constant unasked, and refuses any other value in a response.
fn constant_verdict(at: &Location, old: &Property, new: &Property) -> Verdict {
    let (had_one, has_one) = (old.constant.is_some(), new.constant.is_some());
    match at.direction {
        Direction::Request => Verdict::BreaksNew.and(Verdict::BreaksOld.when(has_one)),
        Direction::Response => {
            let old_crate = Verdict::BreaksOld.when(had_one);
            old_crate.and(Verdict::BreaksNew.when(has_one))
        }
    }
}

fn requirement<'a>(at: &Location, old: &Property, new: &Property) -> Findings<'a> {
    let verdict = if new.required {
        at.narrowing().when(new.is_needed && !old.is_needed)
    } else if at.is_request() {
        // The constant is no longer sent.
        Verdict::BreaksNew.when(old.constant.is_some())
    } else {
        Verdict::BreaksOld.when(old.is_needed)
    };
    let mut findings = Findings::default();
    findings.value(at, "required", old.required, new.required, verdict);
    findings
}

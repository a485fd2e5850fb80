//! Reads a `security` list.

use indexmap::IndexMap;
use openapiv3::{SecurityRequirement, SecurityScheme as Typed};

use super::schemes::{self, Declared};
use crate::diagnostic::{Fault, Faults, closest};
use crate::ir::Scheme;
use crate::spec::check::{Document, Position};

/// A lenient run keeps the call, and the caller gives what the scheme needs through `header`.
const LEFT_TO_THE_CALLER: &str = "credentials that are left to the caller";

/// The credentials that an operation accepts.
#[derive(Clone, Default)]
pub struct Accepted<'a> {
    /// Any one will do. The schemes of each are sent together.
    pub alternatives: Vec<Vec<Use<'a>>>,
    pub required: bool,
}

/// A scheme, as one requirement names it.
#[derive(Clone)]
pub struct Use<'a> {
    pub key: &'a str,
    pub declared: &'a Typed,
    pub scheme: Scheme,
    pub scopes: &'a [String],
}

impl<'a> Accepted<'a> {
    pub fn uses(&self) -> impl Iterator<Item = &Use<'a>> {
        self.alternatives.iter().flatten()
    }
}

impl<'a> Use<'a> {
    fn new(
        key: &'a str,
        declared: &Declared<'a>,
        scopes: &'a [String],
    ) -> Result<Self, Box<Fault>> {
        let Some(part) = &declared.part else {
            let help = "`http` needs `scheme`, and `apiKey` needs `name` and `in`; add them in the spec or in an overlay";
            let span = declared.position.span;
            return Err(Fault::new(span, "this security scheme is incomplete", help).into());
        };
        Ok(Self {
            key,
            declared: part.item,
            scheme: schemes::destination(part)?,
            scopes,
        })
    }
}

/// The schemes that are declared and that no `security` list names.
///
/// They can only be meant for the operations of which nothing is said.
pub fn unlisted<'a>(
    document: &Document<'a>,
    declared: &IndexMap<&'a str, Declared<'a>>,
) -> Accepted<'a> {
    // Operations that are not selected count too, so that selecting does not change where a credential goes.
    let required = document.required_schemes();
    let mut accepted = Accepted::default();
    for (key, scheme) in declared {
        if !required.contains(key)
            && let Ok(used) = Use::new(key, scheme, &[])
        {
            accepted.alternatives.push(vec![used]);
        }
    }
    accepted
}

/// An alternative that is not supported is a fault only if the operation has no other.
pub fn read<'a>(
    declared: &IndexMap<&'a str, Declared<'a>>,
    list: &'a [SecurityRequirement],
    position: Position<'_>,
    faults: &mut Faults,
) -> Accepted<'a> {
    let mut accepted = Accepted {
        alternatives: Vec::new(),
        required: !list.is_empty(),
    };
    let mut refusals = Vec::new();
    // What the client can send of the alternatives that it cannot send whole.
    let mut remainders = Vec::new();
    for (index, requirement) in list.iter().enumerate() {
        let written = position.item(index);
        let refused_before = refusals.len();
        let mut together = Vec::new();
        for (key, scopes) in requirement {
            match declared.get(key.as_str()) {
                Some(scheme) => match Use::new(key, scheme, scopes) {
                    Ok(used) => together.push(used),
                    Err(fault) => refusals.push(*fault),
                },
                None => report_undefined(key, written, declared, faults),
            }
        }
        if let Some(fault) = shared_header(&together, written) {
            refusals.push(fault);
            remainders.extend(together.into_iter().map(|used| vec![used]));
        } else if refusals.len() > refused_before {
            remainders.push(together);
        } else {
            accepted.alternatives.push(together);
        }
    }
    if accepted.alternatives.is_empty() {
        accepted.alternatives = remainders;
        for fault in refusals {
            faults.push(fault).slip(LEFT_TO_THE_CALLER);
        }
    }
    accepted.required &= !accepted.alternatives.iter().any(Vec::is_empty);
    accepted
        .alternatives
        .retain(|together| !together.is_empty());
    accepted
}

fn report_undefined(
    key: &str,
    requirement: Position<'_>,
    declared: &IndexMap<&str, Declared<'_>>,
    faults: &mut Faults,
) {
    let problem = format!("there is no security scheme `{key}`");
    let span = requirement.at(key).key_span;
    let help = match closest(key, declared.keys().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "define it under `components/securitySchemes`, in the spec or in an overlay".into(),
    };
    faults.add(span, problem, help).slip(LEFT_TO_THE_CALLER);
}

/// Two different credentials cannot both be in `Authorization`.
fn shared_header(together: &[Use<'_>], requirement: Position<'_>) -> Option<Fault> {
    let mut rivals = together.iter().filter(|used| match &used.scheme {
        Scheme::Bearer | Scheme::Basic => true,
        Scheme::Header(name) => name == "authorization",
        Scheme::Query(_) | Scheme::Cookie(_) => false,
    });
    let first = rivals.next()?;
    let second = rivals.find(|other| other.scheme != first.scheme)?;
    let problem = format!(
        "`{}` and `{}` both need the `Authorization` header",
        first.key, second.key
    );
    let help = "list them as two alternatives, in the spec or in an overlay";
    Some(Fault::new(requirement.span, problem, help))
}

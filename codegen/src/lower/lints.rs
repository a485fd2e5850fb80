//! Reports parameters that are valid OpenAPI, but are probably mistakes in a hand-written spec.

use indexmap::IndexMap;

use crate::diagnostic::Faults;
use crate::ir::{BodyFormat, Input, Operation, Place};
use crate::spec::check::Route;

/// A header on fewer operations than this is not evidence of an API-wide convention.
const MIN_OPERATIONS_WITH_HEADER: usize = 3;

/// Reports each parameter or form field whose name has unbalanced square brackets, such as `updated_at[lte`.
pub fn check_brackets(operation: &Operation, faults: &mut Faults) {
    let body_format = operation.body.as_ref().map(|body| body.format);
    let is_form = matches!(body_format, Some(BodyFormat::Form | BodyFormat::Multipart));
    for input in &operation.inputs {
        // A JSON key is not a parameter, and can be any string.
        if input.place == Place::Field && !is_form || has_balanced_brackets(&input.wire) {
            continue;
        }
        let message = format!(
            "the parameter name `{}` has unbalanced brackets",
            input.wire
        );
        faults
            .add(input.span, message, "match each `[` with a `]` after it")
            .slip("parameter names with unbalanced brackets");
    }
}

fn has_balanced_brackets(name: &str) -> bool {
    let final_depth = name
        .chars()
        .try_fold(0_usize, |depth, character| match character {
            '[' => Some(depth + 1),
            ']' => depth.checked_sub(1),
            _ => Some(depth),
        });
    final_depth == Some(0)
}

/// Warns about an operation that lacks a header parameter which all other operations have.
pub fn check_missing_headers(routes: &[Route<'_>], operations: &[Operation], faults: &mut Faults) {
    let mut uses_by_header = IndexMap::<&str, Vec<(&Operation, &Input)>>::new();
    for operation in operations {
        for input in operation
            .inputs
            .iter()
            .filter(|input| can_be_api_wide(input))
        {
            let uses = uses_by_header.entry(&input.wire).or_default();
            uses.push((operation, input));
        }
    }
    for (header, uses) in uses_by_header {
        if uses.len() < MIN_OPERATIONS_WITH_HEADER || uses.len() + 1 != operations.len() {
            continue;
        }
        let (other, declaration) = uses[0];
        for (route, operation) in routes.iter().zip(operations) {
            let is_declaration =
                |input: &Input| input.place == Place::Header && input.wire == header;
            if operation.inputs.iter().any(is_declaration) || is_separate_endpoint(operation, other)
            {
                continue;
            }
            let message = format!(
                "`{}` lacks the header parameter `{header}`, which all {} other operations have",
                operation.name,
                uses.len()
            );
            let help = "add it to the `parameters` of this operation or of its path";
            faults
                .add(route.operation.position.key_span, message, help)
                .note(declaration.span, "it is defined here")
                .warn("headers that one operation lacks");
        }
    }
}

/// Whether `input` is a header whose meaning does not depend on the HTTP method or on a request body.
fn can_be_api_wide(input: &Input) -> bool {
    const PER_METHOD_PREFIXES: [&str; 3] = ["content-", "idempotency-", "if-"];
    input.place == Place::Header
        && !input.is_idempotency_key
        && !PER_METHOD_PREFIXES
            .iter()
            .any(|prefix| input.wire.starts_with(prefix))
}

/// Whether `operation`, unlike `other`, has its own server or takes no credential, as a login or a health check does.
fn is_separate_endpoint(operation: &Operation, other: &Operation) -> bool {
    let is_public = |operation: &Operation| operation.security.alternatives.is_empty();
    operation.server != other.server || is_public(operation) && !is_public(other)
}

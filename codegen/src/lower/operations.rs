//! Names the operations, and puts each together from its parts.

use indexmap::IndexSet;

use super::schema::Schemas;
use super::{bodies, inputs, parameters, paths, responses};
use crate::diagnostic::Faults;
use crate::emit::runtime::names::CLIENT_METHODS;
use crate::ir::{OPERATION_KEYS, Operation, Security, Type};
use crate::spec::check::Route;
use crate::text::markdown;
use crate::text::scope::{Case, Claim, Scope};

pub struct Lowered {
    pub operation: Operation,
    /// Whether it lacks a parameter or a response through a fault that is already reported.
    pub incomplete: bool,
}

/// The name of each operation's method.
pub fn names(routes: &[Route<'_>], faults: &mut Faults) -> Vec<String> {
    let mut claims = Vec::new();
    for route in routes {
        let given = route.extension("x-rust-name");
        claims.push(match (given.text(), &route.operation.operation_id) {
            (Some(name), _) => Claim::new(name, name, given.position.span),
            (None, Some(id)) => Claim::new(id, id, route.operation.position.at("operationId").span),
            (None, None) => Claim::invented(&format!(
                "{} {}",
                route.verb,
                route.path.replace('{', " by ")
            )),
        });
    }
    Scope::new(Case::Snake, CLIENT_METHODS).assign(
        &claims,
        "`operationId` or `x-rust-name`",
        faults,
    )
}

/// A twin's name gives way to that of any operation.
pub fn name_twins(operations: &mut [Operation]) {
    let mut scope = Scope::new(Case::Snake, CLIENT_METHODS);
    for operation in operations.iter() {
        scope.invent(&operation.name, None);
    }
    for operation in operations {
        if operation
            .body
            .as_ref()
            .is_some_and(|body| body.model.is_some())
        {
            operation.twin_name =
                Some(scope.invent(&format!("{} with", operation.name), Some("model")));
        }
    }
}

pub fn lower<'a>(
    route: &Route<'a>,
    name: String,
    security: Security,
    schemas: &mut Schemas<'a>,
    error_bodies: &mut IndexSet<Type>,
    faults: &mut Faults,
) -> Lowered {
    let typed = route.operation.item;
    let span = route.operation.position.span;
    let parameters = parameters::lower(route, &name, &security, schemas, faults);
    let mut inputs = parameters.inputs;
    let path = paths::lower(route, &mut inputs, !parameters.incomplete, faults);
    let body = bodies::lower(route, &name, &mut inputs, schemas, faults);
    let is_paged = route.extension("x-rust-paging").is_given();
    let inputs = inputs::name(inputs, is_paged, faults);
    let responses = responses::lower(route, &name, &inputs, schemas, error_bodies, faults);

    let summary = schemas.prose.escape(typed.summary.as_deref(), span);
    let description = schemas.prose.escape(typed.description.as_deref(), span);
    let http_allows_repeats = matches!(
        route.verb,
        "get" | "head" | "put" | "delete" | "options" | "trace" | "query"
    );
    Lowered {
        incomplete: parameters.incomplete || responses.incomplete,
        operation: Operation {
            docs: markdown::paragraphs([summary, description]),
            deprecated: typed.deprecated,
            method: route.verb.to_uppercase(),
            server: None,
            replies: responses.replies,
            failures: responses.failures,
            is_conditional: responses.is_conditional,
            response_headers: responses.headers,
            idempotent: route
                .extension("x-rust-idempotent")
                .flag()
                .unwrap_or(http_allows_repeats),
            paging: None,
            twin_name: None,
            remarks: Vec::new(),
            key_spans: OPERATION_KEYS
                .iter()
                .filter_map(|key| Some(route.operation.position.node().get(key)?.key_span))
                .collect(),
            name,
            path,
            inputs,
            body,
            security,
        },
    }
}

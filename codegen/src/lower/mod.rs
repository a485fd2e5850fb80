//! Resolves the checked document into the [`Api`] that code is written from.

mod additions;
mod bodies;
mod errors;
mod events;
mod files;
mod inputs;
mod lints;
mod media;
mod operations;
mod package;
mod paging;
mod parameters;
mod paths;
mod pointer;
mod prose;
mod remarks;
mod responses;
mod schema;
mod security;
mod servers;
mod usage;

pub use schema::type_label;

use indexmap::IndexSet;

use crate::diagnostic::Faults;
use crate::ir::{Api, Referred};
use crate::spec::check::Document;
use crate::spec::files::name_in_reference;
use crate::text::names;
use schema::{Schemas, Store};

/// The result is only fit to use if no error was added.
pub fn lower<'a>(document: &'a Document<'a>, faults: &mut Faults) -> Api {
    let routes = document.routes();
    let package = package::package(document, faults);
    let additions = additions::lower(document.extension("x-rust-crate"), &package.name, faults);
    let store = Store::new();
    let mut schemas = Schemas::new(document, &store, &additions);
    let security = security::lower(document, &routes, faults);
    let base_url = servers::base_url(document, &routes, faults);
    let names = operations::names(&routes, faults);

    let mut error_bodies = IndexSet::new();
    let mut operations = Vec::new();
    let mut incomplete = Vec::new();
    for ((route, name), accepted) in routes.iter().zip(names).zip(security.operations) {
        if schemas.is_past_limit() {
            break;
        }
        // A shared parameter or response may be at fault only in this operation.
        let mut own_faults = Faults::default();
        let lowered = operations::lower(
            route,
            name,
            accepted,
            &mut schemas,
            &mut error_bodies,
            &mut own_faults,
        );
        let mut operation = lowered.operation;
        operation.server = servers::own_server(route, base_url.as_deref(), &mut own_faults);
        operation.remarks = remarks::of_operation(route, &operation, &schemas.graph);
        lints::check_brackets(&operation, &mut own_faults);
        faults.append(own_faults.assigned_to(route.owner));
        operations.push(operation);
        incomplete.push(lowered.incomplete);
    }
    if !document.selection.is_filtered {
        lints::check_missing_headers(&routes, &operations, faults);
    }
    let client_wide = inputs::client_wide(&operations, faults);
    operations::name_twins(&mut operations);
    usage::adjust(&mut schemas.models, &operations);
    usage::refuse_endless_unions(&schemas.models, faults);
    paging::lower(&routes, &mut operations, &incomplete, &mut schemas, faults);
    let errors = errors::lower(
        document.extension("x-rust-errors"),
        error_bodies,
        &schemas,
        faults,
    );
    let union_schemas = schemas.lower_union_schemas();
    schemas.finish_derives();

    if let Some(fault) = schemas.prose.fault() {
        schemas.faults.push(fault);
    }
    // Past a limit the work was cut short, so other faults may not be real.
    if schemas.is_past_limit() {
        *faults = Faults::default();
    }
    faults.append(schemas.faults);
    let mut api = Api {
        environment: package::environment(document, &package, !security.schemes.is_empty()),
        schemes: security::name_setters(security.schemes, &client_wide),
        models: schemas.models,
        left_out: Vec::new(),
        remarks: remarks::of_document(document),
        referred: Referred::new(),
        package,
        additions: additions.clone(),
        base_url,
        errors,
        union_schemas,
        operations,
        client_wide,
    };
    api.referred = remarks::referred(&api, document.root);
    api
}

/// What to call a type that is written inside a part: after the component if `reference` names one, else after `user`.
fn type_hint(reference: Option<&str>, user: &str, suffix: &str) -> String {
    let component = reference.and_then(name_in_reference);
    let base = names::pascal(component.as_deref().unwrap_or(user), &[]);
    format!("{}{suffix}", base.strip_suffix(suffix).unwrap_or(&base))
}

/// Whether `text` can be the name of a header.
fn is_token(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c))
}

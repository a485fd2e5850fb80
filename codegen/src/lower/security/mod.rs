//! Finds the ways in which the client can send a credential, and those that each operation accepts.

mod requirements;
mod schemes;

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};

use crate::diagnostic::Faults;
use crate::emit::runtime::names::CLIENT_BUILDER_METHODS;
use crate::ir::{ClientCredentials, Input, Scheme, Security, SecurityScheme};
use crate::spec::check::{Document, Route};
use crate::text::markdown;
use crate::text::scope::{Case, Scope};
use requirements::{Accepted, Use};
pub use schemes::destination;

pub struct Lowered {
    /// The first is the one for `api_key`. They have no setters yet.
    pub schemes: Vec<SecurityScheme>,
    pub operations: Vec<Security>,
}

pub fn lower<'a>(document: &'a Document<'a>, routes: &[Route<'a>], faults: &mut Faults) -> Lowered {
    let declared = document.security_schemes();
    let unlisted = requirements::unlisted(document, &declared);
    let mut by_route = Vec::new();
    for route in routes {
        let (list, holder) = match (&route.operation.item.security, &document.openapi.security) {
            (Some(list), _) => (list, route.operation.position),
            (None, Some(list)) => (list, document.position()),
            (None, None) => {
                by_route.push(unlisted.clone());
                continue;
            }
        };
        let mut own_faults = Faults::default();
        let position = holder.at("security");
        by_route.push(requirements::read(
            &declared,
            list,
            position,
            &mut own_faults,
        ));
        faults.append(own_faults.assigned_to(route.owner));
    }

    // Schemes that send a credential in the same way are one.
    let mut uses = IndexMap::<&Scheme, Vec<&Use<'_>>>::new();
    let mut alternatives: Vec<_> = by_route.iter().flat_map(|it| &it.alternatives).collect();
    // The first use names the setter and wins a tie, so those that stand alone come first.
    alternatives.sort_by_key(|together| together.len() > 1);
    for used in alternatives.into_iter().flatten() {
        uses.entry(&used.scheme).or_default().push(used);
    }
    uses.sort_by_cached_key(|scheme, _| rank(scheme, &by_route, &unlisted));

    let mut operations = Vec::new();
    for accepted in &by_route {
        operations.push(security(accepted, &uses));
    }
    Lowered {
        schemes: uses.values().map(|uses| scheme(uses)).collect(),
        operations,
    }
}

/// The lowest is the scheme for `api_key` and the providers.
fn rank(scheme: &Scheme, by_route: &[Accepted<'_>], unlisted: &Accepted<'_>) -> impl Ord + use<> {
    let is_it = |used: &Use<'_>| used.scheme == *scheme;
    let is_enough = |together: &Vec<Use<'_>>| together.iter().all(is_it);
    let mut suffices_for = 0;
    let mut is_used_by = 0;
    for accepted in by_route {
        suffices_for += usize::from(accepted.alternatives.iter().any(is_enough));
        is_used_by += usize::from(accepted.uses().any(is_it));
    }
    // Its uses beside other schemes count only if it has no use alone.
    if suffices_for > 0 {
        is_used_by = suffices_for;
    }
    // Where a key goes with a token, it is the token that may need a provider.
    let is_companion = suffices_for == 0 && *scheme != Scheme::Bearer;
    (
        matches!(scheme, Scheme::Cookie(_)),
        *scheme == Scheme::Basic,
        unlisted.uses().any(is_it),
        Reverse(suffices_for),
        Reverse(is_used_by),
        // URLs get logged.
        matches!(scheme, Scheme::Query(_)),
        is_companion,
    )
}

fn security(accepted: &Accepted<'_>, schemes: &IndexMap<&Scheme, Vec<&Use<'_>>>) -> Security {
    let mut alternatives = Vec::new();
    for together in &accepted.alternatives {
        let indexes = together
            .iter()
            .filter_map(|used| schemes.get_index_of(&used.scheme));
        let mut indexes: Vec<_> = indexes.collect();
        indexes.sort_unstable();
        indexes.dedup();
        alternatives.push(indexes);
    }
    let is_in_query = |index: &usize| matches!(schemes.keys()[*index], Scheme::Query(_));
    alternatives.sort_by_cached_key(|indexes| (indexes.iter().any(is_in_query), indexes.clone()));
    alternatives.dedup();
    Security {
        alternatives,
        required: accepted.required,
    }
}

/// `uses` are all of one way to send a credential.
fn scheme(uses: &[&Use<'_>]) -> SecurityScheme {
    let descriptions = uses
        .iter()
        .filter_map(|used| schemes::description(used.declared));
    let descriptions: IndexSet<_> = descriptions.collect();
    SecurityScheme {
        key: uses[0].key.to_owned(),
        setter: String::new(),
        docs: markdown::paragraphs(descriptions.into_iter().map(markdown::escape)),
        scheme: uses[0].scheme.clone(),
        client_credentials: client_credentials(uses),
    }
}

/// One token serves all operations, so it has every scope that one of them names, or else all that there are.
fn client_credentials(uses: &[&Use<'_>]) -> Option<ClientCredentials> {
    let flow = uses
        .iter()
        .find_map(|used| schemes::client_flow(used.declared))?;
    let mut scopes = IndexSet::new();
    for used in uses {
        if schemes::client_flow(used.declared).is_some_and(|own| own.token_url == flow.token_url) {
            scopes.extend(used.scopes);
        }
    }
    if scopes.is_empty() {
        scopes.extend(flow.scopes.keys());
    }
    Some(ClientCredentials {
        token_url: flow.token_url.trim().to_owned(),
        scopes: scopes.into_iter().cloned().collect(),
    })
}

/// A lone scheme needs no setter but `api_key`, unless it takes a user and a password.
pub fn name_setters(
    mut schemes: Vec<SecurityScheme>,
    client_wide: &[Input],
) -> Vec<SecurityScheme> {
    let mut scope = Scope::new(Case::Snake, CLIENT_BUILDER_METHODS);
    for input in client_wide {
        for name in std::iter::once(&input.name).chain(&input.option_setter) {
            scope.invent(name, None);
        }
    }
    let is_lone = schemes.len() == 1;
    for scheme in &mut schemes {
        scheme.setter = match scheme.scheme {
            Scheme::Basic => scope.invent("basic_auth", None),
            _ if is_lone => "api_key".to_owned(),
            _ => scope.invent(&format!("{} credential", scheme.key), None),
        };
    }
    schemes
}

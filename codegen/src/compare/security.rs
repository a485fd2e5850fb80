//! Compares the credentials that operations take, and the client's setters for them.

use super::findings::{Findings, Location};
use super::pair::{Pair, Pairing};
use super::{Apis, Verdict, listed, listed_set};
use crate::ir::{Api, ClientCredentials, Operation, Scheme, Security, SecurityScheme};

pub fn of_operations<'a>(apis: Apis<'a>, old: &Operation, new: &Operation) -> Findings<'a> {
    let (old_schemes, new_schemes) = (schemes(apis.old, old), schemes(apis.new, new));
    let (was_required, is_required) = (old.security.required, new.security.required);

    let is_still_accepted = |scheme| new_schemes.contains(scheme);
    let refuses_old_crate = if old_schemes.is_empty() {
        is_required
    } else {
        !new_schemes.is_empty() && !old_schemes.iter().all(is_still_accepted)
    };
    let gains_an_alternative = !old_schemes.is_empty() && new_schemes.starts_with(&old_schemes);
    let verdict = Verdict::BreaksOld
        .when(refuses_old_crate)
        .and(Verdict::BreaksNew.when(!gains_an_alternative));

    let mut findings = Findings::default();
    let (old_list, new_list) = (listed(&old_schemes), listed(&new_schemes));
    findings.optional(
        &Location::default(),
        "security",
        old_list,
        new_list,
        verdict,
    );
    if !old_schemes.is_empty() && !new_schemes.is_empty() {
        let at = &Location::new("credential");
        let verdict = Verdict::BreaksBoth.when(is_required);
        findings.value(at, "required", was_required, is_required, verdict);
    }
    findings
}

/// Each alternative, in words.
fn schemes(api: &Api, operation: &Operation) -> Vec<String> {
    let Security {
        alternatives,
        // The caller compares this.
        required: _,
    } = &operation.security;
    let mut described = Vec::new();
    for indexes in alternatives {
        let together = indexes.iter().map(|index| &api.schemes[*index].scheme);
        let mut together: Vec<_> = together.map(describe).collect();
        together.sort();
        described.push(together.join(" with "));
    }
    described
}

/// Operations report a scheme that came or went. This finds those that traded places among the client's setters.
pub fn setters(apis: Apis<'_>) -> Findings<'_> {
    let (old, new) = (&apis.old.schemes, &apis.new.schemes);
    let mut pairing = Pairing::new(old, new);
    pairing.by(|scheme| scheme.setter.clone());
    if let (Some(old), Some(new)) = (old.first(), new.first()) {
        pairing.pairs.push(Pair { old, new });
    }
    let mut findings = Findings::default();
    for pair in pairing.pairs {
        let SecurityScheme {
            setter,
            scheme,
            client_credentials,
            key: _,
            docs: _,
        } = pair.old;
        let at = &Location::new(&format!("credential `{setter}`"));
        if new.iter().any(|other| other.scheme == *scheme) {
            let (old, new) = (describe(scheme), describe(&pair.new.scheme));
            findings.value(at, "scheme", old, new, Verdict::BreaksNew);
        }
        if let Some(old) = client_credentials {
            findings.append(grant(at, old, pair.new.client_credentials.as_ref()));
        }
    }
    findings
}

/// What the client asks a token of, and for.
fn grant<'a>(
    at: &Location,
    old: &ClientCredentials,
    new: Option<&ClientCredentials>,
) -> Findings<'a> {
    let ClientCredentials { token_url, scopes } = old;
    let mut findings = Findings::default();
    let new_url = new.map(|new| &new.token_url);
    findings.optional(
        at,
        "tokenUrl",
        Some(token_url),
        new_url,
        Verdict::BreaksBoth,
    );
    if let Some(new) = new {
        // One side asks for a scope that the other's server may not grant, or lacks one that it needs.
        let (old, new) = (listed_set(scopes), listed_set(&new.scopes));
        findings.optional(at, "requested scopes", old, new, Verdict::Unjudged);
    }
    findings
}

fn describe(scheme: &Scheme) -> String {
    match scheme {
        Scheme::Bearer => "bearer".to_owned(),
        Scheme::Basic => "basic".to_owned(),
        Scheme::Header(name) => format!("header `{}`", name.to_ascii_lowercase()),
        Scheme::Query(name) => format!("query `{name}`"),
        Scheme::Cookie(name) => format!("cookie `{name}`"),
    }
}

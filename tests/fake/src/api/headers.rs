//! The headers that every operation checks.

use hyper::HeaderMap;

use crate::model::{Refusal, Result};

const VERSIONS: [&str; 2] = ["2026-10-21", "2023-06-01"];
const AGENT_MEMORY: &str = "agent-memory-2026-07-22";
const MANAGED_AGENTS: &str = "managed-agents-2026-04-01";

/// The one key or token that the request carries.
pub(super) fn secret(headers: &HeaderMap) -> Result<&str> {
    match secrets(headers).as_slice() {
        [secret] => Ok(secret),
        [] => Err(Refusal::unauthenticated(
            "send an API key, in either authorization or x-api-key",
        )),
        _ => Err(Refusal::unauthenticated(
            "send one credential, in either authorization or x-api-key",
        )),
    }
}

pub(super) fn secrets(headers: &HeaderMap) -> Vec<&str> {
    let bearers = values(headers, "authorization").map(|value| match value.split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token,
        _ => "",
    });
    bearers.chain(values(headers, "x-api-key")).collect()
}

pub(super) fn check_version(headers: &HeaderMap) -> Result<()> {
    match single(headers, "anthropic-version")? {
        Some(version) if VERSIONS.contains(&version) => Ok(()),
        _ => Err(Refusal::invalid(format!(
            "anthropic-version: must be {}",
            VERSIONS.join(" or ")
        ))),
    }
}

pub(super) fn has_beta(headers: &HeaderMap, beta: &str) -> bool {
    values(headers, "anthropic-beta")
        .flat_map(|list| list.split(','))
        .any(|value| value.trim() == beta)
}

/// Whichever of the two betas that unlock the API was sent.
pub(super) fn required_beta(headers: &HeaderMap) -> Result<&'static str> {
    match (
        has_beta(headers, AGENT_MEMORY),
        has_beta(headers, MANAGED_AGENTS),
    ) {
        (true, false) => Ok(AGENT_MEMORY),
        (false, true) => Ok(MANAGED_AGENTS),
        _ => Err(Refusal::invalid(format!(
            "anthropic-beta: must hold exactly one of {AGENT_MEMORY} and {MANAGED_AGENTS}"
        ))),
    }
}

/// The workspace that the request names, if it names one.
pub(super) fn workspace_id(headers: &HeaderMap) -> Result<Option<&str>> {
    let Some(id) = single(headers, "anthropic-workspace-id")? else {
        return Ok(None);
    };
    let digits = id.strip_prefix("wrkspc_").unwrap_or_default();
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_alphanumeric()) {
        return Err(Refusal::invalid(
            "anthropic-workspace-id: must look like `wrkspc_01...`",
        ));
    }
    Ok(Some(id))
}

pub(super) fn single<'a>(headers: &'a HeaderMap, name: &'static str) -> Result<Option<&'a str>> {
    let mut values = values(headers, name);
    let first = values.next();
    if values.next().is_some() {
        return Err(Refusal::invalid(format!("{name}: must be sent only once")));
    }
    Ok(first)
}

/// A value that is not ASCII comes out empty, which every check refuses.
fn values<'a>(headers: &'a HeaderMap, name: &'static str) -> impl Iterator<Item = &'a str> {
    headers
        .get_all(name)
        .into_iter()
        .map(|value| value.to_str().unwrap_or_default())
}

//! What holds for a whole client: its environment variables, and how it reads and retries errors.

use super::findings::{Findings, Location};
use super::{Apis, Verdict, listed, listed_set, remarks, security};
use crate::ir::{Environment, Errors, Transient};

pub fn compare(apis: Apis<'_>) -> Findings<'_> {
    let mut findings = environment(&apis.old.environment, &apis.new.environment);
    findings.append(security::setters(apis));
    findings.append(errors(&apis.old.errors, &apis.new.errors));
    let (old, new) = (&apis.old.remarks, &apis.new.remarks);
    findings.append(remarks::compare(apis, &Location::default(), old, new));
    findings
}

fn environment<'a>(old: &Environment, new: &Environment) -> Findings<'a> {
    let Environment {
        credential,
        base_url,
        headers,
    } = old;
    let mut findings = Findings::default();
    let at = &Location::new("x-rust-environment");
    let breaks = Verdict::BreaksNew;
    findings.optional(
        at,
        "credential",
        listed(credential),
        listed(&new.credential),
        // The first variable that is set wins, so only one that is added last changes no request.
        breaks.when(!new.credential.starts_with(credential)),
    );
    findings.value(at, "base-url", base_url, &new.base_url, breaks);
    let (old, new) = (headers.as_ref(), new.headers.as_ref());
    findings.optional(at, "headers", old, new, breaks.when(old.is_some()));
    findings
}

fn errors<'a>(old: &Errors, new: &Errors) -> Findings<'a> {
    let mut findings = Findings::default();
    let at = &Location::new("x-rust-errors");
    for (old, new) in error_keys(old).into_iter().zip(error_keys(new)) {
        findings.optional(at, old.name, old.value, new.value, old.on_change);
    }
    findings
}

/// One key of `x-rust-errors`.
struct Key {
    name: &'static str,
    value: Option<String>,
    on_change: Verdict,
}

fn error_keys(errors: &Errors) -> Vec<Key> {
    let Errors {
        detail,
        message,
        request_id,
        request_id_header,
        code,
        permanent,
        retry_statuses,
        retry_header,
        transient,
        // These are compared where operations use them.
        bodies: _,
    } = errors;
    let key = |name, value, on_change| Key {
        name,
        value,
        on_change,
    };
    let detail = detail.as_ref().map(|detail| detail.field.clone());
    let describe = |Transient { code, when_empty }: &Transient| format!("{code}: {when_empty}");
    let (harmless, breaks) = (Verdict::Compatible, Verdict::BreaksNew);
    vec![
        key("detail", detail, harmless),
        key("message", message.clone(), harmless),
        key("request-id", request_id.clone(), harmless),
        key(
            "request-id-header",
            Some(request_id_header.clone()),
            harmless,
        ),
        // The rest decide whether a request is sent again.
        key("code", code.clone(), breaks.when(code.is_some())),
        key("permanent", listed_set(permanent), breaks),
        key("retry-statuses", listed_set(retry_statuses), breaks),
        key("retry-header", retry_header.clone(), breaks),
        key(
            "transient-when-empty",
            listed_set(transient.iter().map(describe)),
            breaks,
        ),
    ]
}

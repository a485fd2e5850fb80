//! Compares where and how two operations are sent.

use super::findings::{Findings, Location};
use super::pair::Pairing;
use super::routes::{is_same_path, without_query};
use super::{Apis, Verdict, inputs, paging, remarks, renames, responses, security};
use crate::ir::Operation;

/// The operations that only one API has.
pub fn unpaired<'a>(apis: Apis<'a>, pairing: &Pairing<&Operation>) -> Findings<'a> {
    let mut findings = Findings::default();
    let at = &Location::default();
    for old in &pairing.removed {
        findings.removed(at, "operation", describe(apis, old), Verdict::BreaksOld);
    }
    for new in &pairing.added {
        findings.added(at, "operation", describe(apis, new), Verdict::Additive);
    }
    findings
}

fn describe(apis: Apis<'_>, operation: &Operation) -> String {
    let Operation {
        name, method, path, ..
    } = operation;
    if apis.is_revision() {
        format!("{name} ({method} {path})")
    } else {
        format!("{method} {}", without_query(path))
    }
}

pub fn compare<'a>(apis: Apis<'a>, old: &'a Operation, new: &'a Operation) -> Findings<'a> {
    let Operation {
        server,
        deprecated,
        is_conditional,
        method,
        path,
        idempotent,
        remarks,
        // Each of these has a module of its own.
        security: _,
        inputs: _,
        body: _,
        replies: _,
        failures: _,
        paging: _,
        // These are among the remarks.
        response_headers: _,
        // These are not on the wire.
        name: _,
        twin_name: _,
        docs: _,
        key_spans: _,
    } = old;
    let mut findings = Findings::default();
    let at = &Location::default();
    let old_server = server.as_ref().or(apis.old.base_url.as_ref());
    let new_server = new.server.as_ref().or(apis.new.base_url.as_ref());
    let verdict = match (old_server, new_server) {
        (None, _) => Verdict::Compatible,
        (Some(_), None) => Verdict::BreaksNew,
        (Some(_), Some(_)) => Verdict::BreaksBoth,
    };
    findings.optional(at, "server", old_server, new_server, verdict);
    let verdict = Verdict::Compatible;
    findings.value(at, "deprecated", deprecated, &new.deprecated, verdict);
    let verdict = Verdict::BreaksNew.when(*is_conditional);
    findings.value(
        at,
        "304 as `None`",
        is_conditional,
        &new.is_conditional,
        verdict,
    );
    findings.append(security::of_operations(apis, old, new));
    findings.append(inputs::parameters(apis, old, new));
    findings.append(inputs::body(apis, old, new));
    findings.append(responses::compare(apis, old, new));
    if !apis.is_revision() {
        return findings;
    }

    findings.value(at, "method", method, &new.method, Verdict::BreaksBoth);
    if !is_same_path(path, &new.path) {
        findings.value(at, "path", path, &new.path, Verdict::BreaksBoth);
    }
    // Either way, a crate would send a request again that its server does not take twice.
    let key = |operation: &'a Operation| Some(&operation.idempotency_key()?.wire);
    let verdict = Verdict::BreaksNew.and(Verdict::BreaksOld.when(key(old).is_some()));
    findings.optional(at, "x-rust-idempotency-key", key(old), key(new), verdict);
    let verdict = Verdict::BreaksNew.and(Verdict::BreaksOld.when(*idempotent));
    findings.value(
        at,
        "x-rust-idempotent",
        idempotent,
        &new.idempotent,
        verdict,
    );

    findings.append(renames::compare_operation_names(apis, old, new));
    findings.append(paging::compare(apis, old, new));
    findings.append(remarks::compare(apis, at, remarks, &new.remarks));
    findings
}

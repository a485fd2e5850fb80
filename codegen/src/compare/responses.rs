//! Compares what two operations read for each status.

use super::findings::{Direction, Findings, Location};
use super::pair::{Pair, Pairing};
use super::resolved::Resolved;
use super::{Apis, Verdict, listed, types};
use crate::ir::{Api, Content, Events, Failure, Operation, Reply, StatusRange, Type};

pub fn compare<'a>(apis: Apis<'a>, old: &'a Operation, new: &'a Operation) -> Findings<'a> {
    let at = &Location {
        direction: Direction::Response,
        ..Location::default()
    };
    let mut findings = replies(apis, at, old, new);
    findings.append(failures(apis, at, old, new));
    findings
}

fn replies<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: &'a Operation,
    new: &'a Operation,
) -> Findings<'a> {
    let mut findings = Findings::default();
    let pairing = by_status(apis, &old.replies, &new.replies, |reply| reply.statuses);
    for reply in pairing.removed {
        findings.removed(at, "response", describe(reply), Verdict::BreaksNew);
    }
    for reply in pairing.added {
        let is_accepted = |content| accepts(old, content);
        let verdict = Verdict::BreaksNew
            .when(!reply.contents.iter().all(is_accepted))
            .and(Verdict::BreaksOld.when(!reads_undeclared(apis, old, reply)));
        findings.added(at, "response", describe(reply), verdict);
    }
    for pair in pairing.pairs {
        let at = &at.join(&format!("response {}", pair.old.statuses));
        findings.append(events(apis, at, pair.old, pair.new));
        findings.append(media_types(apis, at, old, pair));
    }
    findings
}

fn media_types<'a>(
    apis: Apis<'a>,
    at: &Location,
    old_operation: &Operation,
    Pair { old, new }: Pair<&'a Reply>,
) -> Findings<'a> {
    let mut findings = Findings::default();
    let mut pairing = Pairing::new(&old.contents, &new.contents);
    pairing.by(|content| content.media_type.clone());
    pairing.by_elimination();
    for content in pairing.removed {
        let verdict = Verdict::BreaksNew.and(Verdict::BreaksOld.when(new.contents.is_empty()));
        findings.removed(at, "media type", &content.media_type, verdict);
    }
    for content in pairing.added {
        let breaks = old.contents.is_empty() || !accepts(old_operation, content);
        let verdict = Verdict::BreaksNew.when(breaks);
        findings.added(at, "media type", &content.media_type, verdict);
    }
    for Pair { old, new } in pairing.pairs {
        findings.append(content(apis, at, " body", old, new));
    }
    findings
}

/// `part` is added to the place of what the content holds.
fn content<'a>(
    apis: Apis<'a>,
    at: &Location,
    part: &str,
    old: &'a Content,
    new: &'a Content,
) -> Findings<'a> {
    let Content {
        media_type,
        ty,
        // It follows from the other two.
        format: _,
    } = old;
    let mut findings = types::compare(apis, &at.join(part), ty, &new.ty);
    findings.value(
        at,
        "media type",
        media_type,
        &new.media_type,
        Verdict::BreaksBoth,
    );
    findings
}

fn events<'a>(apis: Apis<'a>, at: &Location, old: &'a Reply, new: &'a Reply) -> Findings<'a> {
    let mut findings = Findings::default();
    let (Some(old), Some(new)) = (&old.events, &new.events) else {
        let media_type = |reply: &'a Reply| Some(&reply.events.as_ref()?.content.media_type);
        let verdict = Verdict::Additive.and(Verdict::BreaksBoth.when(old.events.is_some()));
        findings.optional(at, "events", media_type(old), media_type(new), verdict);
        return findings;
    };
    let Events {
        content: old_content,
        final_marker,
        // It follows from the media type.
        format: _,
    } = old;
    let at = &at.join(" events");
    findings.append(content(apis, at, "", old_content, &new.content));
    // A vendor's document cannot name a marker.
    if apis.is_revision() {
        let (old, new) = (final_marker.as_ref(), new.final_marker.as_ref());
        findings.optional(at, "final marker", old, new, Verdict::BreaksBoth);
    }
    findings
}

fn describe(reply: &Reply) -> String {
    let Reply {
        statuses,
        contents,
        events,
    } = reply;
    let all = contents
        .iter()
        .chain(events.iter().map(|events| &events.content));
    let media_types = listed(all.map(|content| &content.media_type));
    format!(
        "{statuses} {}",
        media_types.as_deref().unwrap_or("[no body]")
    )
}

/// The `accept` header lists every media type that an operation reads.
fn accepts(operation: &Operation, content: &Content) -> bool {
    let mut known = operation.replies.iter().flat_map(|reply| &reply.contents);
    known.any(|known| known.media_type == content.media_type)
}

/// Whether the old crate can read a new success. It takes a status that it does not know for one that it does.
fn reads_undeclared(apis: Apis<'_>, old: &Operation, new: &Reply) -> bool {
    match old.payloads()[..] {
        [None] => true,
        [Some(known)] => {
            let known = Resolved::new(apis.old, known);
            new.contents.iter().any(|content| {
                let new = Resolved::new(apis.new, &content.ty);
                new.type_name() == known.type_name() && new.schema_name() == known.schema_name()
            })
        }
        _ => false,
    }
}

fn failures<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: &'a Operation,
    new: &'a Operation,
) -> Findings<'a> {
    let mut findings = Findings::default();
    let statuses = |failure: &Failure| failure.statuses;
    let pairing = by_status(apis, &old.failures, &new.failures, statuses);
    for old in pairing.removed {
        let verdict = Verdict::BreaksNew.when(old.body.is_some());
        findings.removed(at, "response", old.statuses, verdict);
    }
    for new in pairing.added {
        findings.added(at, "response", new.statuses, Verdict::Additive);
    }
    for Pair { old, new } in pairing.pairs {
        let at = &at.join(&format!("response {}", old.statuses));
        match (error_body(apis.old, old), error_body(apis.new, new)) {
            (Some(old), Some(new)) => {
                findings.append(types::compare(apis, &at.join(" body"), old, new));
            }
            (Some(_), None) => findings.removed(at, "body", "(JSON)", Verdict::BreaksBoth),
            (None, Some(_)) => findings.added(at, "body", "(JSON)", Verdict::Additive),
            (None, None) => {}
        }
    }
    findings
}

/// Pairs each response with the one that the other side would use for its statuses.
fn by_status<'a, T>(
    apis: Apis<'a>,
    old: &'a [T],
    new: &'a [T],
    statuses: fn(&T) -> StatusRange,
) -> Pairing<&'a T> {
    let covering = |among: &'a [T], response: &T| {
        among
            .iter()
            .find(|other| covers(statuses(other), statuses(response)))
    };
    // Where we write `default`, a vendor may list the statuses one by one. That is no difference.
    let is_spelt_out = |among: &[T], response: &T| {
        let is_covered = |other| covers(statuses(response), statuses(other));
        !apis.is_revision() && among.iter().any(is_covered)
    };
    let mut pairing = Pairing::new([], []);
    for response in old {
        match covering(new, response) {
            Some(new) => pairing.pairs.push(Pair { old: response, new }),
            None if is_spelt_out(new, response) => {}
            None => pairing.removed.push(response),
        }
    }
    for response in new {
        match covering(old, response) {
            Some(old) if statuses(old) == statuses(response) => {}
            Some(old) => pairing.pairs.push(Pair { old, new: response }),
            None => pairing.added.push(response),
        }
    }
    pairing
}

fn covers(wide: StatusRange, narrow: StatusRange) -> bool {
    match (wide, narrow) {
        (StatusRange::Default, _) => true,
        (StatusRange::Class(digit), StatusRange::Code(code)) => code / 100 == digit,
        _ => wide == narrow,
    }
}

fn error_body<'a>(api: &'a Api, failure: &Failure) -> Option<&'a Type> {
    let Failure { statuses: _, body } = *failure;
    Some(&api.errors.bodies[body?].ty)
}

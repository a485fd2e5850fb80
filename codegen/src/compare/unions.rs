//! Compares the members of two unions. Any other type counts as a union with itself as the one member.

use std::collections::{BTreeSet, HashMap};

use super::findings::{Findings, Location};
use super::pair::{Pair, Pairing};
use super::resolved::Resolved;
use super::{Apis, Verdict, listed, listed_set, quoted, types};
use crate::ir::{Api, Presence, Variant};

struct Member<'a> {
    resolved: Resolved<'a>,
    variant: Option<&'a Variant>,
    /// The value of its tag, as JSON.
    tag: Option<String>,
    position: usize,
}

impl<'a> Member<'a> {
    fn all(api: &'a Api, union: &Resolved<'a>, tag: Option<&str>) -> Vec<Self> {
        if !union.is_union() {
            return vec![Self::new(union.clone(), None, tag, 0)];
        }
        let mut members = Vec::new();
        for (position, variant) in union.variants().iter().enumerate() {
            let resolved = Resolved::new(api, &variant.ty);
            members.push(Self::new(resolved, Some(variant), tag, position));
        }
        members
    }

    fn new(
        resolved: Resolved<'a>,
        variant: Option<&'a Variant>,
        tag: Option<&str>,
        position: usize,
    ) -> Self {
        let tag_field = resolved
            .fields()
            .iter()
            .find(|field| Some(field.wire.as_str()) == tag);
        let fixed = match tag_field.map(|field| &field.presence) {
            Some(Presence::Fixed(value)) => Some(value.as_str().into()),
            _ => None,
        };
        let value = variant.and_then(|variant| variant.tag.clone()).or(fixed);
        Self {
            resolved,
            variant,
            tag: value.map(|value| value.to_string()),
            position,
        }
    }

    /// Its type, with an object's keys or the type of an array's items.
    fn outline(&self) -> String {
        let fields = listed_set(self.resolved.fields().iter().map(|field| &field.wire));
        let type_name = self.resolved.type_name();
        match (fields, self.resolved.resolved_entry()) {
            (Some(fields), _) => format!("{type_name} with {fields}"),
            (None, Some(entry)) => format!("{type_name} of {}", entry.type_name()),
            (None, None) => type_name.to_owned(),
        }
    }

    fn field_names(&self) -> BTreeSet<&'a str> {
        self.resolved
            .fields()
            .iter()
            .map(|field| field.wire.as_str())
            .collect()
    }

    /// The vendor's names for schemas may change with no effect, so this does without them.
    fn describe(&self) -> String {
        self.tag.clone().unwrap_or_else(|| self.outline())
    }
}

pub fn compare<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: Resolved<'a>,
    new: Resolved<'a>,
) -> Findings<'a> {
    // A union of one untagged member is that member, which may itself be a union.
    if let Some(only) = only_untagged_member(apis.old, &old) {
        return types::non_null(apis, at, only, new, None);
    }
    if let Some(only) = only_untagged_member(apis.new, &new) {
        return types::non_null(apis, at, old, only, None);
    }

    let mut findings = Findings::default();
    let tag = old.tag().or(new.tag());
    if old.is_union() && new.is_union() {
        let (old_tag, new_tag) = (old.tag().map(quoted), new.tag().map(quoted));
        findings.optional(at, "discriminator", old_tag, new_tag, Verdict::BreaksBoth);
    }
    let pairing = pair_members(
        apis,
        Member::all(apis.old, &old, tag),
        Member::all(apis.new, &new, new.tag().or(tag)),
    );
    for member in &pairing.removed {
        findings.removed(at, "member", member.describe(), at.narrowing());
    }
    // A union keeps a member that it does not know.
    let is_open = old.is_union() || old.type_name() == "any";
    for member in &pairing.added {
        findings.added(
            at,
            "member",
            member.describe(),
            at.widening().when(!is_open),
        );
    }
    if apis.is_revision() && tag.is_none() {
        findings.append(member_order(at, &pairing.pairs));
    }
    for pair in pairing.pairs {
        findings.append(member(apis, at, pair, tag));
    }
    findings
}

fn pair_members<'a>(
    apis: Apis<'a>,
    old: Vec<Member<'a>>,
    new: Vec<Member<'a>>,
) -> Pairing<Member<'a>> {
    let is_single = old.len() == 1 && new.len() == 1;
    let mut pairing = Pairing::new(old, new);
    pairing.by_optional(|member| member.tag.clone());
    if apis.is_revision() {
        pairing.by_optional(|member| member.resolved.schema_name());
    }
    let untagged = |member: &Member| member.tag.is_none();
    pairing.by_optional(|member| {
        let key = (member.outline(), member.resolved.constants());
        untagged(member).then_some(key)
    });
    pair_by_unique_constants(&mut pairing);
    pairing.by_optional(|member| untagged(member).then(|| member.outline()));
    pair_by_shared_fields(&mut pairing);
    pairing.by_optional(|member| untagged(member).then(|| member.resolved.type_name()));
    if is_single {
        pairing.by_elimination();
    }
    pairing
}

/// Of two members that fit a value equally well, the earlier one gets it.
fn member_order<'a>(at: &Location, pairs: &[Pair<Member<'a>>]) -> Findings<'a> {
    let mut pairs: Vec<_> = pairs.iter().collect();
    pairs.sort_by_key(|pair| pair.old.position);
    let old = listed(pairs.iter().map(|pair| pair.old.describe()));
    pairs.sort_by_key(|pair| pair.new.position);
    let new = listed(pairs.iter().map(|pair| pair.old.describe()));
    let mut findings = Findings::default();
    findings.optional(at, "order of members", old, new, Verdict::Compatible);
    findings
}

fn member<'a>(
    apis: Apis<'a>,
    at: &Location,
    Pair { old, new }: Pair<Member<'a>>,
    tag: Option<&'a str>,
) -> Findings<'a> {
    let mut findings = Findings::default();
    let label = old.tag.as_deref().unwrap_or(old.resolved.type_name());
    let at = &match old.variant {
        Some(_) => at.join(&format!("({label})")),
        None => at.clone(),
    };
    // Where only one side has a tag value, the property itself is compared.
    let is_tagged = old.tag.is_some() && new.tag.is_some();
    if is_tagged {
        findings.optional(at, "tag", old.tag, new.tag, Verdict::BreaksBoth);
    }
    if apis.is_revision()
        && let (Some(old), Some(new)) = (old.variant, new.variant)
    {
        findings.append(merged_members(apis, at, old, new));
    }
    let tag = tag.filter(|_| is_tagged);
    findings.append(types::non_null(apis, at, old.resolved, new.resolved, tag));
    findings
}

/// Members of one Rust type, such as two ranges of integers, share a variant. Its own type has only what they all say.
fn merged_members<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: &'a Variant,
    new: &'a Variant,
) -> Findings<'a> {
    let Variant {
        members,
        // The caller compares these.
        tag: _,
        ty: _,
        // It is the name of the schema, which no request carries.
        alias: _,
        // It follows from the members.
        schema_ids: _,
        name: _,
    } = old;
    let mut findings = Findings::default();
    if members.len() < 2 || new.members.len() < 2 {
        return findings;
    }
    let mut pairing = Pairing::new(members, &new.members);
    pairing.by(|ty| format!("{:?} {:?}", ty.bounds, ty.unchecked.patterns));
    pairing.by(|_| ());
    let verdict = Verdict::BreaksBoth.when(at.is_request() && !pairing.removed.is_empty());
    findings.value(
        at,
        "number of members",
        members.len(),
        new.members.len(),
        verdict,
    );
    for Pair { old, new } in pairing.pairs {
        let (old, new) = (Resolved::new(apis.old, old), Resolved::new(apis.new, new));
        findings.append(types::non_null(apis, at, old, new, None));
    }
    findings
}

fn only_untagged_member<'a>(api: &'a Api, union: &Resolved<'a>) -> Option<Resolved<'a>> {
    match union.variants() {
        [only] if union.tag().is_none() => Some(Resolved::new(api, &only.ty)),
        _ => None,
    }
}

/// Pairs the untagged members whose constants are unique on both sides, whatever their other fields are.
fn pair_by_unique_constants(pairing: &mut Pairing<Member>) {
    let mut counts: HashMap<_, [usize; 2]> = HashMap::new();
    for (side, members) in [&pairing.removed, &pairing.added].into_iter().enumerate() {
        for member in members {
            counts.entry(member.resolved.constants()).or_default()[side] += 1;
        }
    }
    pairing.by_optional(|member| {
        let constants = member.resolved.constants();
        let is_unique = !constants.is_empty() && counts[&constants] == [1, 1];
        (member.tag.is_none() && is_unique).then_some(constants)
    });
}

/// Pairs each untagged object with the one that has most of its fields.
fn pair_by_shared_fields(pairing: &mut Pairing<Member>) {
    for old in std::mem::take(&mut pairing.removed) {
        let names = old.field_names();
        let mut best = None;
        let mut most_shared = 0;
        for (index, new) in pairing.added.iter().enumerate() {
            let shared = names.intersection(&new.field_names()).count();
            if shared > most_shared && (old.tag.is_none() || new.tag.is_none()) {
                best = Some(index);
                most_shared = shared;
            }
        }
        match best {
            Some(index) => {
                let new = pairing.added.remove(index);
                pairing.pairs.push(Pair { old, new });
            }
            None => pairing.removed.push(old),
        }
    }
}

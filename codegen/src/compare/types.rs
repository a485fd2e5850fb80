//! Compares two types: first what is said where they are used, then, once for each pair, what they contain.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::findings::{Direction, Findings, Location};
use super::pair::{Pair, Pairing};
use super::properties::{self, Property};
use super::resolved::{Resolved, wire_value};
use super::{Apis, Verdict, bounds, quoted, remarks, renames, unions};
use crate::ir::{EnumValue, Kind, ModelId, Shape, Type};

/// A pair of types whose fields, items, members or values are still to be compared.
pub struct Contents<'a> {
    at: Location,
    old: Resolved<'a>,
    new: Resolved<'a>,
    /// The tag of the union that the two are members of.
    tag: Option<&'a str>,
    /// The old API's named schema that these are the contents of.
    pub schema: Option<ModelId>,
}

impl<'a> Contents<'a> {
    fn new(
        apis: Apis<'a>,
        at: &Location,
        old: Resolved<'a>,
        new: Resolved<'a>,
        tag: Option<&'a str>,
    ) -> Self {
        let mut at = at.clone();
        let mut schema = None;
        // Where a revision refers to another schema, the change is in the reference and not in either schema.
        if let Some(name) = old.schema_name()
            && (!apis.is_revision() || new.schema_name() == Some(name))
        {
            schema = old.schema;
            at.place = name.to_owned();
            at.schema = schema;
        }
        Self {
            at,
            old,
            new,
            tag,
            schema,
        }
    }

    pub fn visit(&self) -> Visit {
        Visit {
            old: Identity::of(&self.old),
            new: Identity::of(&self.new),
            direction: self.at.direction,
            is_tagged: self.tag.is_some(),
        }
    }
}

/// Tells one [`Contents`] from another.
#[derive(PartialEq, Eq, Hash)]
pub struct Visit {
    old: Identity,
    new: Identity,
    direction: Direction,
    is_tagged: bool,
}

impl Visit {
    /// The two models, if both types have one.
    pub fn models(&self) -> Option<Pair<ModelId>> {
        match (&self.old, &self.new) {
            (&Identity::Model(old), &Identity::Model(new)) => Some(Pair { old, new }),
            _ => None,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Model(ModelId),
    /// A type with no model has no id, so its address in the API stands in.
    Inline(*const Type),
}

impl Identity {
    fn of(resolved: &Resolved) -> Self {
        match resolved.ty.shape {
            Shape::Model(id) => Self::Model(id),
            _ => Self::Inline(resolved.ty),
        }
    }
}

pub fn compare<'a>(apis: Apis<'a>, at: &Location, old: &'a Type, new: &'a Type) -> Findings<'a> {
    let (old, new) = (Resolved::new(apis.old, old), Resolved::new(apis.new, new));
    let verdict = if old.nullable() {
        at.narrowing()
    } else {
        at.widening()
    };
    let mut findings = nullability(apis, at, &old, &new, verdict);
    findings.append(non_null(apis, at, old, new, None));
    findings
}

pub fn nullability<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: &Resolved,
    new: &Resolved,
    verdict: Verdict,
) -> Findings<'a> {
    // Untyped JSON holds null too.
    let holder = if old.nullable() { new } else { old };
    let verdict = verdict.when(holder.ty.shape != Shape::Any);
    let at = &at_definition(apis, at, old);
    let mut findings = Findings::default();
    findings.value(at, "nullable", old.nullable(), new.nullable(), verdict);
    findings
}

/// Compares all but whether they allow null. `tag` is that of the union that the two are members of.
pub fn non_null<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: Resolved<'a>,
    new: Resolved<'a>,
    tag: Option<&'a str>,
) -> Findings<'a> {
    let mut findings = Findings::default();
    let at = &at_definition(apis, at, &old);
    // The server may now refuse a request, or take it another way.
    let unjudged = Verdict::Unjudged.when(at.is_request());
    if apis.is_revision() {
        findings.optional(at, "default", old.default(), new.default(), unjudged);
    }
    findings.append(remarks::compare(apis, at, old.remarks(), new.remarks()));
    findings.append(renames::compare_schema_names(apis, &old, &new));
    if !old.is_union() && !new.is_union() {
        let (old_type, new_type) = (old.type_name(), new.type_name());
        let verdict = type_verdict(at, &old.ty.shape, &new.ty.shape);
        findings.value(at, "type", old_type, new_type, verdict);
        if old_type != new_type && !(is_numeric(&old) && is_numeric(&new)) {
            return findings;
        }
        findings.append(bounds::compare(apis, at, &old, &new));
        findings.optional(at, "pattern", patterns(&old), patterns(&new), unjudged);
        findings.optional(at, "format", old.format(), new.format(), unjudged);
        // These have no names in Rust, so the crate reads any value of their type.
        let on_removal = Verdict::BreaksOld.when(at.is_request());
        let (old_values, new_values) = (old.other_values(), new.other_values());
        let mut values = enum_values(at, old_values, new_values, on_removal);
        if !apis.is_revision() {
            values.attach_values(new_values, old.other_values_span().into_iter().collect());
        }
        findings.append(values);
    }
    if old.has_parts() || old.model().is_some() || new.model().is_some() {
        let contents = Contents::new(apis, at, old, new, tag);
        findings.deferred.push(contents);
    }
    findings
}

fn type_verdict(at: &Location, old: &Shape, new: &Shape) -> Verdict {
    if widens(old, new) {
        at.widening()
    } else if widens(new, old) {
        at.narrowing()
    } else {
        Verdict::BreaksBoth
    }
}

/// A named schema's bounds and type are copied to each use, but were written once.
fn at_definition(apis: Apis<'_>, at: &Location, old: &Resolved) -> Location {
    match old.schema {
        Some(schema) => at.defined_at(apis.old.models[schema].span),
        None => at.clone(),
    }
}

pub fn contents<'a>(apis: Apis<'a>, contents: Contents<'a>) -> Findings<'a> {
    let Contents {
        at, old, new, tag, ..
    } = contents;
    let mut findings = Findings::default();
    if apis.is_revision() {
        let (old, new) = (old.is_deprecated(), new.is_deprecated());
        findings.value(&at, "deprecated", old, new, Verdict::Compatible);
    }
    if old.is_union() || new.is_union() {
        findings.append(unions::compare(apis, &at, old, new));
        return findings;
    }
    let (old_values, new_values) = (old.enum_values(), new.enum_values());
    findings.append(compare_string_enums(apis, &at, old_values, new_values));
    if apis.is_revision() {
        findings.append(traded_values(&at, old_values, new_values));
    }
    findings.append(properties::compare_all(
        apis,
        &at,
        Property::of_fields(old.fields(), at.direction),
        Property::of_fields(new.fields(), at.direction),
        tag,
    ));
    // A closed object has no other entries, although the crate would keep any as JSON.
    if !(apis.is_revision() && new.is_closed())
        && let (Some(old_entry), Some(new_entry)) = (old.entry(), new.entry())
    {
        let is_array = old.type_name() == "array";
        let at = &at.join(if is_array { "[]" } else { ".*" });
        findings.append(compare(apis, at, old_entry, new_entry));
    }
    findings
}

/// Enums are open, so a new value breaks nothing. No values at all means that any is allowed.
fn enum_values<'a>(
    at: &Location,
    old: &[Value],
    new: &[Value],
    on_removal: Verdict,
) -> Findings<'a> {
    let old: BTreeSet<_> = old.iter().map(Value::to_string).collect();
    let new: BTreeSet<_> = new.iter().map(Value::to_string).collect();
    let mut findings = Findings::default();
    for value in old.difference(&new) {
        findings.removed(at, "value", value, on_removal.when(!new.is_empty()));
    }
    for value in new.difference(&old) {
        let verdict = Verdict::BreaksOld.when(at.is_request() && old.is_empty());
        findings.added(at, "value", value, verdict);
    }
    findings
}

/// Compares the values of two string enums, and which of them are deprecated.
fn compare_string_enums<'a>(
    apis: Apis<'a>,
    at: &Location,
    old: &[EnumValue],
    new: &[EnumValue],
) -> Findings<'a> {
    let keywords = old.iter().map(|value| value.keyword_span);
    let mut pairing = Pairing::new(old, new);
    pairing.by(|value| &value.wire);
    // A spec keeps a deprecated value after the vendor has removed it, so that its variant remains.
    if !apis.is_revision() {
        pairing.removed.retain(|value| !value.deprecated);
    }
    let retained = pairing.pairs.iter().map(|pair| pair.old);
    let old: Vec<_> = retained.chain(pairing.removed).map(wire_value).collect();
    let new: Vec<_> = new.iter().map(wire_value).collect();
    let mut findings = enum_values(at, &old, &new, at.narrowing());
    if !apis.is_revision() {
        findings.attach_values(&new, keywords.collect());
        return findings;
    }
    for Pair { old, new } in pairing.pairs {
        let [old, new] = [old, new].map(|value| value.deprecated.then(|| wire_value(value)));
        findings.optional(at, "deprecation of value", old, new, Verdict::Compatible);
    }
    findings
}

/// Finds a variant that now stands for another value, although its old one is still there.
fn traded_values<'a>(at: &Location, old: &[EnumValue], new: &[EnumValue]) -> Findings<'a> {
    let remaining: BTreeSet<_> = new.iter().map(|value| &value.wire).collect();
    let mut pairing = Pairing::new(old, new);
    pairing.by(|value| &value.name);
    let mut findings = Findings::default();
    for Pair { old, new } in pairing.pairs {
        if remaining.contains(&old.wire) {
            let at = &at.join(&format!("::{}", old.name));
            let (old, new) = (wire_value(old), wire_value(new));
            findings.value(at, "value", old, new, Verdict::BreaksNew);
        }
    }
    findings
}

/// A vendor may list the values of a header in an enum that no operation refers to.
pub fn enums_by_name(apis: Apis<'_>) -> Findings<'_> {
    let mut theirs = HashMap::new();
    for model in &apis.new.models {
        if let (Some(name), Kind::Enum(values)) = (&model.schema_name, &model.kind) {
            theirs.insert(name, values);
        }
    }
    let mut findings = Findings::default();
    for (id, model) in apis.old.models.iter().enumerate() {
        let (Some(name), Kind::Enum(old)) = (&model.schema_name, &model.kind) else {
            continue;
        };
        let Some(new) = theirs.get(name) else {
            continue;
        };
        let at = Location {
            schema: Some(id),
            ..Location::new(name)
        };
        findings.append(compare_string_enums(apis, &at, old, new));
    }
    findings
}

fn patterns(resolved: &Resolved) -> Option<String> {
    let patterns: BTreeSet<_> = resolved.patterns().map(|pattern| quoted(pattern)).collect();
    patterns
        .into_iter()
        .reduce(|all, pattern| format!("{all} and {pattern}"))
}

fn is_numeric(resolved: &Resolved) -> bool {
    matches!(
        resolved.ty.shape,
        Shape::Integer(_) | Shape::Number | Shape::Decimal
    )
}

/// Whether every value of the old type is one of the new.
fn widens(old: &Shape, new: &Shape) -> bool {
    match (old, new) {
        (_, Shape::Any) | (Shape::Time | Shape::Date, Shape::Text) => true,
        (Shape::Integer(old), Shape::Integer(new)) => {
            new.holds(*old.range().start(), *old.range().end())
        }
        _ => false,
    }
}

//! Reports keywords that contradict each other, or that were probably meant otherwise.

use std::collections::HashSet;

use super::View;
use super::graph::MAX_PARTS;
use super::typed::Schema;
use super::view::constants;
use crate::diagnostic::{Fault, Faults, Severity};
use crate::ir::JsonType;

const CONTRADICTIONS: &str = "keywords that contradict each other";

pub fn check(view: &View<'_>, faults: &mut Faults) {
    if view.too_large {
        let problem = format!("this schema merges more than the limit of {MAX_PARTS} schemas");
        faults.push(Fault::limit(
            view.span(),
            problem,
            "flatten its `allOf` and `$ref` chains",
        ));
        return;
    }
    for schema in list_inline_schemas(view) {
        check_ranges(schema, faults);
        check_format(schema, faults);
        check_deprecated_values(schema, faults);
        check_against_type(schema, faults);
    }
    if !view.is_case && !view.incomplete {
        check_types(view, faults);
        check_values(view, faults);
    }
}

/// Checks a member of a union that lowers to one enum. Such a member has no type, so [`check`] never runs on it.
pub fn check_enum_member(member: &View<'_>, faults: &mut Faults) {
    for schema in list_inline_schemas(member) {
        check_deprecated_values(schema, faults);
    }
}

/// Returns the schemas of `view` without the named ones that it refers to, which are checked by their own views.
fn list_inline_schemas<'a>(view: &View<'a>) -> impl Iterator<Item = &'a Schema<'a>> {
    let id = view.written().id();
    view.parts[..view.own]
        .iter()
        .filter(move |part| part.component.is_none_or(|named| named == id))
        .map(|part| part.schema)
}

fn check_ranges(schema: &Schema<'_>, faults: &mut Faults) {
    let ranges = [
        &schema.range,
        &schema.length,
        &schema.item_count,
        &schema.property_count,
    ];
    for range in ranges {
        if let (Some(min), Some(max)) = (&range.min, &range.max)
            && range.is_reversed()
        {
            let problem = format!(
                "`{}` is below `{}`, so no value fits",
                max.keyword, min.keyword
            );
            faults
                .add(max.span, problem, "correct one of them")
                .slip(CONTRADICTIONS);
        }
    }
}

fn check_format(schema: &Schema<'_>, faults: &mut Faults) {
    let Some(format) = schema.format else {
        return;
    };
    let name = format.value;
    if name != "date-time"
        && matches!(schema.stated_type(), None | Some(JsonType::String))
        && name
            .replace(['-', '_', ' '], "")
            .eq_ignore_ascii_case("datetime")
    {
        let problem = format!("the format `{name}` is not known, so the value stays a string");
        let fault = faults.add(format.span, problem, "did you mean `date-time`?");
        fault.severity = Severity::Hint("misspelt formats");
    }
}

/// Reports each entry of `x-rust-deprecated-values` that is not a string in the `enum` beside it.
fn check_deprecated_values(schema: &Schema<'_>, faults: &mut Faults) {
    if schema.deprecated_values.is_empty() {
        return;
    }
    let constants = constants(schema, &[]);
    let strings = || constants.iter().filter_map(|value| value.json.as_str());
    // YAML joins an over-indented item to the previous one with ` - `. The loader has already reported that.
    let joined_items = strings().flat_map(|value| value.split(" - "));
    let allowed: HashSet<_> = strings().chain(joined_items).collect();
    for listed in &schema.deprecated_values {
        if allowed.contains(listed.value) {
            continue;
        }
        let problem = format!(
            "`x-rust-deprecated-values` lists `{}`, which is not a string in the `enum` beside it",
            listed.value
        );
        faults.misspelt(listed.span, problem, listed.value, strings());
    }
}

fn check_against_type(schema: &Schema<'_>, faults: &mut Faults) {
    let Some(stated) = schema.stated_type() else {
        return;
    };
    let properties = schema.properties.as_ref().map(|map| map.key_span);
    let items = schema.items.map(|items| items.key_span);
    for (keyword, span, needs) in [
        ("properties", properties, JsonType::Object),
        ("items", items, JsonType::Array),
    ] {
        if let Some(span) = span
            && stated != needs
        {
            let problem = format!("`{keyword}` has no effect on the type `{stated}`");
            let help = format!("change the type to `{needs}`, or remove `{keyword}`");
            faults
                .add(span, problem, help)
                .slip("keywords with no effect");
        }
    }
    for value in constants(schema, &[]) {
        if !stated.admits(&value.json) {
            let problem = format!("this value is not of the type `{stated}`");
            let fault = faults.add(value.node.span, problem, "correct the value or the type");
            fault.severity = match stated {
                // The value is then kept as JSON, which is right whichever keyword is wrong.
                JsonType::Object | JsonType::Array => Severity::Hint(CONTRADICTIONS),
                _ => Severity::Slip(CONTRADICTIONS),
            };
        }
    }
}

fn check_types(view: &View<'_>, faults: &mut Faults) {
    let [one, other, ..] = view.stated_types()[..] else {
        return;
    };
    if view.stated_types().contains(&JsonType::Null) {
        return;
    }
    let span_of = |json_type| {
        let mut stated = view.schemas().filter_map(|schema| schema.json_type);
        let found = stated.find(|stated| stated.value == json_type);
        found.map_or(view.span(), |stated| stated.span)
    };
    faults
        .add(
            span_of(one),
            format!("a value cannot be both `{one}` and `{other}`"),
            "use `oneOf` for alternatives",
        )
        .note(span_of(other), "the other type is here")
        .slip(CONTRADICTIONS);
}

fn check_values(view: &View<'_>, faults: &mut Faults) {
    let list = view.schemas().find_map(|schema| schema.values);
    let (Some(values), Some(list)) = (view.values(), list) else {
        return;
    };
    // Only lists of scalars have a bearing on the Rust type.
    if matches!(
        view.stated_types()[..],
        [JsonType::Object | JsonType::Array]
    ) {
        return;
    }
    if values.is_empty() {
        faults
            .add(
                list.span,
                "no value is allowed here",
                "list the values, or remove `enum`",
            )
            .slip(CONTRADICTIONS);
        return;
    }
    // A base's default may well be narrowed away by a schema that extends it.
    let leads_to_values = |schema: &&Schema<'_>| {
        schema.values.is_some()
            || schema.reference.is_some()
            || !schema.all_of.is_empty()
            || !schema.alternatives.is_empty()
    };
    let holder = view.own_schemas().find(|schema| schema.default.is_some());
    if let Some(default) = holder
        .filter(leads_to_values)
        .and_then(|holder| holder.default)
        && let Some(text) = default.as_text()
        && !values
            .iter()
            .any(|value| value.node.text == text || value.json == default.to_json())
    {
        let problem = format!("the default `{text}` is not one of the values");
        let known = values.iter().map(|value| value.node.text.as_str());
        faults
            .misspelt(default.span, problem, text, known)
            .slip("defaults outside their enum");
    }
}

pub fn check_required(view: &View<'_>, faults: &mut Faults) {
    let may_be_unnamed =
        view.has_pattern_properties() || view.invites_extra_fields() && !view.is_struct();
    if view.incomplete || may_be_unnamed {
        return;
    }
    let properties = view.properties();
    for name in view.required() {
        if !properties.contains_key(name.value) {
            let problem = format!(
                "`required` names `{}`, but there is no such property",
                name.value
            );
            faults
                .misspelt(name.span, problem, name.value, properties.keys().copied())
                .slip("required names with no property");
        }
    }
}

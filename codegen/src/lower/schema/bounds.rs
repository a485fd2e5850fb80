//! What a schema says of a value beyond its type.

use std::ops::Bound;

use super::View;
use super::typed::{Endpoint, Range};
use crate::ir::{IntegerType, JsonType, Limit, Number, Shape, Unchecked};
use crate::lower::remarks;

/// For bounds that the stated format cannot hold.
const WIDE_TYPES: [IntegerType; 3] = [IntegerType::I64, IntegerType::U64, IntegerType::I128];

pub fn limits(view: &View<'_>) -> Vec<Limit> {
    let json_type = view.json_type();
    let may_be = |wanted| json_type.is_none_or(|known| known == wanted);
    let mut limits = Vec::new();
    for schema in view.schemas() {
        if schema.range.is_usable() && (may_be(JsonType::Integer) || may_be(JsonType::Number)) {
            limits.push(Limit::Number {
                min: schema
                    .range
                    .min
                    .as_deref()
                    .map_or(Bound::Unbounded, Endpoint::bound),
                max: schema
                    .range
                    .max
                    .as_deref()
                    .map_or(Bound::Unbounded, Endpoint::bound),
            });
        }
        if let Some(Counts { min, max }) = counts(&schema.length)
            && may_be(JsonType::String)
        {
            limits.push(Limit::Characters { min, max });
        }
        if let Some(max) = schema.max_bytes {
            limits.push(Limit::Bytes { max: count(max) });
        }
        let entries = match json_type {
            Some(JsonType::Array) => counts(&schema.item_count),
            Some(JsonType::Object) => counts(&schema.property_count),
            _ => None,
        };
        if let Some(Counts { min, max }) = entries {
            limits.push(Limit::Entries { min, max });
        }
    }
    limits
}

pub fn unchecked(view: &View<'_>, shape: &Shape) -> Unchecked {
    let values = view.values().filter(|_| !view.is(JsonType::String));
    Unchecked {
        values: values.map(|values| values.into_iter().map(|value| value.json).collect()),
        values_span: view.enum_span(),
        patterns: view
            .schemas()
            .filter_map(|schema| schema.pattern.map(str::to_owned))
            .collect(),
        format: view.format().map(str::to_owned),
        remarks: remarks::of_value(view, shape),
        default: view.default_value().map(|default| match default.as_text() {
            Some(text) if view.is(JsonType::String) => text.into(),
            _ => default.to_json(),
        }),
    }
}

/// The stated format, or a wider one if the bounds or the listed values need it.
pub fn integer_type(view: &View<'_>) -> IntegerType {
    let stated = view
        .schemas()
        .find_map(|schema| IntegerType::of_format(schema.format?.value))
        .unwrap_or(IntegerType::I64);
    let mut lowest = Vec::new();
    let mut highest = Vec::new();
    for limit in limits(view) {
        let Limit::Number { min, max } = limit else {
            continue;
        };
        match min {
            Bound::Included(Number::Integer(min)) => lowest.push(unrounded(min)),
            Bound::Excluded(Number::Integer(min)) => lowest.push(unrounded(min.saturating_add(1))),
            _ => {}
        }
        match max {
            Bound::Included(Number::Integer(max)) => highest.push(unrounded(max)),
            Bound::Excluded(Number::Integer(max)) => highest.push(unrounded(max.saturating_sub(1))),
            _ => {}
        }
    }
    let values = view.values().unwrap_or_default();
    let listed = values
        .iter()
        .filter_map(|value| value.json.as_number()?.as_i128());
    if let (Some(min), Some(max)) = (listed.clone().min(), listed.max()) {
        lowest.push(min);
        highest.push(max);
    }
    let lowest = lowest.into_iter().max().unwrap_or(*stated.range().start());
    let highest = highest.into_iter().min().unwrap_or(*stated.range().end());
    let mut types = std::iter::once(stated).chain(WIDE_TYPES);
    types.find(|ty| ty.holds(lowest, highest)).unwrap_or(stated)
}

/// Tools that hold numbers as floats print the ends of the 64-bit ranges a little too far out.
fn unrounded(bound: i128) -> i128 {
    for end in [i128::from(i64::MIN), i64::MAX.into(), u64::MAX.into()] {
        if bound.unsigned_abs() > end.unsigned_abs() && bound as f64 == end as f64 {
            return end;
        }
    }
    bound
}

struct Counts {
    min: u32,
    max: Option<u32>,
}

fn counts(range: &Range) -> Option<Counts> {
    if !range.is_usable() {
        return None;
    }
    Some(Counts {
        min: range.min.as_deref().map_or(0, |min| count(min.value)),
        max: range.max.as_deref().map(|max| count(max.value)),
    })
}

fn count(number: Number) -> u32 {
    u32::try_from(number.floor()).unwrap_or(u32::MAX)
}

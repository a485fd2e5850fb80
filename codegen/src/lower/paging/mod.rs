//! Reads `x-rust-paging`, and checks it against the operation.

mod names;

use std::ops::Bound;

use super::schema::Schemas;
use crate::diagnostic::Faults;
use crate::ir::{
    Counter, FieldPath, Format, Kind, Limit, Model, Operation, PageSize, Paging, PagingStyle,
    Presence, Shape, SizeCap, Type, Windows,
};
use crate::spec::check::{Extension, Route};
use names::{Finder, Found, Wanted};

/// The keys that each choose a style.
const STYLES: [&str; 6] = ["next", "last", "offset", "page", "next-url", "link-header"];

/// `incomplete` says of each operation whether it lacks a part through a fault that is already reported.
pub fn lower(
    routes: &[Route<'_>],
    operations: &mut [Operation],
    incomplete: &[bool],
    schemas: &mut Schemas<'_>,
    faults: &mut Faults,
) {
    for ((route, operation), incomplete) in routes.iter().zip(operations).zip(incomplete) {
        let settings = route.extension("x-rust-paging");
        if !settings.is_given() {
            continue;
        }
        let mut finder = Finder {
            operation,
            incomplete: *incomplete,
            schemas,
            faults,
        };
        let Some(paging) = read(&mut finder, settings) else {
            continue;
        };
        // Many servers leave these out of the last page, whatever their documents say.
        set_presence(&mut schemas.models, &paging.items, Presence::OrEmpty);
        if let PagingStyle::Cursor { next, .. } | PagingStyle::NextUrl(next) = &paging.style {
            set_presence(&mut schemas.models, next, Presence::Optional);
        }
        operation.paging = Some(paging);
    }
}

fn set_presence(models: &mut [Model], path: &FieldPath, presence: Presence) {
    if let Some(field) = path.fields.last()
        && path.rest.is_empty()
        && let Kind::Struct { fields, .. } = &mut models[field.model].kind
    {
        fields[field.index].presence = presence;
    }
}

fn read(finder: &mut Finder<'_, '_>, settings: Extension<'_>) -> Option<Paging> {
    let size = finder.target(settings.at("size"), Wanted::Count);
    let size = size.map(|target| PageSize {
        max: range(&target.ty).max,
        target,
    });
    let mut size_caps = Vec::new();
    for cap in settings.at("size-caps").items() {
        if !settings.has("size") || size.as_ref().is_some_and(|size| size.max.is_none()) {
            let help = "name the parameter that takes the page size, and give it a `maximum`";
            finder
                .faults
                .add(cap.position.span, "a size cap needs `size`", help);
        }
        size_caps.extend(size_cap(finder, cap));
    }

    let page = page(finder, settings)?;
    let items = items(finder, settings, &page);
    let item = match items.as_ref().map(|items| &items.ty.shape) {
        Some(Shape::List(item)) => Some(&**item),
        _ => None,
    };
    let style = style(finder, settings, &page, item);
    let more = finder.field(settings.at("more"), &page, Wanted::Flag);
    let total = finder.field(settings.at("total"), &page, Wanted::Count);
    let item = item?.clone();
    Some(Paging {
        windows: windows(finder, settings.at("windows"), &item),
        item,
        items: items?.path,
        style: style?,
        more: more.map(|more| more.path),
        total: total.map(|total| total.path),
        size,
        size_caps,
    })
}

/// The type of a page. A success with no body counts as an empty page.
fn page(finder: &mut Finder<'_, '_>, settings: Extension<'_>) -> Option<Type> {
    let operation = finder.operation;
    let mut contents = operation.replies.iter().flat_map(|reply| &reply.contents);
    let is_json = contents.all(|content| content.format == Format::Json);
    if let [Some(ty)] | [Some(ty), None] | [None, Some(ty)] = operation.payloads()[..]
        && is_json
    {
        return Some(ty.clone());
    }
    if !finder.incomplete {
        let problem = "paging needs one successful response, a JSON object or list";
        finder.faults.add(
            settings.position.key_span,
            problem,
            "remove `x-rust-paging`",
        );
    }
    None
}

fn items(finder: &mut Finder<'_, '_>, settings: Extension<'_>, page: &Type) -> Option<Found> {
    if settings.has("items") {
        return finder.field(settings.at("items"), page, Wanted::List);
    }
    if let Shape::List(_) = page.shape {
        return Some(Found {
            path: FieldPath::default(),
            ty: page.clone(),
        });
    }
    if !finder.incomplete {
        let problem = "`x-rust-paging` needs `items`, since the response is not a list";
        finder.faults.add(
            settings.position.key_span,
            problem,
            "name the field that holds the list",
        );
    }
    None
}

fn style(
    finder: &mut Finder<'_, '_>,
    settings: Extension<'_>,
    page: &Type,
    item: Option<&Type>,
) -> Option<PagingStyle> {
    let key = style_key(settings, finder.faults)?;
    let setting = settings.at(key);
    let cursor = finder.target(settings.at("cursor"), Wanted::Cursor);
    Some(match key {
        "next" => PagingStyle::Cursor {
            next: finder.field(setting, page, Wanted::Cursor)?.path,
            cursor: cursor?,
        },
        "last" => PagingStyle::Last {
            last: finder.field(setting, item?, Wanted::Cursor)?.path,
            cursor: cursor?,
        },
        "offset" => PagingStyle::Offset(counter(finder, setting, 0)?),
        "page" => PagingStyle::Page(counter(finder, setting, 1)?),
        "next-url" => PagingStyle::NextUrl(finder.field(setting, page, Wanted::Url)?.path),
        _ => PagingStyle::LinkHeader,
    })
}

/// The one key of [`STYLES`] that is given, with `cursor` if and only if it needs that.
fn style_key(settings: Extension<'_>, faults: &mut Faults) -> Option<&'static str> {
    let is_given = |key: &&str| settings.has(key) && settings.at(key).flag() != Some(false);
    let given: Vec<_> = STYLES.into_iter().filter(is_given).collect();
    let span = settings.position.key_span;
    let key = match given[..] {
        [key] => key,
        [] => {
            let help = "give `next` or `last` with `cursor`, or one of `offset`, `page`, `next-url` and `link-header`";
            faults.add(
                span,
                "`x-rust-paging` does not say how to get the next page",
                help,
            );
            return None;
        }
        [first, second, ..] => {
            let problem = format!("`{first}` and `{second}` are two ways to get the next page");
            faults.add(
                settings.at(second).position.key_span,
                problem,
                "keep one of them",
            );
            return None;
        }
    };
    let needs_cursor = matches!(key, "next" | "last");
    if needs_cursor && !settings.has("cursor") {
        let help = "name the parameter that takes it; for a URL, write `next-url` alone";
        faults.add(span, format!("`{key}` needs `cursor`"), help);
    } else if !needs_cursor && settings.has("cursor") {
        let span = settings.at("cursor").position.key_span;
        faults.add(
            span,
            format!("`cursor` does not go with `{key}`"),
            "remove it",
        );
    }
    Some(key)
}

fn counter(
    finder: &mut Finder<'_, '_>,
    setting: Extension<'_>,
    usual_first: u64,
) -> Option<Counter> {
    let target = finder.target(setting, Wanted::Count)?;
    let default = target.ty.unchecked.default.as_ref();
    let default = default.and_then(|value| value.as_u64().or_else(|| value.as_str()?.parse().ok()));
    let first = default.or(range(&target.ty).min).unwrap_or(usual_first);
    Some(Counter { target, first })
}

fn size_cap(finder: &mut Finder<'_, '_>, cap: Extension<'_>) -> Option<SizeCap> {
    let index = finder.input(cap.at("parameter"), Wanted::Anything)?;
    let input = &finder.operation.inputs[index];
    let value = cap.at("value").text()?;
    if let Some(id) = input.ty.model_within()
        && let Kind::Enum(values) = &finder.schemas.models[id].kind
        && values.iter().all(|known| known.wire != value)
    {
        let problem = format!("`{value}` is not a value of `{}`", input.wire);
        let known = values.iter().map(|known| known.wire.as_str());
        finder
            .faults
            .misspelt(cap.at("value").position.span, problem, value, known);
    }
    Some(SizeCap {
        input: index,
        value: value.to_owned(),
        max: cap.at("maximum").value.as_u64()?,
    })
}

fn windows(finder: &mut Finder<'_, '_>, settings: Extension<'_>, item: &Type) -> Option<Windows> {
    let from = finder.input(settings.at("from"), Wanted::Time);
    let to = finder.input(settings.at("to"), Wanted::Time);
    if from.is_some() && from == to {
        let problem = "`from` and `to` name the same parameter";
        finder.faults.add(
            settings.at("to").position.span,
            problem,
            "name the upper bound here",
        );
    }
    let field = finder.field(settings.at("field"), item, Wanted::Time)?.path;
    let is_certain = field.fields.iter().all(|field| {
        let field = field.of(&finder.schemas.models);
        field.presence == Presence::Required && !field.ty.nullable
    });
    if item.nullable || !is_certain {
        let problem = "time windows need a time that every item has";
        finder.faults.add(
            settings.at("field").position.span,
            problem,
            "name a required, non-null field",
        );
    }
    Some(Windows {
        field,
        from: from?,
        to: to?,
    })
}

/// The whole numbers, 0 or more, that the spec allows.
#[derive(Default)]
struct Range {
    min: Option<u64>,
    max: Option<u64>,
}

fn range(ty: &Type) -> Range {
    let mut range = Range::default();
    for limit in &ty.bounds {
        let Limit::Number { min, max } = limit else {
            continue;
        };
        let min = match min {
            Bound::Included(min) => min.ceil().try_into().ok(),
            Bound::Excluded(min) => min.floor().saturating_add(1).try_into().ok(),
            Bound::Unbounded => None,
        };
        let max = match max {
            Bound::Included(max) => max.floor().try_into().ok(),
            Bound::Excluded(max) => max.ceil().saturating_sub(1).try_into().ok(),
            Bound::Unbounded => None,
        };
        range.min = range.min.max(min);
        range.max = range.max.into_iter().chain(max).min();
    }
    range
}

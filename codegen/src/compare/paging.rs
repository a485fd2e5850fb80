//! Compares how two operations page. Paging is client behaviour, so most changes break only the new crate.

use super::findings::{Findings, Location};
use super::{Apis, Verdict, listed_set};
use crate::ir::{Api, Counter, FieldPath, Operation, Paging, PagingStyle, Target};

pub fn compare<'a>(apis: Apis<'a>, old: &Operation, new: &Operation) -> Findings<'a> {
    let mut findings = Findings::default();
    let breaks = Verdict::BreaksNew;
    let (old, new) = match (Listing::of(apis.old, old), Listing::of(apis.new, new)) {
        (Some(old), Some(new)) => (old, new),
        (old, new) => {
            let verdict = breaks.when(old.is_some());
            let [old, new] = [old, new].map(|listing| Some(listing?.style));
            findings.optional(&Location::default(), "x-rust-paging", old, new, verdict);
            return findings;
        }
    };
    let at = &Location::new("x-rust-paging");
    findings.append(compare_page_sizes(at, &old, &new));
    findings.value(at, "items", old.items, new.items, breaks);
    findings.value(at, "style", old.style, new.style, breaks);
    // Without these a listing only takes one request more.
    findings.optional(
        at,
        "more",
        old.more,
        new.more.clone(),
        breaks.when(new.more.is_some()),
    );
    findings.optional(
        at,
        "total",
        old.total,
        new.total.clone(),
        breaks.when(new.total.is_some()),
    );
    findings.optional(at, "size", old.size, new.size, breaks);
    let verdict = breaks.when(old.windows.is_some());
    findings.optional(at, "windows", old.windows, new.windows, verdict);
    findings
}

/// Compares the page size that `.items()` requests. A server rejects any size above the one that its own spec gives.
fn compare_page_sizes<'a>(at: &Location, old: &Listing, new: &Listing) -> Findings<'a> {
    let mut findings = Findings::default();
    // A lower or added `maximum` is already reported as a tighter bound, and with none no size is sent.
    if let (Some(old_max), Some(new_max)) = (old.max_size, new.max_size)
        && new_max > old_max
    {
        let aspect = "the page size that `.items()` requests";
        findings.value(at, aspect, old_max, new_max, Verdict::BreaksNew);
    }

    // The lowest matching cap applies, so checking each condition alone covers every combination.
    let mut verdict = Verdict::Compatible;
    for cap in &old.caps {
        let is_exceeded = new.page_size_with(&cap.condition) > Some(cap.max);
        verdict = verdict.and(Verdict::BreaksNew.when(is_exceeded));
    }
    for cap in &new.caps {
        let is_exceeded = old.page_size_with(&cap.condition) > Some(cap.max);
        verdict = verdict.and(Verdict::BreaksOld.when(is_exceeded));
    }
    let (old, new) = (describe_caps(&old.caps), describe_caps(&new.caps));
    findings.optional(at, "size-caps", old, new, verdict);
    findings
}

fn describe_caps(caps: &[Cap]) -> Option<String> {
    let describe = |cap: &Cap| format!("{} with {}", cap.max, cap.condition);
    listed_set(caps.iter().map(describe))
}

/// An operation's paging, with Rust names in place of indexes. A new name on the wire is reported where it is defined.
struct Listing {
    items: String,
    style: String,
    more: Option<String>,
    total: Option<String>,
    size: Option<String>,
    max_size: Option<u64>,
    caps: Vec<Cap>,
    windows: Option<String>,
}

struct Cap {
    condition: String,
    max: u64,
}

impl Listing {
    fn of(api: &Api, operation: &Operation) -> Option<Self> {
        let Paging {
            item: _,
            items,
            style,
            more,
            total,
            size,
            size_caps,
            windows,
        } = operation.paging.as_ref()?;
        let input = |index: usize| operation.inputs[index].name.as_str();
        let field = |path: &FieldPath| names(api, path).join(".");
        let target = |target: &Target| {
            [vec![input(target.input)], names(api, &target.path)]
                .concat()
                .join(".")
        };
        let counter =
            |counter: &Counter| format!("`{}` from {}", target(&counter.target), counter.first);
        let caps = size_caps.iter().map(|cap| Cap {
            condition: format!("{}={}", input(cap.input), cap.value),
            max: cap.max,
        });
        Some(Self {
            items: if items.fields.is_empty() {
                "the body".into()
            } else {
                field(items)
            },
            style: match style {
                PagingStyle::Cursor { next, cursor } => {
                    format!("by `{}` from `{}`", target(cursor), field(next))
                }
                PagingStyle::Last { last, cursor } => {
                    format!("by `{}` from the last `{}`", target(cursor), field(last))
                }
                PagingStyle::Offset(offset) => format!("by the offset {}", counter(offset)),
                PagingStyle::Page(page) => format!("by the page number {}", counter(page)),
                PagingStyle::NextUrl(next) => format!("by the URL in `{}`", field(next)),
                PagingStyle::LinkHeader => "by the `Link` header".into(),
            },
            more: more.as_ref().map(field),
            total: total.as_ref().map(field),
            size: size.as_ref().map(|size| target(&size.target)),
            max_size: size.as_ref().and_then(|size| size.max),
            caps: caps.collect(),
            windows: windows.as_ref().map(|windows| {
                let (from, to) = (input(windows.from), input(windows.to));
                format!("[{} between {from} and {to}]", field(&windows.field))
            }),
        })
    }

    /// The page size that `.items()` requests when `condition` holds, or `None` if it sends no size.
    fn page_size_with(&self, condition: &str) -> Option<u64> {
        let caps = self.caps.iter().filter(|cap| cap.condition == condition);
        Some(caps.map(|cap| cap.max).fold(self.max_size?, u64::min))
    }
}

fn names<'a>(api: &'a Api, path: &'a FieldPath) -> Vec<&'a str> {
    let fields = path.fields.iter().map(|field| &field.of(&api.models).name);
    fields.chain(&path.rest).map(String::as_str).collect()
}

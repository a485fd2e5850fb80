//! Finds the items that both revisions have on the wire under different Rust names, which `x-rust-name` can restore.

use super::findings::{Findings, Location};
use super::resolved::Resolved;
use super::{Apis, Verdict};
use crate::ir::{Api, Operation};

/// Records that the item at `at` changed its Rust name from `old` to `new`, unless the two are equal.
pub fn compare_names<'a>(apis: Apis<'a>, at: &Location, old: &str, new: &str) -> Findings<'a> {
    let mut findings = Findings::default();
    if apis.is_revision() {
        findings.value(at, "x-rust-name", old, new, Verdict::RenamedInRust);
    }
    findings
}

pub fn compare_operation_names<'a>(
    apis: Apis<'a>,
    old: &Operation,
    new: &Operation,
) -> Findings<'a> {
    let at = Location::new(&format!("{} {}", new.method, new.path));
    compare_names(apis, &at, &old.name, &new.name)
}

/// Compares the named schemas of one value. A reference that now points to another existing schema is no rename.
pub fn compare_schema_names<'a>(apis: Apis<'a>, old: &Resolved, new: &Resolved) -> Findings<'a> {
    let (Some(old_id), Some(new_id), Some(schema_name)) =
        (old.schema, new.schema, new.schema_name())
    else {
        return Findings::default();
    };
    let (old_name, new_name) = (&apis.old.models[old_id].name, &apis.new.models[new_id].name);
    let has_model = |api: &Api, name: &str| api.models.iter().any(|model| model.name == name);
    if old_name == new_name || has_model(apis.new, old_name) || has_model(apis.old, new_name) {
        return Findings::default();
    }
    let at = Location::new(schema_name);
    compare_names(apis, &at, old_name, new_name)
}

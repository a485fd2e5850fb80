//! `upstream --apply`: writes the vendor's additions into the files of a spec.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs;
use std::path::Path;

use super::transaction::Transaction;
use super::upstream::{Comparison, describe_edit, describe_line, resolve_vendor};
use super::{Error, Spec, Upstream, one_line};
use crate::Options;
use crate::apply::{EditedFiles, Outcome, apply_additions};
use crate::compare::Difference;
use crate::diagnostic::Sources;

/// A difference that [`apply_upstream`] removed by editing the spec.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AppliedEdit {
    /// The difference, as [`upstream`](super::upstream()) reports it.
    pub summary: String,
    /// The files that were edited for it.
    pub files: BTreeSet<String>,
}

impl AppliedEdit {
    /// Returns a line for each of its files.
    pub(super) fn describe_files(&self) -> Vec<String> {
        let files = self.files.iter();
        files.map(|file| format!("in {}", one_line(file))).collect()
    }
}

impl fmt::Display for AppliedEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "applied: {}", self.summary)?;
        let mut lines = self.describe_files().into_iter();
        lines.try_for_each(|line| write!(f, "\n    {line}"))
    }
}

/// Like [`upstream`](super::upstream()), but first inserts the vendor's new enum values, optional parameters and
/// optional fields into the files of `spec`. A difference that is in the file `record` is never applied.
///
/// It writes only a spec that generates, and after an error every file is as it was.
pub fn apply_upstream(
    spec: &Spec,
    options: &Options,
    vendor: &Spec,
    record: &Path,
) -> Result<Upstream, Error> {
    let mut resolved = spec.resolve(options)?;
    let vendor = resolve_vendor(vendor)?;
    let mut original = None;
    let mut edited = EditedFiles::new();
    let mut applied = Vec::new();
    // An addition can change which union members correspond, and so reveal another. A second run must find none.
    let mut upstream = loop {
        let comparison = Comparison::new(&resolved.api, &vendor, record)?;
        let recorded = comparison.upstream.record.edits();
        let is_new = |difference: &Difference| !recorded.contains(&describe_edit(difference));
        let current = spec.with_edits(&edited);
        let resolve = |files: &EditedFiles| current.with_edits(files).try_resolve(options);
        let differences = &comparison.differences;
        let round = apply_additions(&resolved, &vendor, differences, is_new, &resolve);
        if round.files.is_empty() {
            let reasons = collect_reasons(differences, &round.outcomes, is_new);
            let mut upstream = comparison.upstream;
            upstream.reasons = reasons;
            upstream
                .reasons
                .retain(|line, _| upstream.appeared.contains(line));
            break upstream;
        }
        applied.extend(summarize_edits(&round.outcomes));
        edited.extend(round.files);
        let next = spec.with_edits(&edited).resolve(options)?;
        original.get_or_insert(std::mem::replace(&mut resolved, next).sources);
    };
    if let Some(original) = original {
        spec.with_edits(&edited).generate(options)?;
        write_files(&spec.path, &original, &edited)?;
    }
    applied.sort_by(|one, other| one.summary.cmp(&other.summary));
    upstream.applied = applied;
    Ok(upstream)
}

/// Returns one edit for each difference that was removed from at least one operation.
fn summarize_edits(outcomes: &[Outcome]) -> Vec<AppliedEdit> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for outcome in outcomes.iter().filter(|outcome| outcome.result.is_ok()) {
        let edit = describe_edit(outcome.goal.difference);
        groups.entry(edit).or_default().push(outcome);
    }
    let summarize = |group: Vec<&Outcome>| {
        let mut operations = group[0].goal.operations.clone();
        let mut files = BTreeSet::new();
        for Outcome { goal, result } in &group {
            operations.add_all(goal.operations);
            files.extend(result.clone());
        }
        AppliedEdit {
            summary: describe_line(group[0].goal.difference, &operations),
            files,
        }
    };
    groups.into_values().map(summarize).collect()
}

/// Maps the line of each addition to the reason why it was not applied.
fn collect_reasons(
    differences: &[Difference],
    outcomes: &[Outcome],
    is_new: impl Fn(&Difference) -> bool,
) -> BTreeMap<String, String> {
    let get_line = |difference: &Difference| describe_line(difference, &difference.operations);
    let mut reasons = BTreeMap::new();
    for Outcome { goal, result } in outcomes {
        if let Err(reason) = result {
            let line = get_line(goal.difference);
            reasons.entry(line).or_insert_with(|| one_line(reason));
        }
    }
    for difference in differences {
        if !difference.additions.is_empty() && !is_new(difference) {
            let reason = "it is recorded as a known difference in other operations";
            reasons.insert(get_line(difference), reason.to_owned());
        }
    }
    reasons
}

/// Replaces all of the `edited` files or none. Fails if one no longer has its `original` text.
fn write_files(spec_path: &Path, original: &Sources, edited: &EditedFiles) -> Result<(), Error> {
    // Through a symbolic link, the file that it leads to is edited.
    let resolve_path = |path: &Path| {
        let real = fs::canonicalize(path).ok().filter(|real| real.is_file());
        real.ok_or_else(|| Error::NotEditable {
            path: path.to_owned(),
            reason: "it is not a regular file",
        })
    };
    let spec_path = resolve_path(spec_path)?;
    let mut transaction = Transaction::begin(spec_path.parent().unwrap_or(&spec_path))?;
    for source in original.files() {
        let Some(text) = edited.get(&source.name) else {
            continue;
        };
        let path = resolve_path(Path::new(&source.name))?;
        let current = fs::read_to_string(&path).map_err(Error::io("read", &path))?;
        let content = current.trim_start_matches('\u{feff}');
        if content != source.text {
            return Err(Error::NotEditable {
                path,
                reason: "it changed while this command was running",
            });
        }
        let byte_order_mark = &current[..current.len() - content.len()];
        transaction.write(&path, &format!("{byte_order_mark}{text}"))?;
    }
    transaction.commit()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SourceFile;

    #[test]
    fn does_not_overwrite_file_that_changed_after_it_was_read() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("spec.yaml");
        let name = path.display().to_string();
        let mut original = Sources::default();
        original.add(SourceFile {
            name: name.clone(),
            text: "original".to_owned(),
        });
        fs::write(&path, "concurrent edit").unwrap();

        let edited = EditedFiles::from([(name, "applied".to_owned())]);
        let error = write_files(&path, &original, &edited).unwrap_err();

        assert!(error.to_string().contains("it changed while"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), "concurrent edit");
    }
}

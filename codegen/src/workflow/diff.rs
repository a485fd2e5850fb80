//! What a change to the spec means for the crate's dependents.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use semver::Version;

use super::git::Revision;
use super::version::{is_breaking_bump, next_breaking_release};
use super::{Base, Error, Spec, count, one_line};
use crate::compare::surface::Victim;
use crate::compare::{Difference, Relation, Verbs, Verdict, compare};
use crate::ir::{Api, ModelId, Operation};
use crate::{Change, Impact, LeftOut, Options, Surface, Warnings};

/// A longer list of places or operations is cut short.
const MAX_NAMES: usize = 6;

const VERBS: Verbs = Verbs {
    add: "added",
    remove: "removed",
    change: "changed",
};

/// The changes since a revision. It displays as the `diff` command's report.
#[derive(Debug)]
#[non_exhaustive]
pub struct Diff {
    /// The changes to names, types and signatures, with the breaking ones first.
    pub rust: Vec<Change>,
    /// The changes to what is sent, checked, retried or read, with the breaking ones first.
    pub wire: Vec<Change>,
    /// The crate's version at the base, or `None` if the spec is new.
    pub old_version: Option<Version>,
    /// The crate's version now.
    pub new_version: Version,
    /// The spec's path from the repository's root at the base, if it has moved since.
    pub moved_from: Option<PathBuf>,
    /// The warnings about the spec as it is now.
    pub warnings: Warnings,
    /// The operations that a lenient run leaves out of the spec as it is now.
    pub left_out: Vec<LeftOut>,
    /// The commit that the spec was compared with, if that is a merge base and not [`Base::revision`] itself.
    pub merge_base: Option<String>,
    /// What the report calls the base.
    revision: String,
    /// One line for each Rust name that `x-rust-name` can restore.
    rename_hints: BTreeSet<String>,
}

/// Compares the spec at `path` with its earlier self in git. Both are read with `options`.
pub fn diff(path: &Path, base: &Base, options: &Options) -> Result<Diff, Error> {
    Spec::read(path)?.diff(base, options)
}

impl Spec {
    /// Compares it with its earlier self in git, where its other files and its overlays are read too.
    pub fn diff(&self, base: &Base, options: &Options) -> Result<Diff, Error> {
        changes_since(self, base, options)
    }
}

fn changes_since(spec: &Spec, base: &Base, options: &Options) -> Result<Diff, Error> {
    let resolved = spec.resolve(options)?;
    let new = resolved.api;
    let named = Revision::find(&base.revision, &spec.path)?;
    let merge_base = if base.exact {
        None
    } else {
        named.find_merge_base()?
    };
    let revision = merge_base.as_ref().unwrap_or(&named);
    let mut diff = Diff {
        rust: Vec::new(),
        wire: Vec::new(),
        old_version: None,
        new_version: new.package.version.clone(),
        moved_from: None,
        warnings: resolved.warnings,
        left_out: new.left_out.clone(),
        merge_base: merge_base.as_ref().map(|found| found.commit().to_owned()),
        revision: match &merge_base {
            Some(found) => format!("{} (the merge base with {})", found.name(), named.name()),
            None => base.revision.clone(),
        },
        rename_hints: BTreeSet::new(),
    };
    let Some(earlier) = base.find(revision, spec, &new.package.name, options)? else {
        return Ok(diff);
    };
    let old = earlier.api;

    diff.rust = surface(&new)?.changes_since(&surface(&old)?);
    for change in &mut diff.rust {
        if let Some(cause) = cause_elsewhere(change, &old, &new) {
            change.details.push(cause);
        }
    }
    for difference in compare(&old, &new, Relation::Revision) {
        diff.rename_hints.extend(describe_rename(&difference));
        diff.wire.extend(wire_change(&difference));
    }
    diff.wire.sort();
    diff.old_version = Some(old.package.version);
    diff.moved_from = earlier.moved_from;
    Ok(diff)
}

fn surface(api: &Api) -> Result<Surface, Error> {
    Surface::of(api).map_err(|bug| Error::Bug(bug.0))
}

fn describe_rename(difference: &Difference) -> Option<String> {
    if difference.verdict != Verdict::RenamedInRust {
        return None;
    }
    let old_name = difference.edit.old.as_ref()?;
    // One code span keeps text from the spec inert in a Markdown report.
    let locations = one_line(&names_in(&difference.places)).replace('`', "");
    Some(format!(
        "`x-rust-name: {old_name}` on `{locations}` keeps its Rust name"
    ))
}

fn wire_change(difference: &Difference) -> Option<Change> {
    let mut summary = difference.edit.describe(&VERBS);
    if !difference.places.is_empty() {
        summary = format!("{}: {summary}", names_in(&difference.places));
    }
    let (impact, victims) = match difference.verdict {
        Verdict::RenamedInRust => return None,
        Verdict::Compatible => (Impact::Compatible, &[][..]),
        Verdict::Additive => (Impact::Additive, &[][..]),
        Verdict::Unjudged => (Impact::Review, &[][..]),
        Verdict::BreaksOld => (Impact::Breaking, &[Victim::OldCrate][..]),
        Verdict::BreaksNew => (Impact::Breaking, &[Victim::NewCrate][..]),
        Verdict::BreaksBoth => (Impact::Breaking, &[Victim::OldCrate, Victim::NewCrate][..]),
    };
    let mut change = Change::new(impact, one_line(&summary));
    change.breaks = victims.to_vec();

    let operations = &difference.operations;
    if operations.is_all() {
        change.details.push("in every operation".to_owned());
    } else if operations.count() > 0 {
        let names = first_names(operations.names(), operations.count());
        change.details.push(format!("in {names}"));
    }
    Some(change)
}

fn names_in(names: &BTreeSet<String>) -> String {
    first_names(names.iter().map(String::as_str), names.len())
}

fn first_names<'a>(names: impl Iterator<Item = &'a str>, total: usize) -> String {
    let shown: Vec<_> = names.take(MAX_NAMES).collect();
    match total - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Explains a type that changed because an edit elsewhere put it into a request, or took it out.
fn cause_elsewhere(change: &Change, old: &Api, new: &Api) -> Option<String> {
    let name = change.parent.as_ref()?.strip_prefix("types::")?;
    let find = |api: &Api| api.models.iter().position(|model| model.name == name);
    let (old_id, new_id) = (find(old)?, find(new)?);
    let (now, senders) = match (old.models[old_id].sent, new.models[new_id].sent) {
        (false, true) => ("is now", senders(new, new_id)),
        (true, false) => ("is no longer", senders(old, old_id)),
        _ => return None,
    };
    if change.impact != Impact::Breaking {
        return None;
    }
    Some(format!(
        "{name} {now} sent by {}, and a type that is sent tells null from absent",
        names_in(&senders)
    ))
}

/// The operations whose requests can hold the model.
fn senders(api: &Api, model: ModelId) -> BTreeSet<String> {
    let sends = |operation: &&Operation| {
        let mut pending: Vec<_> = operation.inputs.iter().map(|input| &input.ty).collect();
        let mut reached = BTreeSet::new();
        while let Some(ty) = pending.pop() {
            if let Some(id) = ty.model_within()
                && reached.insert(id)
            {
                pending.extend(api.models[id].parts());
            }
        }
        reached.contains(&model)
    };
    let senders = api.operations.iter().filter(sends);
    senders.map(|operation| operation.name.clone()).collect()
}

impl Diff {
    /// Whether the version has not gone down, and announces a break if there is one.
    pub fn passed(&self) -> bool {
        let Some(old) = &self.old_version else {
            return true;
        };
        if self.version_went_down() {
            return false;
        }
        self.breaking() == 0 || is_breaking_bump(old, &self.new_version)
    }

    fn version_went_down(&self) -> bool {
        let old = self.old_version.as_ref();
        old.is_some_and(|old| self.new_version.cmp_precedence(old).is_lt())
    }

    /// The last lines of the report: what the changes add up to, and what to do.
    pub(super) fn conclusion(&self) -> String {
        let (base, new) = (&self.revision, &self.new_version);
        let Some(old) = &self.old_version else {
            return format!("The spec does not exist at {base}, so everything is new.");
        };
        let changes = self.rust.len() + self.wire.len();
        let breaks = count(self.breaking(), "breaking change");
        let mut conclusion = if changes == 0 {
            format!(
                "The API that the spec describes is the same as at {base}. \
                 One generator read both specs, so this says nothing of a change to the generator."
            )
        } else if self.breaking() == 0 {
            let changes = count(changes, "change");
            match self.with_impact(Impact::Review) {
                0 => format!("{changes} since {base}, and nothing breaks."),
                open => format!(
                    "{changes} since {base}, and nothing breaks in the crate. Review the {open} that it does not act on."
                ),
            }
        } else if self.passed() {
            format!("{breaks} since {base}, announced by going from {old} to {new}.")
        } else {
            let next = next_breaking_release(old);
            let mut text = format!(
                "{breaks} since {base}. Keep the old API, or set `version: {next}` under `x-rust-crate`."
            );
            for hint in &self.rename_hints {
                text += &format!("\nhelp: {hint}");
            }
            text
        };
        if self.version_went_down() {
            conclusion += &format!(
                "\nerror: the version went down from {old} to {new}; set `version` under `x-rust-crate` to {old} or later."
            );
        }
        conclusion
    }

    fn breaking(&self) -> usize {
        self.with_impact(Impact::Breaking)
    }

    fn with_impact(&self, impact: Impact) -> usize {
        let changes = self.rust.iter().chain(&self.wire);
        changes.filter(|change| change.impact == impact).count()
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.moved_from {
            writeln!(f, "At {}, the spec was {}.", self.revision, path.display())?;
        }
        write_section(f, "In Rust", &self.rust)?;
        write_section(f, "On the wire", &self.wire)?;
        f.write_str(&self.conclusion())
    }
}

fn write_section(f: &mut fmt::Formatter<'_>, title: &str, changes: &[Change]) -> fmt::Result {
    if changes.is_empty() {
        return Ok(());
    }
    writeln!(f, "{title}:")?;
    for change in changes {
        writeln!(f, "{change}")?;
    }
    writeln!(f)
}

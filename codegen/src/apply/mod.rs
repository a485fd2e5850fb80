//! Edits the text of a spec so that it has the vendor's additions: enum values, optional parameters and optional fields.
//!
//! `placement` proposes insertions for each addition, and `verify` checks the spec that results from a batch of them.
//! A batch that fails is bisected, so one addition that cannot be applied does not block the others.

mod definition;
mod files;
mod placement;
mod verify;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use indexmap::{IndexMap, IndexSet};

use crate::compare::{Difference, find_counterparts};
use crate::diagnostic::Rejected;
use crate::ir::Api;
use crate::pipeline::Resolved;
use files::Files;
use placement::{Placement, Planner};
pub use verify::Goal;
use verify::{Checks, Verifier, Violation};

/// The new text of some of a spec's files, by [`SourceFile::name`](crate::SourceFile::name).
pub type EditedFiles = BTreeMap<String, String>;

pub struct Applied<'a> {
    pub files: EditedFiles,
    pub outcomes: Vec<Outcome<'a>>,
}

pub struct Outcome<'a> {
    pub goal: Goal<'a>,
    /// The name of the file that has the addition now, or the reason why none has.
    pub result: Result<String, String>,
}

/// An addition that is neither applied nor ruled out.
struct Candidate<'a> {
    goal: Goal<'a>,
    /// The placements that have not been tried.
    placements: VecDeque<Placement>,
    /// Why its preferred placement was rejected.
    reason: Option<String>,
}

/// One placement with every candidate that proposes it. There are several where operations share a definition.
struct Proposal<'a> {
    placement: Placement,
    candidates: Vec<Candidate<'a>>,
}

/// Applies the additions among `differences`, which lead from `spec` to `vendor`, for which `is_selected` holds.
///
/// `resolve` resolves the spec with some of its files replaced.
pub fn apply_additions<'a>(
    spec: &'a Resolved,
    vendor: &'a Api,
    differences: &'a [Difference],
    is_selected: impl Fn(&Difference) -> bool,
    resolve: &dyn Fn(&EditedFiles) -> Result<Resolved, Rejected>,
) -> Applied<'a> {
    let files = &Files::new(&spec.sources);
    let planner = Planner {
        ours: &spec.api,
        vendor,
        files,
        counterparts: find_counterparts(&spec.api, vendor),
    };
    let mut outcomes = Vec::new();
    let mut pending = Vec::new();
    for difference in differences.iter().filter(|each| is_selected(each)) {
        for scoped in &difference.additions {
            let goal = Goal {
                difference,
                operations: &scoped.operations,
            };
            match planner.propose(&scoped.addition) {
                Ok(placements) => pending.push(Candidate {
                    goal,
                    placements: placements.into(),
                    reason: None,
                }),
                Err(reason) => outcomes.push(Outcome {
                    goal,
                    result: Err(reason),
                }),
            }
        }
    }

    let goals = pending.iter().map(|candidate| candidate.goal);
    let mut search = Search {
        verifier: Verifier::new(&spec.api, vendor, differences, goals),
        files,
        resolve,
        accepted: Vec::new(),
        pending,
        outcomes,
    };
    while !search.pending.is_empty() {
        let batch = search.take_proposals();
        // The slow checks run only on what passes the others, and so usually only once.
        let verified_count = search.accepted.len();
        search.try_batch(batch, Checks::Wire);
        let batch = search.accepted.split_off(verified_count);
        search.try_batch(batch, Checks::WireAndRust);
    }
    for proposal in &search.accepted {
        let name = &files.get_source(proposal.placement.file).name;
        let outcomes = proposal.candidates.iter().map(|candidate| Outcome {
            goal: candidate.goal,
            result: Ok(name.clone()),
        });
        search.outcomes.extend(outcomes);
    }
    Applied {
        // Each accepted placement is in a file that has been parsed.
        files: search.edit_files(&[]).unwrap_or_default(),
        outcomes: search.outcomes,
    }
}

struct Search<'a, 'b> {
    verifier: Verifier<'a>,
    files: &'b Files<'a>,
    resolve: &'b dyn Fn(&EditedFiles) -> Result<Resolved, Rejected>,
    /// These have been verified together.
    accepted: Vec<Proposal<'a>>,
    pending: Vec<Candidate<'a>>,
    outcomes: Vec<Outcome<'a>>,
}

impl<'a> Search<'a, '_> {
    /// Takes the next placement of each pending candidate, and rules out the candidates that have none left.
    fn take_proposals(&mut self) -> Vec<Proposal<'a>> {
        let mut proposals: IndexMap<_, Vec<_>> = IndexMap::new();
        let mut claimed_keys = HashSet::new();
        for mut candidate in std::mem::take(&mut self.pending) {
            let Some(placement) = candidate.placements.pop_front() else {
                self.outcomes.push(Outcome {
                    goal: candidate.goal,
                    result: Err(candidate.reason.unwrap_or_default()),
                });
                continue;
            };
            // Two definitions of one field would make the whole batch fail to parse, so the second is deferred.
            if let Some(key) = placement.exclusive_key()
                && !claimed_keys.insert(key)
                && !proposals.contains_key(&placement)
            {
                candidate.placements.push_front(placement);
                self.pending.push(candidate);
                continue;
            }
            proposals.entry(placement).or_default().push(candidate);
        }
        let into_proposal = |(placement, candidates)| Proposal {
            placement,
            candidates,
        };
        proposals.into_iter().map(into_proposal).collect()
    }

    /// Accepts or rejects each proposal in `batch`.
    fn try_batch(&mut self, mut batch: Vec<Proposal<'a>>, checks: Checks) {
        if batch.is_empty() {
            return;
        }
        let violations = self.find_violations(&batch, checks);
        if violations.is_empty() {
            self.accepted.extend(batch);
            return;
        }

        // Each trial resolves the whole spec, so bisect only if no violation identifies a single proposal.
        let mut reasons = HashMap::new();
        for violation in &violations {
            let is_suspect = |index: &usize| {
                let mut candidates = batch[*index].candidates.iter();
                batch.len() == 1 || candidates.any(|each| violation.implicates(&each.goal))
            };
            let mut suspects = (0..batch.len()).filter(is_suspect);
            if let (Some(only), None) = (suspects.next(), suspects.next()) {
                reasons.entry(only).or_insert(&violation.reason);
            }
        }
        if reasons.is_empty() {
            let second_half = batch.split_off(batch.len() / 2);
            self.try_batch(batch, checks);
            self.try_batch(second_half, checks);
            return;
        }
        let mut rest = Vec::new();
        for (index, proposal) in batch.into_iter().enumerate() {
            match reasons.get(&index) {
                Some(reason) => self.reject(proposal, reason),
                None => rest.push(proposal),
            }
        }
        self.try_batch(rest, checks);
    }

    fn find_violations(&self, batch: &[Proposal], checks: Checks) -> Vec<Violation> {
        let edited = self.edit_files(batch).and_then(|files| {
            (self.resolve)(&files).map_err(|rejected| {
                let problem = rejected.faults.first().map_or("", |fault| &fault.problem);
                format!("the spec would not generate: {problem}")
            })
        });
        let candidates = batch.iter().flat_map(|proposal| &proposal.candidates);
        let goals: Vec<_> = candidates.map(|candidate| candidate.goal).collect();
        match edited {
            Ok(edited) => self.verifier.find_violations(&edited.api, &goals, checks),
            Err(reason) => vec![reason.into()],
        }
    }

    /// Returns the text of the files with the accepted placements and those of `batch`.
    fn edit_files(&self, batch: &[Proposal]) -> Result<EditedFiles, String> {
        let accepted = self.accepted.iter().map(|proposal| &proposal.placement);
        let proposed = batch.iter().map(|proposal| &proposal.placement);
        let mut insertions: BTreeMap<_, IndexSet<_>> = BTreeMap::new();
        for Placement { file, insertion } in accepted.chain(proposed) {
            insertions.entry(*file).or_default().insert(insertion);
        }
        let mut edited = EditedFiles::new();
        for (file, insertions) in insertions {
            let text = self.files.get_editor(file)?.apply(insertions);
            edited.insert(self.files.get_source(file).name.clone(), text);
        }
        Ok(edited)
    }

    fn reject(&mut self, proposal: Proposal<'a>, reason: &str) {
        for mut candidate in proposal.candidates {
            candidate.reason.get_or_insert_with(|| reason.to_owned());
            self.pending.push(candidate);
        }
    }
}

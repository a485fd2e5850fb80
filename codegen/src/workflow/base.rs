//! Finds a spec's earlier self in git.

use std::path::PathBuf;

use super::git::Revision;
use super::{Error, Spec};
use crate::Options;
use crate::diagnostic::Kind;
use crate::ir::Api;

/// What [`diff`](super::diff()) compares a spec with.
#[derive(Clone, Debug)]
pub struct Base {
    /// A git revision, such as `HEAD`. The spec is read at its merge base with the working tree.
    pub revision: String,
    /// Reads the spec at `revision` itself, and not at the merge base.
    pub exact: bool,
    /// The spec's path in that revision. With none, a spec that was renamed is looked for.
    pub spec: Option<PathBuf>,
}

pub struct Earlier {
    pub api: Api,
    /// Its path from the repository's root, if that is no longer the spec's path.
    pub moved_from: Option<PathBuf>,
}

impl Base {
    /// `None` if `spec`, which gives the crate `crate_name`, is new.
    pub(super) fn find(
        &self,
        revision: &Revision,
        spec: &Spec,
        crate_name: &str,
        options: &Options,
    ) -> Result<Option<Earlier>, Error> {
        let path = &spec.path;
        let new_path = revision.locate(path)?;
        let old_path = match &self.spec {
            Some(given) => revision.locate(given)?,
            None if revision.contains(&new_path)? => new_path.clone(),
            None => match earlier_paths(spec, revision, crate_name, options)?.as_slice() {
                [] => return Ok(None),
                [only] => only.clone(),
                several => {
                    return Err(Error::AmbiguousBase {
                        spec: path.to_owned(),
                        revision: revision.name().to_owned(),
                        candidates: several.to_vec(),
                    });
                }
            },
        };
        Ok(Some(Earlier {
            api: resolve_earlier(&spec.at(revision, &old_path)?, options)?,
            moved_from: Some(old_path).filter(|old_path| *old_path != new_path),
        }))
    }
}

/// A pattern of `--only` may have come in with the operations that it selects, so it need not match here.
fn resolve_earlier(spec: &Spec, options: &Options) -> Result<Api, Error> {
    let error = match spec.resolve(options) {
        Ok(resolved) => return Ok(resolved.api),
        Err(error) => error,
    };
    let Error::Rejected { source, .. } = &error else {
        return Err(error);
    };
    let mut options = options.clone();
    options.only.retain(|pattern| {
        let unmatched = Kind::UnmatchedPattern(pattern.clone());
        !source.faults.iter().any(|fault| fault.kind == unmatched)
    });
    if options.only.is_empty() {
        return Err(error);
    }
    Ok(spec.resolve(&options)?.api)
}

/// The likeliest earlier paths of a spec: documents that gave a crate of the same name, or that are gone, or both.
///
/// Git's own search for renames misses a file that is not yet added, was copied, or changed format.
fn earlier_paths(
    spec: &Spec,
    revision: &Revision,
    crate_name: &str,
    options: &Options,
) -> Result<Vec<PathBuf>, Error> {
    let mut same_crate = Vec::new();
    let mut gone = Vec::new();
    for path in revision.openapi_documents()? {
        let name = spec
            .at(revision, &path)
            .and_then(|spec| resolve_earlier(&spec, options))
            .map(|api| api.package.name);
        if name.as_ref().is_ok_and(|name| name == crate_name) {
            same_crate.push(path.clone());
        }
        // A page of a manual may quote a spec, so a file that gives no crate counts only if it is named like one.
        let is_named_like_a_spec = path.extension().is_some_and(|extension| {
            ["yaml", "yml", "json"]
                .iter()
                .any(|known| extension == *known)
        });
        if !revision.is_in_working_tree(&path) && (name.is_ok() || is_named_like_a_spec) {
            gone.push(path);
        }
    }
    if same_crate.is_empty() {
        return Ok(gone);
    }
    if same_crate.iter().any(|path| gone.contains(path)) {
        same_crate.retain(|path| gone.contains(path));
    }
    Ok(same_crate)
}

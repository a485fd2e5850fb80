//! Brings a folder in line with a generated crate.

use std::path::{Path, PathBuf};

use super::transaction::Transaction;
use super::{DriftKind, Error, check};
use crate::Generated;

/// What [`write()`] did. The paths are within the crate's folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// The files that were new or differed.
    pub written: Vec<PathBuf>,
    /// The generated files that the spec no longer gives.
    pub removed: Vec<PathBuf>,
    /// The files under `src/` that the generator did not write, and left alone.
    pub kept: Vec<PathBuf>,
}

/// Writes the files that differ into `folder`, and removes the generated files that the spec no longer gives.
///
/// It never replaces or removes a file that the generator did not write. After an error, the folder is as it was.
pub fn write(generated: &Generated, folder: &Path) -> Result<Written, Error> {
    let mut transaction = Transaction::begin(folder)?;
    let mut result = Written::default();
    let mut in_the_way = Vec::new();
    for drift in check(generated, folder)? {
        match drift.kind {
            DriftKind::Changed { wanted, .. } | DriftKind::Missing { wanted } => {
                transaction.write(&drift.path, &wanted)?;
                result.written.push(drift.path);
            }
            DriftKind::Stale => {
                transaction.remove(&drift.path);
                result.removed.push(drift.path);
            }
            DriftKind::Stray => result.kept.push(drift.path),
            DriftKind::InTheWay => in_the_way.push(folder.join(drift.path)),
        }
    }
    if !in_the_way.is_empty() {
        return Err(Error::InTheWay { paths: in_the_way });
    }
    transaction.commit()?;
    Ok(result)
}

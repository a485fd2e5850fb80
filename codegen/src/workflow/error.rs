//! Why a command could not do its work.

use std::io;
use std::path::{Path, PathBuf};

use super::count;
use crate::{MAX_BYTES, Rejected};

/// Why a command could not do its work. The command line exits with 2 on each of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields are")]
pub enum Error {
    /// The spec has faults.
    #[error("{name} has {}; nothing was written", count(.source.faults.len(), "fault"))]
    Rejected { name: String, source: Rejected },

    /// The spec is over the size limit.
    #[error("{name} is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge { name: String },

    /// The spec is not UTF-8.
    #[error("{name}:{line}: this is not UTF-8 text; save the file as UTF-8")]
    NotUtf8 { name: String, line: usize },

    /// The output folder is someone else's.
    #[error(
        "{} is not empty, and holds no generated crate; give --out a new or empty folder",
        .folder.display()
    )]
    ForeignFolder { folder: PathBuf },

    /// Files that the generator did not write are where it has to write.
    #[error(
        "nothing was written, since the generator did not write what is in the way at:{}\n\
         move or delete that, and run this again",
        lines(.paths)
    )]
    InTheWay { paths: Vec<PathBuf> },

    /// The spec is not in the base revision, and several files there could be its earlier self.
    #[error(
        "{} does not exist at {revision}, where it may have been any of:{}\n\
         name the right one with --base-spec FILE",
        .spec.display(),
        lines(.candidates)
    )]
    AmbiguousBase {
        spec: PathBuf,
        revision: String,
        candidates: Vec<PathBuf>,
    },

    /// The base revision and `HEAD` have no common ancestor in this clone.
    #[error(
        "{revision} and HEAD have no merge base, since {}\n\
         to compare with {revision} itself, add --exact-base",
        if *.is_shallow {
            "this clone is shallow; run `git fetch --unshallow`, or set `fetch-depth: 0` in actions/checkout"
        } else {
            "their histories are unrelated"
        }
    )]
    NoMergeBase { revision: String, is_shallow: bool },

    /// Several of the vendor's operations match one of the spec's equally well.
    #[error(
        "{operation} is equally close to each of these operations in the vendor's document:\n    {}\n\
         add the fixed query of the right one to the path in the spec, or remove the others from the vendor's document",
        .candidates.join("\n    ")
    )]
    AmbiguousOperation {
        operation: String,
        candidates: Vec<String>,
    },

    /// A file of the spec cannot be edited in place.
    #[error("cannot edit {}: {reason}; nothing was written", .path.display())]
    NotEditable { path: PathBuf, reason: &'static str },

    /// The generator could not write code for a spec that it accepted.
    #[error("the generator failed: {0}; this is a bug, so please report it with the spec")]
    Bug(String),

    /// Git refused a command.
    #[error("git cannot {action}: {message}")]
    Git { action: String, message: String },

    /// A cargo command failed.
    #[error("`cargo {arguments}` failed:\n{message}")]
    Cargo { arguments: String, message: String },

    /// A file could not be read or written.
    #[error("cannot {action} {}", .path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        source: io::Error,
    },

    /// The command line is incomplete or contradicts itself.
    #[error("{0}")]
    Usage(String),
}

impl Error {
    /// For `map_err`.
    pub(super) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            action,
            path: path.to_owned(),
            source,
        }
    }
}

fn lines(paths: &[PathBuf]) -> String {
    paths
        .iter()
        .map(|path| format!("\n    {}", path.display()))
        .collect()
}

//! Changes many files in one folder, so that all of them change or none does.
//!
//! New text is first written to a staging folder, where running out of space harms nothing. Files then only move,
//! which can be undone, and which leaves a hard-linked copy of an old file as it was.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Error;

/// It is inside the crate's folder, since a file can only move within its file system.
const STAGING: &str = ".openapi-client-gen.tmp";

/// Dropping it before [`commit`](Self::commit) has succeeded leaves the folder as it was.
pub struct Transaction {
    folder: PathBuf,
    staging: PathBuf,
    planned: Vec<Planned>,
    done: Vec<Step>,
    _lock: Option<File>,
}

struct Planned {
    target: PathBuf,
    /// Where its new text waits. With none, the file is removed.
    staged: Option<PathBuf>,
}

enum Step {
    CreatedFolder(PathBuf),
    Moved { from: PathBuf, to: PathBuf },
}

impl Transaction {
    /// Creates the folder if need be, and waits until no other transaction is open on it.
    pub fn begin(folder: &Path) -> Result<Self, Error> {
        let mut transaction = Self {
            folder: folder.to_owned(),
            staging: folder.join(STAGING),
            planned: Vec::new(),
            done: Vec::new(),
            _lock: None,
        };
        transaction
            .create_folders(folder)
            .map_err(Error::io("create", folder))?;
        // Not every file system can lock a folder, and a single run needs no lock.
        transaction._lock = File::open(folder).ok().filter(|file| file.lock().is_ok());
        // A run that was killed leaves this behind.
        let _ = fs::remove_dir_all(&transaction.staging);
        Ok(transaction)
    }

    pub fn write(&mut self, path: &Path, text: &str) -> Result<(), Error> {
        let target = self.folder.join(path);
        let staged = self.staging.join(format!("{}.new", self.planned.len()));
        fs::create_dir_all(&self.staging)
            .and_then(|()| fs::write(&staged, text))
            .map_err(Error::io("write", &target))?;
        if let Ok(old) = fs::metadata(&target) {
            fs::set_permissions(&staged, old.permissions()).map_err(Error::io("write", &target))?;
        }
        self.planned.push(Planned {
            target,
            staged: Some(staged),
        });
        Ok(())
    }

    pub fn remove(&mut self, path: &Path) {
        self.planned.push(Planned {
            target: self.folder.join(path),
            staged: None,
        });
    }

    pub fn commit(mut self) -> Result<(), Error> {
        let planned = std::mem::take(&mut self.planned);
        for (index, file) in planned.iter().enumerate() {
            let action = match file.staged {
                Some(_) => "write",
                None => "remove",
            };
            let backup = self.staging.join(format!("{index}.old"));
            self.replace(file, &backup)
                .map_err(Error::io(action, &file.target))?;
        }
        self.done.clear();
        for file in planned.iter().filter(|file| file.staged.is_none()) {
            self.remove_empty_folders_above(&file.target);
        }
        Ok(())
    }

    fn replace(&mut self, file: &Planned, backup: &Path) -> io::Result<()> {
        if file.target.exists() {
            fs::create_dir_all(&self.staging)?;
            self.rename(&file.target, backup)?;
        }
        if let (Some(staged), Some(parent)) = (&file.staged, file.target.parent()) {
            self.create_folders(parent)?;
            self.rename(staged, &file.target)?;
        }
        Ok(())
    }

    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)?;
        self.done.push(Step::Moved {
            from: from.to_owned(),
            to: to.to_owned(),
        });
        Ok(())
    }

    fn create_folders(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> = folder
            .ancestors()
            .take_while(|path| *path != Path::new("") && !path.exists())
            .collect();
        for path in missing.into_iter().rev() {
            match fs::create_dir(path) {
                Ok(()) => self.done.push(Step::CreatedFolder(path.to_owned())),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn remove_empty_folders_above(&self, file: &Path) {
        for folder in file.ancestors().skip(1) {
            if folder == self.folder || fs::remove_dir(folder).is_err() {
                return;
            }
        }
    }
}

impl Drop for Transaction {
    /// The error that led here is the one to report, so further ones are passed over.
    fn drop(&mut self) {
        for step in self.done.iter().rev() {
            if let Step::Moved { from, to } = step {
                let _ = fs::rename(to, from);
            }
        }
        let _ = fs::remove_dir_all(&self.staging);
        for step in self.done.iter().rev() {
            if let Step::CreatedFolder(path) = step {
                let _ = fs::remove_dir(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_fails_undoes_the_earlier_ones() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        for name in ["changed", "removed", "file"] {
            fs::write(folder.join(name), "old").unwrap();
        }

        let mut transaction = Transaction::begin(folder).unwrap();
        transaction.remove(Path::new("removed"));
        for path in ["changed", "new/deep/added", "file/blocked"] {
            transaction.write(Path::new(path), "new").unwrap();
        }
        let error = transaction.commit().unwrap_err();

        assert!(error.to_string().ends_with("blocked"), "{error}");
        assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
        for name in ["changed", "removed", "file"] {
            assert_eq!(fs::read_to_string(folder.join(name)).unwrap(), "old");
        }
    }
}

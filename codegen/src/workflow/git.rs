//! Reads files as they were in a git revision, or on the sides of a merge.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use super::{Error, spec};
use crate::{MAX_BYTES, SourceFile};

/// A commit. Its methods take and give paths from the repository's root.
#[derive(Clone, Debug)]
pub struct Revision {
    root: PathBuf,
    name: String,
    commit: String,
}

impl Revision {
    /// Finds the revision `name` in the repository that holds `file`.
    pub fn find(name: &str, file: &Path) -> Result<Self, Error> {
        let file = file.canonicalize().map_err(Error::io("read", file))?;
        let folder = file.parent().unwrap_or(&file);
        let root = git(folder, ["rev-parse", "--show-toplevel"])?;
        let root = line(root, &format!("find the repository of {}", file.display()))?;
        let root = Path::new(&root);

        let commit = format!("{name}^{{commit}}");
        let commit = git(root, ["rev-parse", "--verify", "--end-of-options", &commit])?;
        Ok(Self {
            root: root.canonicalize().map_err(Error::io("read", root))?,
            name: name.to_owned(),
            commit: line(commit, &format!("find the revision {name}"))?,
        })
    }

    /// Finds the merge base of this commit and the working tree. Returns `None` if that is this commit itself.
    pub fn find_merge_base(&self) -> Result<Option<Self>, Error> {
        let mut arguments = vec!["merge-base", &self.commit, "HEAD"];
        // During a merge, the working tree also contains the changes of the other parent.
        let merge_head = git(&self.root, ["rev-parse", "--verify", "MERGE_HEAD"])?;
        if merge_head.status.success() {
            arguments.push("MERGE_HEAD");
        }
        let output = git(&self.root, arguments)?;
        if output.status.code() == Some(1) {
            let shallow = git(&self.root, ["rev-parse", "--is-shallow-repository"])?;
            return Err(Error::NoMergeBase {
                revision: self.name.clone(),
                is_shallow: line(shallow, "inspect the repository")? == "true",
            });
        }
        let commit = line(output, &format!("find the merge base with {}", self.name))?;
        if commit == self.commit {
            return Ok(None);
        }
        let short_id = git(&self.root, ["rev-parse", "--short", &commit])?;
        Ok(Some(Self {
            root: self.root.clone(),
            name: line(short_id, &format!("abbreviate {commit}"))?,
            commit,
        }))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// The path from the root of a file in the working tree, which need not exist.
    pub fn locate(&self, file: &Path) -> Result<PathBuf, Error> {
        let file = std::path::absolute(file).map_err(Error::io("find", file))?;
        for ancestor in file.ancestors() {
            if let Ok(real) = ancestor.canonicalize()
                && let Ok(inside) = real.strip_prefix(&self.root)
                && let Ok(rest) = file.strip_prefix(ancestor)
            {
                return Ok(inside.iter().chain(rest).collect());
            }
        }
        Err(Error::Usage(format!(
            "{} is outside the repository at {}",
            file.display(),
            self.root.display()
        )))
    }

    pub fn contains(&self, path: &Path) -> Result<bool, Error> {
        let arguments = ["rev-parse".into(), "--verify".into(), self.object(path)];
        Ok(git(&self.root, arguments)?.status.success())
    }

    pub fn is_in_working_tree(&self, path: &Path) -> bool {
        self.root.join(path).exists()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What messages call a file of this commit.
    pub fn name_of(&self, path: &Path) -> String {
        format!("{}:{}", self.name, path.display())
    }

    pub fn read(&self, path: &Path) -> Result<SourceFile, Error> {
        let name = self.name_of(path);
        let arguments = ["cat-file".into(), "blob".into(), self.object(path)];
        let bytes = stdout(git(&self.root, arguments)?, &format!("read {name}"))?;
        spec::decode(name, bytes)
    }

    pub fn tree(&self) -> Result<Tree, Error> {
        let listing = git(&self.root, ["ls-tree", "-rz", &self.commit])?;
        let listing = stdout(listing, &format!("list {}", self.name))?;
        let mut entries = HashMap::new();
        for line in String::from_utf8_lossy(&listing).split_terminator('\0') {
            let (facts, path) = line.split_once('\t').unwrap_or_default();
            let entry = match facts.split(' ').collect::<Vec<_>>()[..] {
                ["120000", _, object] => Entry::Link(object.to_owned()),
                [_, "blob", object] => Entry::File(object.to_owned()),
                _ => continue,
            };
            entries.insert(PathBuf::from(path), entry);
        }
        let mut process = command(&self.root, ["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(Error::io("run", Path::new("git")))?;
        Ok(Tree {
            entries,
            answers: BufReader::new(process.stdout.take().expect("it is piped")),
            process,
        })
    }

    /// The files that have the key with which an OpenAPI document states its version.
    pub fn openapi_documents(&self) -> Result<Vec<PathBuf>, Error> {
        const VERSION_KEY: &str =
            r#"(^|[^[:alnum:]_-])(openapi|swagger)["']?[[:space:]]*:[[:space:]]*["']?[23]\."#;
        let arguments = ["grep", "--no-color", "-IlzE", VERSION_KEY, &self.commit];
        let output = git(&self.root, arguments)?;
        let found_nothing = output.status.code() == Some(1);
        if found_nothing {
            return Ok(Vec::new());
        }
        let objects = stdout(output, &format!("search {}", self.name))?;
        let objects = String::from_utf8_lossy(&objects);
        let paths = objects
            .split('\0')
            .filter_map(|object| object.split_once(':'))
            .map(|(_commit, path)| PathBuf::from(path));
        Ok(paths.collect())
    }

    /// Git's name for a file of this commit, which has `/` between folders on every system.
    fn object(&self, path: &Path) -> OsString {
        let mut object = OsString::from(format!("{}:.", self.commit));
        for part in path {
            object.push("/");
            object.push(part);
        }
        object
    }
}

/// A file of a commit, by the id of its contents.
#[derive(Clone)]
pub enum Entry {
    File(String),
    /// Its contents are the path that it leads to.
    Link(String),
}

/// All files of a commit. One process reads them, since a spec may have thousands.
pub struct Tree {
    entries: HashMap<PathBuf, Entry>,
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Tree {
    pub fn entry(&self, path: &Path) -> Option<Entry> {
        self.entries.get(path).cloned()
    }

    /// It keeps no more than one byte past the limit on a spec's size.
    pub fn read(&mut self, object: &str) -> Result<Vec<u8>, Error> {
        self.ask(object).map_err(Error::io("run", Path::new("git")))
    }

    fn ask(&mut self, object: &str) -> io::Result<Vec<u8>> {
        let mut questions = self.process.stdin.as_ref().expect("it is piped");
        questions.write_all(format!("{object}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let size = header.trim_end().rsplit(' ').next().unwrap_or_default();
        let size: u64 = size
            .parse()
            .map_err(|_| io::Error::other(header.trim_end()))?;

        let mut bytes = Vec::new();
        let mut contents = (&mut self.answers).take(size);
        (&mut contents)
            .take(MAX_BYTES as u64 + 1)
            .read_to_end(&mut bytes)?;
        io::copy(&mut contents, &mut io::sink())?;
        self.answers.skip_until(b'\n')?;
        Ok(bytes)
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        // This closes its input first, at which it ends.
        let _ = self.process.wait();
    }
}

/// The three versions of a file that has a merge conflict. A version that lacks the file is empty.
pub struct Conflict {
    pub base: String,
    pub ours: String,
    pub theirs: String,
}

/// Returns `None` unless git's index has `file` as unmerged.
pub fn read_conflict(file: &Path) -> Result<Option<Conflict>, Error> {
    let directory = file.parent().unwrap_or(file);
    let arguments = ["ls-files".as_ref(), "--unmerged".as_ref(), file.as_os_str()];
    // Without git or a repository, no merge is in progress.
    let listing = git(directory, arguments).map(|output| output.stdout);
    let listing = String::from_utf8_lossy(&listing.unwrap_or_default()).into_owned();
    if listing.is_empty() {
        return Ok(None);
    }
    let read_stage = |stage: &str| {
        for entry in listing.lines() {
            if let [_mode, object, number, ..] = entry.split_whitespace().collect::<Vec<_>>()[..]
                && number == stage
            {
                let output = git(directory, ["cat-file", "blob", object])?;
                return line(output, &format!("read stage {stage} of {}", file.display()));
            }
        }
        Ok(String::new())
    };
    Ok(Some(Conflict {
        base: read_stage("1")?,
        ours: read_stage("2")?,
        theirs: read_stage("3")?,
    }))
}

fn command(folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new("git");
    command
        .current_dir(folder)
        .args(arguments)
        // A hook has these set, and they would make git take `folder` for the root.
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE");
    command
}

fn git(folder: &Path, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Output, Error> {
    command(folder, arguments)
        .output()
        .map_err(Error::io("run", Path::new("git")))
}

fn stdout(output: Output, action: &str) -> Result<Vec<u8>, Error> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(Error::Git {
        action: action.to_owned(),
        message: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
    })
}

fn line(output: Output, action: &str) -> Result<String, Error> {
    let bytes = stdout(output, action)?;
    Ok(String::from_utf8_lossy(&bytes).trim_end().to_owned())
}

//! Runs the `openapi-client-gen` binary as a user does.

mod apply;
mod diff;
mod drift;
mod features;
mod files;
mod formats;
mod lock_file;
mod merge_base;
mod options;
mod overlays;
mod own_code;
mod page_size;
mod remarks;
mod response_fields;
mod runtime;
mod upstream;
mod wire;
mod write;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

const BINARY: &str = env!("CARGO_BIN_EXE_openapi-client-gen");
const NOTES: &str = include_str!("fixtures/notes.yaml");
const SHOP: &str = include_str!("fixtures/shop.yaml");
const GENERATE: &str = "generate --spec spec.yaml --out out";

/// How a command ended.
#[derive(Debug)]
struct Ran {
    code: i32,
    /// Standard output, then standard error.
    output: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().expect("a signal ended the command"),
            output: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }

    #[track_caller]
    fn assert(&self, code: i32, part: &str) {
        assert!(
            self.code == code && self.output.contains(part),
            "wanted {code} and {part:?}, but got {} and:\n{}",
            self.code,
            self.output
        );
    }
}

#[derive(PartialEq)]
enum Entry {
    Folder,
    File { bytes: Vec<u8>, written: SystemTime },
}

/// A folder that holds `spec.yaml`.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn with_spec(spec: &str) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write("spec.yaml", spec);
        scratch
    }

    fn new() -> Self {
        Self::with_spec(NOTES)
    }

    fn generated() -> Self {
        let scratch = Self::new();
        scratch.generate().assert(0, "wrote");
        scratch
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(
            Command::new(BINARY)
                .current_dir(self.0.path())
                .args(arguments.split(' ')),
        )
    }

    fn generate(&self) -> Ran {
        self.run(GENERATE)
    }

    fn check(&self) -> Ran {
        self.run(&format!("{GENERATE} --check"))
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    #[track_caller]
    fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from:?}");
        self.write(path, &text.replacen(from, to, 1));
    }

    /// Everything under `folder`, by its path within it.
    fn state(&self, folder: &str) -> BTreeMap<PathBuf, Entry> {
        let root = self.path(folder);
        let mut state = BTreeMap::new();
        for found in walkdir::WalkDir::new(&root) {
            let path = found.unwrap().into_path();
            let entry = if path.is_dir() {
                Entry::Folder
            } else {
                Entry::File {
                    bytes: fs::read(&path).unwrap(),
                    written: path.metadata().unwrap().modified().unwrap(),
                }
            };
            state.insert(path.strip_prefix(&root).unwrap().to_owned(), entry);
        }
        state
    }
}

#[test]
fn the_binary_has_a_version_and_no_default_paths() {
    let scratch = Scratch::new();
    let version = concat!("openapi-client-gen ", env!("CARGO_PKG_VERSION"));
    scratch.run("--version").assert(0, version);
    scratch.run("generate --out out").assert(2, "--spec FILE");
    scratch
        .run("generate --spec spec.yaml")
        .assert(2, "--out DIR");
    scratch.run("generate --chek").assert(2, "--check");
}

//! A workspace of generated crates. It lives under `target/`, so that later runs compile only what changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use openapi_client_gen::{
    Generated, LoadError, Loader, Options, Rejected, SourceFile, generate_from,
};

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn read_from_checkout(path: &str) -> String {
    fs::read_to_string(checkout().join(path)).unwrap()
}

/// Returns an overlay that links the checkout's runtime, which a batch then compiles once.
pub fn format_runtime_overlay() -> String {
    let path = checkout().join("codegen/runtime");
    format!(
        "overlay: 1.0.0\ninfo: {{title: Runtime, version: '1'}}\n\
         actions: [{{target: $, update: {{x-rust-crate: {{runtime: {{path: {path:?}}}}}}}}}]\n"
    )
}

/// Generates a crate that links the runtime. It uses an overlay, as a lenient run requires.
pub fn generate_linked(spec: &str, lenient: bool) -> Result<Generated, Rejected> {
    let spec = SourceFile {
        name: "spec.yaml".to_owned(),
        text: spec.to_owned(),
    };
    let overlay = SourceFile {
        name: "runtime.yaml".to_owned(),
        text: format_runtime_overlay(),
    };
    let options = Options {
        lenient,
        ..Options::default()
    };
    generate_from(&spec, &[overlay], &mut NoFiles, &options)
}

struct NoFiles;

impl Loader for NoFiles {
    fn load(&mut self, _: &str) -> Result<SourceFile, LoadError> {
        Err(LoadError::Unreadable(
            "the spec must be one file".to_owned(),
        ))
    }
}

/// Returns the text of each file under `directory`, by its relative path.
pub fn read_files(directory: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(directory) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(directory).unwrap();
            let text = fs::read_to_string(entry.path()).unwrap();
            files.insert(path.to_str().unwrap().replace('\\', "/"), text);
        }
    }
    files
}

/// Writes `text` unless the file has it already, so that Cargo's cache stays valid.
pub fn write_file(path: &Path, text: &str) {
    if fs::read_to_string(path).is_ok_and(|existing| existing == text) {
        return;
    }
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub struct Batch {
    directory: PathBuf,
    members: Vec<String>,
}

impl Batch {
    pub fn new(name: &str) -> Self {
        Self {
            directory: Path::new(env!("CARGO_TARGET_TMPDIR")).join(name),
            members: Vec::new(),
        }
    }

    /// Generates a linked crate from a spec that has no `x-rust-crate`.
    pub fn add_spec(&mut self, name: &str, spec: &str, lenient: bool) -> Generated {
        let spec = format!("{spec}\nx-rust-crate: {{name: {name}}}\n");
        let generated =
            generate_linked(&spec, lenient).unwrap_or_else(|rejected| panic!("{name}: {rejected}"));
        self.add_crate(name, &generated.files);
        generated
    }

    /// Writes `files` as the member `name`, and removes the other files of a previous run.
    pub fn add_crate(&mut self, name: &str, files: &BTreeMap<String, String>) {
        let directory = self.directory.join(name);
        for (path, text) in files {
            write_file(&directory.join(path), text);
        }
        for path in read_files(&directory).keys() {
            if !files.contains_key(path) {
                fs::remove_file(directory.join(path)).unwrap();
            }
        }
        self.members.push(name.to_owned());
    }

    pub fn write(&self, path: &str, text: &str) {
        write_file(&self.directory.join(path), text);
    }

    /// Writes a root package that runs the tests in the file `tests`, with the spec cases' helpers.
    pub fn finish_with_tests(&mut self, name: &str, tests: &str) {
        let helpers = checkout().join("tests/fixtures/spec-cases/behaviour");
        let root = format!(
            "#![cfg(test)]\n#![allow(dead_code)]\ninclude!({:?});\n#[path = {:?}]\nmod server;\n#[path = {:?}]\nmod behaviour;\n",
            helpers.join("lib.rs"),
            helpers.join("server.rs"),
            checkout().join(tests),
        );
        self.write("lib.rs", &root);
        self.finish(name, "[lib]\npath = 'lib.rs'");
    }

    /// Writes the package at the root, which depends on every crate. `target` is its `[lib]` or `[[bin]]`.
    /// `JSON_FEATURES=a,b` turns on features of serde_json, as any crate in a user's build may.
    pub fn finish(&mut self, name: &str, target: &str) {
        let features = env::var("JSON_FEATURES").unwrap_or_default();
        let features = Vec::from_iter(features.split_terminator(','));
        self.members.sort();
        let mut manifest = format!(
            "[workspace]\n\
             [package]\nname = '{name}'\nedition = '2024'\n{target}\n\
             [lints.cargo]\nunused_dependencies = 'allow'\n\
             [dependencies]\nchrono = {{ version = '0.4', default-features = false }}\nserde = '1'\n\
             serde_json = {{ version = '1', features = {features:?} }}\n"
        );
        for name in &self.members {
            manifest += &format!(
                "{name} = {{ path = '{name}', default-features = false, features = ['blocking'] }}\n"
            );
        }
        self.write("Cargo.toml", &manifest);
        fs::copy(
            checkout().join("Cargo.lock"),
            self.directory.join("Cargo.lock"),
        )
        .unwrap();
    }

    pub fn try_cargo(&self, arguments: &str) -> Output {
        Command::new(env!("CARGO"))
            .current_dir(&self.directory)
            .args(arguments.split_whitespace())
            // The batches share their dependencies.
            .env("CARGO_TARGET_DIR", "../batches")
            // `cargo package` does not build with the profile in the workspace's manifest.
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TERM_COLOR", "never")
            .output()
            .unwrap()
    }

    /// Runs cargo, which must succeed with no warning, and returns its standard output.
    #[track_caller]
    pub fn run_cargo(&self, arguments: &str) -> String {
        let output = self.try_cargo(arguments);
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.success() && !stderr.contains("warning"),
            "cargo {arguments}\n{stderr}\n{stdout}"
        );
        stdout
    }

    /// Runs `cargo test`, in which at least one test must run.
    #[track_caller]
    pub fn run_tests(&self, arguments: &str) {
        let stdout = self.run_cargo(&format!("test {arguments}"));
        assert!(
            stdout.contains(" ... ok") && stdout.contains(" 0 failed"),
            "{stdout}"
        );
    }
}

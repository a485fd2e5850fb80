//! Every spec case that is accepted, with the tests in `behaviour/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use crate::batch::{Batch, checkout};

fn list_files(directory: &Path) -> Vec<(String, PathBuf)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            files.push((path.file_stem().unwrap().to_str().unwrap().to_owned(), path));
        }
    }
    files.sort();
    files
}

struct Cases {
    batch: Batch,
    /// The crates, grouped by their dependency on the runtime, which lists its features.
    names_by_runtime: BTreeMap<String, Vec<String>>,
}

/// `CASES=bodies,unions` keeps only those files of `behaviour/`, and the crates that they name.
static CASES: LazyLock<Cases> = LazyLock::new(|| {
    let cases = checkout().join("tests/fixtures/spec-cases");
    let selection = env::var("CASES").ok();
    let mut root = String::from("#![cfg(test)]\n");
    if selection.is_some() {
        root += "#![allow(dead_code, unused_macros)]\n";
    }
    root += &format!("include!({:?});\n", cases.join("behaviour/lib.rs"));
    let mut tests = String::new();
    for (name, path) in list_files(&cases.join("behaviour")) {
        let is_selected = selection
            .as_ref()
            .is_none_or(|list| list.split(',').any(|selected| selected == name));
        if name == "server" || (is_selected && name != "lib") {
            root += &format!("#[path = {path:?}]\nmod {name};\n");
            tests += &fs::read_to_string(path).unwrap();
        }
    }

    let mut batch = Batch::new("spec-cases");
    let mut names_by_runtime = BTreeMap::<_, Vec<_>>::new();
    for directory in ["accept", "on-the-wire", "lenient"] {
        for (name, path) in list_files(&cases.join(directory)) {
            let library = name.replace('-', "_");
            let is_named =
                tests.contains(&format!("{library}::")) || tests.contains(&format!("{library},"));
            if selection.is_none() || is_named {
                let spec = fs::read_to_string(path).unwrap();
                let files = batch.add_spec(&name, &spec, directory == "lenient").files;
                let mut lines = files["Cargo.toml"].lines();
                let runtime = lines.find(|line| line.starts_with("openapi-client-runtime ="));
                let group = names_by_runtime.entry(runtime.unwrap().to_owned());
                group.or_default().push(name);
            }
        }
    }
    batch.write("lib.rs", &root);
    batch.finish("behaviour", "[lib]\npath = 'lib.rs'");
    Cases {
        batch,
        names_by_runtime,
    }
});

#[test]
fn accepted_specs_compile_without_warnings_and_behave() {
    CASES.batch.run_tests("--lib");
}

#[test]
#[ignore = "slow, and needs clippy; .ci/run runs it"]
fn accepted_specs_pass_clippy_and_rustdoc() {
    // Cargo unifies features within one command, which would hide one that a crate fails to select.
    for names in CASES.names_by_runtime.values() {
        let packages = names.join(" --package ");
        CASES.batch.run_cargo(&format!(
            "clippy --no-default-features --features blocking --package {packages}"
        ));
    }
    // These have the most awkward text and arguments. Each must have our examples as doctests, and no others.
    for (case, example_count) in [
        ("awkward-descriptions", 2),
        ("markdown-traps", 2),
        ("ordinary-api", 7),
        ("names-of-ours", 7),
        ("bodies", 11),
        ("vendors-slips", 6),
    ] {
        let package = format!("--no-default-features --features blocking --package {case}");
        CASES.batch.run_cargo(&format!("doc --no-deps {package}"));
        let stdout = CASES.batch.run_cargo(&format!("test --doc {package}"));
        assert!(
            stdout.contains(&format!("ok. {example_count} passed; 0 failed; 0 ignored")),
            "{stdout}"
        );
    }
}

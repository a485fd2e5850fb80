//! Crates that vendor or link the runtime, each with its fewest and with its most features.
//!
//! `.ci/install-check` covers a vendored crate's TLS features, since it can reuse the TLS libraries.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use openapi_client_gen::{Options, generate};
use openapi_client_runtime::source::{FILES, VERSION};

use crate::batch::{Batch, generate_linked, read_from_checkout};

const FIXTURES: &str = "tests/fixtures/runtime-modes";
const VENDORED: [&str; 2] = ["vendored-fewest", "vendored-most"];
const LINKED: [&str; 2] = ["linked-fewest", "linked-most"];

/// `name` is one of `VENDORED` and `LINKED`.
fn generate_files(name: &str) -> BTreeMap<String, String> {
    let (mode, fixture) = name.split_once('-').unwrap();
    let spec = read_from_checkout(&format!("{FIXTURES}/{fixture}.yaml")).replace("NAME", name);
    let generated = match mode {
        "linked" => generate_linked(&spec, false),
        _ => generate("spec.yaml", &spec, &Options::default()),
    };
    let mut generated = generated.unwrap_or_else(|rejected| panic!("{rejected}"));
    for module in generated.own_modules {
        let text = read_from_checkout(&format!("{FIXTURES}/{module}.rs"));
        generated.files.insert(format!("src/{module}.rs"), text);
    }
    generated.files
}

static BATCH: LazyLock<Batch> = LazyLock::new(|| {
    let mut batch = Batch::new("runtime-modes");
    for name in [VENDORED, LINKED].concat() {
        batch.add_crate(name, &generate_files(name));
    }
    batch.finish_with_tests("runtime-modes", &format!("{FIXTURES}/behaviour.rs"));
    batch
});

#[test]
fn the_fixtures_select_no_optional_feature_and_every_feature() {
    let is_vendored_with = |name, predicate| {
        let files = generate_files(name);
        files.values().any(|text| text.contains(predicate))
    };
    assert!(is_vendored_with("vendored-fewest", "#[cfg(false)]"));
    assert!(!is_vendored_with("vendored-fewest", "#[cfg(true)]"));
    assert!(is_vendored_with("vendored-most", "#[cfg(true)]"));
    assert!(!is_vendored_with("vendored-most", "#[cfg(false)]"));
}

#[test]
fn vendored_and_linked_crates_work_in_one_program() {
    BATCH.run_tests("--lib");
}

#[test]
#[ignore = "slow, and needs clippy; .ci/run runs it"]
fn both_modes_pass_clippy_and_rustdoc() {
    for name in [VENDORED, LINKED].concat() {
        let package = format!("--package {name} --no-default-features");
        BATCH.run_cargo(&format!("clippy {package} --all-targets"));
        BATCH.run_cargo(&format!("clippy {package} --features blocking"));
        BATCH.run_cargo(&format!("doc --no-deps {package}"));
        BATCH.run_cargo(&format!("doc --no-deps {package} --features blocking"));
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_vendored_crate_passes_its_tests_and_can_be_packaged() {
    for name in VENDORED {
        let package = format!("--package {name} --no-default-features --features blocking");
        BATCH.run_tests(&package);
        BATCH.run_cargo(&format!("package --allow-dirty {package}"));
    }
}

#[test]
fn a_runtime_of_another_version_gives_the_version_error_first() {
    // It has the real version check, and an API that matches none of the generated code.
    let real_root = FILES.iter().find(|file| file.path == "lib.rs").unwrap();
    let mut batch = Batch::new("wrong-runtime");
    batch.write("runtime/README.md", "");
    batch.write(
        "runtime/src/lib.rs",
        &real_root.text.replace(VERSION, "99.0.0"),
    );
    batch.write(
        "runtime/src/mod.rs",
        "#[macro_export]\nmacro_rules! __other { (other) => {}; }\n\
         pub use {__other as call_methods, __other as client_types};\n",
    );
    batch.write(
        "runtime/Cargo.toml",
        "package = { name = 'openapi-client-runtime', version = '99.0.0', edition = '2024' }\n\
         features = { client = [], source = [], blocking = [], rustls = [], native-tls = [] }\n",
    );
    let spec = read_from_checkout(&format!("{FIXTURES}/fewest.yaml"))
        .replace("NAME", "client\n  runtime: {path: ../runtime}");
    let generated = generate("spec.yaml", &spec, &Options::default()).unwrap();
    batch.add_crate("client", &generated.files);
    batch.write("lib.rs", "");
    batch.finish("wrong-runtime", "[lib]\npath = 'lib.rs'");

    let stderr = String::from_utf8(batch.try_cargo("check").stderr).unwrap();
    let errors = Vec::from_iter(stderr.lines().filter(|line| line.starts_with("error")));
    let expected = format!(
        "error: this crate was generated for openapi-client-runtime {VERSION} but links version 99.0.0;"
    );
    assert!(errors.len() > 2, "{stderr}");
    assert!(errors[0].starts_with(&expected), "{stderr}");
}

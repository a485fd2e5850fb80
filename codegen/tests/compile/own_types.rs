//! A crate with user-defined dependencies, module, types and derives.

use std::sync::LazyLock;

use crate::batch::{Batch, generate_linked, read_from_checkout};

static BATCH: LazyLock<Batch> = LazyLock::new(|| {
    let spec = read_from_checkout("tests/fixtures/own-types/openapi.yaml");
    let generated = generate_linked(&spec, false);
    let mut files = generated
        .unwrap_or_else(|rejected| panic!("{rejected}"))
        .files;
    let module = read_from_checkout("tests/fixtures/own-types/ext.rs");
    files.insert("src/ext.rs".to_owned(), module);
    let mut batch = Batch::new("own-types");
    batch.add_crate("own-types", &files);
    batch.finish_with_tests(
        "own-types-behaviour",
        "tests/fixtures/own-types/behaviour.rs",
    );
    batch
});

#[test]
fn custom_types_work_in_every_location() {
    BATCH.run_tests("--lib");
}

#[test]
#[ignore = "slow, and needs clippy; .ci/run runs it"]
fn custom_types_pass_clippy_and_their_examples_compile() {
    let package = "--no-default-features --features blocking --package own-types";
    BATCH.run_cargo(&format!("clippy {package}"));
    BATCH.run_tests(&format!("--doc {package}"));
}

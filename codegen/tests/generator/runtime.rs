//! `x-rust-crate.runtime`.

use std::collections::BTreeMap;

use openapi_client_gen::Options;
use openapi_client_runtime::source::VERSION;

fn format_spec(settings: &str) -> String {
    format!("openapi: 3.1.0\ninfo: {{title: Notes, version: '1'}}\nx-rust-crate:\n  {settings}\n")
}

fn generate_files(settings: &str) -> BTreeMap<String, String> {
    let generated = crate::generate(&format_spec(settings));
    generated
        .unwrap_or_else(|rejected| panic!("{rejected}"))
        .files
}

#[test]
fn each_source_becomes_a_dependency_and_nothing_is_vendored() {
    let exact = format!("'={VERSION}'");
    let exact_key = format!(r#"version = "={VERSION}""#);
    for (runtime, expected_keys) in [
        ("{path: ../runtime}", r#"path = "../runtime""#),
        (r"{path: 'C:\a b'}", r#"path = "C:\\a b""#),
        (
            "{git: 'https://git.example/a', rev: 0123456}",
            r#"git = "https://git.example/a", rev = "0123456""#,
        ),
        (
            "{git: 'file:///a', rev: 12e4567, version: '>=0.3'}",
            r#"version = ">=0.3", git = "file:///a", rev = "12e4567""#,
        ),
        (&format!("{{version: {exact}}}"), &exact_key),
        (&exact, &exact_key),
    ] {
        let files = generate_files(&format!("runtime: {runtime}"));
        let manifest = &files["Cargo.toml"];
        let expected = format!(
            "\nopenapi-client-runtime = {{ {expected_keys}, default-features = false, features = [\"client\"] }}\n"
        );
        assert!(manifest.contains(&expected), "{runtime}:\n{manifest}");
        assert!(!manifest.contains("reqwest"), "{manifest}");
        assert!(!files.keys().any(|path| path.starts_with("src/runtime")));
    }
}

#[test]
fn only_the_crate_root_and_the_manifest_differ_between_the_modes() {
    let linked = crate::generate(crate::REAL_SPEC).unwrap().files;
    let vendored = crate::generate(&crate::vendored_real_spec()).unwrap().files;
    let paths = linked.keys();
    let different = Vec::from_iter(paths.filter(|path| linked[*path] != vendored[*path]));
    assert_eq!(different, ["Cargo.toml", "src/lib.rs"]);
}

#[test]
fn each_invalid_value_gets_one_diagnostic() {
    let excludes = format!("`=0.0.1` excludes version {VERSION} of the runtime");
    for (runtime, expected) in [
        ("{}", "`runtime` has no source"),
        ("{rev: abc}", "`runtime` has no source"),
        (
            "{path: a, git: 'file:///a', rev: abc}",
            "`runtime` has both `path` and `git`",
        ),
        ("{git: 'file:///a'}", "`runtime` has `git` but no `rev`"),
        ("{path: a, rev: abc}", "`runtime` has `rev` but no `git`"),
        ("{path: a, version: '=0.0.1'}", &excludes),
        ("{version: latest}", "`latest` is not a version requirement"),
        ("../runtime", "`../runtime` is not a version requirement"),
        (
            "{git: 'git@git.example:a', rev: abc}",
            "`git@git.example:a` is not a URL",
        ),
        ("{git: 'file:///a', rev: ''}", "is not a git revision"),
        ("{path: \"a\\nb\"}", "is not a directory"),
        ("{path: a, branch: main}", "`branch`"),
        ("{path: [a]}", "`path` needs text"),
        ("[a]", "`runtime` needs"),
    ] {
        let rejected = crate::generate(&format_spec(&format!("runtime: {runtime}")));
        let rejected = rejected.map(drop).expect_err(runtime);
        let report = rejected.to_string();
        assert!(report.contains(expected), "{runtime}: {report}");
        assert!(report.contains("spec.yaml:4:"), "{runtime}: {report}");
        assert_eq!(rejected.faults.len(), 1, "{runtime}: {report}");
    }
}

#[test]
fn the_runtimes_name_is_reserved() {
    for (settings, expected) in [
        (
            "dependencies: {openapi-client-runtime: '1'}",
            "set `x-rust-crate.runtime`",
        ),
        (
            "dev-dependencies: {openapi_client_runtime: '1'}",
            "set `x-rust-crate.runtime`",
        ),
        ("name: openapi-client-runtime", "cannot be the crate's name"),
        ("modules: [runtime]", "a module cannot be called"),
        (
            "modules: [openapi_client_runtime]",
            "a module cannot be called",
        ),
    ] {
        let report = crate::report(&format_spec(settings));
        assert!(report.contains(expected), "{settings}: {report}");
    }
}

#[test]
fn a_lenient_run_ignores_the_runtime_that_the_document_names() {
    let options = Options {
        lenient: true,
        ..Options::default()
    };
    let spec = format_spec("runtime: {git: 'https://git.example/a', rev: abc}");
    let generated = openapi_client_gen::generate("spec.yaml", &spec, &options).unwrap();
    assert!(!generated.files["Cargo.toml"].contains("git.example"));
    assert!(generated.files.contains_key("src/runtime/mod.rs"));
    let warnings = generated.warnings.to_string();
    assert!(
        warnings.contains("only what an overlay gives for `runtime`"),
        "{warnings}"
    );
}

//! `--only` keeps some operations, and the types that they reach.

use openapi_client_gen::{Generated, Options, Rejected, generate};

use crate::{REAL_SPEC, edited};

fn only(spec: &str, patterns: &[&str]) -> Result<Generated, Rejected> {
    let only = patterns.iter().map(ToString::to_string).collect();
    generate(
        "spec.yaml",
        spec,
        &Options {
            only,
            ..Options::default()
        },
    )
}

#[test]
fn a_pattern_is_an_id_or_the_start_of_a_path() {
    for (patterns, operations) in [
        (&["get_memory"][..], 1),
        (&["get_memory*"], 3),
        (&["get_memory", "delete_memory"], 2),
        (&["/v1/memory_stores/{memory_store_id}/memories"], 5),
        (&["/v1/memory_stores/"], 14),
    ] {
        assert_eq!(
            only(REAL_SPEC, patterns).unwrap().operations,
            operations,
            "{patterns:?}"
        );
    }
}

#[test]
fn only_the_types_that_are_reached_are_kept() {
    let files = only(REAL_SPEC, &["get_memory_store"]).unwrap().files;
    assert!(
        files.contains_key("src/types/memory_store.rs")
            && files.contains_key("src/types/problem.rs")
    );
    assert!(
        !files.contains_key("src/types/memory.rs") && !files.contains_key("src/types/actor.rs")
    );
}

#[test]
fn faults_elsewhere_do_not_count() {
    let spec = edited("session_id: {type: string", "session_id: {type: strng");
    assert!(only(&spec, &["get_memory"]).is_ok());
    assert_eq!(
        only(&spec, &["get_memory_version"])
            .unwrap_err()
            .faults
            .len(),
        1
    );
}

#[test]
fn a_pattern_that_matches_nothing_is_an_error() {
    for (pattern, help) in [
        ("get_memroy", "did you mean `get_memory`?"),
        ("/v1/memory", "first segments of a path"),
    ] {
        let report = only(REAL_SPEC, &["get_memory", pattern])
            .unwrap_err()
            .to_string();
        assert!(
            report.contains("matches no operation") && report.contains(help),
            "{report}"
        );
    }
}

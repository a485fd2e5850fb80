//! `--lenient` and `--only`, in each command.

use crate::{GENERATE, NOTES, Scratch};

/// The notes, with a slip, an operation that cannot be expressed, and one more that can.
fn published() -> Scratch {
    let more = "  /events: {get: {parameters: [$ref: '#/components/parameters/gone'], responses: {'204': {description: Done.}}}}
  /tags: {delete: {operationId: clear_tags, responses: {'204': {description: Gone.}}}}
components:\n";
    let spec = NOTES.replace("components:\n", more);
    Scratch::with_spec(&spec.replace("enum: [dry]", "enum: [dry], colour: red"))
}

#[test]
fn a_lenient_run_prints_its_warnings_and_what_it_left_out() {
    let scratch = published();
    scratch.generate().assert(2, "`--lenient`");
    for flags in ["--lenient", "--lenient --check"] {
        let ran = scratch.run(&format!("{GENERATE} {flags}"));
        ran.assert(0, "warning: unknown keyword `colour`");
        ran.assert(0, "left out: GET /events: ");
        ran.assert(0, "The crate has 2 of 3 operations.");
    }
}

#[test]
fn the_remedy_for_drift_repeats_the_flags() {
    let ran = published().run(&format!(
        "{GENERATE} --check --only add --lenient --only clear_*"
    ));
    ran.assert(1, "--out out --lenient --only add --only 'clear_*'\n");
}

#[test]
fn faults_outside_the_selection_do_not_count() {
    let scratch = published();
    scratch
        .run(&format!("{GENERATE} --only /tags"))
        .assert(0, "wrote");
    assert!(!scratch.path("out/src/types/note.rs").exists());
    scratch
        .run(&format!("{GENERATE} --only /nothing"))
        .assert(2, "matches no operation");
}

#[test]
fn diff_reads_both_specs_with_the_flags() {
    let scratch = published().commit();
    scratch.edit("spec.yaml", "  /notes:", "  /memos:");
    scratch
        .run("diff --spec spec.yaml --only /tags")
        .assert(0, "the same");
    let ran = scratch.run("diff --spec spec.yaml --lenient");
    ran.assert(1, "changed path from /notes to /memos");
    ran.assert(1, "left out: GET /events: ");
}

#[test]
fn a_pattern_may_come_in_with_its_operation() {
    let scratch = published().commit();
    scratch.edit(
        "spec.yaml",
        "  /tags:",
        "  /pins: {delete: {responses: {'204': {description: Gone.}}}}\n  /tags:",
    );
    scratch
        .run("diff --spec spec.yaml --only /tags --only /pins")
        .assert(0, "added operation");
}

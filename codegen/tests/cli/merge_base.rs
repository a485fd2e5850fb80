//! `diff --base`, on branches that have diverged.

use serde_json::Value;

use crate::Scratch;

const DIFF: &str = "diff --spec spec.yaml --base main";

/// Checks out the branch `topic`, which lacks an enum value and a version bump that `main` has gained.
fn create_branch_behind_main() -> Scratch {
    let scratch = Scratch::new().commit();
    scratch.git("branch topic").assert(0, "");
    scratch.edit("spec.yaml", "[dry]", "[dry, warm]");
    scratch.edit("spec.yaml", "0.1.0", "0.1.1");
    scratch.commit_all();
    scratch.git("checkout -q topic").assert(0, "");
    scratch.edit("spec.yaml", "pin: {", "tag: {type: string}, pin: {");
    scratch.commit_all();
    scratch
}

#[test]
fn reports_only_the_changes_of_the_branch() {
    let scratch = create_branch_behind_main();
    let short_id = scratch.git("rev-parse --short HEAD~").output;
    let expected = format!(
        "2 changes since {} (the merge base with main), and nothing breaks.",
        short_id.trim()
    );
    scratch.run(DIFF).assert(0, &expected);

    let report = scratch.run(&format!("{DIFF} --format json")).output;
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["base"], "main");
    assert_eq!(
        report["merge_base"],
        scratch.git("rev-parse HEAD~").output.trim()
    );

    scratch.edit("spec.yaml", "id: {type: string}, ", "");
    scratch.run(DIFF).assert(1, "removed types::Note.id");
}

#[test]
fn exact_base_compares_with_the_revision_itself() {
    create_branch_behind_main()
        .run(&format!("{DIFF} --exact-base"))
        .assert(1, "removed types::Tone::Warm");
}

#[test]
fn uncommitted_merge_counts_as_merged() {
    let scratch = create_branch_behind_main();
    scratch.git("merge --no-commit main").assert(0, "");
    scratch
        .run(DIFF)
        .assert(0, "2 changes since main, and nothing breaks.");
}

#[test]
fn unrelated_histories_are_an_error() {
    let scratch = Scratch::new().commit();
    scratch.git("checkout -q --orphan other").assert(0, "");
    scratch.write("other.txt", "");
    scratch.commit_all();
    scratch.run(DIFF).assert(
        2,
        "main and HEAD have no merge base, since their histories are unrelated",
    );
    scratch
        .run(&format!("{DIFF} --exact-base"))
        .assert(0, "the same as at main.");
}

#[test]
fn shallow_clone_without_the_merge_base_is_an_error() {
    let scratch = create_branch_behind_main();
    scratch
        .git("clone -q --no-local --depth 1 --no-single-branch . clone")
        .assert(0, "");
    let diff = "diff --spec clone/spec.yaml";
    scratch.run(diff).assert(0, "the same as at HEAD.");

    let diff = format!("{diff} --base origin/main");
    scratch
        .run(&diff)
        .assert(2, "this clone is shallow; run `git fetch --unshallow`");
    scratch.git("-C clone fetch -q --unshallow").assert(0, "");
    scratch.run(&diff).assert(0, "2 changes since");
}

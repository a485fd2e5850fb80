//! `generate --check`.

use std::fs;

use crate::{Entry, Scratch};

#[test]
fn every_kind_of_drift_is_reported_and_nothing_is_written() {
    let scratch = Scratch::generated();
    scratch.edit("out/src/types/note.rs", "Option<i64>", "u8");
    scratch.edit("out/Cargo.toml", "src/lib.rs", "lib.rs");
    let readme = scratch.read("out/README.md");
    scratch.write("out/README.md", &readme.replace('\n', "\r\n"));
    fs::remove_file(scratch.path("out/src/lib.rs")).unwrap();
    scratch.write("out/src/notes.txt", "mine");
    scratch.write("out/rustfmt.toml", "max_width = 80");
    let tone = scratch.read("out/src/types/tone.rs");
    scratch.write("out/src/types/old.rs", &tone.replace("tone.rs", "old.rs"));
    let before = scratch.state("out");

    let ran = scratch.check();
    assert_eq!(ran.code, 1);
    // A diff's line numbers and context move with the templates.
    let mut report = String::new();
    for line in ran.output.lines() {
        if !line.starts_with("    @@") && !line.starts_with("     ") {
            report += &format!("{}\n", line.replace('\\', "/"));
        }
    }
    insta::assert_snapshot!(report);
    assert!(scratch.state("out") == before);
}

#[test]
fn a_spec_edit_is_drift_until_it_is_generated() {
    let scratch = Scratch::generated();
    scratch.edit("spec.yaml", "[dry]", "[dry, warm]");
    scratch.check().assert(
        1,
        "To fix: openapi-client-gen generate --spec spec.yaml --out out\n",
    );
    scratch
        .generate()
        .assert(0, "out: wrote 1 file, removed 0.");
    scratch.check().assert(0, "out is up to date.");
}

#[test]
fn the_users_own_files_outside_src_are_not_drift() {
    let scratch = Scratch::generated();
    for path in [
        "Cargo.lock",
        "target/debug/anything",
        "CHANGELOG.md",
        "LICENSE-BSD",
        "tests/mine.rs",
        "examples/deep/mine.rs",
        ".gitignore",
    ] {
        scratch.write(&format!("out/{path}"), "mine");
    }
    let before = scratch.state("out");
    scratch.check().assert(0, "up to date");
    assert_eq!(scratch.generate().output, "out is up to date.\n");
    assert!(scratch.state("out") == before);
}

#[test]
fn checking_a_missing_folder_does_not_create_it() {
    let scratch = Scratch::new();
    scratch.check().assert(1, "missing: ");
    assert!(!scratch.path("out").exists());
}

#[test]
fn no_file_names_an_xtask_or_the_paths_that_were_given() {
    let scratch = Scratch::generated();
    for (path, entry) in scratch.state("out") {
        if let Entry::File { bytes, .. } = entry {
            let text = String::from_utf8(bytes).unwrap();
            assert!(
                !text.contains("xtask") && !text.contains("spec.yaml"),
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn the_spec_can_keep_the_crate_from_being_published() {
    let scratch = Scratch::generated();
    assert!(!scratch.read("out/Cargo.toml").contains("publish"));
    scratch.edit("spec.yaml", "name: notes", "name: notes, publish: false");
    scratch.check().assert(1, "+publish = false\n");
}

//! `generate` loses nothing.

use std::fs;

use crate::{Entry, Scratch};

const NO_LICENSE: &str = "{name: notes}";
const MIT: &str = "{name: notes, license: MIT}";

#[test]
fn a_bad_spec_leaves_the_output_alone() {
    let scratch = Scratch::generated();
    let before = scratch.state("out");
    scratch.edit("spec.yaml", "type: boolean", "type: bolean");
    for ran in [scratch.generate(), scratch.check()] {
        ran.assert(2, "--> spec.yaml:");
        ran.assert(2, "did you mean `boolean`?");
    }
    assert!(scratch.state("out") == before);
}

#[test]
fn unreadable_specs_exit_with_2() {
    let scratch = Scratch::new();
    fs::write(scratch.path("spec.yaml"), b"a: 1\nb: caf\xe9").unwrap();
    scratch
        .generate()
        .assert(2, "spec.yaml:2: this is not UTF-8");
    fs::write(scratch.path("spec.yaml"), vec![b' '; 17 << 20]).unwrap();
    scratch.generate().assert(2, "limit of 16 MiB");
    fs::remove_file(scratch.path("spec.yaml")).unwrap();
    scratch.generate().assert(2, "cannot read spec.yaml: ");
}

#[test]
fn only_its_own_stale_files_are_removed() {
    let scratch = Scratch::generated();
    scratch.write("out/src/mine.rs", "fn mine() {}");
    scratch.write("out/src/copy.rs", &scratch.read("out/src/lib.rs"));
    scratch.edit("spec.yaml", "operationId: add", "operationId: create");
    scratch.generate().assert(0, "removed 1.");
    assert!(!scratch.path("out/src/operations/add.rs").exists());
    assert!(scratch.path("out/src/mine.rs").exists() && scratch.path("out/src/copy.rs").exists());
}

#[test]
fn the_users_files_are_not_overwritten_when_the_spec_comes_to_need_their_paths() {
    let scratch = Scratch::generated();
    scratch.write("out/src/types/kite.rs", "// mine");
    scratch.write("out/LICENSE-MIT", "Copyright (c) me");
    let before = scratch.state("out");
    scratch.edit("spec.yaml", NO_LICENSE, MIT);
    scratch.edit(
        "spec.yaml",
        "  schemas:",
        "  schemas:\n    Kite: {properties: {tail: {type: string}}}",
    );

    let ran = scratch.generate();
    ran.assert(2, "kite.rs");
    ran.assert(2, "LICENSE-MIT");
    scratch.check().assert(1, "in the way: ");
    assert!(scratch.state("out") == before);
}

#[test]
fn a_licence_goes_with_its_key_unless_the_user_put_it_there() {
    let scratch = Scratch::new();
    scratch.edit("spec.yaml", NO_LICENSE, MIT);
    scratch.generate().assert(0, "wrote");
    let license = scratch.read("out/LICENSE-MIT");
    scratch.edit("spec.yaml", MIT, NO_LICENSE);
    scratch.generate().assert(0, "removed 1.");

    scratch.write("out/LICENSE-MIT", &license);
    scratch.generate().assert(0, "up to date");
    assert_eq!(scratch.read("out/LICENSE-MIT"), license);
}

#[test]
fn a_generated_file_that_is_empty_or_in_conflict_is_mended() {
    let scratch = Scratch::generated();
    let root = scratch.read("out/src/lib.rs");
    scratch.write("out/src/lib.rs", &format!("<<<<<<< HEAD\n{root}"));
    scratch.write("out/Cargo.toml", "");
    scratch.generate().assert(0, "wrote 2 files");
    assert_eq!(scratch.read("out/src/lib.rs"), root);
}

#[test]
fn a_folder_that_is_not_its_own_is_refused() {
    let scratch = Scratch::new();
    scratch.write("out/notes.txt", "mine");
    let before = scratch.state("out");
    scratch.generate().assert(2, "not empty");
    assert!(scratch.state("out") == before);
}

#[test]
fn a_hard_linked_backup_is_untouched() {
    let scratch = Scratch::generated();
    let tone = scratch.read("out/src/types/tone.rs");
    fs::hard_link(
        scratch.path("out/src/types/tone.rs"),
        scratch.path("backup.rs"),
    )
    .unwrap();
    scratch.edit("spec.yaml", "[dry]", "[dry, warm]");
    scratch.generate().assert(0, "wrote 1 file");
    assert_eq!(scratch.read("backup.rs"), tone);
}

#[test]
fn what_a_killed_run_left_behind_is_cleared_away() {
    let scratch = Scratch::new();
    scratch.write("out/.openapi-client-gen.tmp/0.new", "half");
    scratch.generate().assert(0, "wrote");
    assert!(!scratch.path("out/.openapi-client-gen.tmp").exists());
}

#[test]
fn a_new_name_for_the_crate_comes_with_what_to_do() {
    let scratch = Scratch::generated();
    scratch.edit("spec.yaml", "name: notes", "name: memos");
    scratch
        .generate()
        .assert(0, "now called memos. Until every Cargo.toml");
}

#[test]
fn a_crate_from_the_first_release_is_regenerated_cleanly() {
    let scratch = Scratch::new();
    for file in include_str!("fixtures/crate-0.1.0.txt")
        .split("==> ")
        .skip(1)
    {
        let (path, text) = file.split_once('\n').unwrap();
        scratch.write(&format!("out/{path}"), text);
    }
    scratch.check().assert(1, "To fix: openapi-client-gen");
    scratch.generate().assert(0, "out: wrote");

    let regenerated = scratch.state("out");
    let fresh = Scratch::generated().state("out");
    assert_eq!(
        Vec::from_iter(regenerated.keys()),
        Vec::from_iter(fresh.keys())
    );
    for (path, entry) in &fresh {
        if let Entry::File { bytes, .. } = entry {
            assert!(fs::read(scratch.path("out").join(path)).unwrap() == *bytes);
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::process::Command;

    use super::*;
    use crate::{BINARY, GENERATE, Ran};

    fn generate_with_small_file_limit(scratch: &Scratch) -> Ran {
        Ran::of(
            Command::new("sh")
                .current_dir(scratch.path(""))
                .args(["-c", &format!("ulimit -f 1; exec \"$0\" {GENERATE}")])
                .arg(BINARY),
        )
    }

    #[test]
    fn a_failed_write_leaves_the_folder_as_it_was() {
        let scratch = Scratch::generated();
        let before = scratch.state("out");
        scratch.edit("spec.yaml", NO_LICENSE, MIT);
        generate_with_small_file_limit(&scratch).assert(2, "cannot write out/");
        assert!(scratch.state("out") == before);
    }

    #[test]
    fn a_failed_first_run_leaves_no_folder() {
        let scratch = Scratch::new();
        generate_with_small_file_limit(&scratch).assert(2, "cannot write out/");
        assert!(!scratch.path("out").exists());
    }

    #[test]
    fn nothing_is_written_through_a_link() {
        for link in ["out/src", "out/src/types", "out/src/lib.rs"] {
            let scratch = Scratch::generated();
            fs::create_dir(scratch.path("elsewhere")).unwrap();
            fs::rename(scratch.path(link), scratch.path("elsewhere/moved")).unwrap();
            std::os::unix::fs::symlink(scratch.path("elsewhere/moved"), scratch.path(link))
                .unwrap();
            let before = scratch.state("elsewhere");
            scratch.edit("spec.yaml", "[dry]", "[dry, warm]");
            scratch.generate().assert(2, &format!("    {link}\n"));
            assert!(scratch.state("elsewhere") == before);
        }
    }
}

//! `generate` in a user's workspace: its `Cargo.lock`, and merges.

use std::process::Command;

use crate::{BINARY, GENERATE, NOTES, Ran, Scratch};

const WORKSPACE: &str = "[workspace]\nresolver = '3'\nmembers = ['out']\n";
const ATTRIBUTES: &str = "/out/Cargo.toml merge=binary\n/Cargo.lock merge=binary\n";

impl Scratch {
    fn cargo(&self, arguments: &str) -> Ran {
        Ran::of(
            Command::new(env!("CARGO"))
                .current_dir(self.path(""))
                .args(arguments.split(' '))
                .arg("--offline"),
        )
    }

    #[track_caller]
    fn assert_locked(&self, package: &str, version: &str) {
        let entry = format!("name = \"{package}\"\nversion = \"{version}\"\n");
        assert!(self.read("Cargo.lock").contains(&entry), "no {entry}");
        self.cargo("update --workspace --locked").assert(0, "");
    }
}

/// A generated crate in `out`, under the root manifest `manifest` and an up-to-date lock file.
fn create_workspace(manifest: &str) -> Scratch {
    let scratch = Scratch::generated();
    scratch.write("Cargo.toml", manifest);
    scratch.write("src/lib.rs", "");
    // With this project's locked versions, resolving needs no registry.
    let lock_file = concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.lock");
    std::fs::copy(lock_file, scratch.path("Cargo.lock")).unwrap();
    scratch.cargo("update --workspace").assert(0, "");
    scratch
}

#[test]
fn version_change_updates_only_the_crates_entry() {
    let dependent =
        "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nnotes = { path = 'out' }\n";
    for manifest in [WORKSPACE, dependent] {
        let scratch = create_workspace(manifest);
        let expected = scratch.read("Cargo.lock").replace(
            "name = \"notes\"\nversion = \"0.1.0\"",
            "name = \"notes\"\nversion = \"0.2.0\"",
        );
        scratch.edit("spec.yaml", "0.1.0", "0.2.0");
        scratch.generate().assert(0, "\nUpdated Cargo.lock.\n");
        assert!(scratch.read("Cargo.lock") == expected, "{manifest}");
        scratch.assert_locked("notes", "0.2.0");
        assert_eq!(scratch.generate().output, "out is up to date.\n");
    }
}

#[test]
fn new_dependency_and_new_name_are_locked() {
    let scratch = create_workspace(WORKSPACE);
    assert!(!scratch.read("Cargo.lock").contains("name = \"heck\""));
    let settings = "name: notes, dependencies: {heck: '=0.5.0'}";
    scratch.edit("spec.yaml", "name: notes", settings);
    scratch.generate().assert(0, "Updated Cargo.lock.");
    scratch.assert_locked("heck", "0.5.0");

    scratch.edit("spec.yaml", "name: notes", "name: memos");
    scratch.generate().assert(0, "Updated Cargo.lock.");
    scratch.assert_locked("memos", "0.1.0");
}

#[test]
fn check_leaves_a_stale_lock_file_that_generate_updates() {
    let scratch = create_workspace(WORKSPACE);
    let stale = scratch.read("Cargo.lock");
    scratch.edit("spec.yaml", "0.1.0", "0.2.0");
    scratch.generate().assert(0, "Updated");
    scratch.write("Cargo.lock", &stale);

    let before = scratch.state("");
    scratch.check().assert(0, "up to date");
    assert!(scratch.state("") == before);
    scratch.generate().assert(0, "Updated Cargo.lock.");
}

#[test]
fn lock_file_without_the_crate_is_not_touched() {
    let scratch = create_workspace(WORKSPACE);
    // Any cargo command would remove this entry, since nothing depends on it.
    let stale = scratch.read("Cargo.lock") + "\n[[package]]\nname = \"zzz\"\nversion = \"1.0.0\"\n";
    scratch.write("Cargo.lock", &stale);

    scratch.write("other.yaml", &NOTES.replace("name: notes", "name: memos"));
    for arguments in [
        "--spec other.yaml --out other",
        "--spec spec.yaml --out copy",
    ] {
        scratch
            .run(&format!("generate {arguments}"))
            .assert(0, "wrote");
        assert!(scratch.read("Cargo.lock") == stale, "{arguments}");
    }
    assert!(!scratch.path("copy/Cargo.lock").exists());
}

#[test]
fn cargo_failure_is_a_warning_and_keeps_the_lock_file() {
    let scratch = create_workspace(WORKSPACE);
    let original = scratch.read("Cargo.lock");
    scratch.edit("spec.yaml", "0.1.0", "0.2.0");
    let mut without_cargo = Command::new(BINARY);
    without_cargo
        .current_dir(scratch.path(""))
        .env("CARGO", scratch.path("absent"))
        .args(GENERATE.split(' '));
    Ran::of(&mut without_cargo).assert(0, "warning: cannot update Cargo.lock: cannot run");
    assert!(scratch.read("out/Cargo.toml").contains("0.2.0"));

    scratch.write("Cargo.toml", &WORKSPACE.replace("'out'", "'out', 'absent'"));
    scratch
        .generate()
        .assert(0, "warning: cannot update Cargo.lock: `cargo metadata");
    assert!(scratch.read("Cargo.lock") == original);
}

#[test]
fn generate_finishes_a_merge_once_the_spec_is_resolved() {
    for attributes in [ATTRIBUTES, ""] {
        let scratch = create_workspace(WORKSPACE);
        scratch.write(".gitattributes", attributes);
        let scratch = scratch.commit();
        let commit_release = |version, value| {
            scratch.edit("spec.yaml", "0.1.0", version);
            scratch.edit("spec.yaml", "[dry]", &format!("[dry, {value}]"));
            scratch.generate().assert(0, "Updated Cargo.lock.");
            scratch.commit_all();
        };
        scratch.git("checkout -qb topic").assert(0, "");
        commit_release("0.2.0", "warm");

        scratch.git("checkout -q main").assert(0, "");
        let requirement = "name: notes, dependencies: {heck: '0.5'}";
        scratch.edit("spec.yaml", "name: notes", requirement);
        commit_release("0.3.0", "cold");
        let main_lock_file = scratch.read("Cargo.lock");

        scratch.git("checkout -q topic").assert(0, "");
        scratch
            .git("merge main")
            .assert(1, "conflict in Cargo.lock");
        // This is what lets `cargo xtask` start.
        let can_load = scratch.cargo("update --workspace --dry-run").code == 0;
        assert_eq!(can_load, !attributes.is_empty());

        scratch.git("checkout --theirs spec.yaml").assert(0, "");
        scratch.edit("spec.yaml", "[dry, cold]", "[dry, cold, warm]");
        scratch.generate().assert(0, "Updated Cargo.lock.");
        scratch.check().assert(0, "up to date");
        assert!(scratch.read("Cargo.lock") == main_lock_file, "{attributes}");
    }
}

//! Generating over a crate whose runtime is of another mode or release.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::{Entry, NOTES, Scratch};

const VENDORED: &str = "{name: notes}";
const LINKED: &str = "{name: notes, runtime: {path: ../runtime}}";

fn create_workspace(settings: &str) -> Scratch {
    assert!(NOTES.contains(VENDORED));
    Scratch::with_spec(&NOTES.replace(VENDORED, settings))
}

/// Returns the content of each file in the output directory, and `None` for each directory.
fn read_output(workspace: &Scratch) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = workspace.state("out").into_iter();
    let contents = entries.map(|(path, entry)| match entry {
        Entry::File { bytes, .. } => (path, Some(bytes)),
        _ => (path, None),
    });
    contents.collect()
}

#[track_caller]
fn assert_regenerates_cleanly(workspace: &Scratch, settings: &str) {
    workspace.check().assert(1, "To fix: openapi-client-gen");
    workspace.generate().assert(0, "out: wrote");
    workspace.check().assert(0, "up to date");
    assert_eq!(
        workspace.path("out/src/runtime").exists(),
        settings == VENDORED
    );

    let fresh = create_workspace(settings);
    fresh.generate().assert(0, "out: wrote");
    let (actual, expected) = (read_output(workspace), read_output(&fresh));
    assert_eq!(
        Vec::from_iter(actual.keys()),
        Vec::from_iter(expected.keys())
    );
    assert!(actual == expected);
}

#[test]
fn switching_modes_removes_or_adds_the_vendored_runtime() {
    let workspace = Scratch::generated();
    for (previous, next) in [(VENDORED, LINKED), (LINKED, VENDORED)] {
        workspace.edit("spec.yaml", previous, next);
        assert_regenerates_cleanly(&workspace, next);
    }
}

#[test]
fn linking_keeps_a_users_file_in_the_runtime_directory() {
    let workspace = Scratch::generated();
    workspace.write("out/src/runtime/notes.txt", "mine");
    workspace.edit("spec.yaml", VENDORED, LINKED);
    workspace.generate().assert(0, "notes.txt");
    assert_eq!(workspace.read("out/src/runtime/notes.txt"), "mine");
    assert!(!workspace.path("out/src/runtime/mod.rs").exists());
}

#[test]
fn a_crate_from_0_3_0_is_regenerated_into_either_mode() {
    for settings in [VENDORED, LINKED] {
        let workspace = create_workspace(settings);
        // The files of a crate that 0.3.0 wrote, each reduced to its banner.
        for path in include_str!("fixtures/paths-0.3.0.txt").lines() {
            let banner = format!(
                "@generated {path}. Do not edit: change the spec and generate the crate again."
            );
            let comment = match path.rsplit('.').next() {
                Some("rs") => format!("// {banner}\n"),
                Some("md") => format!("<!-- {banner} -->\n"),
                _ => format!("# {banner}\n"),
            };
            workspace.write(&format!("out/{path}"), &comment);
        }
        assert_regenerates_cleanly(&workspace, settings);
    }
}

//! Runs the xtask as a user does. The generator's own package tests what its commands do.

use std::path::Path;
use std::process::Command;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The exit code, and all that it printed.
fn xtask(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn the_checked_in_crate_is_what_the_spec_gives_from_any_folder() {
    for folder in ["", "codegen/src", "generated"] {
        let (code, output) = xtask(&checkout().join(folder), &["generate", "--check"]);
        assert_eq!(code, 0, "{output}");
    }
}

#[test]
fn the_remedy_for_drift_is_an_xtask_command() {
    let arguments = ["generate", "--check", "--out", "no such folder"];
    let (code, output) = xtask(checkout(), &arguments);
    assert_eq!(code, 1);
    assert!(
        output.ends_with("To fix: cargo xtask generate --out 'no such folder'\n"),
        "{output}"
    );
}

#[test]
fn another_apis_spec_does_not_replace_the_workspace_member() {
    let spec = "tests/fixtures/spec-cases/accept/no-content.yaml";
    let (code, output) = xtask(checkout(), &["generate", "--check", "--spec", spec]);
    assert_eq!(code, 2);
    assert!(output.contains("add --out"), "{output}");
}

#[cfg(unix)]
#[test]
fn a_tool_takes_the_place_of_the_xtask_so_that_signals_reach_it() {
    // In place of cargo, a shell runs the script that is named by its first argument, `run`.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("hand-over");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("run"), "echo $$ \"$@\"; exit 1").unwrap();
    let child = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .current_dir(folder)
        .env("CARGO", "sh")
        .args(["live", "--help"])
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let id = child.id();
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(printed.starts_with(&format!("{id} ")), "{printed}");
    assert!(printed.ends_with("--bin live -- --help\n"), "{printed}");
}

/// The packages that cargo builds for `cargo xtask TASK`, one on each line.
#[cfg(unix)]
fn list_built_packages(task: &str) -> String {
    let echoed = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .env("CARGO", "echo")
        .arg(task)
        .output()
        .unwrap();
    let echoed = String::from_utf8(echoed.stdout).unwrap();
    let (_, selection) = echoed.rsplit_once("Cargo.toml ").unwrap();
    // `cargo tree` takes the flags that select packages and features, but no target.
    let selection = selection.replace(&format!("--bin {task}"), "");
    let tree = Command::new(env!("CARGO"))
        .current_dir(checkout())
        .args("tree --locked --edges normal,build --prefix none".split(' '))
        .args(selection.split_whitespace())
        .output()
        .unwrap();
    assert!(tree.status.success(), "{tree:?}");
    String::from_utf8(tree.stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn live_builds_a_tls_library_and_demo_does_not() {
    for (task, expected) in [("live", true), ("demo", false)] {
        let packages = list_built_packages(task);
        let has_tls = ["\nrustls ", "\nnative-tls "]
            .iter()
            .any(|name| packages.contains(name));
        assert_eq!(has_tls, expected, "{task}:\n{packages}");
    }
}

//! The `generate` command, with and without `--check`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::arguments::GenerateArgs;
use super::check::{self, up_to_date};
use super::report::{Report, Section};
use super::{Cli, describe_with_cause, given_or_default, print_warnings};
use crate::workflow::{self, Error, Written, count, lock_file};

pub fn run(cli: &Cli, arguments: &GenerateArgs) -> Result<Report, Error> {
    let spec = cli.read_spec(&arguments.spec)?;
    let folder = given_or_default(&arguments.out, &cli.out, "--out DIR")?;
    let generated = spec.generate(&cli.options(&arguments.spec))?;
    print_warnings(&generated.warnings);

    // Another crate in a member's place would keep cargo from loading the workspace, and so from putting it back.
    let name = &generated.surface.name;
    let previous_names = read_crate_names(folder);
    let is_renamed = !previous_names.is_empty() && !previous_names.contains(name);
    if is_renamed && arguments.spec.path.is_some() && arguments.out.is_none() {
        return Err(Error::Usage(format!(
            "this spec is for the crate {name}, which is not the one in {}; add --out DIR",
            folder.display()
        )));
    }

    let left_out = Section::left_out(&generated.left_out);
    let mut text = left_out.to_text();
    if !generated.left_out.is_empty() {
        let all = count(generated.operations + generated.left_out.len(), "operation");
        text += &format!("The crate has {} of {all}.\n", generated.operations);
    }

    if arguments.check {
        let drift = workflow::check(&generated, folder)?;
        let mut report = check::report(folder, &drift, &command_line(cli, arguments));
        report.text.insert_str(0, &text);
        report.sections.push(left_out);
        return Ok(report);
    }

    text += &write_report(folder, &workflow::write(&generated, folder)?);
    let mut crate_names = previous_names;
    crate_names.push(name.clone());
    text += &update_lock_files(cli, folder, &crate_names);
    if is_renamed {
        text += &format!(
            "\nThe crate is now called {name}. \
             Until every Cargo.toml that depends on it says so, cargo cannot load them."
        );
    }
    Ok(Report {
        text,
        passed: true,
        ..Report::default()
    })
}

/// The package name in the existing manifest. A manifest with conflict markers can have two.
fn read_crate_names(crate_directory: &Path) -> Vec<String> {
    let manifest = fs::read_to_string(crate_directory.join("Cargo.toml")).unwrap_or_default();
    lock_file::find_package_names(&manifest)
        .map(str::to_owned)
        .collect()
}

/// Returns a report line for each lock file that changed. A failure is a warning, since the crate is already written.
fn update_lock_files(cli: &Cli, crate_directory: &Path, crate_names: &[String]) -> String {
    let mut report = String::new();
    for path in lock_file::find_candidates(&[crate_directory, &cli.root], crate_names) {
        let name = cli.path(&path);
        match lock_file::update(&path, crate_directory) {
            Ok(false) => {}
            Ok(true) => report += &format!("\nUpdated {}.", name.display()),
            Err(error) => {
                let _ = writeln!(
                    io::stderr(),
                    "warning: cannot update {}: {}\n\
                     help: fix that, and run this command again\n",
                    name.display(),
                    describe_with_cause(&error)
                );
            }
        }
    }
    report
}

/// The command that was run, without `--check`, as it can be pasted into a shell.
fn command_line(cli: &Cli, arguments: &GenerateArgs) -> String {
    let mut line = format!("{} generate", cli.program);
    for (flag, path) in [("--spec", &arguments.spec.path), ("--out", &arguments.out)] {
        if let Some(path) = path {
            line += &format!(" {flag} {}", quoted(&path.to_string_lossy()));
        }
    }
    for overlay in &arguments.spec.overlays {
        line += &format!(" --overlay {}", quoted(&overlay.to_string_lossy()));
    }
    if arguments.spec.lenient {
        line += " --lenient";
    }
    for pattern in &arguments.spec.only {
        line += &format!(" --only {}", quoted(pattern));
    }
    line
}

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    if word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn write_report(folder: &Path, written: &Written) -> String {
    let mut report = String::new();
    for path in &written.kept {
        let path = folder.join(path);
        report += &format!(
            "kept {}, which the generator did not write\n",
            path.display()
        );
    }
    if written.written.is_empty() && written.removed.is_empty() {
        return report + &up_to_date(folder);
    }
    format!(
        "{report}{}: wrote {}, removed {}.",
        folder.display(),
        count(written.written.len(), "file"),
        written.removed.len()
    )
}

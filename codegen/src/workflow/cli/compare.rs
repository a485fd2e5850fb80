//! The `diff` and `upstream` commands.

use serde_json::json;

use super::arguments::{DiffArgs, UpstreamArgs};
use super::report::{Entry, Report, Section};
use super::{Cli, print_warnings};
use crate::Change;
use crate::workflow::upstream::NOT_APPLIED;
use crate::workflow::{self, Base, Error, Spec, count};

pub fn diff(cli: &Cli, arguments: &DiffArgs) -> Result<Report, Error> {
    let base = Base {
        revision: arguments.base.clone(),
        exact: arguments.exact_base,
        spec: arguments.base_spec.clone(),
    };
    let spec = cli.read_spec(&arguments.spec)?;
    let diff = spec.diff(&base, &cli.options(&arguments.spec))?;
    print_warnings(&diff.warnings);

    let changes = |key, heading, changes: &[Change]| Section {
        key,
        heading,
        entries: changes.iter().map(Entry::of_change).collect(),
    };
    let left_out = Section::left_out(&diff.left_out);
    let old_version = diff.old_version.as_ref().map(ToString::to_string);
    let moved_from = diff.moved_from.as_ref().map(|path| path.to_string_lossy());
    Ok(Report {
        title: "Changes to the API",
        passed: diff.passed(),
        text: format!("{}{diff}", left_out.to_text()),
        conclusion: diff.conclusion(),
        sections: vec![
            changes("rust", "In Rust", &diff.rust),
            changes("wire", "On the wire", &diff.wire),
            left_out,
        ],
        facts: vec![
            ("base", json!(base.revision)),
            ("merge_base", json!(diff.merge_base)),
            ("moved_from", json!(moved_from)),
            ("old_version", json!(old_version)),
            ("new_version", json!(diff.new_version.to_string())),
        ],
    })
}

pub fn upstream(cli: &Cli, arguments: &UpstreamArgs) -> Result<Report, Error> {
    let spec = cli.read_spec(&arguments.spec)?;
    let beside_spec = spec.path.with_extension("upstream.txt");
    let record = arguments.record.as_ref().unwrap_or(&beside_spec);
    let vendor = Spec::read(&arguments.vendor)?;
    let run = if arguments.apply {
        workflow::apply_upstream
    } else {
        workflow::upstream
    };
    let upstream = run(&spec, &cli.options(&arguments.spec), &vendor, record)?;

    let to_entry = |kind, line: &String| {
        let reason = upstream.reasons.get(line);
        Entry {
            details: Vec::from_iter(reason.map(|reason| format!("{NOT_APPLIED}{reason}"))),
            ..Entry::new(kind, line)
        }
    };
    let lines = |key, heading, lines: &[String]| Section {
        key,
        heading,
        entries: lines.iter().map(|line| to_entry(key, line)).collect(),
    };
    let mut report = Report {
        title: "The spec against the vendor's document",
        passed: upstream.passed(),
        text: upstream.to_string(),
        conclusion: upstream.conclusion(),
        sections: vec![
            lines("new", "Not in the record", &upstream.appeared),
            lines("gone", "No longer there", &upstream.gone),
        ],
        facts: vec![("record", json!(record.to_string_lossy()))],
    };
    if arguments.apply {
        let entries = upstream.applied.iter().map(|edit| Entry {
            details: edit.describe_files(),
            ..Entry::new("applied", &edit.summary)
        });
        let section = Section {
            key: "applied",
            heading: "Applied to the spec",
            entries: entries.collect(),
        };
        report.sections.insert(0, section);
    }
    if arguments.accept {
        upstream.accept()?;
        report.passed = true;
        report.conclusion = format!(
            "{}{}: added {}, removed {}.",
            upstream.summarize_applied(),
            record.display(),
            count(upstream.appeared.len(), "difference"),
            upstream.gone.len()
        );
        let applied = upstream.applied.iter().map(|edit| format!("{edit}\n"));
        report.text = applied.collect::<String>() + &report.conclusion;
    }
    Ok(report)
}

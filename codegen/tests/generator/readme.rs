//! Keeps the README's two-column excerpt equal to the spec and to the code that it generates.

use crate::{REAL_SPEC, generate};

const README: &str = include_str!("../../../README.md");

/// The rows below the heading, as a line of the spec and a line of Rust.
fn parse_excerpt() -> Vec<(&'static str, &'static str)> {
    let rows = README.lines().filter_map(|line| line.split_once('│'));
    let rows = rows.skip(1).map(|(spec, rust)| (spec.trim(), rust.trim()));
    let rows = Vec::from_iter(rows);
    assert!(!rows.is_empty(), "the README has no excerpt");
    rows
}

#[test]
fn left_column_has_lines_of_the_spec_in_order() {
    let mut spec_lines = REAL_SPEC.lines().map(str::trim);
    for (expected, _) in parse_excerpt() {
        assert!(spec_lines.any(|line| line == expected), "{expected}");
    }
}

#[test]
fn right_column_has_lines_of_the_generated_code() {
    let files = generate(REAL_SPEC).unwrap().files;
    let sources = files.iter().filter(|(path, _)| path.starts_with("src/"));
    let lines = Vec::from_iter(sources.flat_map(|(_, text)| text.lines()).map(str::trim));
    for (_, expected) in parse_excerpt() {
        let (prefix, rest) = expected.split_once('…').unwrap_or((expected, ""));
        let is_match = |line: &&str| line.starts_with(prefix) && line.contains(rest);
        assert!(lines.iter().any(is_match), "{expected}");
    }
}

//! The table of what holds and what differs.
//!
//! It is made to be pasted into a bug report. Of all that a server sends, only statuses, counts and names get in.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::Access;

const OPERATIONS: usize = 14;
const MAX_NAME_LENGTH: usize = 64;

/// What a run found. It displays as Markdown.
pub struct Report {
    access: Access,
    key: String,
    /// Whether every call of each operation succeeded.
    operations: BTreeMap<&'static str, bool>,
    /// What holds, in the order of the checks.
    holds: Vec<Row>,
    differs: Vec<Row>,
    skipped: BTreeSet<String>,
}

#[derive(PartialEq)]
struct Row {
    check: String,
    finding: String,
}

impl Report {
    pub(super) fn new(access: Access, key: &str) -> Self {
        Self {
            access,
            key: key.to_owned(),
            operations: BTreeMap::new(),
            holds: Vec::new(),
            differs: Vec::new(),
            skipped: BTreeSet::new(),
        }
    }

    /// Whether the server is not as the spec or the fake has it.
    pub fn differs(&self) -> bool {
        !self.differs.is_empty()
    }

    /// Records how one of the fake's guesses fares.
    pub(super) fn compare(&mut self, check: &str, expected: &str, found: &str) {
        if expected != found {
            self.difference(check, &format!("{found}; expected: {expected}"));
            return;
        }
        self.holds.push(Row {
            check: check.to_owned(),
            finding: found.to_owned(),
        });
    }

    pub(super) fn difference(&mut self, check: &str, finding: &str) {
        let row = Row {
            check: check.to_owned(),
            finding: finding.to_owned(),
        };
        if !self.differs.contains(&row) {
            self.differs.push(row);
        }
    }

    /// Notes a check for which the workspace lacks the data.
    pub(super) fn skip(&mut self, check: &str) {
        self.skipped.insert(check.to_owned());
    }

    pub(super) fn success(&mut self, operation: &'static str) {
        self.operations.entry(operation).or_insert(true);
    }

    pub(super) fn failure(&mut self, operation: &'static str, finding: &str) {
        self.operations.insert(operation, false);
        self.difference(&format!("`{operation}`"), finding);
    }

    fn table(&self) -> String {
        let mut table = "| Result | Check | Found |\n| --- | --- | --- |\n".to_owned();
        for Row { check, finding } in &self.differs {
            table += &format!("| **differs** | {check} | {finding} |\n");
        }
        let succeeded = self.operations.values().filter(|works| **works).count();
        if succeeded > 0 {
            table += &format!(
                "| holds | Calls through the client | {succeeded} of {OPERATIONS} operations succeed |\n"
            );
        }
        for Row { check, finding } in &self.holds {
            table += &format!("| holds | {check} | {finding} |\n");
        }
        for check in &self.skipped {
            table += &format!("| not checked | {check} | too little data |\n");
        }
        table
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.table().replace(&self.key, "[key]"))?;
        match self.differs.len() {
            0 => write!(f, "Nothing differs.")?,
            1 => write!(f, "1 check differs.")?,
            count => write!(f, "{count} checks differ.")?,
        }
        if self.access == Access::Read {
            write!(f, " This run only read; `--write` checks the rest.")?;
        }
        write!(
            f,
            " It cannot check access tokens, a second workspace, or how long versions are kept."
        )
    }
}

/// A name from the server, such as that of a field. Anything else might be someone's data, and is left out.
pub fn name(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.[]".contains(c);
    if text.is_empty() || text.len() > MAX_NAME_LENGTH || !text.chars().all(is_plain) {
        return "(name withheld)".to_owned();
    }
    format!("`{text}`")
}

/// Where a reply does not decode. The rest of the message can quote the reply.
pub fn decode_failure(message: &str) -> String {
    let between = |start: &str, end: char| {
        let (_, rest) = message.split_once(start)?;
        Some(rest.split_once(end)?.0)
    };
    let mut finding = "the reply does not decode".to_owned();
    if let Some(place) = between("does not decode at ", ':') {
        // The keys of the metadata are the user's own.
        let place = place.split_inclusive("metadata").next().unwrap_or(place);
        finding += &format!(" at {}", name(place));
    }
    if let Some(field) = between("missing field `", '`') {
        finding += &format!(", as it lacks {}", name(field));
    }
    finding
}

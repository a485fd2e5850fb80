//! What a command has to say, as text, as Markdown or as JSON.

use clap::ValueEnum;
use serde_json::{Map, Value, json};

use crate::workflow::{count, one_line};
use crate::{Change, LeftOut, Victim};

/// GitHub drops a job summary of over 1 MiB, so entries stop short of that.
const MAX_MARKDOWN_BYTES: usize = 900_000;

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For a pull request or a job summary
    Markdown,
    /// For a program
    Json,
}

#[derive(Default)]
pub struct Report {
    pub title: &'static str,
    /// Whether the command found all well.
    pub passed: bool,
    /// The whole of it, for a terminal.
    pub text: String,
    pub sections: Vec<Section>,
    /// What the entries add up to, and what to do. It holds no text from a spec.
    pub conclusion: String,
    /// Further keys for JSON.
    pub facts: Vec<(&'static str, Value)>,
}

pub struct Section {
    /// Its key in JSON.
    pub key: &'static str,
    pub heading: &'static str,
    pub entries: Vec<Entry>,
}

/// Any of its text may come from a spec, apart from the kind.
#[derive(Default)]
pub struct Entry {
    /// Such as `breaking` or `missing`.
    pub kind: String,
    pub summary: String,
    pub details: Vec<String>,
    pub breaks: Vec<Victim>,
    /// How a file would change, as a unified diff.
    pub patch: Option<String>,
}

impl Section {
    pub fn left_out(operations: &[LeftOut]) -> Self {
        let entry = |operation: &LeftOut| Entry::new("left out", operation);
        Self {
            key: "left_out",
            heading: "Left out",
            entries: operations.iter().map(entry).collect(),
        }
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for entry in &self.entries {
            text += &format!("{}: {}", entry.kind, entry.summary);
            for detail in &entry.details {
                text += &format!(" ({detail})");
            }
            text.push('\n');
            for line in entry.patch.iter().flat_map(|patch| patch.lines()) {
                text += &format!("    {line}\n");
            }
        }
        text
    }
}

impl Entry {
    pub fn new(kind: impl ToString, summary: impl ToString) -> Self {
        Self {
            kind: kind.to_string(),
            summary: summary.to_string(),
            ..Self::default()
        }
    }

    pub fn of_change(change: &Change) -> Self {
        Self {
            details: change.details.clone(),
            breaks: change.breaks.clone(),
            ..Self::new(change.impact, &change.summary)
        }
    }

    fn to_markdown(&self) -> String {
        let mut item = format!("- **{}** {}\n", self.kind, code_span(&self.summary));
        for detail in &self.details {
            item += &format!("  - {}\n", code_span(detail.trim()));
        }
        for victim in &self.breaks {
            item += &format!("  - breaks {victim}\n");
        }
        if let Some(patch) = &self.patch {
            let fence = "`".repeat(longest_backtick_run(patch).max(2) + 1);
            item += &format!("  {fence}diff\n");
            // A lone carriage return ends a line in Markdown too.
            for line in patch.lines().flat_map(|line| line.split('\r')) {
                item += &format!("  {line}\n");
            }
            item += &format!("  {fence}\n");
        }
        item
    }

    fn to_json(&self) -> Value {
        let details: Vec<_> = self.details.iter().map(|detail| detail.trim()).collect();
        let mut entry = json!({"kind": self.kind, "summary": self.summary, "details": details});
        if !self.breaks.is_empty() {
            let name = |victim: &Victim| match victim {
                Victim::OldCrate => "old_crate",
                Victim::NewCrate => "new_crate",
            };
            entry["breaks"] = self.breaks.iter().map(name).collect();
        }
        if let Some(patch) = &self.patch {
            entry["patch"] = json!(patch);
        }
        entry
    }
}

impl Report {
    pub fn render(self, format: Format) -> String {
        match format {
            Format::Text => self.text,
            Format::Markdown => self.to_markdown(),
            Format::Json => format!("{:#}", self.into_json()),
        }
    }

    fn to_markdown(&self) -> String {
        let result = if self.passed { "passed" } else { "failed" };
        let mut page = format!("## {}: {result}\n", self.title);
        for line in self.conclusion.lines() {
            page += &format!("\n{}\n", sentence(line));
        }
        let mut hidden = 0;
        for section in &self.sections {
            if !section.entries.is_empty() && hidden == 0 {
                page += &format!("\n### {}\n\n", section.heading);
            }
            for item in section.entries.iter().map(Entry::to_markdown) {
                if hidden > 0 || page.len() + item.len() > MAX_MARKDOWN_BYTES {
                    hidden += 1;
                } else {
                    page += &item;
                }
            }
        }
        if hidden > 0 {
            let more = count(hidden, "more item");
            page += &format!("\nThere is no room for {more}; the other formats list them all.\n");
        }
        page
    }

    fn into_json(self) -> Value {
        let mut object = Map::new();
        object.insert("passed".to_owned(), self.passed.into());
        object.insert("conclusion".to_owned(), self.conclusion.into());
        for (key, value) in self.facts {
            object.insert(key.to_owned(), value);
        }
        for section in &self.sections {
            let entries = section.entries.iter().map(Entry::to_json);
            object.insert(section.key.to_owned(), entries.collect());
        }
        object.into()
    }
}

/// In code, text cannot become a link, an image, HTML or a mention. Escapes alone would not stop the last.
fn code_span(text: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    format!("{ticks} {} {ticks}", one_line(text))
}

fn longest_backtick_run(text: &str) -> usize {
    let runs = text.split(|character| character != '`');
    runs.map(str::len).max().unwrap_or(0)
}

/// One of our own sentences. Its code stays code, and the paths and revisions in it stay text.
fn sentence(line: &str) -> String {
    let mut escaped = String::new();
    let mut in_code = false;
    for character in line.chars() {
        in_code ^= character == '`';
        if !in_code && r"\*_~[]<>&#|$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

//! Text to a tree, with duplicate keys noted and `<<` merges applied.

pub mod budget;
mod reader;
pub mod tree;

use serde::de::DeserializeSeed;

use crate::diagnostic::{Fault, SourceFile, Sources, Span};
use budget::Budget;
use reader::Reader;
use tree::Node;

/// The largest spec, in bytes, with its other files and its overlays.
pub const MAX_BYTES: usize = 16 << 20;

/// How both parsers say that nesting is past their 128 levels.
const TOO_DEEP: &str = "recursion limit";

/// Reads the files of one run, and holds them to the limits together.
#[derive(Default)]
pub struct Parser {
    pub sources: Sources,
    budget: Budget,
}

impl Parser {
    pub fn parse(&mut self, file: SourceFile) -> Result<Node, Box<Fault>> {
        let start = self.sources.add(file).start;
        if self.sources.bytes() > MAX_BYTES {
            return Err(too_large(Span::new(start, start)).into());
        }
        let shift = |span: &mut Span| {
            span.start += start;
            span.end += start;
        };
        let mut root = read(&self.sources.containing(start).text).map_err(|mut fault| {
            shift(&mut fault.span);
            fault
        })?;
        if start > 0 {
            root.change_spans(&shift);
        }
        self.budget.spend(&root, root.span)?;
        Ok(root)
    }
}

pub fn too_large(span: Span) -> Fault {
    let problem = format!(
        "the spec, with all its files, is larger than the limit of {} MiB",
        MAX_BYTES >> 20
    );
    let help = "leave out the operations that you do not need";
    Fault::limit(span, problem, help)
}

fn read(text: &str) -> Result<Node, Box<Fault>> {
    // YAML nearly contains JSON, but not its escapes for characters such as emoji.
    if is_json(text) {
        read_json(text).map_err(|error| {
            let lines_before = text
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1));
            let offset =
                lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            syntax_fault("JSON", text, offset, &error.to_string()).into()
        })
    } else {
        read_yaml(text).map_err(|error| {
            let offset = match error.location() {
                Some(location) => location.index(),
                // Only a second document has no location.
                None => text.rfind("\n---").map_or(0, |at| at + 1),
            };
            syntax_fault("YAML", text, offset, &error.to_string()).into()
        })
    }
}

/// YAML may start with a brace too, but then its first key is not in double quotes.
fn is_json(text: &str) -> bool {
    let Some(inside) = text.trim_start().strip_prefix('{') else {
        return false;
    };
    let starts_yaml = |first: char| first.is_alphanumeric() || "$'#".contains(first);
    !inside.trim_start().starts_with(starts_yaml)
}

fn read_json(text: &str) -> serde_json::Result<Node> {
    let mut json = serde_json::Deserializer::from_str(text);
    let root = Reader::new(text).deserialize(&mut json)?;
    json.end()?;
    Ok(root)
}

/// serde_yaml gives a scalar's type or its text, never both, so the text is read twice.
fn read_yaml(text: &str) -> serde_yaml::Result<Node> {
    let yaml = serde_yaml::Deserializer::from_str;
    for prefix in deep_prefixes(text) {
        if let Err(error) = Reader::new(prefix).deserialize(yaml(prefix))
            && error.to_string().contains(TOO_DEEP)
        {
            return Err(error);
        }
    }
    let mut first = Reader::new(text);
    first.deserialize(yaml(text))?;
    first.again().deserialize(yaml(text))
}

/// The starts of `text` that end in many open brackets, which may or may not be real nesting.
///
/// serde_yaml scans a whole file before it applies its limit, in time that grows with the square
/// of the nesting. Trying these first gets its refusal at once.
fn deep_prefixes(text: &str) -> Vec<&str> {
    const SUSPICIOUS_DEPTH: usize = 256;
    const MAX_TRIES: usize = 4;
    let mut prefixes = Vec::new();
    let mut open = 0_usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => continue,
        }
        if open == SUSPICIOUS_DEPTH && prefixes.len() < MAX_TRIES {
            prefixes.push(&text[..at]);
            open = 0;
        }
    }
    prefixes
}

fn syntax_fault(language: &str, text: &str, offset: usize, message: &str) -> Fault {
    let offset = text.floor_char_boundary(offset);
    let span = Span::new(offset, offset);
    let message = message.split(" at line ").next().unwrap_or(message);
    if message.contains(TOO_DEEP) {
        return budget::too_deep(span);
    }
    if message.contains("repetition limit") || message.contains(reader::TOO_MUCH) {
        return budget::too_much(span);
    }
    let problem = format!("this is not valid {language}: {message}");
    Fault::new(span, problem, syntax_help(language, text, offset, message))
}

fn syntax_help(language: &str, text: &str, offset: usize, message: &str) -> &'static str {
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    if text.contains("\n<<<<<<< ") || text.contains("\n>>>>>>> ") {
        "resolve the merge conflict in this file"
    } else if text.trim_start().starts_with("//") || text.trim_start().starts_with("/*") {
        "remove the comment before the document; JSON has no comments, and those of YAML start with `#`"
    } else if language == "JSON" {
        "JSON allows no comments and no trailing commas, and needs double quotes around keys"
    } else if text.trim_start().starts_with("```") {
        "remove the Markdown code fence around the document"
    } else if line.trim_start_matches(' ').starts_with('\t') {
        "indent with spaces, not tabs"
    } else if text.contains(":\u{a0}") || line.contains('\u{a0}') {
        "replace the no-break spaces on or before this line with plain ones"
    } else if text[offset..].starts_with(['[', ']', '{', '}']) {
        "if the bracket is part of a name or text, quote the whole value, as in 'made[gte]'"
    } else if message.contains("unknown anchor") {
        "spell the `*alias` like its `&anchor`, which must come earlier in the file"
    } else if message.contains("more than one document") {
        "keep one document in the file"
    } else {
        "check the indentation, and quote any value that has `: `, ` #` or brackets in it"
    }
}

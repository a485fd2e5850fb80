//! Rewrites a description as Markdown that rustdoc shows as written.
//!
//! Paragraphs, lists, emphasis, code and web links survive. Nothing becomes a doctest, HTML or a
//! link to an item.

use std::borrow::Cow;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};

/// Deeper lists are written as plain lines, since indenting takes room that grows with the square of the depth.
const MAX_LIST_DEPTH: usize = 8;

pub fn escape(description: &str) -> String {
    let mut writer = Writer::default();
    for event in TextMergeStream::new(Parser::new(description)) {
        writer.event(event);
    }
    writer.end_line();
    let written = writer.out.trim();
    if could_run(written) {
        return text_block(description);
    }
    written.to_owned()
}

/// `markdown` as it is, unless rustdoc would run some of it. Pieces that are safe alone need not be so together.
pub fn never_run(markdown: &str) -> Cow<'_, str> {
    if could_run(markdown) {
        return text_block(markdown).into();
    }
    markdown.into()
}

/// Whether it has a block of code that is not marked as text, or leaves one open for what follows.
fn could_run(markdown: &str) -> bool {
    let starts_of_code = ["    ", "\t", "```", "~~~"];
    if !starts_of_code.iter().any(|start| markdown.contains(start)) {
        return false;
    }
    let followed = format!("{markdown}\n\n---");
    // rustdoc reads an item's docs with these extensions, and other readers of a README without.
    let extensions = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_TASKLISTS;
    for options in [extensions, Options::empty()] {
        let mut is_closed = false;
        for event in Parser::new_ext(&followed, options) {
            if let Event::Start(Tag::CodeBlock(kind)) = &event
                && *kind != CodeBlockKind::Fenced("text".into())
            {
                return true;
            }
            is_closed = event == Event::Rule;
        }
        if !is_closed {
            return true;
        }
    }
    false
}

/// Any text, line for line, in a block that nothing in it can close.
fn text_block(text: &str) -> String {
    let fence = backticks_around(text, 3);
    let mut block = format!("{fence}text\n");
    for line in text.lines() {
        block += visible(&line.replace('\t', "    ")).trim_end();
        block.push('\n');
    }
    block + &fence
}

/// Any text as inline code.
pub fn code(text: &str) -> String {
    let text = visible(text);
    let fence = backticks_around(&text, 1);
    let pad = if text.contains('`') { " " } else { "" };
    if text.trim().is_empty() {
        format!("`{text:?}`")
    } else {
        format!("{fence}{pad}{text}{pad}{fence}")
    }
}

/// Joins the paragraphs that are not empty.
pub fn paragraphs(parts: impl IntoIterator<Item: AsRef<str>>) -> String {
    let parts: Vec<String> = parts
        .into_iter()
        .map(|part| part.as_ref().to_owned())
        .filter(|part| !part.is_empty())
        .collect();
    parts.join("\n\n")
}

/// rustc refuses some control characters in comments, and those that change the text's direction.
pub fn visible(text: &str) -> String {
    text.replace(
        |c: char| {
            c.is_control()
                || c.is_whitespace()
                || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        },
        " ",
    )
}

fn backticks_around(text: &str, fewest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(fewest.max(longest + 1))
}

#[derive(Default)]
struct Writer {
    out: String,
    line: String,
    /// The next number of each open list, if it is numbered.
    lists: Vec<Option<u64>>,
    /// What starts the next line in each open item: first its marker, then as many spaces.
    indents: Vec<String>,
    /// The end of each open link.
    links: Vec<String>,
    in_code_block: bool,
}

impl Writer {
    fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) if self.in_code_block => {
                for line in text_block(&text).lines() {
                    self.write_line(line);
                }
            }
            Event::Text(text) | Event::InlineHtml(text) => self.text(&text),
            Event::Html(text) => {
                self.text(&text);
                self.end_line();
            }
            Event::Code(text) => self.line += &code(&text),
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => self.line.push('*'),
            Event::Start(Tag::Strong | Tag::Heading { .. }) | Event::End(TagEnd::Strong) => {
                self.line += "**"
            }
            Event::End(TagEnd::Heading(_)) => {
                self.line += "**";
                self.end_block();
            }
            Event::Start(Tag::Link { dest_url, .. }) => self.start_link(&dest_url),
            Event::End(TagEnd::Link) => self.line += &self.links.pop().unwrap_or_default(),
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                self.end_block();
                self.in_code_block = !self.in_code_block;
            }
            Event::Start(Tag::List(first)) => {
                self.end_line();
                self.lists.push(first.map(|_| 1));
            }
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.end_block();
            }
            Event::Start(Tag::Item) => self.start_item(),
            Event::End(TagEnd::Item) => {
                self.end_line();
                if self.lists.len() <= MAX_LIST_DEPTH {
                    self.indents.pop();
                }
            }
            Event::End(TagEnd::Paragraph | TagEnd::HtmlBlock) | Event::Rule => self.end_block(),
            _ => {}
        }
    }

    fn start_item(&mut self) {
        if self.lists.len() > MAX_LIST_DEPTH {
            return;
        }
        let mut marker = "- ".to_owned();
        if let Some(Some(next)) = self.lists.last_mut() {
            marker = format!("{next}. ");
            *next += 1;
        }
        self.indents.push(marker);
    }

    /// Only a link to the web stays one.
    fn start_link(&mut self, url: &str) {
        let mut end = String::new();
        if is_url(url) && !url.contains(|c: char| !c.is_ascii_graphic() || "<>()\\".contains(c)) {
            self.line.push('[');
            end = format!("]({url})");
        }
        self.links.push(end);
    }

    fn text(&mut self, text: &str) {
        let in_link = self.links.iter().any(|end| !end.is_empty());
        for (index, word) in visible(text).split(' ').enumerate() {
            if index > 0 && !self.line.is_empty() && !self.line.ends_with(' ') {
                self.line.push(' ');
            }
            let mut rest = word;
            while let Some(start) = rest
                .match_indices("http")
                .map(|(at, _)| at)
                .find(|at| !in_link && is_url(&rest[*at..]))
            {
                let url = rest[start..]
                    .split(['<', '>', '"', '`'])
                    .next()
                    .unwrap_or_default();
                let url = url.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'']);
                self.plain(&rest[..start]);
                self.line += &format!("<{url}>");
                rest = &rest[start + url.len()..];
            }
            self.plain(rest);
        }
    }

    fn plain(&mut self, word: &str) {
        for (at, c) in word.char_indices() {
            let opens_list = matches!(c, '.' | ')')
                && at + 1 == word.len()
                && !self.line.is_empty()
                && self.line.chars().all(|c| c.is_ascii_digit());
            let opens_block = self.line.is_empty() && "#>-+=".contains(c);
            if opens_list || opens_block || "\\`*[]<~".contains(c) {
                self.line.push('\\');
            }
            self.line.push(c);
        }
    }

    fn write_line(&mut self, line: &str) {
        let indent = self.indents.concat();
        self.out += format!("{indent}{line}").trim_end();
        self.out.push('\n');
        for indent in &mut self.indents {
            *indent = " ".repeat(indent.len());
        }
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        if !line.is_empty() {
            self.write_line(&line);
        }
    }

    fn end_block(&mut self) {
        self.end_line();
        if !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }
}

fn is_url(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

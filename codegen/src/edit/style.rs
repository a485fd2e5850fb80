//! Infers the formatting conventions of a file from what it already contains.

use granit_parser::ScalarKind::{self, DoubleQuoted, Plain, SingleQuoted};

use super::lines::{BLANKS, find_line_start, get_column, get_indentation, has_line_break};
use super::syntax::{SyntaxId, SyntaxKind, SyntaxNode, SyntaxTree};

/// How a collection is written. A collection can only contain those with the same or a later layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    Block,
    /// In brackets, with each element on its own line.
    Expanded,
    /// In brackets, on one line.
    Inline,
}

/// The conventions that apply to a whole file.
pub struct Style {
    /// The indentation of a nested mapping, relative to its key.
    pub indent: String,
    /// The indentation of the dashes of a block sequence, relative to its key.
    pub sequence_indent: String,
    /// A dash, with the spaces after it.
    pub dash: String,
    /// What follows `:` and `,` in brackets. It is empty in minified JSON.
    pub space: &'static str,
    /// What stands inside the braces of an inline mapping.
    pub brace_padding: &'static str,
    /// What stands inside the brackets of an inline sequence.
    pub bracket_padding: &'static str,
    pub key_style: ScalarKind,
    pub string_style: ScalarKind,
    /// The style of a string that cannot be plain.
    pub quoted_style: ScalarKind,
}

impl Style {
    pub fn infer(tree: &SyntaxTree) -> Self {
        let text = tree.text.as_str();
        let entries = || {
            tree.keys()
                .iter()
                .filter_map(|&key| tree.find_entry_of(key))
        };
        let indent = entries().find_map(|entry| {
            let (key, value) = (&tree[entry.key], &tree[entry.value]);
            let first = tree[*value.children.first()?].range.start;
            match get_layout(tree, entry.value) {
                Layout::Block if value.is_mapping() => {
                    let width = get_column(text, first);
                    Some(" ".repeat(width.checked_sub(get_column(text, key.range.start))?))
                }
                Layout::Expanded => {
                    let outer = get_indentation(text, key.range.start);
                    Some(get_indentation(text, first).strip_prefix(outer)?.to_owned())
                }
                _ => None,
            }
        });
        let indent = indent.unwrap_or_else(|| "  ".to_owned());
        let sequence = entries().find_map(|entry| {
            let dash = find_dash(tree, entry.value)?;
            let key_column = get_column(text, tree[entry.key].range.start);
            Some((" ".repeat(dash.column.checked_sub(key_column)?), dash.text))
        });
        let (sequence_indent, dash) = sequence.unwrap_or_else(|| (indent.clone(), "- ".into()));

        let is_minified = entries().next().is_some_and(|entry| {
            let (key, value) = (&tree[entry.key], &tree[entry.value]);
            !tree[entry.mapping].is_block()
                && text.get(key.range.end..value.range.start) == Some(":")
        });
        let keys = tree.keys().iter().map(|&key| &tree[key]);
        let key_style = find_most_common(keys, &[Plain, SingleQuoted, DoubleQuoted]);
        // The values of `type` never need quotes, so any that they have are a convention.
        let types = tree.values_of("type").iter().map(|&value| &tree[value]);
        Self {
            indent,
            sequence_indent,
            dash,
            space: if is_minified { "" } else { " " },
            brace_padding: infer_padding(tree, SyntaxNode::is_mapping),
            bracket_padding: infer_padding(tree, SyntaxNode::is_sequence),
            key_style,
            string_style: find_most_common(types, &[key_style, Plain, SingleQuoted, DoubleQuoted]),
            quoted_style: find_most_common(tree.nodes().iter(), &[SingleQuoted, DoubleQuoted]),
        }
    }
}

pub fn get_layout(tree: &SyntaxTree, collection: SyntaxId) -> Layout {
    let node = &tree[collection];
    if node.is_block() {
        return Layout::Block;
    }
    let mut elements = node.elements().rev();
    let Some(last) = elements.next() else {
        return Layout::Inline;
    };
    let previous_end = elements.next().and_then(|previous| tree.find_end(previous));
    let gap = previous_end.unwrap_or(node.range.start)..tree[last[0]].range.start;
    if tree.text.get(gap).is_some_and(has_line_break) {
        return Layout::Expanded;
    }
    Layout::Inline
}

/// The indicator before an item of a block sequence.
pub struct Dash {
    pub column: usize,
    /// The dash, with the spaces after it.
    pub text: String,
}

/// Returns the dash of the first item, if `sequence` is a block sequence.
pub fn find_dash(tree: &SyntaxTree, sequence: SyntaxId) -> Option<Dash> {
    let node = &tree[sequence];
    if !node.is_block() || !node.is_sequence() {
        return None;
    }
    // The start of a sequence with no indentation of its own is reported after its dash.
    let text = tree.text.as_str();
    let line_start = find_line_start(text, node.range.start);
    let offset = match text[node.range.start..].starts_with("- ") {
        true => node.range.start,
        false => line_start + get_indentation(text, line_start).len(),
    };
    let after_dash = text[offset..].strip_prefix('-')?;
    let item = after_dash.trim_start_matches(' ');
    let spaces = match item.starts_with(['\r', '\n', '#']) {
        true => 1,
        false => (after_dash.len() - item.len()).max(1),
    };
    Some(Dash {
        column: get_column(text, offset),
        text: format!("-{}", " ".repeat(spaces)),
    })
}

pub fn get_scalar_style(node: &SyntaxNode) -> Option<ScalarKind> {
    match node.kind {
        SyntaxKind::Scalar { style, .. } => Some(style),
        _ => None,
    }
}

/// Returns the one of `styles` that most of `nodes` have. The earlier style wins a tie.
fn find_most_common<'a>(
    nodes: impl Iterator<Item = &'a SyntaxNode> + Clone,
    styles: &[ScalarKind],
) -> ScalarKind {
    let count_uses = |style: &ScalarKind| {
        let used = nodes.clone().filter_map(get_scalar_style);
        used.filter(|used| used == style).count()
    };
    let styles = styles.iter().copied().rev();
    styles.max_by_key(count_uses).unwrap_or(DoubleQuoted)
}

/// Returns what follows the opening bracket of the first inline collection of a kind.
fn infer_padding(tree: &SyntaxTree, is_of_kind: fn(&SyntaxNode) -> bool) -> &'static str {
    let first = tree.nodes().iter().enumerate().find(|(id, node)| {
        is_of_kind(node) && !node.children.is_empty() && get_layout(tree, *id) == Layout::Inline
    });
    let inside = first.and_then(|(_, node)| tree.text.get(node.range.start + 1..));
    match inside.is_some_and(|inside| inside.starts_with(BLANKS)) {
        true => " ",
        false => "",
    }
}

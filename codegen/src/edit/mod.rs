//! Inserts items and entries into a YAML or JSON file in that file's style. Every existing byte is kept.

mod fragment;
mod lines;
#[cfg(test)]
mod property_tests;
mod quoting;
mod render;
mod style;
mod syntax;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use granit_parser::ScanError;
use indexmap::IndexMap;

pub use fragment::Fragment;
use lines::{
    BLANKS, detect_line_break, find_line_end, find_line_start, find_next_line, get_column,
    get_indentation, has_line_break,
};
use render::{Parent, Renderer};
use style::{Layout, Style, find_dash, get_layout};
pub use syntax::{MappingEntry, SyntaxId, SyntaxTree};

pub struct Editor {
    pub tree: SyntaxTree,
    style: Style,
}

/// A new item of a sequence, or a new entry of a mapping.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Insertion {
    pub collection: SyntaxId,
    /// The index of the existing element that it follows. `None` appends it.
    pub after: Option<usize>,
    /// `None` in a sequence. Sequences that are inserted under the same key are concatenated.
    pub key: Option<String>,
    pub value: Fragment,
}

/// Text to insert at a byte offset.
struct Splice {
    offset: usize,
    text: String,
}

impl Editor {
    pub fn parse(text: &str) -> Result<Self, ScanError> {
        let tree = SyntaxTree::parse(text)?;
        let style = Style::infer(&tree);
        Ok(Self { tree, style })
    }

    /// Returns the file's text with `insertions`. Those at one position keep their order.
    pub fn apply<'a>(&self, insertions: impl IntoIterator<Item = &'a Insertion>) -> String {
        let mut groups: IndexMap<_, Vec<Insertion>> = IndexMap::new();
        for insertion in insertions {
            let last = self.tree[insertion.collection]
                .elements()
                .len()
                .checked_sub(1);
            let position = (insertion.collection, insertion.after.or(last));
            add_to_group(groups.entry(position).or_default(), insertion);
        }
        // Nested block collections can end at the same offset. The innermost has the highest id, and goes first.
        groups.sort_by_key(|(collection, _), _| Reverse(*collection));
        let mut splices = Vec::new();
        for ((collection, after), group) in groups {
            splices.extend(self.plan_splices(collection, after, &group));
        }
        splices.sort_by_key(|splice| splice.offset);

        let mut edited = String::new();
        let mut copied = 0;
        for Splice { offset, text } in splices {
            edited += &self.tree.text[copied..offset];
            edited += &text;
            copied = offset;
        }
        edited + &self.tree.text[copied..]
    }

    /// Plans the text that puts `group` after the element at index `after`, which is `None` in an empty collection.
    fn plan_splices(
        &self,
        collection: SyntaxId,
        after: Option<usize>,
        group: &[Insertion],
    ) -> Vec<Splice> {
        let (tree, text) = (&self.tree, self.tree.text.as_str());
        let node = &tree[collection];
        let previous = after.and_then(|index| node.elements().nth(index));
        let start = previous.map_or(node.range.start, |element| tree[element[0]].range.start);
        let end = previous.and_then(|element| tree.find_end(element));
        let end = end.unwrap_or(start);

        let layout = get_layout(tree, collection);
        let dash = find_dash(tree, collection);
        let indentation = &match (layout, &dash) {
            (Layout::Block, Some(dash)) => " ".repeat(dash.column),
            (Layout::Block, None) => " ".repeat(get_column(text, node.range.start)),
            _ => get_indentation(text, start).to_owned(),
        };
        let line_break = detect_line_break(text, end);
        let renderer = Renderer {
            tree,
            style: &self.style,
            target: collection,
            line_break,
        };
        let parent = Parent {
            layout,
            indentation,
            template: Some(collection),
        };
        let render = |Insertion { key, value, .. }: &Insertion| match &dash {
            Some(dash) => renderer.render_block_item(&dash.text, value, parent),
            None => renderer.render_element(key.as_deref(), value, parent),
        };
        let elements: Vec<_> = group.iter().map(render).collect();

        let new_line = format!("{line_break}{indentation}");
        let comma = format!(",{}", self.style.space);
        let splice = match layout {
            Layout::Expanded => return plan_expanded(text, end, &new_line, &elements),
            Layout::Inline if previous.is_none() => Splice {
                offset: start + 1,
                text: elements.join(&comma),
            },
            Layout::Inline => Splice {
                offset: end,
                text: format!("{comma}{}", elements.join(&comma)),
            },
            Layout::Block => {
                let last_node = previous.and_then(<[_]>::last);
                let is_spaced = after > Some(0)
                    && follows_blank_line(text, start)
                    && !last_node.is_some_and(|&id| tree.absorbs_blank_lines(id));
                let separator = format!("{}{new_line}", if is_spaced { line_break } else { "" });
                Splice {
                    offset: skip_nested_comments(text, end, indentation.len()),
                    text: format!("{separator}{}", elements.join(&separator)),
                }
            }
        };
        vec![splice]
    }
}

fn add_to_group(group: &mut Vec<Insertion>, insertion: &Insertion) {
    if insertion.key.is_some()
        && let Fragment::Sequence(new_items) = &insertion.value
        && let Some(same_key) = group.iter_mut().find(|other| other.key == insertion.key)
        && let Fragment::Sequence(items) = &mut same_key.value
    {
        items.extend_from_slice(new_items);
        return;
    }
    group.push(insertion.clone());
}

/// Plans a line for each of `elements` after the flow element that ends at `end`. A comment stays on its line.
fn plan_expanded(text: &str, end: usize, new_line: &str, elements: &[String]) -> Vec<Splice> {
    let lines = format!("{new_line}{}", elements.join(&format!(",{new_line}")));
    let line_end = find_line_end(text, end);
    let rest = &text[end..line_end];
    let rest = rest.split_once('#').map_or(rest, |(tokens, _)| tokens);
    let splice = |offset, text| Splice { offset, text };
    match rest.trim_matches(BLANKS) {
        "," => vec![splice(line_end, lines + ",")],
        "" => vec![splice(end, ",".to_owned()), splice(line_end, lines)],
        _ => vec![splice(end, format!(",{lines}"))],
    }
}

/// Returns the end of the line at `offset`, or of the comment lines after it that are indented past `column`.
fn skip_nested_comments(text: &str, offset: usize, column: usize) -> usize {
    let mut end = find_line_end(text, offset);
    while let Some(next) = find_next_line(text, end)
        && let width = get_indentation(text, next).len()
        && width > column
        && text[next + width..].starts_with('#')
    {
        end = find_line_end(text, next);
    }
    end
}

fn follows_blank_line(text: &str, offset: usize) -> bool {
    let before = &text[..find_line_start(text, offset)];
    let whitespace = &before[before.trim_end().len()..];
    find_next_line(whitespace, 0).is_some_and(|next| has_line_break(&whitespace[next..]))
}

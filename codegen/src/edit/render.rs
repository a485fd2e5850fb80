//! Formats a [`Fragment`] like the nodes that are most similar to it in the file.

use granit_parser::ScalarKind;

use super::Fragment;
use super::quoting::quote_string;
use super::style::{Layout, Style, get_layout, get_scalar_style};
use super::syntax::{SyntaxId, SyntaxTree};

pub struct Renderer<'a> {
    pub tree: &'a SyntaxTree,
    pub style: &'a Style,
    /// The collection that is being extended. Templates near it are preferred.
    pub target: SyntaxId,
    pub line_break: &'static str,
}

/// The collection that an element is written in.
#[derive(Clone, Copy)]
pub struct Parent<'a> {
    pub layout: Layout,
    /// The whitespace before the element's first character, if that starts a line.
    pub indentation: &'a str,
    /// The existing collection whose children show how to format the element.
    pub template: Option<SyntaxId>,
}

impl Renderer<'_> {
    /// Formats a mapping entry, or with no `key` a sequence item without its dash.
    pub fn render_element(&self, key: Option<&str>, value: &Fragment, parent: Parent) -> String {
        let template = self.find_template(key, value, parent.template);
        let layout = match value {
            Fragment::Sequence(items) if !items.is_empty() => self.choose_layout(template, parent),
            Fragment::Mapping(items) if !items.is_empty() => self.choose_layout(template, parent),
            _ => Layout::Inline,
        };
        let Some(key) = key else {
            return self.render_value(value, layout, template, parent);
        };
        let key = self.render_string(key, self.style.key_style, parent);
        if layout != Layout::Block {
            let value = self.render_value(value, layout, template, parent);
            return format!("{key}:{}{value}", self.style.space);
        }
        let indent = match value {
            Fragment::Sequence(_) => &self.style.sequence_indent,
            _ => &self.style.indent,
        };
        let indentation = &format!("{}{indent}", parent.indentation);
        let parent = Parent {
            indentation,
            ..parent
        };
        let value = self.render_value(value, layout, template, parent);
        format!("{key}:{}{indentation}{value}", self.line_break)
    }

    /// Formats an item of a block sequence, starting with `dash`.
    pub fn render_block_item(&self, dash: &str, value: &Fragment, parent: Parent) -> String {
        let indentation = &format!("{}{}", parent.indentation, " ".repeat(dash.len()));
        let parent = Parent {
            indentation,
            ..parent
        };
        format!("{dash}{}", self.render_element(None, value, parent))
    }

    fn choose_layout(&self, template: Option<SyntaxId>, parent: Parent) -> Layout {
        let layout = template.map(|template| get_layout(self.tree, template));
        layout.unwrap_or(parent.layout).max(parent.layout)
    }

    fn render_value(
        &self,
        value: &Fragment,
        layout: Layout,
        template: Option<SyntaxId>,
        parent: Parent,
    ) -> String {
        let style = self.style;
        let (elements, brackets, padding): (Vec<_>, _, _) = match value {
            Fragment::Literal(literal) => return literal.clone(),
            Fragment::String(string) => {
                return self.render_string(string, self.choose_string_style(parent), parent);
            }
            Fragment::Sequence(items) => {
                let items = items.iter().map(|item| (None, item));
                (items.collect(), ['[', ']'], style.bracket_padding)
            }
            Fragment::Mapping(entries) => {
                let entries = entries.iter().map(|(key, value)| (Some(&**key), value));
                (entries.collect(), ['{', '}'], style.brace_padding)
            }
        };
        let indentation = &match layout {
            Layout::Expanded => format!("{}{}", parent.indentation, style.indent),
            _ => parent.indentation.to_owned(),
        };
        let collection = Parent {
            layout,
            indentation,
            template,
        };
        let render = |(key, value): (Option<&str>, _)| match (key, layout) {
            (None, Layout::Block) => self.render_block_item(&style.dash, value, collection),
            _ => self.render_element(key, value, collection),
        };
        let elements: Vec<_> = elements.into_iter().map(render).collect();

        let [open, close] = brackets;
        let new_line = format!("{}{indentation}", self.line_break);
        match layout {
            Layout::Block => elements.join(&new_line),
            Layout::Expanded => format!(
                "{open}{new_line}{}{}{}{close}",
                elements.join(&format!(",{new_line}")),
                self.line_break,
                parent.indentation
            ),
            Layout::Inline if elements.is_empty() => format!("{open}{close}"),
            Layout::Inline => {
                let elements = elements.join(&format!(",{}", style.space));
                format!("{open}{padding}{elements}{padding}{close}")
            }
        }
    }

    fn render_string(&self, value: &str, preferred: ScalarKind, parent: Parent) -> String {
        let styles = [preferred, self.style.quoted_style];
        quote_string(value, styles, parent.layout != Layout::Block)
    }

    /// Uses the style that all items of the parent sequence share, or else the file's.
    fn choose_string_style(&self, parent: Parent) -> ScalarKind {
        let sequence = parent.template.map(|id| &self.tree[id]);
        let items = sequence.filter(|node| node.is_sequence());
        let items = items.iter().flat_map(|node| &node.children);
        let mut styles = items
            .map(|&item| &self.tree[item])
            .filter(|item| item.as_str().is_some_and(|value| value != "null"))
            .filter_map(get_scalar_style);
        match styles.next() {
            // Plain items are no evidence in JSON, where they are numbers.
            Some(first)
                if self.style.key_style != ScalarKind::DoubleQuoted
                    && styles.all(|style| style == first) =>
            {
                first
            }
            _ => self.style.string_style,
        }
    }

    /// Finds the existing collection that `value` is to be formatted like.
    fn find_template(
        &self,
        key: Option<&str>,
        value: &Fragment,
        parent: Option<SyntaxId>,
    ) -> Option<SyntaxId> {
        if !value.is_collection() {
            return None;
        }
        let tree = self.tree;
        let is_same_kind = |id: &SyntaxId| match value {
            Fragment::Sequence(_) => tree[*id].is_sequence() && !tree[*id].children.is_empty(),
            Fragment::Mapping(_) => tree[*id].is_mapping() && !tree[*id].children.is_empty(),
            _ => false,
        };
        // Many files write a `$ref` inline and other mappings as blocks.
        let is_similar = |id: &SyntaxId| {
            is_same_kind(id) && tree.get_entry(*id, "$ref").is_some() == value.is_reference()
        };
        let has_same_flatness = |id: &SyntaxId| {
            let mut children = tree[*id].children.iter();
            children.all(|&child| tree[child].children.is_empty()) == value.is_flat()
        };

        let siblings = parent.map_or(&[][..], |parent| &tree[parent].children);
        let siblings = siblings.iter().rev().copied();
        let same_key = parent.zip(key);
        let same_key = same_key.and_then(|(parent, key)| Some(tree.get_entry(parent, key)?.value));
        // The keys under `properties` are arbitrary names, so the same key elsewhere is unrelated.
        let parent_key = parent.and_then(|parent| tree[tree.find_entry_of(parent)?.key].as_str());
        let keyword = key.filter(|_| parent_key != Some("properties"));
        let elsewhere = keyword.map_or(&[][..], |keyword| tree.values_of(keyword));
        let (before, after) = elsewhere.split_at(elsewhere.partition_point(|&id| id < self.target));
        let elsewhere = before.iter().rev().chain(after).copied();

        let closest = elsewhere.clone().filter(has_same_flatness);
        let mut candidates = same_key
            .into_iter()
            .chain(closest)
            .chain(elsewhere)
            .chain(siblings);
        let similar = candidates.clone().find(is_similar);
        similar.or_else(|| candidates.find(is_same_kind))
    }
}

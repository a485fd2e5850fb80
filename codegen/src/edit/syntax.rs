//! The concrete syntax tree of a YAML or JSON file.
//!
//! serde_yaml expands aliases and reports neither styles nor where a node ends, so this uses granit-parser's events.

use std::collections::{HashMap, HashSet};
use std::ops::{Index, Range};

use granit_parser::{Chomping, Event, Parser, ScalarKind, ScanError, StructureStyle};

use super::lines::{find_line_end, find_next_line};

/// An index into a [`SyntaxTree`]. Nodes are numbered in source order, parents first.
pub type SyntaxId = usize;

pub struct SyntaxTree {
    pub text: String,
    nodes: Vec<SyntaxNode>,
    /// The value of every mapping entry, by its key, in source order.
    values_by_key: HashMap<String, Vec<SyntaxId>>,
    /// Every scalar key, in source order.
    keys: Vec<SyntaxId>,
    /// The block scalars with `+` in their header.
    keeping_scalars: HashSet<SyntaxId>,
}

pub struct SyntaxNode {
    pub kind: SyntaxKind,
    /// Excludes any anchor, and any comment or whitespace after the node's last token.
    pub range: Range<usize>,
    pub parent: Option<SyntaxId>,
    /// The items of a sequence, or the alternating keys and values of a mapping.
    pub children: Vec<SyntaxId>,
}

pub enum SyntaxKind {
    Scalar { value: String, style: ScalarKind },
    Alias { target: SyntaxId },
    Sequence(StructureStyle),
    Mapping(StructureStyle),
}

#[derive(Clone, Copy)]
pub struct MappingEntry {
    pub mapping: SyntaxId,
    /// The entry's index in `mapping`.
    pub index: usize,
    pub key: SyntaxId,
    pub value: SyntaxId,
}

impl SyntaxNode {
    pub fn is_mapping(&self) -> bool {
        matches!(self.kind, SyntaxKind::Mapping(_))
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.kind, SyntaxKind::Sequence(_))
    }

    pub fn is_block(&self) -> bool {
        matches!(
            self.kind,
            SyntaxKind::Sequence(StructureStyle::Block)
                | SyntaxKind::Mapping(StructureStyle::Block)
        )
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            SyntaxKind::Scalar { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The children that make up each item or entry.
    pub fn elements(&self) -> std::slice::Chunks<'_, SyntaxId> {
        self.children.chunks(if self.is_mapping() { 2 } else { 1 })
    }
}

impl Index<SyntaxId> for SyntaxTree {
    type Output = SyntaxNode;

    fn index(&self, id: SyntaxId) -> &SyntaxNode {
        &self.nodes[id]
    }
}

impl SyntaxTree {
    pub const ROOT: SyntaxId = 0;

    pub fn parse(text: &str) -> Result<Self, ScanError> {
        let mut tree = Self {
            text: text.to_owned(),
            nodes: Vec::new(),
            values_by_key: HashMap::new(),
            keys: Vec::new(),
            keeping_scalars: HashSet::new(),
        };
        let mut anchors = HashMap::new();
        let mut parent = None;
        for event in Parser::new_from_str(text) {
            let (event, span) = event?;
            let mut range = span.byte_range().unwrap_or_default();
            let (kind, anchor_id) = match event {
                Event::Scalar {
                    value,
                    style,
                    anchor_id,
                    ..
                } => {
                    let header = style.block_syntax();
                    if header.is_some_and(|header| header.chomping == Chomping::Keep) {
                        tree.keeping_scalars.insert(tree.nodes.len());
                    }
                    if style.is_omitted() {
                        range.end = range.start;
                    }
                    let (value, style) = (value.into_owned(), style.kind());
                    (SyntaxKind::Scalar { value, style }, anchor_id)
                }
                Event::Alias { anchor_id, .. } => {
                    let target = anchors.get(&anchor_id).copied().unwrap_or(Self::ROOT);
                    (SyntaxKind::Alias { target }, 0)
                }
                Event::SequenceStart {
                    style, anchor_id, ..
                } => (SyntaxKind::Sequence(style), anchor_id),
                Event::MappingStart {
                    style, anchor_id, ..
                } => (SyntaxKind::Mapping(style), anchor_id),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    parent = parent.and_then(|id| tree.close_collection(id, range));
                    continue;
                }
                _ => continue,
            };
            let id = tree.add_node(kind, range, parent);
            anchors.insert(anchor_id, id);
            if tree[id].is_mapping() || tree[id].is_sequence() {
                parent = Some(id);
            }
        }
        Ok(tree)
    }

    fn add_node(
        &mut self,
        kind: SyntaxKind,
        mut range: Range<usize>,
        parent: Option<SyntaxId>,
    ) -> SyntaxId {
        let id = self.nodes.len();
        if let SyntaxKind::Scalar { value, style } = &kind
            && matches!(style, ScalarKind::Literal | ScalarKind::Folded)
        {
            range.end = find_block_scalar_end(&self.text, range.end, value);
            range.start = range.start.min(range.end);
        }
        if let Some(parent) = parent {
            let siblings = &self.nodes[parent].children;
            if self[parent].is_mapping()
                && siblings.len() % 2 == 1
                && let Some(&key) = siblings.last()
                && let Some(name) = self.nodes[key].as_str()
            {
                let values = self.values_by_key.entry(name.to_owned()).or_default();
                values.push(id);
                self.keys.push(key);
            }
            self.nodes[parent].children.push(id);
        }
        self.nodes.push(SyntaxNode {
            kind,
            range,
            parent,
            children: Vec::new(),
        });
        id
    }

    /// Sets the end of the collection `id`, and returns its parent.
    fn close_collection(&mut self, id: SyntaxId, end_event: Range<usize>) -> Option<SyntaxId> {
        // The end event of a block collection is at the next token, after any comments.
        self.nodes[id].range.end = if self[id].is_block() {
            self.find_end(&self[id].children).unwrap_or(end_event.end)
        } else {
            self.text.ceil_char_boundary(end_event.start + 1)
        };
        self[id].parent
    }

    /// Returns the end of the last of `nodes` that has any text. An omitted value has none.
    pub fn find_end(&self, nodes: &[SyntaxId]) -> Option<usize> {
        let is_omitted = |node: &SyntaxNode| {
            node.range.is_empty()
                && matches!(
                    node.kind,
                    SyntaxKind::Scalar {
                        style: ScalarKind::Plain,
                        ..
                    }
                )
        };
        let mut nodes = nodes.iter().map(|&id| &self[id]);
        Some(nodes.rfind(|node| !is_omitted(node))?.range.end)
    }

    /// Whether a blank line after the node `id` would become part of a block scalar's value.
    pub fn absorbs_blank_lines(&self, mut id: SyntaxId) -> bool {
        while let Some(&last) = self[id].children.last() {
            id = last;
        }
        self.keeping_scalars.contains(&id)
    }

    pub fn nodes(&self) -> &[SyntaxNode] {
        &self.nodes
    }

    /// Returns the anchored node if `id` is an alias, and otherwise `id`.
    pub fn resolve_alias(&self, id: SyntaxId) -> SyntaxId {
        match self[id].kind {
            SyntaxKind::Alias { target } => target,
            _ => id,
        }
    }

    /// The entries that are written in `mapping`, without those that `<<` merges into it.
    pub fn entries(&self, mapping: SyntaxId) -> impl DoubleEndedIterator<Item = MappingEntry> {
        let node = self.nodes.get(mapping).filter(|node| node.is_mapping());
        let (pairs, _) = node.map_or(&[][..], |node| &node.children).as_chunks();
        let entry = move |(index, &[key, value]): (usize, &[SyntaxId; 2])| MappingEntry {
            mapping,
            index,
            key,
            value,
        };
        pairs.iter().enumerate().map(entry)
    }

    pub fn get_entry(&self, mapping: SyntaxId, key: &str) -> Option<MappingEntry> {
        self.entries(mapping)
            .find(|entry| self[entry.key].as_str() == Some(key))
    }

    /// Returns the mapping entry whose key contains the byte at `offset`.
    pub fn find_entry_at(&self, offset: usize) -> Option<MappingEntry> {
        let index = self
            .keys
            .partition_point(|&key| self[key].range.end <= offset);
        let key = *self.keys.get(index)?;
        self.find_entry_of(key)
            .filter(|_| self[key].range.contains(&offset))
    }

    /// Returns the mapping entry that has `id` as its key or its value.
    pub fn find_entry_of(&self, id: SyntaxId) -> Option<MappingEntry> {
        let mapping = self[id].parent.filter(|&id| self[id].is_mapping())?;
        let children = &self[mapping].children;
        let index = children.binary_search(&id).ok()? / 2;
        Some(MappingEntry {
            mapping,
            index,
            key: children[index * 2],
            value: *children.get(index * 2 + 1)?,
        })
    }

    /// The value of every entry in the file that has this `key`, in source order.
    pub fn values_of(&self, key: &str) -> &[SyntaxId] {
        self.values_by_key.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn keys(&self) -> &[SyntaxId] {
        &self.keys
    }

    /// Returns the keys and indexes that lead from the root to the value `id`.
    pub fn get_path(&self, mut id: SyntaxId) -> Vec<String> {
        let mut segments = Vec::new();
        while let Some(parent) = self[id].parent {
            segments.push(match self.find_entry_of(id) {
                Some(entry) => self[entry.key].as_str().unwrap_or_default().to_owned(),
                None => {
                    let siblings = &self[parent].children;
                    siblings.partition_point(|&item| item < id).to_string()
                }
            });
            id = parent;
        }
        segments.reverse();
        segments
    }
}

/// Returns the end of the last line of a block scalar that is part of its `value`, before the line break.
fn find_block_scalar_end(text: &str, event_end: usize, value: &str) -> usize {
    const WHITESPACE: [char; 4] = [' ', '\t', '\r', '\n'];
    let mut end = text[..event_end].trim_end_matches(WHITESPACE).len();
    // With `|+`, trailing blank lines are content.
    let trailing = &value[value.trim_end_matches(WHITESPACE).len()..];
    for _ in trailing.matches('\n').skip(1) {
        end = find_next_line(text, end).unwrap_or(end);
    }
    find_line_end(text, end)
}

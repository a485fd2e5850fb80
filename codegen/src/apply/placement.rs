//! Finds the insertions that could make an addition in the text of the spec.
//!
//! These are proposals. Whether one has the intended effect, and no other, is for `verify` to decide.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::definition::{DefinitionBuilder, DefinitionError};
use super::files::{FileId, Files, Location};
use crate::compare::{Addition, NewField};
use crate::diagnostic::Span;
use crate::edit::{Fragment, Insertion, SyntaxId};
use crate::ir::{Api, Input, ModelId, OPERATION_KEYS};

const ALREADY_WRITTEN: &str =
    "the spec already has it, but an overlay or another keyword hides it there";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    pub file: FileId,
    pub insertion: Insertion,
}

impl Placement {
    /// The mapping key that it defines, unless other placements can extend the value under that key.
    pub fn exclusive_key(&self) -> Option<(FileId, SyntaxId, String)> {
        let Insertion {
            collection,
            key,
            value,
            ..
        } = &self.insertion;
        let is_exclusive = !matches!(value, Fragment::Sequence(_));
        is_exclusive.then_some((self.file, *collection, key.clone()?))
    }
}

pub struct Planner<'a> {
    pub ours: &'a Api,
    pub vendor: &'a Api,
    pub files: &'a Files<'a>,
    /// Our named schema for each vendor model that corresponds to one.
    pub counterparts: HashMap<ModelId, ModelId>,
}

impl Planner<'_> {
    /// Returns at least one placement, the preferred one first, or else the reason why there is none.
    pub fn propose(&self, addition: &Addition) -> Result<Vec<Placement>, String> {
        let (placements, expected) = match addition {
            Addition::Value { value, keywords } => {
                (self.place_value(value, keywords)?, "an `enum` list")
            }
            Addition::Parameter {
                input,
                operation_keys,
            } => (
                self.place_parameter(input, operation_keys)?,
                "a `parameters` list",
            ),
            Addition::Field { field, siblings } => (
                self.place_field(field, siblings)?,
                "a `properties` map with at least one field",
            ),
        };
        if placements.is_empty() {
            return Err(format!("the spec does not define the target as {expected}"));
        }
        Ok(placements.into_iter().collect())
    }

    /// Proposes each `enum` list, the longest first. If each value is its own union member, proposes a new member.
    fn place_value(&self, value: &Value, keywords: &[Span]) -> Result<IndexSet<Placement>, String> {
        let mut value_counts: IndexMap<Span, usize> = IndexMap::new();
        for &keyword in keywords.iter().rev() {
            *value_counts.entry(keyword).or_default() += 1;
        }
        value_counts.sort_by_key(|_, count| std::cmp::Reverse(*count));

        let mut placements = IndexSet::new();
        for (&span, &count) in &value_counts {
            let Some(location) = self.files.locate_key(span)? else {
                continue;
            };
            let Location { tree, entry, .. } = location;
            let list = tree.resolve_alias(entry.value);
            let is_member = location.key() == "const" || count == 1 && value_counts.len() > 1;
            if is_member {
                placements.extend(place_member(&location, value));
            } else if location.key() == "enum" && tree[list].is_sequence() {
                let written = value.as_str().map_or(value.to_string(), str::to_owned);
                let mut items = tree[list].children.iter();
                if items.any(|&item| tree[item].as_str() == Some(&written)) {
                    return Err(ALREADY_WRITTEN.to_owned());
                }
                placements.insert(append(&location, list, None, value.into()));
            }
        }
        Ok(placements)
    }

    /// Proposes the operation's own `parameters`, since those of its path apply to other operations too.
    fn place_parameter(&self, input: &Input, keys: &[Span]) -> Result<IndexSet<Placement>, String> {
        let mut placements = IndexSet::new();
        for location in self.locate_mappings(keys.iter())? {
            if !OPERATION_KEYS.contains(&location.key()) {
                continue;
            }
            let (tree, operation) = (location.tree, location.entry.mapping);
            let list = tree.get_entry(operation, "parameters");
            let list = list.map(|entry| tree.resolve_alias(entry.value));
            // Where the key is new, it goes where it conventionally stands.
            let successor = tree.entries(operation).find(|entry| {
                matches!(tree[entry.key].as_str(), Some("requestBody" | "responses"))
            });
            for parameter in self.define(&location, |builder| builder.build_parameter(input))? {
                if let Some(list) = list {
                    let placement = append(&location, list, None, parameter);
                    placements.extend(tree[list].is_sequence().then_some(placement));
                    continue;
                }
                let list = Fragment::Sequence(vec![parameter]);
                let mut placement = append(&location, operation, Some("parameters"), list);
                placement.insertion.after = successor.and_then(|entry| entry.index.checked_sub(1));
                placements.insert(placement);
            }
        }
        Ok(placements)
    }

    /// Proposes each `properties` map of the object, the last first, since an `allOf` usually starts with a shared base.
    fn place_field(
        &self,
        field: &NewField,
        siblings: &[Span],
    ) -> Result<IndexSet<Placement>, String> {
        let mut placements = IndexSet::new();
        for location in self.locate_mappings(siblings.iter().rev())? {
            let properties = location.entry.mapping;
            if location.tree.get_entry(properties, &field.wire).is_some() {
                return Err(ALREADY_WRITTEN.to_owned());
            }
            for schema in self.define(&location, |builder| builder.build_field(field))? {
                placements.insert(append(&location, properties, Some(&field.wire), schema));
            }
        }
        Ok(placements)
    }

    /// Locates the first of `keys` in each mapping that contains any.
    fn locate_mappings<'k>(
        &self,
        keys: impl Iterator<Item = &'k Span>,
    ) -> Result<Vec<Location<'_>>, String> {
        let mut mappings = IndexMap::new();
        for &key in keys {
            if let Some(location) = self.files.locate_key(key)? {
                let mapping = (location.file, location.entry.mapping);
                mappings.entry(mapping).or_insert(location);
            }
        }
        Ok(mappings.into_values().collect())
    }

    /// Builds a definition that refers to our named schemas, and as a fallback one that is entirely inline.
    fn define(
        &self,
        location: &Location,
        build: impl Fn(&mut DefinitionBuilder) -> Result<Fragment, DefinitionError>,
    ) -> Result<Vec<Fragment>, String> {
        let dialect = self.files.detect_dialect()?;
        let find_reference = |vendor_model| {
            let model = &self.ours.models[*self.counterparts.get(&vendor_model)?];
            self.files.build_reference(location, model)
        };
        let mut referring = DefinitionBuilder::new(self.vendor, dialect, &find_reference);
        let mut definitions = vec![build(&mut referring).map_err(|error| error.to_string())?];
        let mut inline = DefinitionBuilder::new(self.vendor, dialect, &|_| None);
        definitions.extend(build(&mut inline));
        Ok(definitions)
    }
}

/// Proposes a union member for `value`, with the same keywords as the member at `location` but no annotations.
fn place_member(location: &Location, value: &Value) -> Option<Placement> {
    let Location { tree, entry, .. } = *location;
    let members = tree[entry.mapping].parent?;
    let union_key = tree[tree.find_entry_of(members)?.key].as_str()?;
    if !tree[members].is_sequence() || !matches!(union_key, "oneOf" | "anyOf") {
        return None;
    }
    let stated_type = tree.get_entry(entry.mapping, "type");
    let stated_type = stated_type.and_then(|entry| tree[entry.value].as_str());
    let listed = match location.key() {
        "const" => ("const", value.into()),
        _ => ("enum", Fragment::Sequence(vec![value.into()])),
    };
    let keywords = stated_type.map(|name| ("type", name.into())).into_iter();
    let member = Fragment::from_entries(keywords.chain([listed]));
    Some(append(location, members, None, member))
}

fn append(
    location: &Location,
    collection: SyntaxId,
    key: Option<&str>,
    value: Fragment,
) -> Placement {
    Placement {
        file: location.file,
        insertion: Insertion {
            collection,
            after: None,
            key: key.map(str::to_owned),
            value,
        },
    }
}

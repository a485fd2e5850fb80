//! A compact map from strings to strings.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::ops::Index;
use std::{fmt, slice, vec};

use compact_str::CompactString;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::runtime::json::context;
use crate::runtime::json::string::{self, KeyReader};

/// A map from strings to strings, sorted by key.
///
/// It is a sorted `Vec` that stores short strings inline, so it decodes quickly and takes little memory.
/// A lookup is a binary search, and an insertion or a removal shifts the subsequent entries.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct StringMap(Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Entry {
    key: CompactString,
    value: CompactString,
}

impl StringMap {
    /// Creates an empty map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the value of `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let index = self.find_index(key).ok()?;
        Some(&self.0[index].value)
    }

    /// Whether the map contains `key`.
    pub fn contains_key(&self, key: &str) -> bool {
        self.find_index(key).is_ok()
    }

    /// Sets `key`, and returns its previous value.
    pub fn insert(&mut self, key: impl AsRef<str>, value: impl AsRef<str>) -> Option<String> {
        let entry = Entry::new(key, value);
        match self.find_index(&entry.key) {
            Ok(index) => Some(std::mem::replace(&mut self.0[index], entry).value.into()),
            Err(index) => {
                self.0.insert(index, entry);
                None
            }
        }
    }

    /// Removes `key`, and returns its previous value.
    pub fn remove(&mut self, key: &str) -> Option<String> {
        let index = self.find_index(key).ok()?;
        Some(self.0.remove(index).value.into())
    }

    /// Returns the number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether the map has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Iterates over the entries, sorted by key.
    pub fn iter(&self) -> StringMapIter<'_> {
        StringMapIter(self.0.iter())
    }

    /// Iterates over the keys in sorted order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.iter().map(|(key, _)| key)
    }

    /// Iterates over the values, sorted by key.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &str> {
        self.iter().map(|(_, value)| value)
    }

    fn find_index(&self, key: &str) -> Result<usize, usize> {
        self.0
            .binary_search_by(|entry| compare_keys(&entry.key, key))
    }

    /// Appends an entry. Lookups are incorrect until [`Self::sort`] is called.
    pub(crate) fn push(&mut self, key: impl AsRef<str>, value: impl AsRef<str>) {
        self.0.push(Entry::new(key, value));
    }

    /// Sorts the entries, and keeps the last of each duplicate key.
    pub(crate) fn sort(&mut self) {
        self.0
            .sort_by(|left, right| compare_keys(&left.key, &right.key));
        self.0.dedup_by(|next, previous| {
            let is_duplicate = next.key == previous.key;
            if is_duplicate {
                std::mem::swap(next, previous);
            }
            is_duplicate
        });
    }
}

/// Orders like `str::cmp`. Most keys differ in their first byte, so a loop is faster than `memcmp`.
#[inline]
fn compare_keys(left: &str, right: &str) -> Ordering {
    left.bytes().cmp(right.bytes())
}

impl Entry {
    #[inline]
    fn new(key: impl AsRef<str>, value: impl AsRef<str>) -> Self {
        Self {
            key: CompactString::new(key),
            value: CompactString::new(value),
        }
    }
}

/// An iterator over the entries of a [`StringMap`].
#[derive(Clone, Debug)]
pub struct StringMapIter<'a>(slice::Iter<'a, Entry>);

impl<'a> Iterator for StringMapIter<'a> {
    type Item = (&'a str, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let entry = self.0.next()?;
        Some((&entry.key, &entry.value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for StringMapIter<'_> {}

impl<'a> IntoIterator for &'a StringMap {
    type Item = (&'a str, &'a str);
    type IntoIter = StringMapIter<'a>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl IntoIterator for StringMap {
    type Item = (String, String);
    type IntoIter = vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        let pairs = self
            .0
            .into_iter()
            .map(|entry| (entry.key.into(), entry.value.into()));
        Vec::from_iter(pairs).into_iter()
    }
}

impl Index<&str> for StringMap {
    type Output = str;

    /// Panics if `key` is absent, as the standard maps do.
    fn index(&self, key: &str) -> &str {
        self.get(key).expect("no such key in the map")
    }
}

impl<K: AsRef<str>, V: AsRef<str>> FromIterator<(K, V)> for StringMap {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut map = Self::new();
        map.extend(pairs);
        map
    }
}

impl<K: AsRef<str>, V: AsRef<str>> Extend<(K, V)> for StringMap {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        for (key, value) in pairs {
            self.push(key, value);
        }
        self.sort();
    }
}

impl<K: AsRef<str>, V: AsRef<str>, const N: usize> From<[(K, V); N]> for StringMap {
    fn from(pairs: [(K, V); N]) -> Self {
        Self::from_iter(pairs)
    }
}

impl<K: AsRef<str>, V: AsRef<str>, S> From<HashMap<K, V, S>> for StringMap {
    fn from(map: HashMap<K, V, S>) -> Self {
        Self::from_iter(map)
    }
}

impl<K: AsRef<str>, V: AsRef<str>> From<BTreeMap<K, V>> for StringMap {
    fn from(map: BTreeMap<K, V>) -> Self {
        Self::from_iter(map)
    }
}

impl<S: BuildHasher + Default> From<StringMap> for HashMap<String, String, S> {
    fn from(map: StringMap) -> Self {
        Self::from_iter(map)
    }
}

impl From<StringMap> for BTreeMap<String, String> {
    fn from(map: StringMap) -> Self {
        Self::from_iter(map)
    }
}

impl fmt::Debug for StringMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl Serialize for StringMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

impl<'de> Deserialize<'de> for StringMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Requesting a newtype unwraps `Lenient`, which would deserialize each key twice.
        deserializer.deserialize_newtype_struct("StringMap", EntriesVisitor)
    }
}

struct EntriesVisitor;

impl<'de> Visitor<'de> for EntriesVisitor {
    type Value = StringMap;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map of strings")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<StringMap, D::Error> {
        inner.deserialize_option(self)
    }

    fn visit_none<E: Error>(self) -> Result<StringMap, E> {
        Ok(StringMap::new())
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<StringMap, D::Error> {
        inner.deserialize_map(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<StringMap, A::Error> {
        let mut map = StringMap::new();
        let mut keys = KeyReader::default();
        while keys.advance(&mut access)? {
            context::charge_memory(context::estimate_vec_growth(
                map.len(),
                None,
                size_of::<Entry>(),
            ))?;
            let key = keys.current();
            let entry = string::ParseWith(|value: &str| {
                map.push(key, value);
                Ok(())
            });
            let result = access.next_value_seed(entry);
            result.inspect_err(|_| context::record_error_key(key))?;
        }
        map.sort();
        Ok(map)
    }
}

#[cfg(test)]
mod tests;

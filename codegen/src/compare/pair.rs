//! Finds the counterpart of each thing in one list among those of another.

use std::collections::{HashMap, VecDeque};

/// Two lists, matched in rounds. Each round sees only what the earlier ones left over.
pub struct Pairing<T> {
    pub pairs: Vec<Pair<T>>,
    pub removed: Vec<T>,
    pub added: Vec<T>,
}

pub struct Pair<T> {
    pub old: T,
    pub new: T,
}

impl<T> Pairing<T> {
    pub fn new(old: impl IntoIterator<Item = T>, new: impl IntoIterator<Item = T>) -> Self {
        Self {
            pairs: Vec::new(),
            removed: old.into_iter().collect(),
            added: new.into_iter().collect(),
        }
    }

    /// Pairs the things that have the same key, in their order.
    pub fn by<K: Eq + std::hash::Hash>(&mut self, key: impl Fn(&T) -> K) {
        self.by_optional(|thing| Some(key(thing)));
    }

    /// Like [`by`](Self::by), and passes over the things that have no key.
    pub fn by_optional<K: Eq + std::hash::Hash>(&mut self, key: impl Fn(&T) -> Option<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, new) in self.added.iter().enumerate() {
            if let Some(key) = key(new) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        let mut added: Vec<_> = self.added.drain(..).map(Some).collect();
        for old in std::mem::take(&mut self.removed) {
            let index = key(&old).and_then(|key| waiting.get_mut(&key)?.pop_front());
            match index.and_then(|index| added[index].take()) {
                Some(new) => self.pairs.push(Pair { old, new }),
                None => self.removed.push(old),
            }
        }
        self.added = added.into_iter().flatten().collect();
    }

    /// Pairs the last two things, if each list has exactly one left.
    pub fn by_elimination(&mut self) {
        if self.removed.len() == 1 && self.added.len() == 1 {
            self.by(|_| ());
        }
    }
}

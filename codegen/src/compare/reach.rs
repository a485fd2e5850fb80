//! Finds the operations that lead to each scope, in one pass over a graph that may have cycles.

use std::rc::Rc;

use super::walk::{Scope, ScopeId};

const WORD_BITS: usize = u64::BITS as usize;

/// Some of the operations that both APIs have.
#[derive(Clone, Debug)]
pub struct OperationSet {
    /// The names of them all, in order.
    names: Rc<[String]>,
    /// One bit for each name.
    words: Vec<u64>,
}

impl PartialEq for OperationSet {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl OperationSet {
    /// None of the operations among these scopes.
    pub(super) fn empty(scopes: &[Scope]) -> Self {
        let operations = scopes.iter().filter_map(|scope| scope.operation.clone());
        let mut names: Vec<_> = operations.collect();
        names.sort();
        Self {
            words: vec![0; names.len().div_ceil(WORD_BITS)],
            names: names.into(),
        }
    }

    fn insert(&mut self, name: &String) {
        if let Ok(index) = self.names.binary_search(name) {
            self.words[index / WORD_BITS] |= 1 << (index % WORD_BITS);
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word |= other;
        }
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        let mut words = self.words.iter().zip(&other.words);
        words.all(|(word, other)| word & !other == 0)
    }

    pub fn intersects(&self, other: &Self) -> bool {
        let mut words = self.words.iter().zip(&other.words);
        words.any(|(word, other)| word & other != 0)
    }

    pub fn count(&self) -> usize {
        let counts = self.words.iter().map(|word| word.count_ones() as usize);
        counts.sum()
    }

    /// Whether it is all of them, and there are several.
    pub fn is_all(&self) -> bool {
        self.names.len() > 1 && self.count() == self.names.len()
    }

    /// Their names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_set = |index: &usize| self.words[index / WORD_BITS] >> (index % WORD_BITS) & 1 == 1;
        let indexes = (0..self.names.len()).filter(is_set);
        indexes.map(|index| self.names[index].as_str())
    }
}

/// The scopes of a cycle are reached by the same operations, so they share a set.
pub struct Reach {
    set_of_scope: Vec<Option<usize>>,
    sets: Vec<OperationSet>,
    pub none: OperationSet,
}

impl Reach {
    /// This is Kosaraju's algorithm, which gives each strongly connected component after all that lead to it.
    pub fn new(scopes: &[Scope]) -> Self {
        let mut parents = vec![Vec::new(); scopes.len()];
        for (id, scope) in scopes.iter().enumerate() {
            for &child in &scope.children {
                parents[child].push(id);
            }
        }
        let none = OperationSet::empty(scopes);
        let mut set_of_scope = vec![None; scopes.len()];
        let mut sets: Vec<OperationSet> = Vec::new();
        for start in post_order(scopes).into_iter().rev() {
            if set_of_scope[start].is_some() {
                continue;
            }
            let mut set = none.clone();
            let mut pending = vec![start];
            while let Some(id) = pending.pop() {
                match set_of_scope[id] {
                    Some(earlier) if earlier < sets.len() => set.add_all(&sets[earlier]),
                    Some(_) => {}
                    None => {
                        set_of_scope[id] = Some(sets.len());
                        if let Some(name) = &scopes[id].operation {
                            set.insert(name);
                        }
                        pending.extend(&parents[id]);
                    }
                }
            }
            sets.push(set);
        }
        Self {
            set_of_scope,
            sets,
            none,
        }
    }

    pub fn of(&self, scope: ScopeId) -> &OperationSet {
        self.set_of_scope[scope].map_or(&self.none, |set| &self.sets[set])
    }
}

/// The scopes in the order in which a depth-first search finishes them.
fn post_order(scopes: &[Scope]) -> Vec<ScopeId> {
    let mut order = Vec::new();
    let mut seen = vec![false; scopes.len()];
    for start in 0..scopes.len() {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let mut path = vec![(start, scopes[start].children.iter())];
        while let Some((id, children)) = path.last_mut() {
            if let Some(&child) = children.find(|child| !seen[**child]) {
                seen[child] = true;
                path.push((child, scopes[child].children.iter()));
            } else {
                order.push(*id);
                path.pop();
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_scope_has_the_operations_that_a_plain_search_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let size = random.usize(1..200);
            let mut scopes = Vec::new();
            for id in 0..size {
                let edges = 0..random.usize(0..3);
                scopes.push(Scope {
                    operation: random.bool().then(|| format!("call_{id}")),
                    children: edges.map(|_| random.usize(0..size)).collect(),
                    ..Scope::default()
                });
            }

            let mut wanted = vec![BTreeSet::new(); size];
            for (start, scope) in scopes.iter().enumerate() {
                let Some(name) = scope.operation.as_deref() else {
                    continue;
                };
                let mut pending = vec![start];
                while let Some(id) = pending.pop() {
                    if wanted[id].insert(name) {
                        pending.extend(&scopes[id].children);
                    }
                }
            }
            let reach = Reach::new(&scopes);
            for (id, wanted) in wanted.iter().enumerate() {
                assert_eq!(&reach.of(id).names().collect::<BTreeSet<_>>(), wanted);
            }
        }
    }
}

//! Gives distinct Rust names to the items of one scope.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::names;
use crate::diagnostic::{Faults, Span};

/// Leaves room in a name for the number that makes it distinct.
const MAX_STEM_BYTES: usize = 100;

#[derive(Clone, Copy)]
pub enum Case {
    Snake,
    Pascal,
}

/// An item that wants a name.
pub struct Claim<'a> {
    /// What its name is made from.
    pub text: String,
    /// What the spec calls it.
    pub source: &'a str,
    pub span: Span,
    /// Whether we made `text` up. Such a name gives way to the spec's own, with no fault.
    pub is_invented: bool,
    /// A word that tells it from others of its name. Without one it gets a number.
    pub qualifier: Option<&'static str>,
}

impl<'a> Claim<'a> {
    pub fn new(text: &str, source: &'a str, span: Span) -> Self {
        Self {
            text: text.to_owned(),
            source,
            span,
            is_invented: false,
            qualifier: None,
        }
    }

    pub fn invented(text: &str) -> Self {
        Self {
            is_invented: true,
            ..Self::new(text, "", Span::default())
        }
    }
}

pub struct Scope<'r> {
    case: Case,
    reserved: &'r [&'r str],
    taken: HashSet<String>,
    /// The last number tried for each stem, so that many claims of one name take linear time.
    numbers: HashMap<String, usize>,
}

impl<'r> Scope<'r> {
    pub fn new(case: Case, reserved: &'r [&'r str]) -> Self {
        Self {
            case,
            reserved,
            taken: HashSet::new(),
            numbers: HashMap::new(),
        }
    }

    /// One name for each claim. They do not depend on the order of the spec's own names.
    pub fn assign(
        &mut self,
        claims: &[Claim<'_>],
        remedy: &str,
        faults: &mut Faults,
    ) -> Vec<String> {
        let mut names: Vec<_> = claims.iter().map(|claim| self.cased(&claim.text)).collect();
        let mut groups = IndexMap::<String, Vec<usize>>::new();
        for (index, claim) in claims.iter().enumerate() {
            if !claim.is_invented {
                groups.entry(key(&names[index])).or_default().push(index);
            }
        }
        let mut displaced = Vec::new();
        for group in groups.values_mut() {
            if group.len() > 1 && self.spell_signs(claims, group, &mut names) {
                continue;
            }
            for index in &group[1..] {
                report(
                    &claims[group[0]],
                    &claims[*index],
                    &names[*index],
                    remedy,
                    faults,
                );
            }
            // One that is already written as its Rust name has the best right to it.
            group.sort_by_key(|index| (claims[*index].text != names[*index], &claims[*index].text));
            displaced.extend(group.split_off(1));
        }
        for index in groups.into_values().flatten() {
            if !self.taken.insert(key(&names[index])) {
                displaced.push(index);
            }
        }
        displaced.extend((0..claims.len()).filter(|index| claims[*index].is_invented));
        for index in displaced {
            names[index] = self.invent(&claims[index].text, claims[index].qualifier);
        }
        names
    }

    /// A name like `text` that nothing has yet.
    pub fn invent(&mut self, text: &str, qualifier: Option<&str>) -> String {
        let mut name = self.cased(text);
        if self.taken.insert(key(&name)) {
            return name;
        }
        let mut stem = names::words(text);
        stem.truncate(MAX_STEM_BYTES);
        if let Some(qualifier) = qualifier {
            stem = format!("{stem} {qualifier}");
            name = self.cased(&stem);
        }
        while !self.taken.insert(key(&name)) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            let numbered = format!("{stem} {number}");
            name = self.cased(&numbered);
        }
        name
    }

    pub fn has(&self, text: &str) -> bool {
        self.taken.contains(&key(&self.cased(text)))
    }

    fn cased(&self, text: &str) -> String {
        match self.case {
            Case::Snake => names::snake(text, self.reserved),
            Case::Pascal => names::pascal(text, self.reserved),
        }
    }

    /// Renames the group if its members differ in signs such as `+` and `-`.
    fn spell_signs(&self, claims: &[Claim<'_>], group: &[usize], names: &mut [String]) -> bool {
        let spell = |index: &usize| self.cased(&names::with_signs_spelt(&claims[*index].text));
        let spelt: Vec<_> = group.iter().map(spell).collect();
        if spelt
            .iter()
            .map(|name| key(name))
            .collect::<HashSet<_>>()
            .len()
            < group.len()
        {
            return false;
        }
        for (index, name) in group.iter().zip(spelt) {
            names[*index] = name;
        }
        true
    }
}

/// Names that differ only in case or a trailing underscore collide too: they would share a file or a constant.
fn key(name: &str) -> String {
    names::words(name)
}

fn report(first: &Claim<'_>, second: &Claim<'_>, name: &str, remedy: &str, faults: &mut Faults) {
    let problem = if first.source == second.source {
        format!("`{}` appears twice, and both become `{name}`", first.source)
    } else {
        format!(
            "`{}` and `{}` both become `{name}`",
            first.source, second.source
        )
    };
    faults
        .add(second.span, problem, format!("rename one with {remedy}"))
        .note(first.span, "the other one is here")
        .slip("names that collide");
}

//! The file of known differences from a vendor's document.
//!
//! It has one difference on each line. Blank lines part it into groups, and `#` lines say why a group is there. Lines
//! name operations as the spec did when they were written, so a last group gives the route behind each name.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Error;
use super::transaction::Transaction;

const HEADER: &str = "\
# The known differences from the vendor's OpenAPI document. Each line is the edit that would make our spec agree.
# `upstream --accept` adds and removes lines. Group them as you like, with a comment that says why each group stays.
";

const NEW_GROUP: &str = "# Not yet reviewed.";

/// Starts a line such as `# operation list_items = GET /items`.
const ROUTE_PREFIX: &str = "# operation ";

/// Stands before the operations that a difference holds in.
pub const IN: &str = ", in ";

pub const IN_EVERY_OPERATION: &str = ", in every operation";

/// The verb and path of each operation, by its name.
pub type Routes = BTreeMap<String, String>;

#[derive(Debug)]
pub struct Record {
    pub path: PathBuf,
    /// Without the routes, and with each operation under the name that it has now.
    lines: Vec<String>,
    routes: Routes,
}

impl Record {
    /// `routes` and `current` are the operations and the differences that there are now.
    pub fn read(path: &Path, routes: Routes, current: &BTreeSet<String>) -> Result<Self, Error> {
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => HEADER.to_owned(),
            other => other.map_err(Error::io("read", path))?,
        };
        let mut lines = Vec::new();
        let mut recorded_routes = Routes::new();
        for line in text.trim_start_matches('\u{feff}').lines().map(str::trim) {
            match route_on(line) {
                Some((name, route)) => {
                    recorded_routes.insert(name.to_owned(), route.to_owned());
                }
                None => lines.push(line.to_owned()),
            }
        }
        let renames = Renames::new(&recorded_routes, &routes, current);
        for line in lines.iter_mut().filter(|line| is_difference(line)) {
            if let Some(renamed) = renames.apply(line) {
                *line = renamed;
            }
        }
        Ok(Self {
            path: path.to_owned(),
            lines,
            routes,
        })
    }

    pub fn differences(&self) -> BTreeSet<String> {
        let lines = self.lines.iter();
        lines.filter(|line| is_difference(line)).cloned().collect()
    }

    /// The recorded differences, without the operations that they hold in.
    pub fn edits(&self) -> BTreeSet<String> {
        let strip_scope = |line: &String| match Scoped::parse(line) {
            Some(scoped) => scoped.edit.to_owned(),
            None => line.trim_end_matches(IN_EVERY_OPERATION).to_owned(),
        };
        self.differences().iter().map(strip_scope).collect()
    }

    pub fn rewrite(&self, appeared: &[String], gone: &[String]) -> Result<(), Error> {
        // Through a link, the file that it leads to is the record.
        let path = fs::canonicalize(&self.path)
            .or_else(|_| std::path::absolute(&self.path))
            .map_err(Error::io("write", &self.path))?;
        let mut transaction = Transaction::begin(path.parent().unwrap_or(&path))?;
        transaction.write(&path, &self.edited(appeared, gone))?;
        transaction.commit()
    }

    fn edited(&self, appeared: &[String], gone: &[String]) -> String {
        let gone: BTreeSet<_> = gone.iter().collect();
        let has_differences = |group: &[String]| group.iter().any(|line| is_difference(line));

        let mut groups = Vec::new();
        for group in self.lines.split(|line| line.is_empty()) {
            let mut kept = group.to_vec();
            kept.retain(|line| !gone.contains(line));
            // A comment goes with the last of the differences that it explains.
            if !kept.is_empty() && has_differences(&kept) == has_differences(group) {
                groups.push(kept);
            }
        }
        if !appeared.is_empty() {
            let mut group = groups
                .pop_if(|last| last[0] == NEW_GROUP)
                .unwrap_or(vec![NEW_GROUP.to_owned()]);
            group.extend_from_slice(appeared);
            groups.push(group);
        }
        let routes = self.route_lines(groups.iter().flatten());
        if !routes.is_empty() {
            groups.push(routes);
        }
        let groups: Vec<_> = groups.iter().map(|group| group.join("\n") + "\n").collect();
        groups.join("\n")
    }

    /// A line for each operation that these lines name.
    fn route_lines<'a>(&self, lines: impl Iterator<Item = &'a String>) -> Vec<String> {
        let differences = lines.filter(|line| is_difference(line));
        let named: BTreeSet<_> = differences
            .filter_map(|line| Scoped::parse(line))
            .flat_map(|line| line.operations)
            .collect();
        let mut route_lines = Vec::new();
        for (name, route) in &self.routes {
            if named.contains(name.as_str()) {
                route_lines.push(format!("{ROUTE_PREFIX}{name} = {route}"));
            }
        }
        route_lines
    }
}

fn is_difference(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('#')
}

/// The name and the route on a line that gives them. Any other comment is the user's.
fn route_on(line: &str) -> Option<(&str, &str)> {
    let (name, route) = line.strip_prefix(ROUTE_PREFIX)?.split_once(" = ")?;
    let (_, path) = route.split_once(' ')?;
    (is_name(name) && path.starts_with('/')).then_some((name, route))
}

fn is_name(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_alphanumeric() || "_#".contains(c))
}

/// A difference that holds in some operations only.
struct Scoped<'a> {
    edit: &'a str,
    operations: BTreeSet<&'a str>,
}

impl<'a> Scoped<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (edit, names) = line.rsplit_once(IN)?;
        let operations: BTreeSet<_> = names.split(", ").collect();
        let are_names = operations.iter().all(|name| is_name(name));
        are_names.then_some(Self { edit, operations })
    }

    fn to_line(&self) -> String {
        let names: Vec<_> = self.operations.iter().copied().collect();
        format!("{}{IN}{}", self.edit, names.join(", "))
    }
}

/// Brings the names in a recorded line up to date.
struct Renames<'a> {
    recorded_routes: &'a Routes,
    routes: &'a Routes,
    names_by_route: HashMap<&'a str, &'a str>,
    /// The operations in which each edit holds now.
    current: HashMap<&'a str, Scoped<'a>>,
}

impl<'a> Renames<'a> {
    fn new(recorded_routes: &'a Routes, routes: &'a Routes, current: &'a BTreeSet<String>) -> Self {
        let current = current.iter().filter_map(|line| Scoped::parse(line));
        Self {
            recorded_routes,
            routes,
            names_by_route: routes
                .iter()
                .map(|(name, route)| (route.as_str(), name.as_str()))
                .collect(),
            current: current.map(|line| (line.edit, line)).collect(),
        }
    }

    /// `None` if the line names no operations.
    fn apply(&self, line: &str) -> Option<String> {
        let mut line = Scoped::parse(line)?;
        let is_lost = |name: &&str| {
            !self.recorded_routes.contains_key(*name) && !self.routes.contains_key(*name)
        };
        let (lost, known): (Vec<_>, Vec<_>) = line.operations.iter().copied().partition(is_lost);
        line.operations = known.into_iter().map(|name| self.name_now(name)).collect();

        // With no route for a name, as in a record of 0.2.0, the operation that took its place counts as its rename.
        if let Some(current) = self.current.get(line.edit)
            && current.operations.is_superset(&line.operations)
            && current.operations.len() == line.operations.len() + lost.len()
        {
            return Some(current.to_line());
        }
        line.operations.extend(lost);
        Some(line.to_line())
    }

    fn name_now<'b>(&'b self, name: &'b str) -> &'b str {
        let route = self.recorded_routes.get(name);
        let renamed = route.and_then(|route| self.names_by_route.get(route.as_str()));
        renamed.unwrap_or(&name)
    }
}

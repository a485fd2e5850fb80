//! Finds each operation's counterpart, by its name or by what a server knows it by.

use std::collections::{BTreeSet, HashMap, HashSet};

use percent_encoding::percent_decode_str;

use super::Apis;
use super::pair::{Pair, Pairing};
use crate::ir::{Api, Operation};

/// Of a vendor's operations, only those under our paths count as added.
pub fn pair_operations<'a>(apis: Apis<'a>) -> Pairing<&'a Operation> {
    if !apis.is_revision() {
        return match_vendor_operations(apis.old, apis.new).pairing;
    }
    let mut pairing = Pairing::new(&apis.old.operations, &apis.new.operations);
    pairing.by(|operation| operation.name.clone());
    pairing.by(|operation| (route(operation), fixed_query(&operation.path).to_owned()));
    pairing.by(|operation| route(operation));
    pairing
}

/// How our operations correspond to a vendor's.
pub struct VendorMatch<'a> {
    pairing: Pairing<&'a Operation>,
    /// The method and path of each vendor operation under our paths that could not be lowered.
    pub skipped: Vec<String>,
    pub ties: Vec<Tie<'a>>,
}

/// An operation of ours whose fixed query is equally close to that of several vendor operations.
pub struct Tie<'a> {
    pub operation: &'a Operation,
    /// The method and path of each vendor operation, sorted.
    pub candidates: Vec<String>,
}

/// A vendor operation, whether or not it could be lowered.
struct Candidate<'a> {
    method: &'a str,
    path: &'a str,
    operation: Option<&'a Operation>,
}

/// Pairs each of our operations with the vendor operation on its route that has the closest fixed query.
///
/// A vendor operation is not available to one of ours if another of ours is closer to it. The order of either
/// document has no effect.
pub fn match_vendor_operations<'a>(ours: &'a Api, vendor: &'a Api) -> VendorMatch<'a> {
    let lowered = vendor.operations.iter().map(|operation| Candidate {
        method: &operation.method,
        path: &operation.path,
        operation: Some(operation),
    });
    let skipped = vendor.left_out.iter().map(|skipped| Candidate {
        method: &skipped.method,
        path: &skipped.path,
        operation: None,
    });
    let candidates: Vec<_> = lowered.chain(skipped).collect();

    let mut our_routes: HashMap<_, Vec<_>> = HashMap::new();
    for (index, operation) in ours.operations.iter().enumerate() {
        our_routes.entry(route(operation)).or_default().push(index);
    }
    let our_paths = Paths::of(ours);
    let mut added = Vec::new();
    let mut edges = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let Some(on_route) = our_routes.get(&Route::new(candidate.method, candidate.path)) else {
            added.extend(our_paths.cover(candidate.path).then_some(candidate));
            continue;
        };
        edges.extend(on_route.iter().map(|&operation| Edge {
            distance: measure_query_distance(&ours.operations[operation].path, candidate.path),
            operation,
            candidate: index,
        }));
    }

    let mut result = VendorMatch {
        pairing: Pairing::new([], added.iter().filter_map(|added| added.operation)),
        skipped: Vec::new(),
        ties: Vec::new(),
    };
    let mut relevant = added;
    let mut closest = select_closest(edges);
    for (index, old) in ours.operations.iter().enumerate() {
        let Some(indexes) = closest.remove(&index) else {
            result.pairing.removed.push(old);
            continue;
        };
        if let [only] = indexes[..] {
            let pair = candidates[only].operation.map(|new| Pair { old, new });
            result.pairing.pairs.extend(pair);
            relevant.push(&candidates[only]);
            continue;
        }
        let tied = indexes.iter().map(|&index| &candidates[index]);
        let tied = tied.map(|tied| format!("{} {}", tied.method, tied.path));
        result.ties.push(Tie {
            operation: old,
            candidates: BTreeSet::from_iter(tied).into_iter().collect(),
        });
    }
    relevant.retain(|candidate| candidate.operation.is_none());
    for Candidate { method, path, .. } in relevant {
        let route = format!("{method} {}", without_query(path));
        result.skipped.push(route);
    }
    result
}

/// One of our operations and a [`Candidate`] on the same route, by their indexes.
struct Edge {
    distance: usize,
    operation: usize,
    candidate: usize,
}

/// Maps each operation to its closest candidates, among those that no closer operation has selected.
fn select_closest(mut edges: Vec<Edge>) -> HashMap<usize, Vec<usize>> {
    edges.sort_by_key(|edge| edge.distance);
    let mut closest: HashMap<_, Vec<_>> = HashMap::new();
    let mut selected = HashSet::new();
    for level in edges.chunk_by(|one, other| one.distance == other.distance) {
        let mut available: Vec<_> = level.iter().collect();
        available.retain(|edge| {
            !closest.contains_key(&edge.operation) && !selected.contains(&edge.candidate)
        });
        for edge in available {
            let candidates = closest.entry(edge.operation).or_default();
            candidates.push(edge.candidate);
            selected.insert(edge.candidate);
        }
    }
    closest
}

/// Counts the `name=value` pairs that are in the fixed query of only one of the two paths.
fn measure_query_distance(one: &str, other: &str) -> usize {
    let [one, other] = [one, other].map(|path| {
        let pairs = fixed_query(path).split('&').filter(|pair| !pair.is_empty());
        let decoded = pairs.map(|pair| percent_decode_str(pair).decode_utf8_lossy());
        decoded.collect::<HashSet<_>>()
    });
    one.symmetric_difference(&other).count()
}

/// The verb and the path, with no names in its placeholders.
pub fn route_of(operation: &Operation) -> String {
    let route = format!("{} {}", operation.method, shape(&operation.path));
    match fixed_query(&operation.path) {
        "" => route,
        query => format!("{route}?{query}"),
    }
}

/// Whether the two give the same URLs, whatever their placeholders are called.
pub fn is_same_path(old: &str, new: &str) -> bool {
    shape(old) == shape(new) && fixed_query(old) == fixed_query(new)
}

/// What a server tells operations apart by.
#[derive(PartialEq, Eq, Hash)]
struct Route {
    method: String,
    shape: String,
}

impl Route {
    fn new(method: &str, path: &str) -> Self {
        Self {
            method: method.to_owned(),
            shape: decoded_shape(path),
        }
    }
}

fn route(operation: &Operation) -> Route {
    Route::new(&operation.method, &operation.path)
}

/// The shapes of an API's paths, with no final slash.
struct Paths(HashSet<String>);

impl Paths {
    fn of(api: &Api) -> Self {
        let mut shapes = HashSet::new();
        for operation in &api.operations {
            let shape = decoded_shape(&operation.path);
            shapes.insert(shape.trim_end_matches('/').to_owned());
        }
        Self(shapes)
    }

    /// Whether the path is one of these, or lies under one.
    fn cover(&self, path: &str) -> bool {
        let shape = decoded_shape(path) + "/";
        let mut ends = shape.match_indices('/');
        ends.any(|(end, _)| self.0.contains(&shape[..end]))
    }
}

fn decoded_shape(path: &str) -> String {
    let shape = shape(path);
    percent_decode_str(&shape).decode_utf8_lossy().into_owned()
}

pub fn without_query(path: &str) -> &str {
    path.split_once('?').map_or(path, |(path, _)| path)
}

fn fixed_query(path: &str) -> &str {
    path.split_once('?').map_or("", |(_, query)| query)
}

/// The path without its query and the names of its placeholders.
fn shape(path: &str) -> String {
    let mut shape = String::new();
    let mut in_placeholder = false;
    for character in without_query(path).chars() {
        in_placeholder &= character != '}';
        if !in_placeholder {
            shape.push(character);
        }
        in_placeholder |= character == '{';
    }
    shape
}

/// Which of the path's placeholders has this name, from 1.
pub fn placeholder_position(path: &str, name: &str) -> Option<usize> {
    let start = path.find(&format!("{{{name}}}"))?;
    Some(path[..=start].matches('{').count())
}

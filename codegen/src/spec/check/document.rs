//! The checked document, and the way from its typed parts to their places in the text.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use openapiv3::{
    Components, OpenAPI, Operation, Parameter, PathItem, ReferenceOr, RequestBody, Response,
    Schema, SecurityScheme, StatusCode,
};

use super::position::{Extension, Located, Position};
use super::{References, Selection, ownership, typed};
use crate::diagnostic::{Fault, OwnerId};
use crate::ir::StatusRange;
use crate::spec::load::tree::Node;

/// An OpenAPI 3.0 document without its faulty and unselected parts.
pub struct Document<'a> {
    pub openapi: OpenAPI,
    /// The tree has the positions and the schemas.
    pub root: &'a Node,
    pub references: &'a References<'a>,
    pub selection: &'a Selection<'a>,
    operations: HashMap<OwnerId, Operation>,
    operation_owners: HashMap<(&'a str, String), OwnerId>,
}

/// A part that may be written as a reference.
pub struct Listed<'a, T> {
    /// Where it is listed, which for a reference is not where it is defined.
    pub position: Position<'a>,
    pub reference: Option<&'a str>,
    /// `None` if it has a fault, which is already reported.
    pub part: Option<Located<'a, T>>,
}

/// An operation, with all that it takes from its path.
pub struct Route<'a> {
    pub owner: OwnerId,
    /// In lower case if OpenAPI has a key for it, and else as it is sent.
    pub verb: &'a str,
    pub path: &'a str,
    /// The path's entry under `paths`, which may be a reference.
    pub path_entry: Position<'a>,
    pub path_item: Located<'a, PathItem>,
    pub operation: Located<'a, Operation>,
}

impl<'a> Route<'a> {
    pub fn extension(&self, key: &str) -> Extension<'a> {
        let Located { item, position } = self.operation;
        Extension::of(&item.extensions, key, position)
    }
}

/// An operation's responses, most specific status first.
pub struct Responses<'a> {
    pub listed: Vec<(StatusRange, Listed<'a, Response>)>,
    /// Whether one is missing because its status has a fault.
    pub incomplete: bool,
}

impl<'a> Document<'a> {
    pub fn new(
        root: &'a Node,
        references: &'a References<'a>,
        selection: &'a Selection<'a>,
    ) -> Result<Self, Box<Fault>> {
        let operation_owners = selection.kept_operations();
        let typed = typed::convert(root, references, &operation_owners)?;
        Ok(Self {
            openapi: typed.openapi,
            operations: typed.operations,
            root,
            references,
            selection,
            operation_owners,
        })
    }

    /// Whether multipart bodies follow OpenAPI 3.1, where a part can have a `style`, and one with no type is a file.
    pub fn has_3_1_parts(&self) -> bool {
        let version = self.root.text("openapi").unwrap_or_default();
        !version.trim().starts_with("3.0")
    }

    pub fn position(&self) -> Position<'a> {
        Position::of(self.root)
    }

    pub fn extension(&'a self, key: &str) -> Extension<'a> {
        Extension::of(&self.openapi.extensions, key, self.position())
    }

    /// The operations, in the order of the text.
    pub fn routes(&'a self) -> Vec<Route<'a>> {
        let mut routes = Vec::new();
        for (path, item) in self.openapi.paths.iter() {
            let path_entry = self.root.at("paths").at(path);
            let (Some(item), Some(node)) = (item.as_item(), self.references.resolve(path_entry))
            else {
                continue;
            };
            let position = Position::of(node);
            for (verb, written) in ownership::operations(node) {
                let owner = self
                    .operation_owners
                    .get(&(path.as_str(), verb.to_lowercase()));
                let found = owner.and_then(|owner| self.operations.get_key_value(owner));
                let Some((owner, operation)) = found.filter(|_| !written.is_faulty()) else {
                    continue;
                };
                routes.push(Route {
                    owner: *owner,
                    verb,
                    path,
                    path_entry: Position::of(path_entry),
                    path_item: Located { item, position },
                    operation: Located {
                        item: operation,
                        position: Position::of(written),
                    },
                });
            }
        }
        routes
    }

    /// The parameters of the path, and those of the operation.
    pub fn parameters(&'a self, route: &Route<'a>) -> [Vec<Listed<'a, Parameter>>; 2] {
        let levels = [
            (&route.path_item.item.parameters, route.path_item.position),
            (&route.operation.item.parameters, route.operation.position),
        ];
        levels.map(|(parameters, holder)| {
            let mut listed = Vec::new();
            for (index, parameter) in parameters.iter().enumerate() {
                let position = holder.at("parameters").item(index);
                listed.push(self.locate(parameter, position, |all| &all.parameters));
            }
            listed
        })
    }

    pub fn request_body(&'a self, route: &Route<'a>) -> Option<Listed<'a, RequestBody>> {
        let body = route.operation.item.request_body.as_ref()?;
        let position = route.operation.position.at("requestBody");
        Some(self.locate(body, position, |all| &all.request_bodies))
    }

    pub fn responses(&'a self, route: &Route<'a>) -> Responses<'a> {
        let typed = &route.operation.item.responses;
        let mut entries = Vec::new();
        for (status, response) in &typed.responses {
            match *status {
                StatusCode::Code(code) => entries.push((StatusRange::Code(code), response)),
                StatusCode::Range(digit) => entries.push((StatusRange::Class(digit), response)),
            }
        }
        if let Some(response) = &typed.default {
            entries.push((StatusRange::Default, response));
        }
        entries.sort_by_key(|(statuses, _)| *statuses);

        let written = route.operation.position.at("responses").node().map();
        let mut listed = Vec::new();
        for (statuses, response) in entries {
            let status = statuses.to_string();
            let mut nodes = written.iter();
            if let Some((_, node)) = nodes.find(|(key, _)| key.eq_ignore_ascii_case(&status)) {
                let response = self.locate(response, Position::of(node), |all| &all.responses);
                listed.push((statuses, response));
            }
        }
        Responses {
            incomplete: listed.len() != written.len(),
            listed,
        }
    }

    /// Every declared scheme, by its key.
    pub fn security_schemes(&'a self) -> IndexMap<&'a str, Listed<'a, SecurityScheme>> {
        let section = self.position().at("components").at("securitySchemes");
        let mut schemes = IndexMap::new();
        if let Some(components) = &self.openapi.components {
            for (key, scheme) in &components.security_schemes {
                let listed = self.locate(scheme, section.at(key), |all| &all.security_schemes);
                schemes.insert(key.as_str(), listed);
            }
        }
        schemes
    }

    /// The keys that some `security` list names, even that of an operation which is not selected.
    pub fn required_schemes(&self) -> HashSet<&'a str> {
        let mut holders = vec![self.root];
        for (_, path) in self.root.entries("paths") {
            let path = self.references.resolve(path).unwrap_or(path);
            holders.extend(
                ownership::operations(path)
                    .into_iter()
                    .map(|(_, node)| node),
            );
        }
        let mut keys = HashSet::new();
        for requirement in holders.iter().flat_map(|holder| holder.items("security")) {
            keys.extend(requirement.map().keys().map(String::as_str));
        }
        keys
    }

    /// The document holds each schema as a JSON pointer into the tree.
    pub fn schema(&self, schema: &ReferenceOr<Schema>) -> Option<&'a Node> {
        match schema {
            ReferenceOr::Reference { reference } => self.root.lookup(reference),
            ReferenceOr::Item(_) => None,
        }
    }

    fn locate<T>(
        &'a self,
        part: &'a ReferenceOr<T>,
        position: Position<'a>,
        section: fn(&Components) -> &IndexMap<String, ReferenceOr<T>>,
    ) -> Listed<'a, T> {
        let (item, reference) = match part {
            ReferenceOr::Item(item) => (Some(item), None),
            ReferenceOr::Reference { reference } => {
                let components = self.openapi.components.as_ref();
                let target = components.and_then(|all| section(all).get(reference)?.as_item());
                (target, Some(reference.as_str()))
            }
        };
        let node = self.references.resolve(position.node());
        Listed {
            position,
            reference,
            part: item.zip(node).map(|(item, node)| Located {
                item,
                position: Position::of(node),
            }),
        }
    }
}

//! Swagger's bodies and responses, which take their media types from `consumes` and `produces`.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::parameters;
use super::settings::{self, Host};
use crate::diagnostic::Fault;
use crate::spec::check::grammar::VERBS;
use crate::spec::inline;
use crate::spec::load::budget::Budget;
use crate::spec::load::tree::{Node, Value, pointer_steps, pointer_to};
use crate::spec::walk::Outcome;

const JSON: &str = "application/json";
/// How far down a schema in a response of an operation is.
const SCHEMA_DEPTH: usize = 8;

#[derive(Clone, Default)]
pub struct MediaTypes {
    consumes: Vec<Node>,
    produces: Vec<Node>,
}

impl MediaTypes {
    pub fn take(holder: &mut Node, defaults: &Self) -> Self {
        let mut take = |key: &str, default: &[Node]| match holder.remove(key) {
            Some(mut list) if !list.is_map() => {
                holder.faults.append(&mut list.faults);
                settings::texts(&list).cloned().collect()
            }
            Some(other) => {
                let problem = format!("`{key}` needs a list here");
                holder
                    .faults
                    .push(Fault::new(other.span, problem, "list the media types"));
                Vec::new()
            }
            None => default.to_vec(),
        };
        Self {
            consumes: take("consumes", &defaults.consumes),
            produces: take("produces", &defaults.produces),
        }
    }
}

/// A parameter that goes in the body, as the whole of it or as a field.
#[derive(Clone)]
struct BodyPart {
    node: Node,
    /// Where it was written.
    pointer: String,
    /// Its key under the document's `parameters`, if it came from there.
    shared_as: Option<String>,
}

pub struct Converter<'a> {
    pub defaults: MediaTypes,
    pub host: Option<Host>,
    /// What each reference to a parameter or a response leads to.
    pub targets: HashMap<String, Node>,
    /// The new pointer of each schema that has moved, by its old one.
    pub moves: HashMap<String, String>,
    pub copies: &'a mut Budget,
}

impl Converter<'_> {
    /// Rewrites the document's own parameters and responses, and gives those that are request bodies.
    pub fn shared_parts(&mut self, root: &mut Node) -> Result<Node, Box<Fault>> {
        let defaults = self.defaults.clone();
        let mut bodies = root.derive_map([]);
        if let Some(shared) = root.get_mut("parameters").and_then(Node::map_mut) {
            for (name, mut parameter) in std::mem::take(shared) {
                self.write_out_if_in_body(&mut parameter)?;
                match parameter.text("in") {
                    Some("body") => {
                        let from = pointer_to("#/parameters", &name);
                        let to = pointer_to("#/components/requestBodies", &name);
                        self.body(&mut parameter, &defaults.consumes, &from, &to)?;
                        bodies.insert(&name, parameter);
                    }
                    // Each operation that has it gets a copy.
                    Some("formData") => {}
                    _ => {
                        parameters::rewrite(&mut parameter);
                        shared.insert(name, parameter);
                    }
                }
            }
        }
        for (name, response) in entries_under(root, "responses") {
            let from = pointer_to("#/responses", name);
            let to = pointer_to("#/components/responses", name);
            self.add_content(response, &defaults.produces, &from, &to)?;
        }
        Ok(bodies)
    }

    pub fn paths(&mut self, root: &mut Node) -> Outcome {
        for (path, item) in entries_under(root, "paths") {
            let pointer = pointer_to("#/paths", path);
            let inherited = self.take_body_parts(item, &pointer)?;
            for (verb, operation) in item.map_mut().into_iter().flatten() {
                if VERBS.contains(&verb.as_str()) {
                    self.operation(operation, &inherited, &pointer_to(&pointer, verb))?;
                }
            }
        }
        Ok(())
    }

    fn operation(
        &mut self,
        operation: &mut Node,
        inherited: &[BodyPart],
        pointer: &str,
    ) -> Outcome {
        super::refuse_misspelt(operation, &["schemes", "consumes", "produces"]);
        let states_produces = operation.has("produces");
        let types = MediaTypes::take(operation, &self.defaults);
        if let (Some(schemes), Some(host)) = (operation.remove("schemes"), &self.host)
            && let Some(servers) = host.own_servers(&schemes)
        {
            operation.insert("servers", servers);
        }

        let own = self.take_body_parts(operation, pointer)?;
        let parts = self.merge_parts(inherited, own, operation)?;
        if let Some(body) = self.request_body(parts, &types.consumes, pointer)? {
            operation.insert("requestBody", body);
        }

        let has_success = operation
            .entries("responses")
            .any(|(status, _)| status.starts_with('2'));
        for (status, response) in entries_under(operation, "responses") {
            let pointer = pointer_to(&format!("{pointer}/responses"), status);
            let mut produces = types.produces.clone();
            let has_json = produces.iter().any(|listed| listed.text.contains("json"));
            // `produces` tells of a success. The failures of a download are still JSON.
            let is_failure = status.starts_with(['4', '5']) || status == "default" && has_success;
            if is_failure && !has_json && !produces.is_empty() {
                produces.push(response.derive_text(JSON));
            }
            // An operation that names a media type such as `application/zip` has something to give.
            let has_content =
                status == "200" && states_produces && !has_json && !produces.is_empty();
            self.response(response, &produces, has_content, &pointer)?;
        }
        Ok(())
    }

    fn response(
        &mut self,
        response: &mut Node,
        produces: &[Node],
        has_content: bool,
        pointer: &str,
    ) -> Outcome {
        if let Some(reference) = response
            .get("$ref")
            .filter(|node| node.text.starts_with("#/definitions/"))
        {
            let problem = "this needs one of the `responses`, but refers to the `definitions`";
            let mut fault = Fault::new(reference.span, problem, "put the reference under `schema`");
            fault.slip("references to the wrong section");
            let schema = response.derive_map([("$ref", reference.clone())]);
            inline::replace(response, response.derive_map([("schema", schema)]));
            response.faults.push(fault);
        }
        if let Some(target) = self.target(response) {
            let is_as_shared = !target.has("schema") || is_same(produces, &self.defaults.produces);
            if is_as_shared && !has_content && shared_name(response, "responses").is_some() {
                return Ok(());
            }
            self.write_out(response)?;
        }
        if has_content
            && !["schema", "content", "$ref"]
                .iter()
                .any(|key| response.has(key))
        {
            response.insert("schema", response.derive_map([]));
        }
        self.add_content(response, produces, pointer, pointer)
    }

    /// Rewrites the other parameters of `holder` where they are.
    fn take_body_parts(
        &mut self,
        holder: &mut Node,
        pointer: &str,
    ) -> Result<Vec<BodyPart>, Box<Fault>> {
        let mut parts = Vec::new();
        let Some(Value::List(listed)) = holder.get_mut("parameters").map(|list| &mut list.value)
        else {
            return Ok(parts);
        };
        for (index, mut node) in std::mem::take(listed).into_iter().enumerate() {
            let pointer = format!("{pointer}/parameters/{index}");
            let shared_as = shared_name(&node, "parameters");
            if shared_as.is_none() {
                self.write_out(&mut node)?;
            }
            self.write_out_if_in_body(&mut node)?;
            if is_in_body(&node) {
                parts.push(BodyPart {
                    node,
                    pointer,
                    shared_as,
                });
            } else {
                parameters::rewrite(&mut node);
                listed.push(node);
            }
        }
        Ok(parts)
    }

    /// An operation's part replaces the path's of the same name, and any body replaces a body.
    fn merge_parts(
        &mut self,
        inherited: &[BodyPart],
        own: Vec<BodyPart>,
        operation: &mut Node,
    ) -> Result<Vec<BodyPart>, Box<Fault>> {
        let field_name = |part: &BodyPart| {
            let is_field = part.node.text("in") == Some("formData");
            is_field.then(|| part.node.at("name").text.clone())
        };
        let mut parts = IndexMap::new();
        for part in inherited {
            self.copies.spend(&part.node, operation.span)?;
            parts.insert(field_name(part), (part.clone(), None));
        }
        for part in own {
            let span = part.node.span;
            if let Some((_, Some(first))) = parts.insert(field_name(&part), (part, Some(span))) {
                let help = "keep one body, or one field of each name";
                let mut fault = Fault::new(span, "this parameter is listed twice", help);
                fault.note(first, "it is first listed here");
                operation.faults.push(fault);
            }
        }
        if let Some((body, _)) = parts.get(&None).filter(|_| parts.len() > 1) {
            let problem = "an operation cannot have both a body and form fields";
            operation
                .faults
                .push(Fault::new(body.node.span, problem, "keep one of them"));
        }
        Ok(parts.into_values().map(|(part, _)| part).collect())
    }

    fn request_body(
        &mut self,
        mut parts: Vec<BodyPart>,
        consumes: &[Node],
        operation: &str,
    ) -> Result<Option<Node>, Box<Fault>> {
        if let Some(at) = parts
            .iter()
            .position(|part| part.node.text("in") == Some("body"))
        {
            let mut body = parts.swap_remove(at);
            if let Some(name) = body
                .shared_as
                .filter(|_| is_same(consumes, &self.defaults.consumes))
            {
                let reference = body
                    .node
                    .derive_text(pointer_to("#/components/requestBodies", &name));
                return Ok(Some(body.node.derive_map([("$ref", reference)])));
            }
            self.body(
                &mut body.node,
                consumes,
                &body.pointer,
                &format!("{operation}/requestBody"),
            )?;
            return Ok(Some(body.node));
        }
        let fields: Vec<_> = parts.into_iter().map(|part| part.node).collect();
        Ok((!fields.is_empty()).then(|| parameters::form_body(fields, consumes)))
    }

    fn body(&mut self, parameter: &mut Node, consumes: &[Node], from: &str, to: &str) -> Outcome {
        parameter.remove("name");
        parameter.remove("in");
        if !parameter.has("schema") {
            let help = "add `schema: {type: object}` or the like";
            parameter
                .faults
                .push(Fault::new(parameter.span, "a body needs a `schema`", help));
            parameter.insert("schema", parameter.derive_map([]));
        }
        self.add_content(parameter, consumes, from, to)
    }

    /// Puts the `schema` of a body or a response, which moves between two pointers, under each media type.
    fn add_content(
        &mut self,
        holder: &mut Node,
        media_types: &[Node],
        from: &str,
        to: &str,
    ) -> Outcome {
        holder.remove("examples");
        let Some(schema) = holder.remove("schema") else {
            return Ok(());
        };
        let is_file = parameters::is_file(&schema) && !schema.has("items");
        let usual = [schema.derive_text(if is_file {
            "application/octet-stream"
        } else {
            JSON
        })];
        let media_types = if media_types.is_empty() {
            &usual
        } else {
            media_types
        };

        let mut content = schema.derive_map([]);
        for media_type in media_types {
            let copy = self.copies.copy(&schema, SCHEMA_DEPTH, schema.span)?;
            content.insert(&media_type.text, schema.derive_map([("schema", copy)]));
        }
        holder.insert("content", content);
        let to = pointer_to(&format!("{to}/content"), &media_types[0].text);
        self.moves
            .insert(format!("{from}/schema"), format!("{to}/schema"));
        Ok(())
    }

    fn target(&self, node: &Node) -> Option<&Node> {
        self.targets.get(node.text("$ref")?)
    }

    fn write_out_if_in_body(&mut self, parameter: &mut Node) -> Outcome {
        if self.target(parameter).is_some_and(is_in_body) {
            self.write_out(parameter)?;
        }
        Ok(())
    }

    /// Swagger ignores whatever stands beside a `$ref`.
    fn write_out(&mut self, node: &mut Node) -> Outcome {
        if let Some(target) = node.text("$ref").and_then(|text| self.targets.get(text)) {
            let key_span = node.key_span;
            *node = self.copies.copy(target, 0, node.span)?;
            node.key_span = key_span;
        }
        Ok(())
    }
}

fn entries_under<'n>(
    holder: &'n mut Node,
    key: &str,
) -> impl Iterator<Item = (&'n String, &'n mut Node)> + use<'n> {
    holder
        .get_mut(key)
        .and_then(Node::map_mut)
        .into_iter()
        .flatten()
}

fn is_in_body(parameter: &Node) -> bool {
    matches!(parameter.text("in"), Some("body" | "formData"))
}

fn is_same(one: &[Node], other: &[Node]) -> bool {
    let texts = one.iter().map(|node| &node.text);
    texts.eq(other.iter().map(|node| &node.text))
}

/// The entry of one of the document's sections that `node` refers to.
fn shared_name(node: &Node, section: &str) -> Option<String> {
    let [first, name] = pointer_steps(node.text("$ref")?)?.try_into().ok()?;
    (first == section).then_some(name)
}

//! Writes the sound, selected parts of the tree in the form that openapiv3 reads.

use std::collections::HashMap;

use openapiv3::{OpenAPI, Operation, SecurityScheme};
use serde::de::DeserializeOwned;
use serde_yaml::{Mapping, Value};

use super::grammar::{self, Object, Shape};
use super::ownership;
use super::references::References;
use super::rules;
use crate::diagnostic::{Fault, OwnerId};
use crate::spec::load::tree::{Node, pointer_to};

/// Only a path that is a reference is copied more than once.
const MAX_TEXT_BYTES: usize = 64 << 20;

/// Keys that openapiv3 has no field for. It keeps them among the extensions, with `x-` before their names.
static NEWER_KEYS: &[(&Object, &str)] = &[
    (&grammar::INFO, "summary"),
    (&grammar::MEDIA_TYPE, "itemSchema"),
];

/// The operations stand apart from their paths, since openapiv3's paths know only eight verbs.
pub struct Typed {
    pub openapi: OpenAPI,
    pub operations: HashMap<OwnerId, Operation>,
}

pub fn convert<'a>(
    root: &'a Node,
    references: &References<'a>,
    kept: &HashMap<(&'a str, String), OwnerId>,
) -> Result<Typed, Box<Fault>> {
    let mut writer = Writer {
        root,
        references,
        components: Mapping::new(),
        text_bytes: 0,
    };
    let mut paths = Mapping::new();
    let mut operations = HashMap::new();
    for (path, written) in root.entries("paths") {
        let Some(item) = references.resolve(written) else {
            continue;
        };
        let pointer = writer.pointer_of(written, pointer_to("#/paths", path));
        for (verb, node) in ownership::operations(item) {
            let pointer = match verb {
                _ if grammar::VERBS.contains(&verb) => pointer_to(&pointer, verb),
                _ => pointer_to(&format!("{pointer}/additionalOperations"), verb),
            };
            if let Some(owner) = kept.get(&(path, verb.to_lowercase()))
                && let Some(value) =
                    writer.value(node, Shape::Object(&grammar::OPERATION), &pointer)
            {
                operations.insert(*owner, read(value, node)?);
            }
        }
        let is_wanted = |key: &str| !grammar::VERBS.contains(&key) && key != "additionalOperations";
        paths.insert(
            path.into(),
            writer.keys(item, &grammar::PATH, &pointer, &is_wanted),
        );
        if writer.text_bytes > MAX_TEXT_BYTES {
            let problem = "the paths, with their references expanded, are past the limit of 64 MiB";
            return Err(Fault::limit(written.key_span, problem, "shorten what they share").into());
        }
    }

    let is_wanted = |key: &str| matches!(key, "servers" | "security") || key.starts_with("x-");
    let mut document = writer.keys(root, &grammar::DOCUMENT, "#", &is_wanted);
    document["openapi"] = "3.0.3".into();
    document["info"] = writer.keys(root.at("info"), &grammar::INFO, "#/info", &|_| true);
    document["paths"] = paths.into();
    let schemes = writer.security_schemes(root);
    document["components"] = writer.components.into();
    document["components"]["securitySchemes"] = schemes.into();
    Ok(Typed {
        openapi: read(document, root)?,
        operations,
    })
}

fn read<T: DeserializeOwned>(value: Value, written: &Node) -> Result<T, Box<Fault>> {
    serde_yaml::from_value(value).map_err(|error| {
        let problem = format!("the generator failed: openapiv3 refused the checked spec: {error}");
        Fault::new(
            written.span,
            problem,
            "this is a bug; please report it with the spec",
        )
        .into()
    })
}

struct Writer<'r, 'a> {
    root: &'a Node,
    references: &'r References<'a>,
    /// What references lead to, by section. The key is the whole reference, which may point anywhere.
    components: Mapping,
    text_bytes: usize,
}

impl<'a> Writer<'_, 'a> {
    /// `None` for what is faulty, or has no bearing on the client.
    fn value(&mut self, node: &'a Node, shape: Shape, pointer: &str) -> Option<Value> {
        match shape {
            // A schema stays in the tree, since openapiv3's type has no room for much of 3.1.
            Shape::Schema => Some(reference(pointer)),
            Shape::OrRef(object) => Some(self.reference_or(node, object, pointer)),
            // A reference to nothing stands for the parameters that could not be read.
            Shape::List(Shape::OrRef(_)) if node.is_faulty() => Some(vec![reference("")].into()),
            _ if node.is_faulty() => None,
            Shape::Text | Shape::Choice(_) => {
                self.text_bytes += node.text.len();
                Some(node.text.as_str().into())
            }
            Shape::Flag => Some(node.to_json().as_bool()?.into()),
            Shape::List(item) => {
                let mut items = Vec::new();
                for (index, node) in node.list().iter().enumerate() {
                    if let Some(item) = self.value(node, *item, &format!("{pointer}/{index}")) {
                        items.push(item);
                    }
                }
                Some(items.into())
            }
            Shape::Map(entry) | Shape::Extensible(entry) => {
                let mut entries = Mapping::new();
                for (key, node) in node.map() {
                    // Paths are written apart, so only responses are extensible here.
                    if matches!(shape, Shape::Extensible(_)) && !rules::is_status(key) {
                        continue;
                    }
                    if let Some(entry) = self.value(node, *entry, &pointer_to(pointer, key)) {
                        entries.insert(key.as_str().into(), entry);
                    }
                }
                Some(entries.into())
            }
            Shape::Object(object) => self.object(node, object, pointer),
            Shape::Any | Shape::Name | Shape::Number | Shape::Count | Shape::SchemaOrFlag => None,
        }
    }

    fn object(&mut self, node: &'a Node, object: &Object, pointer: &str) -> Option<Value> {
        if object.required.iter().any(|key| node.sound(key).is_none()) {
            return None;
        }
        Some(self.keys(node, object, pointer, &|_| true))
    }

    fn keys(
        &mut self,
        node: &'a Node,
        object: &Object,
        pointer: &str,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Value {
        let mut written = defaults(node, object);
        for (name, child) in node.map() {
            let Some(key) = object.key(name).filter(|_| is_wanted(name)) else {
                continue;
            };
            let value = match name.as_str() {
                _ if name.starts_with("x-") => Some(extension(child, key.shape)),
                "example" => child.as_text().map(Value::from),
                "headers" => Some(self.headers(child)),
                "flows" => Some(flows(child)),
                _ => self.value(child, key.shape, &pointer_to(pointer, name)),
            };
            let is_newer = NEWER_KEYS
                .iter()
                .any(|(holder, newer)| holder.is(object) && newer == name);
            let prefix = if is_newer { "x-" } else { "" };
            if let Some(value) = value {
                written.insert(format!("{prefix}{name}").into(), value);
            }
        }
        written.into()
    }

    /// The grammar does not look at headers, so only what plainly has the right shape is taken.
    fn headers(&self, node: &'a Node) -> Value {
        let mut headers = Mapping::new();
        for (name, written) in node.map() {
            let target = written.text("$ref").and_then(|at| self.root.lookup(at));
            let node = target.unwrap_or(written);
            let mut header = Mapping::new();
            header.insert("schema".into(), reference(""));
            header.insert("required".into(), node.is_set("required").into());
            if let Some(description) = node.text("description") {
                header.insert("description".into(), description.into());
            }
            headers.insert(name.as_str().into(), header.into());
        }
        headers.into()
    }

    /// A faulty part becomes a reference to nothing, so that lists keep the positions of the tree.
    fn reference_or(&mut self, node: &'a Node, object: &Object, pointer: &str) -> Value {
        let Some(target) = self.references.resolve(node) else {
            return reference("");
        };
        let Some(key) = node.text("$ref") else {
            return self
                .object(node, object, pointer)
                .unwrap_or_else(|| reference(""));
        };
        let section = if object.is(&grammar::PARAMETER) {
            "parameters"
        } else if object.is(&grammar::REQUEST_BODY) {
            "requestBodies"
        } else {
            "responses"
        };
        let is_written = self
            .components
            .get(section)
            .is_some_and(|written| written.get(key).is_some());
        if !is_written
            && let Some(value) =
                self.object(target, object, &self.pointer_of(node, pointer.to_owned()))
        {
            self.components.entry(section.into()).or_insert(Value::Null)[key] = value;
        }
        reference(key)
    }

    /// Where the chain of references from `node`, which is at `pointer`, ends.
    fn pointer_of(&self, mut node: &'a Node, mut pointer: String) -> String {
        while let Some(target) = self.references.target(node) {
            pointer.clone_from(&node.at("$ref").text);
            node = target;
        }
        pointer
    }

    /// One that openapiv3 cannot read becomes a reference to nothing. It is a fault only if an operation needs it.
    fn security_schemes(&mut self, root: &'a Node) -> Mapping {
        let mut schemes = Mapping::new();
        for (name, written) in root.at("components").entries("securitySchemes") {
            let scheme = self.security_scheme(written);
            schemes.insert(name.into(), scheme.unwrap_or_else(|| reference("")));
        }
        schemes
    }

    fn security_scheme(&mut self, written: &'a Node) -> Option<Value> {
        let node = self.references.resolve(written)?;
        let mut scheme = self.object(node, &grammar::SECURITY_SCHEME, "")?;
        // openapiv3 lacks this type of 3.1.
        if scheme["type"] == "mutualTLS" {
            scheme["type"] = "http".into();
            scheme["scheme"] = "mutualTLS".into();
        }
        serde_yaml::from_value::<SecurityScheme>(scheme.clone()).ok()?;
        Some(scheme)
    }
}

/// The grammar does not look at OAuth flows, and a client can go through only this one by itself.
fn flows(node: &Node) -> Value {
    let written = node.at("clientCredentials");
    let mut flows = Mapping::new();
    if let Some(url) = written.text("tokenUrl") {
        let names = written.at("scopes").map().keys();
        let scopes: Mapping = names
            .map(|name| (name.as_str().into(), "".into()))
            .collect();
        let mut flow = Mapping::new();
        flow.insert("tokenUrl".into(), url.into());
        flow.insert("scopes".into(), scopes.into());
        flows.insert("clientCredentials".into(), flow.into());
    }
    flows.into()
}

/// The value of an `x-rust-` key. A faulty part is null, so that lists keep the positions of the tree.
fn extension(node: &Node, shape: Shape) -> Value {
    let mut entries = Mapping::new();
    match shape {
        _ if node.is_faulty() => return Value::Null,
        Shape::Text | Shape::Name | Shape::Choice(_) => return node.text.as_str().into(),
        Shape::List(item) => {
            return node
                .list()
                .iter()
                .map(|node| extension(node, *item))
                .collect();
        }
        Shape::Map(entry) => {
            for (key, node) in node.map() {
                entries.insert(key.as_str().into(), extension(node, *entry));
            }
        }
        Shape::Object(object) => {
            for key in object.keys {
                if let Some(node) = node.get(key.name) {
                    entries.insert(key.name.into(), extension(node, key.shape));
                }
            }
        }
        _ => return serde_yaml::to_value(node.to_json()).unwrap_or_default(),
    }
    entries.into()
}

fn reference(pointer: &str) -> Value {
    Mapping::from_iter([("$ref".into(), pointer.into())]).into()
}

/// Keys that openapiv3 needs and a client does not, and one default that it has wrong.
fn defaults(node: &Node, object: &Object) -> Mapping {
    let mut defaults = Mapping::new();
    if object.is(&grammar::INFO) {
        defaults.insert("title".into(), "".into());
        defaults.insert("version".into(), "".into());
    } else if object.is(&grammar::OPERATION) {
        defaults.insert("responses".into(), Mapping::new().into());
    } else if object.is(&grammar::RESPONSE) {
        defaults.insert("description".into(), "".into());
    } else if object.is(&grammar::SECURITY_SCHEME) {
        defaults.insert("flows".into(), Mapping::new().into());
        defaults.insert("openIdConnectUrl".into(), "".into());
    } else if object.is(&grammar::ENCODING) {
        let is_form = matches!(node.text("style"), None | Some("form"));
        defaults.insert("explode".into(), is_form.into());
        // With this, `style` alone says whether the field is written as a parameter would be.
        if node.has("explode") {
            defaults.insert("style".into(), "form".into());
        }
    }
    defaults
}

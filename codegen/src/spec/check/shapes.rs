//! Walks the tree along the grammar, and reports each key and value that does not fit.

use super::grammar::{self, Key, Object, Shape};
use super::own_code::OwnCode;
use super::unknown::Keys;
use super::{rules, unknown, upgrade};
use crate::diagnostic::{Faults, OwnerId, Severity, Span, closest};
use crate::ir::Number;
use crate::spec::load::tree::{Map, Node, Value};
use crate::text::names;

const PROSE: [&str; 3] = ["description", "summary", "title"];

pub struct Checker {
    pub faults: Faults,
    /// A lenient run goes on with what is written, so it must not act on a guess.
    pub lenient: bool,
    pub is_3_0: bool,
    pub own_code: OwnCode,
}

/// Where a value stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    /// The key that it is under.
    label: &'a str,
    /// Whether the client stays right if the value is passed over.
    can_be_ignored: bool,
    keys: Keys,
}

impl Checker {
    pub fn document(&mut self, root: &mut Node) {
        let site = Site {
            label: "",
            can_be_ignored: false,
            keys: Keys::Standard,
        };
        self.value(root, site, Shape::Object(&grammar::DOCUMENT));
    }

    fn value(&mut self, node: &mut Node, site: Site<'_>, shape: Shape) {
        for fault in std::mem::take(&mut node.faults) {
            self.faults.push(fault);
        }
        if node.is_faulty() || self.unfollowed_reference(node, shape) {
            return;
        }
        unquote(node, shape);
        if matches!(shape, Shape::Text) && !PROSE.contains(&site.label) || site.label == "enum" {
            self.pasted(&node.text, node.span, site);
        }
        if !fits(node, shape) {
            self.misfit(node, site, shape);
            return;
        }
        match shape {
            Shape::Any => self.unread(node),
            Shape::Choice(choices) => self.choice(node, site, choices),
            Shape::List(item) => {
                for node in node.children_mut() {
                    self.value(node, site, *item);
                }
            }
            Shape::Map(entry) => self.entries(node, site, *entry),
            Shape::Extensible(entry) => {
                if let Value::Map(map) = &mut node.value {
                    map.retain(|key, _| !key.starts_with("x-"));
                }
                self.entries(node, site, *entry);
            }
            Shape::OrRef(object) if node.has("$ref") => {
                self.object(node, &grammar::REFERENCE, site.keys);
                node.role = Some(object.name);
            }
            Shape::OrRef(_) if node.has("ref") => {
                let span = node.at("ref").key_span;
                self.faults
                    .add(span, "unknown keyword `ref`", "did you mean `$ref`?");
                node.value = Value::Faulty;
            }
            Shape::Object(object) | Shape::OrRef(object) => self.object(node, object, site.keys),
            Shape::SchemaOrFlag if matches!(node.value, Value::Flag(_)) => {}
            Shape::Schema | Shape::SchemaOrFlag => {
                upgrade::upgrade_schema(node);
                self.object(node, &grammar::SCHEMA, site.keys);
            }
            Shape::Text | Shape::Name | Shape::Flag | Shape::Number | Shape::Count => {}
        }
    }

    /// Reports a `$ref` that should have been replaced by now, and gives up what it stands for.
    fn unfollowed_reference(&mut self, node: &mut Node, shape: Shape) -> bool {
        let Some(reference) = node.get_mut("$ref") else {
            return false;
        };
        if matches!(shape, Shape::Any) || reference.as_text().is_none() {
            return false;
        }
        if reference.faults.is_empty() {
            let Shape::Object(object) = shape else {
                return false;
            };
            let problem = format!("this reference cannot stand for {}", object.name);
            self.faults
                .add(reference.span, problem, "write it out here");
        }
        for fault in std::mem::take(&mut reference.faults) {
            self.faults.push(fault);
        }
        node.value = Value::Faulty;
        true
    }

    /// Reports what is wrong with text that has no bearing on the client.
    fn unread(&mut self, node: &mut Node) {
        for fault in std::mem::take(&mut node.faults) {
            self.faults
                .push(fault)
                .slip("faults in text that is not used");
        }
        if let Some(reference) = node.get_mut("$ref").filter(|text| !text.is_from_overlay()) {
            // A call does not need it, as with a header of a response.
            for fault in std::mem::take(&mut reference.faults) {
                self.faults.push(fault).severity = Severity::Hint("references that are not needed");
            }
        }
        for child in node.children_mut() {
            self.unread(child);
        }
    }

    fn entries(&mut self, node: &mut Node, site: Site<'_>, shape: Shape) {
        let Value::Map(map) = &mut node.value else {
            return;
        };
        for (key, entry) in map.iter_mut() {
            self.pasted(key, entry.key_span, site);
            self.value(entry, Site { label: key, ..site }, shape);
        }
    }

    fn choice(&mut self, node: &mut Node, site: Site<'_>, choices: &[&'static str]) {
        if choices.contains(&node.text.as_str()) {
            return;
        }
        let problem = format!("`{}` is not a known value of `{}`", node.text, site.label);
        let known = choices.iter().copied();
        let fault = self
            .faults
            .misspelt(node.span, problem, &node.text, known.clone());
        // Swagger's `type: file` cannot be passed over, since JSON is no way to send a file.
        if site.can_be_ignored
            && !matches!(
                node.text.to_lowercase().as_str(),
                "file" | "binary" | "blob"
            )
        {
            fault.slip("unknown types");
        }
        match closest(&node.text, known) {
            Some(meant) if !self.lenient => node.text = meant.to_owned(),
            _ => node.value = Value::Faulty,
        }
    }

    fn misfit(&mut self, node: &mut Node, site: Site<'_>, shape: Shape) {
        let expected = describe(shape);
        let help = match (site.label, &node.value) {
            ("required", Value::Flag(_)) => {
                "list the property's name under `required` in the object that holds it".into()
            }
            ("$ref", Value::Null) => "quote the reference, since `#` starts a comment".into(),
            (_, Value::Null) => format!("it is empty; give it {expected}, or remove it"),
            (_, Value::Map(_) | Value::List(_)) => "check the indentation and the brackets".into(),
            _ => format!("replace `{}`", node.text),
        };
        let problem = format!("`{}` needs {expected} here", site.label);
        let fault = self.faults.add(node.span, problem, help);
        let empty = match shape {
            // An empty list here would send the operation with no credential.
            _ if site.label == "security" && node.span.owner != OwnerId::DOCUMENT => None,
            Shape::List(_) if node.is_null() => Some(Value::List(Vec::new())),
            Shape::Map(_) | Shape::Extensible(_) if node.is_null() => {
                Some(Value::Map(Box::default()))
            }
            _ => None,
        };
        if site.can_be_ignored || empty.is_some() {
            fault.slip("values of the wrong kind");
        }
        node.value = match empty {
            Some(empty) if self.lenient && !site.can_be_ignored => empty,
            _ => Value::Faulty,
        };
    }

    /// Pasted text brings characters that YAML takes as part of a name, and that would go out on the wire.
    fn pasted(&mut self, text: &str, span: Span, site: Site<'_>) {
        const INVISIBLE: [char; 3] = ['\u{a0}', '\u{200b}', '\u{feff}'];
        let (problem, help) = if text.starts_with(['‘', '“']) && text.ends_with(['’', '”'])
        {
            (
                "these curly quotes would become part of the text",
                "use straight quotes",
            )
        } else if text.starts_with(INVISIBLE) || text.ends_with(INVISIBLE) {
            (
                "this starts or ends with a no-break or zero-width space",
                "retype it",
            )
        } else {
            return;
        };
        let fault = self.faults.add(span, problem, help);
        // Any call with such a name, path or media type would be wrong.
        if !matches!(site.label, "name" | "paths" | "content") || span.owner == OwnerId::DOCUMENT {
            fault.slip("pasted characters");
        }
    }

    fn object(&mut self, node: &mut Node, object: &'static Object, keys: Keys) {
        self.own_code.settle(node, object, &mut self.faults);
        let Value::Map(map) = &mut node.value else {
            return;
        };
        let mut checked = Map::with_capacity(map.len());
        for (name, mut child) in map.drain(..) {
            if matches!(name.as_str(), "description" | "summary") && child.is_null() {
                continue;
            }
            if let Some(key) = object.key(&name) {
                self.value(&mut child, site_of(key, object, keys), key.shape);
                checked.insert(name, child);
                continue;
            }
            self.unread(&mut child);
            if let Some(meant) = unknown::report(&name, &child, object, keys, &mut self.faults)
                && !self.lenient
            {
                // The guess may be wrong, so its value is not held against the author.
                let faults = std::mem::take(&mut self.faults);
                self.value(&mut child, site_of(meant, object, keys), meant.shape);
                self.faults = faults;
                checked.entry(meant.name.to_owned()).or_insert(child);
            }
        }
        for key in object.required {
            if !checked.contains_key(*key) {
                let problem = format!("{} needs `{key}`", object.name);
                self.faults.add(node.span, problem, format!("add `{key}`"));
            }
        }
        **map = checked;
        node.role = Some(object.name);
        rules::check(node, object, self.is_3_0, &mut self.faults);
    }
}

/// Without one of its keywords a schema only admits more, and its type then loses nothing.
fn site_of(key: &'static Key, object: &Object, keys: Keys) -> Site<'static> {
    let narrows = object.is(&grammar::SCHEMA) && key.name != "$ref" && !key.name.starts_with("x-");
    Site {
        label: key.name,
        keys: if key.name.starts_with("x-") {
            Keys::Ours
        } else {
            keys
        },
        can_be_ignored: narrows
            || object.is(&grammar::INFO)
            || PROSE.contains(&key.name)
            || matches!(key.name, "deprecated" | "mapping"),
    }
}

fn fits(node: &Node, shape: Shape) -> bool {
    match (shape, &node.value) {
        (Shape::Any, _) => true,
        (Shape::Text | Shape::Choice(_), _) => node.as_text().is_some(),
        (Shape::Name, Value::Text) => names::is_identifier(&node.text),
        (Shape::Number, Value::Number(number)) => number.as_f64().is_finite(),
        (Shape::Count, Value::Number(Number::Integer(number))) => *number >= 0,
        (Shape::Flag | Shape::Schema | Shape::SchemaOrFlag, Value::Flag(_)) => true,
        (Shape::List(_), Value::List(_)) => true,
        (
            Shape::Map(_) | Shape::Extensible(_) | Shape::Object(_) | Shape::OrRef(_),
            Value::Map(_),
        ) => true,
        (Shape::Schema | Shape::SchemaOrFlag, Value::Map(_)) => true,
        _ => false,
    }
}

fn describe(shape: Shape) -> &'static str {
    match shape {
        Shape::Any | Shape::Text | Shape::Choice(_) => "text",
        Shape::Name => "a name of ASCII letters, digits and underscores",
        Shape::Flag => "`true` or `false`",
        Shape::Number => "a number",
        Shape::Count => "a whole number, 0 or more",
        Shape::List(_) => "a list",
        Shape::Schema | Shape::SchemaOrFlag => "a schema, such as `{type: string}`",
        Shape::Map(_) | Shape::Extensible(_) | Shape::Object(_) | Shape::OrRef(_) => {
            "a map of keys and values"
        }
    }
}

/// `'5'` where only a number will do can mean nothing else.
fn unquote(node: &mut Node, shape: Shape) {
    if !matches!(node.value, Value::Text) {
        return;
    }
    if matches!(shape, Shape::Number | Shape::Count) {
        if let Ok(whole) = node.text.parse() {
            node.value = Value::Number(Number::Integer(whole));
        } else if let Ok(number) = node.text.parse() {
            node.value = Value::Number(Number::from_f64(number));
        }
    } else if matches!(shape, Shape::Flag)
        && let Ok(flag) = node.text.parse()
    {
        node.value = Value::Flag(flag);
    }
}

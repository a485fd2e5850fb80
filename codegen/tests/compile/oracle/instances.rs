//! Seeded random values that are often, but not always, valid for a schema.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::schemas::{KEYS, WORDS};

pub struct Sampler<'a> {
    pub document: &'a Value,
    pub random: Rng,
}

impl Sampler<'_> {
    pub fn sample(&mut self, schema: &Value, depth: usize) -> Value {
        if depth == 0 || self.random.u8(..30) == 0 {
            return self.anything();
        }
        if let Some(reference) = schema["$ref"].as_str() {
            return self.sample(self.document.pointer(&reference[1..]).unwrap(), depth);
        }
        if let Some(constant) = schema.get("const") {
            return constant.clone();
        }
        if let Some(values) = schema["enum"].as_array() {
            return self.random.choice(values).unwrap().clone();
        }
        if let Some(members) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
            let member = self.random.choice(members).unwrap();
            return self.sample(member, depth);
        }
        if let Some(parts) = schema["allOf"].as_array() {
            let mut merged = Map::new();
            for part in parts {
                if let Value::Object(fields) = self.sample(part, depth) {
                    merged.extend(fields);
                }
            }
            return merged.into();
        }
        let name = match &schema["type"] {
            Value::Array(names) => self.random.choice(names).unwrap(),
            name => name,
        };
        match name.as_str() {
            Some("null") => Value::Null,
            Some("boolean") => self.random.bool().into(),
            Some("integer") if schema.get("maximum").is_some() && self.random.bool() => {
                (1_u64 << 53 | 1).into()
            }
            Some("integer") => self.random.i8(-2..5).into(),
            Some("number") => self
                .random
                .choice([json!(2), json!(0.1), json!(117.63331139400017)])
                .unwrap(),
            Some("string") => self.random.choice(WORDS).unwrap().into(),
            Some("array") => (0..self.random.u8(..4))
                .map(|_| self.sample(&schema["items"], depth - 1))
                .collect(),
            Some("object") => self.object(schema, depth),
            _ => self.anything(),
        }
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Value {
        let mut fields = Map::new();
        for key in KEYS {
            let is_required = schema["required"]
                .as_array()
                .is_some_and(|names| names.contains(&key.into()));
            match schema["properties"].get(key) {
                Some(property) if is_required || self.random.u8(..3) > 0 => {
                    fields.insert(key.to_owned(), self.sample(property, depth - 1));
                }
                None if self.random.u8(..6) == 0 => {
                    fields.insert(
                        key.to_owned(),
                        self.sample(&schema["additionalProperties"], depth - 1),
                    );
                }
                _ => {}
            }
        }
        fields.into()
    }

    fn anything(&mut self) -> Value {
        let values = [
            json!(null),
            json!(true),
            json!(1),
            json!(2.5),
            json!("red"),
            json!([]),
            json!({}),
            json!({"a": 1}),
        ];
        self.random.choice(values).unwrap()
    }
}

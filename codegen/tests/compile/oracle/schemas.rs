//! Seeded random schemas, in families that refer to one another.

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// Schemas refer only to others of their family.
pub const FAMILY: usize = 10;

/// Few keys and values, so that the members of a union often look alike.
pub const KEYS: [&str; 4] = ["a", "b", "kind", "userId"];
pub const WORDS: [&str; 5] = ["red", "green", "blue", "", "2026-01-02T03:04:05Z"];

pub fn name(index: usize) -> String {
    format!("S{index}")
}

pub fn reference(index: usize) -> Value {
    json!({"$ref": format!("#/components/schemas/{}", name(index))})
}

pub struct Maker {
    random: Rng,
    index: usize,
}

impl Maker {
    /// The schema with this index. A union that is named has named members, so that they can be told by name.
    pub fn named(index: usize, seed: u64) -> Value {
        let random = Rng::with_seed(seed << 32 | index as u64);
        let mut maker = Self { random, index };
        let position = index % FAMILY;
        if position < 3 {
            let mut members: Vec<_> = (index + 1..index - position + FAMILY)
                .map(reference)
                .collect();
            maker.random.shuffle(&mut members);
            members.truncate(maker.random.usize(2..5));
            return maker.union(members);
        }
        match maker.random.u8(..10) {
            0..6 => maker.object(2),
            _ => maker.structured(2),
        }
    }

    /// A schema for a field or an entry, where a reference may lead anywhere in the family.
    fn inner(&mut self, depth: usize) -> Value {
        match self.random.u8(..10) {
            0..2 => reference(self.index - self.index % FAMILY + self.random.usize(..FAMILY)),
            2..5 if depth > 0 => self.structured(depth - 1),
            _ => self.scalar(),
        }
    }

    fn structured(&mut self, depth: usize) -> Value {
        match self.random.u8(..12) {
            0..3 => self.object(depth),
            3..5 => self.list(depth),
            5 => json!({"type": "object", "additionalProperties": self.inner(depth)}),
            6 => json!({"allOf": [self.object(depth), self.later_or_object(depth)]}),
            7..10 => {
                let count = self.random.usize(2..4);
                let members = (0..count).map(|_| self.member(depth)).collect();
                self.union(members)
            }
            _ => self.scalar(),
        }
    }

    /// Only a later schema can be merged in or be a member, or one would be defined by itself.
    fn later_or_object(&mut self, depth: usize) -> Value {
        let end = self.index - self.index % FAMILY + FAMILY;
        if self.index + 1 < end && self.random.bool() {
            return reference(self.random.usize(self.index + 1..end));
        }
        self.object(depth)
    }

    fn member(&mut self, depth: usize) -> Value {
        match self.random.u8(..6) {
            0..2 => self.later_or_object(depth.saturating_sub(1)),
            2..4 if depth > 0 => self.structured(depth - 1),
            _ => self.scalar(),
        }
    }

    fn union(&mut self, mut members: Vec<Value>) -> Value {
        if self.random.u8(..8) == 0 {
            members.push(json!({"type": "null"}));
        }
        let keyword = if self.random.bool() { "oneOf" } else { "anyOf" };
        let mut union = json!({keyword: members});
        if self.random.u8(..10) == 0 {
            union = json!({"allOf": [self.object(0), union]});
        }
        union
    }

    fn object(&mut self, depth: usize) -> Value {
        let mut properties = Map::new();
        let mut required = Vec::new();
        for key in KEYS {
            if self.random.bool() {
                continue;
            }
            let schema = if key == "kind" && self.random.bool() {
                self.constant()
            } else {
                self.inner(depth)
            };
            // A required reference could leave a family with no finite value.
            if self.random.bool() && !schema.to_string().contains("$ref") {
                required.push(key);
            }
            properties.insert(key.to_owned(), schema);
        }
        let mut object = json!({"type": "object", "properties": properties, "required": required});
        match self.random.u8(..10) {
            0..3 => object["additionalProperties"] = false.into(),
            3 => object["additionalProperties"] = self.scalar(),
            _ => {}
        }
        object
    }

    fn list(&mut self, depth: usize) -> Value {
        let mut list = json!({"type": "array", "items": self.inner(depth)});
        match self.random.u8(..10) {
            0 => list["minItems"] = 2.into(),
            1 => list["maxItems"] = 1.into(),
            2 => list["uniqueItems"] = true.into(),
            3 => list["prefixItems"] = json!([self.scalar()]),
            _ => {}
        }
        list
    }

    fn constant(&mut self) -> Value {
        match self.random.u8(..5) {
            0 => json!({"const": self.random.bool()}),
            1 => json!({"type": "integer", "const": self.random.u8(..3)}),
            _ => json!({"type": "string", "const": WORDS[self.random.usize(..3)]}),
        }
    }

    fn scalar(&mut self) -> Value {
        match self.random.u8(..20) {
            0..3 => self.constant(),
            3 => {
                json!({"type": "string", "enum": WORDS[self.random.usize(..2)..self.random.usize(3..5)]})
            }
            4 => json!({"enum": ["red", 1, null]}),
            5 => json!({"type": "integer", "enum": [1, 2]}),
            6 => json!({"type": "integer", "minimum": 2, "maximum": u64::MAX}),
            7 => json!({"type": "integer", "exclusiveMaximum": 3, "multipleOf": 2}),
            8 => json!({"type": "integer"}),
            9 => json!({"type": "number"}),
            10 => json!({"type": "boolean"}),
            11 => json!({"type": ["string", "null"]}),
            12 => json!({"type": ["integer", "boolean"]}),
            13 => json!({"type": "string", "maxLength": 3}),
            14 => json!({"type": "string", "pattern": "^(r|g)"}),
            15 => json!({"type": "string", "format": "date-time"}),
            16 => json!({"type": "string", "not": {"const": "red"}}),
            17 => json!({}),
            _ => json!({"type": "string"}),
        }
    }
}

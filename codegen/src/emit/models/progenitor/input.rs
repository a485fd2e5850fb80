//! Turns the API's types into the schemas and the settings that progenitor is given.

use std::collections::{HashMap, HashSet};

use heck::ToPascalCase;
use indexmap::{IndexMap, IndexSet};
use openapiv3::{
    AdditionalProperties, ArrayType, ObjectType, ReferenceOr, Schema, SchemaData, SchemaKind,
    StringType, Type as Json, VariantOrUnknownOrEmpty,
};
use progenitor::{CrateVers, GenerationSettings, TypePatch};
use serde_json::{Value, json};

use super::{field_key, is_plain_text, probe_key};
use crate::emit::models::traits::Traits;
use crate::ir::{Api, Chosen, ChosenBy, Field, IntegerType, Kind, ModelId, Presence, Shape, Type};

/// The document and the settings that progenitor is given.
pub struct Input<'a> {
    api: &'a Api,
    pub settings: GenerationSettings,
    pub schemas: IndexMap<String, ReferenceOr<Schema>>,
    /// The key of each struct's schema.
    pub keys: HashMap<ModelId, String>,
    /// The key that stands for each Rust type of our own.
    replacements: HashMap<String, String>,
    /// The formats that have a conversion.
    converted: HashSet<String>,
    taken: HashSet<String>,
}

impl<'a> Input<'a> {
    pub fn new(api: &'a Api, traits: &Traits) -> Self {
        let mut input = Self {
            api,
            settings: GenerationSettings::new(),
            schemas: IndexMap::new(),
            keys: HashMap::new(),
            replacements: HashMap::new(),
            converted: HashSet::new(),
            taken: HashSet::new(),
        };
        input
            .settings
            .with_map_type("::std::collections::BTreeMap")
            .with_derive("PartialEq");
        for (id, model) in api.models.iter().enumerate() {
            if matches!(model.kind, Kind::Struct { .. }) {
                let key = input.free_key(&model.name);
                let mut patch = TypePatch::default();
                patch.with_rename(&model.name);
                for path in traits.derived(id, model) {
                    patch.with_derive(path);
                }
                input.settings.with_patch(&key, &patch);
                input.keys.insert(id, key);
            }
        }
        input
    }

    /// `name`, or the like of it that progenitor leaves as it is. It would turn `V1_10` into `V110`.
    fn free_key(&mut self, name: &str) -> String {
        let mut key = name.to_owned();
        loop {
            let cased = key.to_pascal_case();
            if cased != key {
                key = cased;
            } else if key == "Self" || !self.taken.insert(key.clone()) {
                key.push('x');
            } else {
                return key;
            }
        }
    }

    /// progenitor names types only where it writes them, so it gets a struct with a field of each.
    ///
    /// That comes last, and so has no bearing on where the boxes go. The result is its name.
    pub fn probe(&mut self, asked: &IndexSet<Type>) -> String {
        let mut object = ObjectType::default();
        for (index, ty) in asked.iter().enumerate() {
            object.required.push(probe_key(index));
            object
                .properties
                .insert(probe_key(index), boxed(self.schema(ty)));
        }
        let key = self.free_key("ProbeOfTypes");
        self.schemas.insert(
            key.clone(),
            item(SchemaKind::Type(Json::Object(object)), false),
        );
        key
    }

    pub fn object(&mut self, fields: &[Field], extra: &Type) -> ReferenceOr<Schema> {
        let mut object = ObjectType::default();
        for field in fields {
            // progenitor makes an `Option` of what is not required, which is how a model becomes nullable.
            let is_option = match field.presence {
                Presence::Required => field.ty.nullable,
                Presence::Fixed(_) | Presence::OrEmpty => false,
                Presence::Optional | Presence::Patch => true,
            };
            let mut schema = match field.presence {
                Presence::Fixed(_) => self.replacement("Tag", "crate::Tag"),
                _ => self.schema(&field.ty.not_null()),
            };
            if !is_option {
                object.required.push(field_key(field));
            } else if let ReferenceOr::Item(schema) = &mut schema {
                // Otherwise an absent list would be an empty one.
                schema.schema_data.nullable =
                    matches!(field.ty.shape, Shape::List(_) | Shape::Map(_));
            }
            object.properties.insert(field_key(field), boxed(schema));
        }
        object.additional_properties =
            Some(AdditionalProperties::Schema(Box::new(self.schema(extra))));
        item(SchemaKind::Type(Json::Object(object)), false)
    }

    fn schema(&mut self, ty: &Type) -> ReferenceOr<Schema> {
        let json = match &ty.shape {
            Shape::Model(id) if self.keys.contains_key(id) && !ty.nullable => {
                return reference(&self.keys[id]);
            }
            Shape::Model(id) => {
                let name = &self.api.models[*id].name;
                return self.own_type(name, &format!("crate::types::{name}"), ty.nullable);
            }
            Shape::Map(entry) if is_plain_text(entry) => {
                return self.own_type("StringMap", "crate::StringMap", ty.nullable);
            }
            Shape::Decimal => return self.own_type("Decimal", "crate::Decimal", ty.nullable),
            Shape::Chosen(chosen) => return self.chosen(chosen, ty.nullable),
            Shape::Integer(IntegerType::I128) => {
                return self.own_type("Int128", "i128", ty.nullable);
            }
            Shape::Bytes => return self.own_type("Bytes", "::std::vec::Vec<u8>", ty.nullable),
            Shape::File => return self.own_type("File", "crate::File", ty.nullable),
            Shape::Any => return item(SchemaKind::Any(Default::default()), false),
            Shape::Boolean => Json::Boolean(Default::default()),
            Shape::Number => Json::Number(Default::default()),
            Shape::Text => Json::String(Default::default()),
            Shape::Time => formatted_string("date-time"),
            Shape::Date => formatted_string("date"),
            Shape::Integer(integer) => Json::Integer(openapiv3::IntegerType {
                format: VariantOrUnknownOrEmpty::Unknown(integer.format().into()),
                ..Default::default()
            }),
            Shape::List(entry) => Json::Array(ArrayType {
                items: Some(boxed(self.schema(entry))),
                min_items: None,
                max_items: None,
                unique_items: false,
            }),
            Shape::Map(entry) => Json::Object(ObjectType {
                additional_properties: Some(AdditionalProperties::Schema(Box::new(
                    self.schema(entry),
                ))),
                ..ObjectType::default()
            }),
        };
        item(SchemaKind::Type(json), ty.nullable)
    }

    fn chosen(&mut self, chosen: &Chosen, nullable: bool) -> ReferenceOr<Schema> {
        let mut schema_data = SchemaData::default();
        let schema_kind = match &chosen.by {
            ChosenBy::Format(key) => {
                // The prefix keeps it apart from the formats that stand for our own types.
                let format = format!("chosen {key}");
                if self.converted.insert(format.clone())
                    && let Ok(schema) =
                        serde_json::from_value(json!({"type": "string", "format": format}))
                {
                    self.settings
                        .with_conversion(schema, &chosen.path, std::iter::empty());
                }
                SchemaKind::Type(formatted_string(&format))
            }
            ChosenBy::Crate { name, parameters } => {
                // Its version has been checked, where a mismatch could be reported.
                self.settings.with_crate(name, CrateVers::Any, None);
                let parameters: Vec<_> = parameters
                    .iter()
                    .map(|ty| json_schema(json!(self.schema(ty))))
                    .collect();
                let path = chosen.path.trim_start_matches("::");
                let rust_type =
                    json!({"crate": name, "version": "*", "path": path, "parameters": parameters});
                schema_data
                    .extensions
                    .insert("x-rust-type".into(), rust_type);
                SchemaKind::Any(Default::default())
            }
        };
        let schema = ReferenceOr::Item(Schema {
            schema_data,
            schema_kind,
        });
        if nullable {
            item(
                SchemaKind::AllOf {
                    all_of: vec![schema],
                },
                true,
            )
        } else {
            schema
        }
    }

    fn own_type(&mut self, name: &str, path: &str, nullable: bool) -> ReferenceOr<Schema> {
        if nullable {
            self.replacement(
                &format!("Nullable{name}"),
                &format!("::std::option::Option<{path}>"),
            )
        } else {
            self.replacement(name, path)
        }
    }

    /// A reference to a schema that progenitor replaces with the Rust type at `path`.
    fn replacement(&mut self, name: &str, path: &str) -> ReferenceOr<Schema> {
        if let Some(key) = self.replacements.get(path) {
            return reference(key);
        }
        let key = self.free_key(name);
        self.settings
            .with_replacement(&key, path, std::iter::empty());
        self.schemas.insert(
            key.clone(),
            item(SchemaKind::Any(Default::default()), false),
        );
        self.replacements.insert(path.to_owned(), key.clone());
        reference(&key)
    }
}

/// progenitor reads the `parameters` of `x-rust-type` as JSON Schema, which has no `nullable`.
fn json_schema(mut schema: Value) -> Value {
    for key in ["items", "additionalProperties"] {
        if let Some(entry) = schema.get_mut(key) {
            *entry = json_schema(entry.take());
        }
    }
    match schema
        .as_object_mut()
        .and_then(|keys| keys.remove("nullable"))
    {
        Some(_) => json!({"oneOf": [{"type": "null"}, schema]}),
        None => schema,
    }
}

fn formatted_string(format: &str) -> Json {
    Json::String(StringType {
        format: VariantOrUnknownOrEmpty::Unknown(format.into()),
        ..StringType::default()
    })
}

fn item(schema_kind: SchemaKind, nullable: bool) -> ReferenceOr<Schema> {
    let schema_data = SchemaData {
        nullable,
        ..SchemaData::default()
    };
    ReferenceOr::Item(Schema {
        schema_data,
        schema_kind,
    })
}

fn reference(key: &str) -> ReferenceOr<Schema> {
    ReferenceOr::ref_(&format!("#/components/schemas/{key}"))
}

fn boxed(schema: ReferenceOr<Schema>) -> ReferenceOr<Box<Schema>> {
    match schema {
        ReferenceOr::Reference { reference } => ReferenceOr::Reference { reference },
        ReferenceOr::Item(schema) => ReferenceOr::boxed_item(schema),
    }
}

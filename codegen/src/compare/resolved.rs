//! A type as the wire has it, with its aliases looked through.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::diagnostic::Span;
use crate::ir::{
    Api, EnumValue, Field, Kind, Limit, Model, ModelId, Presence, Remark, Shape, Type, Unchecked,
    Variant,
};

#[derive(Clone)]
pub struct Resolved<'a> {
    api: &'a Api,
    /// The type as it is used, then the type of each alias that it leads through.
    layers: Vec<&'a Type>,
    /// The last of the layers.
    pub ty: &'a Type,
    /// The last named schema on the way.
    pub schema: Option<ModelId>,
}

impl<'a> Resolved<'a> {
    pub fn new(api: &'a Api, ty: &'a Type) -> Self {
        let mut resolved = Self {
            api,
            layers: vec![ty],
            ty,
            schema: None,
        };
        while let Shape::Model(id) = resolved.ty.shape {
            let Model {
                schema_name,
                kind,
                // `types` compares this.
                deprecated: _,
                // `surface` compares what these give in Rust.
                name: _,
                sent: _,
                sent_whole: _,
                needs_default: _,
                docs: _,
                span: _,
                derives: _,
            } = &api.models[id];
            if schema_name.is_some() {
                resolved.schema = Some(id);
            }
            let (Kind::Alias(inner) | Kind::Wrapper(inner)) = kind else {
                break;
            };
            resolved.ty = inner;
            resolved.layers.push(inner);
        }
        // The user's own type for a value changes nothing on the wire.
        if let Shape::Chosen(chosen) = &resolved.ty.shape {
            resolved.ty = &chosen.stands_for;
            resolved.layers.push(resolved.ty);
        }
        resolved
    }

    pub fn model(&self) -> Option<&'a Model> {
        match self.ty.shape {
            Shape::Model(id) => Some(&self.api.models[id]),
            _ => None,
        }
    }

    fn kind(&self) -> Option<&'a Kind> {
        Some(&self.model()?.kind)
    }

    pub fn schema_name(&self) -> Option<&'a str> {
        self.api.models[self.schema?].schema_name.as_deref()
    }

    pub fn type_name(&self) -> &'static str {
        match self.ty.shape {
            Shape::Any | Shape::Chosen(_) => "any",
            Shape::Boolean => "boolean",
            Shape::Integer(integer) => integer.format(),
            Shape::Number | Shape::Decimal => "number",
            Shape::Text => "string",
            Shape::Time => "date-time",
            Shape::Date => "date",
            Shape::Bytes => "bytes",
            Shape::File => "file",
            Shape::List(_) => "array",
            Shape::Map(_) => "object",
            Shape::Model(_) => match self.kind() {
                Some(Kind::Struct { .. }) => "object",
                Some(Kind::Union { .. }) => "union",
                _ => "string",
            },
        }
    }

    pub fn has_parts(&self) -> bool {
        matches!(self.type_name(), "any" | "array" | "object" | "union")
    }

    pub fn is_union(&self) -> bool {
        matches!(self.kind(), Some(Kind::Union { .. }))
    }

    pub fn nullable(&self) -> bool {
        let mut types = self.layers.iter().copied();
        types.any(|ty| ty.nullable) || self.variants().iter().any(|variant| variant.ty.nullable)
    }

    pub fn limits(&self) -> impl Iterator<Item = &'a Limit> {
        self.layers.iter().flat_map(|ty| &ty.bounds)
    }

    fn unchecked(&self) -> impl Iterator<Item = &'a Unchecked> {
        self.layers.iter().map(|ty| {
            // Each of these has a method here.
            let Type {
                shape: _,
                nullable: _,
                bounds: _,
                unchecked:
                    Unchecked {
                        values: _,
                        values_span: _,
                        patterns: _,
                        format: _,
                        default: _,
                        remarks: _,
                    },
            } = ty;
            &ty.unchecked
        })
    }

    pub fn patterns(&self) -> impl Iterator<Item = &'a String> {
        self.unchecked().flat_map(|unchecked| &unchecked.patterns)
    }

    pub fn remarks(&self) -> impl Iterator<Item = &'a Remark> {
        self.unchecked().flat_map(|unchecked| &unchecked.remarks)
    }

    /// Whether it is an object with no keys but those that it names.
    pub fn is_closed(&self) -> bool {
        self.remarks()
            .any(|remark| remark.keyword == "additionalProperties" && remark.value == false)
    }

    pub fn is_deprecated(&self) -> bool {
        self.schema.is_some_and(|id| self.api.models[id].deprecated)
    }

    /// The `format`, where the type's name does not already say it.
    pub fn format(&self) -> Option<&'a str> {
        self.stated_format()
            .filter(|format| *format != self.type_name())
    }

    pub fn stated_format(&self) -> Option<&'a str> {
        self.unchecked()
            .find_map(|unchecked| unchecked.format.as_deref())
    }

    pub fn default(&self) -> Option<&'a Value> {
        self.unchecked()
            .find_map(|unchecked| unchecked.default.as_ref())
    }

    pub fn enum_values(&self) -> &'a [EnumValue] {
        match self.kind() {
            Some(Kind::Enum(values)) => values,
            _ => &[],
        }
    }

    /// The values of an `enum` of strings, which have names in Rust.
    pub fn named_values(&self) -> Vec<Value> {
        self.enum_values().iter().map(wire_value).collect()
    }

    /// The values of any other `enum`.
    pub fn other_values(&self) -> &'a [Value] {
        let values = self
            .unchecked()
            .find_map(|unchecked| unchecked.values.as_deref());
        values.unwrap_or_default()
    }

    /// The key that lists [`other_values`](Self::other_values).
    pub fn other_values_span(&self) -> Option<Span> {
        let mut layers = self.unchecked();
        Some(layers.find(|layer| layer.values.is_some())?.values_span)
    }

    pub fn fields(&self) -> &'a [Field] {
        self.model().map_or(&[], Model::fields)
    }

    /// The type of an array's items, or of the values of an object's other keys.
    pub fn entry(&self) -> Option<&'a Type> {
        match (&self.ty.shape, self.kind()) {
            (Shape::List(entry) | Shape::Map(entry), _) => Some(entry),
            (_, Some(Kind::Struct { extra, .. })) => Some(extra),
            _ => None,
        }
    }

    pub fn resolved_entry(&self) -> Option<Self> {
        Some(Self::new(self.api, self.entry()?))
    }

    /// The values of its `enum` or its fixed fields, which tell it from a type that looks alike.
    pub fn constants(&self) -> BTreeSet<String> {
        let mut constants: BTreeSet<_> = self.named_values().iter().map(Value::to_string).collect();
        for field in self.fields() {
            if let Presence::Fixed(value) = &field.presence {
                constants.insert(format!("{}={value}", field.wire));
            }
        }
        constants
    }

    pub fn variants(&self) -> &'a [Variant] {
        match self.kind() {
            Some(Kind::Union { variants, .. }) => variants,
            _ => &[],
        }
    }

    /// The property that names a union's variant.
    pub fn tag(&self) -> Option<&'a str> {
        match self.kind() {
            Some(Kind::Union { tag, .. }) => tag.as_deref(),
            _ => None,
        }
    }
}

pub fn wire_value(value: &EnumValue) -> Value {
    value.wire.as_str().into()
}

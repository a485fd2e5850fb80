//! Emits the runtime's constraint tables, for both requests and unions.

use std::collections::HashMap;
use std::ops::Bound;

use indexmap::IndexSet;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use serde_json::Value;
use syn::Ident;

use crate::emit::source::{Bug, Source, ident, optional};
use crate::ir::{Api, Constraint, JsonType, Limit, ModelId, Number, Property, SchemaId, Subschema};
use crate::text::names;

pub struct ConstraintEmitter<'a> {
    api: &'a Api,
    /// The index of the static table for each of [`Api::union_schemas`].
    table_indexes: Vec<usize>,
    /// For each table, the first schema that it represents.
    distinct_schemas: Vec<SchemaId>,
    patterns: IndexSet<&'a str>,
}

impl<'a> ConstraintEmitter<'a> {
    pub fn new(api: &'a Api) -> Self {
        let constraints = api.union_schemas.iter().flatten();
        let patterns = constraints.filter_map(|constraint| match constraint {
            Constraint::Pattern(pattern) => Some(pattern.as_str()),
            _ => None,
        });
        let mut emitter = Self {
            api,
            table_indexes: Vec::new(),
            distinct_schemas: Vec::new(),
            patterns: patterns.collect(),
        };
        // Most schemas are as simple as `type: string`, so identical ones share a table.
        let mut indexes_by_code = HashMap::new();
        for (id, constraints) in api.union_schemas.iter().enumerate() {
            let mut index = emitter.distinct_schemas.len();
            if !constraints.iter().any(Constraint::has_subschemas) {
                let code = emitter.emit_slice(constraints).to_string();
                index = *indexes_by_code.entry(code).or_insert(index);
            }
            if index == emitter.distinct_schemas.len() {
                emitter.distinct_schemas.push(id);
            }
            emitter.table_indexes.push(index);
        }
        emitter
    }

    /// Emits `checks.rs`, unless it would be empty. `model_bounds` defines each [`Subschema::ModelBounds`].
    pub fn emit_file(
        &self,
        model_bounds: &[(ModelId, Vec<Constraint>)],
    ) -> Result<Option<Source>, Bug> {
        let mut items = Vec::new();
        for (id, constraints) in model_bounds {
            items.push(self.emit_table(&self.format_bounds_name(*id), constraints));
        }
        for (index, id) in self.distinct_schemas.iter().enumerate() {
            items.push(self.emit_table(&format_schema_name(index), &self.api.union_schemas[*id]));
        }
        for (index, pattern) in self.patterns.iter().enumerate() {
            let name = format_ident!("PATTERN_{index}");
            items.push(quote!(static #name: Pattern = Pattern::new(#pattern);));
        }
        if items.is_empty() {
            return Ok(None);
        }
        let tokens = quote! {
            //! The constraints that validate the models in requests, and that select the variants of unions.
            #(#items)*
        };
        Source::new("checks.rs".into(), "checks", tokens).map(Some)
    }

    /// Emits an expression of the runtime's type `Schema`.
    pub fn emit_slice(&self, constraints: &[Constraint]) -> TokenStream {
        if let [Constraint::Ref(target)] = constraints {
            return self.emit_subschema(target);
        }
        let elements = constraints.iter().filter_map(|it| self.emit_constraint(it));
        quote!(&[#(#elements),*])
    }

    pub fn emit_subschema(&self, subschema: &Subschema) -> TokenStream {
        let name = match subschema {
            Subschema::Inline(constraints) => return self.emit_slice(constraints),
            Subschema::Shared(id) => format_schema_name(self.table_indexes[*id]),
            Subschema::ModelBounds(id) => self.format_bounds_name(*id),
        };
        quote!(&crate::checks::#name)
    }

    /// The suffix prevents a collision with the numbered tables.
    fn format_bounds_name(&self, id: ModelId) -> Ident {
        format_ident!("{}_BOUNDS", names::constant(&self.api.models[id].name))
    }

    fn emit_table(&self, name: &Ident, constraints: &[Constraint]) -> TokenStream {
        let mut elements =
            Vec::from_iter(constraints.iter().filter_map(|it| self.emit_constraint(it)));
        if elements.is_empty() {
            elements.push(quote!(Constraint::Any));
        }
        let count = Literal::usize_unsuffixed(elements.len());
        quote!(pub(crate) static #name: [Constraint; #count] = [#(#elements),*];)
    }

    /// Returns `None` for a constraint that is the runtime's default.
    fn emit_constraint(&self, constraint: &Constraint) -> Option<TokenStream> {
        let emit_list = |subschemas: &[Subschema]| {
            let subschemas = subschemas.iter().map(|it| self.emit_subschema(it));
            quote!(&[#(#subschemas),*])
        };
        let emit_option = |subschema: &Option<Subschema>| {
            optional(subschema.as_ref().map(|it| self.emit_subschema(it)))
        };
        let (variant, arguments) = match constraint {
            Constraint::Nullable(true) => return Some(quote!(Constraint::Nullable)),
            Constraint::Nullable(false) => return None,
            Constraint::FourDigitYear => return Some(quote!(Constraint::FourDigitYear)),
            Constraint::UniqueItems => return Some(quote!(Constraint::UniqueItems)),
            Constraint::Limit(limit) => return Some(emit_limit(*limit)),
            // `Nullable` decides on null, and this type rejects every other value.
            Constraint::Type(JsonType::Null) => ("Enum", quote!(&[])),
            Constraint::Type(json_type) => {
                let name = ident(&names::pascal(json_type.name(), &[]));
                ("Type", quote!(JsonType::#name))
            }
            Constraint::Enum(values) => {
                let literals = values.iter().map(emit_literal);
                ("Enum", quote!(&[#(#literals),*]))
            }
            Constraint::MultipleOf(divisor) => ("MultipleOf", emit_number(*divisor)),
            Constraint::Pattern(pattern) => {
                let index = self.patterns.get_index_of(pattern.as_str());
                let name = format_ident!("PATTERN_{}", index.expect("only unions have patterns"));
                ("Format", quote!(|string| #name.is_match(string)))
            }
            Constraint::DateTime => ("Format", quote!(constraint::is_date_time)),
            Constraint::Date => ("Format", quote!(constraint::is_date)),
            Constraint::Required(keys) => ("Required", quote!(&[#(#keys),*])),
            Constraint::AllowedKeys(keys) => {
                let mut keys = Vec::from_iter(keys);
                keys.sort();
                ("AllowedKeys", quote!(&[#(#keys),*]))
            }
            Constraint::Items { prefix, rest } => {
                let (prefix, rest) = (emit_list(prefix), emit_option(rest));
                ("Items", quote!(#prefix, #rest))
            }
            Constraint::Properties { listed, additional } => {
                let (listed, additional) = (self.emit_properties(listed), emit_option(additional));
                ("Properties", quote!(#listed, #additional))
            }
            Constraint::Ref(target) => ("Ref", self.emit_subschema(target)),
            Constraint::AnyOf(members) => ("AnyOf", emit_list(members)),
            Constraint::OneOf(members) => ("OneOf", emit_list(members)),
            Constraint::Not(subschema) => ("Not", self.emit_subschema(subschema)),
            Constraint::If {
                condition,
                then,
                otherwise,
            } => {
                let subschemas = [condition, then, otherwise].map(|it| self.emit_subschema(it));
                ("If", quote!(#(#subschemas),*))
            }
            Constraint::Tagged { key, tag, then } => {
                let (tag, then) = (emit_literal(tag), self.emit_subschema(then));
                ("Tagged", quote!(#key, #tag, #then))
            }
            Constraint::BestMatch(members) => {
                let schemas = members.iter().map(|it| self.emit_subschema(&it.schema));
                let bounds = members.iter().map(|it| self.emit_slice(&it.bounds));
                (
                    "BestMatch",
                    quote!(&[#(Member { schema: #schemas, bounds: #bounds }),*]),
                )
            }
        };
        let variant = ident(variant);
        Some(quote!(Constraint::#variant(#arguments)))
    }

    /// Sorts the properties by key, for the runtime's binary search.
    fn emit_properties(&self, properties: &[Property]) -> TokenStream {
        let mut properties = Vec::from_iter(properties);
        properties.sort_by_key(|property| &property.wire);
        let keys = properties.iter().map(|property| &property.wire);
        let schemas = properties.iter().map(|it| self.emit_subschema(&it.schema));
        quote!(&[#((#keys, #schemas)),*])
    }
}

fn format_schema_name(index: usize) -> Ident {
    format_ident!("SCHEMA_{index}")
}

/// Emits the runtime's `Literal`, which is valid as an expression and as a pattern.
pub fn emit_literal(value: &Value) -> TokenStream {
    if let Some(integer) = value.as_number().and_then(serde_json::Number::as_i128) {
        let integer = Literal::i128_unsuffixed(integer);
        return quote!(Literal::Integer(#integer));
    }
    match value {
        Value::String(string) => quote!(Literal::String(#string)),
        Value::Bool(value) => quote!(Literal::Bool(#value)),
        other => {
            let mut sorted = other.clone();
            sorted.sort_all_objects();
            let json = sorted.to_string();
            quote!(Literal::Json(#json))
        }
    }
}

fn emit_limit(limit: Limit) -> TokenStream {
    let emit_counts = |min: u32, max: Option<u32>| {
        let min = Literal::u32_unsuffixed(min);
        let max = optional(max.map(Literal::u32_unsuffixed));
        quote!(#min, #max)
    };
    let emit_bound = |bound: Bound<Number>| match bound.map(emit_number) {
        Bound::Included(number) => quote!(Bound::Included(#number)),
        Bound::Excluded(number) => quote!(Bound::Excluded(#number)),
        Bound::Unbounded => quote!(Bound::Unbounded),
    };
    match limit {
        Limit::Number {
            min: Bound::Included(Number::Integer(min)),
            max: Bound::Included(Number::Integer(max)),
        } => {
            let bounds = [min, max].map(Literal::i128_unsuffixed);
            quote!(Constraint::between(#(#bounds),*))
        }
        Limit::Number { min, max } => {
            let bounds = [min, max].map(emit_bound);
            quote!(Constraint::Range(#(#bounds),*))
        }
        Limit::Bytes { max } => {
            let max = Literal::u32_unsuffixed(max);
            quote!(Constraint::MaxBytes(#max))
        }
        Limit::Characters { min, max } => {
            let counts = emit_counts(min, max);
            quote!(Constraint::Characters(#counts))
        }
        Limit::Entries { min, max } => {
            let counts = emit_counts(min, max);
            quote!(Constraint::Entries(#counts))
        }
    }
}

fn emit_number(number: Number) -> TokenStream {
    match number {
        Number::Integer(integer) => {
            let integer = Literal::i128_unsuffixed(integer);
            quote!(Number::Integer(#integer))
        }
        Number::Float(float) => {
            let float = Literal::f64_unsuffixed(float);
            quote!(Number::Float(#float))
        }
    }
}

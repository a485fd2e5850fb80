//! Builds the definition of a vendor's parameter or field, in the OpenAPI version of our spec.
//!
//! It reads the resolved API and not the vendor's text, so no description, example or extension can be copied.

use crate::compare::{NewField, Resolved, list_bounds};
use crate::edit::Fragment;
use crate::ir::{Api, Input, ModelId, Place, Presence, Shape, Style, Type};

/// The most schemas in one definition. Anything larger, or recursive, needs named schemas.
const MAX_SCHEMAS: usize = 64;

type Keywords = Vec<(&'static str, Fragment)>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Swagger,
    OpenApi3_0,
    /// 3.1 or later, where a schema is a JSON Schema.
    OpenApi3_1,
}

#[derive(Debug, thiserror::Error)]
pub enum DefinitionError {
    #[error(
        "its type is recursive or has more than {MAX_SCHEMAS} schemas, so it needs named schemas"
    )]
    TooLarge,
    #[error("Swagger 2.0 cannot express it")]
    NotInSwagger,
}

pub struct DefinitionBuilder<'a> {
    vendor: &'a Api,
    dialect: Dialect,
    /// Returns the `$ref` to our counterpart of a vendor model. Without one, the model is written inline.
    find_reference: &'a dyn Fn(ModelId) -> Option<String>,
    schema_count: usize,
}

impl<'a> DefinitionBuilder<'a> {
    pub fn new(
        vendor: &'a Api,
        dialect: Dialect,
        find_reference: &'a dyn Fn(ModelId) -> Option<String>,
    ) -> Self {
        Self {
            vendor,
            dialect,
            find_reference,
            schema_count: 0,
        }
    }

    pub fn build_parameter(&mut self, input: &Input) -> Result<Fragment, DefinitionError> {
        let (location, style) = match input.place {
            Place::Query(style) => ("query", Some(style)),
            Place::Cookie(style) => ("cookie", Some(style)),
            _ => ("header", None),
        };
        let resolved = Resolved::new(self.vendor, &input.ty);
        let mut keywords = vec![
            ("name", input.wire.as_str().into()),
            ("in", location.into()),
        ];
        // Unlike a field's default, a parameter's is compared.
        let default = resolved.default().map(|value| ("default", value.into()));
        if self.dialect == Dialect::Swagger {
            let item = resolved.resolved_entry();
            let item = item.filter(|_| resolved.type_name() == "array");
            if location == "cookie" || item.as_ref().unwrap_or(&resolved).has_parts() {
                return Err(DefinitionError::NotInSwagger);
            }
            // A Swagger parameter carries its type itself, and cannot refer to a schema.
            let mut inline = DefinitionBuilder::new(self.vendor, self.dialect, &|_| None);
            keywords.extend(inline.build_keywords(&input.ty, default)?);
            keywords.extend(describe_collection_format(style, &resolved)?);
            return Ok(Fragment::from_entries(keywords));
        }

        keywords.extend(list_flags([("deprecated", input.deprecated)]));
        let schema = Fragment::from_entries(self.build_keywords(&input.ty, default)?);
        if style == Some(Style::Json) {
            let media_type = Fragment::from_entries([("schema", schema)]);
            let content = Fragment::from_entries([("application/json", media_type)]);
            keywords.push(("content", content));
        } else {
            let style = style.filter(|_| resolved.has_parts());
            keywords.extend(style.into_iter().flat_map(describe_style));
            keywords.push(("schema", schema));
        }
        Ok(Fragment::from_entries(keywords))
    }

    pub fn build_field(&mut self, field: &NewField) -> Result<Fragment, DefinitionError> {
        let flags = list_field_flags(field.deprecated, field.read_only, field.write_only);
        Ok(Fragment::from_entries(
            self.build_keywords(&field.ty, flags)?,
        ))
    }

    fn build_schema(&mut self, ty: &Type) -> Result<Fragment, DefinitionError> {
        Ok(Fragment::from_entries(self.build_keywords(ty, [])?))
    }

    /// Builds the keywords of a schema for `ty`, followed by `annotations`.
    fn build_keywords(
        &mut self,
        ty: &Type,
        annotations: impl IntoIterator<Item = (&'static str, Fragment)>,
    ) -> Result<Keywords, DefinitionError> {
        self.schema_count += 1;
        if self.schema_count > MAX_SCHEMAS {
            return Err(DefinitionError::TooLarge);
        }
        let resolved = Resolved::new(self.vendor, ty);
        let reference = match resolved.ty.shape {
            Shape::Model(id) => (self.find_reference)(id),
            _ => None,
        };
        let mut keywords = match &reference {
            Some(reference) => vec![("$ref", reference.as_str().into())],
            None => self.build_inline(&resolved)?,
        };
        if resolved.nullable() {
            self.allow_null(&mut keywords);
        }
        keywords.extend(annotations);
        // Before 3.1, keywords beside a `$ref` are ignored.
        if reference.is_some() && keywords.len() > 1 && self.dialect != Dialect::OpenApi3_1 {
            let member = Fragment::from_entries([keywords[0].clone()]);
            keywords[0] = ("allOf", Fragment::Sequence(vec![member]));
        }
        Ok(keywords)
    }

    fn build_inline(&mut self, resolved: &Resolved) -> Result<Keywords, DefinitionError> {
        if resolved.is_union() {
            return self.build_union(resolved);
        }
        let json_type = match resolved.ty.shape {
            Shape::Any => None,
            Shape::Integer(_) => Some("integer"),
            Shape::Time | Shape::Date | Shape::Bytes | Shape::File => Some("string"),
            _ => Some(resolved.type_name()),
        };
        let format = match resolved.ty.shape {
            Shape::Bytes | Shape::File => Some("binary"),
            _ => resolved.stated_format(),
        };
        let mut keywords = Keywords::new();
        keywords.extend(json_type.map(|name| ("type", name.into())));
        keywords.extend(format.map(|name| ("format", name.into())));
        let named_values = resolved.named_values();
        let values = named_values.iter().chain(resolved.other_values());
        keywords.extend(list_items("enum", values.map(Fragment::from).collect()));
        keywords.extend(self.describe_bounds(resolved));
        let pattern = resolved.patterns().next();
        keywords.extend(pattern.map(|pattern| ("pattern", pattern.as_str().into())));
        keywords.extend(self.build_properties(resolved)?);
        match resolved.entry() {
            Some(item) if json_type == Some("array") => {
                keywords.push(("items", self.build_schema(item)?));
            }
            Some(value) if value.shape != Shape::Any => {
                keywords.push(("additionalProperties", self.build_schema(value)?));
            }
            _ => {}
        }
        Ok(keywords)
    }

    fn build_union(&mut self, union: &Resolved) -> Result<Keywords, DefinitionError> {
        if self.dialect == Dialect::Swagger {
            return Err(DefinitionError::NotInSwagger);
        }
        let variants = union.variants().iter();
        let members = variants.map(|variant| self.build_schema(&variant.ty));
        let members = Fragment::Sequence(members.collect::<Result<_, _>>()?);
        let Some(tag) = union.tag() else {
            // The resolved API does not say whether the members exclude each other, and `anyOf` allows both.
            return Ok(vec![("anyOf", members)]);
        };
        let discriminator = Fragment::from_entries([("propertyName", tag.into())]);
        Ok(vec![("discriminator", discriminator), ("oneOf", members)])
    }

    fn build_properties(&mut self, object: &Resolved) -> Result<Keywords, DefinitionError> {
        let mut required = Vec::new();
        let mut properties = Vec::new();
        for field in object.fields() {
            let mut annotations =
                list_field_flags(field.deprecated, field.read_only, field.write_only);
            if let Presence::Fixed(value) = &field.presence {
                annotations.splice(..0, list_items("enum", vec![value.as_str().into()]));
            }
            let schema = Fragment::from_entries(self.build_keywords(&field.ty, annotations)?);
            properties.push((field.wire.clone(), schema));
            required.extend(field.required.then(|| field.wire.as_str().into()));
        }
        let mut keywords = Keywords::from_iter(list_items("required", required));
        if !properties.is_empty() {
            keywords.push(("properties", Fragment::Mapping(properties)));
        }
        Ok(keywords)
    }

    fn describe_bounds(&self, resolved: &Resolved) -> Keywords {
        let mut keywords = Keywords::new();
        for bound in list_bounds(resolved) {
            let value = Fragment::Literal(bound.value.to_string());
            let exclusive = match bound.keyword {
                "minimum" => "exclusiveMinimum",
                _ => "exclusiveMaximum",
            };
            match (bound.is_exclusive, self.dialect) {
                (false, _) => keywords.push((bound.keyword, value)),
                (true, Dialect::OpenApi3_1) => keywords.push((exclusive, value)),
                (true, _) => keywords.extend([(bound.keyword, value), (exclusive, true.into())]),
            }
        }
        keywords
    }

    fn allow_null(&self, keywords: &mut Keywords) {
        if let Some((_, Fragment::Sequence(values))) =
            keywords.iter_mut().find(|(keyword, _)| *keyword == "enum")
        {
            values.push(Fragment::Literal("null".to_owned()));
        }
        match (self.dialect, keywords.first_mut()) {
            (Dialect::Swagger, _) => keywords.push(("x-nullable", true.into())),
            (Dialect::OpenApi3_0, _) => keywords.push(("nullable", true.into())),
            (Dialect::OpenApi3_1, Some(("type", name))) => {
                *name = Fragment::Sequence(vec![name.clone(), "null".into()]);
            }
            (Dialect::OpenApi3_1, _) => {
                let non_null = Fragment::from_entries(std::mem::take(keywords));
                let null = Fragment::from_entries([("type", "null".into())]);
                keywords.push(("anyOf", Fragment::Sequence(vec![non_null, null])));
            }
        }
    }
}

/// Returns the keywords that are true.
fn list_flags<const N: usize>(flags: [(&'static str, bool); N]) -> Keywords {
    let set = flags.into_iter().filter(|(_, is_set)| *is_set);
    set.map(|(keyword, _)| (keyword, true.into())).collect()
}

fn list_field_flags(deprecated: bool, read_only: bool, write_only: bool) -> Keywords {
    list_flags([
        ("deprecated", deprecated),
        ("readOnly", read_only),
        ("writeOnly", write_only),
    ])
}

/// Returns `keyword` with a sequence of `items`, unless there are none.
fn list_items(keyword: &'static str, items: Vec<Fragment>) -> Option<(&'static str, Fragment)> {
    (!items.is_empty()).then_some((keyword, Fragment::Sequence(items)))
}

fn describe_style(style: Style) -> Keywords {
    let (name, explode) = match style {
        Style::Exploded | Style::Json => return Keywords::new(),
        Style::Deep => ("deepObject", true),
        Style::Joined(' ') => ("spaceDelimited", false),
        Style::Joined('|') => ("pipeDelimited", false),
        Style::Joined(_) => ("form", false),
    };
    vec![("style", name.into()), ("explode", explode.into())]
}

/// Swagger's counterpart of [`describe_style`].
fn describe_collection_format(
    style: Option<Style>,
    resolved: &Resolved,
) -> Result<Keywords, DefinitionError> {
    let format = match style {
        Some(Style::Json) => return Err(DefinitionError::NotInSwagger),
        _ if !resolved.has_parts() => return Ok(Keywords::new()),
        Some(Style::Deep) => return Err(DefinitionError::NotInSwagger),
        Some(Style::Exploded) => "multi",
        Some(Style::Joined(' ')) => "ssv",
        Some(Style::Joined('|')) => "pipes",
        Some(Style::Joined(_)) | None => "csv",
    };
    Ok(vec![("collectionFormat", format.into())])
}

//! Every key that a spec may have, and the shape of its value. Any other key is a fault.

use Shape::{Any, Choice, Count, Flag, List, Map, Name, Number, OrRef, Schema, Text};

#[derive(Clone, Copy)]
pub enum Shape {
    /// Not looked at, since it has no bearing on the client.
    Any,
    Text,
    /// A Rust identifier.
    Name,
    Flag,
    Number,
    Count,
    Choice(&'static [&'static str]),
    List(&'static Shape),
    /// Keys of the author's choosing.
    Map(&'static Shape),
    /// The same, with `x-` keys allowed among them.
    Extensible(&'static Shape),
    Object(&'static Object),
    OrRef(&'static Object),
    Schema,
    /// A schema, or a boolean that keeps its meaning.
    SchemaOrFlag,
}

pub struct Object {
    pub name: &'static str,
    pub required: &'static [&'static str],
    pub keys: &'static [Key],
}

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
}

impl Object {
    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    pub fn key_names(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.keys.iter().map(|key| key.name)
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// `name ["required keys"] { "keys" | "of one shape" => shape, ... }`
macro_rules! object {
    ($name:literal $required:tt { $($($key:literal)|+ => $shape:expr,)* }) => {
        Object { name: $name, required: &$required, keys: &[$($(Key { name: $key, shape: $shape },)+)*] }
    };
}

pub static DOCUMENT: Object = object!("the document" ["info"] {
    "openapi" | "jsonSchemaDialect" | "tags" | "externalDocs" | "$schema" | "$self" | "webhooks" => Any,
    "info" => Shape::Object(&INFO),
    "servers" => SERVERS,
    "paths" => Shape::Extensible(&OrRef(&PATH)),
    "components" => Shape::Object(&COMPONENTS),
    "security" => SECURITY,
    "x-rust-crate" => Shape::Object(&CRATE),
    "x-rust-environment" => Shape::Object(&ENVIRONMENT),
    "x-rust-formats" => Map(&Text),
    "x-rust-derives" => List(&Text),
    "x-rust-errors" => Shape::Object(&ERRORS),
});

const SERVERS: Shape = List(&Shape::Object(&SERVER));
const CONTENT: Shape = Map(&Shape::Object(&MEDIA_TYPE));
const SECURITY: Shape = List(&Map(&List(&Text)));

pub static INFO: Object = object!("`info`" ["title"] {
    "title" | "version" | "summary" | "description" => Text,
    "termsOfService" | "contact" | "license" => Any,
});

pub static SERVER: Object = object!("a server" ["url"] {
    "url" | "name" | "description" => Text,
    "variables" => Map(&Shape::Object(&SERVER_VARIABLE)),
});

static SERVER_VARIABLE: Object = object!("a server variable" ["default"] {
    "default" | "description" => Text,
    "enum" => List(&Text),
});

static COMPONENTS: Object = object!("`components`" [] {
    "schemas" => Map(&Schema),
    "parameters" => Map(&OrRef(&PARAMETER)),
    "requestBodies" => Map(&OrRef(&REQUEST_BODY)),
    "responses" => Map(&OrRef(&RESPONSE)),
    "securitySchemes" => Map(&OrRef(&SECURITY_SCHEME)),
    "pathItems" => Map(&OrRef(&PATH)),
    "headers" | "examples" | "links" | "callbacks" | "mediaTypes" => Any,
});

pub static PATH: Object = object!("a path" [] {
    "get" | "put" | "post" | "delete" | "options" | "head" | "patch" | "trace" | "query" => Shape::Object(&OPERATION),
    "additionalOperations" => Map(&Shape::Object(&OPERATION)),
    "parameters" => List(&OrRef(&PARAMETER)),
    "summary" | "description" => Text,
    "servers" => SERVERS,
});

pub static OPERATION: Object = object!("an operation" [] {
    "operationId" | "summary" | "description" => Text,
    "parameters" => List(&OrRef(&PARAMETER)),
    "requestBody" => OrRef(&REQUEST_BODY),
    "responses" => Shape::Extensible(&OrRef(&RESPONSE)),
    "security" => SECURITY,
    "deprecated" | "x-rust-idempotent" => Flag,
    "tags" | "externalDocs" | "callbacks" => Any,
    "servers" => SERVERS,
    "x-rust-name" => Name,
    "x-rust-paging" => Shape::Object(&PAGING),
});

pub static PARAMETER: Object = object!("a parameter" ["name", "in"] {
    "name" | "description" => Text,
    "in" => Choice(&["query", "path", "header", "cookie"]),
    "style" => Choice(&["form", "simple", "spaceDelimited", "pipeDelimited", "deepObject", "matrix", "label", "cookie"]),
    "required" | "deprecated" | "explode" | "allowEmptyValue" | "allowReserved" | "x-rust-client-wide" => Flag,
    "x-rust-idempotency-key" => Flag,
    "schema" => Schema,
    "example" | "examples" => Any,
    "content" => CONTENT,
    "x-rust-name" => Name,
    "x-rust-exactly-one-of" | "x-rust-with-provider" => List(&Text),
});

pub static REQUEST_BODY: Object = object!("a request body" ["content"] {
    "content" => CONTENT,
    "description" => Text,
    "required" => Flag,
});

pub static RESPONSE: Object = object!("a response" [] {
    "content" => CONTENT,
    "summary" | "description" => Text,
    "headers" | "links" => Any,
});

pub static MEDIA_TYPE: Object = object!("a media type" [] {
    "schema" | "itemSchema" => Schema,
    "x-rust-final-marker" => Text,
    "encoding" => Map(&Shape::Object(&ENCODING)),
    "example" | "examples" | "description" => Any,
    // These are for lists of parts, which are only ever taken as bytes.
    "prefixEncoding" | "itemEncoding" => Any,
});

pub static ENCODING: Object = object!("an encoding" [] {
    "contentType" => Text,
    "style" => Choice(QUERY_STYLES),
    "explode" | "allowReserved" => Flag,
    "headers" => Any,
});

pub const QUERY_STYLES: &[&str] = &["form", "spaceDelimited", "pipeDelimited", "deepObject"];

pub static SECURITY_SCHEME: Object = object!("a security scheme" ["type"] {
    "type" => Choice(&["http", "apiKey", "oauth2", "openIdConnect", "mutualTLS"]),
    "in" => Choice(&["header", "query", "cookie"]),
    "name" | "scheme" | "description" | "bearerFormat" | "openIdConnectUrl" => Text,
    "flows" | "deprecated" | "oauth2MetadataUrl" => Any,
});

pub const TYPES: &[&str] = &[
    "string", "integer", "number", "boolean", "array", "object", "null",
];

pub static SCHEMA: Object = object!("a schema" [] {
    "$ref" | "format" | "title" | "description" | "summary" | "pattern" => Text,
    "type" => Choice(TYPES),
    "nullable" | "readOnly" | "writeOnly" | "deprecated" | "uniqueItems" => Flag,
    "exclusiveMinimum" | "exclusiveMaximum" => Flag,
    "minimum" | "maximum" | "multipleOf" => Number,
    "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => Count,
    "enum" => List(&Any),
    "required" => List(&Text),
    "properties" | "patternProperties" | "$defs" | "definitions" => Map(&Schema),
    "items" | "not" | "if" | "then" | "else" => Schema,
    "additionalProperties" => Shape::SchemaOrFlag,
    "allOf" | "oneOf" | "anyOf" | "prefixItems" => List(&Schema),
    "discriminator" => Shape::Object(&DISCRIMINATOR),
    "const" | "default" | "example" | "examples" | "externalDocs" | "xml" | "$schema" | "$id" | "$comment" => Any,
    "contentMediaType" | "contentEncoding" => Any,
    "contentSchema" => Schema,
    // These only narrow what is valid, which is left to the server.
    "propertyNames" | "contains" | "minContains" | "maxContains" | "dependentRequired" | "dependentSchemas" => Any,
    "unevaluatedProperties" | "unevaluatedItems" | "additionalItems" => Any,
    // A value behind a dynamic reference is kept as JSON.
    "$anchor" | "$dynamicAnchor" | "$dynamicRef" | "$recursiveAnchor" | "$recursiveRef" => Any,
    "x-rust-name" => Name,
    "x-rust-variants" => Map(&Name),
    "x-rust-deprecated-values" => List(&Text),
    "x-rust-max-bytes" => Count,
    "x-rust-derives" => List(&Text),
    "x-rust-type" => Shape::Object(&RUST_TYPE),
});

static RUST_TYPE: Object = object!("`x-rust-type`" ["crate", "version", "path"] {
    "crate" | "version" | "path" => Text,
    "parameters" => List(&Schema),
});

static DISCRIMINATOR: Object = object!("a discriminator" ["propertyName"] {
    "propertyName" => Text,
    "mapping" => Map(&Text),
});

/// What may stand beside `$ref`, other than in a schema.
pub static REFERENCE: Object = object!("a reference" [] {
    "$ref" | "summary" | "description" => Text,
});

static CRATE: Object = object!("`x-rust-crate`" [] {
    "name" | "version" | "description" | "repository" => Text,
    "keywords" => List(&Text),
    "publish" => Flag,
    "license" => Choice(&["MIT OR Apache-2.0", "MIT", "Apache-2.0"]),
    "dependencies" | "dev-dependencies" => Map(&Shape::Object(&DEPENDENCY)),
    "modules" => List(&Name),
    "runtime" => Shape::Object(&RUNTIME),
});

static RUNTIME: Object = object!("`x-rust-crate.runtime`" [] {
    "version" | "path" | "git" | "rev" => Text,
});

static DEPENDENCY: Object = object!("a dependency in `x-rust-crate`" [] {
    "version" | "package" | "path" => Text,
    "features" => List(&Text),
    "default-features" => Flag,
});

static ENVIRONMENT: Object = object!("`x-rust-environment`" [] {
    "credential" => List(&Name),
    "base-url" | "headers" => Name,
});

static ERRORS: Object = object!("`x-rust-errors`" [] {
    "detail" | "code" | "message" | "request-id" | "request-id-header" | "retry-header" => Text,
    "retry-statuses" => List(&Count),
    "transient-when-empty" => Map(&Text),
    "permanent" => List(&Text),
});

static PAGING: Object = object!("`x-rust-paging`" [] {
    "items" | "next" | "last" | "cursor" | "offset" | "page" | "next-url" | "more" | "total" | "size" => Text,
    "link-header" => Flag,
    "size-caps" => List(&Shape::Object(&SIZE_CAP)),
    "windows" => Shape::Object(&WINDOWS),
});

static SIZE_CAP: Object = object!("a size cap" ["parameter", "value", "maximum"] {
    "parameter" | "value" => Text,
    "maximum" => Count,
});

static WINDOWS: Object = object!("`windows`" ["field", "from", "to"] {
    "field" | "from" | "to" => Text,
});

pub const VERBS: [&str; 9] = [
    "get", "put", "post", "delete", "options", "head", "patch", "trace", "query",
];

/// The objects that have `x-rust-` keys, to recognise one that is misspelt or misplaced.
pub static EXTENDED: [&Object; 5] = [&DOCUMENT, &OPERATION, &PARAMETER, &MEDIA_TYPE, &SCHEMA];

/// Other tools write this key too, in forms and places of their own.
pub const TYPIFYS_KEY: &str = "x-rust-type";

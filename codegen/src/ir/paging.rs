//! How an operation's listing goes from page to page.

use super::{Field, Model, ModelId, Type};

pub struct Paging {
    pub item: Type,
    /// Empty if the body is the list.
    pub items: FieldPath,
    pub style: PagingStyle,
    pub more: Option<FieldPath>,
    pub total: Option<FieldPath>,
    pub size: Option<PageSize>,
    pub size_caps: Vec<SizeCap>,
    pub windows: Option<Windows>,
}

pub enum PagingStyle {
    Cursor {
        next: FieldPath,
        cursor: Target,
    },
    /// `last` starts at an item.
    Last {
        last: FieldPath,
        cursor: Target,
    },
    Offset(Counter),
    Page(Counter),
    NextUrl(FieldPath),
    LinkHeader,
}

/// An offset or a page number.
pub struct Counter {
    pub target: Target,
    /// Its value for the first page.
    pub first: u64,
}

/// The way to a value inside a response.
#[derive(Default)]
pub struct FieldPath {
    /// The fields of structs that it passes.
    pub fields: Vec<FieldId>,
    /// The keys after those, inside a map, a union or untyped JSON.
    pub rest: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct FieldId {
    pub model: ModelId,
    pub index: usize,
}

impl FieldId {
    pub fn of(self, models: &[Model]) -> &Field {
        &models[self.model].fields()[self.index]
    }
}

impl FieldPath {
    /// Each key on the way, as it is on the wire.
    pub fn keys<'a>(&'a self, models: &'a [Model]) -> Vec<&'a str> {
        let fields = self.fields.iter().map(|field| &field.of(models).wire);
        fields.chain(&self.rest).map(String::as_str).collect()
    }
}

/// A place in a request that paging writes to.
pub struct Target {
    /// An index into the operation's inputs.
    pub input: usize,
    /// The way on from that input, if the place is inside it.
    pub path: FieldPath,
    pub ty: Type,
}

pub struct PageSize {
    pub target: Target,
    /// Without one, the size is left to the server.
    pub max: Option<u64>,
}

/// A lower limit on the page size, for when an input has some value.
pub struct SizeCap {
    pub input: usize,
    pub value: String,
    pub max: u64,
}

pub struct Windows {
    /// The way from an item to its time.
    pub field: FieldPath,
    pub from: usize,
    pub to: usize,
}

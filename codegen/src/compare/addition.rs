//! The additive differences from a vendor's API, with what `upstream --apply` needs to write them into the spec.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::findings::Findings;
use crate::diagnostic::Span;
use crate::ir::{Input, Type};

/// Spans are in our spec. Types are in the vendor's API.
#[derive(Clone)]
pub enum Addition {
    Value {
        value: Value,
        /// For each of our values, the `enum` or `const` key that lists it.
        keywords: Rc<[Span]>,
    },
    Parameter {
        input: Box<Input>,
        /// See [`Operation::key_spans`](crate::ir::Operation::key_spans).
        operation_keys: Vec<Span>,
    },
    Field {
        field: Box<NewField>,
        /// The key of each field that our object has.
        siblings: Rc<[Span]>,
    },
}

#[derive(Clone)]
pub struct NewField {
    pub wire: String,
    pub ty: Type,
    pub deprecated: bool,
    pub read_only: bool,
    pub write_only: bool,
}

impl Findings<'_> {
    /// Attaches `addition` to the most recent finding.
    pub fn attach(&mut self, addition: Addition) {
        if let Some(finding) = self.found.last_mut() {
            finding.addition = Some(addition);
        }
    }

    /// Attaches an addition to each added enum value, and puts those findings in the order of `vendor_values`.
    ///
    /// Does nothing if `keywords` is empty, because a first value would restrict a type that allows any.
    pub fn attach_values(&mut self, vendor_values: &[Value], keywords: Rc<[Span]>) {
        if keywords.is_empty() || self.found.is_empty() {
            return;
        }
        let values = vendor_values.iter().map(Value::to_string);
        let indexes: HashMap<_, _> = values.zip(0..).collect();
        let get_index = |added: &Option<String>| indexes.get(added.as_ref()?).copied();
        self.found
            .sort_by_key(|finding| get_index(&finding.edit.new));
        for finding in &mut self.found {
            finding.addition = get_index(&finding.edit.new).map(|index: usize| Addition::Value {
                value: vendor_values[index].clone(),
                keywords: keywords.clone(),
            });
        }
    }
}

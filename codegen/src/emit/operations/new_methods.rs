//! Names the methods that builders have gained since the first release.
//!
//! The older ones make a setter of the same name take another. If these did so too, an upgrade would
//! rename a setter that programs use. So here the method gives way, and ends in `_response`.

use syn::Ident;

use crate::emit::source::ident;
use crate::ir::{Operation, Role};
use crate::text::scope::{Case, Scope};

pub struct NewMethods(Scope<'static>);

impl NewMethods {
    pub fn of(operation: &Operation) -> Self {
        let mut scope = Scope::new(Case::Snake, &[]);
        for input in &operation.inputs {
            if matches!(input.role, Role::Setter | Role::ClientWide) {
                scope.invent(&input.name, None);
            }
        }
        Self(scope)
    }

    pub fn name(&mut self, wanted: &str) -> Ident {
        ident(&self.0.invent(wanted, Some("response")))
    }
}

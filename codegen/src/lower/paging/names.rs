//! Finds the field or parameter that a key of `x-rust-paging` names.

use crate::diagnostic::{Faults, Span};
use crate::ir::{FieldId, FieldPath, Kind, Operation, Place, Presence, Role, Shape, Target, Type};
use crate::lower::pointer;
use crate::lower::schema::{Schemas, type_label};
use crate::spec::check::Extension;

pub struct Finder<'r, 'a> {
    pub operation: &'r Operation,
    /// Whether the operation lacks a part through a fault that is already reported.
    pub incomplete: bool,
    pub schemas: &'r Schemas<'a>,
    pub faults: &'r mut Faults,
}

/// What a key may name.
#[derive(Clone, Copy)]
pub enum Wanted {
    List,
    Cursor,
    Url,
    Flag,
    Count,
    Time,
    Anything,
}

/// A value in a response, or inside an input.
pub struct Found {
    pub path: FieldPath,
    pub ty: Type,
}

struct Candidate<'a> {
    wire: &'a str,
    ty: &'a Type,
    span: Span,
    fits: bool,
}

impl Wanted {
    fn label(self) -> &'static str {
        match self {
            Self::List => "list ",
            Self::Cursor => "string or integer ",
            Self::Url => "string ",
            Self::Flag => "boolean ",
            Self::Count => "integer ",
            Self::Time => "date-time ",
            Self::Anything => "",
        }
    }

    fn fits(self, ty: &Type, schemas: &Schemas<'_>) -> bool {
        let is_like_text = match ty.shape {
            Shape::Model(id) => !matches!(schemas.models[id].kind, Kind::Struct { .. }),
            _ => matches!(ty.shape, Shape::Text | Shape::Any),
        };
        match self {
            Self::List => matches!(ty.shape, Shape::List(_)),
            Self::Cursor => !matches!(ty.shape, Shape::List(_) | Shape::Boolean),
            Self::Url => is_like_text,
            Self::Flag => matches!(ty.shape, Shape::Boolean | Shape::Any),
            Self::Count => is_like_text || matches!(ty.shape, Shape::Integer(_) | Shape::Number),
            Self::Time => ty.shape == Shape::Time,
            Self::Anything => true,
        }
    }
}

impl Finder<'_, '_> {
    /// The field of `holder` that `setting` names, or points to.
    pub fn field(
        &mut self,
        setting: Extension<'_>,
        holder: &Type,
        wanted: Wanted,
    ) -> Option<Found> {
        let text = setting.text()?;
        // A field may itself be called `/next`.
        let is_name = matches!(holder.shape, Shape::Model(id)
            if self.schemas.models[id].fields().iter().any(|field| field.wire == text));
        let keys = pointer::keys(text).filter(|_| !is_name);
        let keys = keys.unwrap_or_else(|| vec![text.to_owned()]);
        self.follow(holder, &keys, wanted, setting.position.span)
    }

    /// The parameter that `setting` names, or the field of the body that it names or points to.
    pub fn target(&mut self, setting: Extension<'_>, wanted: Wanted) -> Option<Target> {
        let text = self.wire_name(setting.text()?);
        let text = text.as_str();
        let span = setting.position.span;
        let inputs = &self.operation.inputs;
        let is_named = inputs
            .iter()
            .any(|input| input.place != Place::Body && input.wire == text);
        let whole_body = inputs.iter().position(|input| input.place == Place::Body);
        let (input, keys) = match (pointer::keys(text), whole_body) {
            (keys, Some(body)) if !is_named => {
                (body, keys.unwrap_or_else(|| vec![text.to_owned()]))
            }
            (Some(mut keys), None) if !is_named => {
                let first = keys.remove(0);
                let wanted = if keys.is_empty() {
                    wanted
                } else {
                    Wanted::Anything
                };
                (
                    self.choose_input(&first, wanted, Some(Place::Field), span)?,
                    keys,
                )
            }
            _ => (self.input(setting, wanted)?, Vec::new()),
        };
        let Found { path, ty } = self.follow(&inputs[input].ty, &keys, wanted, span)?;
        Some(Target { input, path, ty })
    }

    /// The index of the input that `setting` names.
    pub fn input(&mut self, setting: Extension<'_>, wanted: Wanted) -> Option<usize> {
        let name = self.wire_name(setting.text()?);
        self.choose_input(&name, wanted, None, setting.position.span)
    }

    /// A header may be named in any case, but its input has one.
    fn wire_name(&self, name: &str) -> String {
        let inputs = &self.operation.inputs;
        let exact = inputs.iter().find(|input| input.wire == name);
        let mut headers = inputs.iter().filter(|input| input.place == Place::Header);
        let input = exact.or_else(|| headers.find(|input| input.wire.eq_ignore_ascii_case(name)));
        input.map_or(name, |input| &input.wire).to_owned()
    }

    fn choose_input(
        &mut self,
        name: &str,
        wanted: Wanted,
        place: Option<Place>,
        span: Span,
    ) -> Option<usize> {
        let mut candidates = Vec::new();
        for input in &self.operation.inputs {
            candidates.push(Candidate {
                wire: &input.wire,
                ty: &input.ty,
                span: input.span,
                fits: matches!(input.role, Role::Setter | Role::Argument)
                    && place.is_none_or(|place| place == input.place)
                    && wanted.fits(&input.ty, self.schemas),
            });
        }
        let kind = if place.is_some() {
            "body field"
        } else {
            "parameter"
        };
        let lacks = format!("this operation has no {}{kind}", wanted.label());
        self.choose(name, span, &candidates, &lacks, self.incomplete)
    }

    fn follow(
        &mut self,
        start: &Type,
        keys: &[String],
        wanted: Wanted,
        span: Span,
    ) -> Option<Found> {
        let schemas = self.schemas;
        let mut path = FieldPath::default();
        let mut ty = start;
        for (depth, key) in keys.iter().enumerate() {
            let model = match ty.shape {
                Shape::Model(id) if matches!(schemas.models[id].kind, Kind::Struct { .. }) => id,
                _ => {
                    path.rest = keys[depth..].to_vec();
                    return self.past_structs(ty, path, wanted, span);
                }
            };
            let wanted = if depth + 1 == keys.len() {
                wanted
            } else {
                Wanted::Anything
            };
            let fields = schemas.models[model].fields();
            let mut candidates = Vec::new();
            for field in fields {
                candidates.push(Candidate {
                    wire: &field.wire,
                    ty: &field.ty,
                    span: field.span,
                    fits: wanted.fits(&field.ty, schemas)
                        && !matches!(field.presence, Presence::Fixed(_)),
                });
            }
            let lacks = format!(
                "`{}` has no {}field",
                schemas.models[model].name,
                wanted.label()
            );
            let are_missing = schemas.incomplete.contains(&model);
            let index = self.choose(key, span, &candidates, &lacks, are_missing)?;
            path.fields.push(FieldId { model, index });
            ty = &fields[index].ty;
        }
        Some(Found {
            path,
            ty: ty.clone(),
        })
    }

    /// Inside a map, a union or untyped JSON, a value is looked up when the client runs.
    fn past_structs(
        &mut self,
        ty: &Type,
        path: FieldPath,
        wanted: Wanted,
        span: Span,
    ) -> Option<Found> {
        let needs_type = matches!(wanted, Wanted::List | Wanted::Time);
        if needs_type && self.is_unknown(ty) {
            return None;
        }
        if needs_type || !pointer::reaches(ty, &path.rest, self.schemas) {
            let problem = format!(
                "`{}` has no {}field called `{}`",
                type_label(&self.schemas.models, ty),
                wanted.label(),
                path.rest.join("/")
            );
            self.faults.add(
                span,
                problem,
                "describe it as an object with that property, or name another",
            );
            return None;
        }
        let ty = Type::plain(Shape::Any);
        Some(Found { path, ty })
    }

    /// If some `are_missing`, the name may be that of one which could not be read.
    fn choose(
        &mut self,
        name: &str,
        span: Span,
        candidates: &[Candidate<'_>],
        lacks: &str,
        are_missing: bool,
    ) -> Option<usize> {
        let is_it = |candidate: &Candidate<'_>| candidate.fits && candidate.wire == name;
        if let Some(index) = candidates.iter().position(is_it) {
            return Some(index);
        }
        let problem = format!("{lacks} called `{name}`");
        match candidates.iter().find(|candidate| candidate.wire == name) {
            Some(misfit) if self.is_unknown(misfit.ty) => {}
            Some(misfit) => {
                self.faults
                    .add(span, problem, "correct its definition, or name another")
                    .note(misfit.span, "this has the name, but is of another kind");
            }
            None if are_missing => {}
            None => {
                let fitting = candidates.iter().filter(|candidate| candidate.fits);
                let known = fitting.map(|candidate| candidate.wire);
                self.faults.misspelt(span, problem, name, known);
            }
        }
        None
    }

    /// Whether a type may have been lost to a fault that is already reported.
    fn is_unknown(&self, ty: &Type) -> bool {
        ty.shape == Shape::Any && self.schemas.any_incomplete
    }
}

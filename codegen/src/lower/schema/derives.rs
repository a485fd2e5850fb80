//! Gives models the traits that `x-rust-derives` asks for.

use super::{Schemas, View, rust_path};
use crate::diagnostic::{Faults, Span};
use crate::ir::{Additions, Derive, Kind, Model, ModelId, Shape, models_holding};
use crate::spec::check::Extension;

/// What every model has, as far as it can.
const ALWAYS: [&str; 6] = [
    "Clone",
    "Debug",
    "Default",
    "Deserialize",
    "PartialEq",
    "Serialize",
];

struct Request {
    derive: Derive,
    span: Span,
    /// `None` asks it of every model that can have it.
    model: Option<ModelId>,
}

#[derive(Default)]
pub struct Derives(Vec<Request>);

/// Notes what is asked for where the value is written. `model` is the one that it is, or is a list or map of.
pub fn of_schema(schemas: &mut Schemas<'_>, view: &View<'_>, model: Option<ModelId>) {
    for name in &view.written().rust_derives {
        if model.is_none() {
            let problem = "this schema has no type of its own that could derive a trait";
            schemas
                .faults
                .add(name.span, problem, "remove `x-rust-derives`");
            return;
        }
        schemas.derives.request(
            name.value,
            name.span,
            model,
            schemas.additions,
            &mut schemas.faults,
        );
    }
}

impl Derives {
    pub fn of_document(given: Extension<'_>, additions: &Additions, faults: &mut Faults) -> Self {
        let mut derives = Self::default();
        for item in given.items() {
            derives.request(
                item.text().unwrap_or_default(),
                item.position.span,
                None,
                additions,
                faults,
            );
        }
        derives
    }

    fn request(
        &mut self,
        text: &str,
        span: Span,
        model: Option<ModelId>,
        additions: &Additions,
        faults: &mut Faults,
    ) {
        let is_standard = ["std::", "core::", "serde::"]
            .iter()
            .any(|root| text.trim_start_matches("::").starts_with(root));
        let name = text
            .rsplit("::")
            .next()
            .filter(|_| is_standard)
            .unwrap_or(text);
        let derives = match name {
            _ if ALWAYS.contains(&name) => return,
            "Eq" => vec![Derive::Eq],
            "Hash" => vec![Derive::Hash],
            "PartialOrd" => vec![Derive::PartialOrd],
            "Ord" => vec![Derive::Ord, Derive::PartialOrd],
            _ if is_standard || !text.contains("::") || text.contains('<') => {
                let help = "name `Eq`, `Hash`, `PartialOrd` or `Ord`, or the whole path of a dependency's macro";
                faults.add(span, format!("`{text}` cannot be derived"), help);
                return;
            }
            _ => Vec::from_iter(rust_path::read(text, span, additions, faults).map(Derive::Other)),
        };
        self.0.extend(derives.into_iter().map(|derive| Request {
            derive,
            span,
            model,
        }));
    }

    /// It needs all the models, since a trait depends on all that a model holds.
    pub fn grant(self, models: &mut [Model], faults: &mut Faults) {
        if self.0.is_empty() {
            return;
        }
        let has_float = models_holding(models, |shape| *shape == Shape::Number);
        for Request {
            derive,
            span,
            model,
        } in self.0
        {
            let mut pending = match model {
                Some(id) => vec![id],
                None => (0..models.len()).collect(),
            };
            while let Some(id) = pending.pop() {
                if let Some(obstacle) = obstacle(&derive, &models[id], has_float[id]) {
                    if model.is_some() {
                        let problem = format!(
                            "`{}` cannot have `{derive:?}`, since {obstacle}",
                            models[id].name
                        );
                        faults.add(span, problem, "remove it, or ask for it on the document, where it goes to the types that can have it");
                    }
                } else if models[id].derives.insert(derive.clone())
                    && !matches!(derive, Derive::Other(_))
                {
                    let parts = models[id].parts();
                    pending.extend(parts.into_iter().filter_map(|ty| ty.model_within()));
                }
            }
        }
    }
}

fn obstacle(derive: &Derive, model: &Model, has_float: bool) -> Option<&'static str> {
    match derive {
        Derive::Eq | Derive::Hash if has_float => Some("it holds a float"),
        Derive::Ord | Derive::PartialOrd if !matches!(model.kind, Kind::Enum(_) | Kind::Id) => {
            Some("only enums and ids have an order")
        }
        _ => None,
    }
}

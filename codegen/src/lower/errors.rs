//! Reads `x-rust-errors`, and names the types of error bodies.

use indexmap::IndexSet;

use super::schema::{Schemas, type_label};
use super::{is_token, pointer};
use crate::diagnostic::Faults;
use crate::ir::{ErrorBody, ErrorDetail, Errors, Kind, Model, Presence, Shape, Transient, Type};
use crate::spec::check::Extension;
use crate::text::scope::{Case, Scope};

pub fn lower(
    settings: Extension<'_>,
    bodies: IndexSet<Type>,
    schemas: &Schemas<'_>,
    faults: &mut Faults,
) -> Errors {
    let bodies = Vec::from_iter(bodies);
    let code = pointer(settings.at("code"), &bodies, schemas, faults);
    let known_codes = code
        .as_deref()
        .and_then(|code| tags_at(code, &bodies, &schemas.models));
    for key in ["permanent", "transient-when-empty"] {
        check_codes(settings, key, known_codes.as_deref(), faults);
    }
    let mut transient = Vec::new();
    for (code, setting) in settings.at("transient-when-empty").entries() {
        if let Some(when_empty) = pointer(setting, &bodies, schemas, faults) {
            transient.push(Transient {
                code: code.to_owned(),
                when_empty,
            });
        }
    }
    Errors {
        detail: detail(settings.at("detail"), &bodies, schemas, faults),
        message: pointer(settings.at("message"), &bodies, schemas, faults),
        request_id: pointer(settings.at("request-id"), &bodies, schemas, faults),
        request_id_header: header(settings.at("request-id-header"), faults)
            .unwrap_or_else(|| "x-request-id".into()),
        permanent: settings
            .at("permanent")
            .texts()
            .map(str::to_owned)
            .collect(),
        retry_statuses: retry_statuses(settings, faults),
        retry_header: header(settings.at("retry-header"), faults),
        bodies: name_bodies(bodies, &schemas.models),
        code,
        transient,
    }
}

fn name_bodies(bodies: Vec<Type>, models: &[Model]) -> Vec<ErrorBody> {
    let mut scope = Scope::new(Case::Pascal, &[]);
    let mut named = Vec::new();
    for ty in bodies {
        let variant = scope.invent(&type_label(models, &ty), Some("body"));
        named.push(ErrorBody { variant, ty });
    }
    named
}

fn header(setting: Extension<'_>, faults: &mut Faults) -> Option<String> {
    let name = setting.text()?;
    if !is_token(name) {
        faults.add(
            setting.position.span,
            format!("`{name}` cannot be the name of a header"),
            "correct it",
        );
    }
    Some(name.to_lowercase())
}

fn retry_statuses(settings: Extension<'_>, faults: &mut Faults) -> Vec<u16> {
    let mut statuses = Vec::new();
    for setting in settings.at("retry-statuses").items() {
        if let Some(status @ 400..600) = setting.value.as_u64() {
            statuses.push(status as u16);
        } else {
            faults.add(
                setting.position.span,
                format!("`{}` is not the status of a failure", setting.value),
                "write one from 400 to 599",
            );
        }
    }
    statuses
}

fn detail(
    wire: Extension<'_>,
    bodies: &[Type],
    schemas: &Schemas<'_>,
    faults: &mut Faults,
) -> Option<ErrorDetail> {
    let text = wire.text()?;
    let id = match bodies {
        [] => return None,
        [
            Type {
                shape: Shape::Model(id),
                ..
            },
        ] => *id,
        _ => {
            let problem = "`detail` needs every error response to have the same schema";
            faults.add(
                wire.position.span,
                problem,
                "share one schema, or remove `detail`",
            );
            return None;
        }
    };
    let fields = schemas.models[id].fields().iter();
    let mut required =
        fields.filter(|field| field.presence == Presence::Required && !field.ty.nullable);
    let known = required.clone().map(|field| field.wire.as_str());
    if let Some(field) = required.find(|field| field.wire == text) {
        return Some(ErrorDetail {
            field: field.name.clone(),
            ty: field.ty.clone(),
        });
    }
    if !schemas.incomplete.contains(&id) {
        faults.misspelt(
            wire.position.span,
            format!("the error body has no required field `{text}`"),
            text,
            known,
        );
    }
    None
}

fn pointer(
    setting: Extension<'_>,
    bodies: &[Type],
    schemas: &Schemas<'_>,
    faults: &mut Faults,
) -> Option<String> {
    let text = setting.text()?;
    let Some(keys) = pointer::keys(text) else {
        faults.add(
            setting.position.span,
            format!("`{text}` is not a JSON pointer"),
            "write it like `/error/message`",
        );
        return None;
    };

    if !bodies.is_empty() && !bodies.iter().any(|ty| pointer::reaches(ty, &keys, schemas)) {
        faults.add(
            setting.position.span,
            format!("no error body has a field at `{text}`"),
            "correct the pointer",
        );
    }
    Some(text.to_owned())
}

/// The values at `pointer`, if it leads to the tag of a union.
fn tags_at<'m>(pointer: &str, bodies: &'m [Type], models: &'m [Model]) -> Option<Vec<&'m str>> {
    let (holder, last) = pointer.rsplit_once('/')?;
    let mut model = &models[bodies.first()?.model_within()?];
    for step in holder.split('/').skip(1) {
        let field = model.fields().iter().find(|field| field.wire == step)?;
        model = &models[field.ty.model_within()?];
    }
    match &model.kind {
        Kind::Union {
            tag: Some(tag),
            variants,
        } if tag == last => variants
            .iter()
            .map(|variant| variant.tag.as_ref()?.as_str())
            .collect(),
        _ => None,
    }
}

/// A misspelt code would change what is retried in silence, so each is held against the known ones.
fn check_codes(settings: Extension<'_>, key: &str, known: Option<&[&str]>, faults: &mut Faults) {
    let codes = settings.at(key);
    if !codes.is_given() {
        return;
    }
    if !settings.has("code") {
        let help = "say where a body has its code, like `code: /error/type`";
        faults.add(
            codes.position.key_span,
            format!("`{key}` needs `code`"),
            help,
        );
    }
    let Some(known) = known else {
        return;
    };
    let listed = codes
        .items()
        .into_iter()
        .filter_map(|setting| Some((setting.text()?, setting.position.span)));
    let keys = codes
        .entries()
        .into_iter()
        .map(|(code, setting)| (code, setting.position.key_span));
    for (code, span) in listed.chain(keys) {
        if !known.contains(&code) {
            faults.misspelt(
                span,
                format!("no error has the code `{code}`"),
                code,
                known.iter().copied(),
            );
        }
    }
}

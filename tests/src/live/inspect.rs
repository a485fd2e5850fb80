//! Finds what a decoded reply holds that the spec does not know: fields in `extra`, and `Unknown` values.

use anthropic_memory_stores::serde_json::{Map, Value};
use anthropic_memory_stores::types::{
    Actor, DeletedMemory, DeletedMemoryStore, ErrorDetail, ErrorResponse, Memory, MemoryListItem,
    MemoryOperation, MemoryPage, MemoryStore, MemoryStorePage, MemoryVersion, MemoryVersionPage,
    ProblemDetails,
};

use super::report::{Report, name};

pub trait Inspect {
    fn report_unknowns(&self, report: &mut Report);
}

fn extra(report: &mut Report, model: &str, fields: &Map<String, Value>) {
    for field in fields.keys() {
        let finding = format!("has a field {} that the spec lacks", name(field));
        report.difference(&format!("`{model}`"), &finding);
    }
}

fn unknown(report: &mut Report, model: &str, value: Option<&str>) {
    let finding = format!("has the unknown value {}", name(value.unwrap_or_default()));
    report.difference(&format!("`{model}`"), &finding);
}

impl<T: Inspect> Inspect for Option<T> {
    fn report_unknowns(&self, report: &mut Report) {
        if let Some(value) = self {
            value.report_unknowns(report);
        }
    }
}

impl<T: Inspect> Inspect for Vec<T> {
    fn report_unknowns(&self, report: &mut Report) {
        for item in self {
            item.report_unknowns(report);
        }
    }
}

/// Each struct, with those of its fields that hold other models.
macro_rules! inspect_structs {
    ($($model:ident { $($field:ident),* })*) => {$(
        impl Inspect for $model {
            fn report_unknowns(&self, report: &mut Report) {
                extra(report, stringify!($model), &self.extra);
                $(self.$field.report_unknowns(report);)*
            }
        }
    )*};
}

inspect_structs! {
    MemoryStore {}
    MemoryStorePage { data }
    DeletedMemoryStore {}
    Memory {}
    DeletedMemory {}
    MemoryVersion { operation, created_by, redacted_by }
    MemoryVersionPage { data }
    ErrorResponse { error }
    ProblemDetails {}
}

impl Inspect for MemoryPage {
    fn report_unknowns(&self, report: &mut Report) {
        // The fake expects this one, so it has a check of its own.
        let mut fields = self.extra.clone();
        fields.remove("prefixes");
        extra(report, "MemoryPage", &fields);
        self.data.report_unknowns(report);
    }
}

impl Inspect for MemoryListItem {
    fn report_unknowns(&self, report: &mut Report) {
        match self {
            Self::Memory(memory) => memory.report_unknowns(report),
            Self::MemoryPrefix(prefix) => extra(report, "MemoryPrefix", &prefix.extra),
            Self::Unknown(json) => unknown(report, "MemoryListItem", json["type"].as_str()),
            _ => {}
        }
    }
}

impl Inspect for MemoryOperation {
    fn report_unknowns(&self, report: &mut Report) {
        if let Self::Unknown(value) = self {
            unknown(report, "MemoryOperation", Some(value));
        }
    }
}

impl Inspect for Actor {
    fn report_unknowns(&self, report: &mut Report) {
        match self {
            Self::ApiActor(actor) => extra(report, "ApiActor", &actor.extra),
            Self::SessionActor(actor) => extra(report, "SessionActor", &actor.extra),
            Self::UserActor(actor) => extra(report, "UserActor", &actor.extra),
            Self::ServiceAccountActor(actor) => extra(report, "ServiceAccountActor", &actor.extra),
            Self::Unknown(json) => unknown(report, "Actor", json["type"].as_str()),
            _ => {}
        }
    }
}

impl Inspect for ErrorDetail {
    fn report_unknowns(&self, report: &mut Report) {
        match self {
            Self::InvalidRequestError(problem)
            | Self::AuthenticationError(problem)
            | Self::BillingError(problem)
            | Self::PermissionError(problem)
            | Self::NotFoundError(problem)
            | Self::ConflictError(problem)
            | Self::MemoryPreconditionFailedError(problem)
            | Self::RequestTooLarge(problem)
            | Self::RateLimitError(problem)
            | Self::ApiError(problem)
            | Self::TimeoutError(problem)
            | Self::OverloadedError(problem) => {
                extra(report, "Problem", &problem.extra);
                problem.details.report_unknowns(report);
            }
            Self::MemoryPathConflictError(conflict) => {
                extra(report, "PathConflict", &conflict.extra);
                conflict.details.report_unknowns(report);
            }
            Self::Unknown(json) => unknown(report, "ErrorDetail", json["type"].as_str()),
            _ => {}
        }
    }
}

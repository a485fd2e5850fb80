//! The API with all of OpenAPI resolved. Code is written from it, and two of them can be compared.
//!
//! Every `name` is a Rust identifier, every `wire` is spec text, and every `docs` is safe Markdown.

mod constraint;
mod cycles;
mod events;
mod model;
mod operation;
mod own;
mod paging;
mod remark;
mod types;

pub use constraint::*;
pub use cycles::*;
pub use events::{EventFormat, Events};
pub use model::*;
pub use operation::*;
pub use own::*;
pub use paging::*;
pub use remark::*;
pub use types::*;

pub struct Api {
    pub package: Package,
    pub additions: Additions,
    pub base_url: Option<String>,
    pub environment: Environment,
    /// The first is the one that `api_key` and the environment give a credential for.
    pub schemes: Vec<SecurityScheme>,
    pub errors: Errors,
    pub models: Vec<Model>,
    /// The constraints of the members of unions, and of their subschemas.
    pub union_schemas: Vec<Vec<Constraint>>,
    pub operations: Vec<Operation>,
    pub client_wide: Vec<Input>,
    pub left_out: Vec<LeftOut>,
    pub remarks: Vec<Remark>,
    pub referred: Referred,
}

pub struct Package {
    pub name: String,
    pub version: semver::Version,
    pub description: String,
    pub keywords: Vec<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
    pub publish: bool,
    pub title: String,
    pub docs: String,
}

impl Package {
    /// The name in `use` lines.
    pub fn library(&self) -> String {
        self.name.replace('-', "_")
    }
}

/// The names of the environment variables that the client reads.
pub struct Environment {
    /// The first that is set wins.
    pub credential: Vec<String>,
    pub base_url: String,
    /// Holds extra headers, one `Name: value` on each line.
    pub headers: Option<String>,
}

pub struct SecurityScheme {
    /// Its key under `securitySchemes`.
    pub key: String,
    /// The method of `ClientBuilder` that takes its credential.
    pub setter: String,
    pub docs: String,
    pub scheme: Scheme,
    pub client_credentials: Option<ClientCredentials>,
}

/// How to get a token through OAuth's client credentials grant.
pub struct ClientCredentials {
    /// It may be relative to the base URL.
    pub token_url: String,
    pub scopes: Vec<String>,
}

/// Where a credential goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scheme {
    Bearer,
    Basic,
    Header(String),
    Query(String),
    Cookie(String),
}

pub struct Errors {
    pub bodies: Vec<ErrorBody>,
    /// The field of the only body that `Error::detail` gives out.
    pub detail: Option<ErrorDetail>,
    pub code: Option<String>,
    pub message: Option<String>,
    pub request_id: Option<String>,
    pub request_id_header: String,
    pub permanent: Vec<String>,
    /// Statuses that are retried besides 408, 429 and 5xx.
    pub retry_statuses: Vec<u16>,
    /// A response header whose `true` or `false` overrides the status.
    pub retry_header: Option<String>,
    pub transient: Vec<Transient>,
}

pub struct ErrorBody {
    /// Its name in the enum that is made if there are several bodies.
    pub variant: String,
    pub ty: Type,
}

pub struct ErrorDetail {
    pub field: String,
    pub ty: Type,
}

/// An error that changed nothing and soon passes, known by an empty string in its body.
pub struct Transient {
    pub code: String,
    /// A JSON pointer to that string.
    pub when_empty: String,
}

/// An operation that a lenient run could not express.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The verb, in upper case.
    pub method: String,
    /// The path, as the spec writes it.
    pub path: String,
    /// The first fault that it depends on.
    pub reason: String,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let line = format!("{} {}: {}", self.method, self.path, self.reason);
        f.write_str(&line.replace(char::is_control, " "))
    }
}

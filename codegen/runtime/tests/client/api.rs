//! The tables and builders of a small API.

use serde_json::Value;

use crate::runtime::{
    Api, Auth, Body, BodyFormat, Call, CredentialSource, ErrorFormat, EventFormat, Framing,
    Location, Operation, Parameter, Scheme, SchemeKind, call_methods, decode, download_method,
    events_method, oauth,
};
use crate::{Client, ClientBuilder, Upload};

static API: Api = Api {
    user_agent: "example/1.0",
    base_url: None,
    base_url_variable: "EXAMPLE_BASE_URL",
    headers_variable: None,
    schemes: &[
        Scheme {
            kind: SchemeKind::Bearer,
            setter: "api_key",
        },
        Scheme {
            kind: SchemeKind::Query("sudo"),
            setter: "sudo_credential",
        },
        Scheme {
            kind: SchemeKind::Cookie("session"),
            setter: "session_credential",
        },
    ],
    credential_required: true,
    credential_variables: &[],
    errors: ErrorFormat {
        code: None,
        message: None,
        request_id: None,
        request_id_header: "request-id",
        permanent: &[],
        transient: &[],
        retry_statuses: &[],
        retry_header: None,
    },
};

pub const GET: Operation = Operation {
    name: "get",
    method: "GET",
    path: "/item",
    server: None,
    accept: "application/json",
    returns_bytes: false,
    body: Body::None,
    body_format: BodyFormat::Json,
    auth: Auth {
        alternatives: &[&[0], &[2], &[1]],
        optional: false,
    },
    idempotent: true,
    idempotency_key: None,
    client_wide: &[&Parameter::header("tenant")],
    constants: &[],
    list_headers: &[],
    success_redirects: &[],
    decode_detail: |_, _| None,
};

pub const AUDIT: Operation = Operation {
    name: "audit",
    path: "/audit",
    ..GET
};

pub const GET_FILE: Operation = Operation {
    name: "get_file",
    returns_bytes: true,
    ..GET
};

pub const CREATE: Operation = Operation {
    name: "create",
    method: "POST",
    body: Body::Required("application/octet-stream"),
    body_format: BodyFormat::Raw,
    idempotent: false,
    ..GET
};

pub const CREATE_WITH_KEY: Operation = Operation {
    idempotency_key: Some("idempotency-key"),
    ..CREATE
};

static EVENTS: EventFormat = EventFormat {
    media_type: "application/jsonl",
    framing: Framing::Lines,
    final_marker: None,
    is_json: true,
};

#[derive(Clone)]
pub struct Builder {
    pub inner: Call,
}

call_methods!(Builder, Value, decode::json, send_raw);
download_method!(Builder, download, "*/*");
events_method!(Builder, events, Value, EVENTS, decode::json);

impl Builder {
    pub fn tenant(self, tenant: impl Into<String>) -> Self {
        self.header("tenant", tenant)
    }

    pub fn body(mut self, body: impl Into<Upload>) -> Self {
        let parameter = Parameter {
            name: "body",
            location: Location::Body,
            constraints: &[],
        };
        self.inner.params.set_bytes(parameter, body.into());
        self
    }
}

impl Client {
    /// Returns a builder with the key `api-key-1` and default settings.
    pub(crate) fn builder(base_url: &str) -> ClientBuilder {
        let mut builder = ClientBuilder::for_api(&API).base_url(base_url);
        let key = CredentialSource::Secret("api-key-1".into());
        builder.inner.set_generic_key(key);
        builder
    }

    pub(crate) fn call(&self, operation: &'static Operation) -> Builder {
        Builder {
            inner: Call::new(&self.0, operation),
        }
    }
}

impl ClientBuilder {
    pub(crate) fn scheme_credential(mut self, scheme: usize, secret: &str) -> Self {
        let source = CredentialSource::Secret(secret.into());
        self.inner.set_credential(scheme, source);
        self
    }

    pub(crate) fn client_credentials(mut self) -> Self {
        let flow = oauth::Flow {
            token_url: "/token",
            scopes: &[],
        };
        let source = flow.into_source("id".into(), "client&secret".into());
        self.inner.set_credential(0, source);
        self
    }
}

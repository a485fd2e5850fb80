// @generated src/client.rs. Do not edit: change the spec and generate the crate again.

//! What this API adds to the runtime's client and error.

use crate::{Client, ClientBuilder, Error};
use crate::operations::{
    ArchiveMemoryStore, CreateMemory, CreateMemoryStore, DeleteMemory, DeleteMemoryStore,
    GetMemory, GetMemoryStore, GetMemoryVersion, ListMemories, ListMemoryStores,
    ListMemoryVersions, RedactMemoryVersion, UpdateMemory, UpdateMemoryStore,
};
use crate::runtime::{
    Api, Auth, Body, BodyFormat, Constant, CredentialSource, ErrorFormat, ListHeader,
    Location, Operation, Parameter, Scheme, SchemeKind, TransientError, decode,
    for_each_type,
};
use crate::types::{AnthropicBeta, ErrorDetail, ErrorResponse};

impl Client {
    /// Makes a client from the environment, where a blank variable counts as unset.
    ///
    /// The credential is `ANTHROPIC_API_KEY`, else `ANTHROPIC_AUTH_TOKEN`.
    /// The base URL is `ANTHROPIC_BASE_URL`, else `https://api.anthropic.com`.
    /// Extra headers come from `ANTHROPIC_CUSTOM_HEADERS`, with one `Name: value` on each line.
    pub fn from_env() -> Result<Self, Error> {
        Self::builder().with_env().build()
    }

    /// Starts a client with settings of your own.
    pub fn builder() -> ClientBuilder {
        ClientBuilder::for_api(&API)
    }
}

impl ClientBuilder {
    /// Sets the API key or access token. White space around it is dropped.
    ///
    /// It goes in `authorization: Bearer`.
    ///
    /// An API key or a short-lived access token.
    pub fn api_key(mut self, key: impl Into<String>) -> Self {
        self.inner.set_generic_key(CredentialSource::Secret(key.into()));
        self
    }

    /// Sends calls with no credential, even those that the API describes as needing one.
    ///
    /// It sets aside any credential that was given so far, is inherited, or is in the environment.
    pub fn anonymous(mut self) -> Self {
        self.inner.set_anonymous();
        self
    }

    /// Customizes the `reqwest::ClientBuilder` of this client's connections, as to add a
    /// private CA or a client certificate.
    ///
    /// `hook` runs after the client's own settings, once for each connection pool. It cannot
    /// change redirects, retries or decompression. This replaces any `http_client`.
    ///
    /// reqwest sends its `default_headers` to every origin that a download is redirected
    /// to, so set a secret with `header` instead.
    pub fn configure_http(
        mut self,
        hook: impl Fn(
            crate::reqwest::ClientBuilder,
        ) -> crate::reqwest::ClientBuilder + Send + Sync + 'static,
    ) -> Self {
        self.inner.connect_options_mut().add_builder_hook(hook);
        self
    }
}

for_each_type! {
    impl (
        ClientBuilder,
        ListMemoryStores,
        CreateMemoryStore,
        GetMemoryStore,
        UpdateMemoryStore,
        DeleteMemoryStore,
        ArchiveMemoryStore,
        ListMemories,
        CreateMemory,
        GetMemory,
        UpdateMemory,
        DeleteMemory,
        ListMemoryVersions,
        GetMemoryVersion,
        RedactMemoryVersion,
    ) {
        /// Turns on a beta feature.
        ///
        /// Sent as `anthropic-beta`. Each use adds one value, and a call's values follow the client's.
        /// Exactly one of `agent-memory-2026-07-22` or `managed-agents-2026-04-01` is sent.
        /// If you give none, `agent-memory-2026-07-22` is added. More than one is an error.
        /// With a credential from a provider, `oauth-2025-04-20` is added.
        pub fn beta(mut self, beta: impl Into<AnthropicBeta>) -> Self {
            self.inner.params.push(HEADER_BETA, beta.into());
            self
        }

        /// The workspace to act in, as `wrkspc_...`. A credential that spans workspaces needs it.
        /// One that belongs to a single workspace can only name that one.
        ///
        /// Sent as `anthropic-workspace-id`. A call's value replaces the client's.
        pub fn workspace_id(mut self, workspace_id: impl Into<String>) -> Self {
            self.inner.params.set_string(HEADER_WORKSPACE_ID, workspace_id.into());
            self
        }

        /// Like [`Self::workspace_id`], but `None` changes nothing.
        pub fn set_workspace_id(self, value: Option<impl Into<String>>) -> Self {
            match value {
                Some(value) => self.workspace_id(value),
                None => self,
            }
        }
    }
}

impl Error {
    /// What went wrong in the server's own terms, to match on.
    pub fn detail(&self) -> Option<&ErrorDetail> {
        Some(&self.body()?.error)
    }

    /// The decoded body of a failed response, if it is what the API describes.
    pub fn body(&self) -> Option<&ErrorResponse> {
        self.0.detail()
    }
}

static API: Api = Api {
    user_agent: "anthropic-memory-stores/0.3.0",
    base_url: Some("https://api.anthropic.com"),
    base_url_variable: "ANTHROPIC_BASE_URL",
    headers_variable: Some("ANTHROPIC_CUSTOM_HEADERS"),
    schemes: &[
        Scheme {
            kind: SchemeKind::Bearer,
            setter: "api_key",
        },
    ],
    credential_required: true,
    credential_variables: &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    errors: ErrorFormat {
        code: Some("/error/type"),
        message: Some("/error/message"),
        request_id: Some("/request_id"),
        request_id_header: "request-id",
        permanent: &["memory_path_conflict_error", "memory_precondition_failed_error"],
        transient: &[
            TransientError {
                code: "memory_path_conflict_error",
                when_empty: "/error/conflicting_memory_id",
            },
        ],
        retry_statuses: &[409],
        retry_header: Some("x-should-retry"),
    },
};

/// The field values that an operation's table does not override.
pub(crate) const DEFAULTS: Operation = Operation {
    name: "",
    method: "GET",
    path: "",
    body: Body::None,
    idempotent: false,
    server: None,
    accept: "application/json",
    returns_bytes: false,
    body_format: BodyFormat::Json,
    auth: Auth {
        alternatives: &[&[0]],
        optional: false,
    },
    idempotency_key: None,
    client_wide: &[&HEADER_BETA, &HEADER_WORKSPACE_ID],
    constants: &[
        Constant {
            parameter: Parameter {
                name: "anthropic-version",
                location: Location::Header,
                constraints: &[],
            },
            value: "2026-10-21",
        },
    ],
    list_headers: &[
        ListHeader {
            name: "anthropic-beta",
            exactly_one_of: &["agent-memory-2026-07-22", "managed-agents-2026-04-01"],
            with_provider: &["oauth-2025-04-20"],
        },
    ],
    success_redirects: &[],
    decode_detail: |_, body| decode::error_detail(body, |body: ErrorResponse| body),
};

pub(crate) static HEADER_BETA: Parameter = Parameter {
    name: "anthropic-beta",
    location: Location::Header,
    constraints: &[],
};

pub(crate) static HEADER_WORKSPACE_ID: Parameter = Parameter {
    name: "anthropic-workspace-id",
    location: Location::Header,
    constraints: &[],
};

//! Gets tokens through OAuth's client credentials grant (RFC 6749).
//!
//! The token request is an ordinary call, with the client's connections, layers and limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqwest::Url;
use serde_json::Value;

use crate::runtime::api::{
    Api, Auth, Body, BodyFormat, ErrorFormat, Location, Operation, Parameter, Scheme, SchemeKind,
};
use crate::runtime::auth::Credential;
use crate::runtime::auth::provider::{Token, TokenFn, box_provider};
use crate::runtime::auth::secret::Secret;
use crate::runtime::auth::selection::Credentials;
use crate::runtime::call::Call;
use crate::runtime::call::failure::truncate_to_line;
use crate::runtime::client::ClientState;
use crate::runtime::client::config::CredentialSource;
use crate::runtime::error::{Error, ErrorKind};
use crate::runtime::options::TokenOptions;
use crate::runtime::request::Params;
use crate::runtime::request::url::{push_escaped, push_pair};
use crate::runtime::response::decode;
use crate::runtime::transport::bypass::bypass_stalled_layers;
use crate::runtime::transport::server::Server;

/// The spec's client credentials flow.
pub struct Flow {
    /// The token endpoint. It may be relative to the base URL.
    pub token_url: &'static str,
    /// The scopes that the operations need.
    pub scopes: &'static [&'static str],
}

/// The token request, with each of the two ways to authenticate the client.
struct TokenRequest {
    with_basic: Call,
    with_secret_in_body: Call,
    /// Set once the endpoint has rejected Basic and accepted the secret in the body.
    uses_body: AtomicBool,
}

impl Flow {
    /// Returns the credential for a client `id` and `secret`.
    pub fn into_source(self, id: String, secret: String) -> CredentialSource {
        CredentialSource::Exchange(Arc::new(move |client| {
            self.create_provider(client, id.trim(), secret.trim())
        }))
    }

    fn create_provider(
        &self,
        client: &ClientState,
        id: &str,
        secret: &str,
    ) -> Result<TokenFn, Error> {
        let url = self.resolve_url(client)?;
        if id.is_empty() || secret.is_empty() {
            let message = "the client id or the client secret is empty";
            return Err(Error::new(ErrorKind::Credential, message));
        }
        let mut form = self.encode_form(&client.token);
        let basic = Secret::basic(&percent_encode(id), &percent_encode(secret))?;
        let with_basic = create_call(client, &url, basic.redacting(secret), &form)?;
        push_pair(&mut form, "client_id", [id], ',');
        push_pair(&mut form, "client_secret", [secret], ',');
        let redaction_only = Secret::combine(Vec::new()).redacting(secret);
        let request = Arc::new(TokenRequest {
            with_basic,
            with_secret_in_body: create_call(client, &url, redaction_only, &form)?,
            uses_body: AtomicBool::new(false),
        });
        Ok(box_provider(
            move || request.clone().fetch_token(),
            |token| token,
        ))
    }

    fn resolve_url(&self, client: &ClientState) -> Result<Url, Error> {
        let mut base = client.server.url.clone();
        base.set_path(&format!("{}/", base.path().trim_end_matches('/')));
        let reference = client.token.url.as_deref().unwrap_or(self.token_url);
        let url = base
            .join(reference)
            .map_err(|cause| invalid_url_error().with_source(cause))?;
        let has_host = Url::parse(reference).is_ok() || url.origin() != base.origin();
        if has_host && client.has_custom_base_url && !client.token.is_url_confirmed {
            let message = format!(
                "`base_url` is set, but the client secret would go to {}",
                url.origin().ascii_serialization()
            );
            return Err(Error::new(ErrorKind::Config, message).with_help("set `token_url` too"));
        }
        Ok(url)
    }

    fn encode_form(&self, options: &TokenOptions) -> String {
        let scopes = match &options.scopes {
            Some(custom) => custom.join(" "),
            None => self.scopes.join(" "),
        };
        let mut form = "grant_type=client_credentials".to_owned();
        if !scopes.is_empty() {
            push_pair(&mut form, "scope", [scopes], ',');
        }
        form
    }
}

impl TokenRequest {
    async fn fetch_token(self: Arc<Self>) -> Result<Token, Error> {
        let send = |call: &Call| call.clone().send_for_body(decode::json::<Value>);
        if !self.uses_body.load(Ordering::Relaxed) {
            let result = send(&self.with_basic).await;
            if find_error_code(&result).as_deref() != Some("invalid_client") {
                return parse_token(result);
            }
        }
        let token = parse_token(send(&self.with_secret_in_body).await)?;
        self.uses_body.store(true, Ordering::Relaxed);
        Ok(token)
    }
}

/// Creates a call to `url` that has none of the client's extra headers, which are meant for the API.
fn create_call(client: &ClientState, url: &Url, secret: Secret, form: &str) -> Result<Call, Error> {
    let mut without_query = url.clone();
    without_query.set_query(None);
    let layers = client.middleware.clone();
    let state = ClientState {
        api: &TOKEN_API,
        error_boxing: client.error_boxing,
        server: Server::parse(without_query.as_str()).map_err(|_| invalid_url_error())?,
        has_custom_base_url: true,
        credentials: Credentials {
            by_scheme: vec![Some(Credential::Fixed(Arc::new(secret)))],
            ..Credentials::default()
        },
        exchange: None,
        token: TokenOptions::default(),
        identity: 0,
        options: client.options,
        params: Params::default(),
        pools: client.pools.clone(),
        middleware: layers.map(|layers| bypass_stalled_layers(layers, client.options.timeout)),
    };
    let mut call = Call::new(&state.into_client(), &TOKEN_OPERATION);
    // The call that needs the token is retried instead.
    call.options.retry.max_retries = 0;
    call.params.url = Some(Box::new(url.clone()));
    let params = &mut call.params;
    params.add_header("user-agent".into(), client.api.user_agent.into());
    params.set_string(Parameter::new("body", Location::Body), form.to_owned());
    Ok(call)
}

fn percent_encode(value: &str) -> String {
    let mut encoded = String::new();
    push_escaped(&mut encoded, value);
    encoded
}

fn invalid_url_error() -> Error {
    Error::new(ErrorKind::Config, "the token URL is invalid")
        .with_help("set `token_url`, like https://host/token")
}

/// Returns the response's `error`. Some endpoints send it with status 200.
fn find_error_code(result: &Result<Value, Error>) -> Option<String> {
    let get_code = |body: &Value| body["error"].as_str().map(truncate_to_line);
    match result {
        Ok(body) => get_code(body).filter(|_| body["access_token"].is_null()),
        Err(error) => get_code(&decode::parse_error_body(error.body.as_deref()?)),
    }
}

fn parse_token(result: Result<Value, Error>) -> Result<Token, Error> {
    let reject = |message: String| Err(Error::new(ErrorKind::Credential, message).with_help(HELP));
    let code = find_error_code(&result);
    let body = result.map_err(convert_error)?;
    let Some(secret) = body["access_token"].as_str() else {
        return reject(match code {
            Some(code) => format!("the token request failed: {code}"),
            None => "the token response has no `access_token`".to_owned(),
        });
    };
    // RFC 6749 requires `token_type`, but some endpoints omit it.
    if let Some(token_type) = body["token_type"].as_str()
        && !token_type.eq_ignore_ascii_case("bearer")
    {
        let token_type = truncate_to_line(token_type);
        let message = format!(
            "the token response has `token_type` {token_type:?}, but only Bearer is supported"
        );
        return Err(Error::new(ErrorKind::Credential, message));
    }
    let seconds = match &body["expires_in"] {
        Value::String(string) => string.parse().ok(),
        other => other.as_f64(),
    };
    let token = Token::new(secret);
    match seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
        Some(lifetime) => Ok(token.expires_in(lifetime)),
        None => Ok(token),
    }
}

/// Converts the error of a token request to the error of the call that needs the token.
fn convert_error(cause: Error) -> Error {
    let mut error = cause.clone_for_caller();
    error.kind = ErrorKind::Credential;
    error.is_unsent = true;
    error.message = format!("the token request failed: {}", cause.message);
    // A successful response that did not decode may contain a token.
    if cause.kind != ErrorKind::Status {
        (error.head, error.excerpt, error.body) = (None, None, None);
    }
    if cause.is_retryable {
        return error.into_transient();
    }
    error.with_help(HELP)
}

const HELP: &str = "check the client id, the secret, the scopes and the token URL";

static TOKEN_API: Api = Api {
    user_agent: "",
    base_url: None,
    base_url_variable: "",
    headers_variable: None,
    schemes: &[Scheme {
        kind: SchemeKind::Basic,
        setter: "client_credentials",
    }],
    credential_required: true,
    credential_variables: &[],
    errors: ErrorFormat {
        code: Some("/error"),
        message: Some("/error_description"),
        request_id: None,
        request_id_header: "x-request-id",
        permanent: &[],
        transient: &[],
        retry_statuses: &[],
        retry_header: None,
    },
};

static TOKEN_OPERATION: Operation = Operation {
    name: "client_credentials",
    method: "POST",
    path: "",
    server: None,
    accept: "application/json",
    returns_bytes: false,
    body: Body::Required("application/x-www-form-urlencoded"),
    body_format: BodyFormat::Raw,
    auth: Auth {
        alternatives: &[&[0]],
        optional: false,
    },
    idempotent: true,
    idempotency_key: None,
    client_wide: &[],
    constants: &[],
    list_headers: &[],
    success_redirects: &[],
    decode_detail: |_, _| None,
};

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn accepts_only_a_bearer_token() {
        for (body, expected) in [
            (json!({"access_token": "t"}), None),
            (json!({"access_token": "t", "token_type": "bEARer"}), None),
            (
                json!({"access_token": "t", "token_type": "DPoP"}),
                Some("\"DPoP\""),
            ),
            (json!({"error": "invalid_scope"}), Some("invalid_scope")),
            (json!([]), Some("no `access_token`")),
        ] {
            match (parse_token(Ok(body)), expected) {
                (Err(error), Some(expected)) => {
                    assert!(error.message.contains(expected), "{error}")
                }
                (result, _) => assert_eq!(result.is_ok(), expected.is_none()),
            }
        }
    }
}

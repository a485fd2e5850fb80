//! Authenticates by workload identity federation, with no API key.
//!
//! The platform, such as Kubernetes or a CI service, keeps a signed identity token in a file. The
//! program exchanges it for a short-lived access token, which the client keeps and renews.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use anthropic_memory_stores::reqwest::{self, Url, redirect};
use anthropic_memory_stores::serde_json::{self, Value, json};
use anthropic_memory_stores::{Client, Token};
use futures_util::TryStreamExt;

type BoxError = Box<dyn Error + Send + Sync>;

struct Federation {
    http: reqwest::Client,
    endpoint: Url,
    identity_token_file: String,
    /// The exchange's body, without the identity token.
    request: Value,
}

impl Federation {
    fn from_env() -> Result<Self, BoxError> {
        let required = |name: &str| env::var(name).map_err(|_| format!("set {name}"));
        let mut request = json!({
            "grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer",
            "federation_rule_id": required("ANTHROPIC_FEDERATION_RULE_ID")?,
            "organization_id": required("ANTHROPIC_ORGANIZATION_ID")?,
        });
        for (field, name) in [
            ("service_account_id", "ANTHROPIC_SERVICE_ACCOUNT_ID"),
            ("workspace_id", "ANTHROPIC_WORKSPACE_ID"),
        ] {
            if let Ok(value) = env::var(name) {
                request[field] = value.into();
            }
        }

        let base_url = env::var("ANTHROPIC_BASE_URL").unwrap_or("https://api.anthropic.com".into());
        let endpoint = Url::parse(&format!(
            "{}/v1/oauth/token",
            base_url.trim_end_matches('/')
        ))?;
        // The identity token is a secret, so it travels over TLS and follows no redirect.
        let http = reqwest::Client::builder().redirect(redirect::Policy::none());
        let http = match endpoint.host_str() {
            Some("127.0.0.1" | "[::1]" | "localhost") => http.no_proxy(),
            _ => http.https_only(true),
        };
        Ok(Self {
            http: http.build()?,
            endpoint,
            identity_token_file: required("ANTHROPIC_IDENTITY_TOKEN_FILE")?,
            request,
        })
    }

    async fn exchange(self: Arc<Self>) -> Result<Token, BoxError> {
        // It is read anew each time, since the platform replaces it and it may work only once.
        let mut request = self.request.clone();
        request["assertion"] = fs::read_to_string(&self.identity_token_file)?.trim().into();
        let response = self
            .http
            .post(self.endpoint.clone())
            .header(
                "anthropic-beta",
                "oauth-2025-04-20,oidc-federation-2026-04-01",
            )
            .header("content-type", "application/json")
            .body(request.to_string())
            .send()
            .await?;
        // The body of a failure may echo the identity token, so it stays out of the error.
        if !response.status().is_success() {
            return Err(format!("the token exchange got HTTP {}", response.status()).into());
        }

        let reply: Value = serde_json::from_slice(&response.bytes().await?)?;
        match (reply["access_token"].as_str(), reply["expires_in"].as_u64()) {
            (Some(token), Some(seconds)) => {
                Ok(Token::new(token).expires_in(Duration::from_secs(seconds)))
            }
            _ => Err("the token exchange gave no token with a lifetime".into()),
        }
    }
}

/// Usage: `federation`, with the variables that `Federation::from_env` reads.
#[tokio::main]
pub async fn main() -> Result<(), BoxError> {
    let federation = Arc::new(Federation::from_env()?);
    let client = Client::builder()
        .with_env()
        .token_provider(move || federation.clone().exchange())
        .build()?;

    let mut stores = client.list_memory_stores().items();
    while let Some(store) = stores.try_next().await? {
        println!("{}  {}", store.id, store.name);
    }
    Ok(())
}

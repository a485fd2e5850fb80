//! The exchange of a workload's identity token for an access token.

use hyper::Request;
use hyper::body::Bytes;
use serde_json::json;

use super::{Body, Reply, headers, reply};
use crate::model::{Organization, Refusal, TokenRequest};

const BETAS: [&str; 2] = ["oauth-2025-04-20", "oidc-federation-2026-04-01"];
const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";
const FIELDS: &[&str] = &[
    "grant_type",
    "assertion",
    "federation_rule_id",
    "organization_id",
    "service_account_id",
    "workspace_id",
];

pub(crate) fn exchange_token(organization: &mut Organization, request: &Request<Bytes>) -> Reply {
    if !headers::secrets(request.headers()).is_empty() {
        return Err(Refusal::invalid(
            "the token exchange takes no authorization or x-api-key",
        ));
    }
    for beta in BETAS {
        if !headers::has_beta(request.headers(), beta) {
            return Err(Refusal::invalid(format!(
                "anthropic-beta: must hold {beta}"
            )));
        }
    }
    let body = Body::parse(request, FIELDS)?;
    if body.required_text("grant_type")? != GRANT_TYPE {
        return Err(Refusal::invalid(format!(
            "grant_type: must be `{GRANT_TYPE}`"
        )));
    }
    let assertion = body.required_text("assertion")?;
    if assertion.is_empty() {
        return Err(Refusal::invalid("assertion: must not be empty"));
    }
    let token = organization.issue_token(&TokenRequest {
        assertion,
        rule_id: body.required_text("federation_rule_id")?,
        organization_id: body.required_text("organization_id")?,
        service_account_id: body.text("service_account_id")?,
        workspace_id: body.text("workspace_id")?,
    })?;
    reply(json!({
        "access_token": token.secret,
        "expires_in": token.lifetime.as_secs(),
        "token_type": "Bearer",
    }))
}

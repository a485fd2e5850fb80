use std::fs::{self, File};
use std::process;
use std::time::Duration;

use anthropic_memory_stores_fake::{Fake, Fault, Federation, FederationRule};
use reqwest::blocking::RequestBuilder;
use serde_json::{Value, json};

use crate::support::{Api, Reply, client, send};

const BETAS: &str = "oauth-2025-04-20,oidc-federation-2026-04-01";
const ASSERTION: &str = "made-up-identity-token";
const LIFETIME: Duration = Duration::from_secs(600);

fn start(rule: FederationRule) -> (Api, Federation) {
    let api = Api::start();
    let federation = api.add_federation_rule(rule).unwrap();
    (api, federation)
}

/// A valid exchange, but for `changes` to its body, and with no beta.
fn request(api: &Api, federation: &Federation, changes: Value) -> RequestBuilder {
    let mut body = json!({
        "grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer",
        "assertion": ASSERTION,
        "federation_rule_id": federation.rule_id,
        "organization_id": Fake::ORGANIZATION_ID,
    });
    for (key, value) in changes.as_object().unwrap() {
        body[key] = value.clone();
    }
    client()
        .post(format!("{}/v1/oauth/token", api.url()))
        .header("content-type", "application/json")
        .body(body.to_string())
}

fn exchange(api: &Api, federation: &Federation, changes: Value) -> Reply {
    send(request(api, federation, changes).header("anthropic-beta", BETAS))
}

fn list_with(api: &Api, token: &str) -> Reply {
    send(api.request_as(token, None, "GET", ""))
}

#[test]
fn a_token_works_until_it_expires_or_is_revoked() {
    let (api, federation) = start(FederationRule::new(LIFETIME));
    let reply = exchange(&api, &federation, json!({}));
    assert_eq!(reply.ok()["expires_in"], 600);
    let first = reply.text("access_token");
    api.advance(LIFETIME - Duration::from_micros(1));
    assert_eq!(list_with(&api, &first).status, 200);
    let second = exchange(&api, &federation, json!({})).text("access_token");

    api.advance(Duration::from_micros(1));
    let expired = list_with(&api, &first);
    assert_eq!(expired.error(), (401, "authentication_error"));
    assert_eq!(list_with(&api, &second).status, 200);
    api.revoke_tokens();
    assert_eq!(list_with(&api, &second).status, 401);
    assert_eq!(api.get("").status, 200);
}

#[test]
fn a_token_is_tied_to_one_workspace_of_its_rule() {
    let api = Api::start();
    let (a, b) = (api.add_workspace(), api.add_workspace());
    let (a, b, default) = (a.as_str(), b.as_str(), Fake::WORKSPACE_ID);
    for (covered, changes, expected) in [
        (vec![a], json!({}), Some(a)),
        (vec![a], json!({ "workspace_id": b }), None),
        (vec![a], json!({ "workspace_id": "default" }), None),
        (vec![a, b], json!({}), None),
        (vec![a, b], json!({ "workspace_id": b }), Some(b)),
        (vec![a, default], json!({}), Some(default)),
    ] {
        let rule = FederationRule::new(Duration::MAX).workspaces(&covered);
        let reply = exchange(&api, &api.add_federation_rule(rule).unwrap(), changes);
        let Some(expected) = expected else {
            assert_eq!(reply.status, 401, "{covered:?}");
            continue;
        };
        let listed = list_with(&api, &reply.text("access_token"));
        assert_eq!(listed.headers["anthropic-workspace-id"], expected);
    }
    let unknown = FederationRule::new(LIFETIME).workspaces(&["typo"]);
    assert!(api.add_federation_rule(unknown).is_err());
}

#[test]
fn a_wrong_exchange_is_refused() {
    let (api, federation) = start(FederationRule::new(LIFETIME));
    for (changes, status) in [
        (json!({ "grant_type": "password" }), 400),
        (json!({ "assertion": "" }), 400),
        (json!({ "scope": "all" }), 400),
        (json!({ "federation_rule_id": "other" }), 401),
        (json!({ "organization_id": "other" }), 401),
        (json!({ "service_account_id": "other" }), 401),
        (
            json!({ "service_account_id": federation.service_account_id }),
            200,
        ),
    ] {
        let reply = exchange(&api, &federation, changes.clone());
        assert_eq!(reply.status, status, "{changes}");
    }
    let with_betas = |betas| request(&api, &federation, json!({})).header("anthropic-beta", betas);
    send(with_betas("oauth-2025-04-20")).assert_invalid("oidc-federation");
    send(with_betas(BETAS).bearer_auth(Fake::API_KEY)).assert_invalid("authorization");

    api.fail_next_of("exchange_token", Fault::overloaded())
        .unwrap();
    assert_eq!(api.get("").status, 200);
    assert_eq!(exchange(&api, &federation, json!({})).status, 529);
}

#[test]
fn a_single_use_assertion_is_refused_the_second_time() {
    let (api, federation) = start(FederationRule::new(LIFETIME).single_use_assertions());
    assert_eq!(exchange(&api, &federation, json!({})).status, 200);
    let again = exchange(&api, &federation, json!({}));
    assert_eq!(again.status, 401);
    assert!(again.body.to_string().contains(ASSERTION));
    let fresh = json!({ "assertion": "another" });
    assert_eq!(exchange(&api, &federation, fresh).status, 200);
}

#[test]
fn an_assertion_stays_out_of_the_log_file() {
    let (api, federation) = start(FederationRule::new(LIFETIME));
    let folder = env!("CARGO_TARGET_TMPDIR");
    let path = format!("{folder}/exchange-{}.jsonl", process::id());
    api.log_requests_to(File::create(&path).unwrap());
    exchange(&api, &federation, json!({})).ok();
    let log = fs::read_to_string(&path).unwrap();
    fs::remove_file(&path).unwrap();
    assert!(log.contains("/v1/oauth/token"), "{log}");
    assert!(!log.contains(ASSERTION), "{log}");
}

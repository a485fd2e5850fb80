//! The fake's replies and this client's requests fit the spec, as an outside validator reads it.

use std::collections::BTreeSet;
use std::fs;

use anthropic_memory_stores::reqwest;
use anthropic_memory_stores_fake::{Author, Fake, Fault, NewStore, RecordedRequest};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::interop::{our_requests, python, repeatable_fake};
use crate::support::{client_for, json};

const SPEC: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../spec/openapi.yaml");

/// How the exchanges depart from the spec, by `interop/validate.py`.
fn faults(exchanges: &[Value]) -> Vec<String> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, json!(exchanges).to_string()).unwrap();
    let printed = python("validate.py", &[SPEC, file.path().to_str().unwrap()]);
    serde_json::from_str(&printed).unwrap()
}

/// Sends a recorded request again, with no generated code between the reply and the check.
async fn replay(fake: &Fake, recorded: &RecordedRequest) -> Value {
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let url = format!("{}{}", fake.url(), recorded.target);
    let mut request = http.request(recorded.method.parse().unwrap(), url);
    for (name, value) in &recorded.headers {
        request = request.header(name, value);
    }
    let response = request.body(recorded.body.clone()).send().await.unwrap();
    let status = response.status().as_u16();
    let reply: Value = serde_json::from_slice(&response.bytes().await.unwrap()).unwrap();
    json!({
        "operation": recorded.operation,
        "request": recorded.json(),
        "status": status,
        "reply": reply,
    })
}

#[tokio::test]
#[ignore = "needs Python packages: run tests/interop/run"]
async fn every_exchange_of_the_life_cycle_fits() {
    let fake = repeatable_fake();
    let mut exchanges = Vec::new();
    let mut succeeded = BTreeSet::new();
    for request in our_requests().await {
        let exchange = replay(&fake, &request).await;
        assert_eq!(exchange["status"], json!(request.status), "{exchange}");
        if request.status == Some(200) {
            succeeded.insert(request.operation);
        }
        exchanges.push(exchange);
    }
    assert_eq!(succeeded.len(), 14);

    let mut faults = faults(&exchanges);
    faults.dedup();
    // The fake sends this undocumented key on purpose, as the service is said to.
    assert_eq!(faults, ["list_memories 200 $: 'prefixes' is not declared"]);
}

#[tokio::test]
#[ignore = "needs Python packages: run tests/interop/run"]
async fn every_kind_of_author_fits() {
    let fake = Fake::start().unwrap();
    let store = fake.add_store(NewStore::new("Audit"));
    let authors = [
        Author::ApiKey("apikey_1".into()),
        Author::Session("sesn_1".into()),
        Author::User("user_1".into()),
        Author::ServiceAccount("svac_1".into()),
        Author::Unknown,
    ];
    for (index, author) in authors.iter().enumerate() {
        fake.add_memory_by(author, &store, &format!("/{index}"), "")
            .unwrap();
    }
    let client = client_for(fake.url());
    client.list_memory_versions(&store).await.unwrap();

    let exchange = replay(&fake, &fake.requests()[0]).await;
    assert_eq!(exchange["reply"]["data"].as_array().unwrap().len(), 5);
    assert_eq!(faults(&[exchange]), [""; 0]);
}

#[tokio::test]
#[ignore = "needs Python packages: run tests/interop/run"]
async fn every_kind_of_error_fits() {
    let statuses = [400, 401, 402, 403, 404, 409, 413, 429, 500, 504, 529];
    let mut errors = Vec::from(statuses.map(Fault::status));
    errors.push(Fault::TransientPathConflict);
    let fake = repeatable_fake();
    let mut exchanges = Vec::new();
    for (request, error) in our_requests().await.iter().zip(errors.into_iter().cycle()) {
        fake.fail_next(error);
        exchanges.push(replay(&fake, request).await);
    }
    assert_eq!(faults(&exchanges), [""; 0]);
}

#[test]
#[ignore = "needs Python packages: run tests/interop/run"]
fn the_validator_catches_a_wrong_reply() {
    let version_with = |field, value| {
        let reply = json::with(json::version(), field, value);
        json!({ "operation": "get_memory_version", "request": null, "status": 200, "reply": reply })
    };
    let wrong = [
        version_with("redacted_at", json!("yesterday")),
        version_with("redact_at", json!(null)),
        version_with("operation", json!(7)),
        version_with("id", json!(null)),
        version_with("created_by", json!({ "type": "robot_actor" })),
        version_with("created_by", json!({ "type": "user_actor" })),
    ];
    for exchange in wrong {
        let reply = exchange["reply"].to_string();
        assert!(!faults(&[exchange]).is_empty(), "{reply}");
    }
}

//! This client and the fake, beside the official Python SDK.

mod life_cycle;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anthropic_memory_stores_fake::{Fake, FederationRule, RecordedRequest};

use crate::support::{Wire, client_for, isolated, new_year};

/// Two of these give the same ids and cursors to the same requests.
pub fn repeatable_fake() -> Fake {
    let fake = Fake::start().unwrap();
    fake.set_time(new_year());
    fake
}

/// Plays the life cycle through this client.
pub async fn our_requests() -> Vec<RecordedRequest> {
    let fake = repeatable_fake();
    life_cycle::play(&client_for(fake.url())).await.unwrap();
    fake.requests()
}

/// Runs a script of `tests/interop` with no environment, and returns what it prints.
pub fn python(script: &str, arguments: &[&str]) -> String {
    let python = std::env::var_os("INTEROP_PYTHON").expect("run this through tests/interop/run");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("interop");
    let (mut command, _home) = isolated(python);
    // -B keeps Python's cache files out of the checkout.
    command.arg("-B").arg(folder.join(script)).args(arguments);
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn the_life_cycle_uses_all_14_operations() {
    let requests = our_requests().await;
    assert_eq!(
        BTreeSet::from_iter(requests.iter().map(|sent| sent.operation.unwrap())).len(),
        14
    );
}

#[tokio::test]
#[ignore = "needs Python packages: run tests/interop/run"]
async fn the_official_python_sdk_sends_the_same_requests() {
    let fake = repeatable_fake();
    python("life_cycle.py", &[fake.url(), Fake::API_KEY]);

    let (ours, theirs) = (our_requests().await, fake.requests());
    for (index, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
        assert_eq!(
            Wire::of(ours),
            Wire::of(theirs).without_idle_content_type(),
            "request {index}"
        );
    }
    assert_eq!(ours.len(), theirs.len());
}

#[test]
#[ignore = "needs Python packages: run tests/interop/run"]
fn the_official_python_sdk_gets_a_token_from_the_fake() {
    let fake = Fake::start().unwrap();
    let workspace = fake.add_workspace();
    let rule = FederationRule::new(Duration::from_secs(3600))
        .workspaces(&[Fake::WORKSPACE_ID, &workspace])
        .single_use_assertions();
    let federation = fake.add_federation_rule(rule).unwrap();
    let arguments = [
        fake.url(),
        Fake::ORGANIZATION_ID,
        &federation.rule_id,
        &workspace,
    ];
    let printed = python("federation.py", &arguments);

    let store = printed.trim();
    assert_eq!(fake.stores_in(&workspace).unwrap()[0]["id"], store);
    let author = &fake.versions(store).unwrap()[0]["created_by"];
    assert_eq!(author["service_account_id"], federation.service_account_id);
}

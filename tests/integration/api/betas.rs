//! Exactly one of the two required betas goes out. The workspace is set in the same two places.

use anthropic_memory_stores::types::AnthropicBeta;
use anthropic_memory_stores::{ClientBuilder, Error, ErrorKind};
use anthropic_memory_stores_fake::Fake;

use crate::support::{assert_mentions, builder_for, start};

const DEFAULT: &str = "agent-memory-2026-07-22";
const OLDER: &str = "managed-agents-2026-04-01";

async fn list_with(fake: &Fake, on_client: &[&str], on_call: &[&str]) -> Result<(), Error> {
    let builder = on_client
        .iter()
        .copied()
        .fold(builder_for(fake.url()), ClientBuilder::beta);
    let call = builder.build()?.list_memory_stores();
    on_call
        .iter()
        .fold(call, |call, beta| call.beta(*beta))
        .await
        .map(drop)
}

fn sent(fake: &Fake, header: &str) -> Vec<String> {
    fake.requests()
        .into_iter()
        .map(|request| request.headers[header].clone())
        .collect()
}

#[tokio::test]
async fn the_default_is_added_last_unless_the_caller_gave_either() {
    let fake = Fake::start().unwrap();
    let cases: [(&[&str], &[&str], &[&str]); 7] = [
        (&[], &[], &[DEFAULT]),
        (&["a"], &["b"], &["a", "b", DEFAULT]),
        (&[OLDER], &["b"], &[OLDER, "b"]),
        (&["a"], &[OLDER], &["a", OLDER]),
        (&[], &[DEFAULT, "b"], &[DEFAULT, "b"]),
        (&["a", "a", OLDER], &["b", "a", OLDER], &["a", OLDER, "b"]),
        (&[""], &[" a "], &["a", DEFAULT]),
    ];
    for (on_client, on_call, expected) in cases {
        fake.clear_requests();
        list_with(&fake, on_client, on_call).await.unwrap();
        assert_eq!(sent(&fake, "anthropic-beta"), [expected.join(",")]);
    }
}

#[tokio::test]
async fn both_are_refused_before_sending_wherever_they_are_set() {
    let fake = Fake::start().unwrap();
    for on_client in 0..=2 {
        let (on_client, on_call) = [DEFAULT, OLDER].split_at(on_client);
        let error = list_with(&fake, on_client, on_call).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidRequest);
        assert_mentions(error, &[DEFAULT, OLDER]);
    }
    assert_eq!(fake.request_count(), 0);
}

#[tokio::test]
async fn the_rule_also_holds_for_a_beta_given_as_an_extra_header() {
    let (fake, client) = start();
    let call = client.list_memory_stores().header("Anthropic-Beta", OLDER);
    call.clone().beta("a").await.unwrap();
    assert_eq!(
        call.beta(DEFAULT).await.unwrap_err().kind(),
        ErrorKind::InvalidRequest
    );
    assert_eq!(sent(&fake, "anthropic-beta"), [format!("a,{OLDER}")]);
}

#[tokio::test]
async fn the_beta_of_one_call_does_not_reach_the_next() {
    let (fake, client) = start();
    client
        .list_memory_stores()
        .beta(AnthropicBeta::ManagedAgents2026_04_01)
        .await
        .unwrap();
    client.list_memory_stores().await.unwrap();
    assert_eq!(sent(&fake, "anthropic-beta"), [OLDER, DEFAULT]);
}

#[tokio::test]
async fn the_workspace_of_a_call_replaces_that_of_the_client() {
    let fake = Fake::start().unwrap();
    let client = builder_for(fake.url())
        .workspace_id("wrkspc_other")
        .build()
        .unwrap();
    client
        .list_memory_stores()
        .workspace_id(Fake::WORKSPACE_ID)
        .await
        .unwrap();
    client.create_memory_store("Notes").await.unwrap_err();
    assert_eq!(
        sent(&fake, "anthropic-workspace-id"),
        [Fake::WORKSPACE_ID, "wrkspc_other"]
    );
}

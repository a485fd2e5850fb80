//! Which failures are tried again, for the calls that are safe to repeat.

use std::time::{Duration, Instant};

use anthropic_memory_stores::{Client, ErrorKind};
use anthropic_memory_stores_fake::{Fake, Fault, NewStore};

use crate::support::{
    Delivery, Reply, Scripted, WireCase, add_stores, assert_mentions, client_for, json,
    refusing_port, start,
};

async fn attempts_on(reply: Reply) -> usize {
    let server = Scripted::start([reply]);
    server.client().list_memory_stores().await.unwrap_err();
    server.request_count()
}

#[tokio::test]
async fn a_call_survives_two_passing_faults_but_not_three() {
    let (fake, client) = start();
    add_stores(&fake, 1);
    let resets = [
        Fault::ResetBeforeWrite,
        Fault::ResetAfterWrite,
        Fault::CutBody,
    ];
    let statuses = [408, 409, 429, 500, 502, 503, 504, 529].map(Fault::status);
    for fault in resets.into_iter().chain(statuses) {
        fake.clear_requests();
        for _ in 0..2 {
            fake.fail_next(fault);
        }
        assert_eq!(
            client.list_memory_stores().await.unwrap().data.len(),
            1,
            "{fault:?}"
        );

        for _ in 0..3 {
            fake.fail_next(fault);
        }
        let error = client.list_memory_stores().await.unwrap_err();
        let kind = if resets.contains(&fault) {
            ErrorKind::Transport
        } else {
            ErrorKind::Status
        };
        assert_eq!(
            (error.kind(), fake.requests().len()),
            (kind, 6),
            "{fault:?}"
        );
        assert_mentions(error, &["after 3 attempts"]);
    }
}

#[tokio::test]
async fn other_failures_are_final() {
    for status in [400, 401, 402, 403, 404, 412, 413, 422, 499] {
        assert_eq!(attempts_on(Reply::failure(status)).await, 1, "{status}");
    }
}

#[tokio::test]
async fn every_operation_but_creates_and_updates_is_sent_again_unchanged() {
    for case in WireCase::one_per_operation() {
        let server = Scripted::start([
            Reply::failure(500),
            Reply::last_page().delivered(Delivery::Cut),
            Reply::failure(529),
        ]);
        case.send(&server.client()).await.unwrap_err();

        let sent = server.requests();
        let is_unsafe =
            case.operation().starts_with("create") || case.operation().starts_with("update");
        assert_eq!(
            sent.len(),
            if is_unsafe { 1 } else { 3 },
            "{}",
            case.operation()
        );
        let [first, last] = [0, sent.len() - 1].map(|index| &sent[index]);
        assert_eq!((&first.line, &first.body), (&last.line, &last.body));
        assert_eq!(first.headers, last.headers);
    }
}

#[tokio::test]
async fn every_operation_is_tried_again_after_a_failure_to_connect() {
    let (_socket, url) = refusing_port();
    let client = client_for(&url);
    for case in WireCase::one_per_operation() {
        let error = case.send(&client).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Connect);
        assert_mentions(
            format!("{error:#}"),
            &[case.operation(), "after 3 attempts", &url, "refused"],
        );
    }
}

#[tokio::test]
async fn x_should_retry_overrides_the_status() {
    for (status, value, attempts) in [
        (400, "true", 3),
        (500, "false", 1),
        (429, "false", 1),
        (400, "yes", 1),
        (500, "no", 3),
    ] {
        let reply = Reply::failure(status).header("x-should-retry", value);
        assert_eq!(attempts_on(reply).await, attempts, "{status} with {value}");
    }
}

#[tokio::test]
async fn a_conflict_that_cannot_succeed_is_final_whatever_the_headers_say() {
    for kind in [
        "memory_precondition_failed_error",
        "memory_path_conflict_error",
    ] {
        let conflict = Reply::json(409, json::error(kind, "no"));
        assert_eq!(attempts_on(conflict.clone()).await, 1, "{kind}");
        assert_eq!(
            attempts_on(conflict.header("x-should-retry", "true")).await,
            1,
            "{kind}"
        );
    }
}

#[tokio::test]
async fn by_default_the_waits_start_at_half_a_second_and_double() {
    let fake = Fake::start().unwrap();
    let client = Client::builder()
        .base_url(fake.url())
        .api_key(Fake::API_KEY)
        .build()
        .unwrap();
    for _ in 0..2 {
        fake.fail_next(Fault::overloaded());
    }
    client.list_memory_stores().await.unwrap();

    let arrivals: Vec<Instant> = fake.requests().iter().map(|sent| sent.arrived_at).collect();
    // Jitter takes off up to a quarter.
    assert!(arrivals[1] - arrivals[0] >= Duration::from_millis(375));
    assert!(arrivals[2] - arrivals[1] >= Duration::from_millis(750));
}

#[tokio::test]
async fn a_retried_delete_that_finds_nothing_says_that_it_may_have_worked() {
    let (fake, client) = start();
    let id = fake.add_store(NewStore::new("Notes"));
    fake.fail_next(Fault::ResetAfterWrite);
    let error = client.delete_memory_store(id).await.unwrap_err();
    assert_eq!(error.status().unwrap(), 404);
    assert_mentions(error, &["an earlier attempt may have taken effect"]);
}

#[tokio::test]
async fn an_operation_that_the_server_does_not_implement_is_tried_once() {
    assert_eq!(attempts_on(Reply::failure(501)).await, 1);
}

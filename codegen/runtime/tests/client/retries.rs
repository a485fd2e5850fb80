//! Retries of calls with an idempotency key.

use std::future::pending;

use crate::api::{CREATE, CREATE_WITH_KEY};
use crate::server::{Server, respond, respond_ok};
use crate::support::{SECOND, assert_contains};

/// The first request times out, and the next `conflict_count` get 409.
fn start_server(conflict_count: usize) -> Server {
    Server::start(move |index, _| async move {
        match index {
            0 => pending().await,
            _ if index <= conflict_count => respond(409, &[], ""),
            _ => respond_ok(),
        }
    })
}

#[tokio::test]
async fn a_409_after_a_timeout_is_retried_with_the_same_key() {
    let server = start_server(1);
    server
        .client()
        .call(&CREATE_WITH_KEY)
        .timeout(SECOND)
        .await
        .unwrap();
    let keys = server.list_header("idempotency-key");
    assert_eq!((keys[0].len(), &keys), (36, &vec![keys[0].clone(); 3]));
}

#[tokio::test]
async fn the_error_has_the_key_with_which_to_repeat_the_call() {
    let server = start_server(2);
    let call = server.client().call(&CREATE_WITH_KEY).timeout(SECOND);
    let error = call.clone().await.unwrap_err();
    assert!(error.may_have_taken_effect() && !error.is_retryable());
    assert_contains(&error, &["409", "`idempotency_key()`"]);
    let key = error.idempotency_key().unwrap();
    call.header("idempotency-key", key).await.unwrap();
    assert_eq!(server.list_header("idempotency-key"), [key; 4]);
}

#[tokio::test]
async fn a_409_on_the_first_attempt_is_final() {
    let server = Server::start(async |_, _| respond(409, &[], ""));
    let call = server
        .client()
        .call(&CREATE_WITH_KEY)
        .header("Idempotency-Key", "mine");
    let error = call.await.unwrap_err();
    assert_eq!(
        (error.attempts(), error.idempotency_key()),
        (1, Some("mine"))
    );
    assert!(!error.may_have_taken_effect());
    assert_eq!(
        server
            .client()
            .call(&CREATE)
            .await
            .unwrap_err()
            .idempotency_key(),
        None
    );
}

//! The client credentials grant.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Instant;

use futures_util::FutureExt;
use http_body_util::BodyExt;
use tokio::time::timeout;
use tower::util::MapRequestLayer;

use crate::api::{AUDIT, GET};
use crate::server::{Request, Response, Server, respond, respond_ok};
use crate::support::{SECOND, TEST_TIMEOUT, add_waiting_layer, assert_contains};
use crate::{Client, ErrorKind};

fn issue_token(number: usize) -> Response {
    respond(200, &[], format!(r#"{{"access_token": "token-{number}"}}"#))
}

/// Accepts only tokens whose number is at least the counter's value.
fn start_server() -> (Server, Arc<AtomicUsize>) {
    let oldest_valid = Arc::new(AtomicUsize::new(0));
    let threshold = oldest_valid.clone();
    let server = Server::start(move |index, request: Request| {
        let header = request.headers()["authorization"].to_str().unwrap();
        let number = header
            .strip_prefix("Bearer token-")
            .map(|it| it.parse::<usize>().unwrap());
        std::future::ready(match number {
            None => issue_token(index),
            Some(number) if number >= threshold.load(Ordering::SeqCst) => respond_ok(),
            Some(_) => respond(401, &[], ""),
        })
    });
    (server, oldest_valid)
}

/// Returns a client whose layer makes an `audit` call in another task before every other request.
fn build_auditing_client(server: &Server) -> Client {
    let cell = Arc::new(OnceLock::<Client>::new());
    let client = cell.clone();
    let builder = add_waiting_layer(server.builder().client_credentials(), move |operation| {
        let audit = (operation != "audit").then(|| client.get().unwrap().call(&AUDIT).send());
        async move {
            match audit {
                Some(audit) => tokio::spawn(audit).await.unwrap().map(drop),
                None => Ok(()),
            }
        }
        .boxed()
    });
    cell.get_or_init(|| builder.max_retries(0).build().unwrap())
        .clone()
}

#[tokio::test]
async fn a_layer_can_call_the_client_while_it_handles_the_token_request() {
    let (server, _) = start_server();
    let call = build_auditing_client(&server).call(&GET);
    timeout(TEST_TIMEOUT, call).await.unwrap().unwrap();
}

#[test]
fn a_hundred_blocking_calls_in_such_a_layer_survive_a_revoked_token() {
    let (server, oldest_valid) = start_server();
    let client = build_auditing_client(&server);
    client.call(&GET).blocking().unwrap();
    oldest_valid.store(server.requests().len(), Ordering::SeqCst);
    thread::scope(|scope| {
        for _ in 0..100 {
            scope.spawn(|| client.call(&GET).timeout(TEST_TIMEOUT).blocking().unwrap());
        }
    });
}

#[tokio::test]
async fn a_slow_layer_wins_over_a_rejected_copy_of_the_token_request() {
    let server = Server::start(async |index, request: Request| {
        match request.headers().contains_key("x-gateway") {
            true => issue_token(index),
            false => respond(403, &[], ""),
        }
    });
    let add_header = MapRequestLayer::new(|mut request: http::Request<reqwest::Body>| {
        request.headers_mut().insert("x-gateway", 1.into());
        request
    });
    let builder = server.builder().client_credentials().layer(add_header);
    let builder = add_waiting_layer(builder, async |operation| {
        tokio::time::sleep(SECOND * 3 / 2 * u32::from(operation != GET.name)).await;
        Ok(())
    });
    builder.build().unwrap().call(&GET).await.unwrap();
    assert_eq!(server.requests().len(), 3);
}

#[tokio::test]
async fn a_slow_token_endpoint_gets_one_request_through_the_layers() {
    let server = Server::start(async |index, _| {
        tokio::time::sleep(SECOND * 3 / 2 * u32::from(index == 0)).await;
        issue_token(index)
    });
    let builder = add_waiting_layer(server.builder().client_credentials(), async |_| Ok(()));
    builder.build().unwrap().call(&GET).await.unwrap();
    assert_eq!(server.list_header("user-agent"), ["example/1.0"; 2]);
}

#[tokio::test]
async fn the_secret_moves_to_the_body_once_basic_is_rejected() {
    let forms = Arc::new(Mutex::new(Vec::new()));
    let log = forms.clone();
    let server = Server::start(move |index, request: Request| {
        let log = log.clone();
        async move {
            if request.uri() != "/token" {
                return respond(if index == 2 { 401 } else { 200 }, &[], "{}");
            }
            if request.headers().contains_key("authorization") {
                return respond(401, &[], r#"{"error": "invalid_client"}"#);
            }
            let form = request.into_body().collect().await.unwrap().to_bytes();
            log.lock().unwrap().push(form);
            issue_token(index)
        }
    });
    let client = server.builder().client_credentials().build().unwrap();
    client.call(&GET).await.unwrap();
    let expected = "grant_type=client_credentials&client_id=id&client_secret=client%26secret";
    assert_eq!(*forms.lock().unwrap(), [expected; 2]);
    assert_eq!(server.requests().len(), 5);
}

#[tokio::test]
async fn a_wrong_secret_is_tried_in_both_ways_and_is_redacted() {
    let body = r#"{"error": "invalid_client", "error_description": "client%26secret is wrong"}"#;
    let server = Server::start(move |_, _| async move { respond(401, &[], body) });
    let client = server.builder().client_credentials().build().unwrap();
    let error = client.call(&GET).await.unwrap_err();
    assert_eq!(
        (error.kind(), server.requests().len()),
        (ErrorKind::Credential, 2)
    );
    assert_contains(&error, &["invalid_client: [redacted] is wrong"]);
    assert_contains(error.excerpt().unwrap(), &["[redacted]"]);
}

#[tokio::test]
async fn the_retry_after_of_the_token_endpoint_is_obeyed_and_reported() {
    let start_limited = |delay: &'static str| {
        Server::start(move |index, _| async move {
            match index {
                0 => respond(429, &[("retry-after", delay)], r#"{"error": "slow_down"}"#),
                _ => issue_token(index),
            }
        })
    };
    let (server, start) = (start_limited("1"), Instant::now());
    server
        .builder()
        .client_credentials()
        .build()
        .unwrap()
        .call(&GET)
        .await
        .unwrap();
    assert!(start.elapsed() >= SECOND);

    let server = start_limited("300");
    let client = server.builder().client_credentials().build().unwrap();
    for _ in 0..2 {
        let error = client.call(&GET).await.unwrap_err();
        assert!(error.retry_after() > Some(200 * SECOND) && error.is_retryable());
        assert_contains(error, &["slow_down"]);
    }
    assert_eq!(server.requests().len(), 1);
}

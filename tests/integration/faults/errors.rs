//! What an error keeps of a failure, and what it tells a person.

use std::error::Error as _;
use std::io;

use anthropic_memory_stores::types::ErrorDetail;
use anthropic_memory_stores::{Error, ErrorKind};
use serde_json::json;

use crate::support::{
    Delivery, Reply, Scripted, assert_mentions, builder_for, client_for, json, refusing_port, start,
};

async fn error_from(reply: Reply) -> Error {
    Scripted::start([reply])
        .client()
        .list_memory_stores()
        .await
        .unwrap_err()
}

#[tokio::test]
async fn an_error_keeps_its_status_request_id_and_typed_body() {
    let (_fake, client) = start();
    let error = client.get_memory_store("memstore_gone").await.unwrap_err();

    assert_eq!(
        (error.kind(), error.status().unwrap().as_u16()),
        (ErrorKind::Status, 404)
    );
    let request_id = error.request_id().unwrap();
    assert_eq!(
        error.body().unwrap().request_id.as_deref(),
        Some(request_id)
    );
    let Some(ErrorDetail::NotFoundError(problem)) = error.detail() else {
        panic!("{error}")
    };
    assert_mentions(
        &error,
        &[
            "get_memory_store",
            "404 not_found_error",
            &problem.message,
            request_id,
            "check the ids",
        ],
    );
}

#[tokio::test]
async fn the_request_id_comes_from_the_header_or_else_the_body() {
    let body = json::with(
        json::error("api_error", "no"),
        "request_id",
        json!("req_body"),
    );
    let only_in_body = error_from(Reply::new(400, body.to_string())).await;
    assert_eq!(only_in_body.request_id(), Some("req_body"));
    assert_eq!(
        error_from(Reply::json(400, body)).await.request_id(),
        Some(Reply::REQUEST_ID)
    );
}

#[tokio::test]
async fn an_html_body_becomes_a_short_excerpt_on_one_line() {
    let html = format!("<h1>Bad\r\ngateway</h1>\u{1b}{}", "é".repeat(100_000));
    let reply = Reply::new(502, html)
        .header("request-id", "req_edge")
        .header("via", "edge");
    let error = error_from(reply).await;

    assert_eq!(
        (error.status().unwrap().as_u16(), error.request_id()),
        (502, Some("req_edge"))
    );
    assert_eq!(error.headers().unwrap()["via"], "edge");
    assert_eq!(error.detail(), None);
    assert!(error.excerpt().unwrap().starts_with("<h1>Bad gateway</h1>"));
    let message = error.to_string();
    assert_mentions(&message, &["502", "<h1>Bad gateway</h1>", "req_edge"]);
    assert!(
        message.chars().count() < 500 && !message.contains(char::is_control),
        "{message}"
    );
}

#[tokio::test]
async fn an_empty_body_leaves_the_status_to_speak() {
    let error = error_from(Reply::new(403, "").header("request-id", "req_edge")).await;
    assert_eq!((error.excerpt(), error.detail()), (None, None));
    assert_eq!(error.headers().unwrap()["request-id"], "req_edge");
    assert_mentions(error, &["403 Forbidden", "req_edge"]);
}

#[tokio::test]
async fn an_unknown_error_type_is_kept_with_its_json() {
    let body = json::error("quota_error", "Out of stores.");
    let error = error_from(Reply::json(418, body.clone())).await;
    assert_eq!(
        error.detail(),
        Some(&ErrorDetail::Unknown(body["error"].clone()))
    );
    assert_mentions(error.excerpt().unwrap(), &["quota_error"]);
    assert_mentions(
        error,
        &["418 quota_error", "Out of stores", Reply::REQUEST_ID],
    );
}

#[tokio::test]
async fn a_failure_whose_body_breaks_off_keeps_its_status() {
    let error = error_from(Reply::failure(401).delivered(Delivery::Cut)).await;
    assert_eq!(
        (error.kind(), error.status().unwrap().as_u16()),
        (ErrorKind::Status, 401)
    );
}

#[tokio::test]
async fn the_chain_of_sources_reaches_the_io_error() {
    let (_socket, url) = refusing_port();
    let error = client_for(&url).list_memory_stores().await.unwrap_err();
    let mut sources = std::iter::successors(error.source(), |&source| source.source());
    let cause = sources.find_map(|source| source.downcast_ref::<io::Error>());
    assert_eq!(
        cause.map(io::Error::kind),
        Some(io::ErrorKind::ConnectionRefused)
    );
}

#[tokio::test]
async fn a_line_break_in_a_header_is_refused_before_sending() {
    let (fake, client) = start();
    let (call, builder) = (|| client.list_memory_stores(), || builder_for(fake.url()));
    for value in ["a\r\nx-injected: 1", "a\n", "\ra", "a\0"] {
        for error in [
            call().beta(value).await.unwrap_err(),
            call().workspace_id(value).await.unwrap_err(),
            call().header("x-note", value).await.unwrap_err(),
            call().header(value, "name").await.unwrap_err(),
            builder().beta(value).build().unwrap_err(),
            builder().workspace_id(value).build().unwrap_err(),
            builder().header("x-note", value).build().unwrap_err(),
        ] {
            assert_eq!(
                error.kind(),
                ErrorKind::InvalidRequest,
                "{value:?}: {error}"
            );
        }
    }
    assert_eq!(fake.request_count(), 0);
}

#[tokio::test]
async fn a_reporter_that_prints_the_chain_shows_the_cause_once() {
    let (_socket, url) = refusing_port();
    let error = client_for(&url).list_memory_stores().await.unwrap_err();
    let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |&it| it.source());
    let report = String::from_iter(chain.map(ToString::to_string));
    for text in [report, format!("{error:#}"), format!("{error:?}")] {
        assert_eq!(text.matches("refused").count(), 1, "{text}");
    }
}

#[tokio::test]
async fn a_success_that_does_not_decode_has_an_excerpt() {
    let error = error_from(Reply::new(200, "<p>Please\nlog in</p>")).await;
    assert_eq!(error.kind(), ErrorKind::Decode);
    assert_eq!(error.excerpt(), Some("<p>Please log in</p>"));
}

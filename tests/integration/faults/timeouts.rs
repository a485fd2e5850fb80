//! No server can hold a call for longer than its limits.

use std::net::TcpListener;
use std::time::Duration;

use anthropic_memory_stores::{Client, Error, ErrorKind};
use tokio::time::{self, Instant};

use crate::support::{
    A_WHILE, Delivery, Reply, Scripted, assert_mentions, builder_for, client_for, drive_until,
};

/// Takes connections and never answers, so a TLS handshake with it does not end.
fn mute_tls_server() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    (listener, url)
}

/// The error of a single attempt, and the whole seconds that it took on tokio's paused clock.
async fn time_to_fail(client: Client) -> (Error, u64) {
    let start = Instant::now();
    let error = client
        .list_memory_stores()
        .max_retries(0)
        .await
        .unwrap_err();
    (error, start.elapsed().as_secs())
}

#[tokio::test]
async fn a_silent_stalled_or_dripping_response_times_out_and_is_retried() {
    for delivery in [Delivery::Silent, Delivery::Stalled, Delivery::Dripping] {
        let server = Scripted::start([Reply::last_page().delivered(delivery)]);
        let client = builder_for(&server.url())
            .timeout(Duration::from_millis(50))
            .build()
            .unwrap();
        let error = client.list_memory_stores().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Timeout, "{delivery:?}");
        assert_mentions(error, &["after 3 attempts", "50ms", "`timeout`"]);
    }
}

#[tokio::test]
async fn an_attempt_has_a_minute_by_default() {
    let server = Scripted::start([Reply::last_page().delivered(Delivery::Stalled)]);
    let mut attempt = Box::pin(time_to_fail(server.client()));
    // A paused clock would race past the limit on connecting.
    drive_until(&mut attempt, "the request arrives", || {
        server.request_count() == 1
    })
    .await;
    time::pause();

    let (error, seconds) = attempt.await;
    assert_eq!((error.kind(), seconds), (ErrorKind::Timeout, 60));
}

#[tokio::test(start_paused = true)]
async fn connecting_has_five_seconds_unless_set() {
    let (_listener, url) = mute_tls_server();
    let patient = builder_for(&url)
        .connect_timeout(Duration::from_secs(20))
        .build()
        .unwrap();
    for (client, expected) in [(client_for(&url), 5), (patient, 20)] {
        let (error, seconds) = time_to_fail(client).await;
        assert_eq!(
            (error.kind(), seconds),
            (ErrorKind::Connect, expected),
            "{error}"
        );
    }
}

#[tokio::test]
async fn the_time_out_of_a_call_replaces_that_of_the_client() {
    let silence = Reply::last_page().delivered(Delivery::Silent);
    let server = Scripted::start([Reply::last_page(), silence]);
    let hasty = builder_for(&server.url())
        .timeout(Duration::ZERO)
        .build()
        .unwrap();
    hasty
        .list_memory_stores()
        .timeout(Duration::MAX)
        .await
        .unwrap();

    let call = server
        .client()
        .list_memory_stores()
        .timeout(A_WHILE)
        .max_retries(0);
    assert_mentions(call.await.unwrap_err(), &["100ms"]);
}

#[tokio::test]
async fn a_deadline_ends_an_attempt_and_allows_no_other() {
    let server = Scripted::start([Reply::last_page().delivered(Delivery::Dripping)]);
    let client = builder_for(&server.url()).deadline(A_WHILE * 3).build();
    let error = client.unwrap().list_memory_stores().await.unwrap_err();
    assert_eq!((error.kind(), error.attempts()), (ErrorKind::Timeout, 1));
    assert_mentions(error, &["deadline", "300ms"]);
}

#[tokio::test]
async fn a_wait_that_would_pass_the_deadline_is_not_begun() {
    let server = Scripted::start([Reply::failure(503).header("retry-after", "50")]);
    let call = server.client().list_memory_stores();
    let error = call.deadline(Duration::from_secs(40)).await.unwrap_err();
    assert_eq!(
        (error.status().unwrap().as_u16(), error.attempts()),
        (503, 1)
    );
    assert_mentions(error, &["deadline"]);
}

#[tokio::test]
async fn a_deadline_covers_the_wait_for_a_slot_and_a_call_can_lift_it() {
    let silence = Reply::last_page().delivered(Delivery::Silent);
    let server = Scripted::start([silence]);
    let builder = builder_for(&server.url()).max_in_flight(1);
    let client = builder.deadline(A_WHILE).build().unwrap();
    let mut first = client.list_memory_stores().deadline(Duration::MAX).send();
    drive_until(&mut first, "it arrives", || server.request_count() == 1).await;

    let error = client.create_memory_store("Notes").await.unwrap_err();
    assert_eq!((error.kind(), error.attempts()), (ErrorKind::Timeout, 0));
    assert!(!error.may_have_taken_effect());
    time::timeout(A_WHILE, first).await.unwrap_err();
}

#[tokio::test]
async fn a_write_that_times_out_before_it_has_left_is_retried_and_had_no_effect() {
    let (_listener, url) = mute_tls_server();
    let client = builder_for(&url).timeout(A_WHILE).build().unwrap();
    for error in [
        client.create_memory_store("Notes").await.unwrap_err(),
        client.delete_memory_store("s").await.unwrap_err(),
    ] {
        assert_eq!((error.kind(), error.attempts()), (ErrorKind::Timeout, 3));
        assert!(error.is_retryable() && !error.may_have_taken_effect());
    }
}

//! The wait that a server asks for.

use std::time::Duration;

use chrono::{SubsecRound, TimeDelta, Utc};

use crate::support::{Reply, Scripted, assert_mentions, builder_for};

fn asking(header: &str, value: &str) -> Scripted {
    Scripted::start([
        Reply::failure(429).header(header, value),
        Reply::last_page(),
    ])
}

#[tokio::test]
async fn a_retry_comes_no_sooner_than_asked() {
    for (header, value) in [("retry-after-ms", "200"), ("retry-after", "0.2")] {
        let server = asking(header, value);
        server.client().list_memory_stores().await.unwrap();
        let sent = server.requests();
        assert!(
            sent[1].arrived_at - sent[0].arrived_at >= Duration::from_millis(200),
            "{header}"
        );
    }
}

#[tokio::test]
async fn a_date_is_waited_for() {
    let date = (Utc::now() + TimeDelta::milliseconds(1300)).trunc_subsecs(0);
    let server = asking(
        "retry-after",
        &date.format("%a, %d %b %Y %T GMT").to_string(),
    );
    server.client().list_memory_stores().await.unwrap();
    assert!(Utc::now() >= date);
}

#[tokio::test]
async fn a_wait_past_a_minute_is_returned_in_place_of_being_slept() {
    for (header, value) in [("retry-after", "61"), ("retry-after-ms", "61000")] {
        let server = asking(header, value);
        let error = server.client().list_memory_stores().await.unwrap_err();
        assert_eq!(error.retry_after(), Some(Duration::from_secs(61)));
        assert_mentions(error, &["429", "61s"]);
        assert_eq!(server.request_count(), 1);
    }
}

#[tokio::test]
async fn the_longest_wait_is_settable() {
    for (asked, is_waited_for) in [("20", true), ("21", false)] {
        let server = asking("retry-after-ms", asked);
        let builder = builder_for(&server.url()).max_retry_after(Duration::from_millis(20));
        assert_eq!(
            builder.build().unwrap().list_memory_stores().await.is_ok(),
            is_waited_for
        );
    }
}

#[tokio::test]
async fn junk_and_negative_waits_fall_back_to_the_backoff() {
    for value in [
        "soon",
        "",
        "-5",
        "NaN",
        "inf",
        "é",
        "Thu, 01 Jan 1970 00:00:00 GMT",
    ] {
        for header in ["retry-after", "retry-after-ms"] {
            let server = asking(header, value);
            server.client().list_memory_stores().await.unwrap();
            assert_eq!(server.request_count(), 2, "{header}: {value}");
        }
    }
}

#[tokio::test]
async fn a_huge_wait_is_an_error_and_no_panic() {
    for value in ["1e300", &"9".repeat(400), "Fri, 31 Dec 9999 23:59:59 GMT"] {
        let server = asking("retry-after", value);
        let error = server.client().list_memory_stores().await.unwrap_err();
        assert!(
            error.retry_after().unwrap() > Duration::from_secs(1 << 32),
            "{error}"
        );
    }
}

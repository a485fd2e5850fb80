//! Requests, beside those that the official SDK sends for the same calls.

use anthropic_memory_stores::ErrorKind;

use crate::support::{Wire, WireCase, start};

#[tokio::test]
async fn every_recorded_call_matches_on_the_wire() {
    let (fake, client) = start();
    for case in WireCase::all() {
        fake.clear_requests();
        let outcome = case.send(&client).await;

        let sent = Vec::from_iter(fake.requests().iter().map(Wire::of));
        assert_eq!(sent, Vec::from_iter(case.expected()), "{}", case.name());
        if sent.is_empty() {
            assert_eq!(
                outcome.unwrap_err().kind(),
                ErrorKind::InvalidRequest,
                "{}",
                case.name()
            );
        }
    }
}

#[tokio::test]
async fn every_post_states_its_length_even_with_no_body() {
    let (fake, client) = start();
    for case in WireCase::one_per_operation() {
        drop(case.send(&client).await);
    }
    let posts = Vec::from_iter(
        fake.requests()
            .into_iter()
            .filter(|sent| sent.method == "POST"),
    );
    assert_eq!(posts.len(), 6);
    for post in posts {
        let length = post.body.len().to_string();
        assert_eq!(
            post.header("content-length"),
            Some(length.as_str()),
            "{}",
            post.target
        );
    }
}

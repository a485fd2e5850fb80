//! The redirect of a write is an error, and forwards nothing private.

use anthropic_memory_stores::{Client, ErrorKind, reqwest};

use crate::support::{Reply, Scripted, assert_mentions, builder_for, client_for, json};

/// Redirects a write in each way that HTTP has, and returns the server that was redirected to.
async fn redirect_writes(client_of: impl Fn(&str) -> Client) -> Scripted {
    let elsewhere = Scripted::start([Reply::ok(json::memory())]);
    let location = elsewhere.url() + "/moved";
    for status in [301, 302, 303, 307, 308] {
        let server = Scripted::start([Reply::new(status, "").header("location", &location)]);
        let update = client_of(&server.url())
            .update_memory("s", "m")
            .content("private");
        let error = update.await.unwrap_err();
        assert_eq!(
            (error.kind(), server.request_count()),
            (ErrorKind::Redirect, 1),
            "{error}"
        );
        assert_mentions(error, &[&location]);
    }
    elsewhere
}

#[tokio::test]
async fn a_redirect_is_not_followed_and_its_location_is_named() {
    assert_eq!(redirect_writes(client_for).await.request_count(), 0);
}

#[tokio::test]
async fn an_own_client_that_follows_redirects_passes_on_no_body_and_no_key() {
    let following = reqwest::Client::builder().no_proxy().build().unwrap();
    let elsewhere = redirect_writes(|url| {
        builder_for(url)
            .http_client(following.clone())
            .build()
            .unwrap()
    });

    let followed = elsewhere.await.requests();
    assert!(!followed.is_empty(), "this client was meant to follow some");
    for request in followed {
        assert_eq!(
            (request.line.as_str(), request.body.len()),
            ("GET /moved", 0)
        );
        assert!(!request.headers.contains_key("authorization"));
    }
}

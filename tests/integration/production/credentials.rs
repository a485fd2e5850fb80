//! A credential that changes while the client lives.

use std::error::Error as _;
use std::future::{pending, ready};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use anthropic_memory_stores::{Error, ErrorKind};
use anthropic_memory_stores_fake::Fake;

use crate::support::{A_WHILE, Reply, Scripted, assert_mentions, builder_for, collect};

/// The error of a call whose provider misbehaves. Nothing may be sent.
async fn error_with<F>(provider: impl Fn() -> F + Send + Sync + 'static) -> Error
where
    F: Future<Output = io::Result<String>> + Send + 'static,
{
    let fake = Fake::start().unwrap();
    let client = builder_for(fake.url())
        .credential_provider(provider)
        .build()
        .unwrap();
    let error = client
        .list_memory_stores()
        .timeout(A_WHILE * 10)
        .await
        .unwrap_err();
    assert_eq!(
        (error.kind(), fake.request_count()),
        (ErrorKind::Credential, 0),
        "{error}"
    );
    error
}

#[tokio::test]
async fn the_provider_is_asked_again_for_every_attempt_and_page() {
    let server = Scripted::start([
        Reply::failure(529),
        Reply::page(&[], Some("A")),
        Reply::last_page(),
    ]);
    let issued = AtomicUsize::new(0);
    let provider = move || {
        ready(io::Result::Ok(format!(
            "token-{}\n",
            issued.fetch_add(1, Ordering::Relaxed)
        )))
    };
    let client = builder_for(&server.url())
        .credential_provider(provider)
        .build()
        .unwrap();
    collect(client.list_memory_stores().items()).await;

    let sent = server.requests();
    let tokens = Vec::from_iter(sent.iter().map(|request| &request.headers["authorization"]));
    assert_eq!(
        tokens,
        ["Bearer token-0", "Bearer token-1", "Bearer token-2"]
    );
}

#[tokio::test]
async fn the_error_of_a_provider_is_the_source() {
    let error = error_with(|| ready(Err(io::Error::other("the vault is sealed")))).await;
    assert!(error.source().unwrap().is::<io::Error>());
    assert_mentions(format!("{error:#}"), &["provider", "the vault is sealed"]);
}

#[tokio::test]
async fn a_provider_that_hangs_runs_into_the_time_out() {
    assert_mentions(error_with(pending).await, &["provider", "1s"]);
}

#[tokio::test]
async fn a_malformed_token_is_refused_without_being_shown() {
    let error = error_with(|| ready(Ok("secret\nsecret".into()))).await;
    assert!(!format!("{error} {error:?}").contains("secret"), "{error}");
}

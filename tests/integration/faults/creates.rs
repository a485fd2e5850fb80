//! A create that may have arrived is never sent again.

use std::time::Duration;

use anthropic_memory_stores::{Client, Error, ErrorKind};
use anthropic_memory_stores_fake::{Fault, NewStore};

use crate::support::{
    A_WHILE, Delivery, Reply, Scripted, assert_mentions, builder_for, collect, start,
};

const WARNING: &str = "may have taken effect";

async fn fail_both_creates(client: &Client, store: &str) -> [Error; 2] {
    [
        client.create_memory_store("New").await.unwrap_err(),
        client
            .create_memory(store, "/new.md", "text")
            .await
            .unwrap_err(),
    ]
}

#[tokio::test]
async fn a_lost_response_leaves_one_object_and_a_warning() {
    for fault in [Fault::ResetAfterWrite, Fault::CutBody] {
        let (fake, client) = start();
        let store = fake.add_store(NewStore::new("Old"));
        for _ in 0..2 {
            fake.fail_next(fault);
        }

        for error in fail_both_creates(&client, &store).await {
            assert_eq!(error.kind(), ErrorKind::Transport);
            assert_mentions(error, &[WARNING]);
        }
        assert_eq!(
            (fake.request_count(), fake.stores().len()),
            (2, 2),
            "{fault:?}"
        );
        assert_eq!(collect(client.list_memories(store).items()).await.len(), 1);
    }
}

#[tokio::test]
async fn no_status_but_429_is_retried_whatever_the_headers_say() {
    for status in [400, 408, 409, 500, 503, 529] {
        let reply = Reply::failure(status).header("x-should-retry", "true");
        let server = Scripted::start([reply.header("retry-after-ms", "1")]);
        for error in fail_both_creates(&server.client(), "s").await {
            assert_eq!(
                error.to_string().contains(WARNING),
                status >= 500,
                "{error}"
            );
        }
        assert_eq!(server.request_count(), 2, "{status}");
    }
}

#[tokio::test]
async fn a_time_out_is_not_retried() {
    let server = Scripted::start([Reply::last_page().delivered(Delivery::Silent)]);
    let client = builder_for(&server.url())
        .timeout(A_WHILE * 10)
        .build()
        .unwrap();
    for error in fail_both_creates(&client, "s").await {
        assert_eq!(error.kind(), ErrorKind::Timeout);
        assert_mentions(&error, &[WARNING]);
        assert!(!error.to_string().contains("attempts"), "{error}");
    }
    assert!(server.request_count() <= 2);
}

#[tokio::test]
async fn a_429_is_retried_since_it_had_no_effect() {
    let (fake, client) = start();
    for operation in ["create_memory_store", "create_memory"] {
        fake.fail_next_of(operation, Fault::status(429)).unwrap();
        fake.fail_next_of(operation, Fault::rate_limited(Duration::from_millis(1)))
            .unwrap();
    }
    let store = client.create_memory_store("New").await.unwrap();
    client
        .create_memory(store.id, "/new.md", "text")
        .await
        .unwrap();
    assert_eq!((fake.request_count(), fake.stores().len()), (6, 1));
}

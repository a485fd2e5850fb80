//! What an error says of a call's effect, and which writes are sent again.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::thread;

use anthropic_memory_stores::types::ErrorDetail;
use anthropic_memory_stores::{Error, ErrorKind, reqwest};
use anthropic_memory_stores_fake::Fault;

use crate::support::{
    Delivery, Reply, Scripted, add_memory, builder_for, client_for, json, refusing_port, start,
};

#[derive(Debug, PartialEq)]
struct Verdict {
    attempts: u32,
    effect: bool,
    retryable: bool,
}

fn verdict(attempts: u32, effect: bool, retryable: bool) -> Verdict {
    Verdict {
        attempts,
        effect,
        retryable,
    }
}

fn verdict_of(error: &Error) -> Verdict {
    verdict(
        error.attempts(),
        error.may_have_taken_effect(),
        error.is_retryable(),
    )
}

fn lost() -> Reply {
    Reply::ok(json::memory()).delivered(Delivery::Cut)
}

#[tokio::test]
async fn an_update_whose_response_is_lost_is_not_sent_again_unless_allowed() {
    let (fake, client) = start();
    let (store, memory) = add_memory(&fake, "old");
    let update = client.update_memory(&store, &memory).content("new");
    let rename = client.update_memory_store(&store).name("New");

    for _ in 0..3 {
        fake.fail_next(Fault::ResetAfterWrite);
    }
    for error in [update.clone().await.unwrap_err(), rename.await.unwrap_err()] {
        assert_eq!(verdict_of(&error), verdict(1, true, false));
    }
    update.allow_resend().await.unwrap();
    assert_eq!(fake.request_count(), 4);
}

#[tokio::test]
async fn an_update_is_known_to_have_had_no_effect_only_if_it_was_refused() {
    let moved = |status| Reply::new(status, "").header("location", "/elsewhere");
    for (reply, expected) in [
        (Reply::failure(404), verdict(1, false, false)),
        (Reply::failure(429), verdict(3, false, true)),
        (Reply::failure(500), verdict(1, true, false)),
        (Reply::new(200, "<p>Done</p>"), verdict(1, true, false)),
        (moved(303), verdict(1, true, false)),
        (moved(308), verdict(1, false, false)),
    ] {
        let server = Scripted::start([reply]);
        let update = server.client().update_memory("s", "m").content("new");
        let error = update.await.unwrap_err();
        assert_eq!(verdict_of(&error), expected, "{error}");
    }
}

#[tokio::test]
async fn the_verdict_on_a_delete_covers_all_its_attempts_and_a_read_has_no_effect() {
    for (replies, expected) in [
        (vec![Reply::failure(404)], verdict(1, false, false)),
        (vec![lost(), Reply::failure(404)], verdict(2, true, false)),
        (
            vec![Reply::failure(429), Reply::failure(404)],
            verdict(2, false, false),
        ),
        (vec![lost()], verdict(3, true, true)),
    ] {
        let server = Scripted::start(replies.clone());
        let error = server.client().delete_memory("s", "m").await.unwrap_err();
        assert_eq!(verdict_of(&error), expected, "{error}");

        let server = Scripted::start(replies);
        let error = server.client().get_memory("s", "m").await.unwrap_err();
        assert!(!error.may_have_taken_effect(), "{error}");
    }
}

#[tokio::test]
async fn a_value_that_is_refused_makes_no_attempt() {
    let (_fake, client) = start();
    let error = client.delete_memory_store("..").await.unwrap_err();
    assert_eq!(verdict_of(&error), verdict(0, false, false));
}

#[tokio::test]
async fn a_server_that_goes_down_after_the_first_attempt_is_no_failure_to_connect() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = client_for(&format!("http://{}", listener.local_addr().unwrap()));
    thread::spawn(move || {
        let connection = listener.accept().unwrap().0;
        drop(listener);
        BufReader::new(connection).skip_until(b'\n').unwrap();
    });
    let error = client.delete_memory_store("s").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Transport, "{error}");
    assert_eq!(verdict_of(&error), verdict(3, true, true));
}

#[tokio::test]
async fn a_redirect_that_an_own_client_cannot_follow_is_no_failure_to_connect() {
    let (_socket, refusing) = refusing_port();
    let following = reqwest::Client::builder().no_proxy().build().unwrap();
    let client_of = |url: &str| builder_for(url).http_client(following.clone());
    for location in [refusing.as_str(), "ftp://127.0.0.1/"] {
        let server = Scripted::start([Reply::new(303, "").header("location", location)]);
        let client = client_of(&server.url()).build().unwrap();
        for error in [
            client.create_memory_store("Notes").await.unwrap_err(),
            client.delete_memory_store("s").await.unwrap_err(),
        ] {
            assert_eq!(error.kind(), ErrorKind::Redirect, "{error}");
            assert_eq!(verdict_of(&error), verdict(1, true, false));
        }
    }

    let client = client_of(&refusing).build().unwrap();
    let error = client.create_memory_store("Notes").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Connect);
    assert_eq!(verdict_of(&error), verdict(3, false, true));
}

#[tokio::test]
async fn a_path_conflict_with_no_culprit_is_retried_even_for_a_create() {
    let (fake, client) = start();
    let (store, _) = add_memory(&fake, "");
    for _ in 0..5 {
        fake.fail_next(Fault::TransientPathConflict);
    }
    let create = client.create_memory(&store, "/new.md", "");

    let error = create.clone().await.unwrap_err();
    assert!(matches!(
        error.detail(),
        Some(ErrorDetail::MemoryPathConflictError(_))
    ));
    assert_eq!(verdict_of(&error), verdict(3, false, true));
    create.clone().await.unwrap();
    assert_eq!(
        verdict_of(&create.await.unwrap_err()),
        verdict(1, false, false)
    );
}

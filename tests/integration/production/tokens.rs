//! Short-lived tokens, which the client keeps and renews.

use std::error::Error as _;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use anthropic_memory_stores::{Client, ErrorKind, Token};
use anthropic_memory_stores_fake::Fake;
use futures_util::future::{join_all, try_join_all};
use tokio::time::sleep;

use crate::support::{
    A_WHILE, FOREVER, Reply, Scripted, assert_mentions, builder_for, client_for, eventually, json,
};

/// A client whose provider gives what `issue` makes of 1, 2, 3 and so on, and the count so far.
fn counting_client<F>(url: &str, issue: F) -> (Client, impl Fn() -> usize + use<F>)
where
    F: Fn(usize) -> io::Result<Token> + Send + Sync + 'static,
{
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = asked.clone();
    let provider = move || issue(counter.fetch_add(1, Ordering::SeqCst) + 1);
    let builder = builder_for(url).blocking_token_provider(provider);
    (builder.build().unwrap(), move || {
        asked.load(Ordering::SeqCst)
    })
}

fn numbered(number: usize) -> Token {
    Token::new(format!("token-{number}"))
}

fn sent_tokens(server: &Scripted) -> Vec<String> {
    let requests = server.requests();
    let tokens = requests.iter().map(|it| &it.headers["authorization"]);
    tokens.map(|it| it.replace("Bearer ", "")).collect()
}

#[tokio::test]
async fn one_token_serves_all_callers_and_scoped_clients() {
    let server = Scripted::start([Reply::last_page()]);
    let (client, asked) = counting_client(&server.url(), |number| {
        thread::sleep(A_WHILE);
        Ok(numbered(number).expires_in(FOREVER))
    });
    let scoped = client.to_builder().workspace_id("other").build().unwrap();
    let clients = [&client, &scoped].into_iter().cycle().take(20);
    let calls = clients.map(|client| client.list_memory_stores().send());
    try_join_all(calls).await.unwrap();
    client.list_memory_stores().await.unwrap();
    assert_eq!(asked(), 1);
}

#[tokio::test]
async fn only_a_provider_s_token_goes_with_the_oauth_beta() {
    let server = Scripted::start([Reply::last_page()]);
    let (client, _) = counting_client(&server.url(), |number| Ok(numbered(number)));
    client.list_memory_stores().await.unwrap();
    let with_key = client.to_builder().api_key("key").build().unwrap();
    with_key.list_memory_stores().await.unwrap();

    let sent = server.requests();
    assert_eq!(
        [0, 1].map(|index| &sent[index].headers["anthropic-beta"]),
        [
            "agent-memory-2026-07-22,oauth-2025-04-20",
            "agent-memory-2026-07-22"
        ]
    );
}

#[tokio::test]
async fn a_token_is_renewed_ahead_of_time_while_calls_go_on() {
    let server = Scripted::start([Reply::last_page()]);
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let (client, asked) = counting_client(&server.url(), move |number| {
        if number == 1 {
            return Ok(numbered(1).expires_in(Duration::from_secs(8)));
        }
        let _ = released.lock().unwrap().recv();
        Ok(numbered(number))
    });
    client.list_memory_stores().await.unwrap();
    sleep(Duration::from_secs(4)).await;
    for _ in 0..2 {
        client.list_memory_stores().await.unwrap();
    }
    eventually("the renewal starts", || asked() == 2).await;
    assert_eq!(sent_tokens(&server), ["token-1"; 3]);

    drop(release);
    while sent_tokens(&server).last().unwrap() == "token-1" {
        client.list_memory_stores().await.unwrap();
    }
    assert_eq!(asked(), 2);
}

#[tokio::test]
async fn an_expired_token_is_not_sent_again() {
    let server = Scripted::start([Reply::last_page()]);
    let (client, _) = counting_client(&server.url(), |number| {
        Ok(numbered(number).expires_at(std::time::UNIX_EPOCH))
    });
    for _ in 0..2 {
        client.list_memory_stores().await.unwrap();
    }
    assert_eq!(sent_tokens(&server), ["token-1", "token-2"]);
}

#[tokio::test]
async fn a_401_renews_once_for_all_and_resends_even_a_create() {
    let fake = Fake::start().unwrap();
    let (client, asked) = counting_client(fake.url(), |number| match number {
        1 => Ok(Token::new("revoked")),
        _ => Ok(Token::new(Fake::API_KEY)),
    });
    let calls = (0..20).map(|_| client.create_memory_store("Notes").max_retries(0).send());
    try_join_all(calls).await.unwrap();
    assert_eq!((asked(), fake.stores().len()), (2, 20));
}

#[tokio::test]
async fn a_second_401_is_final_and_its_echo_is_masked() {
    let echo = json::error("authentication_error", "long-token-2 is not valid");
    let server = Scripted::start([Reply::json(401, echo)]);
    let (client, _) = counting_client(&server.url(), |n| Ok(Token::new(format!("long-token-{n}"))));
    let error = client.list_memory_stores().await.unwrap_err();
    assert_eq!(sent_tokens(&server), ["long-token-1", "long-token-2"]);
    assert_mentions(error, &["401", "[redacted] is not valid"]);
}

#[tokio::test]
async fn a_failure_or_panic_reaches_all_who_wait_and_is_not_kept() {
    let server = Scripted::start([Reply::last_page()]);
    let (client, _) = counting_client(&server.url(), |number| {
        thread::sleep(A_WHILE * 3);
        match number {
            1 => Err(io::Error::other("the vault is sealed")),
            2 => panic!("on purpose"),
            _ => Ok(numbered(number)),
        }
    });
    let once = || client.list_memory_stores().max_retries(0).send();
    for result in join_all((0..5).map(|_| once())).await {
        let error = result.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Credential);
        assert!(error.source().unwrap().is::<io::Error>());
    }
    assert_mentions(
        client.list_memory_stores().await.unwrap_err(),
        &["panicked"],
    );
    client.list_memory_stores().await.unwrap();
}

#[test]
fn a_provider_that_blocks_holds_up_no_other_client() {
    let fake = Fake::start().unwrap();
    let (entered, has_entered) = mpsc::channel();
    let (release, released) = mpsc::channel::<()>();
    let released = Arc::new(Mutex::new(released));
    let provider = move || {
        let (entered, released) = (entered.clone(), released.clone());
        async move {
            entered.send(()).unwrap();
            let wait = released
                .lock()
                .unwrap()
                .recv_timeout(Duration::from_secs(20));
            wait.map(|()| Fake::API_KEY.to_owned())
        }
    };
    let stuck = builder_for(fake.url()).credential_provider(provider);
    let stuck = stuck.build().unwrap().list_memory_stores();
    let waiting = thread::spawn(|| stuck.items().blocking().collect::<Result<Vec<_>, _>>());

    has_entered.recv().unwrap();
    client_for(fake.url())
        .list_memory_stores()
        .blocking()
        .unwrap();
    release.send(()).unwrap();
    waiting.join().unwrap().unwrap();
}

/// Starting and dropping a runtime is what a blocking HTTP client does.
#[tokio::test]
async fn a_provider_may_make_blocking_calls_and_use_a_runtime_of_its_own() {
    let fake = Fake::start().unwrap();
    let base = builder_for(fake.url()).max_in_flight(1).build().unwrap();
    for is_blocking in [true, false] {
        let inner = base.clone();
        let provider = move || {
            inner.list_memory_stores().blocking()?;
            let runtime = tokio::runtime::Builder::new_current_thread().build();
            runtime.unwrap().block_on(async {});
            Ok::<_, anthropic_memory_stores::Error>(Token::new(Fake::API_KEY))
        };
        let client = base.to_builder().blocking_token_provider(provider);
        let call = client.build().unwrap().list_memory_stores();
        if is_blocking {
            call.blocking().unwrap();
        } else {
            call.await.unwrap();
        }
    }
    assert_eq!(fake.request_count(), 4);
}

#[test]
fn a_token_does_not_show_in_its_debug_output() {
    assert!(!format!("{:?}", Token::new("hush-hush")).contains("hush"));
}

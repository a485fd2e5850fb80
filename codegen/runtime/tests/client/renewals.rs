//! Providers that fail or are slow, on a paused clock.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use tokio::time::{Instant, sleep, timeout};

use crate::api::{CREATE, GET};
use crate::simulated::{Decision, Simulated};
use crate::support::{FOREVER, SECOND, assert_contains};
use crate::{Client, ErrorKind, Token};

/// A client whose provider takes as long as `script` says for its nth token, or fails on `None`.
fn build_scripted_client(
    script: impl Fn(usize) -> Option<Duration> + Send + Sync + 'static,
) -> (Client, impl Fn() -> usize) {
    let (_server, builder) = Simulated::start(SECOND / 100, |_| Decision::Accept);
    let call_count = Arc::new(AtomicUsize::new(0));
    let counter = call_count.clone();
    let builder = builder.token_provider(move || {
        let time = script(counter.fetch_add(1, Ordering::SeqCst) + 1);
        async move {
            sleep(time.ok_or(io::Error::other("the vault is sealed"))?).await;
            io::Result::Ok(Token::new("token").expires_in(600 * SECOND))
        }
    });
    (builder.build().unwrap(), move || {
        call_count.load(Ordering::SeqCst)
    })
}

#[tokio::test(start_paused = true)]
async fn one_failure_of_the_provider_fails_no_call_not_even_a_create() {
    let (client, call_count) =
        build_scripted_client(|number| (number > 1).then_some(Duration::ZERO));
    let calls = (0..50).map(|_| client.call(&CREATE).send());
    try_join_all(calls).await.unwrap();
    assert_eq!(call_count(), 2);
}

#[tokio::test(start_paused = true)]
async fn a_provider_that_stays_down_is_called_about_once_a_second() {
    let (client, call_count) = build_scripted_client(|_| None);
    let end = Instant::now() + 20 * SECOND;
    let worker = async || {
        while Instant::now() < end {
            let call = client.call(&CREATE).max_retries(0);
            let error = call.await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Credential);
            assert!(error.is_retryable() && !error.may_have_taken_effect());
        }
    };
    join_all((0..50).map(|_| worker())).await;
    assert!((20..25).contains(&call_count()), "{}", call_count());
}

#[tokio::test(start_paused = true)]
async fn each_call_waits_for_a_renewal_as_long_as_its_own_timeout() {
    for (renewal, short_timeout) in [(SECOND * 3 / 2, SECOND), (90 * SECOND, 60 * SECOND)] {
        let (client, call_count) = build_scripted_client(move |_| Some(renewal));
        let call_within = |limit| {
            let scoped = client.to_builder().timeout(limit).max_retries(0);
            scoped.build().unwrap().call(&GET).send()
        };
        let (short, long) = tokio::join!(call_within(short_timeout), call_within(2 * renewal));
        assert_contains(
            short.unwrap_err(),
            &["provider", &format!("{short_timeout:?}")],
        );
        long.unwrap();
        assert_eq!(call_count(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_renewal_that_hangs_is_replaced_for_all_who_wait() {
    let (client, call_count) =
        build_scripted_client(|number| Some(if number == 1 { FOREVER } else { SECOND }));
    let (call, start) = (client.call(&GET), Instant::now());
    tokio::try_join!(call.clone().timeout(FOREVER).send(), call.send()).unwrap();
    assert_eq!((call_count(), start.elapsed().as_secs()), (2, 61));
}

#[tokio::test(start_paused = true)]
async fn a_paused_clock_neither_skips_past_a_provider_nor_keeps_a_token_alive() {
    let (client, call_count) = build_scripted_client(|_| Some(Duration::ZERO));
    for round in 1..=50 {
        let call = client.call(&GET).max_retries(0);
        timeout(SECOND, call).await.unwrap().unwrap();
        assert_eq!(call_count(), round);
        sleep(600 * SECOND).await;
    }
}

//! Many calls at once: the cap on requests, and pacing under a rate limit.

use std::time::{Duration, Instant};

use anthropic_memory_stores::{Client, Error, ErrorKind};
use anthropic_memory_stores_fake::{Fake, Fault, RateLimit};
use futures_util::future::join_all;
use tokio::time::sleep;

use crate::support::{
    A_WHILE, FOREVER, Subprocess, builder_for, drive_until, eventually, open_files,
};

/// The real backoff, since pacing builds on it.
fn default_client(fake: &Fake) -> Client {
    let builder = Client::builder().base_url(fake.url());
    let key = fake.add_organization_key().secret;
    let builder = builder.api_key(key).workspace_id(Fake::WORKSPACE_ID);
    builder.build().unwrap()
}

async fn create_at_once(client: &Client, count: usize) -> Vec<Error> {
    let calls = (0..count).map(|_| client.create_memory_store("Notes").into_future());
    let results = join_all(calls).await;
    results.into_iter().filter_map(Result::err).collect()
}

#[tokio::main(flavor = "current_thread")]
async fn create_thousands() -> Result<(), Error> {
    let client = Client::from_env()?;
    if let Some(error) = create_at_once(&client, 3000).await.pop() {
        return Err(error);
    }
    assert!(open_files().is_none_or(|count| count < 256));
    Ok(())
}

#[test]
fn thousands_of_calls_at_once_need_few_files() {
    let program = Subprocess::of(create_thousands);
    let fake = Fake::start().unwrap();
    fake.set_latency(Duration::from_millis(10));
    program.against(fake.url()).succeeds();
    assert_eq!(fake.request_count(), 3000);
}

#[tokio::test]
async fn no_more_than_the_cap_are_in_flight_even_through_a_scoped_client() {
    let fake = Fake::start().unwrap();
    fake.set_latency(FOREVER);
    let client = builder_for(fake.url()).max_in_flight(3).build().unwrap();
    let scoped = client.to_builder().header("x-a", "b").build().unwrap();
    let mut calls = Box::pin(join_all([&client, &scoped].map(|it| create_at_once(it, 5))));
    drive_until(&mut calls, "three arrive", || fake.request_count() >= 3).await;
    tokio::time::timeout(A_WHILE, &mut calls).await.unwrap_err();
    assert_eq!(fake.request_count(), 3);
}

#[test]
fn a_cap_of_zero_is_refused_and_a_huge_one_is_not() {
    let build = |cap| builder_for("http://127.0.0.1").max_in_flight(cap).build();
    assert_eq!(build(0).unwrap_err().kind(), ErrorKind::Config);
    build(usize::MAX).unwrap();
}

/// The benchmark measures how close to the limit they come.
async fn assert_all_get_through(limit: RateLimit) {
    let fake = Fake::start().unwrap();
    fake.add_rate_limit(limit).unwrap();
    let errors = create_at_once(&default_client(&fake), 200).await;
    assert!(errors.is_empty(), "{errors:?}");
    assert_eq!(fake.stores().len(), 200);
    assert!(fake.request_count() <= 500, "{}", fake.request_count());
}

#[tokio::test]
async fn every_create_gets_through_a_limit_with_or_without_retry_after() {
    let limit = RateLimit::per_second(20);
    tokio::join!(
        assert_all_get_through(limit.clone()),
        assert_all_get_through(limit.without_retry_after()),
    );
}

#[tokio::test]
async fn tenants_that_share_one_limit_all_get_through() {
    let fake = Fake::start().unwrap();
    fake.set_rate_limit(20);
    let client = default_client(&fake);
    let calls = (0..100).map(|_| {
        let call = client.create_memory_store("Notes");
        call.workspace_id(fake.add_workspace()).into_future()
    });
    for result in join_all(calls).await {
        result.unwrap();
    }
}

#[tokio::test]
async fn a_server_that_only_says_429_fails_them_all_soon() {
    let fail_all = async |limit| {
        let fake = Fake::start().unwrap();
        fake.add_rate_limit(limit).unwrap();
        let start = Instant::now();
        let errors = create_at_once(&default_client(&fake), 200).await;
        assert!(start.elapsed() < Duration::from_secs(10));
        assert_eq!((errors.len(), fake.request_count()), (200, 600));
        for error in errors {
            assert_eq!(error.status().unwrap(), 429);
            assert!(error.is_retryable() && !error.may_have_taken_effect());
        }
    };
    let limit = RateLimit::per_second(0);
    tokio::join!(
        fail_all(limit.clone()),
        fail_all(limit.without_retry_after())
    );
}

#[tokio::test]
async fn a_limit_holds_up_only_its_own_operation_workspace_and_key() {
    let fake = Fake::start().unwrap();
    let client = default_client(&fake);
    fake.fail_next(Fault::rate_limited(Duration::from_secs(50)));
    let refused = client.create_memory_store("Notes").max_retries(0).await;
    assert_eq!(refused.unwrap_err().status().unwrap(), 429);

    let scoped = || client.to_builder().deadline(Duration::from_secs(20));
    let same = scoped().beta("other").build().unwrap();
    same.list_memory_stores().await.unwrap();
    for other in [
        scoped().workspace_id(fake.add_workspace()),
        scoped().header("anthropic-workspace-id", fake.add_workspace()),
        scoped().api_key(Fake::API_KEY),
    ] {
        let other = other.build().unwrap();
        other.create_memory_store("Notes").await.unwrap();
    }

    let queued = same.create_memory_store("Notes").deadline(A_WHILE);
    let error = queued.await.unwrap_err();
    assert_eq!((error.kind(), error.attempts()), (ErrorKind::Timeout, 0));
    assert!(error.is_retryable() && !error.may_have_taken_effect());
}

#[tokio::test]
async fn dropped_calls_leave_the_queue_to_the_rest() {
    let fake = Fake::start().unwrap();
    let client = default_client(&fake);
    fake.fail_next(Fault::rate_limited(A_WHILE * 3));
    let create = || tokio::spawn(client.create_memory_store("Notes").send());
    let first = create();
    eventually("it is refused", || fake.fault_count() == 1).await;
    sleep(A_WHILE).await;
    let (second, third) = (create(), create());
    sleep(A_WHILE / 10).await;
    first.abort();
    second.abort();
    third.await.unwrap().unwrap();
}

#[tokio::test]
async fn idle_connections_are_dropped_after_55_seconds() {
    let fake = Fake::start().unwrap();
    let client = default_client(&fake);
    client.list_memory_stores().await.unwrap();
    sleep(A_WHILE).await;
    let tasks = || {
        tokio::runtime::Handle::current()
            .metrics()
            .num_alive_tasks()
    };
    tokio::time::pause();
    sleep(Duration::from_secs(50)).await;
    assert!(tasks() > 0, "the connection's task is still there");
    // An expired connection is never used, but it is only closed by the next sweep.
    sleep(Duration::from_secs(65)).await;
    assert_eq!(tasks(), 0);
}

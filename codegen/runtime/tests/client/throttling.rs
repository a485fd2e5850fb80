//! Rate limits, on a paused clock.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use tokio::time::{Instant, sleep};

use crate::api::GET;
use crate::simulated::{Decision, Simulated, create_bucket, create_bucket_with_capacity};
use crate::support::{SECOND, add_waiting_layer, assert_contains};
use crate::{Client, ClientBuilder, Error, ErrorKind};

const LATENCY: Duration = Duration::from_millis(10);

async fn get_for_tenant(client: &Client, tenant: &str) -> Result<(), Error> {
    let call = client.call(&GET).tenant(tenant);
    call.await.map(drop)
}

async fn get_concurrently(client: &Client, tenant: &str, count: usize) {
    for result in join_all((0..count).map(|_| get_for_tenant(client, tenant))).await {
        result.unwrap();
    }
}

fn start_limited_server(per_second: f64, has_retry_after: bool) -> (Simulated, Client) {
    let mut accepts = create_bucket(per_second);
    let (server, builder) =
        Simulated::start(LATENCY, move |it| match (accepts(it.at), has_retry_after) {
            (true, _) => Decision::Accept,
            (false, true) => Decision::RetryAfter(1),
            (false, false) => Decision::Fail(429),
        });
    (server, builder.build().unwrap())
}

#[tokio::test(start_paused = true)]
async fn a_backlog_goes_at_the_server_rate_and_wastes_few_requests() {
    for has_retry_after in [true, false] {
        let (server, client) = start_limited_server(20.0, has_retry_after);
        get_concurrently(&client, "A", 1000).await;
        let arrivals = server.arrivals();
        let last = arrivals.last().unwrap();
        assert!(last.at < 56 * SECOND && last.index < 1600, "{last:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_server_that_allows_only_short_bursts_is_not_left_idle() {
    for (per_second, capacity) in [(200.0, 20.0), (50.0, 5.0), (1000.0, 100.0), (20.0, 1.0)] {
        let mut accepts = create_bucket_with_capacity(per_second, capacity);
        let (_server, builder) = Simulated::start(LATENCY / 10, move |it| match accepts(it.at) {
            true => Decision::Accept,
            false => Decision::Fail(429),
        });
        let calls = count_calls_in_20_seconds(&builder.build().unwrap()).await;
        assert!(
            calls as f64 >= 0.75 * 20.0 * per_second,
            "{calls} at {per_second}/s"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn tenants_under_one_limit_all_get_through_however_many_they_are() {
    for (tenants, calls) in [(2, 100), (10, 30), (100, 1)] {
        for has_retry_after in [true, false] {
            let (_server, client) = start_limited_server(20.0, has_retry_after);
            let names = Vec::from_iter((0..tenants).map(|number| format!("w{number}")));
            join_all(
                names
                    .iter()
                    .map(|name| get_concurrently(&client, name, calls)),
            )
            .await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_tenant_that_is_only_rejected_gains_no_attempts_from_a_busy_one() {
    let mut accepts = create_bucket(20.0);
    let (_server, builder) = Simulated::start(LATENCY, move |it| {
        if it.tenant == "B" && accepts(it.at) {
            return Decision::Accept;
        }
        Decision::RetryAfter(1)
    });
    let client = builder.build().unwrap();
    let (rejected, ()) = tokio::join!(
        get_for_tenant(&client, "A"),
        get_concurrently(&client, "B", 500)
    );
    assert_eq!(rejected.unwrap_err().attempts(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_late_pause_stops_all_but_the_requests_in_flight() {
    let (server, builder) = Simulated::start(LATENCY, |it| match it.index {
        5 => Decision::RetryAfter(1),
        4000 => Decision::RetryAfter(5),
        _ => Decision::Accept,
    });
    get_concurrently(&builder.build().unwrap(), "A", 8000).await;
    let arrivals = server.arrivals();
    let received_at = arrivals[4000].at + LATENCY;
    let is_during = |at| received_at < at && at < received_at + 5 * SECOND;
    assert_eq!(arrivals.iter().filter(|it| is_during(it.at)).count(), 0);
    assert_eq!(arrivals.len(), 8002);
}

/// The calls that 64 workers finish in 20 s, when one request in ten fails with this status.
async fn count_calls_with_failures(
    fail: fn(u16) -> Decision,
    status: u16,
    latency: Duration,
) -> usize {
    let mut random = fastrand::Rng::with_seed(1);
    let (_server, builder) = Simulated::start(latency, move |_| match random.u8(..10) {
        0 => fail(status),
        _ => Decision::Accept,
    });
    count_calls_in_20_seconds(&builder.build().unwrap()).await
}

/// Returns the number of calls that 64 workers finish.
async fn count_calls_in_20_seconds(client: &Client) -> usize {
    let end = Instant::now() + 20 * SECOND;
    let worker = async || {
        let mut calls = 0;
        while Instant::now() < end {
            calls += usize::from(get_for_tenant(client, "A").await.is_ok());
        }
        calls
    };
    join_all((0..64).map(|_| worker())).await.iter().sum()
}

#[tokio::test(start_paused = true)]
async fn sporadic_429s_cost_little_more_than_other_failures() {
    for latency in [LATENCY, 10 * LATENCY, SECOND] {
        for fail in [Decision::Fail, Decision::FailFast] {
            let with_429 = count_calls_with_failures(fail, 429, latency).await;
            let with_529 = count_calls_with_failures(fail, 529, latency).await;
            assert!(with_429 * 2 >= with_529, "{with_429} against {with_529}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_call_that_cannot_wait_out_a_known_pause_fails_at_once() {
    for (wait, deadline, limit) in [(30, 20, "`deadline`"), (90, 200, "`max_retry_after`")] {
        let (server, builder) = Simulated::start(LATENCY, move |_| Decision::RetryAfter(wait));
        let builder = builder.deadline(deadline * SECOND).max_in_flight(1);
        let (client, start) = (builder.build().unwrap(), Instant::now());
        let (_, queued) = tokio::join!(get_for_tenant(&client, "A"), get_for_tenant(&client, "A"));
        for error in [
            queued.unwrap_err(),
            get_for_tenant(&client, "A").await.unwrap_err(),
        ] {
            assert_eq!((error.kind(), error.attempts()), (ErrorKind::Timeout, 0));
            assert_eq!(error.retry_after(), Some(Duration::from_secs(wait)));
            assert!(error.is_retryable());
            assert_contains(error, &["rate limit", limit]);
        }
        assert_eq!((start.elapsed(), server.arrivals().len()), (LATENCY, 1));
    }
}

#[tokio::test(start_paused = true)]
async fn thousands_of_paused_tenants_delay_no_other() {
    let (_server, builder) = Simulated::start(LATENCY, |it| match it.tenant.as_str() {
        "free" => Decision::Accept,
        _ => Decision::RetryAfter(50),
    });
    let client = builder.build().unwrap();
    for number in 0..20_000 {
        let call = client.call(&GET);
        tokio::spawn(call.tenant(format!("w{number}")).send());
    }
    sleep(5 * SECOND).await;
    let start = Instant::now();
    get_concurrently(&client, "free", 1000).await;
    assert_eq!(start.elapsed(), 10 * LATENCY);
}

#[tokio::test(start_paused = true)]
async fn three_429s_in_a_row_pause_calls_that_acquire_two_permits() {
    let configurations: [fn(ClientBuilder) -> ClientBuilder; 3] = [
        |builder| builder,
        |builder| builder.credential_provider(async || std::io::Result::Ok("token".to_owned())),
        |builder| add_waiting_layer(builder, |_| sleep(SECOND / 100).map(Ok)),
    ];
    let mut is_paused = Vec::new();
    for configure in configurations {
        let (server, builder) = Simulated::start(SECOND / 100, |_| Decision::Fail(429));
        let client = configure(builder).max_retries(0).build().unwrap();
        for _ in 0..5 {
            client.call(&GET).await.unwrap_err();
        }
        is_paused.push(server.arrivals()[4].at > SECOND / 3);
    }
    assert_eq!(is_paused, [true; 3]);
}

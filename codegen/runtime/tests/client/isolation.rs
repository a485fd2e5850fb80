//! No call waits for one that is not polled, that belongs to another tenant, or that made it.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures_util::future::{join_all, try_join_all};
use futures_util::{FutureExt, StreamExt, TryFutureExt, stream};
use tokio::runtime::Builder;
use tokio::time::{Instant, sleep, timeout};

use crate::api::{CREATE, GET};
use crate::simulated::{Decision, Simulated};
use crate::support::{SECOND, add_waiting_layer, create_runtime, wait_until};
use crate::{Client, ErrorKind};

fn start_server(latency: Duration) -> (Simulated, Client) {
    let (server, builder) = Simulated::start(latency, |_| Decision::Accept);
    (server, builder.build().unwrap())
}

async fn read_and_update(client: Client, width: usize) {
    let reads = stream::iter(0..3 * width).map(|_| client.call(&GET).send());
    let mut reads = reads.buffer_unordered(width);
    while let Some(read) = reads.next().await {
        read.unwrap();
        client.call(&CREATE).await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_loop_over_buffered_calls_can_await_another_call() {
    for (tasks, width) in [(20, 10), (1, 150)] {
        let (server, client) = start_server(SECOND / 10);
        let loops = (0..tasks).map(|_| tokio::spawn(read_and_update(client.clone(), width)));
        let finished = timeout(100 * SECOND, try_join_all(loops)).await;
        finished.expect("it timed out").unwrap();
        assert_eq!(server.arrivals().len(), tasks * width * 6);
    }
}

#[test]
fn calls_left_on_an_idle_runtime_slow_no_other() {
    let paused = || {
        Builder::new_current_thread()
            .enable_all()
            .start_paused(true)
            .build()
            .unwrap()
    };
    let (server, client) = start_server(SECOND / 10);
    let calls = || (0..100).map(|_| client.call(&GET).send());
    let idle = paused();
    let unfinished = Vec::from_iter(calls().map(|call| idle.spawn(call)));
    idle.block_on(wait_until("all arrive", || {
        server.arrivals().len() == unfinished.len()
    }));

    paused().block_on(async {
        let start = Instant::now();
        try_join_all(calls()).await.unwrap();
        assert_eq!(start.elapsed(), SECOND / 10);
    });
}

#[test]
fn a_write_whose_runtime_shuts_down_says_that_it_may_have_taken_effect() {
    let (server, client) = start_server(3600 * SECOND);
    let mut call = client.call(&CREATE).send();
    create_runtime().block_on(async {
        assert!((&mut call).now_or_never().is_none());
        wait_until("it arrives", || server.arrivals().len() == 1).await;
    });
    let error = create_runtime().block_on(call).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Transport);
    assert!(error.may_have_taken_effect() && !error.is_retryable());
}

#[tokio::test(start_paused = true)]
async fn a_tenant_gets_the_next_free_slot_whatever_another_has_queued() {
    let (server, client) = start_server(2 * SECOND);
    for _ in 0..500 {
        tokio::spawn(client.call(&GET).tenant("A").send());
    }
    sleep(SECOND / 2).await;
    client.call(&GET).tenant("B").await.unwrap();
    assert_eq!(server.arrivals()[100].tenant, "B");
}

#[tokio::test(start_paused = true)]
async fn calls_that_wait_for_a_slow_provider_hold_no_slot() {
    let (_server, client) = start_server(SECOND);
    let call_count = Arc::new(AtomicUsize::new(0));
    let counter = call_count.clone();
    let slow = client.to_builder().credential_provider(move || {
        counter.fetch_add(1, Ordering::SeqCst);
        sleep(30 * SECOND).map(|()| io::Result::Ok("token".to_owned()))
    });
    let slow = slow.build().unwrap();
    let waiting = (0..250).map(|_| slow.call(&GET).send());
    let waiting = tokio::spawn(try_join_all(waiting));
    sleep(SECOND).await;

    let start = Instant::now();
    client.call(&GET).await.unwrap();
    assert_eq!(
        (start.elapsed(), call_count.load(Ordering::SeqCst)),
        (SECOND, 100)
    );
    waiting.await.unwrap().unwrap();
    assert_eq!(call_count.load(Ordering::SeqCst), 250);
}

#[tokio::test(start_paused = true)]
async fn a_layer_can_call_the_client_while_its_callers_hold_every_slot() {
    let (server, base) = start_server(SECOND);
    let audit = base.clone();
    let client = add_waiting_layer(base.to_builder(), move |_| {
        audit.call(&GET).send().map_ok(drop)
    })
    .build()
    .unwrap();
    let start = Instant::now();
    for result in join_all((0..200).map(|_| client.call(&GET).send())).await {
        result.unwrap();
    }
    assert_eq!(
        (start.elapsed(), server.arrivals().len()),
        (4 * SECOND, 400)
    );
}

#[tokio::test(start_paused = true)]
async fn the_calls_of_a_layer_respect_a_pause() {
    let (server, builder) = Simulated::start(SECOND / 10, |it| match it.index {
        0 => Decision::RetryAfter(5),
        _ => Decision::Accept,
    });
    let base = builder.build().unwrap();
    let audit = base.call(&GET).tenant("audit");
    audit.clone().max_retries(0).await.unwrap_err();

    let short = audit.clone().deadline(SECOND);
    let client = add_waiting_layer(base.to_builder(), move |_| {
        short.clone().send().map_ok(drop)
    })
    .build()
    .unwrap();
    client.call(&GET).await.unwrap_err();
    let client = add_waiting_layer(base.to_builder(), move |_| {
        audit.clone().send().map_ok(drop)
    })
    .build()
    .unwrap();
    client.call(&GET).await.unwrap();
    assert_eq!(server.arrivals()[1].at, 5 * SECOND + SECOND / 10);
}

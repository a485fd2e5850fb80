//! Layers that wait, call clients, or create statuses.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use futures_util::future::{join_all, try_join_all};
use futures_util::{FutureExt, StreamExt, TryFutureExt, stream};
use reqwest::Body;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio::time::{Instant, sleep, timeout};
use tower::layer::layer_fn;
use tower::{BoxError, ServiceExt, service_fn};

use crate::api::{AUDIT, CREATE, GET};
use crate::server::{Response, Server, respond, respond_ok, stream_body};
use crate::simulated::{Decision, Simulated};
use crate::support::{SECOND, TEST_TIMEOUT, add_waiting_layer, wait_until};
use crate::{Client, ClientBuilder, ErrorKind, HttpService};

type Request = http::Request<Body>;

fn add_layer<F>(
    builder: ClientBuilder,
    handle: impl Fn(HttpService, Request) -> F + Clone + Send + Sync + 'static,
) -> Client
where
    F: Future<Output = Result<Response, BoxError>> + Send + 'static,
{
    let layer = layer_fn(move |inner: HttpService| {
        let handle = handle.clone();
        service_fn(move |request| handle(inner.clone(), request))
    });
    builder.layer(layer).build().unwrap()
}

/// Adds a layer that responds with 408 after one second, as tower-http's `TimeoutLayer` does.
fn add_timeout_layer(builder: ClientBuilder) -> Client {
    add_layer(builder, async |inner: HttpService, request| {
        let result = timeout(SECOND, inner.oneshot(request)).await;
        result.unwrap_or_else(|_| Ok(respond(408, &[], "")))
    })
}

async fn get_concurrently(client: &Client, count: usize) {
    try_join_all((0..count).map(|_| client.call(&GET).send()))
        .await
        .unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_layer_can_wait_for_a_worker_that_calls_the_client() {
    let (server, builder) = Simulated::start(SECOND / 10, |_| Decision::Accept);
    let (jobs, mut queue) = mpsc::unbounded_channel::<oneshot::Sender<()>>();
    let builder = add_waiting_layer(builder, move |operation| {
        let (done, finished) = oneshot::channel();
        if operation == "get" {
            jobs.send(done).unwrap();
        }
        finished.map(|_| Ok(()))
    });
    let client = builder.max_retries(0).build().unwrap();
    let worker_client = client.clone();
    tokio::spawn(async move {
        while let Some(_done) = queue.recv().await {
            worker_client.call(&AUDIT).await.unwrap();
        }
    });
    get_concurrently(&client, 300).await;
    assert_eq!(server.arrivals().len(), 600);
}

#[tokio::test]
async fn a_layer_can_call_the_client_before_it_reads_or_even_awaits_its_response() {
    let server = Server::start(async |_, _| {
        let end = stream::once(sleep(SECOND / 50)).map(|()| "}");
        respond(200, &[], stream_body(stream::iter(["{"]).chain(end)))
    });
    let base = server.builder().max_in_flight(1).build().unwrap();
    let audit = base.call(&AUDIT);
    let client = add_layer(base.to_builder(), move |inner, request| {
        let audit = audit.clone();
        async move {
            let mut response = Box::pin(inner.oneshot(request));
            assert!((&mut response).now_or_never().is_none());
            audit.clone().await?;
            let response = response.await?;
            audit.await?;
            Ok(response)
        }
    });
    timeout(TEST_TIMEOUT, get_concurrently(&client, 3))
        .await
        .unwrap();
}

#[tokio::test(start_paused = true)]
async fn limits_hold_when_a_layer_calls_another_client_or_spawns_a_call() {
    for is_spawned in [false, true] {
        let (inner_server, builder) = Simulated::start(SECOND, |_| Decision::Accept);
        let other = builder.max_in_flight(10).build().unwrap();
        let (outer_server, builder) = Simulated::start(SECOND / 100, |_| Decision::Accept);
        let builder = add_waiting_layer(builder, move |_| {
            let call = other.call(&AUDIT).send().map_ok(drop);
            if !is_spawned {
                return call.boxed();
            }
            tokio::spawn(call);
            async { Ok(()) }.boxed()
        });
        get_concurrently(&builder.build().unwrap(), 400).await;
        sleep(100 * SECOND).await;
        assert_eq!(inner_server.arrivals().len(), 400);
        assert_eq!(inner_server.count_peak_in_flight(), 10);
        assert!(outer_server.count_peak_in_flight() <= 100);
    }
}

#[tokio::test]
async fn the_limit_covers_bodies_that_arrive_through_a_layer() {
    let server = Server::start(async |_, _| respond(200, &[], stream_body(stream::pending())));
    let client = add_timeout_layer(server.builder().max_in_flight(2));
    let calls = Vec::from_iter((0..5).map(|_| tokio::spawn(client.call(&GET).send())));
    wait_until("two arrive", || server.requests().len() == 2).await;
    sleep(SECOND / 5).await;
    assert_eq!(server.requests().len(), 2);
    calls[0].abort();
    wait_until("the cancelled call's permit is reused", || {
        server.requests().len() == 3
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn queueing_does_not_count_towards_a_timeout() {
    let start_server = || Simulated::start(SECOND / 2, |_| Decision::Accept).1;
    let configure =
        |builder: ClientBuilder| builder.max_in_flight(1).max_retries(0).timeout(SECOND);
    get_concurrently(&add_timeout_layer(configure(start_server())), 50).await;
    let waiting = add_waiting_layer(configure(start_server()), |_| sleep(SECOND / 10).map(Ok));
    get_concurrently(&waiting.build().unwrap(), 50).await;
}

#[tokio::test(start_paused = true)]
async fn the_deadline_ends_the_wait_below_a_layer() {
    let (_server, builder) = Simulated::start(10 * SECOND, |_| Decision::Accept);
    let builder = add_waiting_layer(builder.max_in_flight(1), |_| sleep(SECOND).map(Ok));
    let (client, start) = (builder.build().unwrap(), Instant::now());
    let first = tokio::spawn(client.call(&GET).send());
    sleep(SECOND / 2).await;
    let error = client.call(&GET).deadline(2 * SECOND).await.unwrap_err();
    assert_eq!(
        (error.kind(), start.elapsed()),
        (ErrorKind::Timeout, 5 * SECOND / 2)
    );
    first.await.unwrap().unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_layer_can_send_one_attempt_twice_at_once() {
    let (server, builder) = Simulated::start(SECOND, |_| Decision::Accept);
    let client = add_layer(
        builder.max_in_flight(1),
        async |inner: HttpService, request: Request| {
            let (parts, _) = request.into_parts();
            let send = || {
                inner
                    .clone()
                    .oneshot(Request::from_parts(parts.clone(), Body::default()))
            };
            Ok(try_join_all([send(), send(), send()]).await?.remove(0))
        },
    );
    get_concurrently(&client, 2).await;
    assert_eq!(
        (server.arrivals().len(), server.count_peak_in_flight()),
        (6, 1)
    );
}

#[tokio::test(start_paused = true)]
async fn a_408_from_a_layer_does_not_prove_that_a_write_had_no_effect() {
    for (latency, is_from_layer) in [(2 * SECOND, true), (SECOND / 2, false)] {
        let (_server, builder) = Simulated::start(latency, |_| Decision::Fail(408));
        let error = add_timeout_layer(builder).call(&CREATE).await.unwrap_err();
        assert_eq!(
            (error.status().unwrap().as_u16(), error.attempts()),
            (408, 1)
        );
        assert_eq!(error.may_have_taken_effect(), is_from_layer);
        assert!(!error.is_retryable());
    }
}

#[tokio::test]
async fn a_write_is_not_repeated_after_a_429_or_401_from_a_layer() {
    for status in [401, 429] {
        let server = Server::start(async |_, _| respond_ok());
        let builder = server
            .builder()
            .credential_provider(async || Ok::<_, BoxError>("token".into()));
        let client = add_layer(builder, move |inner, request| {
            inner
                .oneshot(request)
                .map_ok(move |_| respond(status, &[], ""))
        });
        assert!(
            client
                .call(&CREATE)
                .await
                .unwrap_err()
                .may_have_taken_effect()
        );
        assert_eq!(server.requests().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_layer_that_responds_itself_is_paused_by_its_own_retry_after() {
    let count = Arc::new(AtomicUsize::new(0));
    let client = add_layer(Client::builder("http://127.0.0.1:1"), move |_, _| {
        let status = if count.fetch_add(1, Ordering::SeqCst) == 0 {
            429
        } else {
            200
        };
        async move { Ok(respond(status, &[("retry-after", "5")], "{}")) }
    });
    let start = Instant::now();
    client.call(&GET).max_retries(0).await.unwrap_err();
    join_all((0..3).map(|_| client.call(&GET).send())).await;
    assert_eq!(start.elapsed(), 5 * SECOND);
}

#[tokio::test]
async fn a_layer_can_downcast_the_error_of_the_inner_service() {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let kind = Arc::new(OnceLock::new());
    let observed = kind.clone();
    let builder = Client::builder(&format!("http://{}", socket.local_addr().unwrap()));
    let client = add_layer(builder.max_retries(0), move |inner, request| {
        let kind = kind.clone();
        inner.oneshot(request).inspect_err(move |error| {
            kind.get_or_init(|| error.downcast_ref().map(crate::Error::kind));
        })
    });
    assert!(
        !client
            .call(&CREATE)
            .await
            .unwrap_err()
            .may_have_taken_effect()
    );
    assert_eq!(observed.get(), Some(&Some(ErrorKind::Connect)));
}

#[tokio::test]
async fn a_request_that_a_layer_detaches_releases_its_permit_after_the_timeout() {
    let server = Server::start(async |index, _| match index {
        0 => std::future::pending().await,
        1 => respond(200, &[], stream_body(stream::pending())),
        _ => respond_ok(),
    });
    let builder = server.builder().max_in_flight(1).max_retries(0);
    let client = add_layer(builder, async |inner: HttpService, request| {
        let read_response = async move {
            let (parts, body) = inner.oneshot(request).await?.into_parts();
            let body = http_body_util::BodyExt::collect(body).await?.to_bytes();
            Ok(Response::from_parts(parts, body.into()))
        };
        tokio::spawn(read_response).await.unwrap()
    });
    let calls = async {
        for _ in 0..2 {
            let error = client.call(&GET).timeout(SECOND / 2).await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Timeout);
        }
        client.call(&GET).await.unwrap();
    };
    timeout(TEST_TIMEOUT, calls).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_backlog_in_a_layer_that_limits_concurrency_does_not_time_out() {
    let (server, builder) = Simulated::start(SECOND, |_| Decision::Accept);
    let semaphore = Arc::new(Semaphore::new(10));
    let client = add_layer(builder, move |inner: HttpService, request| {
        let semaphore = semaphore.clone();
        async move {
            let _permit = semaphore.acquire().await;
            inner.oneshot(request).await
        }
    });
    let results = join_all((0..2000).map(|_| client.call(&CREATE).send())).await;
    assert_eq!(results.iter().filter(|it| it.is_err()).count(), 0);
    assert_eq!(server.count_peak_in_flight(), 10);
}

#[tokio::test(start_paused = true)]
async fn calls_that_hang_in_a_layer_time_out_in_groups_of_max_in_flight() {
    let (_server, builder) = Simulated::start(SECOND, |_| Decision::Accept);
    let builder = builder.max_in_flight(2).max_retries(0).timeout(SECOND);
    let client = add_layer(builder, |_, _| std::future::pending());
    let start = Instant::now();
    let measure_call = async |_| {
        let error = client.call(&GET).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Timeout);
        start.elapsed().as_secs()
    };
    assert_eq!(join_all((0..5).map(measure_call)).await, [1, 1, 2, 2, 3]);
}

//! Tower layers run around each attempt, inside the client's rules.

use std::sync::{Arc, Mutex};

use anthropic_memory_stores::http::{Request, Response};
use anthropic_memory_stores::reqwest::{self, Body};
use anthropic_memory_stores::tower::layer::layer_fn;
use anthropic_memory_stores::tower::util::{MapRequestLayer, MapResultLayer};
use anthropic_memory_stores::tower::{BoxError, ServiceExt, service_fn};
use anthropic_memory_stores::{Attempt, ClientBuilder, ErrorKind, HttpService};
use anthropic_memory_stores_fake::{Fake, Fault};
use futures_util::FutureExt;

use crate::support::{
    A_WHILE, Delivery, Reply, Scripted, builder_for, eventually, json, refusing_port,
};

type Outcome = Result<Response<Body>, BoxError>;
type Log = Arc<Mutex<Vec<String>>>;

fn logging(builder: ClientBuilder, name: &'static str, log: &Log) -> ClientBuilder {
    let log = log.clone();
    builder.layer(MapRequestLayer::new(move |request: Request<Body>| {
        let attempt: &Attempt = request.extensions().get().unwrap();
        let line = format!("{name} {} {}", attempt.operation, attempt.number);
        log.lock().unwrap().push(line);
        request
    }))
}

/// A layer that never calls the service inside it.
fn answering<F>(builder: ClientBuilder, answer: fn() -> F) -> ClientBuilder
where
    F: Future<Output = Outcome> + Send + 'static,
{
    builder.layer(layer_fn(move |_: HttpService| {
        service_fn(move |_| answer())
    }))
}

#[tokio::test]
async fn layers_see_every_attempt_and_a_later_one_wraps_an_earlier_one() {
    let fake = Fake::start().unwrap();
    fake.fail_next(Fault::status(429));
    let log = Log::default();
    let client = logging(builder_for(fake.url()), "inner", &log);
    let scoped = logging(client.build().unwrap().to_builder(), "outer", &log);
    let store = scoped.build().unwrap().create_memory_store("Notes").await;

    assert_eq!(store.unwrap().name, "Notes");
    let lines = ["outer 1", "inner 1", "outer 2", "inner 2"];
    let expected = lines.map(|line| line.replace(' ', " create_memory_store "));
    assert_eq!(*log.lock().unwrap(), expected);
}

#[tokio::test]
async fn the_safe_defaults_hold_through_a_layer() {
    let through = |url: &str| logging(builder_for(url), "", &Log::default());
    let fake = Fake::start().unwrap();
    fake.fail_next(Fault::ResetAfterWrite);
    let (_socket, refusing) = refusing_port();
    let moved = Scripted::start([Reply::new(307, "").header("location", fake.url())]);
    let large = Scripted::start([Reply::ok(json::store("large"))]);

    for (builder, expected) in [
        (through(fake.url()), (ErrorKind::Transport, 1, true)),
        (through(&refusing), (ErrorKind::Connect, 3, false)),
        (through(&moved.url()), (ErrorKind::Redirect, 1, false)),
        (
            through(&large.url()).max_response_bytes(9),
            (ErrorKind::TooLarge, 1, true),
        ),
    ] {
        let call = builder.build().unwrap().create_memory_store("Notes");
        let error = call.await.unwrap_err();
        assert_eq!(
            (
                error.kind(),
                error.attempts(),
                error.may_have_taken_effect()
            ),
            expected
        );
    }
    assert_eq!(fake.request_count(), 1);
}

#[tokio::test]
async fn a_write_that_a_layer_fails_may_have_taken_effect() {
    let fake = Fake::start().unwrap();
    let before = answering(builder_for(fake.url()), || async { Err("closed".into()) });
    let fail = MapResultLayer::new(|_: Outcome| Outcome::Err("closed".into()));
    for builder in [before, builder_for(fake.url()).layer(fail)] {
        let call = builder.build().unwrap().create_memory_store("Notes");
        let error = call.await.unwrap_err();
        assert_eq!((error.kind(), error.attempts()), (ErrorKind::Middleware, 1));
        assert!(error.may_have_taken_effect());
        assert!(format!("{error:#}").contains("closed"));
    }
}

#[tokio::test]
async fn a_create_that_times_out_in_a_layer_s_own_http_client_is_not_sent_again() {
    let server = Scripted::start([Reply::last_page().delivered(Delivery::Silent)]);
    let own = reqwest::Client::builder().no_proxy().build().unwrap();
    let service = service_fn(move |request: Request<Body>| {
        let response = own.execute(request.try_into().unwrap());
        async move { Outcome::Ok(response.await?.into()) }
    });
    let builder = builder_for(&server.url()).layer(layer_fn(|_: HttpService| service.clone()));
    let call = builder.build().unwrap().create_memory_store("Notes");
    let error = call.timeout(A_WHILE).await.unwrap_err();
    assert_eq!((error.kind(), error.attempts()), (ErrorKind::Timeout, 1));
    assert!(error.may_have_taken_effect() && !error.is_retryable());
}

#[tokio::test]
async fn a_delete_that_a_layer_passes_on_after_its_time_out_may_have_taken_effect() {
    let fake = Fake::start().unwrap();
    let late = layer_fn(|inner: HttpService| {
        service_fn(move |request: Request<Body>| {
            let sent = inner.clone().oneshot(request);
            let task = tokio::spawn(tokio::time::sleep(A_WHILE * 2).then(|()| sent));
            async move { task.await? }
        })
    });
    let client = builder_for(fake.url())
        .layer(late)
        .timeout(A_WHILE)
        .max_retries(0);
    let call = client.build().unwrap().delete_memory_store("s");
    assert!(call.await.unwrap_err().may_have_taken_effect());
    eventually("it arrives", || fake.request_count() == 1).await;
}

#[tokio::test]
async fn a_layer_can_answer_by_itself_but_not_outlast_the_time_out() {
    let fake = Fake::start().unwrap();
    let canned = || async { Ok(Response::new(json::store("canned").to_string().into())) };
    let client = answering(builder_for(fake.url()), canned).build().unwrap();
    assert_eq!(client.get_memory_store("s").await.unwrap().id, "canned");

    let stuck = answering(builder_for(fake.url()), std::future::pending);
    let call = stuck
        .timeout(A_WHILE)
        .build()
        .unwrap()
        .get_memory_store("s");
    assert_eq!(call.await.unwrap_err().kind(), ErrorKind::Timeout);
    assert_eq!(fake.request_count(), 0);
}

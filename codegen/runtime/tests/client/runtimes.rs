//! Calls that move between runtimes or threads, and the background runtime.

use std::future::pending;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, RwLock};

use futures_util::{FutureExt, StreamExt, stream};
use tokio::time::{sleep, timeout};

use crate::api::{CREATE, GET};
use crate::server::{Server, respond, respond_ok, stream_body};
use crate::support::{SECOND, TEST_TIMEOUT, assert_contains, create_runtime, wait_until};
use crate::{Error, ErrorKind, Pending};

/// Polls `future` on one runtime until `server` has a request, and then awaits it on another.
fn finish_on_another_runtime<T>(
    server: &Server,
    future: impl Future<Output = Result<T, Error>>,
) -> Error {
    let (idle, mut future) = (create_runtime(), Box::pin(future));
    let request_count = server.requests().len();
    idle.block_on(async {
        tokio::select! {
            _ = &mut future => panic!("the call ended"),
            () = wait_until("it arrives", || server.requests().len() > request_count).then(|()| sleep(SECOND / 10)) => {}
        }
    });
    let result = create_runtime().block_on(async { timeout(TEST_TIMEOUT, future).await });
    result.expect("it ignores its timeout").err().unwrap()
}

#[test]
fn a_stream_that_is_moved_off_an_idle_runtime_times_out() {
    let server = Server::start(async |_, _| {
        respond(
            200,
            &[],
            stream_body(stream::iter(["1\n"]).chain(stream::pending())),
        )
    });
    let call = server
        .builder()
        .timeout(SECOND)
        .max_retries(0)
        .build()
        .unwrap()
        .call(&GET);
    let events = async { call.clone().events().skip(1).next().await.unwrap() };
    assert_eq!(
        finish_on_another_runtime(&server, events).kind(),
        ErrorKind::Timeout
    );
    let chunks = async { call.download().await?.skip(1).next().await.unwrap() };
    assert_eq!(
        finish_on_another_runtime(&server, chunks).kind(),
        ErrorKind::Timeout
    );
}

#[test]
fn a_call_that_is_moved_off_an_idle_runtime_times_out() {
    let server = Server::start(|_, _| pending());
    let client = server.builder().timeout(SECOND).build().unwrap();
    let error = finish_on_another_runtime(&server, client.call(&CREATE).send());
    assert_eq!(
        (error.kind(), error.may_have_taken_effect()),
        (ErrorKind::Timeout, true)
    );
    let events = async { client.call(&GET).events().next().await.unwrap() };
    assert_contains(finish_on_another_runtime(&server, events), &["is idle"]);
}

#[test]
fn a_call_that_is_moved_off_a_running_runtime_can_outlast_its_timeout() {
    let server = Server::start(async |index, _| match index {
        0 => respond(429, &[("retry-after", "3")], ""),
        _ => respond_ok(),
    });
    let first = tokio::runtime::Runtime::new().unwrap();
    let mut call = server.client().call(&GET).timeout(SECOND).send();
    first.block_on(async { assert!((&mut call).now_or_never().is_none()) });
    create_runtime().block_on(call).unwrap();
}

#[test]
fn a_panic_in_a_decoder_reaches_the_blocking_caller() {
    let server = Server::start(async |_, _| respond_ok());
    let assert_panics = || {
        let call = server.client().call(&CREATE).inner;
        let call = Pending::<()>(call.send_for_body(|_| panic!("in a user's type")));
        let payload = catch_unwind(AssertUnwindSafe(|| call.blocking())).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"in a user's type"));
    };
    assert_panics();
    create_runtime().block_on(async { assert_panics() });
    server.client().call(&GET).blocking().unwrap();
}

#[tokio::test]
async fn cancelled_calls_leave_a_bounded_number_of_threads_in_a_blocked_provider() {
    let server = Server::start(async |_, _| respond_ok());
    let (lock, blocked) = (Arc::new(RwLock::new(())), Arc::new(AtomicUsize::new(0)));
    let (release, released) = std::sync::mpsc::channel::<()>();
    let (writer_lock, (locked, is_locked)) = (lock.clone(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let _guard = writer_lock.write();
        locked.send(()).unwrap();
        let _ = released.recv();
    });
    is_locked.recv().unwrap();
    let counter = blocked.clone();
    let builder = server.builder().credential_provider(move || {
        counter.fetch_add(1, Ordering::SeqCst);
        drop(lock.read());
        async { std::io::Result::Ok("token".to_owned()) }
    });
    let client = builder.build().unwrap();
    for _ in 0..15 {
        let calls = futures_util::future::join_all((0..100).map(|_| client.call(&GET).send()));
        timeout(SECOND / 10, calls).await.unwrap_err();
    }
    assert!(
        (1..=200).contains(&blocked.load(Ordering::SeqCst)),
        "{blocked:?}"
    );
    drop(release);
    client.call(&GET).await.unwrap();
}

#[test]
#[cfg(unix)]
fn a_background_runtime_that_failed_to_start_is_started_by_the_next_call() {
    crate::support::run_in_subprocess("ulimit -n 100", &[], || {
        let server = Server::start(async |_, _| respond_ok());
        let call = server.client().call(&GET);
        let files = Vec::from_iter((0..).map_while(|_| std::fs::File::open("/dev/null").ok()));
        assert_contains(call.clone().blocking().unwrap_err(), &["could not start"]);
        drop(files);
        call.blocking().unwrap();
    });
}

#[test]
fn a_blocking_call_works_on_a_thread_with_the_name_of_the_background_thread() {
    let server = Server::start(async |_, _| respond_ok());
    let call = server.client().call(&GET);
    let send = || create_runtime().block_on(async { call.blocking() });
    let thread = std::thread::Builder::new().name("api-client".into());
    thread.spawn(send).unwrap().join().unwrap().unwrap();
}

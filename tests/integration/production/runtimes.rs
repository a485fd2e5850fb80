//! One client, shared by several runtimes that come, go and stand idle.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use anthropic_memory_stores::Error;
use anthropic_memory_stores_fake::Fake;
use futures_util::{StreamExt, TryStreamExt};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use crate::support::{
    A_WHILE, FOREVER, Subprocess, add_stores, builder_for, client_for, eventually, ids, json,
    open_files, start,
};

/// Far longer than any of these calls needs, and far shorter than the client's time-out.
const PATIENCE: Duration = Duration::from_secs(20);

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

#[track_caller]
fn run<F: IntoFuture>(runtime: &Runtime, work: F) -> F::Output {
    let outcome = runtime.block_on(async { timeout(PATIENCE, work).await });
    outcome.expect("it hangs")
}

#[test]
fn a_call_does_not_wait_for_the_connection_of_an_idle_runtime() {
    let (fake, client) = start();
    let runtimes = [runtime(), runtime()];
    for runtime in runtimes.iter().cycle().take(6) {
        run(runtime, client.create_memory_store("Notes")).unwrap();
        // Lets the connection return to its pool.
        run(runtime, async { tokio::time::sleep(A_WHILE / 20).await });
    }
    assert_eq!(fake.request_count(), 6);
}

#[test]
fn a_new_runtime_for_each_job_fails_no_create_and_leaks_no_file() {
    let program = Subprocess::of(|| -> Result<(), Error> {
        let client = anthropic_memory_stores::Client::from_env()?;
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    for _ in 0..40 {
                        run(&runtime(), client.create_memory_store("Notes")).unwrap();
                    }
                });
            }
        });
        assert!(open_files().is_none_or(|count| count < 64));
        Ok(())
    });
    let fake = Fake::start().unwrap();
    program.against(fake.url()).succeeds();
    assert_eq!(fake.stores().len(), 320);
}

#[test]
fn a_stream_goes_on_when_its_first_runtime_idles_or_shuts_down() {
    let (fake, client) = start();
    let mut expected = add_stores(&fake, 60);
    expected.sort();
    let call = client.list_memory_stores().limit(2);
    for shuts_down in [false, true] {
        for mut listing in [call.clone().items(), call.clone().items_unordered(4)] {
            let first = runtime();
            let mut stores: Vec<_> = run(&first, listing.by_ref().take(21).try_collect()).unwrap();
            if shuts_down {
                drop(first);
            }
            stores.extend(run(&runtime(), listing.try_collect::<Vec<_>>()).unwrap());
            let mut listed = ids(&stores);
            listed.sort();
            assert_eq!(listed, expected);
        }
    }
}

#[test]
fn a_stream_that_was_left_in_the_middle_of_a_request_goes_on() {
    let (fake, client) = start();
    add_stores(&fake, 3);
    fake.set_latency(FOREVER);
    let (first, mut pages) = (runtime(), client.list_memory_stores().limit(1).pages());
    first.block_on(async {
        tokio::select! {
            _ = pages.next() => panic!("the fake answered"),
            () = eventually("the request arrives", || fake.request_count() == 1) => {}
        }
    });
    fake.set_latency(Duration::ZERO);
    let pages: Vec<_> = run(&runtime(), pages.try_collect()).unwrap();
    assert_eq!(pages.len(), 3);
}

#[test]
fn calls_left_on_an_idle_runtime_do_not_hold_every_slot() {
    let fake = Fake::start().unwrap();
    let client = builder_for(fake.url()).max_in_flight(2).build().unwrap();
    fake.set_latency(FOREVER);
    let idle = runtime();
    for _ in 0..5 {
        idle.spawn(client.list_memory_stores().send());
    }
    idle.block_on(eventually("two arrive", || fake.request_count() == 2));
    fake.set_latency(Duration::ZERO);
    run(&runtime(), client.create_memory_store("Notes")).unwrap();
}

#[test]
fn calls_left_on_an_idle_runtime_do_not_block_a_paced_queue() {
    let (fake, client) = start();
    fake.set_rate_limit(1);
    let idle = runtime();
    for _ in 0..4 {
        idle.spawn(client.create_memory_store("Notes").send());
    }
    idle.block_on(async {
        eventually("all arrive", || fake.request_count() == 4).await;
        tokio::time::sleep(A_WHILE).await;
        idle.spawn(client.create_memory_store("Queued").send());
        tokio::time::sleep(A_WHILE).await;
    });
    run(&runtime(), client.create_memory_store("Notes")).unwrap();
}

#[test]
fn a_connection_that_closed_while_its_runtime_was_idle_is_not_used() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = client_for(&format!("http://{}", listener.local_addr().unwrap()));
    let (closing, closings) = std::sync::mpsc::channel();
    thread::spawn(move || {
        let body = json::store("made").to_string();
        let length = body.len();
        for connection in listener.incoming().take(6) {
            let mut connection = connection.unwrap();
            BufReader::new(&connection).skip_until(b'}').unwrap();
            let reply = format!("HTTP/1.1 200 OK\r\ncontent-length: {length}\r\n\r\n{body}");
            connection.write_all(reply.as_bytes()).unwrap();
            closing.send(connection).unwrap();
        }
    });

    let runtime = runtime();
    for _ in 0..6 {
        run(&runtime, client.create_memory_store("Notes")).unwrap();
        run(&runtime, async { tokio::time::sleep(A_WHILE / 20).await });
        drop(closings.recv().unwrap());
        thread::sleep(A_WHILE / 10);
    }
}

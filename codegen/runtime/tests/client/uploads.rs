//! Uploads that stall, are cancelled, get an early response, or whose file changes.

use std::future::pending;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, mem};

use http_body_util::BodyExt;
use tempfile::NamedTempFile;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::time::sleep;
use tower::util::MapRequestLayer;

use crate::api::CREATE;
use crate::server::{Protocol, Request, Server, respond, respond_ok};
use crate::support::{SECOND, wait_until};
use crate::{Client, ErrorKind, File, Upload};

/// Larger than the buffers of a loopback connection.
const SIZE: usize = 48 << 20;

fn create_file() -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    file.as_file().set_len(SIZE as u64).unwrap();
    file
}

/// Counts this process's descriptors for `path`. It is 0 where there is no `/proc`.
fn count_descriptors(path: &Path) -> usize {
    let entries = fs::read_dir("/proc/self/fd")
        .into_iter()
        .flatten()
        .flatten();
    entries
        .filter(|entry| fs::read_link(entry.path()).is_ok_and(|it| it == path))
        .count()
}

fn count_tasks() -> usize {
    Handle::current().metrics().num_alive_tasks()
}

/// Returns the size of the body, or `None` if it is incomplete.
async fn read_body(request: Request) -> Option<usize> {
    Some(request.into_body().collect().await.ok()?.to_bytes().len())
}

/// A server that reads only the head, writes `response` once the client has stalled, and never closes.
async fn start_stalling_server(response: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let (mut stream, _) = listener.accept().await.unwrap();
        stream.read_exact(&mut [0; 16]).await.unwrap();
        sleep(SECOND / 4).await;
        stream.write_all(response.as_bytes()).await.unwrap();
        mem::forget(stream.into_std());
    });
    url
}

#[tokio::test]
async fn a_stalled_http1_upload_frees_its_connection_and_file() {
    let file = create_file();
    for (response, expected) in [
        ("", Err(ErrorKind::Timeout)),
        (
            "HTTP/1.1 413 X\r\ncontent-length: 0\r\n\r\n",
            Err(ErrorKind::Status),
        ),
        (
            "HTTP/1.1 401 X\r\nconnection: close\r\ncontent-length: 1\r\n\r\nx",
            Err(ErrorKind::Status),
        ),
        (
            "HTTP/1.1 413 X\r\ncontent-length: 9\r\n\r\nx",
            Err(ErrorKind::Status),
        ),
        ("HTTP/1.1 200 X\r\ncontent-length: 1\r\n\r\n1", Ok(())),
    ] {
        let uploads = [
            Upload::from(File::open(file.path()).unwrap()),
            vec![0; SIZE].into(),
        ];
        let calls = uploads
            .into_iter()
            .zip([false, true])
            .map(async |(upload, has_layer)| {
                let mut builder = Client::builder(&start_stalling_server(response).await);
                if has_layer {
                    builder = builder.layer(MapRequestLayer::new(|request| request));
                }
                let client = builder.timeout(2 * SECOND).build().unwrap();
                let result = client.call(&CREATE).body(upload).await;
                assert_eq!(
                    result.map(drop).map_err(|error| error.kind()),
                    expected,
                    "{response}"
                );
            });
        futures_util::future::join_all(calls).await;
        wait_until("the connections close", || count_tasks() == 0).await;
        assert_eq!(count_descriptors(file.path()).max(1), 1, "{response}");
    }
}

#[tokio::test]
async fn a_dropped_upload_frees_its_connection_and_file() {
    let file = create_file();
    let client = Client::builder(&start_stalling_server("").await)
        .build()
        .unwrap();
    let call = client.call(&CREATE).body(File::open(file.path()).unwrap());
    tokio::time::timeout(SECOND, call).await.unwrap_err();
    wait_until("the connection closes", || count_tasks() == 0).await;
    assert!(count_descriptors(file.path()) <= 1);
}

#[tokio::test]
async fn a_stalled_http2_upload_resets_its_stream_and_frees_its_file() {
    let file = create_file();
    let server = Server::start_with(Protocol::Http2, async |index, request| {
        sleep(SECOND / 4).await;
        // Keeping the body keeps the server from resetting the stream.
        mem::forget(request);
        match index {
            0 => respond_ok(),
            1 | 2 => respond(413, &[], ""),
            _ => pending().await,
        }
    });
    let client = server.client();
    client.call(&CREATE).await.unwrap();
    let idle_task_count = count_tasks();
    let call = client.call(&CREATE).body(File::open(file.path()).unwrap());
    let just_over_the_window = client.call(&CREATE).body(vec![0; 100 << 10]);
    for call in [just_over_the_window, call.clone()] {
        assert_eq!(call.await.unwrap_err().status().unwrap(), 413);
        wait_until("the stream is reset", || count_tasks() <= idle_task_count).await;
    }
    tokio::time::timeout(SECOND, call).await.unwrap_err();
    wait_until("the stream is reset", || count_tasks() <= idle_task_count).await;
    assert!(count_descriptors(file.path()) <= 1);
}

#[tokio::test]
async fn an_upload_continues_after_an_early_success() {
    assert_eq!(upload_after_early_success(Duration::ZERO).await, SIZE);
}

#[tokio::test]
async fn an_upload_survives_a_stall_after_an_early_success() {
    assert_eq!(upload_after_early_success(2 * SECOND).await, SIZE);
}

/// Returns the size that a server receives if it responds first, and reads after `delay`.
async fn upload_after_early_success(delay: Duration) -> usize {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::builder(&format!("http://{}", listener.local_addr().unwrap()));
    let server = tokio::spawn(async move {
        let (mut stream, _) = listener.accept().await.unwrap();
        stream.read_exact(&mut [0; 16]).await.unwrap();
        let response = b"HTTP/1.1 200 OK\r\ncontent-length: 1\r\n\r\n1";
        stream.write_all(response).await.unwrap();
        sleep(delay).await;
        let mut request = Vec::new();
        stream.read_to_end(&mut request).await.unwrap();
        request.len() - request.iter().position(|byte| *byte == 0).unwrap()
    });
    let call = client.build().unwrap().call(&CREATE);
    call.body(vec![0; SIZE]).await.unwrap();
    server.await.unwrap()
}

#[tokio::test]
async fn bodies_around_the_chunk_size_arrive_whole() {
    for protocol in [Protocol::Http1, Protocol::Http2] {
        let server = Server::start_with(protocol, async |_, request: Request| {
            respond(
                200,
                &[],
                request.into_body().collect().await.unwrap().to_bytes(),
            )
        });
        let client = server.client();
        for size in [
            0,
            1,
            131_071,
            131_072,
            262_142,
            262_143,
            262_144,
            524_286,
            3 << 20,
        ] {
            let content = Vec::from_iter((0..size).map(|index: usize| (index % 251) as u8));
            let mut file = NamedTempFile::new().unwrap();
            file.write_all(&content).unwrap();
            for upload in [
                Upload::from(content.clone()),
                File::open(file.path()).unwrap().into(),
            ] {
                let response = client.call(&CREATE).body(upload).send_raw().await.unwrap();
                assert!(response.body == content, "{protocol:?} {size}");
            }
        }
    }
}

#[tokio::test]
async fn a_file_that_is_rewritten_at_the_same_size_is_an_error() {
    let file = Arc::new(create_file());
    let completed = Arc::new(AtomicUsize::new(0));
    let (rewritten, counter) = (file.clone(), completed.clone());
    let server = Server::start(move |_, mut request| {
        let (file, counter) = (rewritten.clone(), counter.clone());
        async move {
            request.body_mut().frame().await;
            file.as_file().rewind().unwrap();
            file.as_file().write_all(b"new").unwrap();
            counter.fetch_add(read_body(request).await.iter().count(), Ordering::SeqCst);
            respond_ok()
        }
    });
    let call = server
        .client()
        .call(&CREATE)
        .body(File::open(file.path()).unwrap());
    let error = call.await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Upload);
    assert_eq!(format!("{error:#}").matches("was modified").count(), 1);
    assert_eq!(completed.load(Ordering::SeqCst), 0);
}

#[tokio::test]
#[ignore = "takes 45 s; .ci/run runs it"]
async fn only_the_timeout_ends_a_stalled_upload() {
    let server = Server::start(async |_, request| {
        sleep(Duration::from_secs(45)).await;
        respond(200, &[], read_body(request).await.unwrap().to_string())
    });
    assert_eq!(
        server
            .client()
            .call(&CREATE)
            .body(vec![0; SIZE])
            .await
            .unwrap(),
        SIZE
    );
}

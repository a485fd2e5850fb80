//! Every way to consume a response gets the same content coding.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::TryStreamExt;
use serde_json::json;
use tower::util::MapResponseLayer;

use crate::ErrorKind;
use crate::api::{GET, GET_FILE};
use crate::server::{Server, respond};

fn compress_members(members: &[&str]) -> Vec<u8> {
    let compress = |member: &&str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(member.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    members.iter().flat_map(compress).collect()
}

fn serve_gzip(status: u16, body: Vec<u8>) -> Server {
    Server::start(move |_, _| {
        std::future::ready(respond(
            status,
            &[("content-encoding", "gzip")],
            body.clone(),
        ))
    })
}

#[tokio::test]
async fn every_member_is_read_in_every_path() {
    let server = serve_gzip(200, compress_members(&["[1,", "", "2]"]));
    let layer = MapResponseLayer::new(|response: crate::server::Response| {
        assert!(!response.headers().contains_key("content-encoding"));
        response
    });
    for client in [
        server.client(),
        server.builder().layer(layer).build().unwrap(),
    ] {
        let call = client.call(&GET);
        assert_eq!(call.clone().await.unwrap(), json!([1, 2]));
        assert_eq!(call.clone().blocking().unwrap(), json!([1, 2]));
        assert_eq!(call.send_raw().await.unwrap().body, b"[1,2]");
    }

    let half = "{}\n".repeat(5000);
    let server = serve_gzip(200, compress_members(&[&half, &half]));
    let events: Vec<_> = server
        .client()
        .call(&GET)
        .events()
        .try_collect()
        .await
        .unwrap();
    assert_eq!(events.len(), 10_000);
    assert_eq!(server.list_header("accept-encoding"), ["gzip"]);
}

#[tokio::test]
async fn a_truncated_member_is_an_error_even_if_the_data_parses() {
    let mut body = compress_members(&["1\n", "2\n"]);
    body.pop();
    let server = serve_gzip(200, body);
    let call = server.client().call(&GET);
    assert_eq!(
        call.clone().send_raw().await.unwrap_err().kind(),
        ErrorKind::Transport
    );
    let error = call.events().try_collect::<Vec<_>>().await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Transport);
}

#[test]
fn a_download_has_the_bytes_and_headers_as_served() {
    let stored = compress_members(&["archive"]);
    let server = serve_gzip(200, stored.clone());
    let download = server
        .client()
        .call(&GET_FILE)
        .download()
        .blocking()
        .unwrap();
    assert_eq!(download.content_length(), Some(stored.len() as u64));
    assert_eq!(download.headers()["content-encoding"], "gzip");
    let mut bytes = Vec::new();
    download.into_reader().read_to_end(&mut bytes).unwrap();
    assert_eq!(bytes, stored);
    assert_eq!(server.list_header("accept-encoding"), ["identity"]);
}

#[tokio::test]
async fn the_error_of_a_download_is_decompressed() {
    let server = serve_gzip(404, compress_members(&["no such ", "file"]));
    let error = server
        .client()
        .call(&GET_FILE)
        .download()
        .await
        .unwrap_err();
    assert_eq!(error.excerpt(), Some("no such file"));
}

#[tokio::test]
async fn a_range_requests_identity_in_every_path() {
    let server = Server::start(async |_, _| respond(206, &[], "1"));
    let client = server
        .builder()
        .header("Range", "bytes=0-0")
        .build()
        .unwrap();
    let call = client.call(&GET_FILE);
    call.clone().await.unwrap();
    call.clone().send_raw().await.unwrap();
    call.events().try_next().await.unwrap();
    assert_eq!(server.list_header("accept-encoding"), ["identity"; 3]);
}

//! Redirects between two loopback servers.

use std::future::ready;

use futures_util::TryStreamExt;
use tower::util::MapRequestLayer;

use crate::api::{CREATE, GET, GET_FILE};
use crate::runtime::Operation;
use crate::server::{Server, respond};
use crate::{Client, ErrorKind};

/// Redirects the first `count` requests to `location`.
fn start_redirecting(count: usize, status: u16, location: String) -> Server {
    Server::start(move |index, _| {
        ready(if index < count {
            respond(status, &[("location", &location)], "")
        } else {
            respond(200, &[], "1")
        })
    })
}

fn build_client_with_secrets(server: &Server) -> Client {
    let add_header = MapRequestLayer::new(|mut request: http::Request<reqwest::Body>| {
        request.headers_mut().insert("x-layer", 1.into());
        request
    });
    let builder = server
        .builder()
        .scheme_credential(1, "bob")
        .scheme_credential(2, "id");
    builder
        .header("x-extra", "1")
        .layer(add_header)
        .build()
        .unwrap()
}

#[tokio::test]
async fn a_get_follows_five_redirects_on_its_origin_with_its_credentials() {
    let server = start_redirecting(5, 301, "/renamed".into());
    assert_eq!(
        build_client_with_secrets(&server).call(&GET).await.unwrap(),
        1
    );
    let requests = server.requests();
    assert_eq!(requests[5].uri, "/renamed?sudo=bob");
    assert_eq!(requests[5].headers, requests[0].headers);

    let server = start_redirecting(6, 301, "/renamed".into());
    let error = server.client().call(&GET).await.unwrap_err();
    assert_eq!(
        (error.kind(), server.requests().len()),
        (ErrorKind::Redirect, 6)
    );
}

#[tokio::test]
async fn events_follow_a_redirect_on_their_origin() {
    let server = start_redirecting(1, 307, "/renamed".into());
    let event = server
        .client()
        .call(&GET)
        .events()
        .try_next()
        .await
        .unwrap();
    assert_eq!(event.unwrap().data, 1);
}

#[tokio::test]
async fn only_a_call_for_bytes_goes_to_another_origin_and_without_secrets() {
    let storage = Server::start(async |_, _| respond(200, &[], "file"));
    let server = start_redirecting(
        usize::MAX,
        302,
        format!("{}/f?sig=a%2B&sudo=bob", storage.url),
    );
    let client = build_client_with_secrets(&server);
    assert_eq!(
        client.call(&GET).send_raw().await.unwrap_err().kind(),
        ErrorKind::Redirect
    );
    assert!(storage.requests().is_empty());

    assert_eq!(
        client.call(&GET_FILE).send_raw().await.unwrap().body,
        b"file"
    );
    let mut download = client.call(&GET).download().await.unwrap();
    assert_eq!(download.try_next().await.unwrap().unwrap(), "file");
    assert_eq!(storage.requests().len(), 2);
    for request in storage.requests() {
        assert_eq!(request.uri, "/f?sig=a%2B");
        let mut names = Vec::from_iter(request.headers.keys().map(|name| name.as_str()));
        names.sort_unstable();
        assert_eq!(names, ["accept", "accept-encoding", "host", "user-agent"]);
    }
}

#[tokio::test]
async fn a_write_and_an_operation_whose_success_is_a_redirect_follow_none() {
    const RESOLVE: Operation = Operation {
        success_redirects: &[303],
        ..GET
    };
    for (operation, status, expected) in [
        (&CREATE, 303, Err(ErrorKind::Redirect)),
        (&CREATE, 307, Err(ErrorKind::Redirect)),
        (&RESOLVE, 303, Ok(303)),
        (&RESOLVE, 301, Err(ErrorKind::Redirect)),
    ] {
        let server = start_redirecting(1, status, "/other".into());
        let result = server.client().call(operation).send_raw().await;
        assert_eq!(
            result
                .map(|it| it.status().as_u16())
                .map_err(|it| it.kind()),
            expected
        );
        assert_eq!(server.requests().len(), 1);
    }
}

#[tokio::test]
async fn the_default_headers_of_a_custom_client_stay_on_their_origin() {
    let storage = Server::start(async |_, _| respond(200, &[], "file"));
    let location = storage.url.clone();
    let server = Server::start(move |index, _| {
        let location = if index == 0 { "/renamed" } else { &location };
        ready(respond(302, &[("location", location)], ""))
    });
    let headers = [("x-gateway-key".parse().unwrap(), 1.into())];
    let custom = reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .default_headers(http::HeaderMap::from_iter(headers));
    let builder = server.builder().http_client(custom.build().unwrap());
    let result = builder.build().unwrap().call(&GET).download().await;
    assert_eq!(storage.list_header("x-gateway-key"), [""; 0]);
    assert_eq!(server.list_header("x-gateway-key"), ["1"; 2]);
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Redirect);
}

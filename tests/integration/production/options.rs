//! Settings of a client or of one call, and the whole response.

use anthropic_memory_stores::{ErrorKind, reqwest};
use anthropic_memory_stores_fake::Fake;

use crate::support::{Reply, Scripted, add_stores, builder_for, collect, ids, start};

#[tokio::test]
async fn the_retries_of_a_call_replace_those_of_the_client_for_that_call() {
    let server = Scripted::start([Reply::failure(500)]);
    let client = builder_for(&server.url()).max_retries(1).build().unwrap();
    let call = || client.get_memory_store("s");
    for (call, attempts) in [
        (call().max_retries(0), 1),
        (call().max_retries(4), 5),
        (call(), 2),
    ] {
        let before = server.request_count();
        call.await.unwrap_err();
        assert_eq!(server.request_count() - before, attempts);
    }
}

#[tokio::test]
async fn the_extra_headers_of_a_call_join_or_replace_those_of_the_client() {
    let fake = Fake::start().unwrap();
    let builder = builder_for(fake.url())
        .header("x-team", "core")
        .header("x-job", "usual");
    let client = builder.build().unwrap();
    client
        .list_memory_stores()
        .header("X-Job", "7")
        .header("user-agent", "mine")
        .await
        .unwrap();
    client.list_memory_stores().await.unwrap();

    let sent = fake.requests();
    let headers = |index: usize| ["x-team", "x-job", "user-agent"].map(|h| &sent[index].headers[h]);
    assert_eq!(headers(0), ["core", "7", "mine"]);
    assert_eq!(headers(1)[..2], ["core", "usual"]);
    assert!(headers(1)[2].starts_with("anthropic-memory-stores/"));
}

#[tokio::test]
async fn send_gives_the_status_headers_and_request_id_of_a_success() {
    let (_fake, client) = start();
    let response = client.create_memory_store("Notes").send().await.unwrap();
    assert_eq!(
        (response.status().as_u16(), response.body.name.as_str()),
        (200, "Notes")
    );
    assert_eq!(
        response.headers()["anthropic-workspace-id"],
        Fake::WORKSPACE_ID
    );
    assert_eq!(
        response.headers()["request-id"],
        response.request_id().unwrap()
    );
}

#[tokio::test]
async fn an_own_http_client_carries_the_calls_under_the_same_rules() {
    let server = Scripted::start([Reply::failure(529), Reply::last_page()]);
    let marker = [("x-mine".parse().unwrap(), "yes".parse().unwrap())]
        .into_iter()
        .collect();
    let http = reqwest::Client::builder()
        .no_proxy()
        .default_headers(marker)
        .build()
        .unwrap();
    let client = builder_for(&server.url())
        .http_client(http)
        .build()
        .unwrap();

    assert_eq!(
        ids(&client.list_memory_stores().await.unwrap().data),
        ["last"]
    );
    assert_eq!(server.requests()[1].headers["x-mine"], "yes");
}

#[tokio::test]
async fn gzip_is_asked_for_and_inflated_for_successes_and_failures() {
    let (fake, client) = start();
    let expected = add_stores(&fake, 150);
    fake.set_gzip(true);

    assert_eq!(
        ids(&collect(client.list_memory_stores().items()).await),
        expected
    );
    assert!(
        client
            .get_memory_store("gone")
            .await
            .unwrap_err()
            .detail()
            .is_some()
    );
    assert!(
        fake.requests()
            .iter()
            .all(|sent| sent.headers["accept-encoding"] == "gzip")
    );
}

#[tokio::test]
async fn a_call_can_add_a_query_parameter_but_not_repeat_one_that_is_set() {
    let server = Scripted::start([Reply::page(&[], Some("A")), Reply::last_page()]);
    let call = server.client().list_memory_stores().limit(5);
    collect(call.clone().extra_query("sort by", "a&b=c").items()).await;
    assert_eq!(
        server.requests()[1].line,
        "GET /v1/memory_stores?limit=5&page=A&sort%20by=a%26b%3Dc"
    );
    let error = call.extra_query("limit", "6").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidRequest);
}

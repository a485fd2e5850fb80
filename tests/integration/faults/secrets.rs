//! The key is sent trimmed, and shown nowhere.

use anthropic_memory_stores::{Error, ErrorKind};
use anthropic_memory_stores_fake::Fake;
use serde_json::json;

use crate::support::{Delivery, Reply, Scripted, builder_for, json};

const KEY: &str = Fake::API_KEY;

/// All that a program could log of an error.
fn everything_in(error: &Error) -> String {
    let sources = std::iter::successors(Some(error as &dyn std::error::Error), |it| it.source());
    let chain = String::from_iter(sources.map(|source| format!("{source} {source:#?} ")));
    format!(
        "{chain} {:?}",
        (
            error.excerpt(),
            error.headers(),
            error.body(),
            error.raw_body().map(String::from_utf8_lossy),
            error.request_id()
        )
    )
}

#[track_caller]
fn assert_hidden(text: &str) {
    assert!(!text.contains(KEY), "the key shows in: {text}");
}

#[tokio::test]
async fn white_space_around_the_key_is_trimmed() {
    let fake = Fake::start().unwrap();
    let client = builder_for(fake.url())
        .api_key(format!(" \t{KEY}\r\n"))
        .build()
        .unwrap();
    client.list_memory_stores().await.unwrap();
    assert_eq!(
        fake.requests()[0].headers["authorization"],
        format!("Bearer {KEY}")
    );
}

#[tokio::test]
async fn nothing_on_the_way_to_a_response_shows_the_key() {
    let fake = Fake::start().unwrap();
    let builder = builder_for(fake.url()).header("x-gateway-key", KEY);
    assert_hidden(&format!("{builder:#?}"));
    let client = builder.build().unwrap();
    let call = client.list_memory_stores().header("x-gateway-key", KEY);
    assert_hidden(&format!(
        "{:#?}",
        (&client, &call, call.clone().items(), call.clone().send())
    ));
    assert_hidden(&format!("{:#?}", call.send().await.unwrap()));
}

#[test]
fn an_invalid_key_is_refused_without_being_shown() {
    let fake = Fake::start().unwrap();
    for key in [
        format!("{KEY}\n{KEY}"),
        format!("{KEY}é"),
        format!("{KEY}\0"),
        " ".into(),
    ] {
        let error = builder_for(fake.url()).api_key(key).build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Credential);
        assert_hidden(&everything_in(&error));
    }
}

#[test]
fn a_key_put_in_the_base_url_by_mistake_is_not_shown() {
    for url in [
        KEY.into(),
        format!("http://{KEY}@127.0.0.1"),
        format!("http://127.0.0.1?{KEY}"),
    ] {
        assert_hidden(&everything_in(&builder_for(&url).build().unwrap_err()));
    }
}

async fn assert_echo_is_hidden(echo: Reply) {
    let server = Scripted::start([echo]);
    assert_hidden(&everything_in(
        &server.client().list_memory_stores().await.unwrap_err(),
    ));
}

#[tokio::test]
async fn a_key_that_a_failure_echoes_is_masked() {
    let rejection = json::error("authentication_error", &format!("{KEY} is not valid"));
    assert_echo_is_hidden(Reply::json(401, rejection).header("x-seen", KEY)).await;
    assert_echo_is_hidden(Reply::new(400, format!("<p>{KEY}</p>")).header("request-id", KEY)).await;
    assert_echo_is_hidden(Reply::new(302, "").header("location", &format!("/login?{KEY}"))).await;
}

#[tokio::test]
async fn a_key_that_the_body_of_an_undecodable_success_echoes_is_masked() {
    assert_echo_is_hidden(Reply::ok(json!({ "data": KEY }))).await;
    assert_echo_is_hidden(Reply::ok(json!({ KEY: true }))).await;
}

#[tokio::test]
async fn a_key_that_the_headers_of_an_undecodable_success_echo_is_masked() {
    let login = Reply::new(200, "<p>Log in</p>");
    assert_echo_is_hidden(login.header("x-seen", KEY).header("request-id", KEY)).await;
}

#[tokio::test]
async fn a_key_that_is_echoed_with_escapes_is_masked() {
    for echo in [
        r"hush\/hush\u002Bhush",
        r"\u0068ush/hush\u002bhush",
        r"hush\\/hush\\u002Bhush",
        "hush%2Fhush%2bhush",
        "hush&#x2F;hush&#43;hush",
    ] {
        let body =
            format!(r#"{{"type":"error","error":{{"type":"api_error","message":"{echo}"}}}}"#);
        for status in [200, 401] {
            let server = Scripted::start([Reply::new(status, body.clone()).header("x-seen", echo)]);
            let client = builder_for(&server.url()).api_key("hush/hush+hush").build();
            let shown = everything_in(&client.unwrap().list_memory_stores().await.unwrap_err());
            assert!(
                shown.contains("[redacted]") && !shown.contains("hush"),
                "{shown}"
            );
        }
    }
}

#[tokio::test]
async fn the_raw_body_is_whole_and_exact_apart_from_the_key() {
    let around = |middle: &str| [&[0xff; 2 << 20], middle.as_bytes(), b"\n\0"].concat();
    for status in [200, 302, 404] {
        // Another origin, so that the redirect is not followed.
        let reply = Reply::new(status, around(KEY)).header("location", "http://127.0.0.1:1/");
        let server = Scripted::start([reply.clone(), reply.delivered(Delivery::Cut)]);
        let call = server.client().get_memory_store("s").max_retries(0);
        let error = call.clone().await.unwrap_err();
        assert!(error.raw_body() == Some(&around("[redacted]")), "{status}");
        assert_eq!(call.await.unwrap_err().raw_body(), None, "{status}");
    }
}

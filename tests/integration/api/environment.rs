//! `Client::from_env` and the base URL.

use anthropic_memory_stores::{Client, Error, ErrorKind};

use crate::support::{Reply, Scripted, Subprocess, assert_mentions, builder_for, list_from_env};

const KEY: &str = "ANTHROPIC_API_KEY";
const TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";

fn sent_credentials(server: &Scripted) -> Vec<String> {
    server
        .requests()
        .iter()
        .map(|request| request.headers["authorization"].clone())
        .collect()
}

#[test]
fn the_key_wins_over_the_token_unless_it_is_unset_or_blank() {
    let program = Subprocess::of(list_from_env);
    let server = Scripted::start([Reply::last_page()]);
    let run = || program.against(&server.url()).env(TOKEN, "token");

    run().env(KEY, "key\n").succeeds();
    run().without(KEY).succeeds();
    run().env(KEY, " \t").succeeds();
    assert_eq!(
        sent_credentials(&server),
        ["Bearer key", "Bearer token", "Bearer token"]
    );
}

#[test]
fn a_missing_or_blank_key_is_an_error_that_names_the_variable() {
    let program = Subprocess::of(list_from_env);
    let server = Scripted::start([Reply::last_page()]);
    let run = || program.against(&server.url());

    for run in [run().without(KEY), run().env(KEY, "").env(TOKEN, " ")] {
        assert_mentions(run.fails(), &["Credential", KEY]);
    }
    assert_eq!(server.request_count(), 0);
}

#[test]
fn the_base_url_may_have_a_prefix_and_a_trailing_slash() {
    let program = Subprocess::of(list_from_env);
    let server = Scripted::start([Reply::last_page()]);
    for (suffix, prefix) in [("", ""), ("/", ""), ("/a/b", "/a/b"), ("/a/b/\n", "/a/b")] {
        program.against(&(server.url() + suffix)).succeeds();
        assert_eq!(
            server.requests().pop().unwrap().line,
            format!("GET {prefix}/v1/memory_stores")
        );
    }
}

#[test]
fn settings_in_code_win_over_the_environment() {
    let program = Subprocess::of(|| {
        let url = std::env::var("URL_IN_CODE").unwrap();
        let client = Client::builder()
            .api_key("in-code")
            .base_url(url)
            .with_env()
            .build()?;
        client.list_memory_stores().blocking().map(drop)
    });
    let [in_code, in_environment] = [(); 2].map(|()| Scripted::start([Reply::last_page()]));

    program
        .against(&in_environment.url())
        .env("URL_IN_CODE", in_code.url())
        .succeeds();
    assert_eq!(sent_credentials(&in_code), ["Bearer in-code"]);
    assert_eq!(in_environment.request_count(), 0);
}

#[test]
fn a_plain_builder_takes_no_key_from_the_environment() {
    let program = Subprocess::of(|| -> Result<(), Error> {
        Client::builder()
            .base_url(std::env::var("ANTHROPIC_BASE_URL").unwrap())
            .build()
            .map(drop)
    });
    let server = Scripted::start([Reply::last_page()]);
    assert_mentions(
        program.against(&server.url()).fails(),
        &["no API key", "api_key"],
    );
}

#[test]
fn an_unusable_base_url_is_refused_when_the_client_is_built() {
    let urls = [
        "",
        "127.0.0.1:80",
        "ftp://127.0.0.1",
        "http://u:p@127.0.0.1",
        "http://127.0.0.1?a",
    ];
    for url in urls {
        let error = builder_for(url).build().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Config, "{url}");
        assert_mentions(error, &["base URL"]);
    }
}

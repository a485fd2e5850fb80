//! Scoped clients, and whose value of a header wins.

use anthropic_memory_stores::{Client, Error};
use anthropic_memory_stores_fake::{Fake, NewStore};

use crate::support::{Reply, Scripted, Subprocess, assert_mentions, builder_for, list_from_env};

const WORKSPACE: &str = "anthropic-workspace-id";
const CUSTOM_HEADERS: &str = "ANTHROPIC_CUSTOM_HEADERS";

#[tokio::test]
async fn the_nearest_workspace_wins_however_each_was_given() -> Result<(), Error> {
    let fake = Fake::start().unwrap();
    let [a, b] = ["A", "B"].map(|name| {
        let workspace = fake.add_workspace();
        fake.add_store_in(&workspace, NewStore::new(name)).unwrap();
        workspace
    });
    let builder = || builder_for(fake.url()).api_key(fake.add_organization_key().secret);
    for client in [
        builder().workspace_id(&a).build()?,
        builder().header("Anthropic-Workspace-Id", &a).build()?,
    ] {
        let scoped = client.to_builder().workspace_id(&b).build()?;
        let scoped_by_header = client.to_builder().header(WORKSPACE, &b).build()?;
        for (call, expected) in [
            (client.list_memory_stores().workspace_id(&b), "B"),
            (client.list_memory_stores().header(WORKSPACE, &b), "B"),
            (scoped.list_memory_stores(), "B"),
            (scoped_by_header.list_memory_stores(), "B"),
            (scoped_by_header.list_memory_stores().workspace_id(&a), "A"),
            (client.list_memory_stores(), "A"),
            (
                scoped.list_memory_stores().set_workspace_id(None::<&str>),
                "B",
            ),
        ] {
            assert_eq!(call.await?.data[0].name, expected);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_scoped_client_keeps_the_other_settings_and_can_change_its_key() -> Result<(), Error> {
    let server = Scripted::start([Reply::failure(500)]);
    let builder = builder_for(&server.url()).max_retries(0).beta("one");
    let client = builder.header("Authorization", "Bearer gateway").build()?;
    let scoped = client.to_builder().api_key("tenant").beta("two").build()?;
    assert_eq!(scoped.list_memory_stores().await.unwrap_err().attempts(), 1);

    let sent = &server.requests()[0].headers;
    assert_eq!(sent["authorization"], "Bearer tenant");
    assert_eq!(sent["anthropic-beta"], "one,two,agent-memory-2026-07-22");
    Ok(())
}

#[test]
fn from_env_sends_the_custom_headers() {
    let program = Subprocess::of(list_from_env);
    let server = Scripted::start([Reply::last_page()]);
    let headers = "X-Gateway: a:b \r\n\n Anthropic-Workspace-Id:wrkspc_A\nanthropic-beta: extra\n";
    let run = program.against(&server.url());
    run.env(CUSTOM_HEADERS, headers).succeeds();

    let sent = &server.requests()[0].headers;
    assert_eq!(
        ["x-gateway", WORKSPACE, "anthropic-beta"].map(|name| &sent[name]),
        ["a:b", "wrkspc_A", "extra,agent-memory-2026-07-22"]
    );
}

#[test]
fn settings_in_code_win_over_the_custom_headers() {
    let program = Subprocess::of(|| {
        let builder = Client::builder().workspace_id("code").api_key("code");
        let client = builder.header("x-job", "code").with_env().build()?;
        client.list_memory_stores().blocking().map(drop)
    });
    let server = Scripted::start([Reply::last_page()]);
    let headers = format!("{WORKSPACE}: env\nX-Job: env\nAuthorization: env");
    let run = program.against(&server.url());
    run.env(CUSTOM_HEADERS, headers).succeeds();

    let sent = &server.requests()[0].headers;
    assert_eq!(
        [WORKSPACE, "x-job", "authorization"].map(|name| &sent[name]),
        ["code", "code", "Bearer code"]
    );
}

#[test]
fn a_line_that_is_no_header_is_refused_without_being_shown() {
    let program = Subprocess::of(list_from_env);
    let server = Scripted::start([Reply::last_page()]);
    for line in ["hush", "hush hush: x", ": hush", "x: hush\u{1}"] {
        let run = program.against(&server.url());
        let error = run.env(CUSTOM_HEADERS, format!("a: b\n{line}")).fails();
        assert_mentions(&error, &["Config", "line 2", CUSTOM_HEADERS]);
        assert!(!error.contains("hush"), "{error}");
    }
    assert_eq!(server.request_count(), 0);
}

//! The span of a call. Each test has a process of its own, to own the global subscriber.

use std::time::Duration;

use anthropic_memory_stores::tower::util::MapRequestLayer;
use anthropic_memory_stores::{Client, Error};
use anthropic_memory_stores_fake::{Fake, Fault};
use serde_json::json;
use tracing::Instrument;
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::support::{Delivery, Reply, Scripted, Subprocess, assert_mentions, json};

const CONTENT: &str = "a private thought";

/// Updates a memory, printing every span and event of every crate.
#[tokio::main(flavor = "current_thread")]
async fn traced_update() -> Result<(), Error> {
    let client = traced_client()?;
    let update = client.update_memory("s", "m").content(CONTENT);
    drop(update.allow_resend().await);
    Ok(())
}

fn traced_client() -> Result<Client, Error> {
    let subscriber = tracing_subscriber::fmt().with_max_level(LevelFilter::TRACE);
    subscriber.with_span_events(FmtSpan::CLOSE).init();
    let builder = Client::builder().with_env();
    builder.backoff(Duration::ZERO, Duration::ZERO).build()
}

fn passing_failure() -> Reply {
    Reply::json(529, json::error("overloaded_error", CONTENT))
}

/// The last value that the one span of the call has for `field` when it closes.
fn final_value<'a>(trace: &'a str, field: &str) -> Option<&'a str> {
    let is_end_of_call = |line: &&str| {
        line.contains("INFO call{") && line.contains(": close") && !line.contains(":attempt{")
    };
    let ends = Vec::from_iter(trace.lines().filter(is_end_of_call));
    let [end] = ends.as_slice() else {
        panic!("not one span: {trace}")
    };
    let value = end
        .rsplit(['{', ' ', '}'])
        .find_map(|pair| pair.strip_prefix(&format!("{field}=")));
    value.map(|value| value.trim_matches('"'))
}

#[test]
fn a_call_has_one_span_with_operation_attempt_status_and_request_id() {
    let program = Subprocess::of(traced_update);
    let server = Scripted::start([passing_failure(), Reply::ok(json::memory())]);
    let trace = program.against(&server.url()).succeeds();

    let fields = ["operation", "attempt", "status", "request_id"];
    let expected = ["update_memory", "2", "200", Reply::REQUEST_ID];
    assert_eq!(
        fields.map(|field| final_value(&trace, field)),
        expected.map(Some)
    );
    assert_mentions(trace, &["attempt=1 failure=Status status=529", "retrying"]);
}

#[test]
fn a_trace_holds_no_key_and_no_content() {
    let program = Subprocess::of(traced_update);
    let with_content_in = |field| Reply::ok(json::with(json::memory(), field, json!(CONTENT)));
    let echo = format!("{} cannot write {CONTENT}", Fake::API_KEY);
    for last in [
        with_content_in("content"),
        with_content_in("content_size_bytes"),
        with_content_in("content").delivered(Delivery::Cut),
        Reply::json(401, json::error("authentication_error", &echo)),
    ] {
        let server = Scripted::start([passing_failure(), passing_failure(), last]);
        let trace = program.against(&server.url()).succeeds();
        assert_eq!(final_value(&trace, "attempt"), Some("3"));
        assert!(
            !trace.contains(Fake::API_KEY) && !trace.contains(CONTENT),
            "{trace}"
        );
    }
}

#[test]
fn a_last_attempt_with_no_response_does_not_take_the_status_of_an_earlier_one() {
    let program = Subprocess::of(traced_update);
    let fake = Fake::start().unwrap();
    for fault in [
        Fault::overloaded(),
        Fault::ResetBeforeWrite,
        Fault::ResetBeforeWrite,
    ] {
        fake.fail_next(fault);
    }
    let trace = program.against(fake.url()).succeeds();
    assert_eq!(final_value(&trace, "attempt"), Some("3"));
    assert_ne!(final_value(&trace, "status"), Some("529"), "{trace}");
}

#[test]
fn each_attempt_has_a_span_with_the_fields_of_opentelemetry() {
    let program = Subprocess::of(traced_update);
    let server = Scripted::start([passing_failure(), Reply::ok(json::memory())]);
    let trace = program.against(&server.url()).succeeds();

    let is_end = |line: &&str| line.contains(":attempt{") && line.contains(": close");
    let ends = Vec::from_iter(trace.lines().filter(is_end));
    let [first, second] = ends[..] else {
        panic!("not two attempts: {trace}")
    };
    let url = format!(
        "url.full=\"{}/v1/memory_stores/s/memories/m\"",
        server.url()
    );
    assert_mentions(
        first,
        &[
            r#"otel.kind="client""#,
            r#"http.request.method="POST""#,
            r#"server.address="127.0.0.1""#,
            &url,
            "http.response.status_code=529",
            r#"error.type="529""#,
        ],
    );
    assert_mentions(
        second,
        &[
            "http.request.resend_count=1",
            "http.response.status_code=200",
        ],
    );
    assert!(!first.contains("resend_count") && !second.contains("error.type"));
}

#[test]
fn a_success_that_cannot_be_used_shows_as_a_failure() {
    let program = Subprocess::of(|| -> Result<(), Error> {
        let pages = traced_client()?.list_memory_stores().page("A").pages();
        assert!(pages.blocking().next().unwrap().is_err());
        Ok(())
    });
    for (reply, kind) in [
        (Reply::new(200, "<p>Log in</p>"), "Decode"),
        (Reply::page(&["again"], Some("A")), "Paging"),
    ] {
        let server = Scripted::start([reply]);
        let trace = program.against(&server.url()).succeeds();
        assert_eq!(final_value(&trace, "failure"), Some(kind));
        assert_eq!(final_value(&trace, "otel.status_code"), Some("ERROR"));
    }
}

#[test]
fn a_layer_sees_the_caller_s_span_when_the_client_s_own_are_filtered_out() {
    #[tokio::main(flavor = "current_thread")]
    async fn program() -> Result<(), Error> {
        let subscriber = tracing_subscriber::fmt().with_max_level(LevelFilter::WARN);
        subscriber.init();
        let layer = MapRequestLayer::new(|request| {
            tracing::warn!("sending");
            request
        });
        let client = Client::builder().with_env().layer(layer).build()?;
        let call = client.list_memory_stores().send();
        call.instrument(tracing::warn_span!("job")).await.map(drop)
    }

    let program = Subprocess::of(program);
    let fake = Fake::start().unwrap();
    assert_mentions(
        program.against(fake.url()).succeeds(),
        &["WARN job:", "sending"],
    );
}

//! Each example's `main`, run in a process of its own against the fake.

#[path = "../src/bin/demo.rs"]
mod demo;
#[path = "../examples/federation.rs"]
mod federation;
#[path = "../examples/find_or_create.rs"]
mod find_or_create;
#[path = "../examples/history.rs"]
mod history;
#[path = "../examples/list_by_date.rs"]
mod list_by_date;
#[path = "../examples/safe_edit.rs"]
mod safe_edit;
#[path = "../examples/soak.rs"]
mod soak;
#[path = "../examples/telemetry.rs"]
mod telemetry;

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use anthropic_memory_stores_fake::{Fake, Fault, FederationRule};
use unicode_width::UnicodeWidthStr;

use crate::support::{Subprocess, add_memory, add_stores, assert_mentions, new_year, start};

#[test]
fn list_by_date_prints_every_store_within_the_bounds() {
    let example = Subprocess::of(list_by_date::main);
    let fake = Fake::start().unwrap();
    let stores = add_stores(&fake, 240);

    let bounds = ["2026-01-01T01:00:00Z", "2026-01-01T04:00:00+01:00"];
    let printed = example.against(fake.url()).args(&bounds).succeeds();
    let expected = stores[59..180]
        .iter()
        .map(|id| format!("2026-01-01  {id}  Notes\n"));
    assert_eq!(printed, String::from_iter(expected));
}

#[test]
fn find_or_create_leaves_one_store_when_the_first_response_is_lost() {
    let example = Subprocess::of(find_or_create::main);
    let fake = Fake::start().unwrap();
    let run = || example.against(fake.url()).args(&["u_42"]);
    // The new store will be the oldest, so finding it takes a second page.
    fake.set_time(new_year() - Duration::from_secs(1));
    add_stores(&fake, 150);
    fake.fail_next_of("create_memory_store", Fault::ResetAfterWrite)
        .unwrap();

    assert_mentions(run().fails(), &["may have taken effect"]);
    let found = run().succeeds();

    let stores = fake.stores();
    assert_eq!(stores.len(), 151);
    assert_eq!(stores[150]["metadata"]["user"], "u_42");
    assert_eq!(stores[150]["id"], found.trim());
}

#[test]
fn safe_edit_loses_no_update_among_eight_writers() {
    let example = Subprocess::of(safe_edit::main);
    let (fake, client) = start();
    let (store, memory) = add_memory(&fake, "");
    let lines = Vec::from_iter((0..8).map(|writer| format!("line of writer {writer}")));
    // Keeps reads and writes apart, so that the writers get in each other's way.
    fake.set_latency(Duration::from_millis(40));
    fake.fail_next_of("update_memory", Fault::ResetAfterWrite)
        .unwrap();

    thread::scope(|scope| {
        for line in &lines {
            let run = example.against(fake.url()).args(&[&store, &memory, line]);
            scope.spawn(|| run.succeeds());
        }
    });

    let content = client
        .get_memory(store, memory)
        .blocking()
        .unwrap()
        .content
        .unwrap();
    let mut written = Vec::from_iter(content.lines());
    written.sort();
    assert_eq!(written, lines);
    assert!(
        fake.requests()
            .iter()
            .any(|request| request.status == Some(409)),
        "none collided"
    );
}

#[test]
fn history_prints_every_version_of_one_memory() {
    let example = Subprocess::of(history::main);
    let (fake, client) = start();
    fake.set_time(new_year());
    let (store, memory) = add_memory(&fake, "secret");
    fake.add_memory(&store, "/other.md", "unrelated").unwrap();
    let first = client
        .get_memory(&store, &memory)
        .blocking()
        .unwrap()
        .memory_version_id;
    fake.advance(Duration::from_secs(60));
    client
        .update_memory(&store, &memory)
        .content("one\ntwo\n")
        .blocking()
        .unwrap();
    client
        .redact_memory_version(&store, first)
        .blocking()
        .unwrap();
    fake.advance(Duration::from_secs(60));
    client.delete_memory(&store, &memory).blocking().unwrap();

    let printed = example
        .against(fake.url())
        .args(&[&store, &memory])
        .succeeds();
    assert_eq!(
        Vec::from_iter(printed.replace(Fake::API_KEY_ID, "KEY").lines()),
        [
            "2026-01-01 00:02:00 UTC  deleted /notes.md by KEY",
            "2026-01-01 00:01:00 UTC  modified /notes.md by KEY",
            "    one",
            "    two",
            "2026-01-01 00:00:00 UTC  created (redacted) by KEY",
        ]
    );
}

#[test]
fn demo_prints_an_aligned_table_and_ignores_the_environment() {
    let example = Subprocess::of(demo::main);
    let decoy = Fake::start().unwrap();
    let run = example
        .against(decoy.url())
        .env("ANTHROPIC_API_KEY", "wrong");
    let printed = run.env("ALL_PROXY", decoy.url()).succeeds();
    assert_eq!(decoy.request_count(), 0);

    let (table, summary) = printed.split_once("\n\n").unwrap();
    assert_mentions(summary, &["45 stores in 3 pages"]);
    assert_eq!(table.lines().count(), 46);
    let last_column = table.find("METADATA").unwrap();
    for row in table.lines().filter(|row| row.contains('=')) {
        assert_eq!(
            row[..row.rfind("  ").unwrap() + 2].width(),
            last_column,
            "{row}"
        );
    }
}

#[test]
fn soak_prints_its_counts() {
    let printed = Subprocess::of(soak::main).alone().args(&["50"]).succeeds();
    assert_mentions(
        printed,
        &["calls", "faults", "complete listings", "duplicated creates"],
    );
}

#[test]
fn federation_exchanges_once_for_all_pages_and_again_after_a_401() {
    let example = Subprocess::of(federation::main);
    let fake = Fake::start().unwrap();
    add_stores(&fake, 250);
    let rule = FederationRule::new(Duration::from_secs(600));
    let identity = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&identity, "a.signed.identity\n").unwrap();
    let rule_id = fake.add_federation_rule(rule).unwrap().rule_id;
    let run = |rule_id: &str| {
        example
            .against(fake.url())
            .without("ANTHROPIC_API_KEY")
            .env("ANTHROPIC_FEDERATION_RULE_ID", rule_id)
            .env("ANTHROPIC_ORGANIZATION_ID", Fake::ORGANIZATION_ID)
            .env("ANTHROPIC_IDENTITY_TOKEN_FILE", identity.path())
    };

    fake.fail_next_of("list_memory_stores", Fault::status(401))
        .unwrap();
    assert_eq!(run(&rule_id).succeeds().lines().count(), 250);
    let sent = fake.requests();
    let (exchange, list) = ("exchange_token", "list_memory_stores");
    assert_eq!(
        Vec::from_iter(sent.iter().filter_map(|it| it.operation)),
        [exchange, list, exchange, list, list, list]
    );
    assert_ne!(
        sent[1].header("authorization"),
        sent[3].header("authorization")
    );

    let error = run("fdrl_unknown").fails();
    assert_mentions(&error, &["Credential", "token exchange"]);
    assert!(!error.contains("a.signed.identity"));
}

#[test]
fn telemetry_traces_and_counts_every_attempt_of_every_page() {
    let example = Subprocess::of(telemetry::main);
    let fake = Fake::start().unwrap();
    add_stores(&fake, 250);
    fake.fail_next(Fault::overloaded());

    let printed = example.against(fake.url()).succeeds();
    assert_mentions(
        &printed,
        &[
            "250 stores",
            "list_memory_stores status=529 retry=false count=1",
            "list_memory_stores status=200 retry=true count=1",
            "list_memory_stores status=200 retry=false count=2",
        ],
    );
    let trace = printed.lines().next().unwrap().replace("trace ", "00-");
    let requests = fake.requests();
    let parents = BTreeSet::from_iter(requests.iter().map(|it| &it.headers["traceparent"]));
    assert_eq!(parents.len(), 4, "each attempt is a span of its own");
    assert!(
        parents.iter().all(|it| it.starts_with(&trace)),
        "{parents:?}"
    );
}

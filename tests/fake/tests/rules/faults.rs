use std::collections::BTreeSet;
use std::io::Read;
use std::time::Duration;

use anthropic_memory_stores_fake::Fault;
use serde_json::json;

use crate::support::Api;

#[test]
fn a_reset_comes_before_or_after_the_write() {
    for (fault, stores) in [(Fault::ResetBeforeWrite, 0), (Fault::ResetAfterWrite, 1)] {
        let api = Api::start();
        api.fail_next(fault);
        assert!(api.json_request("", json!({ "name": "a" })).send().is_err());
        assert_eq!(api.requests()[0].status, None);
        assert_eq!(api.get("").column("id").len(), stores, "{fault:?}");
    }
}

#[test]
fn a_cut_body_follows_the_write_and_stops_halfway() {
    let (api, store) = Api::with_store();
    api.fail_next(Fault::CutBody);
    let memory = json!({ "path": "/a", "content": "x".repeat(100_000) });
    let mut response = api
        .json_request(&format!("/{store}/memories?view=full"), memory)
        .send()
        .unwrap();
    let (promised, mut received) = (response.content_length().unwrap(), Vec::new());
    assert!(response.read_to_end(&mut received).is_err());
    assert_eq!(
        (response.status().as_u16(), received.len() as u64),
        (200, promised / 2)
    );
    assert_eq!(
        api.get(&format!("/{store}/memories")).column("path"),
        ["/a"]
    );
}

#[test]
fn a_status_fault_has_an_envelope_and_changes_nothing() {
    let api = Api::start();
    let create = |fault| {
        api.fail_next(fault);
        api.post("", json!({ "name": "a" }))
    };
    let slow = create(Fault::rate_limited(Duration::from_secs(2)));
    assert_eq!(slow.error(), (429, "rate_limit_error"));
    assert_eq!(slow.headers["retry-after"], "2");
    let quick = create(Fault::rate_limited(Duration::from_micros(1500)));
    assert_eq!(quick.headers["retry-after-ms"], "2");
    assert_eq!(
        create(Fault::overloaded()).error(),
        (529, "overloaded_error")
    );
    assert_eq!(create(Fault::status(42)).status, 500);
    assert!(api.stores().is_empty());
}

#[test]
fn each_request_takes_the_oldest_fault_that_applies() {
    let api = Api::start();
    api.fail_next_of("create_memory_store", Fault::status(500))
        .unwrap();
    api.fail_next(Fault::status(503));
    api.fail_next(Fault::status(504));
    let create = || api.post("", json!({ "name": "a" })).status;
    let statuses = [api.get("").status, create(), create(), create()];
    assert_eq!(statuses, [503, 500, 504, 200]);
    assert_eq!(api.fault_count(), 3);

    let typo = api
        .fail_next_of("create_store", Fault::CutBody)
        .unwrap_err();
    assert!(typo.to_string().contains("create_memory_store"));
}

#[test]
fn random_faults_follow_their_seed_and_rate() {
    let outcomes = |seed| {
        let api = Api::start();
        api.fail_randomly(seed, 0.25);
        let outcome = |_| {
            let response = api.request("GET", "").send().ok()?;
            Some((response.status().as_u16(), response.bytes().is_ok()))
        };
        (0..200).map(outcome).collect::<Vec<_>>()
    };
    let run = outcomes(1);
    assert_eq!(run, outcomes(1));
    assert_ne!(run, outcomes(2));
    let failures: Vec<_> = run
        .into_iter()
        .filter(|each| *each != Some((200, true)))
        .collect();
    assert!((30..70).contains(&failures.len()), "{}", failures.len());
    let kinds = [
        None,
        Some((200, false)),
        Some((429, true)),
        Some((529, true)),
    ];
    assert_eq!(BTreeSet::from_iter(failures), kinds.into());
}

#[test]
fn a_transient_path_conflict_names_no_memory_and_changes_nothing() {
    let (api, store) = Api::with_store();
    let memory = json!({ "path": "/a", "content": "" });
    let create = || api.post(&format!("/{store}/memories"), memory.clone());
    api.fail_next(Fault::TransientPathConflict);
    let refused = create();
    assert_eq!(refused.error(), (409, "memory_path_conflict_error"));
    assert_eq!(refused.body["error"]["conflicting_memory_id"], "");
    assert_eq!(create().status, 200);
}

use std::time::Duration;

use anthropic_memory_stores_fake::NewStore;
use serde_json::{Map, Value, json};

use crate::support::{Api, HEADERS, OLD_BETA, send, time};

fn pairs(count: usize) -> Map<String, Value> {
    (0..count)
        .map(|number| (number.to_string(), json!("")))
        .collect()
}

#[test]
fn a_store_is_written_with_its_id_first_and_then_alphabetically() {
    let api = Api::start();
    api.advance(Duration::from_nanos(1_234_567));
    let id = api.add_store(
        NewStore::new("Zoë")
            .metadata([("b", "2"), ("a", "1")])
            .archived(),
    );
    let time = "2026-03-15T10:00:00.001234Z";
    let expected = format!(
        r#"{{"id":"{id}","archived_at":"{time}","created_at":"{time}","description":"","metadata":{{"b":"2","a":"1"}},"name":"Zoë","type":"memory_store","updated_at":"{time}"}}"#
    );
    assert_eq!(
        api.request("GET", &format!("/{id}"))
            .send()
            .unwrap()
            .text()
            .unwrap(),
        expected
    );
}

#[test]
fn paging_neither_repeats_nor_skips_while_stores_come_and_go() {
    let api = Api::start();
    let mut ids: Vec<_> = (0..45)
        .map(|_| api.add_store(NewStore::new("Same instant")))
        .collect();
    ids.reverse();
    let first = api.get("");
    assert_eq!(first.column("id"), ids[..20]);
    assert!(first.text("next_page").ends_with('='));

    api.add_store(NewStore::new("Newcomer"));
    api.call("DELETE", &format!("/{}", ids[19])).ok();
    let rest = api.get(&format!("?limit=25&page={}", first.cursor().unwrap()));
    assert_eq!(rest.column("id"), ids[20..]);
    assert_eq!(rest.body.get("next_page"), None);
}

#[test]
fn a_cursor_serves_only_its_own_list_and_beta() {
    let (api, store) = Api::with_store();
    api.add_store(NewStore::new("Second"));
    let query = format!("?page={}", api.get("?limit=1").cursor().unwrap());
    api.get(&format!("/{store}/memory_versions{query}"))
        .assert_invalid("page");
    let other_beta = api.with_headers("GET", &query, &HEADERS[..2]);
    send(other_beta.header("anthropic-beta", OLD_BETA)).assert_invalid("page");
}

#[test]
fn time_bounds_are_inclusive_instants() {
    let api = Api::start();
    for day in ["02", "04", "01", "03"] {
        api.add_store(NewStore::new(day).created_at(time(&format!("2026-01-{day}T00:00:00Z"))));
    }
    let between = |from: &str, to: &str| {
        let bounds = format!("created_at[gte]=2026-01-{from}&created_at[lte]=2026-01-{to}");
        api.list(&format!("?limit=1&{bounds}"), "name")
    };
    assert_eq!(between("02T05:30:00%2B05:30", "03T00:00:00Z"), ["03", "02"]);
    assert_eq!(
        between("02T00:00:00.000000001Z", "09T00:00:00Z"),
        ["04", "03"]
    );
    assert_eq!(between("02T00:00:00Z", "02T00:00:00Z"), ["02"]);
    assert!(between("04T00:00:00Z", "01T00:00:00Z").is_empty());
}

#[test]
fn creating_checks_every_limit() {
    let api = Api::start();
    for (body, naming) in [
        (json!({}), "name"),
        (json!({ "name": "" }), "name"),
        (json!({ "name": "é".repeat(256) }), "name"),
        (json!({ "name": "a\nb" }), "control"),
        (
            json!({ "name": "a", "description": "é".repeat(1025) }),
            "description",
        ),
        (json!({ "name": "a", "metadata": pairs(17) }), "16 pairs"),
        (json!({ "name": "a", "metadata": { "": "v" } }), "key"),
        (
            json!({ "name": "a", "metadata": { "k".repeat(65): "v" } }),
            "key",
        ),
        (
            json!({ "name": "a", "metadata": { "k": "v".repeat(513) } }),
            "value",
        ),
        (
            json!({ "name": "a", "metadata": { "k": null } }),
            "metadata",
        ),
    ] {
        api.post("", body).assert_invalid(naming);
    }
    let largest =
        json!({ "name": "é".repeat(255), "description": "é".repeat(1024), "metadata": pairs(16) });
    assert_eq!(api.stores().len(), 0);
    assert_eq!(api.post("", largest).ok(), &api.stores()[0]);
}

#[test]
fn updating_merges_metadata_and_clears_a_null_description() {
    let api = Api::start();
    let new = NewStore::new("Kept")
        .description("Gone")
        .metadata([("kept", "1"), ("gone", "2")]);
    let target = format!("/{}", api.add_store(new));
    api.advance(Duration::from_secs(1));
    let patch = json!({ "description": null, "metadata": { "gone": null, "new": "3" } });
    let store = api.post(&target, patch);
    assert_eq!(store.ok()["metadata"], json!({ "kept": "1", "new": "3" }));
    assert_eq!(
        [store.text("name"), store.text("description")],
        ["Kept", ""]
    );
    assert_eq!(store.text("updated_at"), "2026-03-15T10:00:01Z");

    api.post(&target, json!({})).assert_invalid("at least one");
    api.post(&target, json!({ "name": null }))
        .assert_invalid("name");
    api.post(&target, json!({ "metadata": null }))
        .assert_invalid("metadata");
    api.post(&target, json!({ "name": "New", "metadata": pairs(15) }))
        .assert_invalid("16 pairs");
    assert_eq!(api.get(&target).ok(), store.ok());
}

#[test]
fn archiving_hides_a_store_and_allows_only_removals() {
    let (api, store) = Api::with_store();
    let memory = format!(
        "/{store}/memories/{}",
        api.add_memory(&store, "/a", "text").unwrap()
    );
    assert_eq!(
        api.get(&format!("/{store}")).ok().get("archived_at"),
        Some(&json!(null))
    );
    api.advance(Duration::from_secs(1));
    let archived = api.call("POST", &format!("/{store}/archive"));
    assert_eq!(archived.text("archived_at"), "2026-03-15T10:00:01Z");
    assert_eq!(archived.text("updated_at"), "2026-03-15T10:00:01Z");
    api.advance(Duration::from_secs(1));
    assert_eq!(
        api.call("POST", &format!("/{store}/archive")).ok(),
        archived.ok()
    );
    assert!(api.get("").column("id").is_empty());
    assert_eq!(
        api.get("?include_archived=true").column("id"),
        [store.as_str()]
    );

    let write = json!({ "path": "/b", "content": "" });
    api.post(&format!("/{store}"), json!({ "name": "New" }))
        .assert_invalid("archived");
    api.post(&format!("/{store}/memories"), write.clone())
        .assert_invalid("archived");
    api.post(&memory, write).assert_invalid("archived");

    let version = api.get(&memory).text("memory_version_id");
    api.call("DELETE", &memory).ok();
    api.call(
        "POST",
        &format!("/{store}/memory_versions/{version}/redact"),
    )
    .ok();
    let deleted = api.call("DELETE", &format!("/{store}"));
    assert_eq!(
        deleted.ok(),
        &json!({ "id": store, "type": "memory_store_deleted" })
    );
    assert_eq!(api.get(&format!("/{store}/memory_versions")).status, 404);
    assert!(api.stores().is_empty());
}

use anthropic_memory_stores_fake::NewStore;
use serde_json::{Value, json};

use crate::support::Api;

const HASH_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

fn if_abc(mut update: Value) -> Value {
    update["precondition"] = json!({ "type": "content_sha256", "content_sha256": HASH_OF_ABC });
    update
}

#[test]
fn only_the_full_view_has_content() {
    let (api, store) = Api::with_store();
    let memories = format!("/{store}/memories");
    let created = api.post(&memories, json!({ "path": "/a", "content": "abc" }));
    assert_eq!(created.ok()["content"], Value::Null);
    assert_eq!(created.ok()["content_size_bytes"], 3);
    assert_eq!(created.text("content_sha256"), HASH_OF_ABC);
    assert_eq!(
        api.get(&memories).ok(),
        &json!({ "data": [created.body], "prefixes": [] })
    );
    assert_eq!(
        api.get(&format!("{memories}?view=full")).column("content"),
        ["abc"]
    );

    let id = created.text("id");
    assert_eq!(api.get(&format!("{memories}/{id}")).text("content"), "abc");
    assert_eq!(
        api.get(&format!("{memories}/{id}?view=basic")).ok(),
        created.ok()
    );
    let other_store = api.add_store(NewStore::new("Other"));
    assert_eq!(
        api.get(&format!("/{other_store}/memories/{id}")).status,
        404
    );
}

#[test]
fn paths_and_content_are_checked() {
    let (api, store) = Api::with_store();
    let create = |path: &str, content: Value| {
        api.post(
            &format!("/{store}/memories"),
            json!({ "path": path, "content": content }),
        )
    };
    let (too_deep, too_long) = ("/a".repeat(21), format!("/{}", "é".repeat(512)));
    let misshapen = [
        "", "a", "/", "/a/", "/a//b", "/./a", "/a/..", &too_deep, &too_long,
    ];
    let bad_characters = [
        "/a\n",
        "/a\u{200b}",
        "/a\u{2028}",
        "/a\u{2029}",
        "/e\u{301}",
    ];
    for path in misshapen.into_iter().chain(bad_characters) {
        create(path, json!("")).assert_invalid("path");
    }
    create("/a", Value::Null).assert_invalid("content");
    create("/a", json!("é".repeat(51_201))).assert_invalid("content");
    create(&"/a".repeat(20), json!("é".repeat(51_200))).ok();
    create(&format!("/{}", "b".repeat(1023)), json!("")).ok();
}

#[test]
fn a_path_conflicts_with_itself_its_ancestors_and_its_descendants() {
    let (api, store) = Api::with_store();
    let blocker = api.add_memory(&store, "/a/b", "").unwrap();
    let neighbour = api.add_memory(&store, "/a.md", "").unwrap();
    for path in ["/a", "/a/b", "/a/b/c"] {
        for target in [
            format!("/{store}/memories"),
            format!("/{store}/memories/{neighbour}"),
        ] {
            let reply = api.post(&target, json!({ "path": path, "content": "" }));
            assert_eq!(reply.error(), (409, "memory_path_conflict_error"), "{path}");
            assert_eq!(reply.body["error"]["conflicting_memory_id"], blocker);
            assert_eq!(reply.body["error"]["conflicting_path"], "/a/b");
        }
    }
    let moved = api.post(
        &format!("/{store}/memories/{blocker}"),
        json!({ "path": "/a" }),
    );
    assert_eq!(moved.text("id"), blocker);
    assert_eq!(
        api.get(&format!("/{store}/memories")).column("path"),
        ["/a", "/a.md"]
    );
}

#[test]
fn a_stale_hash_fails_unless_the_update_changes_nothing() {
    let (api, store) = Api::with_store();
    let memory = format!(
        "/{store}/memories/{}",
        api.add_memory(&store, "/a", "abc").unwrap()
    );
    let updated = api.post(&memory, if_abc(json!({ "content": "new", "path": null })));
    assert_eq!(
        api.post(&memory, if_abc(json!({ "content": "new" }))).ok(),
        updated.ok()
    );

    let failed = (409, "memory_precondition_failed_error");
    let delete_if = |hash| {
        api.call(
            "DELETE",
            &format!("{memory}?expected_content_sha256={hash}"),
        )
    };
    assert_eq!(
        api.post(&memory, if_abc(json!({ "content": "newer" })))
            .error(),
        failed
    );
    assert_eq!(
        api.post(&memory, if_abc(json!({ "path": "/b" }))).error(),
        failed
    );
    assert_eq!(delete_if(HASH_OF_ABC.to_owned()).error(), failed);
    delete_if(HASH_OF_ABC.to_uppercase()).assert_invalid("expected_content_sha256");
    assert_eq!(
        delete_if(updated.text("content_sha256")).text("type"),
        "memory_deleted"
    );
    assert_eq!(api.get(&memory).status, 404);
}

#[test]
fn an_update_needs_a_change_and_a_whole_precondition() {
    let (api, store) = Api::with_store();
    let memory = format!(
        "/{store}/memories/{}",
        api.add_memory(&store, "/a", "abc").unwrap()
    );
    api.post(&memory, if_abc(json!({ "content": null })))
        .assert_invalid("content, path or both");
    for (precondition, naming) in [
        (Value::Null, "precondition"),
        (json!({ "content_sha256": HASH_OF_ABC }), "type"),
        (json!({ "type": "content_sha256" }), "content_sha256"),
        (
            json!({ "type": "content_sha256", "content_sha256": "abc" }),
            "hex",
        ),
        (
            json!({ "type": "content_sha256", "hash": HASH_OF_ABC }),
            "hash",
        ),
    ] {
        let update = json!({ "content": "", "precondition": precondition });
        api.post(&memory, update).assert_invalid(naming);
    }
}

#[test]
fn listing_matches_whole_segments_and_folds_deeper_ones() {
    let (api, store) = Api::with_store();
    for path in [
        "/a b/1",
        "/a b/c/2",
        "/a b/c/d/3",
        "/a b/c0",
        "/a bc/4",
        "/z",
    ] {
        api.add_memory(&store, path, "").unwrap();
    }
    let list = |query, field| api.list(&format!("/{store}/memories?limit=1&{query}"), field);
    assert_eq!(list("depth=0&order=asc", "path").len(), 6);
    assert_eq!(list("depth=1", "path"), ["/a b/", "/a bc/", "/z"]);
    assert_eq!(
        list("path_prefix=/a%20b/c/", "path"),
        ["/a b/c/2", "/a b/c/d/3"]
    );
    assert_eq!(
        list("path_prefix=/a%20b/&depth=1", "path"),
        ["/a b/1", "/a b/c/", "/a b/c0"]
    );
    assert_eq!(
        list("path_prefix=/a+b/&depth=1", "type"),
        ["memory", "memory_prefix", "memory"]
    );

    let get = |query| api.get(&format!("/{store}/memories?{query}"));
    get("path_prefix=/a").assert_invalid("path_prefix");
    get("depth=2").assert_invalid("depth");
    get("path_prefix=/a/&depth=0").assert_invalid("depth");
    get("view=all").assert_invalid("view");
}

#[test]
fn a_full_store_can_be_listed_and_edited_but_not_added_to() {
    let (api, store) = Api::with_store();
    for number in 1..10_000 {
        api.add_memory(&store, &format!("/{number}"), "").unwrap();
    }
    let memories = format!("/{store}/memories");
    let last = api
        .post(&memories, json!({ "path": "/last", "content": "" }))
        .text("id");
    api.post(&memories, json!({ "path": "/more", "content": "" }))
        .assert_invalid("10000");
    api.post(&format!("{memories}/{last}"), json!({ "content": "new" }))
        .ok();
    for list in ["memories", "memory_versions"] {
        let size = |view| {
            api.get(&format!("/{store}/{list}?limit=100&view={view}"))
                .column("id")
        };
        assert_eq!((size("basic").len(), size("full").len()), (100, 20));
    }
}

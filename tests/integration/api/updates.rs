//! An update changes only what it names.

use anthropic_memory_stores::StringMap;
use anthropic_memory_stores_fake::NewStore;
use serde_json::json;

use crate::support::start;

#[tokio::test]
async fn a_metadata_patch_sets_deletes_and_keeps_keys() {
    let (fake, client) = start();
    let pairs = [("kept", "1"), ("changed", "1"), ("deleted", "1")];
    let id = fake.add_store(NewStore::new("Notes").metadata(pairs));

    let patch = [
        ("changed", Some("2")),
        ("deleted", None),
        ("added", Some("")),
    ];
    let store = client
        .update_memory_store(id)
        .metadata(patch)
        .await
        .unwrap();
    assert_eq!(
        store.metadata,
        StringMap::from([("kept", "1"), ("changed", "2"), ("added", "")])
    );
}

#[tokio::test]
async fn a_description_can_be_left_out_sent_as_null_or_set() {
    let (fake, client) = start();
    let id = fake.add_store(NewStore::new("Notes").description("old"));
    let update = || client.update_memory_store(&id);

    for (call, body, description) in [
        (
            update().name("Renamed"),
            json!({ "name": "Renamed" }),
            "old",
        ),
        (
            update().description_null(),
            json!({ "description": null }),
            "",
        ),
        (
            update().description_null().description("new"),
            json!({ "description": "new" }),
            "new",
        ),
    ] {
        assert_eq!(call.await.unwrap().description, description);
        assert_eq!(fake.requests().pop().unwrap().json(), Some(body));
    }
}

#[tokio::test]
async fn a_map_setter_adds_to_its_earlier_entries() {
    let (fake, client) = start();
    let create = client
        .create_memory_store("Notes")
        .metadata([("a", "1"), ("b", "1")])
        .metadata([("b", "2")]);
    let store = create.await.unwrap();
    assert_eq!(store.metadata, StringMap::from([("a", "1"), ("b", "2")]));

    client
        .update_memory_store(store.id)
        .metadata([("a", None::<&str>)])
        .metadata([("c", Some("3"))])
        .await
        .unwrap();
    assert_eq!(
        fake.requests().pop().unwrap().json(),
        Some(json!({ "metadata": { "a": null, "c": "3" } }))
    );
}

//! Models as a user's own tests make and read them.

use std::collections::{HashMap, HashSet};

use anthropic_memory_stores::types::{
    AnthropicBeta, Memory, MemoryListItem, MemoryOperation, MemoryStore, MemoryStoreId,
    MemoryStorePage, MemoryView, Precondition,
};
use serde_json::{from_value, json, to_value};

use crate::support::{json, time};

#[test]
fn a_model_is_built_from_its_default_and_equals_the_decoded_one() {
    let mut store = MemoryStore::default();
    store.id = "memstore_1".into();
    store.name = "Notes".into();
    store.metadata = [("user", "u_42")].into();
    store.created_at = time("2026-03-15T10:00:00Z");
    store.updated_at = store.created_at;
    let mut page = MemoryStorePage::default();
    page.data.push(store.clone());

    let stored = json::with(
        json::store("memstore_1"),
        "metadata",
        json!({ "user": "u_42" }),
    );
    assert_eq!(store, from_value::<MemoryStore>(stored.clone()).unwrap());
    assert_eq!(to_value(page).unwrap(), json!({ "data": [stored] }));
}

#[test]
fn a_variant_built_by_hand_is_written_with_its_tag() {
    let item = MemoryListItem::Memory(Memory::default());
    let written = to_value(&item).unwrap();
    assert_eq!(written["type"], "memory");
    assert_eq!(from_value::<MemoryListItem>(written).unwrap(), item);

    assert_eq!(
        to_value(Precondition::content_sha256("abc")).unwrap(),
        json!({ "type": "content_sha256", "content_sha256": "abc" })
    );
}

#[test]
fn enums_convert_from_and_to_text() {
    assert_eq!(MemoryView::from("full"), MemoryView::Full);
    assert_eq!(MemoryOperation::Modified.as_str(), "modified");
    assert_eq!(
        AnthropicBeta::from("dreaming-2026-04-21"),
        AnthropicBeta::Dreaming2026_04_21
    );
    assert_eq!(AnthropicBeta::from("made-up").to_string(), "made-up");
}

#[test]
fn an_id_converts_from_text_and_from_a_reference_to_itself() {
    let id = MemoryStoreId::from("memstore_1");
    assert_eq!(MemoryStoreId::from(String::from("memstore_1")), id);
    assert_eq!(MemoryStoreId::from(&id), id);
    assert_eq!(id.to_string(), "memstore_1");
}

#[test]
fn an_id_stands_in_for_its_text() {
    let long = "x".repeat(100);
    for text in ["memstore_1", long.as_str()] {
        let id: MemoryStoreId = text.parse().unwrap();
        assert_eq!(id, text);
        assert_eq!(text, id);
        assert_eq!(id, *text);
        assert_eq!(HashMap::from([(id, 1)]).get(text), Some(&1));
    }
}

#[test]
fn an_unknown_value_equals_the_variant_with_its_text() {
    let views = HashSet::from([MemoryView::Unknown("full".into()), MemoryView::Full]);
    assert_eq!(views, HashSet::from(["full".parse().unwrap()]));
}

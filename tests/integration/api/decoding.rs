//! Responses decode in full, keep what is new, and name what is broken.

use anthropic_memory_stores::futures_util::TryStreamExt;
use anthropic_memory_stores::types::{
    Actor, ErrorDetail, MemoryListItem, MemoryOperation, MemoryStorePage,
};
use anthropic_memory_stores::{Client, ErrorKind};
use serde_json::{Value, json, to_value};

use crate::support::json::{error, memory, store, version, with};
use crate::support::{Reply, Scripted, assert_mentions, time};

fn answering(body: &Value) -> (Scripted, Client) {
    let server = Scripted::start([Reply::ok(body.clone())]);
    let client = server.client();
    (server, client)
}

async fn store_page(body: &Value) -> MemoryStorePage {
    let (_server, client) = answering(body);
    client.list_memory_stores().await.unwrap()
}

#[tokio::test]
async fn the_example_of_the_reference_page_decodes_field_by_field() {
    let page = store_page(&json!({
        "data": [{
            "id": "memstore_01Wf3kQ8tZxB2mVr7HcJ4aNd",
            "archived_at": null,
            "created_at": "2026-03-15T10:00:00Z",
            "description": "Per-user preferences and project context.",
            "metadata": {},
            "name": "User Preferences",
            "type": "memory_store",
            "updated_at": "2026-03-15T10:00:00Z"
        }],
        "next_page": "page_MjAyNS0wNS0xNFQwMDowMDowMFo="
    }))
    .await;

    assert_eq!(
        page.next_page.as_deref(),
        Some("page_MjAyNS0wNS0xNFQwMDowMDowMFo=")
    );
    let [store] = page.data.as_slice() else {
        panic!("not one store: {page:?}")
    };
    assert_eq!(store.id, "memstore_01Wf3kQ8tZxB2mVr7HcJ4aNd");
    assert_eq!(store.archived_at, None);
    assert_eq!(store.created_at, time("2026-03-15T10:00:00Z"));
    assert_eq!(
        store.description,
        "Per-user preferences and project context."
    );
    assert!(store.metadata.is_empty());
    assert_eq!(store.name, "User Preferences");
    assert_eq!(store.type_, "memory_store");
    assert_eq!(store.updated_at, time("2026-03-15T10:00:00Z"));
    assert!(store.extra.is_empty() && page.extra.is_empty());
}

#[tokio::test]
async fn an_absent_archive_time_or_cursor_is_none() {
    let archived = with(
        store("b"),
        "archived_at",
        json!("2026-04-01T09:00:00.5+09:00"),
    );
    let page = store_page(&json!({ "data": [store("a"), archived] })).await;
    assert_eq!(page.next_page, None);
    assert_eq!(page.data[0].archived_at, None);
    assert_eq!(
        page.data[1].archived_at,
        Some(time("2026-04-01T00:00:00.5Z"))
    );
}

#[tokio::test]
async fn unknown_fields_are_kept_and_written_back() {
    let body = json!({ "data": [with(store("a"), "quota", json!({ "used": [1] }))], "total": 1 });
    let page = store_page(&body).await;
    assert_eq!(page.data[0].extra["quota"], json!({ "used": [1] }));
    assert_eq!(page.extra["total"], 1);
    assert_eq!(to_value(page).unwrap(), body);
}

#[tokio::test]
async fn list_items_are_told_apart_by_their_tag_and_written_back() {
    let link = json!({ "type": "memory_link", "path": "/link.md" });
    let prefix = json!({ "type": "memory_prefix", "path": "/notes/" });
    let body = json!({ "data": [with(memory(), "pinned", json!(true)), prefix, link] });
    let (_server, client) = answering(&body);

    let page = client.list_memories("s").await.unwrap();
    use MemoryListItem::{Memory, MemoryPrefix, Unknown};
    let [Memory(memory), MemoryPrefix(prefix), Unknown(unknown)] = page.data.as_slice() else {
        panic!("wrong variants: {page:?}");
    };
    assert_eq!(memory.extra["pinned"], true);
    assert_eq!((prefix.path.as_str(), unknown), ("/notes/", &link));
    assert_eq!(to_value(page).unwrap(), body);
}

#[tokio::test]
async fn actors_are_told_apart_by_their_tag_and_written_back() {
    let robot = json!({ "type": "robot_actor", "user_id": "looks like a user" });
    let actors = [
        json!({ "type": "api_actor", "api_key_id": "apikey_1" }),
        json!({ "type": "session_actor", "session_id": "sesn_1" }),
        json!({ "type": "user_actor", "user_id": "user_1" }),
        json!({ "type": "service_account_actor", "service_account_id": "svac_1" }),
        robot.clone(),
    ];
    let body = json!({ "data": actors.map(|actor| with(version(), "created_by", actor)) });
    let (_server, client) = answering(&body);

    let page = client.list_memory_versions("s").await.unwrap();
    let actor = |index: usize| page.data[index].created_by.clone().unwrap();
    assert!(matches!(actor(0), Actor::ApiActor(key) if key.api_key_id == "apikey_1"));
    assert!(matches!(actor(1), Actor::SessionActor(session) if session.session_id == "sesn_1"));
    assert!(matches!(actor(2), Actor::UserActor(user) if user.user_id == "user_1"));
    assert!(
        matches!(actor(3), Actor::ServiceAccountActor(it) if it.service_account_id == "svac_1")
    );
    assert_eq!(actor(4), Actor::Unknown(robot));
    assert_eq!(to_value(page).unwrap(), body);
}

#[tokio::test]
async fn an_unknown_enum_value_is_kept_and_can_be_sent() {
    let body = with(version(), "operation", json!("restored"));
    let (server, client) = answering(&body);

    let version = client
        .get_memory_version("s", "v")
        .view("summary")
        .await
        .unwrap();
    assert_eq!(
        version.operation,
        MemoryOperation::Unknown("restored".into())
    );
    assert_eq!(to_value(version).unwrap(), body);
    assert_mentions(&server.requests()[0].line, &["?view=summary"]);
}

#[tokio::test]
async fn a_broken_store_is_named_with_the_request_id() {
    let body = json!({ "data": [store("a"), with(store("b"), "name", json!(7))] });
    let (server, client) = answering(&body);

    let error = client.list_memory_stores().await.unwrap_err();
    assert_eq!(
        (error.kind(), error.request_id()),
        (ErrorKind::Decode, Some(Reply::REQUEST_ID))
    );
    assert_mentions(
        error,
        &["list_memory_stores", "data[1].name", Reply::REQUEST_ID],
    );
    assert_eq!(server.request_count(), 1);
}

#[tokio::test]
async fn a_broken_known_variant_is_an_error_that_names_the_field() {
    let cases = [
        (
            with(memory(), "path", json!(7)),
            ["data[1].path", "expected a string"],
        ),
        (
            with(memory(), "created_at", json!("soon")),
            ["data[1].created_at", "RFC 3339"],
        ),
        (
            json!({ "type": "memory_prefix" }),
            ["data[1]", "missing field `path`"],
        ),
        (
            json!({ "path": "/notes/" }),
            ["data[1]", "missing field `type`"],
        ),
    ];
    for (broken, expected) in cases {
        let (_server, client) = answering(&json!({ "data": [memory(), broken] }));
        let error = client.list_memories("s").await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Decode);
        assert_mentions(error, &expected);
    }
}

#[tokio::test]
async fn a_broken_variant_inside_a_model_is_named_too() {
    let broken = with(
        version(),
        "created_by",
        json!({ "type": "user_actor", "user_id": [] }),
    );
    let (_server, client) = answering(&json!({ "data": [broken] }));
    let error = client.list_memory_versions("s").await.unwrap_err();
    assert_mentions(error, &["data[0].created_by.user_id"]);
}

#[tokio::test]
async fn a_success_that_is_no_json_object_is_an_error() {
    for body in [
        b"".as_slice(),
        b"<html>Log in</html>",
        b"[]",
        b"null",
        b"{} {}",
        b"\xff",
    ] {
        let server = Scripted::start([Reply::new(200, body)]);
        let error = server.client().list_memory_stores().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Decode, "{body:?}");
    }
}

fn reply_with_bom(status: u16, body: &Value) -> Reply {
    Reply::new(status, format!("\u{feff}{body}"))
}

#[tokio::test]
async fn success_with_byte_order_mark_decodes() {
    let pages = [
        json!({ "data": [store("a")], "next_page": "2" }),
        json!({ "data": [] }),
    ];
    let server = Scripted::start(pages.each_ref().map(|page| reply_with_bom(200, page)));
    let items = server.client().list_memory_stores().items();
    let stores: Vec<_> = items.try_collect().await.unwrap();
    assert_eq!(Vec::from_iter(stores.iter().map(|it| &it.id)), ["a"]);
    assert_eq!(server.requests().len(), 2);
}

#[tokio::test]
async fn error_with_byte_order_mark_has_its_message_and_detail() {
    let body = error("not_found_error", "no such store");
    let server = Scripted::start([reply_with_bom(404, &body)]);
    let error = server.client().list_memory_stores().await.unwrap_err();
    assert_mentions(&error, &["HTTP 404 not_found_error: no such store"]);
    assert!(matches!(
        error.detail(),
        Some(ErrorDetail::NotFoundError(_))
    ));
    assert_eq!(error.excerpt().unwrap(), body.to_string());
    assert!(error.raw_body().unwrap().starts_with(b"\xef\xbb\xbf"));
}

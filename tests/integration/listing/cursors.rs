//! A listing ends complete or with an error, whatever pages the server sends.

use anthropic_memory_stores::types::MemoryStore;
use anthropic_memory_stores::{ErrorKind, Listing};
use futures_util::TryStreamExt;
use serde_json::json;

use crate::support::{Reply, Scripted, assert_mentions, collect, ids, ids_until_error, json};

/// An ordered and an unordered listing, each from a server of its own with these replies.
fn both_kinds(replies: &[Reply]) -> [(Scripted, Listing<MemoryStore>); 2] {
    [true, false].map(|is_ordered| {
        let server = Scripted::start(replies);
        let call = server.client().list_memory_stores();
        (
            server,
            if is_ordered {
                call.items()
            } else {
                call.items_unordered(1)
            },
        )
    })
}

#[tokio::test]
async fn an_empty_page_with_a_cursor_does_not_end_the_listing() {
    let replies = [
        Reply::page(&[], Some("A")),
        Reply::page(&["first"], Some("B")),
        Reply::ok(json!({ "next_page": "C" })),
        Reply::ok(json!({ "data": null, "next_page": "D" })),
        Reply::last_page(),
    ];
    for (_server, listing) in both_kinds(&replies) {
        assert_eq!(ids(&collect(listing).await), ["first", "last"]);
    }
}

#[tokio::test]
async fn a_null_absent_or_empty_cursor_ends_it() {
    let absent = Reply::ok(json!({ "data": [json::store("only")] }));
    for end in [
        Reply::page(&["only"], None),
        absent,
        Reply::page(&["only"], Some("")),
    ] {
        for (server, listing) in both_kinds(&[end, Reply::last_page()]) {
            assert_eq!(ids(&collect(listing).await), ["only"]);
            assert_eq!(server.request_count(), 1);
        }
    }
}

#[tokio::test]
async fn an_empty_object_is_an_empty_page() {
    for body in [
        json!({}),
        json!({ "data": [], "prefixes": [] }),
        json!({ "next_page": null }),
    ] {
        for (_server, listing) in both_kinds(&[Reply::ok(body)]) {
            assert_eq!(collect(listing).await, []);
        }
    }
}

#[tokio::test]
async fn an_object_with_only_other_keys_is_an_error() {
    let stranger = [Reply::ok(json!({ "message": "please log in" }))];
    for (server, listing) in both_kinds(&stranger) {
        let awaited = server.client().list_memories("s").await.unwrap_err();
        for error in [ids_until_error(listing).await.1, awaited] {
            assert_eq!(error.kind(), ErrorKind::Decode);
            assert_mentions(error, &["`data`", "`next_page`", "message"]);
        }
    }
}

#[tokio::test]
async fn a_cursor_seen_before_is_an_error_at_any_distance() {
    for distance in [1, 2, 40] {
        let cursors = (0..=distance).map(|page| format!("cursor{}", page % distance));
        let replies = Vec::from_iter(cursors.map(|next| Reply::page(&["item"], Some(&next))));
        for (server, listing) in both_kinds(&replies) {
            let (seen, error) = ids_until_error(listing).await;
            assert_eq!(
                (error.kind(), error.resume_cursor()),
                (ErrorKind::Paging, None)
            );
            assert_eq!(
                (seen.len(), server.request_count()),
                (distance, distance + 1)
            );
        }
    }
}

#[tokio::test]
async fn the_cursor_that_the_caller_started_from_counts_as_seen() {
    let server = Scripted::start([Reply::page(&["item"], Some("A"))]);
    let pages = server.client().list_memory_stores().page("A").pages();
    let error = pages.try_collect::<Vec<_>>().await.unwrap_err();
    assert_eq!(
        (error.kind(), server.request_count()),
        (ErrorKind::Paging, 1)
    );
}

#[tokio::test]
async fn a_failure_midway_gives_the_items_so_far_and_a_cursor_to_resume_from() {
    let server = Scripted::start([
        Reply::page(&["a", "b"], Some("A")),
        Reply::page(&["c"], Some("B")),
        Reply::failure(403),
        Reply::last_page(),
    ]);
    let call = server.client().list_memory_stores();

    let (seen, error) = ids_until_error(call.clone().items()).await;
    assert_eq!(seen, ["a", "b", "c"]);
    assert_eq!(
        (error.status().unwrap().as_u16(), error.resume_cursor()),
        (403, Some("B"))
    );

    assert_eq!(
        ids(&collect(call.page(error.resume_cursor().unwrap()).items()).await),
        ["last"]
    );
    assert_mentions(&server.requests()[3].line, &["page=B"]);
}

#[tokio::test]
async fn a_failed_unordered_listing_offers_no_cursor() {
    let server = Scripted::start([Reply::page(&["a"], Some("A")), Reply::failure(403)]);
    let listing = server.client().list_memory_stores().items_unordered(4);
    let (seen, error) = ids_until_error(listing).await;
    assert_eq!((seen, error.resume_cursor()), (vec!["a".to_owned()], None));
}

#[tokio::test]
async fn an_unordered_listing_refuses_a_server_that_lists_oldest_first() {
    let newer = json::with(
        json::store("b"),
        "created_at",
        json!("2027-01-01T00:00:00Z"),
    );
    let server = Scripted::start([Reply::ok(json!({ "data": [json::store("a"), newer] }))]);
    let (_, error) = ids_until_error(server.client().list_memory_stores().items_unordered(4)).await;
    assert_eq!(error.kind(), ErrorKind::Paging);
}

#[tokio::test]
async fn there_is_a_cursor_to_resume_from_only_if_it_can_work() {
    for (reply, expected) in [
        (Reply::failure(400), None),
        (Reply::failure(404), None),
        (Reply::new(200, "{\"data\": 1}"), None),
        (Reply::failure(429), Some("A")),
        (Reply::failure(503), Some("A")),
    ] {
        let server = Scripted::start([Reply::page(&["a"], Some("A")), reply]);
        let (_, error) = ids_until_error(server.client().list_memory_stores().items()).await;
        assert_eq!(error.resume_cursor(), expected, "{error}");
    }
}

#[tokio::test]
async fn an_error_body_with_a_success_status_is_no_empty_page() {
    for (key, value) in [
        ("data", json!(null)),
        ("data", json!([])),
        ("next_page", json!(null)),
    ] {
        let body = json::with(json::error("api_error", "no such luck"), key, value);
        for (_server, listing) in both_kinds(&[Reply::ok(body)]) {
            let (_, error) = ids_until_error(listing).await;
            assert_eq!(error.kind(), ErrorKind::Decode);
            assert_mentions(error.excerpt().unwrap(), &["no such luck"]);
        }
    }
}

#[tokio::test]
async fn over_a_thousand_empty_pages_in_a_row_are_an_error() {
    let mut replies = Vec::from_iter((0..1100).map(|n| Reply::page(&[], Some(&n.to_string()))));
    replies[20] = Reply::page(&["item"], Some("20"));
    let server = Scripted::start(replies);
    let (seen, error) = ids_until_error(server.client().list_memory_stores().items()).await;
    assert_eq!(
        (error.kind(), error.resume_cursor()),
        (ErrorKind::Paging, None)
    );
    assert_eq!((seen.len(), server.request_count()), (1, 21 + 1001));
}

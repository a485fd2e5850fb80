use std::fmt::Debug;

use fastapi_client::futures_util::TryStreamExt;

use crate::{block_on, django, fastapi};

#[track_caller]
fn assert_ids<T, E: Debug>(
    first: i64,
    items: impl Iterator<Item = Result<T, E>>,
    id: fn(T) -> i64,
) {
    let ids: Vec<_> = items.map(|item| id(item.unwrap())).collect();
    assert_eq!(ids, Vec::from_iter(first..=25));
}

#[test]
fn fastapi_lists_in_each_style_though_it_caps_the_size() {
    let client = fastapi();
    assert_ids(1, client.list_by_offset().items().blocking(), |item| {
        item.id
    });
    assert_ids(
        4,
        client.list_by_offset().skip(3).items().blocking(),
        |item| item.id,
    );
    assert_ids(1, client.list_by_page().items().blocking(), |item| item.id);
    assert_ids(1, client.list_by_link().items().blocking(), |item| item.id);
}

#[test]
fn django_lists_by_number_and_by_url() {
    let client = django();
    assert_ids(1, client.by_page_list().items().blocking(), |item| item.id);
    assert_ids(
        1,
        client.by_offset_list().limit(7).items().blocking(),
        |item| item.id,
    );
    assert_ids(1, client.by_cursor_list().items().blocking(), |item| {
        item.id
    });
}

#[test]
fn a_listing_can_run_inside_another() {
    let client = fastapi();
    let inner_items = block_on(async {
        let mut count = 0;
        let mut pages = client.list_by_link().pages();
        while pages.try_next().await.unwrap().is_some() {
            let inner: Vec<_> = client.list_by_page().items().try_collect().await.unwrap();
            assert_eq!(inner.len(), 25);
            count += inner.len();
        }
        count
    });
    assert!(inner_items > 25);
}

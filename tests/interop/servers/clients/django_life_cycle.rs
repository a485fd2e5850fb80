use django_client::File;
use django_client::chrono::NaiveDate;
use django_client::types::StatusEnum;

use crate::django;

#[test]
fn a_book_is_created_changed_and_deleted() {
    let client = django();
    let day = NaiveDate::from_ymd_opt(2026, 3, 4).unwrap();
    let create = client.books_create("Dune", "12.50").published_on(day);
    let book = create.blocking().unwrap();
    assert_eq!(book.price, "12.50");
    assert_eq!(book.published_on, Some(day));
    assert_eq!(client.books_retrieve(book.id).blocking().unwrap(), book);

    let change = client
        .books_partial_update(book.id)
        .status(StatusEnum::Published)
        .cover(File::new("dune.png", "not much of a picture"));
    let changed = change.blocking().unwrap();
    assert_eq!(changed.status, Some(StatusEnum::Published));
    assert!(changed.cover.as_ref().unwrap().ends_with("/dune.png"));
    let cleared = client.books_partial_update(book.id).published_on_null();
    let changed = cleared.blocking().unwrap();
    assert_eq!(changed.published_on, None);
    let listed = client.books_list().blocking().unwrap().results;
    assert!(listed.contains(&changed));

    client.books_destroy(book.id).blocking().unwrap();
    let error = client.books_retrieve(book.id).blocking().unwrap_err();
    assert_eq!(error.status().unwrap(), 404);
}

#[test]
fn an_error_that_the_overlay_declares_has_its_detail() {
    let create = django().books_create("Dune", "dear");
    let error = create.blocking().unwrap_err();
    assert_eq!(error.status().unwrap(), 400);
    assert_eq!(
        error.detail().unwrap()["price"],
        ["A valid number is required."]
    );
}

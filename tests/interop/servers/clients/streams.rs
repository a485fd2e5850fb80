use std::io::Read;
use std::{env, fs, process};

use fastapi_client::futures_util::TryStreamExt;

use crate::{block_on, django, fastapi};

#[test]
fn fastapi_s_events_and_lines_are_typed_as_it_describes_them() {
    let client = fastapi();
    for events in [
        client.watch_items().count(500).events(),
        client.export_items().count(500).events(),
    ] {
        let ids: Vec<_> = block_on(events.map_ok(|event| event.data.id).try_collect()).unwrap();
        assert_eq!(ids, Vec::from_iter(1..=500));
    }

    let named: Vec<_> =
        block_on(client.watch_named_events().count(2).events().try_collect()).unwrap();
    let named = Vec::from_iter(named.iter().map(|it| (it.name(), it.id(), it.data.id)));
    assert_eq!(named, [("item", Some("1"), 1), ("item", Some("2"), 2)]);
}

#[test]
fn a_loop_over_events_can_download_and_upload_with_one_slot() {
    const SIZE: i64 = 40_000_000;
    let client = fastapi().to_builder().max_in_flight(1).build().unwrap();
    let path = env::temp_dir().join(format!("interop-{}.bin", process::id()));
    fs::File::create(&path)
        .unwrap()
        .set_len(SIZE as u64)
        .unwrap();
    let file = fastapi_client::File::open(&path).unwrap();
    let work = async {
        let mut events = client.watch_items().count(1).events();
        while events.try_next().await?.is_some() {
            let mut download = client.get_archive(SIZE).download().await?;
            assert_eq!(download.content_length(), Some(SIZE as u64));
            assert_eq!(client.upload_bytes(file.clone()).await?.size, SIZE);
            assert_eq!(client.upload_file(file.clone()).await?.size, SIZE);
            let mut size = 0;
            while let Some(chunk) = download.try_next().await? {
                size += chunk.len() as i64;
            }
            assert_eq!(size, SIZE);
        }
        Ok::<_, fastapi_client::Error>(())
    };
    block_on(work).unwrap();
    fs::remove_file(path).unwrap();
}

#[test]
fn django_gives_back_a_file_that_was_sent_from_disk() {
    let client = django();
    let cover = django_client::File::open("Cargo.lock").unwrap();
    let book = client
        .books_create("Emma", "3.00")
        .cover(cover)
        .blocking()
        .unwrap();

    let download = client
        .books_cover_retrieve(book.id)
        .download()
        .blocking()
        .unwrap();
    let (length, mut content) = (download.content_length(), Vec::new());
    download.into_reader().read_to_end(&mut content).unwrap();
    assert!(content == fs::read("Cargo.lock").unwrap());
    assert_eq!(length, Some(content.len() as u64));

    let books = client.books_export_retrieve().events().blocking();
    assert!(books.map(Result::unwrap).any(|line| line.data == book));
    client.books_destroy(book.id).blocking().unwrap();
}

#[test]
fn what_the_document_does_not_declare_can_be_read_raw() {
    let error = django()
        .books_create("Dune", "dear")
        .blocking()
        .unwrap_err();
    let body: serde_json::Value = serde_json::from_slice(error.raw_body().unwrap()).unwrap();
    assert_eq!(body["price"][0], "A valid number is required.");

    let response = fastapi().get_latin1().send_raw().blocking().unwrap();
    assert_eq!(response.body, b"caf\xe9");
}
